"""rapidocr, set up for screens: text is level, and is neither enlarged nor shrunk before it is looked for."""

import hashlib
import os
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.geometry import Rect
from engine.locating.lines import Line
from engine.locating.matching import plain
from engine.pixels.changes import eventful, labels_in
from engine.pixels.measures import Image, Pixels
from engine.pixels.underline import without_underline

FAINTEST = 0.5
"""The confidence below which a line is taken to be no text."""
_REMEMBERED_LINES = 4000
_BLOCK = 32
"""The detector works in these, and would stretch a picture to fit."""


class Ocr:
    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        models = Path(rapidocr.__file__).with_name("models")
        # With the paths of the models in its wheel, it never downloads.
        settings = {f"{kind}.model_path": str(max(models.glob(f"*_{kind.lower()}_*.onnx"))) for kind in ("Det", "Rec")}
        self._engine = rapidocr.RapidOCR(
            params={
                **settings,
                "Global.log_level": "critical",
                "Global.use_cls": False,
                "Det.limit_type": "max",
                "Det.limit_side_len": 8192,
                "Rec.rec_batch_num": 1,
                "Rec.rec_img_shape": [3, 48, 48],
            }
        )
        self._read: OrderedDict[bytes, Line | None] = OrderedDict()

    def boxes(self, bgra: Pixels) -> list[Rect]:
        """Of each label. Empty stretches are cut out, or the detector would miss text in a near-empty picture."""
        rows, columns = eventful(bgra, _BLOCK)
        if 2 * len(rows) * len(columns) > bgra[..., 0].size:  # A fuller one reads a little better whole.
            rows, columns = np.arange(bgra.shape[0]), np.arange(bgra.shape[1])
        spare = ((0, -len(rows) % _BLOCK), (0, -len(columns) % _BLOCK), (0, 0))
        padded = np.pad(bgra[rows][:, columns, :3], spare, mode="edge")
        found = self._engine._load_det_model()(padded).boxes
        labels = []
        for corners in () if found is None else found:
            across, down = np.array([corners.min(axis=0), corners.max(axis=0)], np.intp).T
            left, right = columns.take(across, mode="clip").tolist()
            top, bottom = rows.take(down, mode="clip").tolist()
            grey = Image(bgra[top : bottom + 1, left : right + 1]).grey
            labels += [Rect(left + each.x, top, each.width, each.height) for each in labels_in(grey)]
        return labels

    def line(self, bgra: Pixels, box: Rect) -> Line | None:
        """A label that has only moved, as in scrolling, is not read again."""
        crop = np.ascontiguousarray(bgra[box.y : box.bottom, box.x : box.right, :3])
        key = hashlib.blake2b(crop.data, digest_size=16, salt=b"%d" % box.width).digest()
        if key not in self._read:
            line = self._recognise(crop, box)
            # Not in Chinese, where a stroke may lie just so.
            if line and line.text.isascii() and (cleaned := without_underline(crop)) is not None:
                line = self._recognise(cleaned, box) or line
            self._read[key] = line
            if len(self._read) > _REMEMBERED_LINES:
                self._read.popitem(last=False)
        self._read.move_to_end(key)
        line = self._read[key]
        return line and replace(line, box=box)

    def _recognise(self, crop: Pixels, box: Rect) -> Line | None:
        from rapidocr.ch_ppocr_rec import TextRecInput

        result = self._engine._load_rec_model()(TextRecInput(img=crop, return_word_box=True))
        text, confidence, words = result.txts[0].strip(), float(result.scores[0]), result.word_results[0]
        if not text or confidence < FAINTEST:
            return None
        # It gives a column for every character but spaces.
        columns = iter(column for word in words.word_cols for column in word)
        characters, middles, middle = "", [], 0
        for character in text:
            if not character.isspace():
                middle = round((next(columns, words.line_txt_len) + 0.5) * box.width / words.line_txt_len)
            characters += (written := plain(character))
            middles += [min(middle + character.isspace() * box.height // 2, box.width)] * len(written)
        return Line(characters, box, confidence, tuple(middles))
