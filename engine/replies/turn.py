"""One turn of a copied page, without the page's own labels."""

import re
from typing import Any

from selectolax.lexbor import LexborNode

from engine.replies import nodes, spoken_name
from engine.replies.markdown import as_markdown
from engine.replies.nodes import BLOCKS, GAP, ancestors, attribute, names_of, text_of, within

_LABEL_CHARS = 60
_LABELS = {"username", "author", "sender", "name", "who", "avatar", "time", "timestamp", "date", "meta"}
_LABELS |= {"header", "footer", "toolbar", "actions", "label", "language", "lang", "badge", "status", "stats"}
_ASIDES = {"thinking", "think", "thoughts", "reasoning", "followups", "suggestions", "disclaimer"}
_RENDERED = {"markdown", "prose"}
_TIME = re.compile(r"(\w+,? )?(at )?\d{1,2}:\d\d(:\d\d)? ?([AP]M)?|\d+ ?/ ?\d+", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = {"a", "b", "i", "em", "strong", "span", "code", "del", "s", "u", "sub", "sup", "mark", "br", "-text"}


def is_in_reply(node: LexborNode) -> bool:
    return any(names_of(each) & _RENDERED for each in ancestors(node))


def is_label(node: LexborNode) -> bool:
    if names_of(node) & _ASIDES and not names_of(node) & _RENDERED:
        return True
    if len(text := text_of(node)) > _LABEL_CHARS or (node.is_element_node and node.css_first("pre, table")):
        return False
    if any(names_of(each) & _RENDERED for each in node.traverse()):
        return False
    return bool(names_of(node) & _LABELS or (_TIME.fullmatch(text) and not has_prose(node)))


def has_prose(node: LexborNode) -> bool:
    return len(text_of(node)) > _LABEL_CHARS or any(_is_prose(each, node) for each in nodes.text_nodes(node))


def read(turn: LexborNode, ending: str) -> tuple[str, bool]:
    """With whether a part of it is missing. If the copy may stop short of the turn's end, `ending` is that end."""
    if turn.is_text_node:
        return text_of(turn), False
    partial, spoken = bool(turn.css_first(f"[{GAP}]")), attribute(turn, "aria-label")
    has_source = spoken_name.has_code(spoken)
    for block in turn.css("pre:has(code)"):
        _keep_only_code(block)
    for node in [each for each in turn.css("*") if _may_be_label(each, turn) and is_label(each)]:
        if text_of(node) != text_of(turn) or has_source:  # A reply may be only a time, or in a box that is ill named.
            node.decompose(recursive=False)
    for node in _outside_body(turn, has_source=has_source):
        node.decompose(recursive=False)
    lacks_code, text = has_source and not turn.css_first("pre"), as_markdown(turn)
    if not (lacks_code or ending):
        return text, partial
    whole = spoken_name.reply_in(spoken, text, ending or text)
    return whole or text, not whole


def _keep_only_code(block: LexborNode) -> None:
    """A code block may have its heading inside it."""
    for text in nodes.text_nodes(block):
        if not any(each.tag == "code" for each in ancestors(text)):
            text.decompose(recursive=False)


def _may_be_label(node: LexborNode, turn: LexborNode) -> bool:
    """Highlighted code has names of its own, and so may a heading or a span in a sentence."""
    if node.mem_id == turn.mem_id or (node.tag in ("p", *_HEADINGS) and _is_rendered(node, turn)):
        return False
    return not any(each.tag in ("pre", "code", "p", "li", "table") for each in within(node, turn)[1:-1])


def _is_prose(text: LexborNode, turn: LexborNode) -> bool:
    return any(
        each.tag in BLOCKS.split(", ") or attribute(each, "role") == "article" or nodes.keeps_spaces(each)
        for each in within(text, turn)
        if each is not turn or each.tag != "li"
    )


def _outside_body(turn: LexborNode, *, has_source: bool) -> list[LexborNode]:
    """The texts that are the page's: all beside the rendered Markdown, or else the short ones beside the prose."""
    texts = nodes.text_nodes(turn)
    apart = [each for each in texts if not _is_rendered(each, turn)]
    outside = [text for text in apart if not any(each.tag == "pre" for each in within(text, turn))]
    if not (is_marked := has_source or len(apart) < len(texts)):
        prose = {block.parent.mem_id for each in texts if _is_prose(each, turn) for block in _blocks_of(each, turn)}
        outside = [each for each in outside if prose and not _is_prose(each, turn) and _is_apart(each, turn, prose)]
    rules = [each for each in turn.css("hr") if is_marked and not _is_rendered(each, turn)]
    return [*outside, *rules]


def _is_rendered(node: LexborNode, turn: LexborNode) -> bool:
    return any(names_of(each) & _RENDERED for each in within(node, turn))


def _blocks_of(text: LexborNode, turn: LexborNode) -> list[Any]:
    """Those that it is in, from the innermost to the outermost of prose."""
    chain = [each for each in within(text, turn) if each.tag not in _INLINE]
    last = max((place for place, each in enumerate(chain) if each.tag in ("ul", "ol", *BLOCKS.split(", "))), default=0)
    return chain[: last + 1] or [turn]


def _is_apart(text: LexborNode, turn: LexborNode, prose: set[int]) -> bool:
    block = _blocks_of(text, turn)[0]
    beside_prose = block.mem_id in prose or (block.parent.mem_id in prose and block.parent.mem_id != turn.mem_id)
    return len(text_of(block)) <= _LABEL_CHARS and not (beside_prose or block.tag in _HEADINGS)
