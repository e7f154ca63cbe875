"""Limits on an app's memory and CPU, by the best means that the system has."""

import contextlib
import getpass
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.phrase import BadInput, say

_KILL = 9
_PERIOD_US = 100_000
_GROUPS = Path("/sys/fs/cgroup")
_JOIN = 'for g in "$1" "$2"; do [ -z "$g" ] || echo $$ > "$g/cgroup.procs" || exit 126; done; shift 2; exec "$@"'


@dataclass(frozen=True)
class Limits:
    memory: int | None = None
    cpus: float | None = None

    def __str__(self) -> str:
        parts = [f"{self.memory >> 20} MB"] if self.memory else []
        return ", ".join(parts + ([f"{self.cpus:g} CPU"] if self.cpus else []))


class Confinement(NamedTuple):
    prefix: list[str]
    """What to put before a command."""
    description: str
    groups: tuple[str, ...] = ()


def parse_memory(text: str) -> int:
    found = re.fullmatch(r"\s*(\d{1,7}(?:\.\d+)?)\s*([MG])I?B?\s*", text.upper())
    if not found or (size := int(float(found[1]) * 2 ** {"M": 20, "G": 30}[found[2]])) < 16 * 2**20:
        raise BadInput(say("Give the memory as 512M or 2G, and at least 16M."))
    return size


@contextlib.contextmanager
def confined(name: str, limits: Limits) -> Iterator[Confinement]:
    if limits == Limits():
        yield Confinement([], "none")
    elif scope := _by_systemd(limits):
        yield Confinement(scope, f"{limits} (systemd)")
    elif groups := _by_groups(f"holdcue-{name}-{os.getpid()}", limits):
        try:
            yield Confinement(
                ["sh", "-c", _JOIN, "sh", *(str(groups.get(each, "")) for each in ("memory", "cpu"))],
                f"{limits} (cgroup)",
                tuple(map(str, groups.values())),
            )
        finally:
            remove_groups(list(groups.values()))
    else:
        prefix = [
            *(["prlimit", f"--data={limits.memory}"] if limits.memory else []),
            *(["nice"] if limits.cpus else []),
        ]
        parts = [f"{limits.memory >> 20} MB for each process"] if limits.memory else []
        yield Confinement(
            prefix, f"{', '.join(parts + ['a low priority'] * bool(limits.cpus))} (no cgroup was to be had)"
        )


def _by_systemd(limits: Limits) -> list[str] | None:
    """It takes a limit that it cannot enforce without a word, so the scope is asked what it got."""
    wanted = {
        "memory.max": limits.memory and f"MemoryMax={limits.memory}",
        "cpu.max": limits.cpus and f"CPUQuota={limits.cpus:.0%}",
    }
    given = [*(str(each) for each in wanted.values() if each), *["MemorySwapMax=0"] * bool(limits.memory)]
    command = [
        "systemd-run",
        *["--user"] * (getpass.getuser() != "root"),
        "--scope",
        "--quiet",
        *(f"--property={each}" for each in given),
    ]
    look = [
        "sh",
        "-c",
        f'cd "{_GROUPS}$(cut -d: -f3- /proc/self/cgroup)" && cat "$@"',
        "sh",
        *(k for k, v in wanted.items() if v),
    ]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if (
            shutil.which("systemd-run")
            and b"max" not in subprocess.run([*command, *look], capture_output=True, check=True, timeout=10).stdout
        ):
            return command
    return None


def _by_groups(name: str, limits: Limits) -> dict[str, Path]:
    """In the first version of cgroups, below this process's own, so that any limit on that still holds."""
    settings: dict[str, dict[str, int]] = {}
    if limits.memory:
        settings["memory"] = {"memory.limit_in_bytes": limits.memory, "memory.swappiness": 0}
    if limits.cpus:
        settings["cpu"] = {"cpu.cfs_period_us": _PERIOD_US, "cpu.cfs_quota_us": int(limits.cpus * _PERIOD_US)}
    groups: dict[str, Path] = {}
    try:
        lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
        own = {kind: path.lstrip("/") for _, kinds, path in lines for kind in kinds.split(",")}
        for kind, values in settings.items():
            (group := _GROUPS / kind / own[kind] / name).mkdir()
            groups[kind] = group
            for file, value in values.items():
                (group / file).write_text(str(value))
    except (OSError, KeyError):
        remove_groups(list(groups.values()))
        return {}
    return groups


def remove_groups(groups: list[Path]) -> None:
    """Only the app and its children are in them."""
    deadline = time.monotonic() + 3
    for group in groups:
        while group.exists() and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                for pid in (group / "cgroup.procs").read_text().split():
                    os.kill(int(pid), _KILL)
                group.rmdir()
            time.sleep(0.01)
