"""Tiles, pace, links and drift, with no display."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from engine.pixels import tiles
from engine.queue import events
from engine.queue.commands import Gesture, State
from tests.support.world import World, job
from tools.desktops import limits
from tools.remote.access import GUESSES, GUESSES_S, LINK_S, SESSION_S, Access
from tools.remote.streaming import Pace


@given(st.integers(0, 999), st.integers(-40, 40), st.integers(0, 80))
def test_a_scroll_and_its_tiles_make_the_new_picture(seed, by, specks):
    chance = np.random.default_rng(seed)
    then = chance.integers(0, 256, (150, 203, 4), dtype=np.uint8)
    now = then.copy()
    now[10:140, 30:180] = np.roll(then[10:140, 30:180], by, axis=0)
    now[chance.integers(0, 150, specks), chance.integers(0, 203, specks)] = 7
    (scroll, patches), shown = tiles.update(now, then), then.copy()
    if scroll:
        to = scroll.to
        shown[to.y : to.bottom, to.x : to.right] = then[to.y + scroll.by : to.bottom + scroll.by, to.x : to.right]
    for each in patches:
        shown[each.y : each.bottom, each.x : each.right] = now[each.y : each.bottom, each.x : each.right]
    assert np.array_equal(shown, now) and (specks or bool(scroll) == bool(by))


def test_a_slow_link_gets_less_at_once_and_more_again_in_time():
    pace, levels = Pace(), []
    for round_trip in [0.1, 2, 2, 2, *[0.1] * 30]:
        pace.note(round_trip)
        levels.append(pace.level)
    assert levels[:5] == [0, 1, 2, 2, 2] and levels[-2:] == [1, 0]


def test_links_and_sessions_expire_and_guesses_shut_out_only_links():
    now = [0.0]
    access = Access(lambda: now[0])
    session = access.pair(access.check(link := access.link("view")))
    assert not any(access.check(str(guess)) for guess in range(GUESSES)) and not access.check(link)
    assert access.check(session).right == "view"
    for now[0], good in ((GUESSES_S, [link, session]), (LINK_S, [session]), (SESSION_S, [])):
        assert [each for each in (link, session) if access.check(each)] == good


class Drifting(World):
    off = 0.0

    def measure(self, probe, name):
        return self.off if probe.measure == "layout" else super().measure(probe, name)


def test_a_passing_change_is_let_go_and_a_lasting_one_holds_back_the_next_message():
    world = Drifting().send(events.Start(structs.replace(job("one", "two"), drift=True))).until(State.WAITING_HOLD)
    world.off = 1.0
    world.until(lambda: world.machine.queue.delivery.drift.strikes == 2).off = 0.0
    assert world.wait(5).state is State.WAITING_HOLD
    world.diff = 1.0
    world.until(lambda: world.status.index == 2).off = 1.0
    assert world.wait(60).status.paused_by == "rule" and {each.index for each in world.of(Gesture)} == {1}
    assert world.send(events.Recheck()).wait(60).status.paused_by == "rule"
    world.send(events.Resume()).until("paste")


@pytest.mark.skipif(sys.platform != "linux", reason="private desktops need Linux")
def test_with_no_cgroup_to_be_had_a_hog_is_still_held_and_that_is_said(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    with limits.confined("x", limits.Limits(limits.parse_memory("0.2 GiB"), 1)) as (prefix, said):
        result = subprocess.run([*prefix, sys.executable, "-c", "b'x' * 2**29"], capture_output=True)
    assert b"MemoryError" in result.stderr and said.startswith("204 MB for each process")
