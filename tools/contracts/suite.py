"""`holdcue contract run`: check every case, run them in turn, and report."""

import codecs
import contextlib
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from engine.contract.loader import load
from engine.contract.mistakes import Mistake
from engine.contract.plan import Plan
from engine.contract.results import CaseResult, Layer, StepResult
from engine.errors import Code
from engine.phrase import BadInput, say
from ipc.paths import write_whole, writing
from tools.contracts import evidence, junit
from tools.contracts.case import OnStep, run_case
from tools.contracts.files import files_in, refusal
from tools.contracts.step import CUT_OFF
from tools.exit_codes import Exit
from tools.signals import on_signals
from tools.toolkit.autostart import Autostart
from tools.toolkit.client import ToolClient
from ui.i18n import Translator, system_language
from ui.report.contracts import render
from ui.terminal import contracts as lines
from ui.text_format import printable


def run_suite(
    files: Sequence[Path], where: Autostart | list[str], folder: Path | None, xml: Path | None, as_json: bool
) -> Exit:
    """`where` is this display's holdcue, or a gateway for each worker."""

    def emit(event: str, content: object, text: Sequence[str], **more: object) -> None:
        print(*map(printable, text), sep="\n", file=sys.stderr if as_json else sys.stdout, flush=True)
        if as_json:
            print(json.dumps({"event": event, **more, **msgspec.to_builtins(content)}), flush=True)

    plans, results, mistakes = _plans(files)
    for mistake in mistakes:
        emit("mistake", mistake, [str(mistake)])
    if xml:
        _write(xml, junit.dumps([*results, *map(_skipped, plans)]))  # A bad path is found before anything is clicked.
    folder = evidence.writable(folder or evidence.new_folder())

    def on_step(name: str, step: StepResult) -> None:
        emit("step", step, [name] * (step.number == 1) + lines.step_lines(step), case=name)

    def on_case(result: CaseResult) -> None:
        emit("case", msgspec.structs.replace(result, steps=[]), lines.verdict_lines(result))

    interrupted = False
    ran: dict[int, CaseResult] = {}
    if not results and isinstance(where, Autostart):
        ran, interrupted = _in_turn(plans, where, folder, on_step, on_case)
    elif not (results or isinstance(where, Autostart)):
        from tools.contracts.parallel import run_in_parallel

        ran, interrupted = run_in_parallel(plans, where, folder, on_step, on_case)
    results += (ran.get(number) or _skipped(plan) for number, plan in enumerate(plans))
    errors = [each.error for each in results if each.error]
    verdict = {"ok": not errors, "error": next(iter(errors), None), **lines.counts(results)}
    _write(report := folder / "report.html", render(results, Translator(system_language())).encode(errors="replace"))
    _write(folder / "result.json", evidence.as_json({**verdict, "cases": results}))
    if xml:
        _write(xml, junit.dumps(results))
    emit("done", verdict | {"report": str(report)}, [lines.summary(results), f"Report: {report}"])
    if interrupted or any(each.code == Code.STOPPED for each in errors):
        return Exit.STOPPED
    return Exit.BAD_INPUT if any(each.layer is Layer.CLI for each in errors) else Exit.FAILED if errors else Exit.DONE


def _in_turn(
    plans: list[Plan], autostart: Autostart, folder: Path, on_step: OnStep, on_case: Callable[[CaseResult], None]
) -> tuple[dict[int, CaseResult], bool]:
    """The results by their places, and whether it was interrupted."""
    ran = {}
    with contextlib.closing(ToolClient(autostart)) as client, on_signals(client.cancelled.set):
        for number, plan in enumerate(plans):
            ran[number] = result = run_case(client, plan, folder, on_step)
            on_case(result)
            if result.error and result.error.code in CUT_OFF:
                break
    return ran, client.cancelled.is_set()


def _plans(files: Sequence[Path]) -> tuple[list[Plan], list[CaseResult], list[Mistake]]:
    """The cases that can run, a result for each that cannot, and the mistakes."""
    plans, results, mistakes = [], [], dict[Mistake, None]()
    for path, named in files_in(files):
        loaded = load(path)
        if loaded.contract and not loaded.is_case:
            if not named or len(files) > 1:  # As with *.yml
                continue
            loaded.mistakes.append(Mistake(str(path), 1, "This is a contract.", "Run a case, which has `steps:`."))
        mistakes |= dict.fromkeys(loaded.mistakes)
        if loaded.plan:
            plans.append(loaded.plan)
        else:
            results.append(CaseResult(path.stem, str(path), error=refusal(loaded.errors)))
    if not (plans or results):
        raise BadInput(say("There is no case in it.")).about(files[0])
    return plans, results, list(mistakes)


def _skipped(plan: Plan) -> CaseResult:
    return CaseResult(plan.name, str(plan.file), skipped=True, total_steps=len(plan.steps))


def _is_like(path: Path, data: bytes) -> bool:
    """`--junit *.json` must not overwrite a case."""
    with path.open("rb") as file:
        return file.read(100).lstrip(codecs.BOM_UTF8)[:1] in (b"", data[:1])


def _write(path: Path, data: bytes) -> None:
    with writing(path):
        if path.exists() and not (path.is_file() and _is_like(path, data)):
            raise BadInput(say("The report cannot go there. Name a file of its own.")).about(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data, durable=False)
