"""The loop's machine and its checkpoint."""

import json
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.agent.log_store import LogStore
from engine.loop import checkpoint
from engine.loop.commands import File, Order, Save
from engine.loop.machine import Machine
from engine.loop.markdown import parse
from engine.loop.messages import (
    Call,
    CallObserved,
    CallProposed,
    CostReported,
    ModelRequested,
    ModelUnavailable,
    Recalled,
    Recovered,
    Replied,
    TargetHeld,
    Verified,
    WorkerFailed,
)
from engine.loop.settings import Settings
from engine.phrase import BadInput, say
from tests.support.model import plan, reflection
from tools.loop.authoring import init

EXAMPLES = Path(__file__).parents[3] / "configs/loop"


class Loop:
    def __init__(self, state=None, **given):
        state = state or checkpoint.begin("[NEXT GOAL] Mend it\n[OWNER] Us")
        self.machine, self.log, self.turn, self.now, self.saved = (
            Machine(state, Settings(**{"memory": False} | given), "/p", "p"),
            [],
            0,
            0.0,
            None,
        )
        self.do("start", 0.0)

    def do(self, name, *arguments):
        getattr(self.machine, name)(*arguments)
        for command in self.machine.commands():
            self.log.append(command)
            self.turn = command.turn if isinstance(command, Order) else self.turn
            self.saved = msgspec.json.encode(self.machine.state) if isinstance(command, Save) else self.saved
        return self

    def on_message(self, kind, *fields):
        self.now += 0.01
        return self.do("on_message", kind(self.turn, *fields), self.now)

    def executing(self):
        return self.on_message(Replied, plan(self.machine.state.cycle))

    def calls(self, count):
        return self.on_message(CallProposed, tuple(Call(f"c{n}", "terminal", "ls") for n in range(count)))

    def of(self, kind):
        return [each for each in self.log if isinstance(each, kind)]

    @property
    def state(self):
        return self.machine.status.state


def test_calls_are_counted_not_steps_and_the_last_allowed_one_is_no_failure():
    loop = Loop().executing().calls(20).calls(5).on_message(Replied, "Done")
    assert loop.state == "Reflecting" and not loop.machine.status.recoveries
    loop = Loop().executing().calls(24).calls(2).on_message(ModelRequested)
    assert loop.state == "Planning" and [each.do for each in loop.of(Order)].count("allow") == 1
    assert [(each.cause, each.latency_ms) for each in loop.of(Recovered)] == [("limit", 10.0)]


def test_recoveries_are_capped_in_each_cycle():
    loop = Loop(recoveries=2).on_message(Replied, "No").on_message(Replied, plan(7)).executing().on_message(Replied, "")
    loop.on_message(Replied, reflection("More")).executing().on_message(WorkerFailed, "stuck", "Again")
    assert loop.executing().on_message(Replied, "").on_message(Replied, "I forgot the template").state == "Reflecting"
    assert loop.on_message(Replied, "No").machine.outcome == "failed" and "2 recoveries" in str(
        loop.machine.status.reason
    )
    assert [each.kind for each in loop.of(File)].count("error") == 5


def test_done_needs_the_check_and_the_next_request_keeps_the_goal_and_unknown_fields():
    loop = (
        Loop(verify="test")
        .executing()
        .on_message(Replied, "")
        .on_message(Verified, 1, "boom")
        .on_message(Replied, reflection())
    )
    request = parse(loop.of(File)[-1].text)
    assert (request.number, request.done, request["OVERALL GOAL"], request["OWNER"]) == (2, False, "Mend it", "Us")
    assert "boom" in request["CURRENT BLOCKERS"]
    assert (
        loop.executing()
        .on_message(Replied, "")
        .on_message(Verified, 0, "")
        .on_message(Replied, reflection())
        .machine.outcome
        == "completed"
    )


def test_a_correction_that_no_model_has_seen_keeps_it_from_ending():
    loop = Loop().executing().on_message(Replied, "").do("correct", "And the docs").on_message(Replied, reflection())
    assert (loop.state, loop.machine.status.goal) == ("Planning", "And the docs")


def test_each_budget_ends_it_and_a_pause_costs_no_time():
    loop = Loop(cycles=1).executing().on_message(Replied, "").on_message(Replied, reflection("More"))
    assert "cycles = 1" in str(loop.machine.status.reason) and Loop(loop.machine.state, cycles=2).state == "Planning"
    assert "cost = 1" in str(Loop(cost=1).executing().on_message(CostReported, 1.5).calls(1).machine.status.reason)
    loop = Loop(minutes=1).do("pause")
    for second in range(200):
        assert loop.do("tick", second).state == ("Paused" if second <= 100 else "Planning" if second < 160 else "Idle")
        if second == 100:
            loop.do("resume")


def test_an_outage_is_waited_out_ever_more_slowly_and_within_the_budget():
    loop, waits = Loop(minutes=10).do("tick", 0), []
    while not loop.machine.outcome:
        waits.append(loop.on_message(ModelUnavailable, "error", "Down", 0.0).machine.status.resumes_at)
        while loop.state == "Paused":
            loop.now += 1
            loop.do("tick", loop.now)
    assert waits == [5, 10, 20, 40, 80, 120, 120, 120, 120] and "minutes = 10" in str(loop.machine.status.reason)
    assert not loop.machine.status.recoveries and len({each.name for each in loop.of(Order) if each.do == "ask"}) == 1


