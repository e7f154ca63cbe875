"""The table of processes. Each is named by its module, so that only it pays for its imports."""

from dataclasses import dataclass

from ipc.bus.routes import Role


@dataclass(frozen=True)
class ProcessSpec:
    name: str
    module: str
    """Its `main` takes a bus client and the arguments that the process was started with."""
    role: Role
    arguments: tuple[object, ...] = ()


SAMPLER = ProcessSpec("sampler", "actors.sampler.main", Role.SAMPLER)
HOTKEY = ProcessSpec("hotkey", "actors.hotkey", Role.HOTKEY)
ACTORS = (
    ProcessSpec("scheduler", "actors.scheduler", Role.SCHEDULER),
    SAMPLER,
    ProcessSpec("evaluator", "actors.evaluator", Role.EVALUATOR),
    ProcessSpec("input", "actors.input.main", Role.INPUT),
    HOTKEY,
)
"""These run for as long as the supervisor does, and are restarted if they die or hang."""

LOCATOR = ProcessSpec("locator", "actors.locator.main", Role.LOCATOR)
"""Started on first use, and again on the next use after it has died."""

AGENT = ProcessSpec("agent", "actors.agent.main", Role.AGENT)
"""Only for a dev loop, which ends with it."""

PANEL = ProcessSpec("panel", "ui.panel.app", Role.UI)
OVERLAY = ProcessSpec("overlay", "ui.overlay.app", Role.UI)


@dataclass(frozen=True)
class ProcessSet:
    """What a supervisor is for. A dev loop needs few actors or none, and leaves the display to others."""

    place: str
    """What it has to itself: a display, or a loop's folder."""
    actors: tuple[ProcessSpec, ...] = ACTORS

    def has(self, role: Role) -> bool:
        return any(each.role is role for each in self.actors)
