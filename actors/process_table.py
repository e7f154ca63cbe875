"""The table of processes: when each starts, when it counts as hung, and what its death means.

Each is named by its module, so that only it pays for its imports.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from engine.job.model import Job
from engine.phrase import Phrase, say
from ipc.bus.routes import Role


class OnDeath(Enum):
    FAIL_RUN = auto()
    """Any run fails, and the process is restarted."""
    FAIL_REQUESTS = auto()
    """Only what was asked of it fails. It starts again on its next use."""
    QUIT = auto()


@dataclass(frozen=True)
class ProcessSpec:
    name: str
    module: str
    """Its `main` takes a bus client and the arguments that the process was started with."""
    role: Role
    hung_after_s: int = 6
    on_death: OnDeath = OnDeath.FAIL_RUN
    advice: Phrase | None = None
    """What to tell the user when holdcue quits with it."""
    needed_by: Callable[[Job], bool] = lambda _: False
    """For one that starts on first use: whether to have it ready as soon as this job starts."""
    holds_input: bool = False
    """It presses keys and borrows the clipboard. A key that stays down repeats, so it then has less time."""
    ends_runs: bool = False
    """It says when a run has ended. If it dies, the supervisor says so in its place."""
    arguments: tuple[object, ...] = ()


def _reads_text(job: Job) -> bool:
    return not job.pane and (bool(job.rules) or job.reads_notices)


SCHEDULER = ProcessSpec("scheduler", "actors.scheduler", Role.SCHEDULER, ends_runs=True)
SAMPLER = ProcessSpec("sampler", "actors.sampler.main", Role.SAMPLER)
EVALUATOR = ProcessSpec("evaluator", "actors.evaluator", Role.EVALUATOR)
INPUT = ProcessSpec("input", "actors.input.main", Role.INPUT, holds_input=True)
HOTKEY = ProcessSpec("hotkey", "actors.hotkey", Role.HOTKEY)
LOCATOR = ProcessSpec(
    "locator", "actors.locator.main", Role.LOCATOR, on_death=OnDeath.FAIL_REQUESTS, needed_by=_reads_text
)
TMUX = ProcessSpec("tmux", "actors.tmux.main", Role.TMUX, hung_after_s=20, needed_by=lambda job: bool(job.pane))
AGENT = ProcessSpec(
    "agent",
    "actors.agent.main",
    Role.AGENT,
    on_death=OnDeath.QUIT,
    advice=say("Run the loop again to go on from its checkpoint."),
)
"""Only a dev loop adds it."""
PANEL = ProcessSpec("panel", "ui.panel.app", Role.UI)
OVERLAY = ProcessSpec("overlay", "ui.overlay.app", Role.UI)

AT_LAUNCH = (SCHEDULER, SAMPLER, EVALUATOR, INPUT, HOTKEY)
FOR_PANES = (SCHEDULER, TMUX)
ON_FIRST_USE = (LOCATOR, TMUX)
"""Each starts with the first message that only it receives."""


@dataclass(frozen=True)
class ProcessSet:
    """What a supervisor is for. A dev loop or a queue on a pane needs few actors, and leaves the display to others."""

    place: str
    """What it has to itself: a display, a loop's folder or a pane."""
    actors: tuple[ProcessSpec, ...] = AT_LAUNCH

    def has(self, role: Role) -> bool:
        return any(each.role is role for each in self.actors)
