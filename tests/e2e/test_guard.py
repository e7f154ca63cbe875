"""Never the wrong window."""

import contextlib
import subprocess

from msgspec import structs
from Xlib import X
from Xlib.display import Display

from engine.geometry import Rect
from engine.job.model import Timing
from engine.job.target import Identity
from tests.support.other_window import Intruder
from tests.support.product import command, status
from tests.support.screen import xdotool
from tests.support.waiting import eventually


def pauses(product, reason):
    eventually(lambda: reason in product.events[-1].get("reason", ""), lambda: f"{reason!r} after {product.errors}")


def test_a_cover_counts_for_nothing_and_its_pause_lifts_itself_but_the_users_does_not(chat, start):
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    assert 'The target window is "Practice chat"' in product.errors.partition("Sending")[0]
    with Intruder(chat.target.roi.grown(60)):
        pauses(product, 'covered by "Password"')
    product.says("The target window is back")
    eventually(lambda: status()["state"] == "WaitingHold")
    assert not product.saw(hold_hits=1)

    with Intruder(chat.target.input.around(60)):
        pauses(product, 'covered by "Password"')
        chat.finish()
        assert command("pause").returncode == 0
    assert chat.look() and "reason" not in status() and status()["state"] == "Paused" and chat.received == ["one"]
    command("resume")
    chat.answer(product, [2])
    assert product.exit_code() == 0 and chat.received == ["one", "two"] and command("replay").returncode == 0


def test_a_dialog_that_comes_up_between_paste_and_send_gets_nothing(chat, start):
    chat.reset(pasteLateMs=1500)
    product = start("run", chat.job("secret"), "--no-panel", "--json")
    assert chat.server.wait(lambda: chat.of("paste"), 30)
    with Intruder(chat.target.send.around(60)):
        pauses(product, "covered")
    chat.answer(product, [1])
    assert product.exit_code() == 0 and chat.received == ["secret"]


def test_a_window_elsewhere_that_keeps_the_focus_gets_no_keys(chat, start):
    product = start("run", chat.job("one", timing=Timing(1, 0.4, 20)), "--no-panel", "--json")
    with Intruder(Rect(1200, 100, 100, 100)) as thief:
        eventually(lambda: thief.take_focus() or "keeps the keyboard's focus" in product.errors)
        assert "clicked again" in product.errors and [each["on"] for each in chat.of("click")] == ["box", "box"]
    xdotool("search", "--name", "Practice chat", "windowactivate")
    chat.answer(product, [1])
    assert product.exit_code() == 0 and chat.received == ["one"]


def test_every_way_of_losing_the_window_is_named(windowed, start):
    chat = windowed
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    product.reaches("WaitingHold")

    def saver(mode):
        with contextlib.closing(Display()) as display:
            display.force_screen_saver(mode)
            display.sync()

    def monitor(*arguments):
        subprocess.run(["xrandr", *arguments], check=True, capture_output=True)

    def nudge(by):
        with contextlib.closing(Display()) as display:
            window = display.create_resource_object("window", int(chat.window))
            window.configure(width=window.get_geometry().width + by)
            display.sync()

    with contextlib.ExitStack() as stack:
        for reason, spoil, mend in (
            ("moved or resized", lambda: nudge(9), lambda: nudge(-9)),
            (
                "minimised",
                lambda: xdotool("windowminimize", chat.window),
                lambda: xdotool("windowactivate", chat.window),
            ),
            ("locked", lambda: saver(X.ScreenSaverActive), lambda: saver(X.ScreenSaverReset)),
            ("is black", lambda: stack.enter_context(Intruder(Rect(0, 0, 1440, 900), "black")), stack.close),
            (
                "monitors",
                lambda: monitor("--setmonitor", "A", "1400/300x900/200+0+0", "screen"),
                lambda: monitor("--delmonitor", "A"),
            ),
        ):
            spoil()
            pauses(product, reason)
            mend()
            eventually(lambda: status()["state"] == "WaitingHold", lambda: product.errors[-1500:])
    chat.browser.terminate()
    pauses(product, '"Practice chat" was closed')
    assert chat.received == ["one"] and len(chat.of("paste")) == 1


def test_continue_checks_the_window_that_the_trace_kept(chat, start):
    job = chat.job("one", "two")
    first = start("run", job, "--no-panel", "--json")
    first.reaches("WaitingHold")
    command("stop")
    assert first.exit_code() == 3
    chat.finish()
    with Intruder(Rect(200, 600, 900, 280)):
        product = start("run", job, "--no-panel", "--json", "--continue")
        product.says('covered by "Password"')
    chat.answer(product, [2])
    assert product.exit_code() == 0 and chat.received == ["one", "two"]


def test_a_saved_job_is_held_for_another_window_until_the_user_accepts_it(chat, start):
    target = structs.replace(chat.target, window=Identity(title="Another chat"))
    product = start("run", chat.job("one", target=target), "--no-panel", "--json")
    product.says('The window there is "Practice chat", not "Another chat"')
    assert chat.look() and not chat.of("click")
    command("resume")
    chat.answer(product, [1])
    assert product.exit_code() == 0


def test_guard_false_turns_it_off(chat, start):
    product = start("run", chat.job("one", guard=False), "--no-panel", "--json")
    product.reaches("WaitingHold")
    with Intruder(chat.target.roi.grown(60)):
        assert product.exit_code() == 0 and not product.saw(state="Paused")


def test_the_browsers_own_tooltip_is_no_cover(chat, start):
    chat.reset(title="Send this message to the model")
    root, roi = Display().screen().root, chat.target.roi
    page = root.translate_coords(root, chat.target.input.x, chat.target.input.y).child
    xdotool("mousemove", roi.x + 12, roi.y + 10, "mousemove", roi.x + 12, roi.y + 11)
    eventually(lambda: root.translate_coords(root, roi.right - 1, roi.bottom - 1).child != page, "the tooltip")
    product = start("run", chat.job("one"), "--no-panel", "--json")
    chat.answer(product, [1])
    assert product.exit_code() == 0 and not product.saw(state="Paused")


def test_editing_the_queue_makes_the_guards_pause_the_users(chat, start):
    product = start("run", chat.job("one", "two"), "--json", probed=True)
    product.reaches("WaitingHold")
    with Intruder(chat.target.input.around(60)):
        pauses(product, "covered")
        product.window().click("edit")
        product.window().shows("queue.save", "Save and resume")
    assert status()["state"] == "Paused" and "reason" not in status()
