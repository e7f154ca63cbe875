"""The pytest plugin that makes an xdist worker run cases, on a private desktop of its own."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import pytest

from engine.contract.loader import load
from engine.contract.results import CaseResult, Error, Layer
from engine.keys import DEFAULT_HOTKEY
from engine.phrase import Problem
from tools.contracts.case import run_case
from tools.contracts.files import refusal
from tools.desktops.records import apply
from tools.desktops.session import private_session
from tools.toolkit.autostart import Autostart
from tools.toolkit.client import ToolClient

KEY = "holdcue"


class _WorkerDesktop:
    def __init__(self, given: dict[str, Any], name: str) -> None:
        self.stack, self._name = contextlib.ExitStack(), name
        self._folder = Path(
            self.stack.enter_context(tempfile.TemporaryDirectory(prefix="holdcue-", ignore_cleanup_errors=True))
        )
        self._root = Path(given.get("root") or self._folder / "cases")
        for relative, (data, runs) in given.get("files", {}).items():
            (path := self._root / relative).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o700 if runs else 0o600)
        self._client: ToolClient | None = None

    def run(self, case: str) -> dict[str, object]:
        loaded = load(self._root / case)
        try:
            if loaded.plan is None:
                result = CaseResult(Path(case).stem, case, error=refusal(loaded.errors))
            else:
                result = run_case(self._client or self._open(), loaded.plan, self._folder / "evidence", lambda *_: None)
        except Problem as problem:
            result = CaseResult(Path(case).stem, case, error=Error(Layer.CLI, str(problem)))
        result.worker = self._name
        files = list(Path(result.evidence).iterdir()) if result.evidence else []
        return {"result": msgspec.json.encode(result), "evidence": {each.name: each.read_bytes() for each in files}}

    def _open(self) -> ToolClient:
        (folder := self._folder / "desktop").mkdir(exist_ok=True)
        apply(self.stack.enter_context(private_session(f"{self._name}-{os.getpid()}", folder, 1440, 900)).env)
        self._client = self.stack.enter_context(contextlib.closing(ToolClient(Autostart(DEFAULT_HOTKEY, None))))
        return self._client


class _Case(pytest.Item):
    def __init__(self, *, bench: _WorkerDesktop, case: str, **more: Any) -> None:
        super().__init__(**more)
        self._bench, self._case = bench, case

    def runtest(self) -> None:
        self.user_properties.append((KEY, self._bench.run(self._case)))

    def teardown(self) -> None:
        self.user_properties.clear()  # Or the evidence would be sent twice.


def pytest_collection(session: pytest.Session) -> bool | None:
    """The cases are given, not looked for."""
    if (told := getattr(session.config, "workerinput", None)) is None:
        return None
    bench = _WorkerDesktop(told[KEY], told["workerid"])
    session.config.add_cleanup(bench.stack.close)
    session.items = [
        _Case.from_parent(session, name=f"case-{number}", nodeid=f"case-{number}", bench=bench, case=case)
        for number, case in enumerate(told[KEY]["cases"])
    ]
    session.config.hook.pytest_collection_finish(session=session)
    return True
