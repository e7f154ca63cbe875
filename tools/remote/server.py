"""Listening, showing the links, and ending cleanly."""

import contextlib
import ipaddress
import os
import socket
import ssl
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import segno
import uvicorn

from engine.files.text import reason_of
from engine.phrase import BadInput, say
from tools.desktops import records
from tools.exit_codes import tell
from tools.remote.access import LINK_S, Access, Right
from tools.remote.places import Places
from tools.remote.request_checks import RequestChecks
from tools.remote.routes import Site
from tools.signals import on_signals
from tools.toolkit.autostart import SupervisorFinder

_TEND_EVERY_S = 0.25


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = 0
    url: str | None = None
    """What the phone uses, if that is a tunnel's or has a name."""
    cert: Path | None = None
    key: Path | None = None

    def check(self) -> None:
        with contextlib.suppress(ValueError):
            if ipaddress.ip_address(self.host).is_unspecified and not self.url:
                raise BadInput(say("Give --url as well, so that the link has an address."))
        if not (self.cert or _is_loopback(self.host)):
            raise BadInput(say("Beyond this machine it serves only TLS. Give --cert and --key, or use a tunnel."))
        if self.url is not None:
            try:
                url = urlsplit(self.url)
                sound = url.hostname and url.port != 0 and (url.scheme == "https" or _is_loopback(url.hostname))
            except ValueError:
                sound = False
            if not sound or url.path.strip("/") or url.username or url.query or url.fragment:
                raise BadInput(say("--url must be https://HOST, with or without a port, and no more."))
        if self.cert:
            try:
                ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(self.cert, self.key)
            except OSError as error:
                raise BadInput(
                    say("The certificate or its key cannot be used: {reason}.", reason=reason_of(error))
                ) from None

    def origins(self, port: int) -> list[str]:
        """The first is for the link."""
        scheme = "https" if self.cert else "http"
        hosts = [f"[{self.host}]" if ":" in self.host else self.host, "localhost", "127.0.0.1"]
        given = [self.url.rstrip("/").lower()] if self.url else []
        every = (*given, *(f"{scheme}://{host}:{port}" for host in hosts))
        return [each.removesuffix(":443" if each.startswith("https") else ":80") for each in every]


def serve(
    display: str,
    desktop: str,
    address: Address,
    right: Right,
    own: SupervisorFinder | None = None,
    others: list[tuple[str, str]] | None = None,
) -> None:
    """With a host of its `own`, it starts a holdcue on the display whenever there is none. It ends with its desktop.

    With a list of `others`, it serves those too, and every run that starts later.
    """
    try:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        listener = socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        raise BadInput(say("It cannot listen there: {reason}. Try another --port.", reason=reason_of(error))) from None
    access, origins = Access(), address.origins(listener.getsockname()[1])
    places = Places([(display, desktop), *(others or ())], own, open_ended=others is not None)
    site = Site(access, places, joins=own is not None)
    config = uvicorn.Config(
        RequestChecks(site.app(), access, origins),
        log_level="error",
        access_log=False,
        server_header=False,
        date_header=False,
        proxy_headers=False,
        ws="none",
        lifespan="off",
        limit_concurrency=200,
        timeout_graceful_shutdown=2,
        ssl_certfile=address.cert,
        ssl_keyfile=address.key,
    )
    server, over = uvicorn.Server(config), threading.Event()
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with on_signals(over.set):
        thread.start()
        _show_links(access, origins[0], right)
        threading.Thread(target=_renew_on_enter, args=(access, origins[0], right), daemon=True).start()
        while thread.is_alive() and not over.is_set() and (others or not desktop or records.is_alive(desktop)):
            time.sleep(_TEND_EVERY_S)
            site.on_tick()
        site.closing = server.should_exit = True
        site.on_tick()
        thread.join(5)


def _show_links(access: Access, origin: str, right: Right) -> None:
    print(link := f"{origin}/#{access.link(right)}", flush=True)
    if sys.stderr.isatty():
        segno.make(link, micro=False).terminal(sys.stderr, compact=True, border=2)
    if right == "control":
        tell(f"To let someone only watch: {origin}/#{access.link('view')}")
    if _is_loopback(urlsplit(origin).hostname or ""):
        tell("Only this machine can open that. For a phone, use a tunnel with --url, or --host with --cert.")
    tell(f"Links pair for {LINK_S / 60:.0f} minutes, and Enter makes new ones. Ctrl-C ends this, and the run goes on.")


def _renew_on_enter(access: Access, origin: str, right: Right) -> None:
    """Without `sys.stdin`, whose lock would be held as Python ends."""
    with contextlib.suppress(OSError):
        while os.read(0, 4096):
            _show_links(access, origin, right)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
