"""A case with every name looked up, ready to run."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from engine.contract.mistakes import quoted
from engine.contract.model import VERBS, Assertion, Case, Contract, Control, Ocr, Step, Uia, Verb, WindowSpec
from engine.files.command_line import arguments_of, expanded
from engine.keys import parse_chord

CASE_FOLDER = "HOLDCUE_CASE_DIR"


@dataclass(frozen=True)
class Place:
    """A window."""

    name: str
    spec: WindowSpec


@dataclass(frozen=True)
class Aim:
    """A control."""

    name: str
    control: Control
    place: Place
    best_effort: bool = False


@dataclass(frozen=True)
class Proof:
    assertion: Assertion
    """With its paths made absolute."""
    place: Place | None
    control: Aim | None = None


@dataclass(frozen=True)
class Planned:
    number: int
    line: int
    step: Step
    verb: Verb | None
    target: Aim | None
    keys: tuple[str, ...]
    read: Aim | None
    place: Place
    proofs: tuple[Proof, ...]
    timeout_s: float

    @property
    def summary(self) -> str:
        """Without the text that is typed, which may be a password."""
        action = self.verb and f"{self.verb} {self.target.name if self.target else '+'.join(self.keys)}"
        return ", ".join(filter(None, (action, f"read {self.read.name}" if self.read else ""))) or "assert"


@dataclass(frozen=True)
class Plan:
    name: str
    file: Path
    contract_file: Path
    steps: tuple[Planned, ...]
    places: tuple[Place, ...]
    process_names: tuple[str, ...]
    launch: tuple[str, ...]
    launch_timeout_s: float
    log_file: Path | None
    best_effort: bool
    env: dict[str, str]
    setup: tuple[tuple[str, ...], ...]
    cleanup: tuple[tuple[str, ...], ...]

    @functools.cached_property
    def reads_clipboard(self) -> bool:
        return any(proof.assertion.clipboard_contains for step in self.steps for proof in step.proofs)


def path_from(file: Path, written: str, env: Mapping[str, str] | None = None) -> Path:
    """Relative to the file that it is written in. Either slash will do, on any system."""
    return file.absolute().parent / expanded(written.replace("\\", "/"), env)


class Planner:
    """For a case and a contract that have passed their checks."""

    def __init__(self, case: Case, file: Path, contract: Contract | None, contract_file: Path) -> None:
        self._case, self._file, self._contract, self._contract_file = case, file, contract, contract_file
        self._env = {CASE_FOLDER: str(file.absolute().parent)}
        for name, value in case.env.items():
            self._env[name] = expanded(value, self._env)
        self._log = path_from(file, case.log_file, self._env) if case.log_file else None
        if contract and contract.app.log_file:
            self._log = self._log or path_from(contract_file, contract.app.log_file, self._env)

    def plan(self, lines: list[int]) -> Plan:
        case, contract = self._case, self._contract
        steps: list[Planned] = []
        for number, (line, step) in enumerate(zip(lines, case.steps, strict=True), 1):
            window = step.window or case.window or (steps[-1].place.name if steps else "")
            steps.append(self._step(number, line, step, window or next(iter(contract.windows if contract else ()))))
        aims = [aim for each in steps for aim in (each.target, each.read) if aim]
        return Plan(
            case.name or self._file.stem,
            self._file,
            self._contract_file,
            tuple(steps),
            tuple(map(self._place, contract.windows)) if contract else tuple({each.place: 0 for each in steps}),
            contract.app.process_names if contract else (),
            _command(case.launch or ()),
            case.launch_timeout_ms / 1000,
            self._log,
            contract is None or any(aim.best_effort for aim in aims),
            self._env,
            tuple(map(_command, (case.setup,) if isinstance(case.setup, str) else case.setup)),
            tuple(map(_command, (case.cleanup,) if isinstance(case.cleanup, str) else case.cleanup)),
        )

    def _step(self, number: int, line: int, step: Step, window: str) -> Planned:
        verb = next((each for each in VERBS if getattr(step, each) is not None), None)
        target = self._aim(getattr(step, verb), window) if verb and verb != "hotkey" else None
        read, keys = self._aim(step.read, window), step.hotkey or ()
        aimed = target or (None if verb else read)
        place = aimed.place if aimed else self._place(window)
        asserted = step.asserts if isinstance(step.asserts, tuple) else (step.asserts,)
        return Planned(
            number,
            line,
            step,
            verb,
            target,
            parse_chord(keys if isinstance(keys, str) else "+".join(keys), on_desktop=True) if keys else (),
            read,
            place,
            tuple(self._proof(each, place.name) for each in asserted),
            (self._case.timeout_ms if step.timeout_ms is None else step.timeout_ms) / 1000,
        )

    def _aim(self, target: str | Ocr | None, window: str) -> Aim | None:
        if target is None:
            return None
        if self._contract and isinstance(target, str):
            control = self._contract.controls[target]
            return Aim(target, control, self._place(control.window_id))
        label = Ocr(target) if isinstance(target, str) else target
        return Aim(quoted(label.text), Control(window, ocr=label), self._place(window), best_effort=True)

    def _place(self, name: str) -> Place:
        return Place(name, self._contract.windows[name] if self._contract else WindowSpec(title_contains=name))

    def _proof(self, given: str | Assertion, window: str) -> Proof:
        if isinstance(given, str):
            assert self._contract
            assertion, file = self._contract.assertions[given], self._contract_file
        else:
            assertion, file = given, self._file
        log = path_from(file, assertion.log_file, self._env) if assertion.log_file else self._log
        wanted = assertion.file_exists and str(path_from(file, assertion.file_exists, self._env))
        absolute = structs.replace(assertion, log_file=log and str(log), file_exists=wanted)
        place = self._place(assertion.window_id) if assertion.window_id else None
        control = self._aim(assertion.control, assertion.window_id or window)
        if control and control.best_effort:  # With no contract, its name is all that is known of it.
            control = replace(control, control=structs.replace(control.control, uia=Uia(name=assertion.control)))
        return Proof(absolute, place, control)


def _command(given: str | tuple[str, ...]) -> tuple[str, ...]:
    return arguments_of(given) if isinstance(given, str) else given
