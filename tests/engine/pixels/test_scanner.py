"""Scanning a window, on drawn pictures. tests/field does it on real apps."""

import cv2
import numpy as np
import pytest

from engine.geometry import Point, Rect
from engine.job.window_references import BoxReference, Cutout, PaneReference, WindowReferences
from engine.pixels.measures import Image
from engine.pixels.scanner import Scanner
from engine.pixels.view import View
from engine.protocol.scans import TITLE, Scanning, Surroundings

WINDOW = Rect(100, 50, 900, 700)
MIDDLE, BOTTOM = Rect(150, 300, 600, 80), Rect(95, 600, 700, 80)


def blank(shade=255):
    return np.full((WINDOW.height, WINDOW.width, 4), shade, np.uint8)


def write(picture, text, x, y, shade=0):
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_PLAIN, 1, (shade,) * 4)
    return picture


def fill(picture, rect, shade):
    picture[rect.y : rect.bottom, rect.x : rect.right] = shade
    return picture


def chat(box, *, busy=False, placeholder="Ask anything"):
    picture = write(fill(blank(), box, 240), placeholder, box.x + 14, box.y + 24, 150)
    write(picture, "[+]", box.x + 14, box.bottom - 16)
    centre = (box.right - 28, box.bottom - 26)
    cv2.circle(picture, centre, 16, (30,) * 4, -1)
    if busy:
        return fill(picture, Point(*centre).around(5), 255)
    cv2.arrowedLine(picture, (centre[0], centre[1] + 8), (centre[0], centre[1] - 8), (255,) * 4, 2, tipLength=0.5)
    return picture


def terminal(*lines):
    picture = blank(0)
    for row, line in enumerate(lines):
        write(picture, line, 6, 18 + 18 * row, 220)
    return picture


class Eyes:
    def __init__(self, kind, at=MIDDLE.centre, density=1, pane_only=False):
        self._pane_only = pane_only
        self.scanner, self._kind, self._density = Scanner(WindowReferences()), kind, density
        self._at = at.moved(WINDOW.x, WINDOW.y)

    def see(self, picture, purpose="", **around):
        picture = picture.repeat(self._density, 0).repeat(self._density, 1)
        asked = Scanning(self._kind, at=self._at, purpose=purpose, pane_only=self._pane_only)
        return self.scanner.scan(asked, View(Image(picture), WINDOW), Surroundings(**around))


def knowing_the_box(density=1):
    eyes = Eyes("chat", density=density)
    eyes.scanner.learn(WindowReferences(boxes=(eyes.see(chat(MIDDLE), "learn").box_look,)))
    return eyes


@pytest.mark.parametrize("density", [1, 2])
def test_the_box_is_found_again_beside_a_bubble_of_its_colour(density):
    eyes, on_desktop = knowing_the_box(density), BOTTOM.moved(WINDOW.x, WINDOW.y)
    for busy in (True, False):
        scan = eyes.see(fill(chat(BOTTOM, busy=busy, placeholder="Follow up"), Rect(200, 100, 600, 80), 240))
        assert on_desktop.encloses(scan.box) and on_desktop.contains(scan.clicks[0]) and scan.ready is not busy
        assert scan.button.contains(Point(on_desktop.right - 28, on_desktop.bottom - 26))


def test_a_search_field_is_not_taken_for_the_box():
    assert knowing_the_box().see(write(fill(blank(), Rect(20, 20, 300, 40), 240), "Search", 30, 44)).box is None


@pytest.mark.parametrize("picture", [blank(), write(fill(blank(), Rect(0, 200, 900, 200), 240), "[x]", 860, 220)])
def test_a_page_or_a_pane_is_no_box(picture):
    assert Eyes("chat").see(picture, "learn").box is None


def test_a_damaged_look_is_passed_over():
    eyes = Eyes("chat")
    eyes.scanner.learn(WindowReferences(BoxReference(Cutout(9, 9, b"nonsense"), MIDDLE, Point(0, 0))))
    assert not eyes.see(chat(MIDDLE)).ready


@pytest.mark.parametrize(
    ("change", "around", "counts"),
    [
        (Rect(40, 40, 2, 2), {}, True),
        (Rect(40, 40, 1, 18), {}, False),
        (Rect(40, 40, 9, 18), {}, False),
        (Rect(40, 40, 60, 30), {}, True),
        (Rect(40, 40, 60, 30), {"pointer": Point(160, 100)}, False),
        (Rect(40, 40, 60, 30), {"hidden": (Rect(120, 70, 200, 200),)}, False),
    ],
    ids=["a spinner's dot", "a caret", "a block cursor", "a word", "a hover effect", "our panel"],
)
def test_what_counts_as_movement(change, around, counts):
    eyes = Eyes(None)
    eyes.see(blank(), pointer=Point(900, 700))
    assert eyes.see(fill(blank(), change, 0), **{"pointer": Point(900, 700)} | around).moved == (change,) * counts


def test_a_terminals_title_counts():
    eyes = Eyes("terminal")
    eyes.see(terminal("> "), title="| agent")
    assert eyes.see(terminal("> "), title="/ agent").moved == (TITLE,)


@pytest.mark.parametrize(
    ("lines", "ready"),
    [
        (["agent 1.0", "you> hello", "A reply", "you> "], True),
        (["agent 1.0", "you> hello"], False),
        (["agent 1.0", "you> hello", "you> ", "Running the tests"], False),
        (["agent 1.0", "you> hello", "Run it? [Yes]: "], False),
    ],
)
def test_the_input_line_is_learnt_from_the_paste_wherever_the_user_pointed(lines, ready):
    eyes = Eyes("terminal")
    eyes.see(terminal("agent 1.0", "you> "), "baseline")
    eyes.scanner.learn(WindowReferences(line=eyes.see(terminal("agent 1.0", "you> hello"), "learn").line_look))
    eyes.see(terminal(*lines))
    assert eyes.see(terminal(*lines)).ready is ready


def test_a_card_of_the_boxs_colour_and_width_is_not_taken_for_it():
    assert knowing_the_box().see(write(fill(blank(), Rect(150, 60, 600, 200), 240), "Some code", 170, 90)).box is None


def test_a_terminal_pane_is_missed_when_an_editor_has_its_place():
    panel = fill(blank(40), Rect(0, 450, 900, 250), 20)
    eyes = Eyes("terminal", Point(400, 600))
    eyes.scanner.learn(WindowReferences(pane=PaneReference((20, 20, 20), 250)))
    eyes.see(panel)
    assert not eyes.see(panel).pane_gone
    eyes.see(blank(20))
    assert eyes.see(blank(20)).pane_gone


def test_around_a_terminal_pane_nothing_counts_as_movement():
    eyes, window = Eyes("terminal", Point(400, 600), pane_only=True), fill(blank(40), Rect(200, 450, 700, 220), 20)
    eyes.see(window)
    window = write(window.copy(), "Syncing", 20, 690, 255)
    assert not eyes.see(window).moved
    assert eyes.see(write(window.copy(), "output", 220, 500, 255)).moved
