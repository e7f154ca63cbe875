"""Runs written message by message, for the views. Each is what the scheduler and the input actor would have said."""

from engine.job.model import Hold, Job
from engine.phrase import Phrase
from engine.protocol.commands import (
    Finished,
    Gesture,
    Interrupted,
    Press,
    Retried,
    Sample,
    Started,
    State,
    Status,
    WaitEnded,
)
from engine.protocol.events import Done
from engine.queue.outcomes import Outcomes
from engine.takeover import Controls
from ipc.messages.system import Envelope, Log, WindowPicture
from ipc.trace.reader import Trace
from tests.support.trace_files import write_trace
from ui.i18n import Translator
from ui.report.page import render
from ui.report.run_summary import read_summary


class Script:
    def __init__(self, *messages, began=1_800_000_000.0):
        self.job, self.now, self.index = Job(messages, hold=Hold("auto")), began, 1
        self.tape, self.outcomes = [], Outcomes()
        self.tell(Started(self.job))

    def tell(self, *messages, sender="scheduler"):
        for message in messages:
            self.outcomes.on_message(message)
            self.tape.append(Envelope(len(self.tape) + 1, self.now, sender, message))
        return self

    def wait(self, seconds):
        self.now += seconds
        return self

    def state(self, state, **more):
        return self.tell(Status(state, self.index, len(self.job.messages), **more))

    def warn(self, text, /, **values):
        return self.tell(Log("warning", "scheduler", self.now, Phrase(text, values)))

    def press_send(self):
        return self.state(State.SENDING).tell(Gesture(len(self.tape), 1, self.index, "send", Press(("enter",))))

    def send(self):
        return self.press_send().wait(1).tell(Done(self.tape[-1].message.id)).state(State.WAITING_HOLD)

    def pause(self, seconds, by="rule", reason=None, **more):
        self.state(State.PAUSED, paused_by=by, reason=reason and Phrase(reason), **more)
        return (self.warn(reason) if reason else self).wait(seconds).state(State.WAITING_HOLD)

    def passed(self, **how):
        self.tell(WaitEnded(self.index, **how))
        self.index += 1
        return self

    def finish(self, outcome="completed"):
        return self.state(State.IDLE).tell(Finished(outcome, troubles=self.outcomes.troubles))

    def summary(self, folder):
        with Trace(write_trace(folder / "night.trace", self.tape)) as trace:
            return read_summary(trace)

    def report(self, folder, language="en"):
        return render(self.summary(folder), Translator(language))


def rough_night(png=b""):
    """Seven messages, to which one of everything happens."""
    run = Script(
        "Read src/parser.py and list its weak spots.",
        "请整理 parse() 这个函数，\n并补上单元测试。",
        "Run the tests, and fix what fails.",
        "Write the changelog.",
        "Translate the README.",
        "Tidy the imports.",
        "Write a commit message.",
    )

    def reply(seconds):
        for step in range(20):
            run.wait(seconds / 20).tell(Sample(run.index, 0.02 * (step * 7 % 5 + 1) * (step < 17)))
        return run.tell(WindowPicture(run.index, png))

    run.send()
    reply(400).passed().send().wait(3).tell(Interrupted(2, "limit", "You've hit your <b>usage limit</b>.", again=True))
    run.warn('Message {index} ended in "{text}"', index=2, text="You've hit your <b>usage limit</b>.")
    run.pause(3720, reason="The chat has reached a usage limit.", alarm=True, interruption="limit")
    run.tell(Retried(2, "resend")).send()
    reply(600).passed().send().wait(200).tell(Interrupted(3, "cut", "Continue to iterate?"), Retried(3, "button"))
    run.tell(Controls("yielding", 1, "A phone"), sender="supervisor").state(State.PAUSED, paused_by="user")
    run.warn("{who} has taken the controls.", who="A phone").wait(310).tell(Controls(), sender="supervisor")
    run.state(State.PAUSED, paused_by="guard").state(State.WAITING_HOLD)
    reply(500).passed().send().wait(2).tell(Interrupted(4, "error", "Something went wrong."))
    run.pause(240, reason="The chat shows an error.", alarm=True, interruption="error").passed(skipped=True)
    run.pause(95, "user").passed(skipped=True).send()
    reply(300).passed().send()
    return reply(200).passed().finish()
