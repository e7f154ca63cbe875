"""A time to come, as a person reads it."""

import time


def moment(at: float) -> str:
    """With the date, unless that is today's."""
    then = time.localtime(at)
    return time.strftime("%H:%M:%S" if then[:3] == time.localtime()[:3] else "%Y-%m-%d %H:%M", then)
