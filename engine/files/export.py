"""Writing a job, or only its messages, in the format that a file's name asks for."""

import json

from engine.files import jobs
from engine.files.prompts import ESCAPED_HEADING, ReadOptions, parse_prompts
from engine.files.tables import as_text, write_csv
from engine.job.message import PLAIN
from engine.job.model import Job
from engine.phrase import BadInput, say

SUFFIXES = (".toml", ".md", ".txt", ".json", ".jsonl", ".csv", ".tsv")


def export(job: Job, suffix: str) -> bytes:
    """Raises BadInput unless the messages would read back unchanged."""
    messages = job.messages
    match suffix.lower():
        case ".toml":
            return jobs.dumps(job).encode()
        case ".json":
            text = json.dumps(messages, ensure_ascii=False, indent=2) + "\n"
        case ".jsonl":
            text = "".join(json.dumps(message, ensure_ascii=False) + "\n" for message in messages)
        case ".csv" | ".tsv":
            text = _table(messages, "," if suffix.lower() == ".csv" else "\t")
        case ".md" | ".txt":
            text = "\n\n---\n\n".join(messages) + "\n"
        case _:
            raise BadInput(say("End the name in one of: {suffixes}.", suffixes=" ".join(SUFFIXES)))
    data = text.encode()
    for index, each in enumerate(job.queue, 1):
        if each.changed(row=()).details != PLAIN:
            raise BadInput(say("Message {index} has options that only a job file keeps. Use .toml.", index=index))
    read_back = parse_prompts(data, suffix, ReadOptions()).messages
    for index, message in enumerate(messages, 1):
        if read_back[index - 1 : index] != (message,):
            raise BadInput(
                say("Message {index} would not read back the same from this format. Use .toml.", index=index)
            )
    return data


def _table(messages: tuple[str, ...], separator: str) -> str:
    cells = [f"'{each}" if each.lstrip().startswith("'") else as_text(each) for each in messages]
    return write_csv(
        ([cell] for cell in ("prompt" if tuple(cells) == messages else ESCAPED_HEADING, *cells)), separator
    )
