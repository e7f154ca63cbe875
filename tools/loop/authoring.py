"""`holdcue loop init`, `check` and `recall`."""

import contextlib
import dataclasses
import json
import os
from pathlib import Path

from actors.agent import log_store
from actors.agent.redaction import Redactor
from engine.loop import markdown
from engine.loop import settings as loop_settings
from engine.loop.messages import Kind
from engine.loop.past_cycles import listed
from engine.loop.template import Field, Template, faults_of_request, faults_of_response, is_blank
from engine.phrase import BadInput, say
from tools.exit_codes import Exit, tell
from ui.text_format import first_line, printable


def init(goal: str, project: Path) -> Path:
    """The cycles go on from those that are there."""
    if is_blank(goal):
        raise BadInput(say("The goal is empty."))
    if len(goal) > markdown.MAX_CHARS // 8:
        raise BadInput(say("The goal is over the limit of {limit} characters.", limit=markdown.MAX_CHARS // 8))
    if not project.is_dir():
        raise BadInput(say("There is no such folder.")).about(project)
    logs, cycle = log_store.LogStore(project), 1
    with contextlib.suppress(BadInput):
        cycle = (last := logs.newest_request()[1]).cycle + (not last.done)
    fields = {"PROJECT": project.resolve().name, "CURRENT BLOCKERS": "None", "NEXT GOAL": goal.strip()}
    return logs.add("request", markdown.render(Template().with_fields(fields).as_request(cycle)))


def recall(query: str, project: Path, as_json: bool) -> None:
    from actors.agent.memory.main import history, index_of

    if not (logs := log_store.LogStore(project)).path.is_dir():
        raise BadInput(say("There is no such folder.")).about(logs.path)
    settings = loop_settings.load(logs.settings, {}, {})
    cycles = history(project, Redactor(os.environ, settings).pattern.pattern)
    index, trouble = index_of(project, cycles, settings.memory_model)
    if trouble:
        tell(trouble)
    found = index.search(query)
    if as_json:
        print(json.dumps({"cycles": [dataclasses.asdict(each) for each in found]}))
    else:
        print("\n".join(map(printable, listed(found).splitlines())) or "No past cycle bears on that.")


def check(path: Path, cycle: int | None, as_json: bool) -> Exit:
    kind, template = log_store.kind_of(path), Template()
    try:
        template = markdown.parse(log_store.read(path))
        faults = _faults(path, kind, template, cycle)
    except BadInput as problem:
        faults = [str(problem).removeprefix(f"{path}: ")]
    number = template.answers if kind == "response" else template.number
    if as_json:
        parts = {"fields": template.context, "questions": template.questions, "response": template.response}
        found = {key: _by_name(fields) for key, fields in (parts | {"sections": template.others}).items()}
        print(
            json.dumps(
                {"ok": not faults, "kind": kind, "cycle": number, "done": template.done, **found, "problems": faults}
            )
        )
    elif not faults:
        gist = template["PLAN" if kind == "response" else "NEXT GOAL"]
        print(f"The {kind} for cycle {number or 1} is sound. {first_line(gist)}".strip())
    for fault in faults:
        tell(f"{path}: {fault}")
    return Exit.BAD_INPUT if faults else Exit.DONE


def _faults(path: Path, kind: Kind | None, template: Template, cycle: int | None) -> list[str]:
    if kind is None:
        return ["Its name must end in _plan_request.md, _plan_response.md or _plan_error.md."]
    if kind == "response":
        return faults_of_response(template, cycle or template.number or _cycle_before(path))
    return faults_of_request(template) if kind == "request" else []


def _cycle_before(path: Path) -> int | None:
    """That of the request which this response follows in its folder."""
    requests = (each for each in path.parent.glob("*") if log_store.kind_of(each) == "request" and each.is_file())
    earlier = [each for each in requests if log_store.written(each) <= log_store.written(path)]
    with contextlib.suppress(BadInput):
        if earlier and path.name[:4].isdigit():
            return markdown.parse(log_store.read(max(earlier, key=log_store.written))).number
    return None


def _by_name(fields: tuple[Field, ...]) -> dict[str, str | None]:
    """A placeholder is null."""
    return {
        each.name: None if "⟦" in each.value and is_blank(each.value) else each.value for each in fields if each.name
    }
