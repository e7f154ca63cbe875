"""Runs written message by message, for the views. Each is what the scheduler and the input actor would have said."""

from engine.job import Hold, Job
from engine.phrase import Phrase
from engine.queue.commands import Finished, Gesture, Passed, Press, Started, State, Status
from engine.queue.events import Done
from engine.queue.outcomes import Outcomes
from ipc.messages import Envelope, Log
from ipc.trace.reader import Trace
from tests.support.tapes import write_trace
from ui.report.page import render
from ui.report.story import read_story
from ui.words import Words


class Script:
    def __init__(self, *messages, began=1_800_000_000.0):
        self.job, self.now, self.index = Job(messages, hold=Hold("auto")), began, 1
        self.tape, self.outcomes = [], Outcomes()
        self.tell(Started(self.job))

    def tell(self, *messages, sender="scheduler"):
        for message in messages:
            self.outcomes.hear(message)
            self.tape.append(Envelope(len(self.tape) + 1, self.now, sender, message))
        return self

    def wait(self, seconds):
        self.now += seconds
        return self

    def state(self, state, **more):
        return self.tell(Status(state, self.index, len(self.job.messages), **more))

    def warn(self, text, **values):
        return self.tell(Log("warning", "scheduler", self.now, Phrase(text, values)))

    def press_send(self):
        return self.state(State.SENDING).tell(Gesture(len(self.tape), 1, self.index, "send", Press(("enter",))))

    def send(self):
        return self.press_send().wait(1).tell(Done(self.tape[-1].message.id)).state(State.WAITING_HOLD)

    def pause(self, seconds, by="rule", reason=None, **more):
        self.state(State.PAUSED, paused_by=by, reason=reason and Phrase(reason), **more)
        return (self.warn(reason) if reason else self).wait(seconds).state(State.WAITING_HOLD)

    def passed(self, **how):
        self.tell(Passed(self.index, **how))
        self.index += 1
        return self

    def finish(self, outcome="completed"):
        return self.state(State.IDLE).tell(Finished(outcome, troubles=self.outcomes.troubles))

    def story(self, folder):
        with Trace(write_trace(folder / "night.trace", self.tape)) as trace:
            return read_story(trace)

    def report(self, folder, language="en"):
        return render(self.story(folder), Words(language))
