"""`holdcue loop bench`: a loop for each instance in SWE-bench's format, and their patches as its predictions."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from actors.agent.worker_env import worker_python
from engine.files.text import read_text
from engine.phrase import BadInput, Problem, say
from ipc.paths import write_whole, writing
from tools.exit_codes import Exit, tell
from tools.loop import bench_patch
from tools.loop.authoring import init
from tools.loop.bench_workspaces import Workspace, checkout, container, require_docker
from tools.loop.run import NO_SANDBOX
from tools.signals import on_signals

_Record = TypeVar("_Record")
OFFICIAL_IMAGE = "docker.io/swebench/sweb.eval.x86_64.{id}:latest"
_GOAL = """Resolve the issue below with the smallest change to the repository's source that does so in general.
Hidden tests will judge it, so tests need no change. Work in this order:

1. Find the code that the issue is about, and how the project's tests are run.
2. Reproduce the fault with a script, and see it fail. Keep such scratch files outside the repository.
3. Mend the cause, and think through the cases around it.
4. Run the script again, and the tests of all that you have touched.

The issue:

{issue}"""


@dataclass(frozen=True)
class Source:
    """Where each instance's repository comes from."""

    repos: Path | None
    image: str | None


class Instance(msgspec.Struct):
    """Its patch, its tests and its hints are never read."""

    instance_id: Annotated[str, Meta(pattern=r"^\w[\w.-]{0,150}\Z")]
    repo: Annotated[str, Meta(pattern=r"^\w[\w.-]*/\w[\w.-]*\Z")]
    base_commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]
    problem_statement: Annotated[str, Meta(pattern=r"\w")]


def bench(file: Path, output: Path, source: Source, only: Sequence[str], model: str, options: list[str]) -> Exit:
    """`options` go to each loop. An instance that has a prediction is not run again."""
    instances = _records(file, Instance)
    if unknown := set(only) - {each.instance_id for each in instances}:
        raise BadInput(say("It has no instance {id}.", id=min(unknown))).about(file)
    predictions = _records(output, _Prediction) if output.exists() else []
    _write(output, predictions)
    if source.image:
        require_docker()
    else:
        tell(NO_SANDBOX.partition(" Commit")[0] + " It has none of the project's dependencies without --docker.")
    worker_python(tell)
    chosen, failed = [each for each in instances if not only or each.instance_id in only], 0
    for number, instance in enumerate(chosen, 1):
        if any(each.instance_id == instance.instance_id for each in predictions):
            continue
        tell(f"{number}/{len(chosen)} {instance.instance_id}")
        try:
            patch = _attempt(instance, source, output.with_suffix(".logs") / instance.instance_id, options)
        except _Stopped:
            return Exit.STOPPED
        except BadInput:
            raise
        except Problem as problem:
            failed += 1
            tell(f"{instance.instance_id} has no prediction. {problem}")
            continue
        predictions.append(_Prediction(instance.instance_id, f"holdcue-{re.sub(r'[/:]', '-', model)}", patch))
        _write(output, predictions)
    print(output.absolute())
    return Exit.FAILED if failed else Exit.DONE


class _Prediction(msgspec.Struct, forbid_unknown_fields=True):
    instance_id: str
    model_name_or_path: str
    model_patch: str


class _Stopped(Exception):
    pass


def _attempt(instance: Instance, source: Source, logs: Path, options: list[str]) -> str:
    with tempfile.TemporaryDirectory(prefix="holdcue-bench-", ignore_cleanup_errors=True) as temporary:
        (project := Path(temporary, instance.repo.partition("/")[2])).mkdir()
        with _workspace(instance, source, project) as workspace:
            before = bench_patch.snapshot(workspace.git)
            log_store = init(_GOAL.format(issue=instance.problem_statement.replace("\0", "")), project).parent
            command = [sys.executable, "-P", "-m", "tools", "loop", str(project), "--no-panel", "--json"]
            code, exhausted = _loop([*command, *options, *workspace.options], workspace.env)
            logs.mkdir(parents=True, exist_ok=True)
            for path in log_store.glob("*.md"):
                (logs / path.name).write_bytes(path.read_bytes())
            patch, left_out = bench_patch.since(workspace.git, before)
    (logs / "patch.diff").write_bytes(patch.encode())
    if left_out:
        tell(f"Left out of the patch, as scratch files: {', '.join(left_out)}")
    if code == Exit.STOPPED:
        raise _Stopped
    if code == Exit.BAD_INPUT:
        raise BadInput(say("The loop could not start."))
    if code and not (exhausted or patch):  # An outage says nothing of the model's skill.
        raise Problem(say("The loop broke off. Run the command again to try it anew."))
    return patch


def _workspace(instance: Instance, source: Source, project: Path) -> AbstractContextManager[Workspace]:
    if source.image:
        # Docker Hub takes no double underscore in a name, so SWE-bench's images have this in its place.
        return container(source.image.replace("{id}", instance.instance_id.replace("__", "_1776_").lower()))
    return checkout(project, _origin(instance, source.repos), instance.base_commit)


def _origin(instance: Instance, repos: Path | None) -> str:
    if repos is None:
        return f"https://github.com/{instance.repo}.git"
    for name in (instance.repo.replace("/", "__"), instance.repo, instance.repo.partition("/")[2]):
        if (repos / name).is_dir():
            return (repos / name).resolve().as_uri()
    raise Problem(say("{repos} has no clone of {repo}.", repos=str(repos), repo=instance.repo))


def _loop(command: list[str], env: dict[str, str]) -> tuple[int, bool]:
    """Its exit code, and whether it ran out of budget or of recoveries."""
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=os.environ | env)
    with on_signals(process.terminate):
        last = json.loads(next(reversed(process.communicate()[0].splitlines()), b"{}"))
    return Exit.STOPPED if process.returncode < 0 else process.returncode, bool(last.get("exhausted"))


def _records(path: Path, kind: type[_Record]) -> list[_Record]:
    """JSON Lines, or one list."""
    try:
        text = read_text(path).content
    except BadInput as problem:
        raise problem.about(path) from None
    whole, records = text.lstrip().startswith("["), []
    for number, line in enumerate([text] if whole else text.split("\n"), 1):
        try:
            records += msgspec.json.decode(line if whole else f"[{line}]", type=list[kind])  # type: ignore[valid-type]
        except (msgspec.MsgspecError, RecursionError) as error:
            reason = re.sub(r"\$\[0\]\.?| - at `\$\[0\]`", "", str(error)) if not whole else str(error)
            raise BadInput(say("Line {line} is wrong: {reason}.", line=number, reason=reason)).about(path) from None
    return records


def _write(path: Path, predictions: list[_Prediction]) -> None:
    with writing(path):
        write_whole(path, "".join(f"{json.dumps(msgspec.to_builtins(each))}\n" for each in predictions).encode())
