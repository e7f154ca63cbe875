import pytest
from msgspec import structs

from engine.geometry import Monitor, Rect
from engine.guard import PageTerms, WindowsSeen, guarded_points
from engine.job.model import Job
from engine.job.target import Identity
from engine.own_windows import PANEL_TITLE
from engine.phrase import say
from engine.protocol import events
from engine.protocol.commands import Capture, Gesture, Sample, State, Status, WindowAdopted, WindowQuery
from tests.support.scheduler_world import MONITORS, TARGET, WINDOW, World

FINE = WindowsSeen((WINDOW,), WINDOW, WINDOW.id)
DIALOG = structs.replace(WINDOW, id=8, app="Keyring", title="Password")
REOPENED = structs.replace(WINDOW, id=9, pid=90)


def seeing(sight, window=None):
    world = World()
    world.sight = sight
    return world.start("one", target=structs.replace(TARGET, window=window)).wait(30)


def obstructed():
    world = World().start().until(State.WAITING_HOLD)
    world.sight = WindowsSeen((DIALOG,), WINDOW)
    return world.send(events.Obstructed(world.until(lambda: world.unanswered).unanswered.pop().id, say("covered")))


def test_everything_after_the_adoption_is_guarded_and_the_whole_roi_is_covered():
    world = World().start().until(State.WAITING_HOLD)
    assert world.of(WindowAdopted) == [WindowAdopted(Identity.of(WINDOW), guarded_points(TARGET), page=PageTerms(1))]
    assert all(each.guarded for each in world.of(Gesture | Capture))
    corners = {(point.x, point.y) for point in guarded_points(TARGET)}
    assert {(880, 800), (919, 839), (500, 820)} <= corners


def test_with_the_guard_off_nothing_is():
    world = World()
    world.sight = WindowsSeen((None,))
    world.send(events.Start(Job(("one",), TARGET, guard=False))).finish()
    assert not any(each.guarded for each in world.of(Gesture | Capture))


@pytest.mark.parametrize(
    ("sight", "reason"),
    [
        (WindowsSeen((DIALOG,), WINDOW), 'covered by "Password"'),
        (WindowsSeen((WINDOW, None), WINDOW), "outside the target"),
        (WindowsSeen((DIALOG,)), "not in its place"),
        (WindowsSeen((DIALOG,), structs.replace(DIALOG, id=WINDOW.id)), "not in its place"),
        (WindowsSeen((structs.replace(REOPENED, title="Mail"),)), "Resume accepts it"),
        (WindowsSeen((REOPENED,), WINDOW), "covered"),
        (WindowsSeen((WINDOW,), structs.replace(WINDOW, content=Rect(101, 50, 1000, 900))), "moved"),
        (structs.replace(FINE, locked=True), "locked"),
        (structs.replace(FINE, black=True), "black"),
    ],
)
def test_a_saved_job_waits_for_its_own_window(sight, reason):
    world = seeing(sight, Identity.of(WINDOW))
    assert reason in str(world.status.reason) and not world.of(Gesture)
    world.sight = FINE
    assert world.finish().outcome == "completed"


@pytest.mark.parametrize(
    "sight", [WindowsSeen((REOPENED,)), WindowsSeen((renamed := structs.replace(WINDOW, title="Typing..."),), renamed)]
)
def test_a_reopened_window_and_a_new_title_are_the_same_target(sight):
    assert seeing(sight, Identity.of(WINDOW)).state is State.WAITING_HOLD


def test_resume_does_not_accept_another_program():
    assert not seeing(WindowsSeen((DIALOG,)), Identity.of(WINDOW)).send(events.Resume()).wait(30).of(Gesture)


def test_our_own_panel_is_never_adopted():
    assert not seeing(WindowsSeen((structs.replace(DIALOG, title=PANEL_TITLE),))).of(WindowAdopted)


def test_a_window_that_turns_up_later_on_a_bare_desktop_is_not_adopted():
    world = seeing(WindowsSeen((None,)))
    world.sight = WindowsSeen((DIALOG,))
    assert world.wait(60).status.paused_by == "rule" and not world.of(WindowAdopted)


