"""The fields that `--json` and `on_event` share."""

from datetime import datetime

from msgspec import structs

from engine.loop.messages import LoopStatus
from engine.protocol.commands import ReplyRead, Status, Troubles


def iso_time(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


def why_paused(status: Status | LoopStatus) -> dict[str, object]:
    return {"paused_by": status.cause} | ({"resumes_at": iso_time(status.resumes_at)} if status.resumes_at else {})


def reply_json(reply: ReplyRead) -> dict[str, object]:
    return {"event": "reply", "index": reply.index, "text": reply.text, "reading": reply.reading}


def troubles_json(troubles: Troubles | None) -> dict[str, object]:
    """Nothing for a run without any."""
    return {verdict: list(numbers) for verdict, numbers in structs.asdict(troubles).items()} if troubles else {}
