"""What every back end must do, through the real input actor and sampler."""

import struct
import threading
from types import SimpleNamespace

import mss
import pytest

from actors import desktop
from actors.input.main import Input
from actors.sampler.main import Sampler
from engine.geometry import Point, Roi
from engine.guard import objection
from engine.job.target import Identity
from engine.pixels.marker import find_marker
from engine.pixels.measures import Image
from engine.pixels.view import View
from engine.protocol.commands import (
    Capture,
    Click,
    Copy,
    Finished,
    Gesture,
    Paste,
    Probe,
    Read,
    WindowAdopted,
    WindowQuery,
)
from engine.protocol.events import Done, Obstructed, Refused, WindowInfo
from engine.toolkit.strokes import TypeText, Wait
from ipc import shared_frames
from ipc.messages.system import Frame, Screenshot
from ipc.messages.tools import Operate, Operated
from tests.support.actor import actor, played
from tests.support.waiting import eventually
from tools.doctor import practice_window

TEXT = "第一行 🙂\nsecond line"
PIXELS = bytes(range(256)) * 4096
HTML = {
    "x11": ("text/html", b""),
    "win32": ("HTML Format", b"Version:0.9\r\nStartHTML:0000000049\r\nEndHTML:0062\r\n"),
    "macos": ("public.html", b""),
}
NOT_TEXT = {
    "x11": {"image": ({"image/png": PIXELS},), "files": ({"text/uri-list": b"file:///a\r\nfile:///b\r\n"},)},
    "win32": {
        "image": ({"CF_DIB": struct.pack("<IiiHH24x", 40, 512, 512, 1, 32) + PIXELS, "PNG": PIXELS},),
        "files": ({"CF_HDROP": struct.pack("<I12xI", 20, 1) + "C:\\a\0C:\\b\0\0".encode("utf-16-le")},),
    },
    "macos": {
        "image": ({"public.png": PIXELS},),
        "files": ({"public.file-url": b"file:///a"}, {"public.file-url": b"file:///b"}),
    },
}


def corners(system):
    return [Point(each.work_area.x + 40, each.work_area.y + 60) for each in system.back_end.windows().monitors()]


def test_a_live_window_is_not_taken_for_hung(system):
    system.open(corners(system)[0], "alive")
    windows = system.back_end.windows()
    assert windows.answers(eventually(lambda: windows.titled("alive"))[0].id, 20) is True


def test_the_machine_is_fit_and_its_monitors_are_listed(system):
    desktop.check()
    windows = system.back_end.windows()
    monitors = windows.monitors()
    assert monitors and system.bounds in (None, [each.bounds for each in monitors])
    assert all(each.work_area.overlap(each.bounds) == each.work_area and each.scale >= 1 for each in monitors)
    assert not windows.locked() and system.back_end.display_name() and not system.back_end.missing_permissions()


def test_on_each_monitor_capture_sees_a_window_clicks_land_on_the_pixel_and_a_paste_arrives(system):
    for origin in corners(system):
        window, input_device, eyes = system.open(origin, "pad"), actor(Input), actor(Sampler)

        def marker(window=window, eyes=eyes):
            frame, pixels = eyes(Capture(1, Probe(Roi.of(window.place))))
            image = Image.from_bytes(
                shared_frames.take(frame.loan) if frame.loan else pixels, frame.width, frame.height
            )
            return find_marker(View(image, window.place), practice_window.MARKER_RGB)

        eventually(lambda w=window: marker() == w.at(practice_window.MARKER), lambda: f"the marker, not {marker()}")
        aims = [Point(origin.x + 3, origin.y + 2), window.at(practice_window.BOX).centre]
        for aim in aims:
            assert played(input_device, Gesture(1, 1, 1, "focus", Click(aim))) == (Done(1),)
            eventually(
                lambda window=window, aim=aim: aim in window.clicks, lambda w=window: f"a click, after {w.clicks}"
            )
        assert window.clicks == aims and system.back_end.windows().pointer() == aims[-1]
        assert played(input_device, Gesture(2, 1, 1, "copy", Copy(TEXT))) == (Done(2),)
        assert played(input_device, Gesture(3, 1, 1, "paste", Paste())) == (Done(3),)
        eventually(lambda window=window: window.text == TEXT, lambda window=window: f"the paste in {window.text!r}")
        window.close()


