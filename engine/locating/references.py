"""Short names for what `read` has listed. Each is made from the thing itself, so any later command can find it."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

from engine.geometry import Rect, Window

_REFERENCE = re.compile(r"([0-9a-f]{1,16})([nt])[0-9a-f]{6}")


def references(window: Window, things: Sequence[tuple[str, Rect]], *, from_ocr: bool) -> list[str]:
    """Each thing is what it is, and where. One that has twins loses its name when it moves, or its row changes."""
    twins, origin = Counter(what for what, _ in things), window.content

    def among_twins(what: str, box: Rect) -> str:
        row = sorted(other for other, place in things if place.y <= box.centre.y < place.bottom)
        return f"{what} {twins[what]} {box.centre.moved(-origin.x, -origin.y)} {row}"

    told = (what if twins[what] == 1 else among_twins(what, box) for what, box in things)
    return [f"{window.id:x}{'nt'[from_ocr]}{zlib.crc32(each.encode()) >> 8:06x}" for each in told]


def origin_of(reference: str) -> tuple[int, bool] | None:
    """The window's id, and whether it was read by OCR."""
    found = _REFERENCE.fullmatch(reference)
    return (int(found[1], 16), found[2] == "t") if found else None
