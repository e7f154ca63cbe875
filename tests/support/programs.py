"""Programs that only some tests need."""

import os
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".cache"


def installed(name, path):
    """Where scripts/test has put it. Without it a test is skipped, except in CI."""
    if not (TOOLS / path).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed: see docs/testing.md")
    return str(TOOLS / path)
