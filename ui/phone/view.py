"""What the phone page is told, in its own language."""

import base64
import functools
import io
import time
import zlib
from dataclasses import dataclass

import msgspec
from PIL import Image, ImageDraw

from engine.protocol.commands import State
from engine.protocol.panes import PaneText
from engine.queue.outcomes import listed
from ipc.json_fields import troubles_json
from ipc.messages.system import Picture
from ipc.run_state import RunState
from ui.i18n import Translator
from ui.text_format import clock, status_json

_LOG_LINES = 60
_TEXT_CHARS, _REPLY_CHARS = 500, 20_000


@dataclass(frozen=True)
class AlreadySent:
    """What the page has, and need not be sent again."""

    log: int
    """The time of its last line, in microseconds."""
    pictures: str
    reply: str = ""
    """The mark of its latest one."""


def state(run_state: RunState, live: bool, words: Translator, had: AlreadySent, *, alone: bool) -> dict[str, object]:
    """A desktop that is viewed `alone` need have no run."""
    loop, status, taken = run_state.loop, run_state.status, live and run_state.controls.holder != "automation"
    ended = loop or run_state.finished
    reason = (ended and ended.reason) or status.reason
    headline, tone = (words("Idle"), "") if alone and not live else _headline(run_state, live, words)
    troubles = run_state.finished.troubles if run_state.finished else None
    marks = {slot: f"{zlib.crc32(each.rgb):x}" for slot, each in run_state.pictures.items()}
    lines = [each for each in run_state.log if round(each.at * 1e6) > had.log][-_LOG_LINES:]
    return {
        **status_json(loop or status),
        **troubles_json(troubles),
        "run": run_state.run,
        "live": live,
        "running": live and (run_state.running or run_state.looping),
        "held": loop.paused if loop else status.stays_paused,
        "outcome": ended.outcome if ended else None,
        "headline": words("Taken over") if taken else headline,
        "tone": "warning" if taken else tone,
        "progress": words("Cycle {cycle}", cycle=loop.cycle)
        if loop
        else f"{status.index}/{status.total}" * bool(status.total),
        "current": (loop.goal if loop else "".join(run_state.messages[status.index - 1 : status.index]))[:_TEXT_CHARS],
        "reason": words.of(reason) if reason else None,
        "remarks": [*map(words.of, listed(troubles)), *_advice(run_state, words)],
        # The phone's clock may differ from ours.
        "resumes_in_s": max(status.resumes_at - time.time(), 0) if live and status.resumes_at else None,
        "holder": run_state.controls.who if taken else None,
        "repeats": msgspec.to_builtins(loop.repeats) if loop else [],
        "pane": pane_json(run_state.pane_text or PaneText(0, "", "")) if run_state.pane else None,
        "marks": marks,
        "pictures": {
            slot: _url(run_state.pictures[slot]) for slot, mark in marks.items() if f"{slot}{mark}" not in had.pictures
        },
        "replies": _new_replies(run_state, had.reply, words),
        "log": [
            {
                "at": round(each.at * 1e6),
                "clock": clock(each.at),
                "level": each.level,
                "text": words.of(each.phrase)[:_TEXT_CHARS],
            }
            for each in lines
        ],
    }


def summary(place: str, words: Translator, run_state: RunState, live: bool) -> dict[str, object]:
    """For the list of runs. A wait that ends by itself needs nobody."""
    loop, status = run_state.loop, run_state.status
    headline, tone = _headline(run_state, live, words)
    is_held = (loop.paused if loop else status.state is State.PAUSED) and not (loop or status).resumes_at
    return {
        "run": run_state.run,
        "name": run_state.pane or place or words("Screen"),
        "headline": headline,
        "tone": tone,
        "progress": f"{status.index}/{status.total}" * bool(status.total),
        "needs_person": live and is_held,
    }


def pane_json(shown: PaneText) -> dict[str, str]:
    return {"text": shown.text, "mark": shown.mark}


def _new_replies(run_state: RunState, had: str, words: Translator) -> list[dict[str, object]]:
    marked = [(f"{each.index}-{zlib.crc32(each.text[:_REPLY_CHARS].encode()):x}", each) for each in run_state.replies]
    known = max((place + 1 for place, (mark, _) in enumerate(marked) if mark == had), default=0)
    return [
        {
            "mark": mark,
            "title": words("Reply {index}", index=each.index),
            "remark": words.reading(each.reading),
            "text": each.text[:_REPLY_CHARS] + "…" * (len(each.text) > _REPLY_CHARS),
        }
        for mark, each in marked[known:]
    ]


