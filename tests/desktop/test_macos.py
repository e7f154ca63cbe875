"""What is particular to macOS, against its fakes."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

from actors import desktop
from actors.input.main import Input
from actors.sampler.main import Sampler
from engine.geometry import Point, Rect, Roi
from engine.phrase import BadInput, Problem
from engine.pixels.measures import Image
from engine.protocol.commands import Capture, Click, Gesture, Probe
from engine.protocol.events import Obstructed, Refused
from engine.toolkit import strokes
from ipc.messages.system import Frame, Screenshot
from ipc.messages.tools import Operate, Operated
from tests.support.actor import actor, played
from tests.support.mac import DISPLAYS, MacWindow, in_p3
from tests.support.waiting import LIMIT_S, eventually
from tools.demo.locate import find_target
from tools.doctor import checks
from tools.run.launch import launch


def test_work_areas_are_turned_the_right_way_up(mac):
    assert [each.work_area for each in desktop.current().windows().monitors()] == [
        Rect(0, 25, 1440, 805),
        Rect(-1280, -175, 1280, 775),
    ]


def test_neither_the_docks_screen_wide_window_nor_the_desktop_is_a_target(mac):
    assert desktop.current().windows().under([Point(700, 400)]) == (None,)


@pytest.mark.parametrize(("layout", "code"), [("us", 9), ("dvorak", 47), ("russian", 9)])
def test_v_is_found_on_any_layout_and_is_never_a(mac, layout, code):
    input_device = desktop.current().input_device()
    mac.layout = layout
    assert [input_device.key_code(name) for name in input_device.paste_chord] == [55, code]


def test_a_run_is_refused_without_permissions_naming_the_app_and_opening_the_pane(mac):
    mac.may_record = mac.trusted = False
    with pytest.raises(BadInput, match="Visual Studio Code lacks permission for: Screen Recording, Accessibility"):
        launch("f12", None, print)
    assert mac.asked == ["screen"] and mac.ran[-1][1].endswith("?Privacy_ScreenCapture")
    assert checks._permissions().verdict == "failed"
    mac.may_record = True
    assert [each.name for each in desktop.current().missing_permissions()] == ["Accessibility"]
    desktop.current().ask_permission("Accessibility")
    assert mac.ran[-1][1].endswith("?Privacy_Accessibility")


def test_input_that_macos_would_drop_is_an_error(mac):
    input_device, mac.trusted = desktop.current().input_device(), False
    with pytest.raises(Problem, match="Accessibility"):
        input_device.press(input_device.button_code())


def test_the_lock_is_seen(mac):
    mac.locked = True
    assert desktop.current().windows().locked()


def test_app_nap_and_sleep_are_held_off_and_a_notifications_words_are_not_script(mac):
    desktop.current().prepare_process()
    session = desktop.current().open_session()
    session.keep_awake(True)
    assert mac.activities == [0xEFFFFF, 0xFFFFFF | 1 << 40]
    session.notify("title", text := '" & do shell script "x')
    session.close()
    assert mac.activities == [0xEFFFFF] and mac.ran[-1][-3:] == ["--", "title", text]


def test_arrows_carry_the_flags_of_a_real_keyboard_and_do_not_pass_them_on(mac):
    input_device = desktop.current().input_device()
    for name in ("ctrl", "left", "a"):
        input_device.press(input_device.key_code(name))
    assert [event.flags >> 16 for event in mac.posted] == [0x04, 0xA4, 0x04]


def test_a_double_click_counts_a_drag_drags_and_the_wheel_turns(mac):
    input_device = desktop.current().input_device()
    for nth in (1, 2):
        input_device.press(left := input_device.button_code(), nth)
        input_device.release(left)
    input_device.move(Point(10, 10))
    input_device.press(middle := input_device.button_code("middle"))
    input_device.move(Point(30, 15))
    input_device.release(middle)
    input_device.scroll(up=False)
    *mouse, wheel = mac.posted
    assert [event.kind for event in mouse] == [1, 2, 1, 2, 5, 25, 27, 26] and wheel.lines < 0
    assert [event.fields[1] for event in mouse[:4]] == [1, 1, 2, 2] and mouse[6].fields == {4: 20, 5: 5}


def test_a_floating_window_does_not_pass_for_the_focused_one(mac):
    window = mac.open(Point(100, 100), "main")
    info = window.info()
    floating = info | {"kCGWindowNumber": 99, "kCGWindowBounds": info["kCGWindowBounds"] | {"X": 700.0}}
    mac.windows.insert(0, SimpleNamespace(number=99, layer=3, info=lambda: floating))
    assert desktop.current().windows().focused() == window.number


@pytest.mark.parametrize("names_focused_app", [True, False])
def test_the_focus_is_followed_with_no_run_loop(mac, names_focused_app):
    mac.names_focused_app, windows = names_focused_app, desktop.current().windows()
    first, second = mac.open(Point(0, 30), "first"), mac.open(Point(400, 30), "second")
    assert windows.focused() == second.number
    windows.activate(first.number)
    assert windows.focused() == first.number
    mac.front = None
    assert windows.focused() == 0


def test_a_tools_click_on_an_inactive_window_arrives_and_one_that_stays_inactive_gets_none(mac):
    first, second, hands = mac.open(Point(0, 30), "first"), mac.open(Point(400, 30), "second"), actor(Input)

    def click(window):
        steps = strokes.Aim(window.place.centre), strokes.ButtonDown("left"), strokes.ButtonUp("left")
        return hands(Operate(1, 1, steps))[0]

    assert isinstance(click(first), Operated) and first.clicks == [first.place.centre]
    mac.obeys_activation = False
    assert click(second).code == "LOST_FOCUS"
    assert played(hands, Gesture(2, 1, 1, "focus", Click(second.place.centre))) == (Refused(2, unfocused=True),)
    assert len([event for event in mac.posted if event.kind == 1]) == 1


def test_a_floating_chat_is_listed_and_a_window_that_only_draws_is_not(mac):
    mac.open(Point(100, 100), "beneath")
    chat = MacWindow(mac, 98, "chat", Rect(150, 150, 200, 100), layer=3)
    mac.windows[:0] = [MacWindow(mac, 99, "drawing", DISPLAYS[1], layer=1000, click_through=True), chat]
    assert [each.title for each in desktop.current().windows().showing()] == ["chat", "beneath"]


def test_captures_have_all_of_a_retina_displays_pixels(mac):
    shot, _ = actor(Sampler)(Screenshot(1, Rect(10, 10, 30, 20)), "ui")
    assert (shot.width, shot.height) == (60, 40)


def test_a_stalled_capture_pauses_until_it_ends(mac, monkeypatch):
    eyes, capture = actor(Sampler), Capture(1, Probe(Roi(10, 10, 30, 20)))
    monkeypatch.setattr("actors.desktop.macos.capture.STALLED_AFTER_S", 0.2)
    mac.not_stalled.clear()
    try:
        for _ in range(2):
            assert isinstance(answer := eyes(capture)[0], Obstructed) and "holding back" in str(answer.reason)
    finally:
        mac.not_stalled.set()
    eventually(lambda: isinstance(eyes(capture)[0], Frame))


def test_the_demo_finds_its_markers_in_p3_beside_a_purple_wallpaper_and_a_green_icon():
    assert in_p3((255, 0, 255)).tolist() == pytest.approx([232, 51, 246], abs=2)
    rgb = np.zeros((600, 900, 3), np.uint8)
    rgb[:] = np.linspace((250, 0, 250), (130, 30, 200), 900)
    rgb[400:440, 200:600], rgb[400:440, 610:650], rgb[540:590, 10:60] = (253, 1, 254), (1, 254, 2), (40, 220, 60)
    bgr = in_p3(rgb)[..., ::-1].repeat(2, axis=0).repeat(2, axis=1)
    target = find_target(Image(np.dstack([bgr, bgr[..., 0]])), Rect(-900, 0, 900, 600))
    assert target.points == (Point(-567, 420), Point(-270, 420))


def test_holding_three_modifiers_stops_with_no_fn_and_no_input_monitoring(mac):
    mac.may_monitor_input, heard, keyboard = False, threading.Event(), desktop.current().input_device()
    desktop.current().listen(("ctrl", "shift", "f12"), heard.set)
    for name in ("ctrl", "alt", "cmd"):
        keyboard.press(keyboard.key_code(name))
    assert heard.wait(LIMIT_S)


@pytest.mark.parametrize("between", [(), ("/opt/tools/uvx",)])
def test_under_an_app_that_disclaims_its_children_the_permission_is_theirs(mac, between):
    app = "/Applications/Claude.app/Contents"
    mac.trusted, mac.ancestors = False, (*between, f"{app}/Helpers/disclaimer", f"{app}/MacOS/Claude")
    (missing,) = desktop.current().missing_permissions()
    assert ("uvx" if between else "python") in missing.app.lower() and "Claude" not in missing.app


def test_a_notification_that_may_not_show_is_heard_and_doctor_says_how_to_allow_it(mac):
    desktop.current().open_session().notify("title", "text")
    assert "beep" in mac.ran[-1]
    assert any("Script Editor" in str(each.detail) for each in desktop.current().examine())
