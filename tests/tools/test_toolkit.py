"""What the tools refuse, or work out, with no display."""

import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.errors import Code, Failure
from engine.geometry import Point, Rect
from engine.pixels.measures import Image
from engine.pixels.view import View
from tools.servers import json_lines
from tools.servers.session import Session
from tools.toolkit.coordinates import Coordinates

AT = {"point": {"x": 1, "y": 1}}


@pytest.mark.parametrize(
    ("tool", "request_", "complaint"),
    [
        ("operate", {"action": "click", "taget": AT}, "taget is unknown. Did you mean target"),
        ("operate", {"action": "click", "target": AT, "mouse": {"buton": "left"}}, "mouse.buton is unknown"),
        ("operate", {"action": "tap"}, "Choose from: click"),
        ("operate", {"action": "click"}, "click needs target"),
        ("operate", {"action": "click", "target": {"type": "text", **AT}}, "needs text"),
        ("operate", {"action": "click", "target": {"text": " "}}, "target.text is wrong"),
        ("operate", {"action": "drag"}, "drag needs target"),
        ("operate", {"action": "type", "text": "a\x1b"}, "no control characters"),
        ("operate", {"action": "click", "target": '{"pont": [1, 2]}'}, "target.pont is unknown"),
        ("batch", {"steps": [{"action": "click", "target": AT}, {"tool": "wait"}]}, "needs ms"),
        ("batch", {"steps": [{"tool": "batch", "steps": []}]}, "Choose from: screenshot"),
        ("operate", {"action": "scroll"}, "needs mouse.scroll_delta"),
        ("operate", {"action": "hotkey", "keyboard": {"keys": ["ctrl", "entr"]}}, 'Did you mean "enter"'),
        ("operate", {"action": "key_tap", "keyboard": {"keys": "a", "hold_ms": 60_001}}, "hold_ms is wrong"),
        ("operate", {"action": "key_down", "keyboard": {"keys": "a"}}, "hold_ms.*tool -"),
        ("operate", {"action": "mouse_down"}, "hold_ms.*tool -"),
        ("operate", {"action": "paste_text", "text": "\ud800"}, "broken character"),
        ("operate", {"action": "click", "target": AT, "space": "image"}, "no image yet"),
        ("operate", {"action": "click", "target": {"point": {"x": float("nan"), "y": 0}}}, "target.point.x is wrong"),
        ("screenshot", {"mode": "region"}, "needs region"),
        ("screenshot", {"save_path": "notes.txt"}, "must end in .png"),
        ("screenshot", [], "JSON object"),
        ("wait", {"mode": "sleep"}, "needs ms"),
        ("wait", {"mode": "text"}, "needs text"),
        ("wait", {"ms": -1}, "ms is wrong"),
        ("look", {}, "Choose from: screenshot"),
    ],
)
def test_a_bad_request_is_refused_by_name_before_the_bus_is_joined(tool, request_, complaint):
    error = Session(one_shot=True).call(None, tool, request_)["error"]
    assert error["code"] == "INVALID_REQUEST" and re.search(complaint, error["message"]), error


def test_each_line_gets_one_answer_however_it_was_saved(monkeypatch, capsys):
    monkeypatch.setattr(json_lines.signal, "signal", lambda *_: None)
    unknown = '{"tool": "wait", "毫秒数量": 1}'
    given = [
        b"\xef\xbb\xbf" + unknown.encode(),
        b"",
        b"{",
        unknown.encode("gbk"),
        b"[" * 10**5,
        b"1" * 17 * 2**20,
        b"{}",
    ]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\r\n".join(given))))
    assert json_lines.many(None) == 0
    said = [json.loads(line)["error"]["message"] for line in capsys.readouterr().out.splitlines()]
    expected = ["毫秒数量", "not valid JSON", "毫秒数量", "nested too deeply", "limit of 16 MB", '"tool" key']
    assert all(part in message for part, message in zip(expected, said, strict=True)), said


def test_an_images_coordinates_are_scaled_and_shifted_even_to_a_negative_origin():
    space = Coordinates(Rect(-1920, -100, 3840, 1200), 0.25)
    assert space.point(Point(0, 299)) == Point(-1918, 1098) and space.rect(Rect(10, 0, 5, 5)) == Rect(
        -1880, -100, 20, 20
    )
    with pytest.raises(Failure, match="not in the image"):
        space.point(Point(960, 0))


def test_a_retina_capture_is_brought_down_to_points():
    pixels = np.zeros((4, 8, 4), np.uint8)
    pixels[2:, 4:6] = 200
    view = View(Image(pixels), Rect(-10, 5, 4, 2))
    assert view.in_points().bgra[..., 0].tolist() == [[0, 0, 0, 0], [0, 0, 200, 0]]
    assert view.part(Rect(-8, 6, 1, 1)).image.bgra.min() == 200


def test_every_code_is_documented():
    manual = (Path(__file__).parents[2] / "docs/tools.md").read_text(encoding="utf-8")
    assert [code for code in Code if f"`{code}`" not in manual] == []
