"""llama.cpp's own page. Its server has no model, so the scripted one passes the page on and answers its requests."""

from contextlib import contextmanager

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import free_port, serving
from tests.support.programs import installed

_STORE_CHAT = """async turns => {
    const done = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
    const [{name}] = await indexedDB.databases(), stores = ["conversations", "messages"];
    const writing = (await done(indexedDB.open(name))).transaction(stores, "readwrite");
    const texts = ["", ...turns.flat()], last = texts.length - 1;
    texts.forEach((content, at) => writing.objectStore("messages").put({
        id: `m${at}`, convId: "long", type: at ? "text" : "root", timestamp: at, content,
        role: at ? ["assistant", "user"][at % 2] : "system",
        parent: at ? `m${at - 1}` : null, children: at < last ? [`m${at + 1}`] : [],
    }));
    const chat = {id: "long", name: "Long", lastModified: 1, currNode: `m${last}`};
    await done(writing.objectStore("conversations").put(chat));
    location.hash = "/chat/long";
}"""


@contextmanager
def llama_cpp(model, folder, dark=False, earlier=()):
    program, port = installed("llama.cpp", "field/llama.cpp/bin/llama-server"), free_port()

    def prepare(page):
        if earlier:
            page.locator("textarea").wait_for()
            page.evaluate(_STORE_CHAT, earlier)
            page.get_by_text(earlier[-1][0]).wait_for()

    with serving([program, "--offline", "--host", "127.0.0.1", "--port", port], port, folder) as url:
        model.page_origin = url
        with web_chat(
            model.origin, "textarea", versions.from_conda("field/llama.cpp", "llama.cpp"), folder, dark, prepare
        ) as app:
            yield app
