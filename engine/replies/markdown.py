"""A turn's HTML as Markdown."""

import re
from typing import Any

from markdownify import MarkdownConverter
from selectolax.lexbor import LexborNode

from engine.replies.nodes import attribute, keeps_spaces, within

_KEPT = {" ": "\ufdd0", "\t": "\ufdd1", "\n": "\ufdd2"}
"""Noncharacters stand in for white space that the page keeps, which the conversion would run together."""


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """With a fence that is longer than any in the code."""
        classes = " ".join(name for each in (el, *el.find_all("code")) for name in each.get("class") or ())
        language = found[1] if (found := re.search(r"language-([\w+#.-]+)", classes)) else ""
        fence = "`" * max([3, *(len(each) + 1 for each in re.findall(r"^ *(`+)", text, re.MULTILINE))])
        code = re.sub(r"\A *\n|\n *\Z", "", text)
        return f"\n\n{fence}{language}\n{code}\n{fence}\n\n" * bool(text)


def as_markdown(turn: LexborNode) -> str:
    for text in [each for each in turn.traverse(include_text=True) if each.is_text_node]:
        chain = within(text, turn)
        tags = {each.tag for each in chain}
        content = text.text().replace("\xa0", " ").replace("|", "\\|" if "table" in tags else "|")
        is_kept = not tags & {"pre", "table"} and any(map(keeps_spaces, chain))
        text.replace_with(content.translate(str.maketrans(_KEPT)) if is_kept and content.strip() else content)
    for line_break in turn.css("br"):
        tags = {each.tag for each in within(line_break, turn)[:-1]}
        is_indented = tags & {"pre", "blockquote", "li"}  # The conversion has to see these lines.
        line_break.replace_with("<br>" if "table" in tags else "\n" if is_indented else _KEPT["\n"])
    for link in turn.css("a[data-href]"):
        link.attrs["href"] = attribute(link, "data-href")
    for node in turn.css("[style]"):
        del node.attrs["style"]
    converter = _Converter(
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        autolinks=False,
        table_infer_header=True,
    )
    markdown = converter.convert((turn.inner_html if turn.tag == "li" else turn.html) or "")
    markdown = re.sub(f"{_KEPT[chr(10)]}\n?", "\n", markdown)
    return markdown.translate({ord(mark): space for space, mark in _KEPT.items()}).strip("\n").rstrip()
