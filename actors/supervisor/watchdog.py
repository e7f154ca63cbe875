"""Keeping the actors alive: starting them, and noticing when one dies or hangs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from actors import desktop, spawn
from actors.base import HEARTBEAT_S, ActorContext
from actors.input import held_keys
from actors.process_table import ProcessSpec
from engine.phrase import Phrase, Problem, say
from ipc.bus.hub import Hub
from ipc.bus.routes import Role

HUNG_AFTER_BEATS = 6
STARTING_BEATS = 60
RESTARTS = 3
RESTART_WINDOW_S = 60.0


@dataclass
class _Watched:
    child: spawn.Child
    context: ActorContext
    greeted: bool = False
    last_heartbeat: int = 0
    missed: int = 0
    """Counted in checks, not seconds, so that a machine waking from sleep finds nobody hung."""
    losses: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Loss:
    name: str
    reason: Phrase


class Watchdog:
    def __init__(self, hub: Hub, context: ActorContext, actors: tuple[ProcessSpec, ...]) -> None:
        self._hub, self._context, self._actors = hub, context, actors
        self._members: dict[str, _Watched] = {}
        self._next_check = time.monotonic() + HEARTBEAT_S

    @property
    def ready(self) -> bool:
        return all(self._members[spec.name].greeted for spec in self._actors)

    @property
    def children(self) -> list[spawn.Child]:
        return [member.child for member in self._members.values()]

    def start(self) -> None:
        for spec in self._actors:
            self._start(spec, [])

    def start_if_absent(self, spec: ProcessSpec) -> None:
        if spec.name not in self._members:
            self._start(spec, [])

    def dismiss(self, name: str) -> None:
        del self._members[name]

    def greeted(self, name: str) -> None:
        if member := self._members.get(name):
            member.greeted, member.missed = True, 0  # However slowly it started

    def losses(self) -> Iterator[Loss]:
        """The actors that have died or hung. A hung one is killed. Each must then be restarted or dismissed."""
        if checking := time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + HEARTBEAT_S
        for name, member in list(self._members.items()):
            if checking:
                heartbeat = member.context.heartbeat.value
                member.missed = member.missed + 1 if heartbeat == member.last_heartbeat else 0
                member.last_heartbeat = heartbeat
            if (code := member.child.exit_code) is not None:
                yield Loss(name, say("The {name} process died (exit code {code}).", name=name, code=code))
            elif member.missed >= self._patience(name):
                member.child.kill()
                yield Loss(name, say("The {name} process hung, and was ended.", name=name))

    def restart(self, name: str) -> None:
        member, now = self._members[name], time.monotonic()
        losses = [*(at for at in member.losses if now - at < RESTART_WINDOW_S), now]
        if len(losses) > RESTARTS:
            raise Problem(
                say("The {name} process keeps failing, so holdcue gave up. The log has the details.", name=name)
            )
        self._start(member.child.spec, losses)

    def release_keys(self) -> None:
        """Let go of whatever a dead input actor was holding."""
        if any(self._context.held):
            held_keys.release_all(desktop.current().input_device(), self._context.held)

    def _patience(self, name: str) -> int:
        if not self._members[name].greeted:
            return STARTING_BEATS
        # A key that stays down repeats.
        return 2 if name == Role.INPUT and any(self._context.held) else HUNG_AFTER_BEATS

    def _start(self, spec: ProcessSpec, losses: list[float]) -> None:
        context = replace(self._context, heartbeat=spawn.shared_integer())
        child = spawn.Child(spec, self._hub.credentials(spec.role), (context, *spec.arguments), self._hub.wake)
        self._members[spec.name] = _Watched(child, context, losses=losses)