def test_the_guard_sees_a_cover_the_focus_and_a_closed_window(system):
    windows, origin, input_device = system.back_end.windows(), corners(system)[0], actor(Input)
    first = system.open(origin, "first")
    (marked,) = eventually(lambda: windows.titled("first"))
    inside = first.place.centre
    assert marked.content == first.place and marked.pid and windows.under([inside, origin]) == (marked,)
    input_device(WindowAdopted(identity := Identity.of(marked), (inside,)))

    def reason():
        return str(objection(identity, desktop.sight_of(windows, [inside], marked.id, focus=False)))

    second = system.open(Point(origin.x + 30, origin.y + 30), "second")
    eventually(lambda: 'covered by "second"' in reason(), reason)
    assert [each.title for each in windows.showing() if each.title in ("first", "second")] == ["second", "first"]
    assert (
        isinstance(input_device(Gesture(1, 1, 1, "focus", Click(inside), guarded=True))[0], Refused)
        and not second.clicks
    )
    windows.activate(marked.id)
    eventually(lambda: windows.focused() == marked.id and reason() == "None", reason)
    first.close()
    eventually(lambda: "was closed" in reason(), reason)


def test_the_first_click_on_an_inactive_window_arrives(system):
    origin, windows = corners(system)[0], system.back_end.windows()
    first = system.open(origin, "first")
    system.open(origin.moved(380, 0), "second")
    eventually(lambda: [each.id for each in windows.titled("second")] == [windows.focused()])
    assert played(actor(Input), Gesture(1, 1, 1, "focus", Click(first.place.centre))) == (Done(1),)
    eventually(lambda: first.clicks == [first.place.centre])


def test_a_capture_that_the_system_refuses_pauses_a_run_and_fails_a_tool(system, monkeypatch):
    """mss raises this behind a UAC prompt, and for good once a remote desktop has dropped."""
    region, eyes, real = Roi.of(corners(system)[0].around(5)), actor(Sampler), mss.MSS

    def refuse(_):
        raise mss.ScreenShotError("BitBlt failed")

    monkeypatch.setattr(mss, "MSS", lambda: SimpleNamespace(grab=refuse, close=lambda: None))
    for request in (Capture(1, Probe(region)), Read(1, region, ("x",)), WindowQuery(1, region.centre)):
        (answer,) = eyes(request)
        assert isinstance(answer, Obstructed) and "BitBlt failed" in str(answer.reason)
    assert eyes(Screenshot(2), "ui")[0].code == "CAPTURE_FAILED"
    monkeypatch.setattr(mss, "MSS", real)
    assert isinstance(eyes(WindowQuery(3, region.centre))[0], WindowInfo)
    assert isinstance(eyes(Capture(4, Probe(region)))[0], Frame)


def test_text_of_any_script_is_typed_key_by_key(system):
    window, hands, text = system.open(corners(system)[0], "pad"), actor(Input), "Hi? 你好，é Ж"
    assert played(hands, Gesture(1, 1, 1, "focus", Click(window.at(practice_window.BOX).centre))) == (Done(1),)
    eventually(lambda: window.clicks)
    assert hands(Operate(2, 1, (Wait(0.3), TypeText(text)))) == (Operated(2),)
    eventually(lambda: window.text == text, lambda: window.text)


def test_the_clipboard_keeps_text_exactly(system):
    clipboard = system.back_end.clipboard()
    for text in (TEXT, "a\r\nb\t ", "长" * 100_000):
        clipboard.write(text)
        eventually(lambda text=text: clipboard.read() == text)
    clipboard.clear()
    eventually(lambda: clipboard.read() is None)


