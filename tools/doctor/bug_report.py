"""The one file to attach to a bug report. Only what is named here goes in, so it has no prompts and no secrets."""

import contextlib
import os
import sys
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

from engine.diagnostics import Finding
from engine.phrase import Phrase, Problem
from ipc.messages.system import Log
from ipc.paths import folder, write_whole
from ui.text_format import printable

_MARKS = {"ok": "ok  ", "warning": "note", "failed": "FAIL"}
_VARIABLES = ("LANG", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "XMODIFIERS", "TERM_PROGRAM")
_PACKAGES = ("mss", "dearpygui", "pynput", "pyzmq", "numpy", "opencv-python-headless", "onnxruntime", "rapidocr")
_FROM_OTHER_WINDOWS = ("title", "text", "now", "then", "other")


def line_of(finding: Finding) -> str:
    return f"{_MARKS[finding.verdict]}  {finding.name:<12}  {printable(str(finding.detail))}"


def surroundings() -> list[str]:
    """Ask before this process moves to a private desktop."""
    lines = [f"{name}={os.environ[name]}" for name in _VARIABLES if name in os.environ]
    for name in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            lines.append(f"{name} {metadata.version(name)}")
    return [*lines, f"File names in {sys.getfilesystemencoding()}"]


def write(
    about: Mapping[str, str], surroundings: Sequence[str], findings: Sequence[Finding], log: Sequence[Log]
) -> Path | None:
    """None if it cannot be written, which the check of the folders explains."""
    sections = {
        "System": [*(f"{name} {value}" for name, value in about.items()), *surroundings],
        "Checks": [line_of(Finding(each.name, each.verdict, _own_part(each.detail))) for each in findings],
        "Log of the test runs": [
            f"{each.at - log[0].at:6.1f}  {each.level:<7}  {each.actor:<10}  {_own_part(each.phrase)}" for each in log
        ],
    }
    text = "\n".join(f"## {title}\n\n" + "".join(f"{line}\n" for line in lines) for title, lines in sections.items())
    try:
        data = text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}").encode(errors="replace")
        write_whole(path := folder("logs") / "holdcue-doctor.txt", data)
    except (Problem, OSError):
        return None
    return path


def _own_part(phrase: Phrase) -> Phrase:
    return Phrase(phrase.template, phrase.values | dict.fromkeys(_FROM_OTHER_WINDOWS, "…"))
