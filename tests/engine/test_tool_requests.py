"""Requests as callers write them, and the strokes that they come to."""

import pytest

from engine.geometry import Point, Rect, Window
from engine.locating.fields import field_beside
from engine.locating.matching import Match, affirms, in_its_label
from engine.locating.references import references
from engine.toolkit import stroke_plan
from engine.toolkit.parsing import parse
from engine.toolkit.requests import OperateRequest, ScreenshotRequest
from engine.toolkit.strokes import ButtonDown, KeysDown, PasteText, ScrollNotch, TypeText
from engine.toolkit.unused_fields import UnusedFields

AT = {"point": {"x": 10, "y": 20}}
FILLED_IN = {
    "target": {"type": "point", "text": "好", **AT},
    "mouse": {"button": "left", "hold_ms": 0, "scroll_delta": 120},
    "keyboard": {"keys": ["ctrl", "v"], "hold_ms": 0},
    "text": "words",
}
CLICK = ButtonDown("left")


def planned(**document):
    """The strokes that do something, and the fields that were ignored."""
    request = (unused := UnusedFields()).of_operate(parse(document, OperateRequest))
    stroke_plan.check(request, one_shot=False)
    strokes = stroke_plan.strokes_for(request, request.target and request.target.point, Point(50, 50))
    kinds = (ButtonDown, KeysDown, PasteText, ScrollNotch, TypeText)
    return [each for each in strokes if isinstance(each, kinds)], set(unused.ignored)


@pytest.mark.parametrize(
    ("action", "strokes", "ignored"),
    [
        ("click", [CLICK], {"text", "mouse.scroll_delta", "keyboard.keys", "target.text"}),
        ("drag", [CLICK], {"text", "mouse.scroll_delta", "keyboard.keys", "target.text"}),
        ("scroll", [ScrollNotch(True)], {"text", "keyboard.keys", "target.text"}),
        ("hotkey", [KeysDown(("ctrl", "v"))], {"text", "mouse.scroll_delta", "target"}),
        ("paste_text", [PasteText("words")], {"mouse.scroll_delta", "target"}),
    ],
)
def test_of_a_request_with_every_field_only_those_of_its_action_count(action, strokes, ignored):
    assert planned(action=action, **FILLED_IN) == (strokes, ignored)


def test_a_mode_decides_between_a_region_and_a_monitor():
    given = {"mode": "monitor", "monitor_id": 1, "region": [0, 0, 5, 5]}
    request = (unused := UnusedFields()).of_screenshot(parse(given, ScreenshotRequest))
    assert (request.monitor_id, request.region, unused.ignored) == (1, None, ["region"])


@pytest.mark.parametrize(
    ("request_", "strokes"),
    [
        ({"action": "click", "target": AT, "keyboard": {"keys": "shift"}}, [KeysDown(("shift",)), CLICK]),
        ({"action": "drag", "target": AT, "keyboard": {"keys": "r"}}, [KeysDown(("r",)), CLICK]),
        ({"action": "paste_text", "target": AT, "text": 42}, [CLICK, PasteText("42")]),
        ({"action": "click", "target": '{"point": ["10.4", 20]}'}, [CLICK]),
        ({"action": "triple_click", "target": [10, 20]}, [CLICK, ButtonDown("left", 2), ButtonDown("left", 3)]),
        ({"action": "scroll", "mouse": {"scroll_delta_x": 130}}, [ScrollNotch(False, sideways=True)]),
        ({"action": "type", "text": "a\r\nb"}, [TypeText("a\nb")]),
    ],
)
def test_optional_fields_and_loose_forms_are_used(request_, strokes):
    assert planned(**request_) == (strokes, set())


@pytest.mark.parametrize(
    ("action", "keys", "strokes"),
    [
        ("hotkey", ["CTRL", "A"], [("ctrl", "a")]),
        ("key_tap", '["Control_L", "S"]', [("ctrl", "s")]),
        ("hotkey", "ctrl++", [("ctrl", "shift", "=")]),
        ("hotkey", "ctrl + plus", [("ctrl", "shift", "=")]),
        ("hotkey", "H", [("shift", "h")]),
        ("key_tap", ["H", "i", "question", "+", "你"], ["H", ("i",), "?", "+", "你"]),
        ("key_tap", ["KP_Enter", "Prior", "Menu", "KP_7"], [("enter",), ("page_up",), ("menu",), ("7",)]),
    ],
)
def test_keys_by_any_of_their_names(action, keys, strokes):
    wanted = [TypeText(each) if isinstance(each, str) else KeysDown(each) for each in strokes]
    assert planned(action=action, keyboard={"keys": keys})[0] == wanted


@pytest.mark.parametrize(
    ("wanted", "label", "shown", "exactly"),
    [
        ("saved", "Status: not saved", False, False),
        ("saved", "It couldn't be saved", False, False),
        ("保存", "未保存", False, False),
        ("保存", "文件未被保存", False, False),
        ("saved", "File was not successfully saved", False, False),
        ("saved", "Status: saved", True, False),
        ("saved", "Saved.", True, True),
        ("not saved", "Not saved", True, True),
    ],
)
def test_a_denial_proves_nothing(wanted, label, shown, exactly):
    match = Match(label, Rect(0, 0, 50, 20))
    assert (affirms(wanted, match), affirms(wanted, match, exact=True)) == (shown, exactly)


def test_words_that_were_read_apart_are_one_label_and_a_far_one_is_not():
    lines = [Match(text, Rect(x, 0, 40, 20)) for text, x in (("not", 0), ("saved", 43), ("Help", 100))]
    assert in_its_label(lines[1], lines).text == "not saved"


def test_a_caption_does_not_lead_past_another():
    caption = Rect(25, 412, 110, 24)
    assert field_beside(caption, [Rect(28, 471, 470, 32)]) is None
    assert field_beside(caption, [below := Rect(28, 442, 470, 32)]) == below


def test_a_twin_loses_its_reference_when_its_row_changes():
    window = Window(1, 2, "App", "List", Rect(0, 0, 400, 300), Rect(0, 0, 400, 300))

    def of_first_button(*names):
        rows = [
            (("Delete", Rect(90, 30 * at, 50, 20)), (name, Rect(0, 30 * at, 50, 20))) for at, name in enumerate(names)
        ]
        return references(window, [each for row in rows for each in row], from_ocr=False)[0]

    assert of_first_button("Anna", "Bert") == of_first_button("Anna", "Cleo") != of_first_button("Bert", "Cleo")
