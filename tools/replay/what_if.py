"""What another threshold would have done.

Once a message passes at another moment, the rest of the run would have been different and is not in
the trace. So each wait is judged by itself, from the samples that today's scheduler takes in it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.phrase import BadInput, say
from engine.protocol.commands import Sample, State, WaitEnded
from engine.queue.completion.change import hits_after
from engine.queue.machine import Machine, step
from ipc.messages.system import Envelope
from ipc.trace.reader import Trace
from tools.replay.compare import Verdict, reached_scheduler


@dataclass
class _Wait:
    index: int
    began: float
    needed: int
    hits: int = 0
    passed: float | None = None
    would_pass: float | None = None
    highest: float = 0.0

    def describe(self) -> str:
        then = "never passed" if self.passed is None else f"passed after {self.passed:.1f} s"
        if self.would_pass == self.passed:
            now = "the same"
        elif self.would_pass is None:
            now = "would still have been waiting"
        elif self.passed is None:
            now = f"would have passed after {self.would_pass:.1f} s"
        else:
            now = f"would have passed {self.passed - self.would_pass:.1f} s earlier"
        return f"  Message {self.index}: {then}; {now} (highest diff {self.highest:.4f})"


def with_threshold(trace: Trace, threshold: float) -> Verdict:
    machine, wait, lines, changed = Machine(), None, [], 0
    for entry in _with_end(trace):
        if entry is None:
            machine = Machine()
        else:
            try:
                wait = _feed(machine, wait, entry, threshold)
            except Exception as error:
                raise BadInput(say("The scheduler fails on this trace: {reason}.", reason=repr(error))) from None
        if machine.run and (rule := machine.run.job.hold.rule) != "change":
            raise BadInput(say("This run used the rule {rule}, which has no threshold.", rule=rule))
        if wait and (wait.passed is not None or machine.run is None):
            lines.append(wait.describe())
            changed += wait.would_pass != wait.passed
            wait = None
    summary = f"{changed} of {len(lines)} waits would have gone differently." if changed else "Nothing would change."
    return Verdict(not changed, "\n".join([f"With a threshold of {threshold:g}:", *lines, summary]))


def _with_end(trace: Trace) -> Iterator[Envelope | None]:
    """What the scheduler reached_scheduler, with None wherever it ended."""
    for entry in trace.read():
        if not isinstance(entry, Envelope):
            yield None
        elif reached_scheduler(entry):
            yield entry
    yield None


def _feed(machine: Machine, wait: _Wait | None, event: Envelope, threshold: float) -> _Wait | None:
    _, commands = step(machine, event.message, event.seq, event.time)
    if wait is None:
        waiting = machine.run if machine.status.state is State.WAITING_HOLD else None
        return _Wait(waiting.index, event.time, waiting.job.hold.hits) if waiting else None
    for command in commands:
        if isinstance(command, Sample):
            wait.highest, wait.hits = max(wait.highest, command.diff), hits_after(wait.hits, command.diff, threshold)
        elif isinstance(command, WaitEnded):
            wait.passed = event.time - wait.began
        if wait.would_pass is None and (wait.hits >= wait.needed or command == WaitEnded(wait.index, skipped=True)):
            wait.would_pass = event.time - wait.began
    return wait
