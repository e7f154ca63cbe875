"""The scheduler's world with a chat in it, which every rule can look at. How it looks is a function of time."""

import zlib

from msgspec import structs

from engine.geometry import Point, Rect
from engine.job.reference_images import ReferenceImage
from engine.job.target import Target
from engine.job.window_references import BoxReference, Cutout, LineReference, WindowReferences
from engine.locating.matching import find, find_pattern
from engine.notices.model import Tail
from engine.pasting import contents
from engine.protocol import events
from engine.protocol.commands import (
    Activate,
    Capture,
    Click,
    Copy,
    Gesture,
    Paste,
    Press,
    Read,
    ReadBack,
    ReferencesLearnt,
    WindowQuery,
    WindowRecognised,
)
from engine.protocol.scans import Scan
from tests.support.lines import laid_out
from tests.support.scheduler_world import TARGET, WINDOW, World, job

POINT_ONLY = Target(input=TARGET.input)
TERMINAL = structs.replace(WINDOW, app="Alacritty")
SPINNER, CLOCK = Rect(20, 400, 8, 12), Rect(900, 10, 9, 12)
EVERY_CHECKED_RULE = ("auto", "ready", "settle", "terminal", "settle in a terminal")
BANNER = ("It hit a limit.", "Carry on")


class PretendChat(World):
    def __init__(self, *reply, window=WINDOW):
        """A reply is stretches of (seconds, the button's look, what moves: "text", "scrolling", "spinner" or None)."""
        self.reply = reply or ((3, "busy", "text"),)
        self.clipboard, self.box, self.focused, self.received, self.mistakes = "", "", False, [], []
        self.idle, self.place, self.restless = "idle", Rect(200, 740, 620, 60), {}
        """`restless` has each place that always moves, and its period."""
        self.takes_paste = self.takes_send = True
        self.banners, self.rows = 0, ()
        """So many replies end in a banner."""
        self._sent_at, self._kept, self._seen, self._looks, self._known = None, {}, None, None, WindowReferences()
        self._baseline = None
        self.endings, self.notice, self.dialog_open = [], None, False
        """The notices that the next replies end in, None for one that ends well; and that of the last reply."""
        self.alike = False
        self._turns = self._turns_before = 0
        super().__init__()
        self.put_window(window)

    def put_window(self, window):
        self.window, self.sight = window, structs.replace(self.sight, under=(window,), known=window, focus=window.id)

    def start_reply(self):
        self._sent_at, self.rows, self._turns = self.now, (), self._turns + 1
        self.notice = self.endings.pop(0) if self.endings else None
        self.dialog_open = bool(self.notice and self.notice.dialog)

    @property
    def stretch(self):
        if (ends := self._sent_at) is not None:
            for seconds, *rest in self.reply:
                if self.now < (ends := ends + seconds):
                    return rest
        return None

    @property
    def button(self):
        look = self.stretch[0] if self.stretch else "idle"
        return look if look != "idle" else "armed" if self.box else self.idle

    def send(self, event):
        known = len(self.history)
        super().send(event)
        for _, command in self.history[known:]:
            self.unanswered += [command] * (isinstance(command, Read) and not command.tail)
            self._looks = command.looks if isinstance(command, ReferencesLearnt) else self._looks
            self._known = command.looks if isinstance(command, WindowRecognised) else self._known
        return self

    def answer_to(self, request):
        match request:
            case Gesture(id, action=action):
                return events.Done(id, self._perform(action))
            case WindowQuery(id):
                return events.WindowInfo(id, self.sight.under[0], sight=self.sight, windows=(self.window,))
            case Read(id, tail=query) if query:
                return events.Reading(id, (), tail=self._tail(query))
            case Read(id, find=texts, patterns=patterns):
                if self.banners and self._sent_at is not None and not self.stretch and not self.rows:
                    self.banners, self.rows = self.banners - 1, BANNER
                lines = laid_out(*self.rows)
                found = (
                    find_pattern(t, lines) if n in patterns else find(t, lines, context=True)
                    for n, t in enumerate(texts)
                )
                return events.Reading(id, tuple(found))
            case Capture(id, probe) if probe.scan:
                return events.Score(id, scan=self._scan(probe.scan))
        return self._measure(request.id, request.probe)

    @property
    def is_asking(self):
        return bool(self.notice and self.notice.kind == "approval" and not self.stretch)

    def _tail(self, query):
        if query.purpose == "poll" and self.stretch and self.stretch[1] in ("text", "scrolling"):
            return Tail(moving=True)
        pasted, notice = query.prompt.strip(), None if self.stretch else self.notice
        if query.purpose == "pasted":
            shows = bool(pasted) and pasted in self.box
            return Tail(
                notice=notice if self.is_asking else None, echo=shows, draft=shows and not self.box.startswith(pasted)
            )
        new = self._turns > self._turns_before
        self._turns_before = self._turns if query.purpose == "baseline" else self._turns_before
        in_box = bool(pasted) and pasted in self.box and not query.terminal
        reply = self._turns if new and not notice else 0
        return Tail(notice=notice, changed=new, echo=new, reply=reply, like_last=self.alike, in_box=in_box)

    def _perform(self, action):
        match action:
            case Press() | Paste() if self.is_asking:
                self.mistakes.append("answered")
            case Click(at) if self.notice and at == self.notice.button:
                self.start_reply()
            case Press(("esc",)):
                self.dialog_open, self.notice = False, None
            case Copy(text):
                self.clipboard = text
            case Click(at) if self.rows and at.y < 300:
                self.start_reply()
            case Click(at) if at in (TARGET.send, self._button_place.centre):
                self._submit()
            case Click() | Activate():
                self.focused = True
            case Paste():
                self.mistakes += ["unfocused"] * (not self.focused) + ["early"] * bool(self.stretch)
                self.box += self.clipboard * (self.takes_paste and not self.dialog_open)
            case ReadBack(expected):
                self.mistakes += ["unfocused"] * (not self.focused) + ["copied"] * (self.window is TERMINAL)
                return contents(self.box, expected)
            case Press(("space",)):
                self.box += " "
            case Press():
                self.mistakes += ["unfocused"] * (not self.focused)
                self._submit()
        return None

    def _submit(self):
        if self.takes_send:
            self.received.append(self.box)
            self.box = ""
            self.start_reply()

    @property
    def _button_place(self):
        box = (self.place or Rect(0, 0, 0, 0)).moved(self.window.content.x, self.window.content.y)
        return Rect(box.right - 40, box.bottom - 40, 30, 30)

    def _measure(self, id, probe):
        moving = self.now if self.stretch and self.stretch[1] else None
        now = {"marks": self.box, "motion": (moving, len(self.received)), "remains": None}.get(
            probe.measure, ReferenceImage(1, 1, self.button.encode())
        )
        looks = self._looks and {"idle": self._looks.idle, "busy": [self._looks.busy], "armed": [self._looks.armed]}
        values = tuple(float(now not in (looks or {}).get(name, [self._kept.get(name)])) for name in probe.against)
        self._kept[probe.keep] = now
        if probe.measure == "remains":
            values = (float(bool(self.box)),)
        if probe.against == ("reference",):
            values = (float(not self.stretch),)
        return events.Score(id, values, now if probe.export else None)

    def _scan(self, asked):
        moves = self.stretch and self.stretch[1]
        text = Rect(200, int(self.now * 40) % 600, 600, 20)
        state = {Rect(200, 740, 620, 60): (self.box, self.button), text: moves == "text" and self.now}
        state |= {Rect(200, 0, 620, 700): moves == "scrolling" and self.now}
        state |= {SPINNER: moves == "spinner" and self.now} | {at: self.now // s for at, s in self.restless.items()}
        before, self._seen = self._seen or state, state
        self._baseline = state if asked.purpose == "baseline" else self._baseline
        before = self._baseline if asked.purpose == "compare" else before
        moved = tuple(place for place, value in state.items() if value != before.get(place, False))
        origin = self.window.content
        box = self.place and self.place.moved(origin.x, origin.y)
        if asked.kind == "terminal":
            learns = asked.purpose == "learn" and self._baseline != state  # From what the paste has changed
            line = LineReference(Cutout(1, 10, b""), 1, 1, 40) if learns else None
            return Scan(moved, ready=bool(self._known.line) and self.button == self.idle, line_look=line)
        if asked.kind is None or box is None:
            return Scan(moved)
        look = BoxReference(Cutout(1, 1, self.button.encode()), self.place, Point(0, 0))
        ready = any(each.picture == look.picture for each in self._known.boxes)
        button = self._button_place, zlib.crc32(self.button.encode())
        return Scan(moved, (), box, (box.centre,), ready, *button, box_look=look if asked.purpose == "learn" else None)


def chat_under(rule, *messages, reply=(), kind=PretendChat, **keys):
    """A started run. `keys` are the job's."""
    terminal, rule = "terminal" in rule, {"terminal": "auto", "settle in a terminal": "settle"}.get(rule, rule)
    target = POINT_ONLY if rule == "auto" else structs.replace(TARGET, send="enter") if terminal else TARGET
    chat = kind(*reply, window=TERMINAL if terminal else WINDOW)
    return chat.send(events.Start(structs.replace(job(*messages, target=target, rule=rule, quiet_s=5), **keys)))
