"""From a file to a contract or a plan, or to all that is wrong with it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from engine.contract import reference_checks
from engine.contract.mistakes import Mistake, Mistakes, quoted
from engine.contract.model import FORMAT, Case, Contract
from engine.contract.plan import Plan, Planner, path_from
from engine.contract.type_checks import folded, plain, shape
from engine.contract.yaml_tree import Node, read_tree
from engine.files.command_line import arguments_of
from engine.files.text import read_text
from engine.phrase import BadInput


@dataclass
class Loaded:
    mistakes: list[Mistake] = field(default_factory=list)
    is_case: bool = False
    contract: Contract | None = None
    plan: Plan | None = None
    """Like `contract`, None if there are errors."""

    @property
    def errors(self) -> list[Mistake]:
        return [each for each in self.mistakes if not each.warning]


def load(path: Path) -> Loaded:
    """A contract or a case, whichever it is."""
    mistakes = Mistakes(str(path))
    if (tree := _read(path, mistakes)) is None:
        return Loaded(mistakes.in_order())
    if _is_case(tree):
        return _case(tree, path, mistakes)
    contract = _contract(tree, mistakes)[1]
    return Loaded(mistakes.in_order(), contract=contract)


def load_step(contract: str, step: object) -> Loaded:
    """A case of one step that a program has sent. Its paths are relative to the current folder."""
    mistakes = Mistakes("request")
    tree = read_tree(json.dumps({"contract": contract, "steps": [step]}), mistakes, is_json=True)
    return _case(tree, Path(Path(contract).name or "step"), mistakes) if tree else Loaded(mistakes.in_order())


def _read(path: Path, mistakes: Mistakes) -> Node | None:
    try:
        if path.exists() and not path.is_file():
            mistakes.add(1, "This is not a file.", "Name a YAML or JSON file.")
            return None
        text = read_text(path).content
    except (BadInput, OSError) as problem:
        fix = "Save it as UTF-8, where you may read it." if _exists(path) else "Check its path."
        mistakes.add(1, str(problem).partition(". ")[0].rstrip(".") + ".", fix)
        return None
    tree = read_tree(text, mistakes, is_json=path.suffix.lower() == ".json")
    for key, version in tree.entries.items() if tree else ():
        if folded(key) == "formatversion" and version.text.isdecimal() and float(version.text) > FORMAT:
            mistakes.add(version.line, f"It is in format {version.text[:9]}, from a newer holdcue.", "Upgrade holdcue.")
            return None
    return tree


def _is_case(tree: Node) -> bool:
    keys = set(map(folded, tree.entries))
    return "steps" in keys or (bool(keys & {"contract", "window", "launch"}) and not keys & {"controls", "app"})


def _contract(tree: Node, mistakes: Mistakes) -> tuple[Node, Contract | None]:
    reference_checks.check_contract(shaped := shape(tree, Contract, mistakes), mistakes)
    return shaped, None if mistakes.fatal else msgspec.convert(plain(shaped), Contract, strict=False)


def _case(tree: Node, path: Path, mistakes: Mistakes) -> Loaded:
    shaped, contract, contract_file = shape(tree, Case, mistakes), None, path
    its_tree, its_mistakes = None, Mistakes("")
    if named := shaped.entries.get("contract"):
        its_tree, contract_file = Node(1, None), path_from(path, named.text)
        its_mistakes = Mistakes(_as_shown(contract_file))
        if named.text and not _exists(contract_file):
            mistakes.add(named.line, f"There is no file {its_mistakes.file}.", "Its path is relative to the case.")
        elif named.text and (read := _read(contract_file, its_mistakes)):
            its_tree, contract = _contract(read, its_mistakes)
    reference_checks.check_case(shaped, its_tree, mistakes)
    if launch := shaped.entries.get("launch"):
        _check_command("launch", launch, mistakes)
    for key in shaped.entries.keys() & {"setup", "cleanup"}:
        for command in shaped.entries[key].items:
            _check_command(key, command, mistakes)
    for name, value in shaped.entries.get("env", Node(1, None)).entries.items():
        if not name or "=" in name or "\0" in name:
            mistakes.add(value.line, f"{quoted(name)} is no name for a variable.", "Write each as `NAME: value`.")
    found = mistakes.in_order() + its_mistakes.in_order()
    if mistakes.fatal or its_mistakes.fatal:
        return Loaded(found, is_case=True)
    planner = Planner(msgspec.convert(plain(shaped), Case, strict=False), path, contract, contract_file)
    return Loaded(found, True, contract, planner.plan([step.line for step in shaped.entries["steps"].items]))


def _check_command(key: str, command: Node, mistakes: Mistakes) -> None:
    try:
        if command.value is not None and not (arguments_of(command.text) if command.text else command.value):
            mistakes.add(command.line, f"{key} is empty.", "Give it a command, or remove it.")
    except ValueError:
        mistakes.add(command.line, f"A quote in {key} is not closed.", "Close it, or give a list of arguments.")


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def _as_shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
