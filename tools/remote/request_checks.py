"""What every request goes through first: its Host, its Origin, its secret and its size."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tools.remote.access import GUESSES_S, Access

MOST_BODY_BYTES = 2**20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refusal(status: int, message: str) -> JSONResponse:
    more = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": f"{GUESSES_S:.0f}"}}.get(status)
    return JSONResponse({"ok": False, "error": {"message": message}}, status, more)


class RequestChecks:
    def __init__(self, app: ASGIApp, access: Access, origins: Collection[str]) -> None:
        self._app, self._access, self._origins = app, access, origins
        self._hosts = {urlsplit(each).netloc for each in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refuse(scope) or self._app)(scope, receive, send_with_headers)

    def _refuse(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if headers.get("host", "").lower() not in self._hosts:
            return refusal(403, "This server does not go by that name. For a tunnel, give its address with --url.")
        if not scope["path"].startswith("/api/"):
            return None
        if "origin" in headers and headers["origin"].lower() not in self._origins:
            return refusal(403, "Requests from other pages are refused.")
        kind, _, secret = headers.get("authorization", "").partition(" ")
        if kind.lower() != "bearer" or not secret:
            return refusal(401, "Pair first, with the link that `holdcue remote` shows.")
        locked_out = self._access.locked_out
        if (found := self._access.check(secret.strip())) is None:
            return (
                refusal(429, "Too many wrong secrets.")
                if locked_out
                else refusal(401, "The secret is wrong, or has expired.")
            )
        if scope["method"] != "GET" and found.right != "control" and scope["path"] != "/api/pair":
            return refusal(403, "This link is for viewing only.")
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
            return refusal(413, f"A request must give its length, which may be {MOST_BODY_BYTES >> 20} MB.")
        scope["pass"] = found
        return None
