"""The page's routes. docs/phone.md lists them."""

import functools
import json
import time
from collections import deque
from collections.abc import Callable
from importlib import resources
from typing import Any

import anyio
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from engine.errors import Code, Failure
from engine.job.model import require_messages
from engine.keys import parse_chord
from engine.phrase import BadInput, Problem, say
from engine.protocol.events import SendAgain, Skip
from ipc.bus.ui_client import UiClient
from ipc.discovery import TMUX
from tools.remote.access import Access
from tools.remote.places import Place, Places
from tools.remote.request_checks import refusal
from tools.remote.streaming import Stream
from tools.run import control
from tools.toolkit.client import ToolClient
from ui.i18n import Translator
from ui.phone import view

QUIET_S = 2.0
"""A request for the state is answered at least this often, which is how each end knows that the other is there."""
MOST_VIEWERS = 8
_NEWS_EVERY_S = 0.2
_MOST_KEYS = 500
_UNWATCHED_S = 20.0
_CONTROLS: dict[str, Callable[[UiClient], None]] = {
    "pause": control.pause,
    "resume": control.resume,
    "stop": control.stop,
    "skip": lambda bus: control.steer(bus, Skip),
    "again": lambda bus: control.steer(bus, SendAgain),
}


class Site:
    def __init__(self, access: Access, places: Places, *, joins: bool) -> None:
        """A stream `joins` if it is to keep a holdcue alive for its own sake."""
        self._access, self._places, self._joins = access, places, joins
        self._streams: dict[str, Stream] = {}
        self._begun: deque[tuple[str, str]] = deque(maxlen=_MOST_KEYS)
        self.closing = False

    def app(self) -> Starlette:
        routes = [
            Route("/api/state", self._state),
            Route("/api/stream", self._stream),
            Route("/api/{action}", self._act, methods=["POST"]),
            Route("/words.json", lambda request: JSONResponse(view.labels(_words(request)))),
            *(Route(f"/icon-{side}.png", functools.partial(_icon, side)) for side in (64, 180, 192, 512)),
            Mount("/", StaticFiles(directory=str(resources.files("ui.phone") / "static"), html=True)),
        ]
        return Starlette(routes=routes, exception_handlers={Problem: _explain})

    def on_tick(self) -> None:
        self._places.on_tick()
        for place in self._places.all:
            (place.lease.close if self.closing else place.lease.on_tick)()
        for id, stream in list(self._streams.items()):
            if self.closing or time.monotonic() - stream.asked > _UNWATCHED_S:
                self._streams.pop(id, stream).close()

    async def _state(self, request: Request) -> Response:
        held, words, until = request.scope["pass"], _words(request), time.monotonic() + QUIET_S
        place = self._places.named(request.query_params.get("place"))
        place.lease.renew(held.id)
        if since := _number(request, "since"):
            await anyio.sleep(_NEWS_EVERY_S)
        while place.follower.version == since and time.monotonic() < until and not self.closing:
            await anyio.sleep(_NEWS_EVERY_S / 4)
        had = view.AlreadySent(
            _number(request, "log"), *(request.query_params.get(key, "") for key in ("pictures", "reply"))
        )
        state = await run_in_threadpool(
            place.follower.look, lambda run_state, live: view.state(run_state, live, words, had, alone=self._joins)
        )
        state |= {"runs": await run_in_threadpool(self._summaries, place, words)}
        return JSONResponse(state | {"right": held.right, "mine": place.lease.holder == held.id, "watch": self._joins})

    def _summaries(self, shown: Place, words: Translator) -> list[dict[str, object]]:
        return [
            place.follower.look(functools.partial(view.summary, place.name, words), closely=False)
            | {"place": place.key, "shown": place is shown}
            for place in self._places.all
        ]

    async def _stream(self, request: Request) -> Response:
        place = self._places.named(request.query_params.get("place"))
        id = f"{request.scope['pass'].id} {request.query_params.get('viewer', '')[:32]} {place.key}"
        if request.query_params.get("view") == "off":
            if ended := self._streams.pop(id, None):
                await run_in_threadpool(ended.close)
            return Response(None, 204)
        if place.key.startswith(TMUX):
            return refusal(409, "A tmux pane has no picture. Its text comes with the state.")
        if id not in self._streams and len(self._streams) >= MOST_VIEWERS:
            return refusal(503, f"{MOST_VIEWERS} viewers are watching already.")
        stream = self._streams.get(id) or self._streams.setdefault(
            id, Stream(ToolClient(place.host, joins=self._joins))
        )
        frame = await run_in_threadpool(
            stream.frame, request.query_params.get("view", "window"), _number(request, "have")
        )
        return Response(frame, 200 if frame else 204, media_type="application/octet-stream")

    async def _act(self, request: Request) -> Response:
        held, action = request.scope["pass"], request.path_params["action"]
        try:
            body = json.loads(await request.body() or b"{}")
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise BadInput(say("A request must be a JSON object."))
        if action == "pair":
            if not held.is_link:
                return refusal(403, "Only a link pairs.")
            return JSONResponse({"ok": True, "token": self._access.pair(held), "right": held.right})
        place, answer = self._places.named(request.query_params.get("place")), dict[str, object](ok=True)
        acts: dict[str, Callable[[], None]] = {
            "add": lambda: _steer(place, lambda bus: control.add(bus, _text(body)), body),
            "pane": lambda: _steer(place, lambda bus: answer.update(pane=_type_in_pane(bus, body)), body),
            "takeover": lambda: place.lease.take(held.id, _name(body)),
            "handback": lambda: place.lease.hand_back(held.id),
            "input": lambda: place.lease.operate(held.id, body),
        }
        if action not in acts and action not in _CONTROLS:
            return refusal(404, "There is no such route.")
        place.lease.renew(held.id)
        if (once := (held.id, request.headers.get("idempotency-key", "")[:64])) not in self._begun:
            self._begun.extend([once] if once[1] else [])
            try:
                await run_in_threadpool(acts.get(action) or (lambda: _steer(place, _CONTROLS[action], body)))
            except Problem:
                self._begun = deque((each for each in self._begun if each != once), _MOST_KEYS)
                raise
        return JSONResponse(answer)


