"""The screenshot tool."""

import contextlib
import re
import secrets
import time
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from engine.errors import Code, Failure
from engine.geometry import Rect
from engine.phrase import say
from engine.pixels import png
from engine.pixels.view import View
from engine.toolkit.requests import ScreenshotRequest
from ipc.messages.pixels import made_from
from ipc.paths import folder, unwritable, write_whole
from tools.toolkit import windows
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import Coordinates, region_on_screen

_CAN_BE_SAVED = re.compile(r"(?i)\.png$|(^|[\\/])[^.\\/~]+$")
"""A name with no ending gets one."""
KEPT = 200
"""Of the screenshots that were given no name."""
_LEAST_HANDLE = 0x10000
"""Some callers name a monitor by its Windows handle. With only one monitor, it is clear which they mean."""


def check(request: ScreenshotRequest) -> None:
    """Its unused fields have been taken out."""
    if request.mode == "region" and request.region is None:
        raise Failure(Code.INVALID_REQUEST, say("{action} needs {field}.", action="mode region", field="region"))
    if request.save_path is not None and not _CAN_BE_SAVED.search(request.save_path):
        raise Failure(Code.INVALID_REQUEST, say("save_path must end in .png, so that no other file is overwritten."))


def screenshot(client: ToolClient, request: ScreenshotRequest, space: Coordinates) -> dict[str, object]:
    region = _region_of(request, client, space)
    if window := request.window and windows.in_sight(client, windows.window_titled(client, request.window)):
        region = region_on_screen(region or windows.with_popups(window, client.windows()), client.monitors)
    began, timestamp = time.monotonic(), datetime.now(UTC)
    data, bounds = client.shoot(region, lambda envelope: made_from(envelope, _encoded), bare=True)
    path = _save(data, request.save_path, timestamp)
    elapsed_ms = round((time.monotonic() - began) * 1000, 1)
    if request.save_path is None:
        _prune(path.parent)
    return {
        "path": str(path),
        "width": bounds.width,
        "height": bounds.height,
        "bounds": msgspec.to_builtins(bounds),
        "elapsed_ms": elapsed_ms,
        "timestamp": timestamp.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "monitors": [
            {"id": id, **msgspec.to_builtins(monitor.bounds), "primary": id == 1}
            for id, monitor in enumerate(client.monitors, 1)
        ],
        **({"window": windows.described(window, client.windows())} if window else {}),
    }


def _encoded(view: View) -> tuple[bytes, Rect]:
    return png.encode(view.in_points()), view.bounds


def _region_of(request: ScreenshotRequest, client: ToolClient, space: Coordinates) -> Rect | None:
    if request.region:
        return region_on_screen(space.rect(request.region), client.monitors)
    if request.mode == "desktop":
        return None
    id, count = 1 if request.monitor_id is None else request.monitor_id, len(client.monitors)
    if count == 1 and id >= _LEAST_HANDLE:
        id = 1
    if not 1 <= id <= count:
        raise Failure(
            Code.INVALID_REQUEST, say("There is no monitor {id}. They go from 1 to {count}.", id=id, count=count)
        )
    return client.monitors[id - 1].bounds


def _save(data: bytes, given: str | None, at: datetime) -> Path:
    path = Path(given) if given else folder("screenshots") / f"{at:%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}.png"
    try:
        path = path.expanduser().absolute().with_suffix(path.suffix or ".png")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data, durable=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise Failure(Code.SAVE_FAILED, unwritable(path, error)) from None
    return path


def _prune(place: Path) -> None:
    """Only files that are named as ours are, since a save_path may lead here too."""
    for path in sorted(place.glob("????????-??????-??????-????.png"))[:-KEPT]:
        with contextlib.suppress(OSError):
            path.unlink()
