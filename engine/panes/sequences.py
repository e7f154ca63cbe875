"""What a program says about itself in escape sequences, which tmux passes to a control client and then drops."""

import re
from typing import Literal

Status = Literal["", "working", "blocked", "done", "error"]

_SEQUENCE = re.compile(rb"\\033(?:\]7501;([!-\[\]-~]{0,200})\\0|\]9;4;(\d)|\[\?(?:\d+;)*2004(?:;\d+)*([hl]))")
"""As control mode writes them: program status, progress, and bracketed paste."""
_LONGEST = 220
_STATES: dict[bytes, Status] = {b"working": "working", b"blocked": "blocked", b"error": "error"}


class Sequences:
    def __init__(self) -> None:
        self.status: Status = ""
        self.shows_progress = False
        self.bracketed_paste: bool | None = None
        """None until the program has switched it."""
        self.has_worked = self.has_read_anew = False
        """Since `restart`: it has said so; and it has switched bracketed paste off and on, as a line editor does."""
        self._was_off = False
        self._rest = b""

    def restart(self) -> None:
        self.has_worked = self.has_read_anew = self._was_off = False
        self.status = "" if self.status == "error" else self.status

    def feed(self, output: bytes) -> None:
        """A sequence may come in two pieces."""
        data, end = self._rest + output, 0
        for found in _SEQUENCE.finditer(data):
            fields, progress, paste, end = *found.groups(), found.end()
            if paste:
                self.bracketed_paste = paste == b"h"
                self.has_read_anew |= self._was_off and self.bracketed_paste
                self._was_off |= not self.bracketed_paste
            elif progress:
                self.shows_progress = progress in (b"1", b"3")
            elif (state := re.search(rb"(?:^|:)state=(\w+)", fields)) and not re.search(rb"(^|:)id=", fields):
                # With an id it is about one task among several. An error stands until there is new work.
                status = _STATES.get(state[1], "done")
                self.status = self.status if (self.status, status) == ("error", "done") else status
                self.has_worked |= status == "working"
        self._rest = data[max(end, len(data) - _LONGEST) :]
