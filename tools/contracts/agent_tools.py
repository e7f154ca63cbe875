"""The two tools that let an agent work an app by its contract's names."""

from pathlib import Path

import msgspec

from engine.contract.loader import Loaded, load, load_step
from engine.contract.results import Layer
from engine.errors import Code, Failure
from engine.phrase import Phrase, Problem
from tools.contracts import evidence
from tools.contracts.case import run_case
from tools.contracts.files import refusal
from tools.toolkit.client import ToolClient

_CODES = {
    Layer.CLI: Code.INVALID_REQUEST,
    Layer.LOCATE: Code.TARGET_NOT_FOUND,
    Layer.ACT: Code.INPUT_FAILED,
    Layer.ASSERT: Code.TIMEOUT,
    Layer.APP: Code.APP_FAILED,
}


def controls(document: object) -> dict[str, object]:
    path, rest = _parts(document)
    if rest:
        raise _invalid(f"The key {next(iter(rest))[:80]} is unknown. It takes only contract.")
    if (contract := _sound(load(Path(path).expanduser())).contract) is None:
        raise _invalid(f"{path} is a case that has no contract.")
    return {"ok": True, **msgspec.to_builtins(contract)}


def act(client: ToolClient, document: object) -> dict[str, object]:
    plan = _sound(load_step(*_parts(document))).plan
    assert plan
    try:
        result = run_case(client, plan, evidence.new_folder(), lambda *_: None)
    except Problem as problem:
        raise Failure(Code.UNAVAILABLE, problem.phrase) from None
    answer = {**(msgspec.to_builtins(result.steps[0]) if result.steps else {}), "evidence": result.evidence}
    answer = {key: value for key, value in answer.items() if key not in ("number", "line", "error")}
    if error := result.error:
        answer["error"] = {"code": error.code or _CODES[error.layer], "layer": error.layer, "message": error.message}
    return answer | {"ok": result.ok}


def _parts(document: object) -> tuple[str, dict[str, object]]:
    if not (isinstance(document, dict) and isinstance(path := document.get("contract"), str)):
        raise _invalid("The request needs contract, the path of a contract's file.")
    return path, {key: value for key, value in document.items() if key != "contract"}


def _sound(loaded: Loaded) -> Loaded:
    if errors := loaded.errors:
        raise _invalid(refusal(errors).message, mistakes=msgspec.to_builtins(errors))
    return loaded


def _invalid(message: str, **details: object) -> Failure:
    return Failure(Code.INVALID_REQUEST, Phrase("{message}", {"message": message}), layer=Layer.CLI, **details)
