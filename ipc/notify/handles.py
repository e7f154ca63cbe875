"""Keeping the URLs off the bus and out of traces. A handle stands for each, and one owner-only file has the URLs.

The file is what lets a run that is continued from its trace go on notifying.
"""

import re
import secrets
from collections.abc import Sequence

import filelock
import msgspec

from engine.job.summary import scheme_of
from ipc.paths import folder, write_whole

_HANDLE = re.compile(r"(\w+|\?)://hidden-[0-9a-f]{16}")
_MOST_KEPT = 200


def hide(urls: Sequence[str]) -> tuple[str, ...]:
    """Raises OSError."""
    with filelock.FileLock(folder("settings") / "notify-urls.lock", mode=0o600):
        handles = {url: handle for handle, url in _read().items()}
        for url in (each for each in urls if not _HANDLE.fullmatch(each)):  # Those in use go last, and so are kept.
            handles[url] = handles.pop(url, f"{scheme_of(url)}://hidden-{secrets.token_hex(8)}")
        kept = {handle: url for url, handle in list(handles.items())[-_MOST_KEPT:]}
        write_whole(folder("settings") / "notify-urls.json", msgspec.json.encode(kept))
    return tuple(handles.get(url, url) for url in urls)


def reveal(urls: Sequence[str]) -> tuple[str, ...]:
    """A handle that this machine does not know becomes an empty text."""
    kept = _read() if urls else {}
    return tuple(kept.get(url, "") if _HANDLE.fullmatch(url) else url for url in urls)


def _read() -> dict[str, str]:
    try:
        return msgspec.json.decode((folder("settings") / "notify-urls.json").read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
