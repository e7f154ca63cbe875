"""Trying again until a timeout."""

import time
from collections.abc import Iterator

from tools.toolkit.client import ToolClient

_LOOK_EVERY_S = 0.1
_RENEW_EVERY_S = 10.0


def tries(client: ToolClient, seconds: float) -> Iterator[bool]:
    """For each try, whether it is the last. That one begins after the time is up, however slow the others were."""
    renewed = began = time.monotonic()
    while (left := began + seconds - time.monotonic()) > 0:
        yield False
        client.sleep(min(_LOOK_EVERY_S, left))
        if time.monotonic() - renewed > _RENEW_EVERY_S:  # A claim lapses when it is not used.
            client.operate([])
            renewed = time.monotonic()
    yield True
