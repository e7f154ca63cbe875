"""Who may use the page: links that expire, the sessions that they open, and a limit on guesses."""

import hashlib
import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Right = Literal["control", "view"]
LINK_S = 600.0
SESSION_S = 3 * 86_400.0
MOST_SESSIONS = 50
GUESSES, GUESSES_S = 10, 60.0


@dataclass(frozen=True)
class Grant:
    id: str
    right: Right
    expires: float
    is_link: bool


class Access:
    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        """The wall clock, so that a link expires while the machine sleeps too."""
        self._clock = clock
        self._passes: dict[bytes, Grant] = {}
        self._guesses: deque[float] = deque(maxlen=GUESSES)

    def link(self, right: Right) -> str:
        return self._issue(right, LINK_S, is_link=True)

    def pair(self, link: Grant) -> str:
        sessions = [key for key, each in self._passes.items() if not each.is_link and each.right == link.right]
        for oldest in sessions[: 1 - MOST_SESSIONS]:
            del self._passes[oldest]
        return self._issue(link.right, SESSION_S, is_link=False)

    @property
    def locked_out(self) -> bool:
        return len(self._guesses) == GUESSES and self._clock() - self._guesses[0] < GUESSES_S

    def check(self, secret: str) -> Grant | None:
        """After too many guesses no link is taken for a while. Phones that have paired are not shut out."""
        found = self._passes.get(_digest(secret))
        if found and self._clock() < found.expires and not (found.is_link and self.locked_out):
            return found
        if not (found or self.locked_out):
            self._guesses.append(self._clock())
        return None

    def _issue(self, right: Right, seconds: float, *, is_link: bool) -> str:
        secret = secrets.token_urlsafe(18 if is_link else 32)
        self._passes[_digest(secret)] = Grant(secrets.token_hex(8), right, self._clock() + seconds, is_link)
        return secret


def _digest(secret: str) -> bytes:
    """Looking up a digest takes a time that says nothing about the secret."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()
