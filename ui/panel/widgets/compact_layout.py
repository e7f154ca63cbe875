"""The measures of the compact layout, at 100%."""

from ui.widgets.canvas import Box

WIDTH, HEIGHT = 372, 484
AUTO_HEIGHT = 340
"""Of a run under `auto`, which must leave the box in sight wherever that goes."""
EDGE = 14
INNER = WIDTH - 2 * EDGE
_GAP = 6


def row(y: float, height: float, count: int) -> list[Box]:
    """Equal boxes across the page."""
    width = (INNER - _GAP * (count - 1)) / count
    return [(EDGE + place * (width + _GAP), y, width, height) for place in range(count)]
