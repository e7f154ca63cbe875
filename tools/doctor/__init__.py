"""`holdcue doctor`: can a run work on this machine?"""

import contextlib
import json
import platform
import sys
from collections.abc import Iterator

from engine.diagnostics import Finding
from engine.keys import parse_chord
from engine.phrase import Problem, say
from engine.version import VERSION
from ipc.messages.system import Log
from tools.desktops import wayland
from tools.doctor import bug_report, checks
from tools.exit_codes import Exit


def run_doctor(*, live: bool, as_json: bool, hotkey: str) -> Exit:
    parse_chord(hotkey)  # A bad one is refused here as by a run.
    about = {"holdcue": VERSION, "python": platform.python_version(), "system": platform.platform()}
    if not as_json:
        print("holdcue {holdcue}, Python {python}, {system}\n".format(**about))
    findings: list[Finding] = []
    log: list[Log] = []
    surroundings = bug_report.surroundings() if live else []

    def report(finding: Finding) -> None:
        findings.append(finding)
        if not as_json:
            print(bug_report.line_of(finding), flush=True)

    with contextlib.ExitStack() as stack:
        for finding in _examine(stack):
            report(finding)
        if live and all(finding.verdict != "failed" for finding in findings):
            from tools.doctor.live import prove

            log = prove(hotkey, report, asks_for_press=not as_json or sys.stdin.isatty())
    ok = all(finding.verdict != "failed" for finding in findings)
    file = bug_report.write(about, surroundings, findings, log) if live else None
    if as_json:
        listed = [{"name": each.name, "verdict": each.verdict, "detail": str(each.detail)} for each in findings]
        print(json.dumps({"ok": ok, **about, "checks": listed} | ({"report": str(file)} if file else {})))
    else:
        print("\nA run can work here." if ok else "\nA run could not work here.", end=" ")
        if file:
            print(f"To report a bug, attach this file. It has no prompts or secrets:\n{file}")
        else:
            print("To prove it, add --live, which takes the mouse for about a minute." * (ok and not live))
    return Exit.DONE if ok else Exit.FAILED


def _examine(stack: contextlib.ExitStack) -> Iterator[Finding]:
    """On Wayland it is a desktop in a window that is examined, and that stays open until the stack closes."""
    if is_nested := wayland.is_in_use():
        try:
            stack.enter_context(wayland.passing_desktop())
        except Problem as problem:
            yield Finding("wayland", "failed", problem.phrase)
            return
        yield Finding("wayland", "ok", say("`holdcue` opens a desktop of its own in a window, and works there"))
    yield from (each for each in checks.examine() if not (is_nested and each.name == "wayland"))
