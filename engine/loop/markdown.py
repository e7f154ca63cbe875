"""Template A from Markdown and back.

A line of a value that would pass for a label, a heading or a rule is written with a backslash before it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.loop import labels
from engine.loop.template import Field, Template

MAX_CHARS = 2**20

_TITLE = re.compile(r"[#*\s]*(?:template|模板)\s*A\s*(?:(\d{1,9})|[{⟦]|\W*$|[—–-])", re.IGNORECASE)
_HEADING = re.compile(r" {0,3}(?:#{1,6}\s+(\S.*)|\*\*([^*]+)\*\*\s*$|(\W{0,3}PLANNER RESPONSE FOR CYCLE \d+\W*$))")
_SECTIONS = {
    "response": re.compile(
        r"\W*(?:planner\W{0,3}(?:s )?response|.{0,14}(?:规划|计划)[者师器]?.{0,16}(?:响应|回应|回复|答复))", re.I
    ),
    "questions": re.compile(r"\W*(?:executor\W{1,9}planner|执行者.{1,6}(?:规划|计划)[者师器])", re.I),
    "context": re.compile(r"\W*(?:cycle\s*\S{0,9}\s*context|.{0,12}(?:周期|循环).{0,12}(?:上下文|背景))", re.I),
}
_EMOJI = r"(?:[^\w\s\x00-\x7f【]{1,3} ?)?"
_LABEL = re.compile(
    rf" {{0,3}}(?:[-*] )?(\*\*)?{_EMOJI}[\[【]([^\[\]【】]{{1,160}})[\]】](?(1)[:：]?(?:\*\*)?|(?!\())[:：]?[ \t]*(.*)"
)
_ITEM = re.compile(
    rf" {{0,3}}(?:#+ |- )?(?:(\d{{1,3}})[.)、]\s*)?{_EMOJI}\*\*(?:(\d{{1,3}})[.)、]\s*)?([^*]{{1,300}}?)[:：]?\*\*"
    r"(?: ?\([^()]{0,200}\)(?=:))?[:：]?[ \t]*(.*)"
)
_PLAIN_ITEM = re.compile(r"(?=[#\d])(?:#+ )?(?:(\d{1,3})[.)、]\s*)?()([^*:：]{1,300})(?:[:：][ \t]*|$)(.*)")
_NUMERALS = str.maketrans("一二三四五六七八九", "123456789")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*([^`\s]*)[^`]*$")
_RULE = re.compile(r"\s*-{3,}\s*$")
_LEVELS = re.compile(r"info|warn(ing)?|error|err|debug|trace|fatal|ok|pass(ed)?|fail(ed)?|todo|wip|错误|警告|信息")
_FAREWELL = re.compile(r"let me know|(i )?hope (this|that)|would you like|feel free|如需|希望|如有|如果您", re.I)


@dataclass
class _Section:
    kind: str
    heading: str = ""
    fields: list[tuple[str, str, list[str]]] = field(default_factory=lambda: [("", "", [])])
    item: int = 0
    """The number of the response's last item."""
    inner: int = 0
    """That of the last entry of a list inside it."""


def parse(text: str, *, reply: bool = False) -> Template:
    """A model's `reply` may begin with its thinking and end with a farewell. A person's last words count."""
    text = text[:MAX_CHARS].rpartition("</think>")[2] if reply else text[:MAX_CHARS]
    lines = _unwrapped(text.split("\n"))
    cycle, sections, fenced = None, [_Section("context")], _fenced(lines)
    for at, line in enumerate(lines):
        section = sections[-1]
        value = section.fields[-1][2]
        if at in fenced or not line.strip():
            value.append(line)
        elif at == 0 and (title := _TITLE.match(line)):
            cycle = int(title[1]) if title[1] else None
        elif started := _section(line, ruled=bool(_RULE.match(_last(value)))):
            sections.append(started)
        elif begun := _field(line, section):
            section.fields.append(begun)
        else:
            value.append(line)
    if reply:
        _drop_farewell(sections[-1].fields[-1][2])

    def of(kind: str) -> tuple[Field, ...]:
        return tuple(each for section in sections if section.kind == kind for each in _fields(section))

    def numbered(kind: str) -> int | None:
        headings = (each.heading.partition("(")[0].translate(_NUMERALS) for each in sections if each.kind == kind)
        found = (re.search(r"\d{1,9}", each) for each in headings if "十" not in each)
        return next((int(each[0]) for each in found if each), None)

    others = (Field(s.heading, s.heading, "".join(f.value for f in _fields(s))) for s in sections if s.kind == "other")
    cycle = numbered("context") if cycle is None else cycle
    return Template(cycle, of("context"), of("questions"), numbered("response"), of("response"), tuple(others))


