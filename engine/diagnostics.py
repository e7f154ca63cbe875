"""What a check of the machine found."""

from typing import Literal

from msgspec import Struct

from engine.phrase import Phrase


class Finding(Struct, frozen=True):
    name: str
    verdict: Literal["ok", "warning", "failed"]
    """Failed means that a run could not work."""
    detail: Phrase
    """Unless all is well, it includes the fix."""


class Permission(Struct, frozen=True):
    """One that the system has not granted."""

    name: str
    app: str
    """The program that it must be granted to."""
