"""Commands and paths as people write them in files, where no shell reads them."""

import os
import re
import shlex
from collections.abc import Mapping


def expanded(written: str, env: Mapping[str, str] | None = None) -> str:
    """The variables of `env` come before those of this process."""
    written = re.sub(r"\$(\w+)|\$\{(\w+)\}", lambda name: (env or {}).get(name[1] or name[2], name[0]), written)
    return os.path.expanduser(os.path.expandvars(written))  # noqa: PTH111 (It may be no path.)


def arguments_of(command: str) -> tuple[str, ...]:
    """Split at spaces outside quotes. A backslash is itself, for the sake of Windows. Raises ValueError."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return tuple(words)
