"""A pane's input line: whether it is there and empty, whether it holds our paste, and the busy words around it."""

import os
import re

from engine.locating.matching import letters, plain
from engine.notices.wordings import Wordings
from engine.panes.screen import FRAME, Screen, is_text
from engine.protocol.panes import LineState, Pasted

_PROMPT = re.compile(r".*?[>›»❯❭⟩➜→λ$#%│┃▌](\s|$)")
_SHELL = re.compile(r".*([$#]|(?<!\d)%)")
_RULE = re.compile(r"\s*[╭┌╔┏]?[─━═▀▄]{12}")
_LONGEST_PROMPT, _SHORTEST_ECHO = 40, 12
_BUSY_ROWS_ABOVE, _FOOT_ROWS = 2, 8


def state_of(screen: Screen, known: Screen | None) -> LineState:
    """`known` is the screen from before the last paste."""
    if known is None or (known.lead is None and screen.lead is not None):
        return _at_first_sight(screen)
    if screen.cooked != known.cooked or (screen.lead is None) != (known.lead is None):
        return "absent"
    now, then = (re.sub(r"\d+", "0", each.lead or "").strip() for each in (screen, known))
    if now == then:
        return "ready"
    if now.startswith(then) and letters(now[len(then) :]):
        return "draft"
    # A prompt may name a mode or a folder. But an agent's must not pass for that of a shell which it has left behind.
    is_plain = len(now) <= _LONGEST_PROMPT and not re.search(r"[@~/]", now)
    if not screen.cooked and now[-1:] == then[-1:] and (is_plain or is_shell_prompt(known)):
        return _at_first_sight(screen)
    return "absent"


def is_shell_prompt(screen: Screen) -> bool:
    """The only sign of a shell behind ssh or in a container."""
    return bool(_SHELL.fullmatch((screen.lead or "").strip())) and _at_first_sight(screen) == "ready"


def is_last_line(screen: Screen) -> bool:
    """A prompt that was printed below the reply, with nothing drawn around it."""
    if screen.cursor_row is None or screen.alternate or not (screen.lead or "").strip():
        return False
    return not any(screen.texts[screen.cursor_row + 1 :])


def ends_in_echo(screen: Screen, prompt: str) -> bool:
    """Whether nothing follows the prompt in the transcript. A short reply may be the prompt's last word."""
    last = next(filter(is_text, reversed(screen.texts[: screen.cursor_row])), "").strip()
    lead = (screen.lead or "").strip()
    words, ending = letters(last.removeprefix(lead)), letters(prompt[-1000:])
    is_marked = (bool(lead) and last.startswith(lead)) or len(words) >= min(len(ending), _SHORTEST_ECHO)
    return bool(words) and is_marked and ending.endswith(words)


def shows_end_of(screen: Screen, prompt: str) -> bool:
    """In a row of the transcript."""
    ending = _squeezed(prompt)[-_SHORTEST_ECHO:]
    return bool(ending) and any(_squeezed(row).endswith(ending) for row in screen.texts[: screen.cursor_row])


def shows_busy(screen: Screen, wordings: Wordings) -> bool:
    """Only around the input line, since a reply may quote the words."""
    if is_last_line(screen):
        return False
    if screen.cursor_row is None:
        near = [*filter(is_text, screen.texts)][-_FOOT_ROWS:]
    else:
        above = [*filter(is_text, screen.texts[: screen.cursor_row])][-_BUSY_ROWS_ABOVE:]
        near = [*above, screen.trail, *filter(is_text, screen.texts[screen.cursor_row + 1 :])]
    return any(wordings.busy.is_in(plain(row)) for row in near)


