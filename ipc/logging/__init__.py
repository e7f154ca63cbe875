"""structlog in every process. Entries travel over the bus, so the supervisor alone writes the file.

A file that every process locked and wrote would let one frozen process hold up the rest. structlog is loaded at a
process's first use of `logger`, since some never use it and it costs each several megabytes.
"""

import importlib
import sys
import time
from collections.abc import Callable, MutableMapping
from types import ModuleType
from typing import Any

from engine.phrase import Phrase
from engine.protocol.base import Level
from ipc.messages.system import Log


class _Logger:
    def __init__(self) -> None:
        self.to: tuple[str, Callable[[Log], None]] | None = None
        self._real: Any = None

    def __getattr__(self, level: str) -> Any:
        if self._real is None:
            structlog = _import_structlog()
            steps: list[Any] = [structlog.processors.add_log_level, structlog.processors.format_exc_info, self._to_bus]
            self._real = structlog.wrap_logger(structlog.ReturnLogger(), steps, cache_logger_on_first_use=True)
        return getattr(self._real, level)

    def _to_bus(self, _: Any, __: str, entry: MutableMapping[str, Any]) -> str:
        event, level = entry.pop("event"), entry.pop("level")
        log(Phrase(event, {key: str(value) for key, value in entry.items()}), level)
        return ""


def _import_structlog() -> ModuleType:
    """It would load rich for a console that we do not use, at more than its own cost, so that is hidden meanwhile."""
    modules: dict[str, Any] = sys.modules
    hidden = [name for name in ("rich", "rich.traceback") if modules.setdefault(name, None) is None]
    try:
        return importlib.import_module("structlog")
    finally:
        for name in hidden:
            modules.pop(name, None)


logger = _Logger()


def log(phrase: Phrase, level: Level = "info") -> None:
    """A phrase has nothing for structlog to fill in or format."""
    if logger.to:
        logger.to[1](Log(level, logger.to[0], time.time(), phrase))


def start_logging(actor: str, send: Callable[[Log], None]) -> None:
    logger.to = (actor, send)
