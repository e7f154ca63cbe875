"""What an element of a copied page is, as far as its tag, its role and its names tell.

Nodes are compared by `mem_id`, since `==` compares their whole markup.
"""

import functools
import itertools
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

BLOCKS = "p, li, pre, table, blockquote, [role=article]"
GAP = "data-gap"
"""Our own mark on an element of which the copy has only a part."""
LANGUAGE = re.compile(r"[\w+#.-]{1,20}", re.ASCII)
"""What the bar above a code block may say."""
_NEVER_TEXT = "script, style, svg, img, select, textarea, input, nav, aside, dialog, template, noscript, video, audio"
_HIDDEN = "[aria-hidden=true], [hidden], .sr-only, .visually-hidden, [role=toolbar], [role=tooltip], [role=navigation]"
_CONTROLS = "button, [role=button], summary"
_UNSEEN = re.compile(r"(^|; ?)(display: ?none|visibility: ?hidden|clip: ?rect\(0|clip-path: ?inset\(50%)")
_KEEPS_SPACES = re.compile(r"white-space(-collapse)?: ?(pre(?!-line)|break-spaces)|whitespace-pre(?!-line)")


def drop_controls(root: LexborNode) -> None:
    """And what is hidden. Some apps make a button of a whole message, or of a file's name in a sentence."""
    unseen = [each for each in root.css("[style]") if _is_unseen(each.attrs.get("style") or "")]
    controls = [each for each in root.css(_CONTROLS) if not (each.css_first(BLOCKS) or _is_in_sentence(each))]
    for node in (*root.css(f"{_NEVER_TEXT}, {_HIDDEN}"), *unseen, *controls):
        node.decompose(recursive=False)


def text_of(node: LexborNode) -> str:
    return node.text().strip()


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    """From the node itself upwards."""
    at: LexborNode | None = node
    while at is not None and at.tag not in ("html", "-document"):
        yield at
        at = at.parent


def within(node: LexborNode, turn: LexborNode) -> list[LexborNode]:
    """Its ancestors, up to the turn."""
    return [*itertools.takewhile(lambda each: each.mem_id != turn.mem_id, ancestors(node)), turn]


def following(node: LexborNode) -> Iterator[LexborNode]:
    while (later := node.next) is not None:
        yield (node := later)


def text_nodes(root: LexborNode) -> list[LexborNode]:
    nodes = [root] if root.is_text_node else root.traverse(include_text=True)
    return [each for each in nodes if each.is_text_node and text_of(each)]


def attribute(node: LexborNode, name: str) -> str:
    return (node.attrs.get(name) if node.is_element_node else "") or ""


def classes_of(node: LexborNode) -> set[str]:
    return set(attribute(node, "class").split())


def names_of(node: LexborNode) -> frozenset[str]:
    """The words in its classes and the like, without those that only set a style."""
    given = " ".join(
        attribute(node, name) for name in ("class", "data-testid", "data-role", "data-message-author-role")
    )
    return _names_in(f"{node.tag} {given}")


@functools.lru_cache(maxsize=4096)
def _names_in(classes: str) -> frozenset[str]:
    plain = [each for each in classes.split() if re.fullmatch(r"[\w-]+", each)]
    return frozenset(word.lower() for each in plain for word in re.findall(r"[A-Z]?[a-z]+", each))


def keeps_spaces(node: LexborNode) -> bool:
    return node.tag == "pre" or bool(_KEEPS_SPACES.search(f"{attribute(node, 'style')} {attribute(node, 'class')}"))


def _is_in_sentence(node: LexborNode) -> bool:
    beside = [each.text() for each in (node.prev, node.next) if each and each.is_text_node and text_of(each)]
    in_bar = node.parent and node.parent.tag == "div" and len(beside) == 1 and LANGUAGE.fullmatch(beside[0])
    return bool(beside) and not in_bar


def _is_unseen(style: str) -> bool:
    return ("none" in style or "hidden" in style or "clip" in style) and bool(_UNSEEN.search(style))
