"""What a copy of the page gave. Only the reply goes on the bus, so a trace has no other part of the page."""

from typing import Literal

from msgspec import Struct

Reading = Literal["whole", "partial", "unread"]


class PageCopy(Struct, frozen=True, omit_defaults=True):
    size: int = 0
    """In characters, and 0 if nothing was copied."""
    reply: str = ""
    """Only what follows the prompt counts as that."""
    partial: bool = False
    """The page has not drawn all of it."""
    ending: str = ""
    """If no reply was found in a selection back from the end, its last words."""
