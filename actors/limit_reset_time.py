"""When a limit ends, from the words of its notice. This finds the words, and dateparser reads them."""

import itertools
import re
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import available_timezones

from msgspec import structs

from engine.notices.limits_and_errors import Ending
from engine.notices.model import Notice
from engine.notices.rows import text_of

_FURTHEST = timedelta(days=40)
_JUST_PASSED = timedelta(hours=23, minutes=30)
"""A clock time that is this far ahead has gone by a moment ago."""
_UNIT = r"(?:days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|[dhms])(?![a-z])|天|个?小时|分钟?|秒钟?"
_AMOUNT = rf"(\d+(?:\.\d+)?|an?\b|one\b)\s*({_UNIT})"
_DURATION = rf"(?:{_AMOUNT}(?:[\s,]|and)*)+"
_AFTER = re.compile(
    rf"(?:\b(?:in|after|wait|for another|wait for)|等待|还需|剩余)\W*(?:about|around)?\s*(?P<en>{_DURATION})"
    rf"|(?P<zh>{_DURATION})(?=之?后)",
    re.IGNORECASE,
)
_AT = re.compile(
    r"(?:resets?|refresh(?:es)?|renews?|again|until|available|ends|back|resumes?|retry|returns?|more)\s*(?:at|on|after)?\s*"
    r"(?=(?P<en>(?:\d|tomorrow|today|(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    r".{0,60}))|(?:[于在至,]|时间为?:?)\s*"
    r"(?P<zh>[\d今明后上下凌晚][\d\s:/\-年月日号点时分今明后天上下午凌晨晚]*(?:\([\w/]+\))?)(?=\s*[\u4e00-\u9fff。]|$)",
    re.IGNORECASE,
)
_IS_SPECIFIC = re.compile(
    r"\d\s*[:/\-月点]|\d\s*[ap]\.?m|[a-z]{3}\w*\.? ?\d|\d\w* [a-z]{3}|day\b|tomorrow|[明后]天", re.I
)
_HAS_DATE = re.compile(
    r"\d[/\-年月]|\d{4}|day\b|tomorrow|[明后]天|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.I
)
_ONLY_A_WORD = re.compile(
    r"(?!(?i:[ap]m|at|on|of|mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))[A-Z]?[a-z]{1,3}"
)
"""dateparser would take "Get" for the time zone GET."""
_ZONE = re.compile(r"\(?\s*([A-Z][a-z]+/[A-Za-z_ /]+?)\s*(?:\)|[.,]|$)")


def timed(notice: Notice | None, ending: Ending | None) -> Notice | None:
    if notice is None or ending is None or notice.kind not in ("limit", "error"):
        return notice
    text = text_of(ending.rows)
    latest = text[max(text.rfind(ending.text), 0) :]
    return structs.replace(notice, resets_in_s=seconds_until_reset(latest, datetime.now().astimezone()))


def seconds_until_reset(text: str, now: datetime) -> float | None:
    """None if it gives no time, or one that has passed."""
    times = [_after(found["en"] or found["zh"], now) for found in _AFTER.finditer(text)]
    times += [_at(found["en"] or found["zh"], now) for found in _AT.finditer(text)]
    return next(((at - now).total_seconds() for at in times if at and now < at <= now + _FURTHEST), None)


def _after(duration: str, now: datetime) -> datetime | None:
    amounts = " ".join(f"{count} {unit}" for count, unit in re.findall(_AMOUNT, duration, re.IGNORECASE))
    return _parse(f"in {amounts}" if amounts.isascii() else f"{amounts.replace(' ', '')}后", now)


def _at(words: str, now: datetime) -> datetime | None:
    if zone := _ZONE.search(words):
        words = words[: zone.start()]
    name = zone and zone[1].replace(" ", "_")
    options = {"TIMEZONE": name} if name and name in available_timezones() else {}
    words = re.sub(r"[()]", " ", re.split(r"(?<![ap]\.m)\.(?:\s|$)|[·。;]", words)[0])
    # In Chinese, it takes no time of day before the hour, and no date without a year.
    words = re.sub(r"(?:(下午|晚上)|上午|凌晨)\s*(\d+)[点时]?([\d:]*)分?", _with_meridiem, words)
    words = re.sub(r"^\d+(?=月)", lambda month: f"{now.year + (int(month[0]) < now.month)}年{month[0]}", words)
    parts = list(itertools.takewhile(lambda part: not _ONLY_A_WORD.fullmatch(part), words.split()))
    for count in range(len(parts), 0, -1):
        if _IS_SPECIFIC.search(phrase := " ".join(parts[:count])) and (found := _nearest(phrase, now, options)):
            return found if _HAS_DATE.search(phrase) or found - now < _JUST_PASSED else None
    return None


def _with_meridiem(found: re.Match[str]) -> str:
    return f" {found[2]}:{found[3].lstrip(':') or '00'} {'PM' if found[1] else 'AM'} "


def _nearest(phrase: str, now: datetime, options: dict[str, str]) -> datetime | None:
    """10/6 is read both ways. A clock time may be today's or tomorrow's, whichever zone it is in."""
    orders = ("YMD",) if re.match(r"\d{4}", phrase) else ("MDY", "DMY")
    found = [at for order in orders if (at := _parse(phrase, now, DATE_ORDER=order, **options))]
    if found and not _HAS_DATE.search(phrase):
        return now + (found[0] - now) % timedelta(days=1)
    return min((at for at in found if at > now), default=found[0] if found else None)


def _parse(phrase: str, now: datetime, **options: str) -> datetime | None:
    import dateparser  # It takes half a second, and most runs meet no limit.

    settings: Any = {"PREFER_DATES_FROM": "future", "RELATIVE_BASE": now.replace(tzinfo=None), **options}
    found = dateparser.parse(
        phrase,
        languages=["en", "zh"],
        settings=settings | {"RETURN_AS_TIMEZONE_AWARE": True} if options.get("TIMEZONE") else settings,
    )
    return found and (found if found.tzinfo else found.replace(tzinfo=now.tzinfo))
