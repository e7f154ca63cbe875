"""Noticing that a loop goes round and round, though nothing fails.

A cycle is stale if it did and saw nothing new, or if it had the goal and the failing check of the two before it.
"""

import hashlib
import re

from engine.loop.checkpoint import Checkpoint
from engine.loop.messages import Cycle

STALE_CYCLES = 2
_MOST_MARKS = 2000
_NOISE = re.compile(r"\d+\.\d+ ?m?s\b|\d\d:\d\d:\d\d\S*|0x[0-9a-f]+|\bpid \d+|/tmp/\S+|\s+")
"""What differs between two runs of one command."""


def note_cycle(state: Checkpoint, goal: str, outcome: str) -> bool:
    """Call at the end of a cycle. Returns whether the loop is repeating itself."""
    marks = {_mark(each.tool, each.summary, each.result or "") for each in state.calls} | {_mark(state.verification)}
    if not state.calls:  # The user's own agent shows its work only in the files.
        marks.add(_mark(state.tree or state.report))
    stand = _mark(goal.casefold(), state.verification) if state.verified is False else ""
    stuck = bool(stand) and state.stands[-2:] == [stand, stand]
    state.stale = state.stale + 1 if stuck or marks <= set(state.marks) else 0
    state.marks = [*state.marks, *sorted(marks - set(state.marks))][-_MOST_MARKS:]
    state.stands = [*state.stands, stand][-2:]
    state.lately = [*state.lately, Cycle(state.cycle, goal[:500], outcome[:500])][-STALE_CYCLES - 1 :]
    if repeating := state.stale >= STALE_CYCLES:
        state.stale = 0
    return repeating


def _mark(*texts: str) -> str:
    return hashlib.sha256(_NOISE.sub("", "\0".join(texts)).encode(errors="replace")).hexdigest()[:10]
