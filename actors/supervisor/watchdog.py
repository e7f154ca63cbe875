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

STARTING_S = 60
HUNG_WITH_KEYS_DOWN_S = 2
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
    deaths: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Death:
    spec: ProcessSpec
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

    def remove(self, name: str) -> None:
        del self._members[name]

    def greeted(self, name: str) -> ProcessSpec | None:
        if member := self._members.get(name):
            member.greeted, member.missed = True, 0  # However slowly it started
        return member.child.spec if member else None

    def deaths(self) -> Iterator[Death]:
        """The actors that have died or hung. A hung one is killed. Each must then be restarted or removed."""
        if checking := time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + HEARTBEAT_S
        for name, member in list(self._members.items()):
            if checking:
                heartbeat = member.context.heartbeat.value
                member.missed = member.missed + 1 if heartbeat == member.last_heartbeat else 0
                member.last_heartbeat = heartbeat
            if (code := member.child.exit_code) is not None:
                yield Death(member.child.spec, say("The {name} process died (exit code {code}).", name=name, code=code))
            elif member.missed * HEARTBEAT_S >= self._time_limit(member):
                member.child.kill()
                yield Death(member.child.spec, say("The {name} process hung, and was ended.", name=name))

    def restart(self, name: str) -> None:
        member, now = self._members[name], time.monotonic()
        deaths = [*(at for at in member.deaths if now - at < RESTART_WINDOW_S), now]
        if len(deaths) > RESTARTS:
            raise Problem(
                say("The {name} process keeps failing, so holdcue gave up. The log has the details.", name=name)
            )
        self._start(member.child.spec, deaths)

    def release_keys(self) -> None:
        """Let go of whatever a dead input actor was holding."""
        if any(self._context.held):
            held_keys.release_all(desktop.current().input_device(), self._context.held)

    def _time_limit(self, member: _Watched) -> int:
        spec = member.child.spec
        if not member.greeted:
            return STARTING_S
        return HUNG_WITH_KEYS_DOWN_S if spec.holds_input and any(self._context.held) else spec.hung_after_s

    def _start(self, spec: ProcessSpec, deaths: list[float]) -> None:
        context = replace(self._context, heartbeat=spawn.shared_integer())
        child = spawn.Child(spec, self._hub.credentials(spec.role), (context, *spec.arguments), self._hub.wake)
        self._members[spec.name] = _Watched(child, context, deaths=deaths)
