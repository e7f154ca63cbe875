"""The small steps that an operation is made of. The fence is checked between any two."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.geometry import Point
from engine.keys import Button

LONGEST_HOLD_S = 60.0
MOST_TYPED_CHARS = 3000


class _Stroke(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class Aim(_Stroke, frozen=True, tag="aim"):
    at: Point


class ButtonDown(_Stroke, frozen=True, tag="button_down"):
    button: Button
    nth: int = 1


class ButtonUp(_Stroke, frozen=True, tag="button_up"):
    button: Button


class KeysDown(_Stroke, frozen=True, tag="keys_down"):
    keys: tuple[str, ...]


class KeysUp(_Stroke, frozen=True, tag="keys_up"):
    keys: tuple[str, ...]


class ScrollNotch(_Stroke, frozen=True, tag="notch"):
    up: bool
    sideways: bool = False
    """Up is then to the left."""


class Wait(_Stroke, frozen=True, tag="rest"):
    seconds: Annotated[float, Meta(ge=0, le=LONGEST_HOLD_S)]


class PasteText(_Stroke, frozen=True, tag="paste_text"):
    text: str
    keys: tuple[str, ...] = ()
    """In place of the system's usual chord."""


class TypeText(_Stroke, frozen=True, tag="type_text"):
    text: Annotated[str, Meta(max_length=MOST_TYPED_CHARS)]


class Raise(_Stroke, frozen=True, tag="raise"):
    """Bring the operation's window to the front."""


Stroke = Aim | ButtonDown | ButtonUp | KeysDown | KeysUp | ScrollNotch | Wait | PasteText | TypeText | Raise
