"""Which field a caption belongs to, going by where they are."""

from collections.abc import Sequence

from engine.geometry import Rect

_FARTHEST_ACROSS, _FARTHEST_DOWN = 15, 0.8
"""In heights of the caption. Any farther down, there is room for another caption."""


def field_beside(caption: Rect, fields: Sequence[Rect]) -> Rect | None:
    """The nearest to its right, or else right below it. None if the text is in a field itself, as a placeholder is."""
    middle, line = caption.centre, caption.height
    if any(each.contains(middle) for each in fields):
        return None
    right = [each for each in fields if each.y <= middle.y < each.bottom and middle.x < each.x]
    if (nearest := min(right, key=lambda each: each.x, default=None)) and (
        nearest.x - caption.right <= _FARTHEST_ACROSS * line
    ):
        return nearest
    below = (each for each in fields if middle.y < each.y <= caption.bottom + _FARTHEST_DOWN * line)
    return next((each for each in below if abs(each.x - caption.x) <= line), None)
