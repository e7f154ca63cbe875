"""A drawn formula as TeX. Chromium's copy leaves out the source, so it comes from the MathML or from the layout."""

import contextlib

from selectolax.lexbor import LexborNode

from engine.replies.nodes import classes_of


def tex_of(formula: LexborNode) -> tuple[str, bool]:
    """With whether some of its layout is lost."""
    if source := formula.css_first('annotation[encoding="application/x-tex"]'):
        return source.text(), False
    if mathml := formula.css_first("math"):
        from mathml_to_latex.converter import MathMLToLaTeX  # Few replies need it.

        with contextlib.suppress(Exception):  # It passes on whatever its parts raise.
            return str(MathMLToLaTeX().convert((mathml.html or "").replace("&nbsp;", " "))), False
        return mathml.text(), True
    stacks = formula.css(".vlist-t")
    is_known = all(each.parent and classes_of(each.parent) & {"msupsub", "mfrac", "sqrt"} for each in stacks)
    return " ".join(_from_layout(formula).split()), not is_known


def _from_layout(node: LexborNode) -> str:
    """KaTeX's. A stack lists its parts from the bottom up."""
    if node.is_text_node:
        return node.text().replace("\u200b", "").replace("\u2212", "-")
    classes, stack = classes_of(node), node.css_first(".vlist")
    if not (stack and classes & {"msupsub", "mfrac", "sqrt"}):
        text = "".join(map(_from_layout, node.iter(include_text=True)))
        return f" {text} " if classes & {"mrel", "mbin"} else text
    parts = [text for each in stack.iter() if (text := _from_layout(each).strip())]
    if "msupsub" not in classes:
        return ("\\frac" if "mfrac" in classes else "\\sqrt") + "".join(f"{{{each}}}" for each in reversed(parts))
    reaches_down = "vlist-t2" in classes_of(node.css_first(".vlist-t") or node)
    return "".join(f"{mark}{{{each}}}" for mark, each in zip("_^" if reaches_down else "^", parts, strict=False))
