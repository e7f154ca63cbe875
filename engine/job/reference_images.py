"""The ROI's looks, as a job or a trace keeps them."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.geometry import Roi

MOST_PIXELS = 2**16
"""A larger ROI is thinned to this."""
MOST_IDLE = 6


class ReferenceImage(Struct, frozen=True):
    width: Annotated[int, Meta(ge=1, le=MOST_PIXELS)]
    height: Annotated[int, Meta(ge=1, le=MOST_PIXELS)]
    rgb_zlib: Annotated[bytes, Meta(max_length=4 * MOST_PIXELS)]


class ReferenceImages(Struct, frozen=True, omit_defaults=True):
    roi: Roi
    """They say nothing about any other ROI."""
    idle: Annotated[tuple[ReferenceImage, ...], Meta(max_length=MOST_IDLE)] = ()
    """More than one, as the focus can put a ring in the ROI."""
    busy: ReferenceImage | None = None
    armed: ReferenceImage | None = None
    """With text in the box, on an occasion when Send then worked."""
