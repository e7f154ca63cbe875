"""The wait tool. Its `change` and `settle` measure as the queue's rules of those names do."""

import time
from collections.abc import Iterator
from functools import partial

from engine.errors import Code, Failure
from engine.geometry import Rect, Roi
from engine.locating.matching import affirms, in_its_label
from engine.own_windows import hiding
from engine.phrase import say
from engine.pixels.scoring import FrameScorer
from engine.protocol.commands import Probe
from engine.toolkit.requests import WaitRequest
from tools.toolkit import windows
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates, region_on_screen
from tools.toolkit.labels import described, read_window

_SAMPLE_EVERY_S = 0.08
_READ_EVERY_S = 0.2

Looks = Iterator[tuple[bool, dict[str, object]]]
"""For each look at the screen, whether the wait is over, and what was seen."""


def check(request: WaitRequest) -> None:
    for field, mode, given in (("ms", "sleep", request.ms), ("text", "text", request.text)):
        if given is None and request.mode == mode:
            raise Failure(Code.INVALID_REQUEST, say("{action} needs {field}.", action=f"mode {mode}", field=field))


def wait(client: ToolClient, request: WaitRequest, space: Coordinates) -> dict[str, object]:
    began = time.monotonic()

    def elapsed_ms() -> float:
        return round((time.monotonic() - began) * 1000, 1)

    if request.ms is not None:
        client.sleep(request.ms / 1000)
        return {"waited_ms": request.ms, "elapsed_ms": elapsed_ms()}
    region = region_on_screen(request.region and space.rect(request.region), client.monitors)
    if request.window and request.mode != "text":
        window = windows.in_sight(client, windows.window_titled(client, request.window))
        region = region_on_screen(window.content.overlap(region) or region, client.monitors)
    looks = {"change": _change, "settle": _settle, "text": _text}[request.mode](client, request, region)
    while True:
        over, seen = next(looks)
        if over:
            return {"waited_ms": round(elapsed_ms()), "elapsed_ms": elapsed_ms(), **seen}
        if (left_s := (request.timeout_ms - elapsed_ms()) / 1000) <= 0:
            reason = say("It did not happen within {ms} ms.", ms=request.timeout_ms)
            raise Failure(Code.TIMEOUT, reason, waited_ms=round(elapsed_ms()), **seen)
        client.sleep(min(_READ_EVERY_S if request.mode == "text" else _SAMPLE_EVERY_S, left_s))


def _change(client: ToolClient, request: WaitRequest, region: Rect) -> Looks:
    hits, highest = 0, 0.0
    for diff in _diffs(client, Probe(Roi.of(region), "grey", ("first",))):
        hits, highest = hits + 1 if diff >= request.threshold else 0, max(highest, diff)
        yield hits >= request.hits, {"diff": round(highest, 6)}


def _settle(client: ToolClient, request: WaitRequest, region: Rect) -> Looks:
    changed, since = False, time.monotonic()
    for diff in _diffs(client, Probe(Roi.of(region), "colour", ("first",), keep="first")):
        if diff:
            changed, since = True, time.monotonic()
        still = not diff and time.monotonic() - since >= request.quiet_ms / 1000
        yield still and (changed or not request.must_change), {"changed": changed}


def _diffs(client: ToolClient, probe: Probe) -> Iterator[float]:
    """Our own panel shows the call as it goes, so it is left out."""
    judge, region = FrameScorer(), Rect(probe.region.x, probe.region.y, probe.region.width, probe.region.height)
    first, windows = client.shot(region)
    judge.score(Probe(probe.region, keep="first"), first.without(hidden := set(hiding(windows))).image)
    while True:
        view, windows = client.shot(region)
        if not hidden.issuperset(hiding(windows)):  # It has moved.
            hidden.update(hiding(windows))
            judge.score(Probe(probe.region, keep="first"), first.without(hidden).image)
        yield judge.score(probe, view.without(hidden).image)[0]


def _text(client: ToolClient, request: WaitRequest, region: Rect) -> Looks:
    """The window may have yet to open. Its text is gone once it has closed, but not while it is only covered."""
    text = request.text or ""
    while True:
        try:
            window = windows.in_sight(client, windows.window_titled(client, request.window)) if request.window else None
        except Failure as failure:
            if failure.code is not Code.WINDOW_NOT_FOUND:
                raise
            yield request.gone, failure.details
            continue
        whole = window and not request.region
        read = partial(read_window, client, window, [text]) if whole else partial(client.read, region, [text], window)
        if (reading := read()).found[0]:  # Only then, or all the screen's text would fill the trace.
            reading = read(lines=True)
        labelled = [(each, in_its_label(each, reading.lines)) for each in reading.found[0]]
        found = [described(match) for match, label in labelled if affirms(text, label, exact=request.exact)]
        is_hidden = window is not None and windows.is_covered(window, client.windows())
        nearest = [*(label.text for _, label in labelled), *reading.nearest]
        is_over = not (found or is_hidden) if request.gone else bool(found)
        yield is_over, {"matches": found} if found else {"nearest": nearest}
