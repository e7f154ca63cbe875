"""The pixels that came with a message. This is apart from the messages, which must not cost an import of numpy."""

from collections.abc import Callable
from typing import TypeVar

from engine.pixels.measures import Image
from engine.pixels.view import View
from ipc.messages.system import Envelope, Shot
from ipc.messages.tools import OcrRequest
from ipc.shared_frames import confirm, peek, take

_T = TypeVar("_T")


def view_of(envelope: Envelope) -> View:
    """Raises Lost."""
    picture = envelope.message
    assert isinstance(picture, Shot | OcrRequest)
    pixels = take(picture.loan) if picture.loan else envelope.pixels or b""
    return View(Image.from_bytes(pixels, picture.width, picture.height), picture.bounds)


def made_from(envelope: Envelope, make: Callable[[View], _T]) -> _T:
    """This spares a copy, so `make` must not keep the view. Raises Lost."""
    picture = envelope.message
    assert isinstance(picture, Shot)
    if picture.loan is None:
        return make(view_of(envelope))
    made = make(View(Image.from_bytes(peek(picture.loan), picture.width, picture.height), picture.bounds))
    confirm(picture.loan)
    return made
