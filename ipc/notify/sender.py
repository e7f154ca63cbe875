"""Checking the URLs and sending to them. Apprise is large and may hang, so each call gets a process."""

import functools
import re
import subprocess
import sys
from collections.abc import Sequence
from typing import Literal

import msgspec

from engine.job.summary import scheme_of
from engine.phrase import BadInput, Phrase, say
from ipc.notify.handles import reveal

SEND_LIMIT_S = 20.0
_START_LIMIT_S = 10.0

Kind = Literal["info", "success", "warning", "failure"]
Result = Literal["ok", "invalid", "failed"]


class Notification(msgspec.Struct, frozen=True):
    title: str
    body: str
    kind: Kind = "info"


class Order(msgspec.Struct, frozen=True):
    urls: tuple[str, ...]
    notification: Notification | None
    """With none, the URLs are only read."""


@functools.cache
def check(urls: tuple[str, ...]) -> None:
    """Raises BadInput. A lost handle passes, since it must not keep a run from being continued."""
    revealed = reveal(urls)
    for number, url in enumerate(revealed, 1):
        if re.search(r"[\s,;]\w+://", url.strip()):  # The first service would be sent the second one's secret.
            raise BadInput(say("Entry {number} of notify holds several URLs. List each by itself.", number=number))
    for number, (result, _) in enumerate(_ask(Order(revealed, None)), 1):
        if result == "invalid" and (revealed[number - 1] or not urls[number - 1]):
            raise BadInput(_invalid(number, urls[number - 1]))


def send(urls: Sequence[str], notification: Notification) -> list[Phrase | None]:
    """For each URL, why it was not told."""
    revealed = reveal(urls)
    answers = zip(urls, revealed, _ask(Order(revealed, notification)), strict=True)
    return [_trouble(number, url, bool(known), *answer) for number, (url, known, answer) in enumerate(answers, 1)]


def _ask(order: Order) -> list[tuple[Result, str]]:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "ipc.notify.apprise_process"],
            input=msgspec.json.encode(order),
            capture_output=True,
            timeout=_START_LIMIT_S + SEND_LIMIT_S,
            check=True,
            start_new_session=True,  # The Ctrl-C that stops a run must not stop the news of that.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return msgspec.json.decode(done.stdout, type=list[tuple[Result, str]])
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError) as error:
        return [("failed", type(error).__name__)] * len(order.urls)


def _trouble(number: int, url: str, is_known: bool, result: Result, cause: str) -> Phrase | None:
    if result == "ok":
        return None
    if result == "invalid" and is_known:
        return _invalid(number, url)
    return say(
        "Entry {number} of notify ({service}) was not told: {reason}.",
        number=number,
        service=scheme_of(url),
        reason=cause if is_known else "its URL is not kept on this machine, so write it in the job again",
    )


def _invalid(number: int, url: str) -> Phrase:
    return say(
        "Entry {number} of notify ({service}) is no URL that Apprise can use. Write it as ntfy://topic, for example.",
        number=number,
        service=scheme_of(url),
    )
