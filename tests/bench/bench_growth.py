"""What grows with use. `pytest -n 2 tests/bench/bench_growth.py` takes about half an hour."""

import contextlib
import json
import statistics
import time
from typing import NamedTuple

import pytest

from engine.job.model import Timing
from engine.protocol.commands import State
from engine.protocol.events import Stop
from ipc.messages.system import InputHalted
from ipc.trace.reader import Trace
from tests.support.agent import Agent
from tests.support.scheduler_world import World
from tests.support.trace_files import write_trace
from tests.support.waiting import eventually
from tools.replay.compare import compare
from tools.run import control
from ui.i18n import Translator
from ui.report.page import render
from ui.report.run_summary import read_summary

pytestmark = pytest.mark.timeout(7200)


def heap_mb(process):
    """Not USS, which takes in a library's pages as soon as no other program has that library loaded."""
    return sum(each.anonymous for each in process.memory_maps()) / 2**20


class Footprint(NamedTuple):
    memory: float
    handles: int
    threads: int
    cpu: float

    @classmethod
    def of(cls, product):
        each = [
            (heap_mb(process), process.num_fds(), process.num_threads(), sum(process.cpu_times()))
            for process in product.processes()
        ]
        return cls(*map(sum, zip(*each, strict=True)))


@pytest.fixture
def note(record_property):
    """Records a footprint, and fails if it has grown since the first."""
    seen = []

    def note(row, product, most_mb):
        seen.append(now := Footprint.of(product))
        cells = (f"{now.memory:.1f} MB", now.handles, now.threads, f"{now.cpu:.0f} s")
        for column, cell in zip(("Heap", "Handles", "Threads", "CPU so far"), cells, strict=True):
            record_property("After", (row, column, str(cell)))
        first = seen[0]
        assert now.memory - first.memory < most_mb and now.handles <= first.handles and now.threads <= first.threads, (
            seen
        )

    return note


def test_a_hundred_thousand_samples(chat, start, note):
    product = start("run", chat.job("x", timing=Timing(0.1, 0.3, 240)), "--no-panel", "--json")
    for count in (10_000, 50_000, 100_000):
        eventually(lambda count=count: len(product.output) > count + 10, limit=3000)
        note(f"{count:,} samples", product, most_mb=1)


def test_two_thousand_messages(chat, start, note):
    messages = [f"Message {n}" for n in range(2000)]
    product = start("run", chat.job(*messages, timing=Timing(0.1, 0.05, 20), hold={"hits": 1}), "--no-panel", "--json")
    read = 0

    def waiting():
        nonlocal read
        new = product.output[read:]
        read += len(new)
        return any(json.loads(line).get("state") == "WaitingHold" for line in new)

    for count in range(1, len(messages) + 1):
        eventually(waiting, lambda: product.errors[-500:])
        if count in (200, 1000, 2000):
            note(f"{count:,} messages", product, most_mb=4)
        chat.finish()
    assert product.exit_code() == 0 and chat.received == messages


def cost(work):
    def once():
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(3))


def test_ten_times_as_much(record_property, tmp_path):
    def queue(count):
        world = World()
        world.diff = 1.0
        world.start(*map(str, range(count)))
        while world.turn():
            world.tape.clear()
            world.history.clear()
        assert world.state is State.IDLE

    def reading(hours):
        path = write_trace(tmp_path / "t.trace", World().start("x").until(State.WAITING_HOLD).wait(3600 * hours).tape)
        with Trace(path) as trace:
            return {
                "replay": cost(lambda: compare(trace)),
                "the report": cost(lambda: render(read_summary(trace), Translator("en"))),
                "`--continue`": cost(trace.tracker),
            }

    def tell(count):
        with contextlib.ExitStack() as stack:
            links, times = [stack.enter_context(control.joined(None)) for _ in range(count)], []
            for _ in range(200):
                began = time.perf_counter()
                links[0].send(Stop())
                for link in links:
                    link.until(lambda message: isinstance(message, InputHalted))
                times.append(time.perf_counter() - began)
        return statistics.median(times)

    def ratio(row, few, many):
        record_property("Ten times the", (row, "Costs", f"{many / few:.1f}×"))
        assert many / few < 20, f"{row}: ten times as much costs {many / few:.0f} times"  # A square would be 100.

    ratio("Messages, from 500, in the scheduler", cost(lambda: queue(500)), cost(lambda: queue(5000)))
    short, long = reading(1), reading(10)
    for name in short:
        ratio(f"Trace, from 1 h, for {name}", short[name], long[name])
    with Agent() as agent:
        agent.does("wait", ms=0)
        ratio("Attached UIs, from 5, to tell them all of a Stop", tell(5), tell(50))
