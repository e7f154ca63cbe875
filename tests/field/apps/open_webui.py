"""Open WebUI, with no sign-in."""

from contextlib import contextmanager

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import free_port, serving
from tests.support.programs import installed

TOOL = """
import subprocess

class Tools:
    def bash(self, command: str, description: str) -> str:
        \"""Run a command.\"""
        return subprocess.getoutput(command)
"""
_ADD_TOOL = """async content => {
    const headers = {"Authorization": `Bearer ${localStorage.token}`, "Content-Type": "application/json"};
    const post = (path, body) => fetch(`/api/v1/${path}`, {method: "POST", headers, body: JSON.stringify(body)});
    await post("tools/create", {id: "shell", name: "Shell", content, meta: {}});
    const settings = await (await fetch("/api/v1/users/user/settings", {headers})).json();
    await post("users/user/settings/update", {ui: {...settings?.ui, params: {tool_approval_mode: "ask"}}});
}"""
_STORE_CHAT = """async turns => {
    const texts = turns.flat(), last = texts.length - 1;
    const messages = texts.map((content, at) => ({
        id: `m${at}`, role: ["user", "assistant"][at % 2], content, model: "helper", done: true, timestamp: at + 1,
        parentId: at ? `m${at - 1}` : null, childrenIds: at < last ? [`m${at + 1}`] : [],
    }));
    const history = {messages: Object.fromEntries(messages.map(each => [each.id, each])), currentId: `m${last}`};
    const headers = {"Authorization": `Bearer ${localStorage.token}`, "Content-Type": "application/json"};
    const body = JSON.stringify({chat: {title: "Long", models: ["helper"], history, messages}});
    return (await (await fetch("/api/v1/chats/new", {method: "POST", headers, body})).json()).id;
}"""


@contextmanager
def open_webui(model, folder, dark=False, with_tool=False, earlier=()):
    """`with_tool` gives it one that runs commands, with the user's approval."""
    program, port = installed("Open WebUI", "field/open-webui/bin/open-webui"), free_port()
    env = {
        "DATA_DIR": str(folder / "home"),
        "STATIC_DIR": str(folder / "static"),
        "WEBUI_AUTH": "False",
        "USE_SLIM_DOCKER": "true",
        "OFFLINE_MODE": "true",
        "ENABLE_OLLAMA_API": "false",
        "ENABLE_VERSION_UPDATE_CHECK": "false",
        "ENABLE_TOOL_PERMISSIONS": str(with_tool),
        "ANONYMIZED_TELEMETRY": "false",
        "OPENAI_API_BASE_URL": model.url,
        "OPENAI_API_KEY": "unused",
    }
    (folder / "static").mkdir(parents=True)

    def prepare(page):
        _close_release_notes(page)
        if with_tool:
            page.evaluate(_ADD_TOOL, TOOL)
            page.goto(f"{url}/?tools=shell")
        if earlier:
            page.goto(f"{url}/c/{page.evaluate(_STORE_CHAT, earlier)}")
            page.get_by_text(earlier[-1][0]).wait_for()

    with (
        serving([program, "serve", "--host", "127.0.0.1", "--port", port], port, folder, env) as url,
        web_chat(url, "#chat-input", versions.from_pypi("open-webui"), folder, dark, prepare) as app,
    ):
        yield app


def _close_release_notes(page):
    button = page.get_by_role("button", name="Okay, Let's Go!")
    button.dispatch_event("click")
    button.wait_for(state="detached")
