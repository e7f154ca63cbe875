import os
import zlib

import pytest

from engine.phrase import BadInput
from engine.protocol.commands import State
from ipc.trace import records, store
from ipc.trace.reader import Trace
from tests.support.scheduler_world import World
from tests.support.trace_files import HEADER, trace_bytes

TAPE = World().start("一" * 5000, "two").until(State.WAITING_HOLD).tape
WHOLE = trace_bytes(*TAPE)


def read(tmp_path, data):
    (tmp_path / "t").write_bytes(data)
    with Trace(tmp_path / "t") as trace:
        return list(trace.read()), trace.cut


def record(body, flags=0, length=None):
    lead = records.LEAD.pack(len(body) if length is None else length, flags, zlib.crc32(body))
    return lead + records.checksum(lead) + body


def test_a_trace_reads_back_as_written(tmp_path):
    assert read(tmp_path, WHOLE) == ([HEADER, *TAPE], False)


@pytest.mark.parametrize("tail", [b"", bytes(5000)], ids=["cut", "zeros after a power cut"])
def test_a_trace_cut_anywhere_opens_up_to_the_cut(tmp_path, tail):
    whole = len(trace_bytes(*TAPE[:-1]))
    for end in range(whole + 1, len(WHOLE)):
        assert read(tmp_path, WHOLE[:end] + tail) == ([HEADER, *TAPE[:-1]], True)


def test_no_changed_byte_goes_unnoticed(tmp_path):
    data = trace_bytes(*TAPE[:1], *TAPE[-3:])
    for place in range(len(data)):
        with pytest.raises(BadInput):
            read(tmp_path, data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not a holdcue trace"),
        (b"\x89PNG\r\n", "not a holdcue trace"),
        (WHOLE.replace(b"trace 1\n", b"trace 2\n", 1), "newer holdcue"),
        (records.FIRST_LINE, "holds nothing"),
        (trace_bytes() + record(b"", length=2**31), "a record is over"),
        (trace_bytes() + record(b"\x91" * 100_000), "damaged at byte"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_good_trace_is_refused(tmp_path, data, reason):
    with pytest.raises(BadInput, match=reason):
        read(tmp_path, data)


def test_an_oversized_file_and_a_compression_bomb_are_refused(tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="over 160 MB"):
        read(tmp_path, trace_bytes() + record(zlib.compress(bytes(200 * 2**20), 1), records.Flag.COMPRESSED))
    monkeypatch.setattr(records, "MAX_FILE_BYTES", 100)
    with pytest.raises(BadInput, match="over the limit"):
        read(tmp_path, WHOLE)


def test_old_traces_are_pruned_but_never_an_unfinished_one(monkeypatch):
    monkeypatch.setenv("HOLDCUE_TRACES_MB", "1")
    for age, name in enumerate(["new", "fits", "old", "unfinished", "older"]):
        (path := store.path_of(name)).write_bytes(bytes(400_000))
        os.utime(path, (1000 - age, 1000 - age))
    store.mark_unfinished(store.path_of("unfinished"))
    store.prune()
    assert [path.stem for path in store.newest_first()] == ["new", "fits", "unfinished"]


def test_a_name_from_the_bus_cannot_leave_the_folder():
    with pytest.raises(BadInput):
        store.path_of("../drafts/draft-1")
