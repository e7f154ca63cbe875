"""A job file's messages: written out, in a prompt file, or made by a template from the rows of a table."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from engine.files import prompts
from engine.files.markdown import Split, without_blank_ends
from engine.files.prompts import Prompts, ReadOptions
from engine.files.text import read_text
from engine.job import template
from engine.job.message import PLAIN, USUAL_MAX, Details, Files, Message, Turns, Until, from_template
from engine.phrase import BadInput, say


class WrittenMessage(Struct, frozen=True, omit_defaults=True):
    text: str | None = None
    template: str | None = None
    files: Files | str = ()
    repeat: Turns = 1
    until: Until | None = None
    max: Turns | None = None
    row: tuple[str, ...] = ()


class Sources(Struct, frozen=True):
    """The keys of a job file that say where its messages come from."""

    messages: tuple[str | WrittenMessage, ...] = ()
    messages_file: str | None = None
    template: str | None = None
    template_file: str | None = None
    rows_file: str | None = None
    column: str | None = None
    sheet: str | None = None
    split: Split | None = None


def read_messages(sources: Sources, folder: Path, given: ReadOptions) -> Prompts:
    """What is `given` on the command line overrides the file."""
    keys = ("messages", "messages_file", "template", "template_file")
    if len(used := [key for key in keys if getattr(sources, key) not in (None, ())]) > 1:
        raise BadInput(say("It has both {one} and {other}. Keep one of them.", one=used[0], other=used[1]))
    if (sources.rows_file is not None) != bool(set(used) & {"template", "template_file"}):
        raise BadInput(say("A template at the top of the file and a rows_file need each other."))
    split = sources.split or given.split if given.split == "dashes" else given.split
    options = ReadOptions(given.encoding, split, given.column or sources.column, given.sheet or sources.sheet)
    if sources.rows_file is not None:
        text = sources.template or ""
        if sources.template_file is not None:
            text = read_template(beside(folder, sources.template_file), options)
        return fill_rows(text, beside(folder, sources.rows_file), options)
    if sources.messages_file is not None:
        return prompts.read_prompts(beside(folder, sources.messages_file), options)
    return Prompts(tuple(message_of(each, index, folder) for index, each in enumerate(sources.messages, 1)))


def read_template(path: Path, options: ReadOptions) -> str:
    try:
        return without_blank_ends(read_text(path, options.encoding).content.split("\n"))
    except BadInput as problem:
        raise problem.about(path) from None


def fill_rows(text: str, rows_file: Path, options: ReadOptions) -> Prompts:
    return prompts.from_rows(text, prompts.read_table(rows_file, options, template.names_in(text)))


def beside(folder: Path, name: str) -> Path:
    """A path as a job file has it, which may have been written on Windows."""
    try:
        return (folder / Path(name.replace("\\", "/")).expanduser()).absolute()
    except RuntimeError:  # Its ~ is nobody's home.
        return (folder / name).absolute()


def message_of(written: str | WrittenMessage, index: int, folder: Path) -> Message:
    if isinstance(written, str):
        return Message(written)
    if (written.text is None) == (written.template is None):
        raise BadInput(say("Message {index} needs exactly one of text and template.", index=index))
    if written.until is None and written.max is not None:
        raise BadInput(say("Message {index} has max, which goes only with until.", index=index))
    if written.until is not None and (written.repeat > 1 or not written.until.strip()):
        raise BadInput(say("Message {index} needs a text for until, and max in place of repeat.", index=index))
    names = (written.files,) if isinstance(written.files, str) else written.files
    files = tuple(str(beside(folder, name)) for name in names)
    if files and not (written.text or written.template or "").strip():
        raise BadInput(say("Message {index} has files, but no text to go with them.", index=index))
    details = Details(files, written.repeat, written.until or "", written.max or USUAL_MAX, row=written.row)
    if written.template is None:
        return Message(written.text or "", details)
    return from_template(template.over_columns(written.template, ())(()), details)


def written_form(message: Message) -> str | dict[str, Any]:
    if (details := message.details) == PLAIN:
        return message.text
    written = WrittenMessage(files=details.files, repeat=details.repeat, row=details.row)
    written = structs.replace(written, **{"template" if details.is_template else "text": message.text})
    until = {"until": details.until, "max": details.max} if details.until else {}
    return {key: value for key, value in msgspec.to_builtins(written).items() if value != ()} | until
