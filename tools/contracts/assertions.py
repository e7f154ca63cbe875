"""Checking a step's assertions."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from engine import patterns
from engine.contract.mistakes import quoted
from engine.contract.model import OF_A_CONTROL, Assertion
from engine.contract.plan import Aim, Place, Plan, Planned, Proof
from engine.contract.results import Check, Layer, StepFailed
from engine.files.app_log import Log
from engine.files.text import reason_of, unify_line_ends
from engine.geometry import Window
from engine.locating.matching import affirms, in_its_label
from tools.contracts.actions import text_of
from tools.contracts.app import App, in_title
from tools.contracts.find_control import Finder, Found
from tools.toolkit.client import ToolClient
from tools.toolkit.labels import read_window
from tools.toolkit.windows import is_covered


class Asserter:
    """Make it when the step begins."""

    def __init__(self, client: ToolClient, app: App, plan: Plan, planned: Planned) -> None:
        self._client, self._app, self._plan, self._proofs = client, app, plan, planned.proofs
        self._before = {each.id for each in app.windows()}
        given = enumerate(proof.assertion for proof in planned.proofs)
        self._logs = {at: Log(Path(each.log_file)) for at, each in given if each.log_pattern and each.log_file}
        self._logged: dict[int, str] = {}

    def checks(self, window: Window) -> Iterator[Check]:
        """The cheapest come first."""
        for at, proof in enumerate(self._proofs):
            assertion = proof.assertion
            if assertion.log_pattern:
                yield self._log(at, assertion.log_pattern)
            if path := assertion.file_exists:
                held = os.path.exists(path)  # noqa: PTH110 (Path.exists raises on a name that is too long.)
                yield Check("fileExists", path, held, "It exists." if held else "There is no such file.")
            if text := assertion.clipboard_contains:
                answer = self._client.check_clipboard(text)
                yield Check("clipboardContains", text, answer.contains, f"It holds {answer.length} characters.")
            if proof.control:
                yield from self._of_control(assertion, proof.control)
            if assertion.window_title_contains or _texts(assertion):
                yield from self._on_screen(proof, self._windows(proof.place, window))

    def _log(self, at: int, pattern: str) -> Check:
        log = self._logs[at]
        try:
            if at not in self._logged:
                found = (line for line in log.new_lines() if patterns.is_in(pattern, line))
                self._logged[at] = next(found)
        except StopIteration:
            seen = f"No line added to {log.path.name} during this step matches ({log.count} added)."
            return Check("logPattern", pattern, False, seen)
        except OSError as error:
            return Check("logPattern", pattern, False, f"{log.path} cannot be read: {reason_of(error)}.")
        return Check("logPattern", pattern, True, quoted(self._logged[at], 200))

    def _on_screen(self, proof: Proof, windows: list[Window]) -> Iterator[Check]:
        gone = "" if windows else "The window is not open."
        if text := proof.assertion.window_title_contains:
            titles = " or ".join(quoted(each.title, 200) for each in windows)
            held = any(in_title(text, each) for each in windows)
            yield Check("windowTitleContains", text, held, gone or f"The title is {titles}.")
        for kind, text in _texts(proof.assertion).items():
            showing = [each for each in windows if each.showing]
            is_there, seen = self._look_for(text, showing, kind)
            if kind != "ocrTextAbsent":
                yield Check(kind, text, is_there, gone or seen)
            elif not showing or any(is_covered(each, self._client.windows()) for each in showing):
                yield Check(kind, text, False, gone or "The window is covered or minimised, so that cannot be told.")
            else:
                yield Check(kind, text, not is_there, seen)

    def _look_for(self, text: str, windows: list[Window], kind: str) -> tuple[bool, str]:
        seen = "It is not on the screen."
        for window in windows:
            reading = read_window(self._client, window, [text], lines=True)
            found = [in_its_label(each, reading.lines) for each in reading.found[0]]
            counting = (
                each for each in found if kind == "ocrTextAbsent" or affirms(text, each, exact=kind == "ocrTextExact")
            )
            if match := next(counting, None):
                return True, f"It reads {quoted(match.text, 200)}."
            if nearest := [*(each.text for each in found), *reading.nearest]:
                seen = f"The nearest text is {quoted(nearest[0], 200)}."
        return False, seen

    def _of_control(self, assertion: Assertion, aim: Aim) -> Iterator[Check]:
        asked = {key: each for key, each in msgspec.to_builtins(assertion).items() if key in OF_A_CONTROL}
        windows, found, seen = self._app.matching(aim.place, self._app.windows()), None, "Its window is not open."
        try:
            if len(windows) > 1:
                raise StepFailed(Layer.LOCATE, f"{len(windows)} windows match {aim.place.name}.")
            if windows:
                finder = Finder(self._client, self._app, aim, [])
                found = finder.look(windows[0], by_ocr=not asked.keys() & {"checked", "enabled"})
                seen = "It is not in sight."
        except StepFailed as failure:
            yield from (Check(key, _wanted(aim, each), False, str(failure)) for key, each in asked.items())
            return
        for key, wanted in asked.items():
            state = self._state(key, aim, found, windows[0]) if found else None
            if key == "absent":
                yield Check(key, _wanted(aim, wanted), wanted == (found is None), "It is there." if found else seen)
            elif state is None:
                yield Check(key, _wanted(aim, wanted), False, "It has no such state." if found else seen)
            else:
                held = wanted in state if isinstance(state, str) and key == "valueContains" else wanted == state
                yield Check(key, _wanted(aim, wanted), held, f"It is {quoted(str(state), 200)}.")

    def _state(self, key: str, aim: Aim, found: Found, window: Window) -> str | bool | None:
        if key.startswith("value"):
            return unify_line_ends(text_of(self._client, aim.name, found, window))
        return getattr(found.element, key, None)

    def _windows(self, place: Place | None, own: Window) -> list[Window]:
        """The step's window and any that its program has opened since. If it has closed, the contract's others."""
        windows = self._app.windows()
        if place:
            return self._app.matching(place, windows)
        opened = [each for each in windows if each.id not in self._before and each.pid == own.pid != 0]
        still = [each for each in windows if each.id == own.id]
        others = (each for place in self._plan.places for each in self._app.matching(place, windows))
        return list(dict.fromkeys((*opened, *(still or others))))


def _texts(assertion: Assertion) -> dict[str, str]:
    given = assertion.ocr_text, assertion.ocr_text_exact, assertion.ocr_text_absent
    return {kind: text for kind, text in zip(("ocrText", "ocrTextExact", "ocrTextAbsent"), given, strict=True) if text}


def _wanted(aim: Aim, value: object) -> str:
    return f"{aim.name}: {str(value).lower() if isinstance(value, bool) else value}"
