"""What a process costs."""

from pathlib import Path


def spent(process):
    """Its CPU time, in ns."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{process.pid}/task").glob("*/schedstat"))
