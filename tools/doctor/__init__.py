"""`holdcue doctor`: can a run work on this machine?"""

import json
import platform

from engine.diagnostics import Finding
from engine.keys import parse_chord
from engine.version import VERSION
from tools.doctor import checks
from tools.exit_codes import Exit
from ui.text_format import printable

_MARKS = {"ok": "ok  ", "warning": "note", "failed": "FAIL"}


def run_doctor(*, live: bool, as_json: bool, hotkey: str) -> Exit:
    parse_chord(hotkey)  # A bad one is refused here as by a run.
    about = {"holdcue": VERSION, "python": platform.python_version(), "system": platform.platform()}
    if not as_json:
        print("holdcue {holdcue}, Python {python}, {system}\n".format(**about))
    findings: list[Finding] = []

    def report(finding: Finding) -> None:
        findings.append(finding)
        if not as_json:
            print(f"{_MARKS[finding.verdict]}  {finding.name:<12}  {printable(str(finding.detail))}", flush=True)

    for finding in checks.examine():
        report(finding)
    if live and all(finding.verdict != "failed" for finding in findings):
        from tools.doctor.live import prove

        prove(hotkey, report)
    ok = all(finding.verdict != "failed" for finding in findings)
    if as_json:
        listed = [{"name": each.name, "verdict": each.verdict, "detail": str(each.detail)} for each in findings]
        print(json.dumps({"ok": ok, **about, "checks": listed}))
    elif ok:
        print(
            "\nA run can work here."
            + ("" if live else " To prove it, add --live, which takes the mouse for some seconds.")
        )
    else:
        print("\nA run could not work here.")
    return Exit.DONE if ok else Exit.FAILED
