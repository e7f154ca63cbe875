"""Editing a message in the system's own editor, which wraps lines and has every input method."""

import os
import secrets
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from engine.files.text import read_text, reason_of
from engine.phrase import BadInput, Phrase, say
from ipc.paths import folder, write_whole
from ui.panel.state.entries import Entries

_KEPT_FILES = 20


@dataclass
class _OpenFile:
    entries: Entries
    text: str
    """As the list has it. The message is found by this, since it may have been moved."""
    position: int
    stamp: tuple[int, int]


class ExternalEditor:
    def __init__(self) -> None:
        self._opened: dict[Path, _OpenFile] = {}

    def open(self, entries: Entries) -> Phrase | None:
        """Returns what went wrong."""
        text, drafts = entries.current.text, folder("drafts")
        path = drafts / f"message-{secrets.token_hex(3)}.txt"
        try:
            for old in sorted(drafts.glob("message-*.txt"), key=lambda each: each.stat().st_mtime)[:-_KEPT_FILES]:
                old.unlink()
            write_whole(path, text.encode("utf-8-sig" if sys.platform == "win32" else "utf-8"))
            self._opened[path] = _OpenFile(entries, text, entries.selected, _stamp(path))
        except (OSError, ValueError) as error:
            return _no_editor(error)
        return open_in_editor(path)

    def collect(self) -> None:
        """Take whatever has been saved."""
        for path, opened in self._opened.items():
            try:
                stamp = _stamp(path)
                if stamp == opened.stamp or not stamp[1]:  # An editor may empty the file before it writes.
                    continue
                text = read_text(path).content
            except (OSError, BadInput):
                continue
            text = text if opened.text.endswith("\n") else text.removesuffix("\n")  # Editors add one.
            opened.position = opened.entries.rewrite(opened.position, opened.text, text)
            opened.text, opened.stamp = text, stamp


def open_in_editor(path: Path) -> Phrase | None:
    """Returns what went wrong."""
    try:
        _launch(path)
    except (OSError, ValueError) as error:
        return _no_editor(error)
    return None


def _no_editor(error: Exception) -> Phrase:
    return say("No editor could be opened: {reason}. Name one in HOLDCUE_EDITOR.", reason=reason_of(error))


def _stamp(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_mtime_ns, found.st_size


def _launch(path: Path) -> None:
    usual = {"win32": ["notepad"], "darwin": ["/usr/bin/open", "-t"]}.get(sys.platform, ["xdg-open"])
    named = shlex.split(os.environ.get("HOLDCUE_EDITOR", "").replace("\\", "\\\\"))
    quiet = subprocess.DEVNULL
    subprocess.Popen([*(named or usual), str(path)], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
