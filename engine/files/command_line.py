"""Commands and paths as people write them in files, where no shell reads them."""

import os
import shlex


def expanded(written: str) -> str:
    return os.path.expanduser(os.path.expandvars(written))  # noqa: PTH111 (It may be no path.)


def arguments_of(command: str) -> tuple[str, ...]:
    """Split at spaces outside quotes. A backslash is itself, for the sake of Windows. Raises ValueError."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return tuple(words)
