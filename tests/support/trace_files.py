"""Trace files made from the pretend world."""

from ipc.trace import records

HEADER = records.Header("abc123", "0", "test")


def trace_bytes(*entries):
    return records.FIRST_LINE + b"".join(map(records.pack, (HEADER, *entries)))


def write_trace(path, entries):
    path.write_bytes(trace_bytes(*entries))
    return path
