"""The scheduler with a pretend clock, sampler and input actor around it."""

from collections import deque

from engine.geometry import Monitor, Point, Rect, Roi, Window
from engine.guard import WindowsSeen
from engine.job.message import Message
from engine.job.model import Hold, Job, Timing
from engine.job.target import Target
from engine.notices.model import Tail
from engine.protocol import events
from engine.protocol.commands import Capture, Finished, Gesture, Note, Read, ReadBack, State, WindowQuery
from engine.queue.machine import Machine, step, wake_at
from engine.queue.progress import ProgressTracker
from ipc.messages.system import Envelope, Log
from ipc.run_state import RunState

SCREEN = Rect(0, 0, 1920, 1080)
MONITORS = (Monitor(SCREEN, SCREEN),)
WINDOW = Window(7, 70, "Chat", "A chat", Rect(100, 50, 1000, 900), Rect(100, 30, 1000, 920))
TARGET = Target(Roi(880, 800, 40, 40), Point(500, 820), Point(900, 820))


def queue(texts):
    return tuple(map(Message, texts))


def job(*messages, target=TARGET, timing=None, **hold):
    return Job(messages or ("one", "two"), target, timing or Timing(), Hold(**hold))


class World:
    takes_send = True

    def __init__(self, monitors=MONITORS):
        self.machine, self.seq, self.now = Machine(), 0, 0.0
        self.history = []  # (time, command)
        self.tape = []  # Envelopes, as the hub would have stamped them
        self.unanswered = []
        self.diffs = []  # What the next samples score. After them, `diff`.
        self.diff = 0.0
        self.paste_shows_after = 0.0
        self.pasted_at, self.filled = None, False
        self.tail = Tail(changed=True, echo=True)
        self.sight = WindowsSeen((WINDOW,), WINDOW, WINDOW.id)
        self.send(events.Screens(monitors))

    @property
    def status(self):
        return self.machine.status

    @property
    def state(self):
        return self.status.state

    @property
    def holds_paste(self):
        return self.filled and self.pasted_at is not None and self.now >= self.pasted_at + self.paste_shows_after

    def of(self, kind):
        return [command for _, command in self.history if isinstance(command, kind)]

    def steps(self):
        return [gesture.step for gesture in self.of(Gesture)]

    def when(self, wanted):
        """The times of the gestures of a step, or of the commands that a function picks."""
        pick = wanted if callable(wanted) else lambda c: isinstance(c, Gesture) and c.step == wanted
        return [at for at, command in self.history if pick(command)]

    def tracker(self):
        tracker = ProgressTracker()
        for envelope in self.tape:
            tracker.on_message(envelope.message, envelope.time)
        return tracker

    def outcomes(self):
        return self.tracker().outcomes

    def log(self):
        """As a UI shows it, but with no limit on its length."""
        shown = RunState()
        shown.log = deque()
        for at, each in self.history:
            shown.apply(Log(each.level, "scheduler", at, each.phrase) if isinstance(each, Note) else each, at)
        return [str(line.phrase) for line in shown.log]

    def send(self, event):
        self.seq += 1
        self.machine, commands = step(self.machine, event, self.seq, self.now)
        self.tape.append(Envelope(self.seq, self.now, "ui", event))
        self.tape += [
            Envelope(self.seq, self.now, "scheduler", each) for each in commands if not isinstance(each, Note)
        ]
        self.history += [(self.now, command) for command in commands]
        self.unanswered += [command for command in commands if isinstance(command, Gesture | Capture | WindowQuery)]
        self.unanswered += [command for command in commands if isinstance(command, Read) and command.tail]
        return self

    def start(self, *messages, **options):
        return self.send(events.Start(job(*messages, **options)))

    def answer_to(self, request):
        match request:
            case Read(id):
                return events.Reading(id, (), tail=self.tail)
            case Gesture(id, action=ReadBack()):
                return events.Done(id, "same" if self.holds_paste else "empty")
            case Gesture():
                if request.step in ("copy", "paste") or (request.step == "focus" and not self.filled):
                    self.pasted_at = self.now if request.step == "paste" else None
                self.filled = request.step == "paste" or (
                    self.filled and not (request.step == "send" and self.takes_send)
                )
                return events.Done(request.id)
            case WindowQuery():
                return events.WindowInfo(request.id, self.sight.under[0], sight=self.sight)
        return events.Score(request.id, tuple(self.measure(request.probe, name) for name in request.probe.against))

    def measure(self, probe, name):
        if probe.measure == "remains":
            return float(self.holds_paste)
        if name in ("filled", "button"):
            return 0.0
        if probe.measure == "marks":
            return float(self.pasted_at is not None and self.now >= self.pasted_at + self.paste_shows_after)
        return self.diffs.pop(0) if self.diffs else self.diff

    def turn(self, horizon=float("inf")):
        """Answer one request, or else move the clock to the next Tick. False if there is neither."""
        if self.unanswered:
            self.send(self.answer_to(self.unanswered.pop(0)))
        elif (due := wake_at(self.machine)) is not None and due <= horizon:
            self.now = max(self.now, due)
            self.send(events.Tick())
        else:
            return False
        return True

    def until(self, reached):
        """Run up to a state, an unanswered gesture of a step, or a condition."""
        holds = {
            State: lambda: self.state is reached,
            str: lambda: any(isinstance(r, Gesture) and r.step == reached for r in self.unanswered),
        }.get(type(reached), reached)
        for _ in range(20_000):
            if holds():
                return self
            assert self.turn(), f"it came to rest in {self.state}"
        raise AssertionError(f"never reached, and now in {self.state}")

    def wait(self, seconds):
        horizon = self.now + seconds
        while self.turn(horizon):
            pass
        self.now = horizon
        return self

    def finish(self):
        self.diff = 1.0
        return self.until(State.IDLE).of(Finished)[-1]
