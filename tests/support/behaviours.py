"""The ways in which the practice chat can be difficult, and running a queue against them."""

import random
import time
from dataclasses import dataclass

from engine.geometry import Roi
from engine.job.model import Timing
from engine.job.target import Target

PER_PAGE = ("dark", "hover", "ring", "threeLooks")
BEHAVIOURS = {
    "an ordinary reply": {},
    "ends within the cool-down": {"replyMs": 300},
    "starts 4 s late": {"startMs": 4000},
    "stalls for 30 s": {"stallMs": 30_000},
    "animated busy button": {"spinner": True, "replyMs": 6000},
    "looks idle for 1.5 s between tool calls": {"gapMs": 1500, "replyMs": 6000},
    "busy and idle equally bright": {"equal": True},
    "hover effect and tooltip, starts late": {"hover": True, "startMs": 4000},
    "focus ring": {"ring": True},
    "blinking caret in the ROI": {"caret": True},
    "three looks, starts late": {"threeLooks": True, "startMs": 4000},
    "long paste disables Send for 3 s": {"uploadMs": 3000},
}


def scaled(options, scale):
    return {key: value * scale if key.endswith("Ms") else value for key, value in options.items()}


def mixture(count, seed, gap_ms=1500):
    """For each message, a random mix of what can differ from one message to the next."""
    chance = random.Random(seed)
    odds = {"startMs": (0.25, 4000), "stallMs": (0.03, 30_000), "gapMs": (0.25, gap_ms), "uploadMs": (0.1, 3000)}
    return [
        {"replyMs": chance.choice([200, 2000, 2000, 3000, 5000])}
        | {key: most * chance.choice([0.5, 1]) for key, (share, most) in odds.items() if chance.random() < share}
        | {key: chance.random() < 0.3 for key in ("spinner", "equal")}
        for _ in range(count)
    ]


@dataclass
class Result:
    verdict: str
    lags: list
    """From the end of each reply to the next send."""
    alarmed: bool
    log: str


def try_queue(chat, start, rule, page, script, scale=1.0, quiet_s=10):
    """Every time, holdcue's and the page's, is multiplied by `scale`."""
    page = {"replyMs": 3200, **page}
    page |= {"enterSends": True, "centred": True} if rule == "auto" else {}
    chat.reset(**scaled(page, scale), script=[scaled(each, scale) for each in script])
    messages = [
        f"{n}: " + ("a long paste 长文本\n" * 20 if (page | each).get("uploadMs") else "第一行\nand a second")
        for n, each in enumerate(script)
    ]
    target = chat.target
    if page.get("caret"):
        left = target.input.x - 250
        target = Target(Roi(left, target.roi.y - 30, target.roi.right - left, 78), target.input, target.send)
    if rule == "settle":  # It watches the text, not the button.
        target = Target(Roi(target.input.x - 240, 100, 700, target.roi.y - 200), target.input, target.send)
    if rule == "auto":
        target = Target(input=target.input)
    hold = {"rule": rule, "hold_s": 2 * scale, "start_timeout_s": 10 * scale, "quiet_s": quiet_s * scale}
    job = chat.job(*messages, target=target, timing=Timing(0.2, scale, 1 / scale), hold=hold)
    product = start("run", job, "--no-panel", "--json")

    def early():
        return any(each["early"] for each in chat.of("paste")) or chat.of("cancelled")

    def held():
        """An alarm over a stall ends by itself."""
        last = next((each for each in reversed(product.events) if each["event"] == "state"), {})
        return last.get("state") == "Paused" and "goes on when it does" not in last.get("reason", "")

    patience, seen, progress_at = 10 + 50 * scale, 0, time.monotonic()
    while product.process.poll() is None and not early() and not held():
        if len(chat.server.events) != seen:
            seen, progress_at = len(chat.server.events), time.monotonic()
        if time.monotonic() - progress_at > patience:
            break
        time.sleep(0.1)
    ended, busy = product.process.poll() == 0, chat.look()["busy"]
    product.close()
    if early() or (ended and busy):
        verdict = "early"
    elif chat.of("ignored") or chat.of("empty") or chat.received != messages[: len(chat.received)]:
        verdict = "lost"
    elif ended:
        verdict = "ok" if chat.received == messages else "lost"
    else:
        verdict = "paused" if product.saw(state="Paused") else "stuck"
    lags = [sent["at"] - end["at"] for end, sent in zip(chat.of("replied"), chat.of("message")[1:], strict=False)]
    alarmed = product.saw(state="Paused")
    return Result(verdict, lags, alarmed, f"after {len(chat.received)} messages:\n{product.errors[-1500:]}")
