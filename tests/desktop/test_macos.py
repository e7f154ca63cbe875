"""What is particular to macOS, against its fakes."""

from types import SimpleNamespace

import pytest

from actors import desktop
from engine.geometry import Point, Rect
from engine.phrase import BadInput, Problem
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
