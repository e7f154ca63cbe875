"""The input actor against a pretend desktop."""

import ctypes
from types import SimpleNamespace

import pytest
from msgspec import structs

from actors import desktop
from actors.base import ActorContext
from actors.input import clipboard, user_activity
from actors.input.main import Input
from engine.geometry import Point, Rect, Window
from engine.guard import PageTerms
from engine.job.target import Identity
from engine.keys import Shortcuts
from engine.page_check import title_key
from engine.protocol.commands import Click, Copy, Finished, Gesture, Paste, ReadBack, WindowAdopted
from engine.protocol.events import Done, GestureFailed, Refused
from ipc.bus.fence import Fence
from ipc.messages.system import Envelope, Titles

WINDOW = Window(7, 70, "Chat", "A chat", Rect(0, 0, 100, 100), Rect(0, 0, 100, 100))


class Pretend:
    paste_chord = ("ctrl", "v")
    shortcuts = Shortcuts()

    def __init__(self):
        self.did, self.text, self.at = [], "the user's", Point(0, 0)
        self.on_read = self.on_press = self.on_move = self.on_guard = lambda: None
        self.now, self.pressed, self.window, self.saved = 100.0, False, WINDOW, ()

    def by_others(self):
        pressed, self.pressed = self.pressed, False
        return pressed

    def under(self, points):
        self.on_guard()
        return (self.window,)

    def locked(self):
        return False

    def save(self):
        return self.saved

    def move(self, to):
        self.at = Point(min(to.x, 99), to.y)
        self.on_move()

    def swallows_click(self, at):
        return None

    def pointer(self):
        return self.at

    def button_code(self, button="left"):
        return 300

    def key_code(self, name, chord):
        return {"ctrl": 37, "v": 0, "a": 38, "insert": 118, "right": 114}[name]

    def press(self, code, nth=1):
        self.did.append(("down", code, self.text))
        self.on_press()

    def release(self, code):
        self.did.append(("up", code))

    def read(self):
        self.on_read()
        return self.text

    def write(self, text):
        self.text = text

    def clear(self):
        self.text = None


@pytest.fixture
def rig(monkeypatch):
    system, sent = Pretend(), []
    parts = dict.fromkeys(("input_device", "clipboard", "windows", "presses"), lambda *_: system)
    monkeypatch.setattr(desktop, "current", lambda: SimpleNamespace(**parts))
    monkeypatch.setattr(user_activity, "time", SimpleNamespace(monotonic=lambda: system.now))
    monkeypatch.setattr(clipboard.time, "sleep", lambda seconds: system.did.append(("sleep", round(seconds))))
    context = ActorContext(ctypes.c_int64(), Fence(ctypes.c_int64()), (ctypes.c_int64 * 4)(), "")
    actor = Input(SimpleNamespace(send=sent.append), context)

    def tell(message):
        actor.on_message(Envelope(9, 0.0, "", message))

    def do(action, step="paste", guarded=False):
        tell(action if isinstance(action, Finished) else Gesture(1, 5, 1, step, action, guarded))
        return sent[-1]

    def pressed_long_ago():
        system.pressed = True
        actor.on_tick()
        system.now += 60

    return SimpleNamespace(system=system, context=context, do=do, tell=tell, pressed_long_ago=pressed_long_ago)


def test_a_gesture_from_before_the_fence_is_refused(rig):
    rig.context.fence.raise_to(6)
    assert rig.do(Click(Point(5, 5))) == Refused(1) and (rig.system.did, rig.system.at) == ([], Point(0, 0))


def test_the_fence_is_checked_again_after_slow_preparation(rig):
    rig.do(Copy("prompt"))
    rig.system.on_read = lambda: rig.context.fence.raise_to(6)
    assert rig.do(Paste()) == Refused(1) and rig.system.did == []


def test_a_gesture_under_way_ends_with_its_keys_released(rig):
    rig.do(Copy("prompt"))
    rig.system.on_press = lambda: rig.context.fence.raise_to(6)
    assert rig.do(Paste()) == Done(1)
    assert [each[:2] for each in rig.system.did] == [("down", 37), ("down", 0), ("up", 0), ("up", 37)]


def test_a_new_actor_releases_what_a_killed_one_held(rig):
    rig.context.held[0] = 37 + 1
    Input(None, rig.context)
    assert rig.system.did == [("up", 37)] and not any(rig.context.held)


def test_a_clamped_move_clicks_nothing(rig):
    assert isinstance(rig.do(Click(Point(500, 5))), GestureFailed) and rig.system.did == []


def test_what_the_user_copied_meanwhile_is_not_pasted_and_comes_back_once_the_paste_is_safe(rig):
    rig.do(Copy("prompt"))
    rig.system.text = "a password"
    rig.do(Paste())
    rig.do(Finished("stopped"))
    assert rig.system.did[0] == ("down", 37, "prompt") and rig.system.did[-1] == ("sleep", 1)
    assert rig.system.text == "a password"


