"""The events that `--json` prints."""

import json
from pathlib import Path
from typing import TextIO

from engine.loop.messages import FileWritten, LoopStatus, Recovered
from engine.protocol.base import BusMessage
from engine.protocol.commands import Finished, ReplyRead, Sample, Status
from ipc.json_fields import reply_json, troubles_json
from ui.text_format import status_json


class JsonEvents:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._state = status_json(Status())
        self._cycle: tuple[object, ...] = ()

    def show(self, message: BusMessage) -> None:
        match message:
            case Status() if (state := status_json(message)) != self._state:
                self._state = state
                self._write({"event": "state", **state})
            case LoopStatus(outcome=None) if (now := (message.state, message.cycle, message.reason)) != self._cycle:
                self._cycle = now
                self._write({"event": "state", **status_json(message)})
            case Recovered(cycle, cause, detail, latency_ms):
                self._write(
                    {"event": "recovery", "cycle": cycle, "cause": cause, "detail": detail, "latency_ms": latency_ms}
                )
            case FileWritten(cycle, kind, name):
                self._write({"event": "file", "cycle": cycle, "kind": kind, "name": name})
            case ReplyRead():
                self._write(reply_json(message))
            case Sample():
                look = {"look": message.look, "held_s": message.held_s} if message.look else {}
                self._write({"event": "sample", "diff": round(message.diff, 6), "hold_hits": message.hold_hits} | look)
            case Finished(outcome, reason) | LoopStatus(outcome=outcome, reason=reason) if outcome:
                self._write(
                    {"event": "done", "outcome": outcome}
                    | ({"reason": str(reason)} if reason else {})
                    | ({"exhausted": message.exhausted} if isinstance(message, LoopStatus) else {})
                    | (troubles_json(message.troubles) if isinstance(message, Finished) else {})
                )

    def show_job(self, number: int, total: int, file: Path) -> None:
        """Where there are several."""
        self._write({"event": "job", "index": number, "total": total, "file": str(file)})

    def _write(self, event: dict[str, object]) -> None:
        print(json.dumps(event), file=self._stream, flush=True)
