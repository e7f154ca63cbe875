"""llama.cpp's own page. Its server has no model, so the scripted one passes the page on and answers its requests."""

from contextlib import contextmanager

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import free_port, serving
from tests.support.programs import installed


@contextmanager
def llama_cpp(model, folder, dark=False):
    program, port = installed("llama.cpp", "field/llama.cpp/bin/llama-server"), free_port()
    with serving([program, "--offline", "--host", "127.0.0.1", "--port", port], port, folder) as url:
        model.page_origin = url
        with web_chat(
            model.origin, "textarea", versions.from_conda("field/llama.cpp", "llama.cpp"), folder, dark
        ) as app:
            yield app
