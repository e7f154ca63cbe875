"""Where the reply is in a copied page: in the turns that follow the prompt's, within the list of turns."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.job.model import MAX_MESSAGE_CHARS
from engine.locating.matching import letters
from engine.pasting import without_wordy_markup
from engine.replies import nodes, turn
from engine.replies.model import PageCopy
from engine.replies.nodes import ancestors, attribute, classes_of, following, names_of, text_of
from engine.replies.simplify import is_code, simplify

_BOXES = "textarea, input[type=text], [contenteditable]:not([contenteditable=false])"
_USERS = {"user", "human", "request", "question", "query"}
_MODELS = {"assistant", "bot", "response", "answer", "ai"}
_LONG_PROMPT, _OPENING, _COMPARED = 80, 12, 2000
"""In letters. A long prompt may be drawn cut short, or with the labels of its code blocks."""
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$[^$\n]+\$|\\[(\[].{1,2000}?\\[)\]]", re.DOTALL)
_NEARLY = 0.9
_LABEL_LETTERS = 24


def reply_in_html(html: str, prompt: str, others: Sequence[str] = (), ending: str = "") -> PageCopy:
    """`others` are texts of our own that may stand between the parts of the reply, such as "continue".

    If the copy may stop short of the reply's end, `ending` is that end.
    """
    if (body := LexborHTMLParser(html).body) is None:
        return PageCopy(len(html))
    around_box = _around_input_box(body)
    simplify(body)
    turns = _turns_after_prompt(body, prompt, around_box)
    ours = {_key(each) for each in others}
    parts = [turn.read(each, ending * (each is turns[-1])) for each in turns]
    reply = "\n\n".join(text for text, _ in parts if text and _key(text) not in ours)
    return _copy(len(html), reply, partial=any(partial for _, partial in parts))


def reply_in_text(text: str, prompt: str) -> PageCopy:
    """For an app that copies no HTML. Nothing tells its labels from the reply."""
    words = r"\s+".join(map(re.escape, prompt.split()[-200:]))
    ends = [found.end() for found in re.finditer(rf"{words}[ \t]*\n", text)]
    return _copy(len(text), text[ends[-1] :].strip("\n").rstrip() if ends else "", partial=False)


def _copy(size: int, reply: str, *, partial: bool) -> PageCopy:
    return PageCopy(size, reply[:MAX_MESSAGE_CHARS], partial or len(reply) > MAX_MESSAGE_CHARS)


def _around_input_box(body: LexborNode) -> set[int]:
    """What holds the box is no turn, and its small print no reply."""
    boxes = [each for each in body.css(_BOXES)[-1:] if not (is_code(each) or turn.is_in_reply(each.parent or each))]
    return {each.mem_id for box in boxes for each in ancestors(box)}


def _turns_after_prompt(body: LexborNode, prompt: str, around_box: set[int]) -> list[LexborNode]:
    """The prompt may also be the page's title, an earlier turn, or quoted in the reply."""
    found: list[tuple[LexborNode, list[LexborNode]]] = []
    needs_looser_key = _FORMULA.search(prompt) and next(_echoes(body, prompt, _key), None) is None
    for echo in _echoes(body, prompt, _key_without_formulas if needs_looser_key else _key):
        if _speaker(echo) == "model":
            continue
        turns = _turns_after(echo, around_box)
        if found and not (turns and turns[-1].mem_id in {each.mem_id for each in ancestors(found[0][0])}):
            break  # An earlier turn
        if found and _speaker(found[0][0]) == "user":
            break
        if found and len(turns) > 1 and len(_key(text_of(turns[-1]))) <= len(_key(prompt)) + _LABEL_LETTERS:
            break  # It was sent twice, and the second has no reply.
        found = [(echo, turns)]
    return found[0][1] if found else []


def _echoes(body: LexborNode, prompt: str, key: Callable[[str], str]) -> Iterator[LexborNode]:
    """From the last."""
    if not (wanted := key(prompt)):
        return
    shown: set[int] = set()
    for start in reversed(nodes.text_nodes(body)):
        if not ((opening := key(text_of(start)[:200])[:_OPENING]) and wanted.startswith(opening)):
            continue
        echo = None
        for node in ancestors(start):
            if len(seen := key(text_of(node))) > len(wanted) / _NEARLY + _OPENING:
                break
            if seen == wanted or _is_nearly(seen, wanted):
                echo = node
                break
        if echo and echo.mem_id not in shown and not _is_title(echo):
            shown.add(echo.mem_id)
            yield echo


def _is_nearly(seen: str, wanted: str) -> bool:
    if len(seen) < max(_LONG_PROMPT, _NEARLY * len(wanted)):
        return False
    return difflib.SequenceMatcher(None, seen[-_COMPARED:], wanted[-_COMPARED:], autojunk=False).ratio() >= _NEARLY


def _key(text: str) -> str:
    return letters(without_wordy_markup(text)) or "".join(text.split())


def _key_without_formulas(text: str) -> str:
    """One that has been drawn does not come back letter for letter."""
    return _key(_FORMULA.sub("", text))


def _is_title(echo: LexborNode) -> bool:
    return _speaker(echo) != "user" and any(each.tag in ("a", "header", "h1", "h2", "h3") for each in ancestors(echo))


def _speaker(node: LexborNode) -> str:
    """Where the nearest names say so."""
    for each in ancestors(node):
        names = names_of(each)
        if bool(names & _USERS) != bool(names & _MODELS):
            return "user" if names & _USERS else "model"
        if attribute(each, "role") in ("listitem", "log") or each.tag in ("article", "main"):
            break
    return ""


def _turns_after(echo: LexborNode, around_box: set[int]) -> list[LexborNode]:
    """Going up from the prompt, the first later siblings that are more than its own labels."""
    labels: list[LexborNode] = []
    for node in ancestors(echo):
        if attribute(node, "role") == "log":
            break
        later = [each for each in following(node) if each.mem_id not in around_box and text_of(each)]
        later = [each for each in later if not turn.is_label(each)]
        if any(turn.has_prose(each) or _are_alike(node, each) for each in later):
            return later
        labels = labels or later
        if node.parent and node.parent.mem_id in around_box:
            break
    return labels


def _are_alike(one: LexborNode, other: LexborNode) -> bool:
    classes = [classes_of(one), classes_of(other)]
    shared = len(classes[0] & classes[1]) / max(len(classes[0] | classes[1]), 1)
    return one.tag == other.tag and (shared >= 0.3 or one.tag in ("li", "article"))
