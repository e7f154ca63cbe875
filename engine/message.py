"""The base of everything that travels on the bus."""

import re
from typing import Literal

from msgspec import Struct

Level = Literal["debug", "info", "warning", "error"]
Outcome = Literal["completed", "stopped", "failed"]


def wire_name(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class BusMessage(Struct, frozen=True, tag_field="type", tag=wire_name):
    """On the wire, a map whose `type` is the class's name in snake case."""
