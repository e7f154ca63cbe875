"""How a command ends: its exit code, and its last word."""

import sys
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    """Nothing was clicked."""
    STOPPED = 3


FOR_OUTCOME = {"completed": Exit.DONE, "failed": Exit.FAILED, "stopped": Exit.STOPPED}


def tell(line: object) -> None:
    """One line on standard error."""
    from ui.text_format import printable

    print(f"holdcue: {printable(str(line))}", file=sys.stderr)