@pytest.mark.parametrize("what", ["image", "files"])
def test_an_image_or_files_come_back_to_the_clipboard(system, what):
    clipboard, input_device = system.back_end.clipboard(), actor(Input)
    clipboard.restore(theirs := NOT_TEXT[system.back_end.__name__.rpartition(".")[2]][what])
    eventually(lambda: clipboard.save() == theirs, lambda: str(clipboard.save())[:300])
    assert played(input_device, Gesture(1, 1, 1, "copy", Copy(TEXT))) == (Done(1),) and clipboard.read() == TEXT
    input_device(Finished("completed"))
    eventually(lambda: clipboard.save() == theirs, lambda: str(clipboard.save())[:300])


def test_a_page_is_read_as_html_and_files_are_offered_as_a_file_manager_does(system, tmp_path):
    clipboard, name = system.back_end.clipboard(), system.back_end.__name__.rpartition(".")[2]
    clipboard.write("<b>only text</b>")
    eventually(lambda: clipboard.read() == "<b>only text</b>")
    assert clipboard.read_html() is None
    kind, header = HTML[name]
    clipboard.restore(({kind: header + "<p>蕨类</p>".encode()},))
    eventually(lambda: clipboard.read_html() == "<p>蕨类</p>")
    clipboard.write_files([path := tmp_path / "一张 photo.png"])
    ((kind, _),) = NOT_TEXT[name]["files"][0].items()
    named = str(path).encode("utf-16-le") if name == "win32" else path.as_uri().encode()
    eventually(lambda: named in (clipboard.save() or [{}])[0].get(kind, b""), lambda: str(clipboard.save()))


def test_anothers_press_or_move_holds_a_gesture_back_and_our_own_do_not(system):
    window, input_device, person = system.open(corners(system)[0], "pad"), actor(Input), system.back_end.input_device()
    click = Gesture(1, 1, 1, "send", Click(window.at(practice_window.BOX).centre))
    own = (click, Gesture(1, 1, 1, "copy", Copy("a")), Gesture(1, 1, 1, "paste", Paste()), click)
    eventually(lambda: all(input_device(each) == (Done(1),) for each in own), "four gestures with none refused")

    def strikes():  # Again and again, since on Windows the first may pass for the end of ours.
        person.press(code := person.key_code("right"))
        person.release(code)
        return input_device(Gesture(1, 1, 1, "copy", Copy("a"))) == (Refused(1, person="typing"),)

    eventually(strikes)
    eventually(lambda: input_device(click) == (Done(1),))
    person.move(elsewhere := window.place.centre.moved(7, 7))
    eventually(lambda: system.back_end.windows().pointer() == elsewhere)
    assert input_device(click) == (Refused(1, person="moving"),)
    eventually(lambda: input_device(click) == (Done(1),))


def test_the_hotkey_is_heard_only_with_its_modifiers(system):
    system.open(corners(system)[0], "pad")
    heard, input_device = threading.Event(), system.back_end.input_device()
    listener = system.back_end.listen(("ctrl", "shift", "f9"), heard.set)
    codes = [input_device.key_code(name) for name in ("ctrl", "shift", "f9")]

    def strike(keys):
        for code in keys:
            input_device.press(code)
        heard.wait(0.2)
        for code in reversed(keys):
            input_device.release(code)
        return heard.is_set()

    assert not strike(codes[1:])
    eventually(lambda: strike(codes))
    assert listener.is_alive()
    getattr(listener, "stop", lambda: None)()


def test_the_session_can_be_kept_awake_and_notified_of_any_text(system):
    session = system.back_end.open_session()
    for wanted in (True, True, False):
        session.keep_awake(wanted)
    taken = session.notify("holdcue 已暂停", '<b>"$(x)" 🙂' * 100)
    session.close()
    assert taken == ("x11" not in system.back_end.__name__)  # The test display has no notification service.


def test_a_point_far_off_the_desktop_has_no_window(system):
    assert system.back_end.windows().under([Point(20_000, 20_000)]) == (None,)
    assert system.back_end.windows().find(0) is None
