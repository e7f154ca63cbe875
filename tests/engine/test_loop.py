"""The loop's machine, its checkpoint and its settings."""

import json
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.looping.secrecy import Scrubber
from actors.looping.shelf import Shelf
from engine.loop import checkpoint, settings
from engine.loop.commands import File, Order, Save
from engine.loop.limits import is_limit_message
from engine.loop.machine import Machine
from engine.loop.markdown import parse
from engine.loop.messages import Call, Faltered, Observed, Proposed, Recovered, Replied, Requested, Spent, Verified
from engine.loop.settings import Settings
from engine.phrase import BadInput
from tests.support.model import plan, reflection
from tools.loop.authoring import init

EXAMPLES = Path(__file__).parents[2] / "configs/loop"


class Loop:
    def __init__(self, state=None, **given):
        state = state or checkpoint.begin("[NEXT GOAL] Mend it\n[OWNER] Us")
        self.machine, self.log, self.turn, self.now, self.saved = (
            Machine(state, Settings(**given), "/p", "p"),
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

    def hear(self, kind, *fields):
        self.now += 0.01
        return self.do("hear", kind(self.turn, *fields), self.now)

    def executing(self):
        return self.hear(Replied, plan(self.machine.state.cycle))

    def calls(self, count):
        return self.hear(Proposed, tuple(Call(f"c{n}", "terminal", "ls") for n in range(count)))

    def of(self, kind):
        return [each for each in self.log if isinstance(each, kind)]

    @property
    def state(self):
        return self.machine.status.state


def test_calls_are_counted_not_steps_and_the_last_allowed_one_is_no_failure():
    loop = Loop().executing().calls(20).calls(5).hear(Replied, "Done")
    assert loop.state == "Reflecting" and not loop.machine.status.recoveries
    loop = Loop().executing().calls(24).calls(2).hear(Requested)
    assert loop.state == "Planning" and [each.do for each in loop.of(Order)].count("allow") == 1
    assert [(each.cause, each.latency_ms) for each in loop.of(Recovered)] == [("limit", 10.0)]


def test_recoveries_are_capped_in_each_cycle():
    loop = Loop(recoveries=2).hear(Replied, "No").hear(Replied, plan(7)).executing().hear(Replied, "")
    loop.hear(Replied, reflection("More")).executing().hear(Faltered, "stuck", "Again")
    assert loop.executing().hear(Replied, "").hear(Replied, "I forgot the template").state == "Planning"
    assert loop.hear(Replied, "No").machine.outcome == "failed" and "2 recoveries" in str(loop.machine.status.reason)
    assert [each.kind for each in loop.of(File)].count("error") == 5


def test_done_needs_the_check_and_the_next_request_keeps_the_goal_and_unknown_fields():
    loop = Loop(verify="test").executing().hear(Replied, "").hear(Verified, 1, "boom").hear(Replied, reflection())
    request = parse(loop.of(File)[-1].text)
    assert (request.number, request.done, request["OVERALL GOAL"], request["OWNER"]) == (2, False, "Mend it", "Us")
    assert "boom" in request["CURRENT BLOCKERS"]
    assert (
        loop.executing().hear(Replied, "").hear(Verified, 0, "").hear(Replied, reflection()).machine.outcome
        == "completed"
    )


def test_a_correction_that_no_model_has_seen_keeps_it_from_ending():
    loop = Loop().executing().hear(Replied, "").do("correct", "And the docs").hear(Replied, reflection())
    assert (loop.state, loop.machine.status.goal) == ("Planning", "And the docs")


def test_each_budget_ends_it_and_a_pause_costs_no_time():
    loop = Loop(cycles=1).executing().hear(Replied, "").hear(Replied, reflection("More"))
    assert "cycles = 1" in str(loop.machine.status.reason) and Loop(loop.machine.state, cycles=2).state == "Planning"
    assert "cost = 1" in str(Loop(cost=1).executing().hear(Spent, 1.5).calls(1).machine.status.reason)
    loop = Loop(minutes=1).do("pause")
    for second in range(200):
        assert loop.do("tick", second).state == ("Paused" if second <= 100 else "Planning" if second < 160 else "Idle")
        if second == 100:
            loop.do("resume")


EVENTS = st.sampled_from(
    [
        lambda loop: loop.executing(),
        lambda loop: loop.state == "Executing" and loop.calls(2),
        lambda loop: loop.hear(Observed, "c0", "fine"),
        lambda loop: loop.hear(Replied, reflection("More")),
        lambda loop: loop.hear(Faltered, "dead", "Gone"),
        lambda loop: loop.do("pause"),
        lambda loop: loop.do("resume"),
        lambda loop: loop.do("hear", Proposed(loop.turn - 1, (Call("old", "terminal", "late"),)), 0),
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
    request, shelf = init("Mend it", tmp_path), Shelf(tmp_path)
    shelf.save(msgspec.structs.replace(shelf.state()[1], cost=3.0))
    assert shelf.state()[1].cost == 3
    request.write_text("[下一目标] 别的", encoding="gbk")
    assert (shelf.state()[1].goal, shelf.state()[1].cost) == ("别的", 0)
    for stored, said in (('{"version": 2}', "newer holdcue"), ("{", "damaged")):
        (shelf.path / "checkpoint.json").write_text(stored)
        with pytest.raises(BadInput, match=said):
            shelf.state()


def test_settings_come_from_the_options_then_the_file_then_the_environment(tmp_path):
    loaded = settings.load(EXAMPLES / "loop.toml", {"model": "a", "base_url": "http://b"}, {"cycles": 3})
    assert (loaded.model[:9], loaded.base_url, loaded.cycles) == ("anthropic", "http://b", 3)
    for text, said in (
        ("cycle = 2", "Did you mean cycles"),
        ("[llm]\napi_key = 'x'", "LLM_API_KEY"),
        ("cost = 0", "cost is wrong"),
    ):
        (tmp_path / "loop.toml").write_text(text)
        with pytest.raises(BadInput, match=said):
            settings.load(tmp_path / "loop.toml", {}, {})


def test_the_example_task_starts_the_loop_when_its_folder_opens():
    (task,) = json.loads((EXAMPLES / "tasks.json").read_text())["tasks"]
    assert task["runOptions"]["runOn"] == "folderOpen" and [task["command"], task["args"][0]] == ["holdcue", "loop"]


def test_keys_are_struck_out_wherever_they_were_given():
    given = Settings(
        base_url="https://me:hunter2hunter2@host/?key=in-the-query",
        llm={"extra_headers": {"Authorization": "Bearer in-a-long-header"}},
    )
    scrub = Scrubber({"GH_TOKEN": "from-the-env", "KEYBOARD": "us-international"}, given).scrub
    said = f"hunter2hunter2 in-the-query in-a-long-header from-the-env sk-{'a' * 30} us-international"
    assert scrub({"calls": [said]}) == {"calls": ["[hidden] " * 5 + "us-international"]}
    scrub = Scrubber({"DB_PASSWORD": "postgres"}, given).scrub
    assert scrub("postgres MY_KEY=abcdefgh12345678") == "postgres MY_KEY=[hidden]"


LIMIT = "Note: we default stop the agent after 25 tool calls."


@pytest.mark.parametrize(
    ("line", "real"),
    [
        (LIMIT, True),
        ("2026-01-02T10:00:00.123Z [warn] [composer] Exceeded 25 native tool calls", True),
        ('{"level": "error", "message": "Agent reached maximum iterations limit (500)."}', True),
        ("警告：已达到 25 次工具调用上限", True),
        ("12:00 Out of steps", True),
        ("2026-01-01 10:00:00,123 - agent - \x1b[33mWARNING\x1b[0m - Tool call limit reached", True),
        ("2026-01-01 10:00:00.123 | WARNING  | app.agent:run:42 - Tool call limit reached", True),
        ("+    tool call limit reached", False),
        ("README.md: Tool call limit reached", False),
        (f"> {LIMIT}", False),
        (f'grep "{LIMIT}" docs', False),
        (f"12:00 [info] user: {LIMIT}", False),
        (f"The docs say that {LIMIT}", False),
        (f"`{LIMIT}`", False),
        (json.dumps({"role": "assistant", "message": LIMIT}), False),
    ],
    ids=ascii,
)
def test_a_limit_message_in_a_log_is_told_from_a_mention_of_one(line, real):
    assert is_limit_message(line, ["out of steps"]) is real


def test_a_loop_that_does_nothing_new_pauses_and_shows_its_cycles():
    def cycle(loop, result):
        return (
            loop.executing().calls(1).hear(Observed, "c0", result).hear(Replied, "").hear(Replied, reflection("Again"))
        )

    loop = Loop()
    for result in ("3 failed in 1.2s", "2 failed in 1.2s", "2 failed in 1.4s"):
        assert cycle(loop, result).state == "Planning"
    assert [each.number for each in cycle(loop, "2 failed in 0.9s").machine.status.repeats] == [2, 3, 4]
    assert loop.state == "Paused" and loop.do("resume").state == "Planning" and not loop.machine.status.repeats
