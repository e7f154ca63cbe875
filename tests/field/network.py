"""Cutting the apps off from every network but loopback."""

import ctypes
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

_CLONE_NEWNET = 0x40000000


@contextmanager
def only_loopback():
    """Holds for this thread, and the threads and processes that it starts. X is still reached, by its socket file."""
    libc = ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open("rb") as outside:
        if libc.unshare(_CLONE_NEWNET):
            reason = f"no network namespace can be made ({os.strerror(ctypes.get_errno())}): see docs/testing.md"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), _CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