def _steer(place: Place, act: Callable[[UiClient], None], body: dict[str, Any]) -> None:
    """A request may name the run and the message that it was meant for, in case it comes late."""
    with control.joined(place.follower.find().run) as bus:
        if body.get("run", bus.run_state.run) != bus.run_state.run:
            raise Problem(say("That was meant for a run that has ended, so nothing was done."))
        if body.get("index", index := bus.run_state.status.index) != index:
            raise Problem(say("The run has moved on to message {index}, so nothing was done.", index=index))
        act(bus)


def _type_in_pane(bus: UiClient, body: dict[str, Any]) -> dict[str, str] | None:
    mark, keys = body.get("mark"), body.get("keys")
    if not isinstance(mark, str) or isinstance(keys, str) == ("text" in body):
        raise BadInput(say("Give the pane's mark, and either keys or text."))
    chord, text = (parse_chord(keys), "") if isinstance(keys, str) else ((), _text(body))
    return view.pane_json(control.type_in_pane(bus, mark[:16], chord, text))


def _icon(side: int, _: Request) -> Response:
    return Response(view.icon(side), media_type="image/png")


def _explain(request: Request, problem: Any) -> Response:
    bad = isinstance(problem, BadInput) or (
        isinstance(problem, Failure) and problem.code in (Code.INVALID_REQUEST, Code.OFF_SCREEN)
    )
    return refusal(400 if bad else 409, _words(request).of(problem.phrase))


def _words(request: Request) -> Translator:
    return Translator("zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en")


def _number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 20 else 0


def _text(body: dict[str, Any]) -> str:
    return require_messages([text if isinstance(text := body.get("text"), str) else ""])[0]


def _name(body: dict[str, Any]) -> str:
    return "".join(each for each in str(body.get("who") or "")[:40] if each.isprintable()) or "A phone"
