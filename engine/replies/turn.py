"""One turn of a copied page as Markdown, without the page's own labels."""

import html
import itertools
import re
from typing import Any

from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.replies import nodes, spoken_name
from engine.replies.nodes import BLOCKS, ancestors, attribute, names_of, text_of

_LABEL_CHARS = 60
_LABELS = {"username", "author", "sender", "name", "who", "avatar", "time", "timestamp", "date", "meta"}
_LABELS |= {"header", "footer", "toolbar", "actions", "label", "language", "lang", "badge", "status", "stats"}
_ASIDES = {"thinking", "think", "thoughts", "reasoning", "followups", "suggestions", "disclaimer"}
_RENDERED = {"markdown", "prose"}
_TIME = re.compile(r"(\w+,? )?(at )?\d{1,2}:\d\d(:\d\d)? ?([AP]M)?|\d+ ?/ ?\d+", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = {"a", "b", "i", "em", "strong", "span", "code", "del", "s", "u", "sub", "sup", "mark", "br", "-text"}
_KEPT = {" ": "\ufdd0", "\t": "\ufdd1", "\n": "\ufdd2"}
"""Noncharacters stand in for white space that the page keeps, which the conversion would run together."""
_GAP = "data-gap"


def simplify(body: LexborNode) -> None:
    """Make a code editor a code block and a formula its source, and drop the controls."""
    for editor in [each for each in body.css("[role=textbox]") if is_code(each)]:
        lines = [each for each in editor.iter() if each.is_element_node]
        gap = any(not each.child and re.search(r"(^|; ?)height: ?\d", attribute(each, "style")) for each in lines)
        code, language = "\n".join(each.text() for each in lines if each.child), attribute(editor, "data-language")
        _replace(editor, f'<pre {_GAP * gap}><code class="language-{html.escape(language)}">{html.escape(code)}</code>')
    for source in body.css('annotation[encoding="application/x-tex"]'):
        if formula := next((each for each in ancestors(source) if each.tag == "math"), None):
            mark = "$$" if attribute(formula, "display") == "block" else "$"
            drawn = [each for each in ancestors(formula) if "katex" in attribute(each, "class").split()]
            tag = "p" if mark == "$$" else "span"
            _replace(drawn[0] if drawn else formula, f"<{tag}>{mark}{html.escape(source.text())}{mark}</{tag}>")
    nodes.drop_controls(body)


def is_code(editor: LexborNode) -> bool:
    return bool(attribute(editor, "data-language")) or (
        bool(text_of(editor)) and any("line" in names_of(each) for each in editor.iter())
    )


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
    partial, spoken = bool(turn.css_first(f"[{_GAP}]")), attribute(turn, "aria-label")
    has_source = spoken_name.has_code(spoken)
    for block in turn.css("pre:has(code)"):
        _keep_only_code(block)
    for node in [each for each in turn.css("*") if _may_be_label(each, turn) and is_label(each)]:
        if text_of(node) != text_of(turn) or has_source:  # A reply may be only a time, or in a box that is ill named.
            node.decompose(recursive=False)
    for node in _outside_body(turn, has_source=has_source):
        node.decompose(recursive=False)
    lacks_code, text = has_source and not turn.css_first("pre"), _as_markdown(turn)
    if not (lacks_code or ending):
        return text, partial
    whole = spoken_name.reply_in(spoken, text, ending or text)
    return whole or text, not whole


def _replace(node: LexborNode, markup: str) -> None:
    body = LexborHTMLParser(markup).body
    assert body and body.child
    node.replace_with(body.child)


def _keep_only_code(block: LexborNode) -> None:
    """A code block may have its heading inside it."""
    for text in nodes.text_nodes(block):
        if not any(each.tag == "code" for each in ancestors(text)):
            text.decompose(recursive=False)


def _within(node: LexborNode, turn: LexborNode) -> list[LexborNode]:
    """Its ancestors, up to the turn."""
    return [*itertools.takewhile(lambda each: each.mem_id != turn.mem_id, ancestors(node)), turn]


def _may_be_label(node: LexborNode, turn: LexborNode) -> bool:
    """Highlighted code has names of its own, and so may a heading or a span in a sentence."""
    if node.mem_id == turn.mem_id or (node.tag in ("p", *_HEADINGS) and _is_rendered(node, turn)):
        return False
    return not any(each.tag in ("pre", "code", "p", "li", "table") for each in _within(node, turn)[1:-1])


def _is_prose(text: LexborNode, turn: LexborNode) -> bool:
    return any(
        each.tag in BLOCKS.split(", ") or attribute(each, "role") == "article" or nodes.keeps_spaces(each)
        for each in _within(text, turn)
        if each is not turn or each.tag != "li"
    )


def _outside_body(turn: LexborNode, *, has_source: bool) -> list[LexborNode]:
    """The texts that are the page's: all beside the rendered Markdown, or else the short ones beside the prose."""
    texts = nodes.text_nodes(turn)
    apart = [each for each in texts if not _is_rendered(each, turn)]
    outside = [text for text in apart if not any(each.tag == "pre" for each in _within(text, turn))]
    if not (is_marked := has_source or len(apart) < len(texts)):
        prose = {block.parent.mem_id for each in texts if _is_prose(each, turn) for block in _blocks_of(each, turn)}
        outside = [each for each in outside if prose and not _is_prose(each, turn) and _is_apart(each, turn, prose)]
    rules = [each for each in turn.css("hr") if is_marked and not _is_rendered(each, turn)]
    return [*outside, *rules, *(each for each in texts if _heads_code(each, turn))]


def _is_rendered(node: LexborNode, turn: LexborNode) -> bool:
    return any(names_of(each) & _RENDERED for each in _within(node, turn))


def _blocks_of(text: LexborNode, turn: LexborNode) -> list[Any]:
    """Those that it is in, from the innermost to the outermost of prose."""
    chain = [each for each in _within(text, turn) if each.tag not in _INLINE]
    last = max((place for place, each in enumerate(chain) if each.tag in ("ul", "ol", *BLOCKS.split(", "))), default=0)
    return chain[: last + 1] or [turn]


def _is_apart(text: LexborNode, turn: LexborNode, prose: set[int]) -> bool:
    block = _blocks_of(text, turn)[0]
    beside_prose = block.mem_id in prose or (block.parent.mem_id in prose and block.parent.mem_id != turn.mem_id)
    return len(text_of(block)) <= _LABEL_CHARS and not (beside_prose or block.tag in _HEADINGS)


def _heads_code(text: LexborNode, turn: LexborNode) -> bool:
    """The name of a language, in a bar above its code."""
    if not nodes.LANGUAGE.fullmatch(text_of(text)) or _is_prose(text, turn):
        return False
    bar = [each for each in _within(text, turn) if text_of(each) == text_of(text)][-1]
    below = [each for each in nodes.following(bar) if text_of(each)]
    code = below[0].css_first("pre") if len(below) == 1 and below[0].is_element_node else None
    return code is not None and bar.tag not in _HEADINGS and text_of(code) == text_of(below[0])


def _as_markdown(turn: LexborNode) -> str:
    for text in [each for each in turn.traverse(include_text=True) if each.is_text_node]:
        chain, content = _within(text, turn), text.text().replace("\xa0", " ")
        is_kept = not any(each.tag in ("pre", "table") for each in chain) and any(map(nodes.keeps_spaces, chain))
        text.replace_with(content.translate(str.maketrans(_KEPT)) if is_kept and content.strip() else content)
    for line_break in turn.css("br"):
        line_break.replace_with("\n" if any(each.tag == "pre" for each in ancestors(line_break)) else _KEPT["\n"])
    for link in turn.css("a[data-href]"):
        link.attrs["href"] = attribute(link, "data-href")
    for node in turn.css("[style]"):
        del node.attrs["style"]
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        autolinks=False,
        table_infer_header=True,
        strip_pre="strip_one",
        code_language_callback=_language_of,
    )
    markdown = converter.convert((turn.inner_html if turn.tag == "li" else turn.html) or "")
    markdown = re.sub(f"{_KEPT[chr(10)]}\n?", "\n", markdown)
    return markdown.translate({ord(mark): space for space, mark in _KEPT.items()}).strip("\n").rstrip()


def _language_of(block: Any) -> str:
    classes = " ".join(name for each in (block, *block.find_all("code")) for name in each.get("class") or ())
    return found[1] if (found := re.search(r"language-([\w+#.-]+)", classes)) else ""
