import json
import subprocess
import sys
from pathlib import Path

import pytest

from engine.geometry import Point
from engine.pixels import scoring
from engine.protocol import events
from engine.protocol.commands import State
from engine.queue.targets import fixed_marks
from ipc.trace.reader import Trace
from tests.support.product import command
from tests.support.scheduler_world import World
from tests.support.trace_files import HEADER, write_trace
from tools.replay.compare import compare
from ui.panel.state.playback import Playback

RECORDED = Path(__file__).parents[1] / "traces"


@pytest.fixture
def path(tmp_path):
    world = World().start("a", "b")
    world.diffs = [0.01, 0.01, 0.0, 0.3, 0.3, 0.0, 0.1, 0.1]
    world.until(State.IDLE)
    return write_trace(tmp_path / "run.trace", world.tape)


def verdict(path):
    with Trace(path) as trace:
        return compare(trace)


@pytest.mark.parametrize("path", sorted(RECORDED.rglob("*.trace")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_recorded_run_replays_as_expected(path, request):
    if request.config.getoption("--refresh-traces"):
        path.with_suffix(".txt").write_text(verdict(path).text + "\n", encoding="utf-8")
    assert verdict(path).text + "\n" == path.with_suffix(".txt").read_text(encoding="utf-8")


def test_a_change_to_the_scheduler_shows_as_the_first_difference(path, monkeypatch):
    assert verdict(path).same
    monkeypatch.setattr(fixed_marks, "parking_point", lambda *_: Point(1, 2))
    found = verdict(path)
    assert not found.same and "park for message 1" in found.text and "action.to.x was 500, and is now 1" in found.text


def test_a_change_to_the_evaluator_shows_where_frames_were_kept(monkeypatch):
    assert "frames' scores" in verdict(RECORDED / "current" / "frames.trace").text
    monkeypatch.setitem(scoring.MEASURES, "grey", lambda *_: 0.5)
    assert "Today's code:  score 0.5" in verdict(RECORDED / "current" / "frames.trace").text


@pytest.mark.parametrize(
    ("threshold", "code", "said"),
    [
        ("0.02", 0, "Nothing would change"),
        ("0.005", 1, "Message 1: passed after 5.0 s; would have passed 3.0 s earlier"),
        ("0.2", 1, "Message 2: passed after 3.0 s; would still have been waiting (highest diff 0.1000)"),
        ("nan", 2, "above 0"),
    ],
)
def test_another_threshold(path, threshold, code, said):
    result = command("replay", path, "--threshold", threshold)
    assert result.returncode == code and said in result.stdout + result.stderr


def test_replay_loads_nothing_that_could_inject(path):
    script = "import sys, tools.replay.compare, tools.replay.what_if; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.split(".")[0] in ("actors", "zmq", "pynput", "Xlib")] == []


def test_a_cut_trace_prints_and_replays_up_to_the_cut(path):
    path.write_bytes(path.read_bytes()[:-300])
    printed, replayed = command("trace", path), command("replay", path)
    lines = [json.loads(line) for line in printed.stdout.splitlines()]
    assert [line["type"] for line in lines[:3]] == ["header", "screens", "start"] and lines[0]["version"] == 1
    assert (printed.returncode, replayed.returncode) == (0, 0) and "cut off" in printed.stderr


@pytest.mark.parametrize("name", ["trace", "replay", "report"])
def test_a_foreign_file_is_refused(name):
    result = command(name, __file__)
    assert (result.returncode, result.stderr) == (2, f"holdcue: {__file__}: This is not a holdcue trace.\n")


def test_seeking_gives_what_playing_does_across_a_continuation(tmp_path):
    first = World().start("a", "b").wait(1500)
    second = World()
    second.now = 90_000
    second.send(events.Start(first.machine.run.job, continuation=events.Continuation("t", 2))).wait(900)
    path = write_trace(tmp_path / "t", [*first.tape, HEADER, *second.tape[1:]])
    with Trace(path) as one, Trace(path) as other:
        played, sought = Playback(one), Playback(other)
        assert 2400 < played.length < 2403
        for position in range(300, 2500, 300):
            played.advance(300)
            sought.seek(2400 - position)
            sought.seek(position)
            assert sought.run_state.snapshot() == played.run_state.snapshot()
        assert played.run_state.status.index == 2


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [("continued", 0, "agrees"), ("frames", 0, "agrees"), ("ready", 1, 'The rule "ready" has been corrected')],
)
def test_release_1s_traces_replay_alike_or_are_said_to_be_from_before_a_correction(name, code, said):
    result = command("replay", RECORDED.with_name("formats") / f"1/{name}.trace")
    assert (result.returncode, result.stderr) == (code, "") and said in result.stdout.splitlines()[0]
