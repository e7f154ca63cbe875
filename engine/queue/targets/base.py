"""What `delivery.py` asks of a target, in the order that it asks.

The pauses are what real pages need. Without them the paste key overtakes the click before it, a
page that enables Send one frame late swallows the click, and a pointer that moves straight after a
click loses it.
"""

from typing import Protocol

from engine.queue.outgoing_text import OutgoingText

LOOK_EVERY_S = 0.05


class InputTarget(Protocol):
    async def focus(self, text: OutgoingText) -> None: ...

    async def check_empty(self, text: OutgoingText) -> None: ...

    async def paste(self, text: OutgoingText) -> None:
        """It ends with its one gesture. Up to that gesture, every step may be done again."""

    async def check_contents(self, text: OutgoingText) -> None: ...

    async def send(self, text: OutgoingText) -> None:
        """It ends with its one gesture."""

    async def seems_filled(self) -> bool:
        """After a reply: whether the pixels suggest that the paste is in the box. It makes no gesture."""
