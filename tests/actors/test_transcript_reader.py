"""Reading a transcript with the real OCR."""

import sys

import numpy as np
import pytest
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from actors.locator.ocr import Ocr
from actors.locator.transcript_reader import TranscriptReader
from engine.geometry import Point, Rect
from engine.notices.model import TailQuery
from engine.notices.wordings import Wordings
from engine.pixels.measures import Image
from engine.pixels.view import View
from ipc.paths import wordings_file
from ui.widgets.fonts import system_font


@pytest.mark.skipif(sys.platform != "linux", reason="once is enough")
def test_on_a_retina_display_small_chinese_is_read_from_all_its_pixels():
    reply = "警戒麓藏魔鬼的瀑布爆露餐霸，覆盖翻译器。"
    draw = ImageDraw.Draw(picture := Picture.new("RGBA", (1200, 600), "white"))
    for y, line in ((200, "Tell me a story"), (260, reply)):
        draw.text((40, y), line, "black", ImageFont.truetype(str(system_font()), 17))
    view = View(Image(np.array(picture)), Rect(0, 0, 600, 300))
    query = TailQuery(Point(100, 280), "Tell me a story", "reply", terminal=True)
    assert reply[:13] in TranscriptReader(Ocr(), Wordings(wordings_file())).read(view, query).text