def test_the_pause_lifts_only_after_an_unbroken_countdown():
    world = obstructed().wait(60)
    world.sight = FINE
    assert world.wait(1.5).state is State.COUNTDOWN
    world.sight = WindowsSeen((DIALOG,), WINDOW)
    assert world.wait(0.3).state is State.PAUSED
    world.sight, back = FINE, world.now
    assert not world.until(State.WAITING_HOLD).of(Sample) and 2 <= world.now - back < 2.3


@pytest.mark.parametrize("after", [0, 1])
def test_a_users_pause_never_lifts(after):
    world = obstructed()
    world.sight = FINE
    assert world.wait(after).send(events.Pause()).send(events.Screens(MONITORS)).wait(600).state is State.PAUSED


def test_changed_monitors_hold_the_run_until_they_are_back():
    small = Rect(0, 0, 1280, 1080)
    world = World().start().until("paste").send(events.Screens((Monitor(small, small),))).wait(60)
    assert "monitors" in str(world.status.reason) and "send" not in world.steps()
    assert world.send(events.Screens(MONITORS)).finish() and world.steps().count("paste") == 2


def test_a_lost_focus_gets_one_more_click_and_then_a_pause():
    world = World().start("one")
    world.sight = structs.replace(FINE, focus=DIALOG.id)
    for _ in range(2):
        world.send(events.Refused(world.until("paste").unanswered.pop().id, unfocused=True))
    assert world.wait(60).state is State.PAUSED and world.steps().count("focus") == 2
    world.sight = FINE
    assert world.finish().outcome == "completed"


def retitled(sight):
    world = World().start("one").until("send")
    world.sight = sight
    return world.send(events.Refused(world.unanswered.pop().id, retitled=True))


def test_a_new_title_on_the_same_page_is_looked_into_without_a_pause():
    world = retitled(FINE)
    assert isinstance(world.unanswered[-1], WindowQuery) and world.finish().outcome == "completed"
    assert all(each.state is not State.PAUSED for each in world.of(Status)) and world.steps().count("paste") == 1


def test_another_page_holds_the_run_until_it_is_back():
    world = retitled(structs.replace(FINE, page_left="A chat")).wait(60)
    assert 'no longer shows "A chat"' in str(world.status.reason) and world.steps().count("send") == 1
    world.sight = FINE
    assert world.finish().outcome == "completed" and len(world.of(WindowAdopted)) == 1


@pytest.mark.parametrize(("controls", "serial"), [([events.Resume()], 2), ([events.Pause(), events.Resume()], 1)])
def test_only_a_resume_of_that_very_pause_accepts_another_page(controls, serial):
    world = retitled(structs.replace(FINE, page_left="A chat")).wait(1)
    for control in controls:
        world.send(control)
    assert world.of(WindowAdopted)[-1].page.serial == serial


def test_a_title_written_in_the_job_is_required_until_a_page_without_it_is_accepted():
    world = seeing(FINE, Identity(title="chat"))
    assert world.of(WindowAdopted)[-1].page.title == "chat"
    mail = structs.replace(WINDOW, title="Mail")
    world.sight = WindowsSeen((mail,), mail, page_left="A chat")
    world.send(events.Obstructed(world.until(lambda: world.unanswered).unanswered.pop().id, say("covered")))
    assert world.wait(1).send(events.Resume()).of(WindowAdopted)[-1].page == PageTerms(2)


@pytest.mark.parametrize("guard", [True, False])
def test_while_the_screen_cannot_be_captured_the_run_is_paused_and_then_goes_on(guard):
    world = World().send(events.Start(Job(("one", "two"), TARGET, guard=guard))).until(State.WAITING_HOLD)
    for _ in range(200):
        world.send(events.Obstructed(world.until(lambda: world.unanswered).unanswered.pop().id, say("no picture")))
        assert (world.state, world.status.reason) == (State.PAUSED, say("no picture"))
    assert world.now > 40 and world.finish().outcome == "completed" and world.steps().count("send") == 2
