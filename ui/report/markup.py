"""Building HTML so that text stays text: anything that is not Markup is escaped."""

from collections.abc import Iterable
from importlib import resources

from markupsafe import Markup

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def tag(name: str, /, *children: str | Iterable[str], **attributes: object) -> Markup:
    """An attribute's underscores become hyphens, and a last one is dropped, as in `class_`."""
    given = Markup().join(
        Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items()
    )
    inner = Markup().join(part for child in children for part in ([child] if isinstance(child, str) else child))
    return Markup("<{0}{1}>" if name in ("img", "meta") else "<{0}{1}>{2}</{0}>").format(name, given, inner)


def document(title: str, language: str, *content: str | Iterable[str]) -> str:
    """A whole page. It has no script, and loads nothing."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(resources.files("ui.report").joinpath("report.css").read_text(encoding="utf-8"))),
    )
    return f"<!doctype html>\n{tag('html', head, tag('body', tag('main', *content)), lang=language)}\n"
