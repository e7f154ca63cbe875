"""`holdcue contract check` and `holdcue contract inspect`."""

import contextlib
import json
from collections.abc import Sequence
from pathlib import Path

import msgspec

from engine.contract import draft
from engine.contract.loader import Loaded, load
from engine.errors import Code, Failure
from engine.locating.elements import Query
from engine.own_windows import OWN_TITLES
from engine.phrase import BadInput, Problem, say
from ipc.paths import writing
from tools.contracts.app import process_names
from tools.contracts.files import files_in, refusal
from tools.exit_codes import Exit, tell
from tools.toolkit import windows
from tools.toolkit.autostart import Autostart
from tools.toolkit.client import ToolClient
from ui.text_format import printable


def check(files: Sequence[Path], as_json: bool) -> Exit:
    loaded = {path: load(path) for path, _ in files_in(files)}
    if not loaded:
        raise BadInput(say("There is no case in it.")).about(files[0])
    mistakes = list(dict.fromkeys(mistake for each in loaded.values() for mistake in each.mistakes))
    errors = [each for each in mistakes if not each.warning]
    if as_json:
        verdict = {"ok": not errors, "error": refusal(errors) if errors else None, "mistakes": mistakes}
        print(json.dumps(msgspec.to_builtins(verdict)))
    else:
        sound = (f"{path}: ok, {_contents(each)}." for path, each in loaded.items() if not each.errors)
        print(*(printable(str(each)) for each in (*mistakes, *sound)), sep="\n")
    return Exit.BAD_INPUT if errors else Exit.DONE


def _contents(loaded: Loaded) -> str:
    if plan := loaded.plan:
        return f"a case of {_counted(len(plan.steps), 'step')}" + " (best effort)" * plan.best_effort
    contract = loaded.contract
    assert contract
    parts = {"window": len(contract.windows), "control": len(contract.controls), "assertion": len(contract.assertions)}
    return "a contract of " + ", ".join(_counted(count, noun) for noun, count in parts.items())


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def inspect(title: str | None, output: Path | None, autostart: Autostart) -> None:
    if output and output.exists():
        raise BadInput(say("The file exists, and a draft does not overwrite it.")).about(output)
    with contextlib.closing(ToolClient(autostart)) as client:
        try:
            client.refresh()
        except Failure as failure:
            raise BadInput(failure.phrase) if failure.code is Code.UNAVAILABLE else failure from None
        if title is None:
            for each in (each for each in client.windows().windows if each.title and each.title not in OWN_TITLES):
                print(printable("\t".join((each.title, each.class_name or each.app, *process_names(each)[:1]))))
            return
        text = _drafted(client, title)
    if output is None:
        print(text, end="")
        return
    with writing(output), output.open("x", encoding="utf-8") as file:
        file.write(text)
    print(output.absolute())


def _drafted(client: ToolClient, title: str) -> str:
    try:
        window = windows.window_titled(client, title)
    except Failure as failure:
        if "windows" not in failure.details:
            raise
        hint = say("{reason} `holdcue contract inspect` with no title lists the windows.", reason=str(failure))
        raise Problem(hint) from None
    with client.claim():
        window = windows.raised(client, window)
        lines = client.read(window.content, [], window, lines=True).lines
    try:
        found = client.inspect(window, Query())
        elements = found.elements
        if not found.complete:
            tell("note: The window has more elements than one search takes, so some controls are missing.")
    except Failure as failure:
        if failure.code is not Code.UNAVAILABLE:
            raise
        tell(f"note: {failure} The draft has only what OCR reads.")
        elements = ()
    return draft.dumps(draft.draft(window, next(iter(process_names(window)), ""), elements, lines))
