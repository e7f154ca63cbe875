"""Open WebUI, with no sign-in."""

from contextlib import contextmanager

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import free_port, serving
from tests.support.needs import installed


@contextmanager
def open_webui(model, folder, dark=False):
    program, port = installed("Open WebUI", "field/open-webui/bin/open-webui"), free_port()
    env = {
        "DATA_DIR": str(folder / "home"),
        "STATIC_DIR": str(folder / "static"),
        "WEBUI_AUTH": "False",
        "USE_SLIM_DOCKER": "true",
        "OFFLINE_MODE": "true",
        "ENABLE_OLLAMA_API": "false",
        "ENABLE_VERSION_UPDATE_CHECK": "false",
        "ANONYMIZED_TELEMETRY": "false",
        "OPENAI_API_BASE_URL": model.url,
        "OPENAI_API_KEY": "unused",
    }
    (folder / "static").mkdir(parents=True)
    with (
        serving([program, "serve", "--host", "127.0.0.1", "--port", port], port, folder, env) as url,
        web_chat(url, "#chat-input", versions.from_pypi("open-webui"), folder, dark, _close_release_notes) as app,
    ):
        yield app


def _close_release_notes(page):
    button = page.get_by_role("button", name="Okay, Let's Go!")
    button.dispatch_event("click")
    button.wait_for(state="detached")
