"""Choosing one of several matches, or declining to."""

import math
from collections.abc import Sequence

from engine.geometry import Point
from engine.locating.lines import in_reading_order
from engine.locating.matching import Match

READS_WELL = 0.8
CLEARLY_HIGHER = 0.15
CLEARLY_NEARER_PX = 3
"""Recognition does not place a label more exactly than this."""


def choose(matches: Sequence[Match], near: Point | None = None, occurrence: int | None = None) -> Match | None:
    """None unless one stands out. `rivals` then says among which."""
    best = rivals(matches)
    if occurrence:
        return best[occurrence - 1] if occurrence <= len(best) else None
    if near and best:
        first, *rest = sorted(best, key=lambda match: distance(match, near))
        return None if rest and distance(rest[0], near) - distance(first, near) < CLEARLY_NEARER_PX else first
    if not best or any(match.fit == "other" for match in best):
        return None
    first, *rest = sorted(best, key=lambda match: -match.confidence)
    if rest and (rest[0].confidence >= READS_WELL or first.confidence - rest[0].confidence < CLEARLY_HIGHER):
        return None
    return first


def rivals(matches: Sequence[Match]) -> list[Match]:
    """Those that `near` and `occurrence` choose among, in reading order."""
    whole = [match for match in matches if match.fit == "whole"]
    return in_reading_order(whole or matches, lambda match: match.box)


def distance(match: Match, point: Point) -> float:
    centre = match.box.centre
    return math.hypot(centre.x - point.x, centre.y - point.y)
