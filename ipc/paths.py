"""Where holdcue keeps things, and how it writes them."""

import contextlib
import os
import secrets
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from engine.files.text import reason_of
from engine.phrase import BadInput, Phrase, say

_HELD_FOR_S = 2.0


def folder(
    name: Literal[
        "runs", "logs", "drafts", "traces", "fonts", "screenshots", "evidence", "workers", "desktops", "settings"
    ],
) -> Path:
    """An owner-only folder, under HOLDCUE_HOME or the platform's usual place."""
    if home := os.environ.get("HOLDCUE_HOME"):
        path = Path(home).expanduser().absolute() / name
    else:
        import platformdirs

        path = platformdirs.user_state_path("holdcue", appauthor=False) / name
    try:
        if not path.is_dir():
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            _keep_private(str(path))
    except OSError as error:
        problem = say("This folder cannot be made: {reason}. Set HOLDCUE_HOME to another.", reason=reason_of(error))
        raise BadInput(problem).about(path) from None
    return path


def wordings_file() -> Path:
    """The user's own wordings of limits, errors and approvals. It need not exist."""
    return folder("settings") / "wordings.toml"


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`."""
    handle = os.open(path, flags, 0o600)
    _keep_private(path)
    return handle


def _keep_private(path: str) -> None:
    if sys.platform == "win32":
        from ipc.win32_privacy import keep_private

        keep_private(path)


def write_whole(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Write an owner-only file, so that a crash or a full disk leaves either the old one or the new.

    If it is `durable`, so does a power cut.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with open(draft, "xb", opener=owner_only) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def replace(source: Path, path: Path) -> None:
    """Windows refuses while another program has either file open, as a virus scanner does for a moment."""
    deadline = time.monotonic() + _HELD_FOR_S
    while True:
        try:
            source.replace(path)
            return
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(_HELD_FOR_S / 100)


def unwritable(path: Path, error: Exception) -> Phrase:
    return say("{path} could not be written: {reason}.", path=str(path), reason=reason_of(error))


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """For a place that the user has named, so that a failure there is bad input."""
    try:
        yield
    except OSError as error:
        raise BadInput(unwritable(path, error)) from None


def sync_folder(path: Path) -> None:
    """Make a new file's name outlast a power cut. Windows cannot open a folder for this."""
    if sys.platform != "win32":
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