@pytest.mark.parametrize(
    ("before", "since", "after"), [("old", None, "old"), ("old", "new", "new"), (None, None, None)]
)
def test_the_clipboard_comes_back_only_if_it_is_still_ours(rig, before, since, after):
    rig.system.text = before
    rig.do(Copy("one"))
    rig.do(Copy("two"))
    rig.system.text = since or rig.system.text
    rig.do(Finished("completed"))
    assert rig.system.text == after


def test_a_copy_that_overtakes_ours_is_written_over_and_comes_back(rig):
    copies = iter(["theirs"])
    rig.system.write = lambda text: setattr(rig.system, "text", next(copies, text))
    assert rig.do(Copy("one")) == Done(1) and rig.system.text == "one"
    assert rig.do(Finished("completed")) and rig.system.text == "theirs"


def test_a_sleep_while_the_clipboard_is_being_written_is_no_failure(rig, monkeypatch):
    clock, reads = iter(range(0, 10_000, 100)), iter([None, None, "one"])
    monkeypatch.setattr(clipboard, "time", SimpleNamespace(monotonic=lambda: next(clock), sleep=lambda _: None))
    rig.system.read = lambda: next(reads)
    assert rig.do(Copy("one")) == Done(1)


def test_a_clipboard_that_cannot_be_saved_is_warned_of(rig, monkeypatch):
    monkeypatch.setattr(clipboard, "log", lambda phrase, level: rig.system.did.append(str(phrase)))
    rig.system.text = rig.system.saved = None
    assert rig.do(Copy("one")) == Done(1) and "could not be saved" in rig.system.did[0]


CLICK = Click(Point(5, 5))
MOVING, TYPING = Refused(1, person="moving"), Refused(1, person="typing")


@pytest.mark.parametrize(
    ("change", "refusal", "rest_s"), [({"at": Point(9, 9)}, MOVING, 0.5), ({"pressed": True}, TYPING, 1)]
)
def test_a_gesture_waits_for_a_person_to_rest(rig, change, refusal, rest_s):
    vars(rig.system).update(change)
    assert rig.do(CLICK, "focus") == refusal
    rig.system.now += rest_s - 0.05
    assert rig.do(CLICK, "focus") == refusal and not rig.system.did and rig.system.at != CLICK.at
    rig.system.now += 0.1
    assert rig.do(CLICK, "focus") == rig.do(Click(Point(7, 7)), "send") == Done(1)


def test_a_press_since_the_paste_is_told_once_to_the_send_whatever_came_between(rig):
    assert rig.do(Copy("one"), "copy") == rig.do(Paste()) == Done(1)
    rig.pressed_long_ago()
    assert rig.do(CLICK, "focus") == Done(1)
    assert [rig.do(CLICK, "send") for _ in range(2)] == [TYPING, Done(1)]


def test_a_press_from_before_a_message_began_delays_nothing(rig):
    rig.pressed_long_ago()
    assert rig.do(Copy("one"), "copy") == rig.do(CLICK, "focus") == rig.do(Paste()) == Done(1)


def test_a_press_while_the_clipboard_is_being_read_stops_the_paste(rig):
    rig.do(Copy("one"), "copy")
    rig.system.on_read = lambda: setattr(rig.system, "pressed", True)
    assert rig.do(Paste()) == TYPING and not rig.system.did


def test_a_press_during_a_reading_leaves_nothing_selected_and_is_told_to_the_send(rig):
    rig.system.on_press = lambda: setattr(rig.system, "pressed", True)
    assert rig.do(ReadBack("one", 0), "check") == Done(1, "empty") and rig.system.did[-1] == ("up", 114)
    assert rig.do(CLICK, "send") == TYPING


@pytest.mark.parametrize("moment", ["on_move", "on_guard"])
def test_a_hand_that_moves_the_pointer_off_its_aim_stops_the_click(rig, moment):
    offsets = iter(range(1, 9))

    def nudge():
        if rig.system.at == CLICK.at:
            rig.system.at = CLICK.at.moved(next(offsets), 0)

    rig.tell(WindowAdopted(Identity.of(WINDOW), (CLICK.at,)))
    setattr(rig.system, moment, nudge)
    assert rig.do(CLICK, "send", guarded=True) == MOVING and not rig.system.did


@pytest.mark.parametrize(
    ("title", "part", "goes"), [("(2) A chat…", "", True), ("Mail", "", False), ("A chat 2", "chat 1", False)]
)
def test_the_title_is_checked_right_before_the_press(rig, title, part, goes):
    rig.system.window = structs.replace(WINDOW, title="A chat 1")
    rig.tell(WindowAdopted(Identity.of(WINDOW), (CLICK.at,), page=PageTerms(title=part)))
    rig.tell(Titles((title_key(WINDOW.title),)))
    rig.system.on_move = lambda: setattr(rig.system, "window", structs.replace(WINDOW, title=title))
    assert rig.do(CLICK, "send", guarded=True) == (Done(1) if goes else Refused(1, retitled=True))
    assert bool(rig.system.did) == goes
