"""Logging, in a fresh process."""

import subprocess
import sys

SCRIPT = """
import sys
from ipc.logging import logger
logger.info("first")
print("structlog" in sys.modules, "rich" in sys.modules)
import rich.traceback
"""


def test_it_neither_loads_rich_nor_breaks_it():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == ["True", "False"]
