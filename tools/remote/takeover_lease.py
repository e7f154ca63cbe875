"""A phone's hold on the controls. It lapses when the phone is no longer heard from."""

import contextlib
import threading
import time
from collections.abc import Callable

from engine.errors import Code, Failure
from engine.phrase import Problem, say
from engine.toolkit import stroke_plan
from engine.toolkit.parsing import parse
from engine.toolkit.requests import OperateRequest
from engine.toolkit.unused_fields import UnusedFields
from tools.toolkit.client import ToolClient
from tools.toolkit.coordinates import on_screen

SILENT_S = 8.0


class TakeoverLease:
    def __init__(self, new_desk: Callable[[], ToolClient]) -> None:
        self.holder: str | None = None
        """The id of its pass."""
        self._new_desk, self._lock = new_desk, threading.Lock()
        self._client: ToolClient | None = None
        self._heard = 0.0

    def renew(self, id: str) -> None:
        if id == self.holder:
            self._heard = time.monotonic()

    def take(self, id: str, who: str) -> None:
        with self._lock:
            if self._still_held() and id == self.holder:
                return
            client = self._new_desk()
            try:
                client.refresh()
                client.take_over(who)
            except Problem:
                client.close()
                raise
            self._client, self.holder, self._heard = client, id, time.monotonic()

    def hand_back(self, id: str) -> None:
        with self._lock:
            client = self._desk_of(id)
            try:
                client.hand_back(resume=True)
            finally:
                self._let_go()

    def operate(self, id: str, document: object) -> None:
        stroke_plan.check(request := UnusedFields().of_operate(parse(document, OperateRequest)), one_shot=False)
        if request.action == "drag" and not (request.target and request.to):
            raise Failure(Code.INVALID_REQUEST, say("{action} needs {field}.", action="drag", field="target + to"))
        aims = [each for each in (request.target, request.to) if each]
        holds = request.mouse.hold_ms or request.keyboard.hold_ms or request.action in ("mouse_down", "key_down")
        if holds or any(each.point is None or each.text for each in aims):
            raise Failure(Code.INVALID_REQUEST, say("From the phone, a target is a point, and nothing is held down."))
        with self._lock:
            client = self._desk_of(id)
            at, to = (
                on_screen(each.point, client.monitors) if each and each.point else None
                for each in (request.target, request.to)
            )
            client.operate(stroke_plan.strokes_for(request, at, to))

    def on_tick(self) -> None:
        with self._lock:
            if self._still_held() and time.monotonic() - self._heard > SILENT_S:
                self._let_go()

    def close(self) -> None:
        with self._lock:
            self._let_go()

    def _desk_of(self, id: str) -> ToolClient:
        if not (self._still_held() and self._client and id == self.holder):
            raise Failure(Code.BUSY, say("You do not have the controls. Take over first."))
        return self._client

    def _still_held(self) -> bool:
        """Someone at the desk may have taken them away."""
        with contextlib.suppress(Problem):
            if self._client:
                self._client.catch_up()
                if self._client.has_controls:
                    return True
        self._let_go()
        return False

    def _let_go(self) -> None:
        """Leaving the bus gives the controls up, and resumes nothing."""
        if self._client:
            self._client.close()
        self._client = self.holder = None
