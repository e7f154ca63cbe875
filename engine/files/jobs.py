"""Job files (TOML)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec import structs

from engine.files import validation
from engine.files.command_line import arguments_of
from engine.files.job_messages import Sources, beside, fill_rows, read_messages, read_template, written_form
from engine.files.prompts import Prompts, ReadOptions, read_prompts
from engine.files.text import read_text
from engine.job.completion_rules import COMPLETION_RULES, PANE_RULES
from engine.job.message import Message
from engine.job.model import Hold, Job, Timing, check_marks, sendable
from engine.job.new_chat import NewChat, check_new_chat
from engine.job.screen_rule import ScreenRule, check_rules
from engine.job.target import Target, check_shape
from engine.phrase import BadInput, Phrase, say

VERSION = 1
_TOP_KEYS = ("guard", "drift", "on_event", "interruptions", "pictures", "notify", "notify_text")
_SETTINGS = {each.name: each for each in structs.fields(Job) if each.name not in ("messages", "details")}
_OPTIONAL = ("columns", "keep_replies", "replies_file", "start_at", "rules", "notify", "notify_text")
"""Left out when empty, so that they can be added to the file."""
_NEED_MARKS = COMPLETION_RULES.keys() - PANE_RULES.keys()
_AS_IT_COMES = ReadOptions()
_JobFile = msgspec.defstruct(
    "_JobFile",
    [("version", int, VERSION), *((each.name, each.type, each.default) for each in _SETTINGS.values())],
    bases=(Sources,),
)


@dataclass(frozen=True)
class Loaded:
    job: Job
    notes: tuple[Phrase, ...] = ()


def is_job_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def load(
    path: Path,
    options: ReadOptions = _AS_IT_COMES,
    rows_file: Path | None = None,
    pane: str | None = None,
    *,
    prompt: str | None = None,
) -> Loaded:
    """Read a job file, or as a job with no target a prompt file. With `rows_file`, that is a template.

    A tmux `pane` overrides a job file's target, and a `prompt` its messages.
    """
    if not is_job_file(path):
        prompts = (
            fill_rows(read_template(path, options), rows_file, options) if rows_file else read_prompts(path, options)
        )
        return Loaded(Job(columns=prompts.columns).with_queue(prompts.queue), prompts.notes)
    try:
        text = read_text(path, options.encoding)
        file, own_notes = _parse(text.content, pane)
        sources = Sources(*(getattr(file, name) for name in Sources.__struct_fields__))
        sources = structs.replace(sources, rows_file=str(rows_file.absolute())) if rows_file else sources
        prompts = read_messages(sources, path.parent, options) if prompt is None else Prompts((Message(prompt),))
        sendable(prompts.messages)
        if file.target is not None:
            check_shape(file.target)
        if file.new_chat is not None:
            check_new_chat(file.new_chat)
        check_rules(file.rules)
        fields: dict[str, Any] = {name: getattr(file, name) for name in _SETTINGS}
        fields["columns"] = prompts.columns or file.columns
        fields["replies_file"] = file.replies_file and str(beside(path.parent, file.replies_file))
        if file.target and "/" in file.target.tmux_socket:
            socket = str(beside(path.parent, file.target.tmux_socket))
            fields["target"] = structs.replace(file.target, tmux_socket=socket)
        check_marks(job := Job(**fields).with_queue(each for each in prompts.queue if each.text.strip()))
        return Loaded(job, text.notes + prompts.notes + own_notes)
    except BadInput as problem:
        raise problem.about(path) from None


def dumps(job: Job) -> str:
    document = {"version": VERSION, **_without_none(msgspec.to_builtins(job))}
    document["messages"] = [written_form(each) for each in job.queue]
    for key in ("details", *(key for key in _OPTIONAL if not getattr(job, key))):
        del document[key]
    if job.target and not (job.target.roi or job.rule.finds_box or job.pane):  # With them the file would be refused.
        del document["target"]
    # tomli-w drops the carriage returns of a multi-line string, so such messages keep their escapes.
    return tomli_w.dumps(document, multiline_strings=not any("\r" in message for message in job.messages))


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {k: _without_none(v) if isinstance(v, dict) else v for k, v in table.items() if v is not None}


def _parse(content: str, pane: str | None) -> tuple[Any, tuple[Phrase, ...]]:
    document = validation.read_toml(content, VERSION)
    notes = [
        say(
            "The key {key} belongs at the top of the file, above every [table]. It was read as if it were there.",
            key=key,
        )
        for key in _move_to_top(document)
    ]
    _split_command(document)
    if pane:
        _aim_at_pane(document, pane)
    document |= {key: [url] for key, url in document.items() if key.lower() == "notify" and isinstance(url, str)}
    # TOML has times and dates of its own, for whoever leaves out the quotes.
    document |= {key: str(value) for key, value in document.items() if key.lower() == "start_at"}
    file: Any = validation.parse(document, _JobFile, table="table", misplaced=_misplaced)
    if any(key.lower() == "rule" for name in document if name.lower() == "hold" for key in document[name]):
        return file, tuple(notes)
    if file.target and file.target.tmux:
        return structs.replace(file, hold=structs.replace(file.hold, rule="auto")), tuple(notes)
    notes.append(say('It names no rule, so it runs under change. We recommend rule = "auto" under [hold].'))
    return file, tuple(notes)


def _move_to_top(document: dict[str, Any]) -> Iterator[str]:
    """A line added at the end of a file lands in its last table. Released jobs rely on its being honoured."""
    tables = [each for value in document.values() for each in (value if isinstance(value, list) else [value])]
    for table in [each for each in tables if isinstance(each, dict)]:
        for key in [key for key in table if key.lower() in _TOP_KEYS and key not in document]:
            document[key] = table.pop(key)
            yield key


def _aim_at_pane(document: dict[str, Any], pane: str) -> None:
    """Marks go, and with them a rule that needs them."""
    for name, table in [each for each in document.items() if isinstance(each[1], dict)]:
        if name.lower() == "target":
            kept = ("tmux_socket", "shell", *["send"] * ("input" not in map(str.lower, table)))
            document["target"] = {key: value for key, value in document.pop(name).items() if key.lower() in kept}
        elif name.lower() == "hold":
            for key in [key for key in table if key.lower() == "rule" and str(table[key]).lower() in _NEED_MARKS]:
                del table[key]
    if isinstance(target := document.setdefault("target", {}), dict):
        target["tmux"] = pane


def _split_command(document: dict[str, Any]) -> None:
    for key, command in document.items():
        if key.lower() == "on_event" and isinstance(command, str):
            try:
                document[key] = list(arguments_of(command))
            except ValueError:
                raise BadInput(say("The quotes in on_event do not pair up.")) from None


def _misplaced(path: str) -> Phrase | None:
    key = path.rpartition(".")[2]
    if key.lower() in _JobFile.__struct_fields__:
        return say("The key {key} belongs at the top of the file, above every [table].", key=key)
    for home, kind in (
        ("timing", Timing),
        ("hold", Hold),
        ("target", Target),
        ("[rules]", ScreenRule),
        ("new_chat", NewChat),
    ):
        if key.lower() in kind.__struct_fields__:
            return say("The key {key} belongs under [{table}].", key=path, table=home)
    return None
