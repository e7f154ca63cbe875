"""Writing PNG."""

import io
import zlib

import numpy as np
import PIL.Image
import pytest

from engine.pixels import png
from engine.pixels.measures import Image


@pytest.mark.parametrize("size", [(1, 1), (700, 613)])
def test_a_png_of_several_strips_reads_back_exactly(size):
    pixels = np.random.default_rng(2).integers(0, 256, (*size, 4), dtype=np.uint8)
    data = png.encode(Image(pixels))
    assert np.array_equal(np.asarray(PIL.Image.open(io.BytesIO(data))), pixels[..., 2::-1])
    chunks, at = [], 8
    while at < len(data):
        length = int.from_bytes(data[at : at + 4])
        chunks += [data[at + 8 : at + 8 + length]] * (data[at + 4 : at + 8] == b"IDAT")
        at += length + 12
    assert len(zlib.decompress(b"".join(chunks))) == size[0] * (1 + 3 * size[1])  # Pillow ignores the checksum.
