"""Short forms of messages and states, for terminals and scripts."""

import re
import time

from engine.loop.messages import LoopStatus
from engine.protocol.commands import Status
from ipc.json_fields import iso_time, why_paused


def printable(text: str) -> str:
    """Text that cannot drive the terminal. Prompts and window titles may hold escape codes."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def first_line(message: str, width: int = 70) -> str:
    line = " ".join(message[: 4 * width].split())
    return printable(line if len(line) <= width else f"{line[: width - 1]}…")


def status_json(status: Status | LoopStatus) -> dict[str, object]:
    if isinstance(status, LoopStatus):
        loop = {key: getattr(status, key) for key in ("goal", "calls", "recoveries", "cost", "seconds")}
        reason: dict[str, object] = {"reason": str(status.reason)} if status.reason else {}
        reason |= why_paused(status) if status.reason and status.paused else {}
        return {"state": status.state, "index": status.cycle, "total": status.last_cycle, "loop": loop, **reason}
    why = {"reason": str(status.reason), "paused_by": status.cause} if status.reason else {}
    why |= {"resumes_at": iso_time(status.resumes_at)} if status.resumes_at else {}
    return {"state": status.state.value, "index": status.index, "total": status.total, **why}


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def clock(at: float) -> str:
    return time.strftime("%H:%M:%S", time.localtime(at))