def parse_plan(text: str, cycle: int) -> Template:
    """A planner's reply. It may lack the heading, or the heading its number."""
    if (found := parse(text, reply=True)).answers is not None:
        return found
    lines = text[:MAX_CHARS].rpartition("</think>")[2].split("\n")
    first = next((at for at, line in enumerate(lines) if (item := _item(line)) and labels.response_name(item[3])), None)
    if first is None:
        return found
    return parse("\n".join((*lines[:first], f"#### PLANNER RESPONSE FOR CYCLE {cycle}", *lines[first:])), reply=True)


def render(template: Template) -> str:
    cycle = template.number or template.answers or 1
    parts = [f"## Template A{cycle} — Plan-and-Execute Cycle\n"]
    for heading, fields in (
        (f"📈 CYCLE {cycle} CONTEXT", template.context),
        ("📞 EXECUTOR ➡️ PLANNER QUESTIONS / REQUESTS", template.questions),
    ):
        if fields:
            parts.append("\n".join((f"#### {heading}\n", *(_entry(f"[{f.label}]", f) for f in fields), "")))
    if template.answers is not None:
        first = 0 if template.response and not template.response[0].label else 1
        items = (_entry(f"{n}.  **{each.label}:**", each) for n, each in enumerate(template.response, first))
        parts.append("\n".join((f"#### 📝 PLANNER RESPONSE FOR CYCLE {template.answers}\n", *items, "")))
    parts += (f"#### {each.label}\n\n{_escaped(each.value)}\n" for each in template.others)
    return "\n---\n".join((*parts, ""))


def _entry(opening: str, entry: Field) -> str:
    value = _escaped(entry.value)
    if not entry.label:
        return value
    below = "\n" in value or value.startswith(("\\", " ", "\t")) or _FENCE.match(value)
    return f"{opening}\n{value}" if below else f"{opening} {value}".rstrip()


def _escaped(value: str) -> str:
    lines = value.split("\n")
    fenced = _fenced(lines)
    return "\n".join(line if at in fenced else "\\" * _stands_out(line) + line for at, line in enumerate(lines))


def _stands_out(line: str) -> bool:
    line = line.lstrip("\\")
    item = _ITEM.match(line) or _PLAIN_ITEM.match(line)
    marks = (_RULE.match(line), _FENCE.match(line), _section(line, ruled=False))
    named = item and (labels.response_name(item[3]) or (item.re is _ITEM and _is_shouted(item[3])))
    return bool(any(marks) or named or _field(line, _Section("context")) or _field(line, _Section("questions")))


def _fields(section: _Section) -> Iterator[Field]:
    for place, (name, label, lines) in enumerate(section.fields, 1):
        # A rule at either end of a section belongs to no value.
        while lines and (not lines[-1].strip() or (_RULE.match(lines[-1]) and place in (1, len(section.fields)))):
            lines.pop()
        fenced = _fenced(lines)
        shown = (
            line[1:] if line[:1] == "\\" and at not in fenced and _stands_out(line) else line
            for at, line in enumerate(lines)
        )
        if (value := re.sub(r"\A\s*\n", "", "\n".join(shown)).rstrip()) or label:
            yield Field(name, label, value)


def _section(line: str, *, ruled: bool) -> _Section | None:
    """An unknown heading may be part of a value, unless a rule stands before it."""
    if not (found := _HEADING.match(line)):
        return None
    heading = (found[1] or found[2] or found[3]).strip()
    if kind := next((kind for kind, pattern in _SECTIONS.items() if pattern.match(heading[:200])), None):
        return _Section(kind, heading.replace("（", "("))
    return _Section("other", heading) if ruled and line.startswith("#### ") and not _item(line) else None