def paste_in(screen: Screen, known: Screen | None, prompt: str, wordings: Wordings) -> Pasted:
    """A terminal keeps the order, so once the end of the paste shows, all of it has arrived."""
    if screen.cursor_row is None:
        fresh = [row for row in screen.texts if not (known and row in known.texts)]
        shows = _squeezed(prompt)[-12:] in _squeezed("".join(fresh)) or any(map(wordings.pasted.is_in, fresh))
        return "seen" if shows else ""
    lead, own = screen.lead or "", (known.lead or "") if known else ""
    if known and (lead, screen.texts) == (known.lead, known.texts):
        return ""
    if not _squeezed(lead).lstrip(">.") and screen.cursor_row:  # It has filled the row above to its very end.
        lead = screen.texts[screen.cursor_row - 1]
    elif not lead.isascii() and _squeezed(prompt).endswith(_squeezed(lead + screen.trail.partition("  ")[0])[-8:]):
        lead += screen.trail.partition("  ")[0]  # tmux may count an emoji's width otherwise, and the cursor is off.
    if spans := wordings.pasted.spans(lead):
        rest = lead[: spans[0][0]]
        rest = "" if letters(rest.removeprefix(own)) in letters(prompt) else rest
        after = lead[max(end for _, end in spans) :]
        rest += "" if letters(after) in letters(prompt) else after
    else:
        typed = _squeezed(lead)
        if not (shared := len(os.path.commonprefix([typed[::-1], _squeezed(prompt)[::-1]]))):  # noqa: RUF071
            return ""
        rest = typed[:-shared]
        if shared < len(_squeezed(prompt)) and _key(rest) not in ("", _key(own)):
            return ""
    if known is None:
        return "draft" if _key(re.sub(r".*\W", "", rest.rstrip())) else "seen"
    # A placeholder goes when something is typed. A draft with the cursor before it stays.
    behind = known.trail.partition("  ")[0]
    stays = bool(letters(behind)) and screen.trail.startswith(behind)
    return "draft" if stays or _key(rest) not in ("", _key(own)) else "seen"


def offers(screen: Screen, known: Screen | None, prompt: str) -> bool:
    """Some agents run a command only from that list, and take it for a prompt once a space has closed the list."""
    if not (known and re.fullmatch(r"/[\w:-]+", prompt)):
        return False
    fresh = (row for place, row in enumerate(screen.texts) if place != screen.cursor_row and row not in known.texts)
    return next((found[1] for row in fresh if (found := re.match(r"[^\w/]*(/[\w:-]+)", row))), "") == prompt


def suggests(screen: Screen) -> bool:
    """The last word goes on behind the cursor, and Enter may accept that."""
    return bool(re.match(r"\w", screen.trail)) and (screen.lead or "").isascii()


def above_input(rows: list[str], known: Screen | None) -> list[str]:
    """`rows` end just above the input line. Its frame is left out, and so is a heading that `known` had too."""
    frame = _frame_of(rows, known.width if known else 0)
    was = known.texts[: known.cursor_row] if known else []
    return rows[: -len(frame)] if frame and (len(frame) == 1 or was[-len(frame) :] == frame) else rows


def _frame_of(rows: list[str], width: int) -> list[str]:
    """From a rule on. With a heading below it, it has to span the pane, or it is more likely a reply's."""
    for place in reversed(range(max(len(rows) - _FOOT_ROWS, 0), len(rows))):
        if _RULE.match(rows[place]):
            return rows[place:] if place == len(rows) - 1 or len(rows[place]) >= width - 1 else []
        if not rows[place].strip():
            break
    return []


def _at_first_sight(screen: Screen) -> LineState:
    if not (lead := (screen.lead or "").strip()):
        return "absent" if screen.cooked else "ready"
    if prompt := _PROMPT.match(lead):
        return "draft" if letters(lead[prompt.end() :]) else "ready"
    if plain(lead).endswith((":", "?", ")", "]")) or not letters(lead):
        return "ready"
    return "absent" if screen.cooked else "draft"


def _squeezed(text: str) -> str:
    """Without what drawing adds or drops."""
    return re.sub(rf"\^I|[\s{FRAME}\u200b-\u200f\ufe0f]", "", plain(text))


def _key(text: str) -> str:
    return letters(re.sub(r"\d", "", text))
