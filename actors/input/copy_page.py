"""Reading a reply, by selecting the page's text and copying it."""

import importlib
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from msgspec import structs

from actors.input.clipboard import BorrowedClipboard
from actors.input.injector import Injector
from engine.files.text import unify_line_ends
from engine.protocol.commands import CopyPage
from engine.replies.model import PageCopy
from ipc.logging import logger

_POLL_S = 0.02
_MARKER = " \t \t "
_ENDING_CHARS = 100
_LARGEST_PAGE = 200_000_000


def copy_page(
    asked: CopyPage, clipboard: BorrowedClipboard, injector: Injector, tap: Callable[[tuple[str, ...]], None]
) -> PageCopy:
    keys = injector.device.shortcuts
    clipboard.put(_MARKER)
    if asked.select != "same":
        tap({"all": keys.select_all, "to_start": keys.select_to_start, "to_end": keys.select_to_end}[asked.select])
    tap(keys.copy)
    importlib.import_module("engine.replies.page")  # Now, while the page is at work. It would slow every start.
    deadline = time.monotonic() + asked.within_s
    while (copied := clipboard.read()) is None or copied == _MARKER:
        if time.monotonic() > deadline:
            return PageCopy()
        injector.wait(_POLL_S)
    clipboard.claim(copied)
    reading = (pool := ThreadPoolExecutor(1)).submit(_reply_on_clipboard, asked, clipboard, copied)
    pool.shutdown(wait=False)
    while not reading.done():  # A huge page takes seconds, in which Stop and the watchdog need an answer.
        injector.wait(_POLL_S / 4)
    found = reading.result()
    needs_ending = asked.select in ("to_start", "same") and not found.reply
    return structs.replace(found, ending=copied.rstrip()[-_ENDING_CHARS:]) if needs_ending else found


def _reply_on_clipboard(asked: CopyPage, clipboard: BorrowedClipboard, text: str) -> PageCopy:
    from engine.replies import page

    if not (html := clipboard.read_html()):
        return page.reply_in_text(unify_line_ends(text), asked.prompt)
    try:
        if len(html) <= _LARGEST_PAGE:
            return page.reply_in_html(html, asked.prompt, asked.others, asked.ending)
    except RecursionError:
        logger.debug("The copied page is nested too deeply")
    return PageCopy(len(html))
