"""Job files (TOML)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from engine.files import validation
from engine.files.command_line import arguments_of
from engine.files.prompts import Split, read_prompts
from engine.files.text import read_text
from engine.job.model import Hold, Job, Timing, check_marks, sendable
from engine.job.screen_rule import ScreenRule, check_rules
from engine.job.target import Target, check_shape
from engine.phrase import BadInput, Phrase, say

VERSION = 1
_TOP_KEYS = ("guard", "drift", "on_event", "interruptions", "pictures")


class _JobFile(Job, frozen=True):
    version: int = VERSION
    messages_file: str | None = None


@dataclass(frozen=True)
class Loaded:
    job: Job
    notes: tuple[Phrase, ...] = ()


def is_job_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def load(path: Path, *, encoding: str | None = None, split: Split = "dashes") -> Loaded:
    """Read a job file, or a prompt file as a job with no target."""
    if not is_job_file(path):
        prompts = read_prompts(path, encoding=encoding, split=split)
        return Loaded(Job(prompts.messages), prompts.notes)
    try:
        text = read_text(path, encoding)
        file, own_notes = _parse(text.content)
        messages, notes = file.messages, text.notes
        if file.messages_file is not None:
            if messages:
                raise BadInput(say("It has both messages and messages_file. Keep one of them."))
            listed = path.parent / Path(file.messages_file.replace("\\", "/")).expanduser()
            prompts = read_prompts(listed, encoding=encoding, split=split)
            messages, notes = prompts.messages, notes + prompts.notes
        if file.target is not None:
            check_shape(file.target)
        check_rules(file.rules)
        fields: dict[str, Any] = {name: getattr(file, name) for name in Job.__struct_fields__}
        fields["messages"] = sendable(messages)
        check_marks(job := Job(**fields))
        return Loaded(job, notes + own_notes)
    except BadInput as problem:
        raise problem.about(path) from None


def dumps(job: Job) -> str:
    document = {"version": VERSION, **_without_none(msgspec.to_builtins(job))}
    if job.target and job.target.roi is None and not job.rule.finds_box:  # With them the file would be refused.
        del document["target"]
    if not job.rules:  # Or a [[rules]] could not be added to the file.
        del document["rules"]
    # tomli-w drops the carriage returns of a multi-line string, so such messages keep their escapes.
    return tomli_w.dumps(document, multiline_strings=not any("\r" in message for message in job.messages))


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {k: _without_none(v) if isinstance(v, dict) else v for k, v in table.items() if v is not None}


def _parse(content: str) -> tuple[_JobFile, tuple[Phrase, ...]]:
    document = validation.read_toml(content, VERSION)
    notes = [
        say(
            "The key {key} belongs at the top of the file, above every [table]. It was read as if it were there.",
            key=key,
        )
        for key in _move_to_top(document)
    ]
    _split_command(document)
    file = validation.parse(document, _JobFile, table="table", misplaced=_misplaced)
    if not any(key.lower() == "rule" for name in document if name.lower() == "hold" for key in document[name]):
        notes.append(say('It names no rule, so it runs under change. We recommend rule = "auto" under [hold].'))
    return file, tuple(notes)


def _move_to_top(document: dict[str, Any]) -> Iterator[str]:
    """A line added at the end of a file lands in its last table. Released jobs rely on its being honoured."""
    tables = [each for value in document.values() for each in (value if isinstance(value, list) else [value])]
    for table in [each for each in tables if isinstance(each, dict)]:
        for key in [key for key in table if key.lower() in _TOP_KEYS and key not in document]:
            document[key] = table.pop(key)
            yield key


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
    for home, kind in (("timing", Timing), ("hold", Hold), ("target", Target), ("[rules]", ScreenRule)):
        if key.lower() in kind.__struct_fields__:
            return say("The key {key} belongs under [{table}].", key=path, table=home)
    return None
