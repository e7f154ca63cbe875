"""The base of everything that travels on the bus."""

from typing import Literal

from msgspec import Struct

Level = Literal["debug", "info", "warning", "error"]
Outcome = Literal["completed", "stopped", "failed"]


class BusMessage(Struct, frozen=True, tag_field="type"):
    """On the wire and in traces, a map whose `type` is the class's tag. A released tag never changes."""
