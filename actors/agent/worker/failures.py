"""Telling a model's passing failure from a lasting one."""

import contextlib
import re
import time
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime

from openhands.sdk.event.error_classification import classify_error

_UNPAID = re.compile(r"insufficient.(quota|balance)|more credits|budget.(has been )?exceeded", re.IGNORECASE)
_WRAPPING = re.compile(r"^(litellm\.\w+: |\w+Error: |\w+Exception - )+")
_LASTING_STATUSES = (401, 402, 403, 404)


def report_error(emit: Callable[..., None], turn: int, error: BaseException) -> None:
    chain = list(_chain(error))
    named = next((each for each in chain if type(each).__name__ != "ConversationRunError"), error)
    of_model = [each for each in chain if type(each).__module__.startswith("litellm")]
    status = next(filter(None, (getattr(each, "status_code", None) for each in of_model)), 0)
    report(emit, turn, type(named).__name__, str(named), status, next(filter(None, map(_retry_after, chain)), None))


def report(
    emit: Callable[..., None], turn: int, code: str, detail: str, status: int = 0, retry_after_s: float | None = None
) -> None:
    """From an agent server, only the code and the detail are known."""
    kind, words = classify_error(code, detail).kind, _WRAPPING.sub("", detail)
    if kind == "auth" or status in _LASTING_STATUSES or _UNPAID.search(detail):
        emit("faltered", turn=turn, cause="lasting", detail=f"{code}: {words}")
    elif kind in ("rate_limit", "quota", "transient") or status in (408, 429) or status >= 500:
        cause = "limit" if kind in ("rate_limit", "quota") or status == 429 else "error"
        emit("unavailable", turn=turn, cause=cause, detail=words, at=time.time(), retry_after_s=retry_after_s)
    else:
        emit("faltered", turn=turn, cause="error", detail=f"{code}: {words}")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _retry_after(error: BaseException) -> float | None:
    """The header has seconds or a date."""
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
    given = str(headers.get("retry-after", ""))
    if re.fullmatch(r"\d+(\.\d+)?", given):
        return float(given)
    with contextlib.suppress(ValueError):
        return max(parsedate_to_datetime(given).timestamp() - time.time(), 0.0)
    return None
