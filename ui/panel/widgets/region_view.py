"""The reference and the live ROI side by side, and the plot of diff against the threshold."""

from collections.abc import Sequence

import dearpygui.dearpygui as dpg
import numpy as np

from engine.pixels.measures import circle
from engine.protocol.commands import Sample, State
from ipc.messages.system import Picture
from ipc.run_state import RunState
from ui.i18n import Translator
from ui.widgets.canvas import Box, Canvas
from ui.widgets.theme import ACCENT, DIM, FAINT, GOOD, LINE, WARN, WELL

_PLOTTED = 40
_TILE = 64


class RegionView:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._side = canvas.theme.px(_TILE - 8)
        self._pictures: dict[str, Picture | None] = {}
        self._plotted: object = None
        self._followed_up = False
        with dpg.texture_registry():
            blank = self._texture(None, False)
            self._textures = {
                slot: dpg.add_dynamic_texture(self._side, self._side, blank) for slot in ("reference", "live")
            }

    def draw(self, parent: str, x: float, y: float, width: float, run_state: RunState, words: Translator) -> None:
        canvas = self._canvas
        target = run_state.started.job.target if run_state.started else None
        rule = run_state.started.job.hold.rule if run_state.started else "change"
        reference = words("When idle") if rule == "ready" else words("Reference")
        changed = False
        for place, (slot, caption) in enumerate((("reference", reference), ("live", words("Live")))):
            left = x + place * (_TILE + 6)
            canvas.text(f"{slot}.caption", parent, left, y, caption, colour=FAINT, size="small")
            tile = canvas.pane(slot, parent, (left, y + 20, _TILE, _TILE), "well")

            def make(tag: str, parent: str, slot: str = slot) -> None:
                dpg.add_image(self._textures[slot], tag=tag, parent=parent)

            canvas.widget(make, f"{slot}.image", tile, (4, 4, 0, 0))
            if (picture := run_state.pictures.get(slot)) != self._pictures.get(slot):
                self._pictures[slot], changed = picture, True
                dpg.set_value(
                    self._textures[slot],
                    self._texture(picture, bool(target and target.roi and target.roi.shape == "circle")),
                )
        # A texture changes a frame late. Only one frame is added for that, or quick samples would leave no rest.
        self._followed_up = changed and not self._followed_up
        canvas.unfinished |= self._followed_up
        left = x + 2 * (_TILE + 6)
        last = run_state.samples[-1] if run_state.samples else None
        caption = words("Diff {diff}", diff=f"{last.diff:.4f}" if last else "-")
        canvas.text("plot.caption", parent, left, y, caption, colour=FAINT, size="small")
        if last and last.look and run_state.status.state in (State.COOLING, State.WAITING_HOLD):
            colour = GOOD if last.look in ("idle", "still") else FAINT
            seen = words("{look} for {seconds} s", look=words.look(last.look), seconds=f"{last.held_s:.0f}")
            canvas.text("plot.hits", parent, x + width, y, seen, colour=colour, size="small", right=True)
        elif run_state.started and run_state.running and rule == "change":
            hits = words(
                "Hits {hits}/{needed}", hits=run_state.status.hold_hits, needed=run_state.started.job.hold.hits
            )
            colour = GOOD if run_state.status.hold_hits else DIM
            canvas.text("plot.hits", parent, x + width, y, hits, colour=colour, size="small", right=True)
        self._draw_plot(
            parent,
            (left, y + 20, x + width - left, _TILE),
            list(run_state.samples)[-_PLOTTED:],
            run_state.status.threshold if rule == "change" else 0,
        )

    def _texture(self, picture: Picture | None, round_: bool) -> np.ndarray:
        """The picture scaled to fit a square, on the well's colour."""
        side = self._side
        square = np.full((side, side, 4), (*WELL, 255), np.uint8)
        if picture and len(picture.rgb) == picture.width * picture.height * 3 > 0:
            rgb = np.frombuffer(picture.rgb, np.uint8).reshape(picture.height, picture.width, 3)
            if round_:
                rgb = np.where(circle(picture.height, picture.width)[..., None], rgb, np.array(WELL, np.uint8))
            zoom = side / max(picture.width, picture.height)
            zoom = int(zoom) or zoom  # Whole steps keep enlarged pixels even.
            height, width = max(int(picture.height * zoom), 1), max(int(picture.width * zoom), 1)
            rows, columns = np.arange(height) * picture.height // height, np.arange(width) * picture.width // width
            top, left = (side - height) // 2, (side - width) // 2
            square[top : top + height, left : left + width, :3] = rgb[np.ix_(rows, columns)]
        return (square.astype(np.float32) / 255).ravel()

    def _draw_plot(self, parent: str, box: Box, samples: Sequence[Sample], threshold: float) -> None:
        canvas, px = self._canvas, self._canvas.theme.px
        pane = canvas.pane("plot", parent, box, "well")
        if self._plotted == (plotted := (box, samples, threshold)):
            return
        self._plotted = plotted
        dpg.delete_item(pane, children_only=True)
        width, height = px(box[2] - 20), px(box[3] - 16)
        with dpg.drawlist(width, height, parent=pane):
            # A square root keeps a threshold of 0.02 clear of the floor beside a diff of 0.3.
            ceiling = max([threshold * 4, 0.01, *(sample.diff for sample in samples)]) ** 0.5

            def level(value: float) -> float:
                return float(height - px(3) - max(value, 0) ** 0.5 / ceiling * (height - px(6)))

            step = (width - px(6)) / (_PLOTTED - 1)
            points = [(px(3) + place * step, level(sample.diff)) for place, sample in enumerate(samples)]
            for dash in range(0, width if threshold else 0, px(8)):
                dpg.draw_line((dash, level(threshold)), (dash + px(4), level(threshold)), color=WARN)
            for place in range(1, len(samples)):
                if samples[place].index == samples[place - 1].index:
                    dpg.draw_line(points[place - 1], points[place], color=ACCENT, thickness=px(1.5))
                else:
                    between = points[place][0] - step / 2
                    dpg.draw_line((between, 0), (between, height), color=LINE)
            for point, sample in zip(points, samples, strict=True):
                counts = sample.diff >= sample.threshold if sample.threshold else sample.look in ("idle", "still")
                colour = GOOD if counts else ACCENT
                dpg.draw_circle(point, px(2), color=colour, fill=colour)
