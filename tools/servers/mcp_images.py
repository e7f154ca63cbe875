"""A screenshot, made small enough for a model and for its client."""

import io
import math

from PIL import Image

LONGEST_SIDE_PX = 1568
MOST_PIXELS = 1_150_000
"""Above these a model's own service shrinks an image, and then the model's coordinates are neither ours nor its."""
MOST_BYTES = 600_000
"""As base64 and with the answer's text, that is under the 1 MB that Claude Desktop takes."""
_QUALITIES = (88, 75, 55, 35, 15)


def fitted(png: bytes, width: int, height: int) -> tuple[bytes, str, int, int]:
    """With its media type and its size. Only a picture that is too large as a PNG, such as a photo, becomes a JPEG."""
    scale = min(LONGEST_SIDE_PX / max(width, height), math.sqrt(MOST_PIXELS / (width * height)))
    image: Image.Image = Image.open(io.BytesIO(png))
    data, kind = png, "PNG"
    if scale < 1:
        size = (across := max(int(width * scale), 1), max(int(height * across / width), 1))
        data = _saved(image := image.resize(size, Image.Resampling.LANCZOS), kind, compress_level=3)
    for quality in _QUALITIES:
        if len(data) > MOST_BYTES:
            data = _saved(image.convert("RGB"), kind := "JPEG", quality=quality)
    return data, f"image/{kind.lower()}", *image.size


def _saved(image: Image.Image, kind: str, **options: int) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
