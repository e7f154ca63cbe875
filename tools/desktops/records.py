"""Which private desktops are alive, and putting this process on one.

A desktop's own process holds its desktop's lock for as long as it lives, so a record whose lock is free is stale.
"""

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

import filelock
import msgspec

from engine.phrase import BadInput, say
from ipc.paths import folder
from ipc.pending_launches import DESKTOP
from tools.desktops.limits import remove_groups
from tools.desktops.xvfb import FOLDER_PREFIX

IN_WINDOW = "HOLDCUE_DESKTOP_WINDOW"
"""Set on a desktop that the user can see."""
_OF_THE_USERS_DESKTOP = (
    *("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER", "GDK_BACKEND", "QT_QPA_PLATFORM"),
    *("MOZ_ENABLE_WAYLAND", "ELECTRON_OZONE_PLATFORM_HINT"),
)


class Record(msgspec.Struct, frozen=True):
    name: str
    pid: int
    size: str
    command: tuple[str, ...]
    limits: str
    """What they are, and by what means."""
    env: dict[str, str]
    app_exit: int | None = None
    version: int = 1
    groups: tuple[str, ...] = ()
    """Its cgroups' folders."""


def need_linux() -> None:
    if sys.platform != "linux":
        raise BadInput(say("Private desktops need Linux. docs/isolation.md says what to do elsewhere."))


def place_of(name: str) -> Path:
    """Its own folder, which outlasts it."""
    need_linux()
    if not re.fullmatch(r"\w[\w-]{0,31}", name):
        raise BadInput(say("A desktop's name may have 32 letters, digits and hyphens."))
    return folder("desktops") / name


def lock_of(name: str) -> filelock.BaseFileLock:
    return filelock.FileLock(place_of(name).with_suffix(".lock"), mode=0o600)


def is_alive(name: str) -> bool:
    try:
        with lock_of(name).acquire(blocking=False):
            return False
    except filelock.Timeout:
        return True


def read(name: str) -> Record | None:
    try:
        return (
            msgspec.json.decode(place_of(name).with_suffix(".json").read_bytes(), type=Record)
            if is_alive(name)
            else None
        )
    except (OSError, msgspec.DecodeError):
        return None


def alive() -> list[Record]:
    need_linux()
    names = [path.stem for path in sorted(folder("desktops").glob("*.json"))]
    for name in names:
        with contextlib.suppress(filelock.Timeout), lock_of(name).acquire(blocking=False):
            remove_leftovers(name)
    return list(filter(None, map(read, names)))


def remove_leftovers(name: str) -> None:
    """Of a desktop that was killed. Hold its lock."""
    file = place_of(name).with_suffix(".json")
    with contextlib.suppress(OSError, msgspec.DecodeError):
        record = msgspec.json.decode(file.read_bytes(), type=Record)
        remove_groups([each for each in map(Path, record.groups) if each.name == f"holdcue-{name}-{record.pid}"])
        if (runtime := Path(record.env.get("XDG_RUNTIME_DIR", ""))).name.startswith(FOLDER_PREFIX):
            shutil.rmtree(runtime, ignore_errors=True)
    file.unlink(missing_ok=True)


def find(name: str) -> Record:
    if record := read(name):
        return record
    raise BadInput(say("There is no desktop {name}. `holdcue desktop list` shows those that are up.", name=name))


def enter(name: str) -> None:
    apply(find(name).env)


def is_unseen() -> bool:
    """Whether this process is on a private desktop that has no window."""
    return DESKTOP in os.environ and IN_WINDOW not in os.environ


def applied(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _OF_THE_USERS_DESKTOP} | dict(env)


def apply(env: Mapping[str, str]) -> None:
    """To this process, and so to all that it starts."""
    for name in _OF_THE_USERS_DESKTOP:
        os.environ.pop(name, None)
    os.environ.update(env)
