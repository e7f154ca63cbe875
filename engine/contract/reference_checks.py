"""The mistakes that types do not show: names that lead nowhere, and steps that would prove nothing.

These look at shaped trees, in which a value that was wrong is None. That one is not complained of again.
"""

from collections.abc import Iterator

from engine.contract.mistakes import Mistakes, quoted
from engine.contract.model import OF_A_CONTROL, VERBS
from engine.contract.yaml_tree import Node
from engine.keys import parse_chord
from engine.locating.elements import CONTROL_TYPES, control_type_named
from engine.phrase import BadInput

_NOTHING = Node(0, None)
_AIMED = ("click", "double_click", "right_click", "hover", "type", "scroll", "read")
_GOES_WITH = {"text": "type", "append": "type", "delta": "scroll"}


def check_contract(contract: Node, mistakes: Mistakes) -> None:
    for control in _at(contract, "controls").entries.values():
        _known(_at(control, "windowId"), contract, "windows", mistakes)
        if (kind := _at(control, "uia", "controlType")).text and not control_type_named(kind.text):
            message = f"There is no control type {quoted(kind.text)}."
            mistakes.add(kind.line, message, mistakes.instead(kind.text, CONTROL_TYPES))
    for assertion in _at(contract, "assertions").entries.values():
        _check_assertion(assertion, contract, mistakes)


def check_case(case: Node, contract: Node | None, mistakes: Mistakes) -> None:
    """`contract` is None if the case names none, and has no entries if it could not be read."""
    if contract:
        _known(_at(case, "window"), contract, "windows", mistakes)
    has_window = "window" in case.entries or bool(contract and len(_at(contract, "windows").entries) <= 1)
    has_log = "logFile" in case.entries or bool(contract and "logFile" in _at(contract, "app").entries)
    for step in (each for each in _at(case, "steps").items if isinstance(each.value, dict)):
        _check_action(step, mistakes)
        _check_proof(step, contract, mistakes)
        # A step with no window of its own has that of the step before.
        aimed = "hotkey" not in step.entries and any(contract and _at(step, key).text for key in _AIMED)
        has_window |= aimed or "window" in step.entries
        if not has_window:
            what = "a window's id" if contract else "part of its title, or name a contract"
            mistakes.add(step.line, "It is not said which window this is for.", f"Add `window:` with {what}.")
            has_window = True
        if contract:
            _known(_at(step, "window"), contract, "windows", mistakes)
            for key in _AIMED:
                _known(_at(step, key), contract, "controls", mistakes)
        for line, assertion in _assertions(step, contract, mistakes):
            if "logPattern" in assertion.entries and not (has_log or "logFile" in assertion.entries):
                mistakes.add(line, "Its logPattern has no log.", "Add logFile to the assertion, the case or the app.")


def _check_action(step: Node, mistakes: Mistakes) -> None:
    verbs = [verb for verb in VERBS if verb in step.entries]
    if len(verbs) > 1:
        mistakes.add(step.line, f"The step has both {verbs[0]} and {verbs[1]}.", "Start each action with a dash.")
    if "type" in verbs and "text" not in step.entries:
        mistakes.add(step.line, "type has nothing to type.", "Add `text:`.")
    for key, verb in _GOES_WITH.items():
        if key in step.entries and verb not in verbs:
            mistakes.add(step.entries[key].line, f"{key} goes only with {verb}.", "Remove it.")
    if (delta := _at(step, "delta")).text == "0":
        mistakes.add(delta.line, "A delta of 0 does not scroll.", "120 is one notch up, and -120 one down.")
    keys = _at(step, "hotkey")
    if all(each.text for each in keys.items):
        try:
            parse_chord("+".join(each.text for each in keys.items), on_desktop=True)
        except BadInput as problem:
            mistakes.add(keys.line, "The hotkey cannot be pressed.", str(problem))


def _check_proof(step: Node, contract: Node | None, mistakes: Mistakes) -> None:
    if _at(step, "assert").items and "assert" in step.entries:
        return
    if "read" not in step.entries:
        mistakes.add(step.line, "Nothing would show that this step worked.", "Add `assert:` or `read:` to it.")
        return
    for id in (_at(step, key).text for key in _AIMED):
        ways = _at(contract or _NOTHING, "controls", id).entries.keys() & {"uia", "ocr", "fallbackCoords"}
        if ways == {"fallbackCoords"}:
            mistakes.add(step.line, f"{id} has only coordinates, which may be anything by now.", "Add `assert:`.")


def _assertions(step: Node, contract: Node | None, mistakes: Mistakes) -> Iterator[tuple[int, Node]]:
    for each in _at(step, "assert").items:
        if each.text and contract:
            _known(each, contract, "assertions", mistakes)
            yield each.line, _at(contract, "assertions", each.text)
        elif each.text:
            fix = f"Write it out, as in {{ocrText: {quoted(each.text)}}}."
            mistakes.add(each.line, "With no contract, an assertion cannot be named.", fix)
        else:
            _check_assertion(each, contract, mistakes)
            yield each.line, each


def _check_assertion(assertion: Node, contract: Node | None, mistakes: Mistakes) -> None:
    asked, control = [key for key in OF_A_CONTROL if key in assertion.entries], _at(assertion, "control")
    if "control" in assertion.entries and not asked:
        mistakes.add(control.line, "Nothing is asserted of the control.", f"Add one of: {', '.join(OF_A_CONTROL)}.")
    elif asked and "control" not in assertion.entries:
        mistakes.add(assertion.line, f"{asked[0]} goes only with control.", "Add `control:` with a control's id.")
    elif _at(assertion, "absent").text == "true" and len(asked) > 1:
        mistakes.add(assertion.line, f"An absent control has no {asked[0]}.", "Remove one of them.")
    if contract:
        _known(_at(assertion, "windowId"), contract, "windows", mistakes)
        _known(control, contract, "controls", mistakes)
        ways = _at(contract, "controls", control.text).entries.keys()
        needed = {"uia"} if {"checked", "enabled"} & set(asked) else {"uia", "ocr"}
        if ways and asked and not ways & needed:
            mistakes.add(control.line, f"{control.text} cannot show that.", f"Give it {' or '.join(sorted(needed))}.")


def _known(name: Node, contract: Node, section: str, mistakes: Mistakes) -> None:
    known = _at(contract, section)
    unreadable = known.value is None and (section != "assertions" or not contract.entries)
    if name.text and name.text not in known.entries and not unreadable:
        message = f"The contract has no {section[:-1]} {quoted(name.text)}."
        mistakes.add(name.line, message, mistakes.instead(name.text, known.entries))


def _at(node: Node, *keys: str) -> Node:
    for key in keys:
        node = node.entries.get(key, _NOTHING)
    return node