def test_a_correction_during_a_wait_reaches_the_executor():
    loop = Loop().executing().on_message(ModelUnavailable, "limit", "Over", 0.0).do("correct", "Use tabs").do("resume")
    first, second = loop.of(Order)[-2:]
    assert first.conversation == second.conversation and first.name != second.name and "Use tabs" in second.follow_up


def test_a_pause_outlasts_a_wait():
    loop = Loop().on_message(ModelUnavailable, "limit", "Over", 0.0, 3.0).do("pause").do("tick", 100)
    assert loop.machine.status.awaits_resume and not loop.machine.status.resumes_at


def test_a_targets_turn_keeps_its_name_through_a_pause_and_a_kill_and_its_approval_costs_no_time():
    loop = Loop(executor="job.toml").executing().on_message(TargetHeld, say("Paused"), "approval")
    assert loop.do("tick", 0).do("tick", 20).machine.status.seconds == 0 and loop.state == "Paused"
    assert loop.do("resume").of(Order)[-1].do == "resume"
    loop.do("pause").do("resume").on_message(WorkerFailed, "dead", "Its queue died")
    again = Loop(msgspec.json.decode(loop.saved, type=checkpoint.Checkpoint), executor="job.toml")
    names = [each.name for each in (*loop.of(Order), *again.of(Order)) if each.do in ("ask", "execute")]
    assert len(names) == 5 and len(set(names[1:]) - {names[0]}) == len(set(names[1:])) == 1


def test_the_next_request_names_what_was_recalled_for_it_and_a_stop_still_writes_it():
    def reflected(loop):
        return loop.executing().on_message(Replied, "").on_message(Replied, reflection("More"))

    loop = reflected(Loop(memory=True).on_message(Recalled, ""))
    assert loop.of(Order)[-1].text == "More" and [each.kind for each in loop.of(File)] == ["response"]
    loop.on_message(Recalled, "- Cycle 7: Less")
    assert parse(loop.of(File)[-1].text)["RELATED PAST CYCLES"] == "- Cycle 7: Less" in loop.of(Order)[-1].text
    last = parse(reflected(loop).do("stop").of(File)[-1].text)
    assert (last.number, last["RELATED PAST CYCLES"]) == (3, "")


EVENTS = st.sampled_from(
    [
        lambda loop: loop.executing(),
        lambda loop: loop.state == "Executing" and loop.calls(2),
        lambda loop: loop.on_message(CallObserved, "c0", "fine"),
        lambda loop: loop.on_message(Replied, reflection("More")),
        lambda loop: loop.on_message(WorkerFailed, "dead", "Gone"),
        lambda loop: loop.do("pause"),
        lambda loop: loop.do("resume"),
        lambda loop: loop.do("on_message", CallProposed(loop.turn - 1, (Call("old", "terminal", "late"),)), 0),
    ]
)


@given(st.lists(EVENTS, max_size=40))
def test_nothing_starts_while_paused_or_past_the_limit_and_a_kill_at_any_time_names_what_was_running(events):
    loop = Loop(tool_calls=5, recoveries=99)
    for event in events:
        paused, known = loop.state == "Paused", len(loop.log)
        event(loop)
        if paused and loop.state == "Paused":
            assert not [each for each in loop.log[known:] if isinstance(each, Order)]
        assert loop.machine.status.calls <= 5 and all(each.id != "old" for each in loop.machine.state.calls)
        running = sum(each.result is None for each in loop.machine.state.calls)
        if loop.state == "Executing":
            again = Loop(msgspec.json.decode(loop.saved, type=checkpoint.Checkpoint))
            assert again.state == "Planning" and str(again.log).count("This was cut off") == running


def test_the_checkpoint_holds_until_a_person_writes_a_request(tmp_path):
    request, log_store = init("Mend it", tmp_path), LogStore(tmp_path)
    log_store.save(msgspec.structs.replace(log_store.state()[1], cost=3.0))
    assert log_store.state()[1].cost == 3
    request.write_text("[下一目标] 别的", encoding="gbk")
    assert (log_store.state()[1].goal, log_store.state()[1].cost) == ("别的", 0)
    for stored, said in (('{"version": 2}', "newer holdcue"), ("{", "damaged")):
        (log_store.path / "checkpoint.json").write_text(stored)
        with pytest.raises(BadInput, match=said):
            log_store.state()


def test_the_example_task_starts_the_loop_when_its_folder_opens():
    (task,) = json.loads((EXAMPLES / "tasks.json").read_text())["tasks"]
    assert task["runOptions"]["runOn"] == "folderOpen" and [task["command"], task["args"][0]] == ["holdcue", "loop"]


def test_a_loop_that_does_nothing_new_pauses_and_shows_its_cycles():
    def cycle(loop, result):
        return (
            loop.executing()
            .calls(1)
            .on_message(CallObserved, "c0", result)
            .on_message(Replied, "")
            .on_message(Replied, reflection("Again"))
        )

    loop = Loop()
    for result in ("3 failed in 1.2s", "2 failed in 1.2s", "2 failed in 1.4s"):
        assert cycle(loop, result).state == "Planning"
    assert [each.number for each in cycle(loop, "2 failed in 0.9s").machine.status.repeats] == [2, 3, 4]
    assert loop.state == "Paused" and loop.do("resume").state == "Planning" and not loop.machine.status.repeats
