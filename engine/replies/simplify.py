"""Turning what a page draws in its own way into plain HTML: code editors, formulas, ticks and footnotes."""

import html
import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.replies import nodes
from engine.replies.formulas import tex_of
from engine.replies.nodes import GAP, ancestors, attribute, names_of, text_of


def simplify(body: LexborNode) -> None:
    """It also drops the controls."""
    for editor in [each for each in body.css("[role=textbox]") if is_code(each)]:
        _replace_editor(editor)
    for formula in body.css(".katex-display, .katex:not(.katex-display *), math:not(.katex *)"):
        _replace_formula(formula)
    for diagram in body.css("svg[role~=graphics-document]"):
        _replace(diagram, f"<p {GAP}>[diagram]</p>")
    for tick in body.css("li :is(input[type=checkbox], [role=checkbox])"):
        _replace_tick(tick)
    for mark in body.css("a[data-footnote-ref], a[data-footnote-backref]"):
        mark.replace_with(f"[^{text_of(mark)}]" * ("data-footnote-ref" in mark.attrs))
    nodes.drop_controls(body)
    for block in body.css("pre"):
        _drop_language_bar(block)


def is_code(editor: LexborNode) -> bool:
    return bool(attribute(editor, "data-language")) or (
        bool(text_of(editor)) and any("line" in names_of(each) for each in editor.iter())
    )


def _replace_editor(editor: LexborNode) -> None:
    lines = [each for each in editor.iter() if each.is_element_node]
    gap = any(not each.child and re.search(r"(^|; ?)height: ?\d", attribute(each, "style")) for each in lines)
    code, language = "\n".join(each.text() for each in lines if each.child), attribute(editor, "data-language")
    _replace(editor, f'<pre {GAP * gap}><code class="language-{html.escape(language)}">{html.escape(code)}</code>')


def _replace_formula(formula: LexborNode) -> None:
    is_block = "katex-display" in attribute(formula, "class") or formula.css_first("math[display=block]")
    (tag, mark), (tex, gap) = ("p", "$$") if is_block else ("span", "$"), tex_of(formula)
    _replace(formula, f"<{tag} {GAP * gap}>{mark}{html.escape(tex)}{mark}</{tag}>")


def _replace_tick(tick: LexborNode) -> None:
    """A copy does not have the state of a box that can be clicked, unless the page wrote it down."""
    if "checked" in tick.attrs or attribute(tick, "aria-checked") == "true":
        tick.replace_with("[x] ")
    elif "disabled" in tick.attrs or attribute(tick, "aria-checked"):
        tick.replace_with("[ ] ")


def _drop_language_bar(block: LexborNode) -> None:
    code = text_of(block)
    frame = next((each for each in ancestors(block) if text_of(each) != code), None)
    parts = [each for each in frame.iter(include_text=True) if text_of(each)] if frame else []
    if len(parts) != 2 or text_of(parts[1]) != code or not nodes.LANGUAGE.fullmatch(text_of(bar := parts[0])):
        return
    if bar.tag in ("div", "span", "header", "figcaption") and not bar.css_first(f"{nodes.BLOCKS}, h1, h2, h3, h4"):
        bar.decompose(recursive=False)


def _replace(node: LexborNode, markup: str) -> None:
    body = LexborHTMLParser(markup).body
    assert body and body.child
    node.replace_with(body.child)
