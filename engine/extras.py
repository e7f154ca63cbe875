"""The optional parts of an installation."""

import sys
from importlib.util import find_spec

from engine.phrase import BadInput, Phrase, say

_MODULES: dict[str, tuple[str, ...]] = {
    "ocr": () if sys.platform == "linux" else ("xa11y",),  # OCR itself needs no extra.
    "mcp": ("mcp", "PIL"),
    "contracts": ("xdist",) if sys.platform == "linux" else (),  # For running cases side by side
    "loop": ("uv",),
    "remote": ("starlette", "uvicorn", "segno", "PIL"),
}


def absent() -> list[str]:
    return [extra for extra in _MODULES if lacking(extra)]


def lacking(extra: str) -> Phrase | None:
    """How to install it, unless it is there."""
    if all(find_spec(module) for module in _MODULES[extra]):
        return None
    return say(
        'That needs the {extra} extra. In the folder of holdcue\'s source, run: uv tool install ".[all]"', extra=extra
    )


def require(*extras: str) -> None:
    for advice in filter(None, map(lacking, extras)):
        raise BadInput(advice)
