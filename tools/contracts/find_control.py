"""Finding a control: by accessibility, then by OCR, then by coordinates."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from engine.contract.mistakes import quoted
from engine.contract.model import Ocr, Offset, Uia
from engine.contract.plan import Aim
from engine.contract.results import Attempt, Layer, Source, StepFailed
from engine.errors import Code, Failure
from engine.geometry import Point, Rect, Window
from engine.locating.elements import Element, Query, control_type_named, reachable
from engine.locating.lines import in_reading_order
from tools.contracts.app import App
from tools.contracts.retry import tries
from tools.toolkit import labels, windows
from tools.toolkit.client import ToolClient

_HEAD_START_S = 1.0
"""A tree lags behind the screen, and that is no drift."""
_LESSER: tuple[Source, ...] = ("ocr", "coordinates")
_BLOCKED = " A dialog that an invoke has opened can block a GTK 3 app's tree. Try `mouse: true` on that step."
_MISSES = (Code.TARGET_NOT_FOUND, Code.AMBIGUOUS_TARGET, Code.TARGET_MOVING)


@dataclass(frozen=True)
class Found:
    source: Source
    at: Point
    box: Rect | None = None
    element: Element | None = None
    line: str = ""


@dataclass
class _Miss(Exception):
    reason: str
    bars: tuple[Source, ...] = ()
    """If the control is there, these lesser locators could only find something else."""
    layer: Layer = Layer.LOCATE
    box: Rect | None = None
    is_gone: bool = False
    """It was looked for properly, and is not in sight."""


class Finder:
    def __init__(self, client: ToolClient, app: App, aim: Aim, attempts: list[Attempt]) -> None:
        self._client, self._app, self._aim, self._attempts = client, app, aim, attempts
        self._misses: dict[Source, _Miss] = {}

    def find(self, window: Window, timeout_s: float, *, to_work: bool, asserted: bool) -> Found:
        """Coordinates wait for the whole timeout, since a control that is only late must not get a blind click."""
        control, began = self._aim.control, time.monotonic()
        uia, ocr, offset = control.uia, control.ocr, control.fallback_coords

        def in_tree() -> Found | None:
            return self._try("accessibility", lambda: self._by_tree(uia, window, to_work)) if uia else None

        for last in tries(self._client, timeout_s if uia or ocr else 0):
            window = self._app.again(self._aim.place, window)
            if found := in_tree():
                return found
            due = not uia or last or time.monotonic() - began > _HEAD_START_S
            if ocr and due and self._may("ocr") and (read := self._try("ocr", self._reader(ocr, window))):
                if (found := in_tree() or read) is not read:
                    self._note("ocr", None)
                if self._may("ocr"):
                    return found
        if offset and self._may("coordinates"):
            window = self._app.again(self._aim.place, window)
            if found := self._try("coordinates", lambda: _by_offset(offset, window, asserted)):
                return found
        reasons = " ".join(f"By {source}: {miss.reason}" for source, miss in self._misses.items())
        layer = next(iter(self._misses.values())).layer
        raise StepFailed(
            layer, f"{self._aim.name} {'cannot be used' if layer is Layer.ACT else 'was not found'}. {reasons}"
        )

    def look(self, window: Window, *, by_ocr: bool) -> Found | None:
        """Once, for an assertion. None if it is not in sight. Raises StepFailed if that cannot be told."""
        uia, ocr = self._aim.control.uia, self._aim.control.ocr
        found = self._try("accessibility", lambda: self._by_tree(uia, window, False)) if uia else None
        if not found and ocr and by_ocr and self._may("ocr"):
            found = self._try("ocr", self._reader(ocr, window))
        if found or ((misses := list(self._misses.values())) and misses[-1].is_gone):
            return found
        raise StepFailed(Layer.LOCATE, " ".join(each.reason for each in misses))

    def _may(self, source: Source) -> bool:
        return all(source not in miss.bars for miss in self._misses.values())

    def _try(self, source: Source, look: Callable[[], Found]) -> Found | None:
        try:
            found = look()
        except _Miss as miss:
            self._misses[source] = miss
            self._note(source, Attempt(self._aim.name, source, False, miss.reason, miss.box))
            return None
        self._misses.pop(source, None)
        self._note(source, Attempt(self._aim.name, source, True, f"At {found.at}.", found.box))
        return found

    def _note(self, source: Source, attempt: Attempt | None) -> None:
        kept = {(each.control, each.source): each for each in self._attempts}
        self._attempts[:] = filter(None, (kept | {(self._aim.name, source): attempt}).values())

    def _by_tree(self, uia: Uia, window: Window, to_work: bool) -> Found:
        kind = control_type_named(uia.control_type or "") or ""
        try:
            answer = self._client.inspect(window, Query(uia.automation_id or "", uia.name or "", kind, uia.path or ""))
        except Failure as failure:
            if failure.code is not Code.UNAVAILABLE:
                raise
            raise _Miss(str(failure) + _BLOCKED * self._app.invoked) from None
        placed = _outermost([each for each in answer.elements if each.box])
        if not answer.complete:
            raise _Miss("The tree is too large to search to its end. An automationId is found sooner.")
        listed = self._client.windows()
        if uia.occurrence:
            ordered = in_reading_order(placed, lambda each: each.box or window.content)
            if len(placed) < uia.occurrence and placed:
                raise _Miss(f"Only {len(placed)} elements have {_described(uia)}.", _LESSER, is_gone=True)
            placed = ordered[uia.occurrence - 1 : uia.occurrence]
        if to_work and placed and not (placed := reachable(placed, (), windows.popups_of(window, listed))):
            raise _Miss("It is under an open menu.", _LESSER)
        if len(placed) > 1:
            numbered = self._aim.control.ocr and self._aim.control.ocr.occurrence
            raise _Miss(
                f"{len(placed)} elements have {_described(uia)}. Choose with occurrence.",
                ("coordinates",) if numbered else _LESSER,
            )
        if not placed and answer.elements:
            raise _Miss("It is there, but out of sight. Open or scroll to it first.", ("coordinates",), is_gone=True)
        if not placed:
            raise _Miss(f"No element has {_described(uia)}.", is_gone=True)
        if to_work and not placed[0].enabled:
            raise _Miss("It is disabled.", _LESSER, Layer.ACT, placed[0].box)
        assert placed[0].box
        return Found("accessibility", placed[0].box.centre, placed[0].box, placed[0])

    def _reader(self, ocr: Ocr, window: Window) -> Callable[[], Found]:
        def read() -> Found:
            try:
                match = labels.by_text(self._client, ocr.text, window, None, ocr.occurrence)
            except Failure as failure:
                if failure.code not in _MISSES:
                    raise
                nearest = failure.details.get("nearest")
                hint = f" The nearest is {quoted(nearest[0])}." if isinstance(nearest, list) and nearest else ""
                is_gone = failure.code is Code.TARGET_NOT_FOUND
                raise _Miss(str(failure).replace("near or occurrence", "occurrence") + hint, is_gone=is_gone) from None
            return Found("ocr", match.box.centre, match.box, line=match.text)

        return read


def is_drift(aim: Aim, found: Found) -> bool:
    first: Source = "accessibility" if aim.control.uia else "ocr" if aim.control.ocr else "coordinates"
    return found.source != first


def _by_offset(offset: Offset, window: Window, asserted: bool) -> Found:
    if not asserted:
        raise _Miss("They are used only in a step that has an assertion.")
    frame = window.frame
    if not frame.contains(at := Point(frame.x + offset.offset_x, frame.y + offset.offset_y)):
        raise _Miss(f"({offset.offset_x}, {offset.offset_y}) is outside the window of {frame.width}×{frame.height}.")
    return Found("coordinates", at)


def _outermost(elements: list[Element]) -> list[Element]:
    """A button's caption is an element too, of the same name. So is the label beside a field."""
    worked = [each for each in elements if each.control_type != "Text"]
    if worked:
        return worked
    boxes = [each.box for each in elements if each.box]
    return [each for at, each in enumerate(elements) if not any(box.contains(boxes[at].centre) for box in boxes[:at])]


def _described(uia: Uia) -> str:
    keys = {"automationId": uia.automation_id, "name": uia.name, "controlType": uia.control_type, "path": uia.path}
    return " and ".join(f"{key} {quoted(value)}" for key, value in keys.items() if value)
