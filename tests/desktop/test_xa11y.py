"""The tree of Windows and macOS, against a fake with only the members of xa11y's own type stubs."""

import sys
from types import SimpleNamespace as Space

import pytest

from actors.desktop import NoAnswer
from actors.locator import accessibility
from engine.geometry import Rect, Window
from engine.locating.elements import Query

WINDOW = Window(1, 70, "App", "App", Rect(300, 180, 900, 570), Rect(300, 150, 900, 600))


class Error(Exception):
    pass


class Element:
    def __init__(self, role, name, box, *children, raw=None, stable_id=None):
        self.role, self.name, self.raw, self.stable_id = role, name, raw or {}, stable_id
        self.bounds = Space(x=box[0], y=box[1], width=box[2], height=box[3])
        self.enabled, self.visible, self.value, self.actions = True, True, None, ["press"]
        self.description, self.checked, self.focused = None, None, False
        self.children, self.parent = lambda: list(children), lambda: None
        for child in children:
            child.parent = lambda: self


@pytest.fixture
def tree(monkeypatch):
    """At 150%, where xa11y divides every coordinate by 1.5."""
    send = Element(
        "button", "Send", (220, 140, 40, 20), raw={"control_type_id": 50000, "automation_id": "send"}, stable_id="x"
    )
    below = Element("button", "More", (220, 400, 40, 20), stable_id="more")
    window = Element("window", "App", (200, 100, 600, 400), Element("group", "Main", (200, 120, 600, 200), send, below))

    def by_pid(pid, *, timeout):
        if pid != 70:
            raise Error("no such app")
        return Space(children=lambda: [Element("window", "App", (0, 0, 100, 100)), window])

    errors = dict.fromkeys(("XA11yError", "ActionNotSupportedError", "PlatformError"), Error)
    monkeypatch.setitem(sys.modules, "xa11y", Space(App=Space(by_pid=by_pid), **errors))
    monkeypatch.delitem(sys.modules, "actors.desktop.xa11y_tree", raising=False)
    from actors.desktop.xa11y_tree import Xa11y

    return Space(system=Xa11y(), window=window)


def found(tree, **query):
    return [(each.name, each.box) for _, each in accessibility.search(tree.system, WINDOW, Query(**query)).found]


def test_an_element_is_found_by_its_id_or_path_and_placed_in_pixels(tree):
    assert (
        found(tree, automation_id="send") == found(tree, path="Window/Main/Send") == [("Send", Rect(330, 210, 60, 30))]
    )
    assert found(tree, path="Other/Send") == []


def test_one_that_is_scrolled_out_of_its_parent_has_no_place(tree):
    assert found(tree, automation_id="more") == [("More", None)]


def test_nothing_is_pressed_or_set_once_the_check_refuses(tree):
    done, (send, _) = [], tree.window.children()[0].children()
    send.press, send.focus, send.set_value = lambda: done.append("press"), lambda: done.append("focus"), done.append
    node = accessibility.search(tree.system, WINDOW, Query(name="Send")).found[0][0]

    def refuse():
        raise InterruptedError

    for use in (node.invoke, lambda check: node.set_value("text", check)):
        with pytest.raises(InterruptedError):
            use(refuse)
        assert use(lambda: None)
    assert done == ["press", "focus", "text"]


def test_an_endless_tree_is_given_up_and_a_missing_one_is_no_answer(tree):
    tree.window.children = lambda: [tree.window]
    assert not accessibility.search(tree.system, WINDOW, Query(name="Send")).complete
    with pytest.raises(NoAnswer):
        tree.system.windows_of(71)
