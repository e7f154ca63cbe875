"""The guard of a tmux pane, which stands in for a window. Every look at the pane goes through it."""

from engine.geometry import Point, Rect
from engine.job.target import Kind
from engine.phrase import Phrase, say
from engine.protocol.base import BusMessage
from engine.protocol.panes import LineState, Pane, PaneChosen, PaneGesture, PaneInfo, PaneQuery, PaneRead, Purpose
from engine.queue.requests import LookAtPane
from engine.queue.run import Run
from engine.queue.window_guard import WindowGuard

_SURVEY_S = 2.0
_ANY_PLACE = Rect(0, 0, 100_000, 100_000)
_BEFORE_TYPING = ("baseline", "pasted")


class PaneGuard(WindowGuard):
    gesture_type, read_type = PaneGesture, PaneRead

    def __init__(self, run: Run, pane: Pane) -> None:
        super().__init__(run, follows=False)
        self._pane, self._program, self.input = pane, pane.program, Point(0, 0)
        self.seen = PaneInfo(0)
        self.adoptions = 0
        """How often the user has resumed after its program had gone."""
        self._held_at: Purpose = ""
        self._adopts = False
        self.accepted: LineState | None = None
        """A look of the input line that will do for the next paste, as a person has said."""
        self.forget_accepted()
        run.emit(PaneChosen(pane, run.marks.shell))
        run.note(say("The target is the tmux pane {name}", name=self.title))

    @property
    def area(self) -> Rect:
        return _ANY_PLACE

    @property
    def kind(self) -> Kind:
        return "terminal"

    @property
    def title(self) -> str:
        return f"{self._pane.name} ({self._program})"

    @property
    def scale(self) -> float:
        return 1.0

    async def look(
        self, purpose: Purpose = "", prompt: str = "", *, still_s: float | None = None, within_s: float = 0.0
    ) -> PaneInfo:
        """Returns once the pane is as it should be. Before typing, nobody else may be typing there."""
        while True:
            if self._adopts:
                self._adopts, self.adoptions = False, self.adoptions + 1
                await LookAtPane(PaneQuery(0, "adopt"))
            info = await LookAtPane(PaneQuery(0, purpose, prompt, still_s, within_s, self.accepted))
            if not (reason := self._objection(info, purpose)):
                self._held_at = ""
                return info
            self._held_at, within_s = purpose, 0.0
            self.hold(reason)

    async def locate(self) -> None:
        await self.look()

    async def glance(self) -> None:
        pass

    async def bring_to_front(self) -> None:
        pass

    async def take_focus(self, clicks: tuple[Point, ...]) -> None:
        pass

    def accept(self) -> None:
        self._adopts = self.seen.trouble in ("changed", "shell", "dead")
        if self._held_at == "baseline" and self.seen.line == "draft" and not self.seen.knows_line:
            self.accepted = "draft"

    def forget_accepted(self) -> None:
        """Under `settle`, stillness is all that counts."""
        self.accepted = "absent" if self._run.job.hold.rule == "settle" else None

    def survey(self, id: int, *, listing: bool = False) -> PaneQuery:
        pause_state = self._run.pause_state
        is_held = pause_state is not None and not pause_state.silent and pause_state.lifts_at is None
        return PaneQuery(id, self._held_at if self._held_at in _BEFORE_TYPING else "", within_s=_SURVEY_S * is_held)

    def recheck(self, scene: BusMessage) -> bool:
        assert isinstance(scene, PaneInfo)
        if (pause_state := self._run.pause_state) is None or pause_state.by != "guard":
            return False
        if reason := self._objection(scene, self._held_at or "pasted"):
            self.hold(reason)
            return False
        if is_over := self._lift(pause_state, say("The pane is free again, so the run goes on after a countdown.")):
            self._held_at = ""
        return is_over

    def _objection(self, info: PaneInfo, purpose: Purpose) -> Phrase | None:
        self.seen, self._program = info, self._program if info.trouble else info.program
        if info.trouble:
            return _explain(info, self._pane.name, self._program)
        if info.typing and purpose in _BEFORE_TYPING:
            return say("Someone is typing in the pane {name}. The run goes on when they stop.", name=self._pane.name)
        if info.line != "draft" or purpose != "baseline" or self.accepted == "draft":
            return None
        if info.knows_line:
            return say("The input line holds text, so nothing was pasted. Empty it, and the run goes on.")
        return say(
            "The input line seems to hold text, so nothing was pasted. Empty it, and the run goes on. "
            "If that is only the program's own prompt, resume."
        )


def _explain(info: PaneInfo, name: str, program: str) -> Phrase:
    match info.trouble:
        case "gone":
            return say("The pane {name} has gone. Stop, and go on in another with --continue.", name=name)
        case "shell":
            return say(
                "The pane {name} is at a shell, which would run the prompt as a command. "
                "Start the agent there again, then resume.",
                name=name,
            )
        case "changed" if info.program:
            return say(
                "The program in the pane {name} is no longer the {then} that it was. Resume accepts {now}.",
                name=name,
                then=program,
                now=info.program,
            )
        case "mode":
            return say("The pane {name} is in copy mode. Leave that with q, and the run goes on.", name=name)
        case "input_off":
            return say("The pane {name} takes no input. `tmux select-pane -e` switches that on.", name=name)
        case "synchronized":
            return say("Keys for the pane {name} would reach its neighbours. Switch synchronize-panes off.", name=name)
    return say("The program in the pane {name} has ended. Start it there again, then resume.", name=name)