def _field(line: str, section: _Section) -> tuple[str, str, list[str]] | None:
    if section.kind == "response":
        return _response_field(line, section)
    if section.kind == "other":
        return None
    if not (found := _LABEL.match(line)):
        bold = _ITEM.match(line) if section.kind == "context" and line.startswith("**") else None
        name = bold and _is_shouted(bold[3]) and labels.context_name(bold[3])
        return (name, bold[3].strip(), [bold[4]]) if bold and name else None
    label = found[2].strip()
    name = labels.context_name(label) if section.kind == "context" else labels.response_name(label)
    adorned = label[:1] > "\u2000" and not label[0].isalnum() and bool(labels.bare(label))
    if name:  # Not the [project] of a TOML file
        return (name, label, [found[3]]) if adorned or found[3] or not label.islower() else None
    opens_goal = section.fields[-1][0] == "NEXT GOAL" and not _last(section.fields[-1][2])  # As in [BUG] ...
    plausible = adorned or (_is_shouted(label) and not opens_goal and not _LEVELS.fullmatch(labels.bare(label)))
    return (label, label, [found[3]]) if plausible and line[0] not in " -" else None


def _item(line: str) -> re.Match[str] | None:
    plain = _PLAIN_ITEM.match(line)
    return _ITEM.match(line) or (
        plain if plain and labels.response_name(plain[3]) and (line[0] == "#" or _is_shouted(plain[3])) else None
    )


def _response_field(line: str, section: _Section) -> tuple[str, str, list[str]] | None:
    """A plan has a numbered list of its own, which may be bold too."""
    if found := _item(line):
        label, number = found[3].strip(), int(found[1] or found[2] or 0)
        name = labels.response_name(label)
        next_in_turn = number == section.item + 1 and number != section.inner + 1 and line[0] != " "
        known = (
            name
            and all(name != each[0] for each in section.fields)
            and (line[0] != " " or _is_shouted(label) or not section.inner)
        )
        if known or (not name and next_in_turn and _is_shouted(label)):
            section.item, section.inner = number or section.item + 1, int(bool(re.match(r"1[.)]", found[4])))
            return name or label, label, [found[4]]
    if entry := re.match(r"\s*\**(\d{1,3})[.)、]", line):
        section.inner = int(entry[1])
    return None


def _is_shouted(label: str) -> bool:
    """Chinese has no lower case, so it counts."""
    head = re.split(r"[(（]", label)[0]
    return head == head.upper() and len(re.findall(r"[^\W\d_]", head)) > 1 and not re.search(r"\d[:-]\d", head)


def _fenced(lines: Sequence[str]) -> set[int]:
    """The lines of code blocks. A fence that is never closed is only text."""
    inside: set[int] = set()
    opened, mark = -1, ""
    for at, line in enumerate(lines):
        if found := _FENCE.match(line):
            if not mark:
                opened, mark = at, found[1]
            elif found[1].startswith(mark) and not found[2]:
                inside.update(range(opened, at + 1))
                mark = ""
    return inside


def _unwrapped(lines: list[str]) -> list[str]:
    """Without a model's chatter before it, and without a fence around it and what follows that."""
    starts = (
        lambda line: (line[:1] in "#*" and _TITLE.match(line)) or _section(line, ruled=False),
        lambda line: (found := _field(line, _Section("context"))) and found[0] in labels.CONTEXT,
    )
    start = min(next((at for at, line in enumerate(lines) if begins(line)), len(lines)) for begins in starts)
    before = [found[1] for line in lines[:start] if (found := _FENCE.match(line))]
    lines = lines[start:]
    if len(before) % 2 == 0:
        return lines
    fences = [(at, found) for at, line in enumerate(lines) if (found := _FENCE.match(line))]
    fences = [(at, found) for at, found in fences if found[1].startswith(before[-1])]
    inner = False
    for place, (at, found) in enumerate(fences, 1):
        if not (inner or found[2]) and (place == len(fences) or fences[place][1][2]):
            return lines[:at]
        inner = not inner
    return lines


def _last(lines: Sequence[str]) -> str:
    return next((line for line in reversed(lines) if line.strip()), "")


def _drop_farewell(lines: list[str]) -> None:
    last = _last(lines)
    at = len(lines) - 1 - lines[::-1].index(last) if _FAREWELL.match(last) else 0
    if at > 1 and (not lines[at - 1].strip() or _RULE.match(lines[at - 1])):
        del lines[at:]
