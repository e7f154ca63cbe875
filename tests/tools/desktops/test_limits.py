"""Limits on a private desktop's app."""

import subprocess
import sys

import pytest

from tools.desktops import limits


@pytest.mark.skipif(sys.platform != "linux", reason="private desktops need Linux")
def test_with_no_cgroup_to_be_had_a_hog_is_still_held_and_that_is_said(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    with limits.confined("x", limits.Limits(limits.parse_memory("0.2 GiB"), 1)) as (prefix, said, _):
        result = subprocess.run([*prefix, sys.executable, "-c", "b'x' * 2**29"], capture_output=True)
    assert b"MemoryError" in result.stderr and said.startswith("204 MB for each process")
