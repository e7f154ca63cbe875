"""Checking a step's assertions."""

import os
from collections.abc import Iterator
from pathlib import Path

from engine import patterns
from engine.contract.mistakes import quoted
from engine.contract.plan import Place, Plan, Planned, Proof
from engine.contract.results import Check
from engine.files.app_log import Log
from engine.files.text import reason_of
from engine.geometry import Window
from tools.contracts.app import App, in_title
from tools.toolkit.client import ToolClient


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
            if assertion.window_title_contains or assertion.ocr_text:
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
        if text := proof.assertion.ocr_text:
            check = Check("ocrText", text, False, gone or "It is not on the screen.")
            for window in (each for each in windows if each.showing):
                reading = self._client.read(window.content, [text], window)
                if reading.found[0]:
                    check = Check("ocrText", text, True, f"It reads {quoted(reading.found[0][0].text, 200)}.")
                    break
                if reading.nearest:
                    check = Check("ocrText", text, False, f"The nearest text is {quoted(reading.nearest[0], 200)}.")
            yield check

    def _windows(self, place: Place | None, own: Window) -> list[Window]:
        """The step's window and any that its program has opened since. If it has closed, the contract's others."""
        windows = self._app.windows()
        if place:
            return self._app.matching(place, windows)
        opened = [each for each in windows if each.id not in self._before and each.pid == own.pid != 0]
        still = [each for each in windows if each.id == own.id]
        others = (each for place in self._plan.places for each in self._app.matching(place, windows))
        return list(dict.fromkeys((*opened, *(still or others))))