def _headline(run_state: RunState, live: bool, words: Translator) -> tuple[str, str]:
    if run_state.finished and run_state.finished.troubles and not run_state.loop:
        tone = "error" if run_state.finished.outcome == "failed" else "warning"
        return words.ending(run_state.finished, brief=True), tone
    ended = run_state.loop or run_state.finished
    if ended and ended.outcome:
        return words.outcome(ended.outcome), {"completed": "good", "stopped": "warning", "failed": "error"}[
            ended.outcome
        ]
    if not live:
        return words("holdcue is not running."), "error" if run_state.run else ""
    if run_state.loop:
        return (words("Paused"), "warning") if run_state.loop.paused else (words.phase(run_state.loop.phase), "")
    return words.status(run_state.status), "warning" if run_state.status.state is State.PAUSED else ""


def _advice(run_state: RunState, words: Translator) -> list[str]:
    """For a pause that has no reason of its own."""
    if run_state.status.state is not State.PAUSED or run_state.status.reason:
        return []
    if run_state.status.paused_by == "guard":
        return [words("holdcue is checking the window before it goes on.")]
    return [words("A person paused the run. Tap Resume to go on.")]


def _url(picture: Picture) -> str:
    Image.frombytes("RGB", (picture.width, picture.height), picture.rgb).save(data := io.BytesIO(), "WEBP", quality=80)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"


@functools.lru_cache(maxsize=4)
def icon(side: int) -> bytes:
    """A pause and a play, which is what holding a cue comes to."""
    picture = Image.new("RGB", (1024, 1024), "#2f68d8")
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((290, 320, 390, 704), 28, "white")
    pen.polygon([(480, 320), (480, 704), (790, 512)], "white")
    picture.resize((side, side), Image.Resampling.LANCZOS).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def labels(words: Translator) -> dict[str, str]:
    return {
        "language": words.language,
        "pause": words("Pause"),
        "resume": words("Resume"),
        "stop": words("Stop"),
        "sure": words("Really stop?"),
        "skip": words("Skip"),
        "again": words("Send again"),
        "surely": words("Sure?"),
        "tryNow": words("Try now"),
        "goesOn": words("Goes on in {time}"),
        "cancel": words("Cancel"),
        "pauseLate": words("Pause has not got through yet. It is being tried again while this page is open."),
        "stopLate": words("Stop has not got through yet. It is being tried again while this page is open."),
        "unanswered": words("No answer came, so that may not have been done."),
        "stillPaused": words("The run was paused before you took over, so it stays paused. Tap Resume to go on."),
        "keptControl": words("That link only views. This phone keeps the control that it has."),
        "add": words("Add"),
        "prompt": words("Add a message"),
        "correction": words("A correction, to be read when you resume"),
        "added": words("Added"),
        "screen": words("Screen"),
        "off": words("Off"),
        "window": words("Window"),
        "zoom": words("Zoom"),
        "slow": words("Slow link"),
        "takeover": words("Take over"),
        "handback": words("Hand back"),
        "type": words("Type"),
        "typing": words("Text for the desktop"),
        "reference": words("Reference"),
        "live": words("Live"),
        "then": words("Then"),
        "now": words("Now"),
        "cycle": words("Cycle {cycle}"),
        "viewOnly": words("View only"),
        "stale": words("No connection. This is how it was {seconds} s ago."),
        "unsure": words("No answer came, so it may or may not have arrived. Trying again will not send it twice."),
        "late": words("The picture was out of date, so that tap was dropped."),
        "connecting": words("Connecting..."),
        "unpaired": words("Run “holdcue remote” on the computer, and scan its code or paste its link here."),
        "expired": words("That link is wrong, or has expired."),
        "pair": words("Pair"),
        "holder": words("{who} has the controls. Pause or Stop takes them away."),
        "yours": words("You have the controls. Tap the picture to click, and hold for a right click."),
        "phone": words("A phone"),
        "needsYou": words("Needs you"),
        "paneTyping": words("Text for the pane"),
        "pauseToType": words("You can type here while the run is paused."),
    }
