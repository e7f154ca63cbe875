"""The fields that `--json` and `on_event` share."""

from datetime import datetime

from msgspec import structs

from engine.protocol.commands import ReplyRead, Troubles


def iso_time(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


def reply_json(reply: ReplyRead) -> dict[str, object]:
    return {"event": "reply", "index": reply.index, "text": reply.text, "reading": reply.reading}


def troubles_json(troubles: Troubles | None) -> dict[str, object]:
    """Nothing for a run without any."""
    return {verdict: list(numbers) for verdict, numbers in structs.asdict(troubles).items()} if troubles else {}
