import threading
from types import SimpleNamespace

from actors.input.copy_page import copy_page
from engine.protocol.commands import CopyPage


def test_the_input_actor_stays_alive_while_a_huge_page_is_handed_over():
    has_waited = threading.Event()

    def read_html():
        assert has_waited.wait(30)
        return "<div><p>Hello</p></div><div><p>Hi there.</p></div>"

    clipboard = SimpleNamespace(put=str, claim=str, read=lambda: "Hello", read_html=read_html)
    injector = SimpleNamespace(
        device=SimpleNamespace(shortcuts=SimpleNamespace(copy=())), wait=lambda _: has_waited.set()
    )
    assert copy_page(CopyPage("Hello", "same", 1), clipboard, injector, tuple).reply == "Hi there."
