"""Reading what a text box holds, by selecting it all and copying it."""

import time
from collections.abc import Callable

from actors.input.clipboard import BorrowedClipboard
from engine.keys import Shortcuts
from engine.pasting import Contents, contents
from engine.protocol.commands import ReadBack

_POLL_S = 0.01


def read_back(
    asked: ReadBack, serial: int, clipboard: BorrowedClipboard, keys: Shortcuts, tap: Callable[[tuple[str, ...]], None]
) -> Contents:
    # If a slow page pastes this in place of the prompt, only blanks are added. Each reading has its own.
    marker = asked.expected + "".join(" \t"[int(bit)] for bit in f"{serial % 256:08b}")
    clipboard.put(marker)
    tap(keys.select_all)
    tap(keys.copy)
    deadline = time.monotonic() + asked.within_s
    while (copied := clipboard.read()) in (marker, None) and time.monotonic() < deadline:
        time.sleep(_POLL_S)
    clipboard.claim(copied)
    tap(("right",))  # Or the next key would replace the selection.
    return "empty" if copied in (marker, None) else contents(copied or "", asked.expected)
