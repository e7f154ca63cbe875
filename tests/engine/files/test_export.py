import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.files import jobs
from engine.files.export import SUFFIXES, export
from engine.job.model import Job, sendable
from engine.phrase import BadInput

PLAIN = ("第一条\n- 第二行", "=1+1", "'quoted', \"twice\"; or\tnot", "```\n---\n```", "prompt")


def round_trip(folder, job, suffix):
    (path := folder / f"out{suffix}").write_bytes(export(job, suffix))
    return jobs.load(path).job


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_ordinary_messages_read_back_from_every_format(tmp_path, suffix):
    assert round_trip(tmp_path, Job(PLAIN), suffix).messages == PLAIN


@given(st.lists(st.text("a-`\n\r \t,\"'=", max_size=8), min_size=1, max_size=3), st.sampled_from(SUFFIXES))
def test_an_export_is_exact_or_refused(tmp_path, texts, suffix):
    if messages := sendable(texts):
        with contextlib.suppress(BadInput):
            assert round_trip(tmp_path, Job(messages), suffix).messages == messages


def test_a_spreadsheet_gets_no_formula():
    assert export(Job(("=cmd()", " @x", "safe")), ".csv").decode("utf-8-sig").split()[2:] == [
        '"\'=cmd()"',
        "\"'",
        '@x"',
        '"safe"',
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "guard = false\non_event = '\"C:\\my tools\\tell\" --loud'",
        "[hold]\nGuard = false\non_event = ['C:\\my tools\\tell', '--loud']",
    ],
)
def test_guard_and_on_event_may_stand_anywhere(tmp_path, lines):
    (tmp_path / "j.toml").write_text(f"messages = ['a']\n{lines}")
    assert jobs.load(tmp_path / "j.toml").job == Job(("a",), guard=False, on_event=("C:\\my tools\\tell", "--loud"))
