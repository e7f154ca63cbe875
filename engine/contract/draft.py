"""A first contract for a window, from its accessibility tree and its text."""

import re
from collections import Counter
from collections.abc import Sequence

import msgspec
import yaml

from engine.contract.model import FORMAT, App, Contract, Control, Ocr, Offset, Uia, WindowSpec
from engine.geometry import Rect, Window
from engine.locating.elements import WORKED, Element, Query, may_be
from engine.locating.lines import in_reading_order
from engine.locating.matching import MAX_TEXT_CHARS, Match, fit_of

_LONGEST_LABEL = 40
_HEAD = "# A draft. Keep the controls that your cases need, and cut the title to the part that never changes.\n"


def draft(window: Window, process: str, elements: Sequence[Element], lines: Sequence[Match]) -> Contract:
    """`lines` are in reading order. They make the controls only if there is no tree."""
    found: list[tuple[str, Rect, Control]] = []
    for element in elements:
        if element.box and (element.control_type in WORKED or element.automation_id):
            inside = (line for line in lines if element.box.contains(line.box.centre))
            label = next((line for line in inside if fit_of(line.text, element.name) == "whole"), None)
            control = Control("main", uia=_uia(element, elements), ocr=_ocr(label, lines) if label else None)
            name = element.automation_id or f"{element.name or element.label} {element.control_type}"
            found.append((name, element.box, control))
    labels = (line for line in lines if len(line.text) <= _LONGEST_LABEL and re.search(r"\w", line.text))
    found = found or [(line.text, line.box, Control("main", ocr=_ocr(line, lines))) for line in labels]
    controls, taken = {}, Counter[str]()
    for name, box, control in found:
        id = re.sub(r"[\W_]+", "_", name).strip("_").lower()[:_LONGEST_LABEL] or "control"
        taken[id] += 1
        offset = Offset(box.centre.x - window.frame.x, box.centre.y - window.frame.y)
        controls[f"{id}-{taken[id]}" if taken[id] > 1 else id] = msgspec.structs.replace(
            control, fallback_coords=offset
        )
    app = App(window.app or window.title, (process,) if process else ())
    return Contract("0.1.0", app, {"main": WindowSpec(title_contains=window.title)}, controls)


def dumps(contract: Contract) -> str:
    document = {"formatVersion": FORMAT} | msgspec.json.decode(msgspec.json.encode(contract))
    return _HEAD + yaml.safe_dump(document, allow_unicode=True, sort_keys=False, default_flow_style=None, width=200)


def _uia(element: Element, elements: Sequence[Element]) -> Uia:
    """The first way to name it that names no other, or else its place among its equals."""
    id, name, kind = element.automation_id, (element.name or element.label).strip(), element.control_type
    for query in (Query(automation_id=id), Query(name=name, control_type=kind), Query(id, name, kind)):
        told = query.automation_id.strip() + query.name
        if 0 < len(told) <= MAX_TEXT_CHARS and [each for each in elements if may_be(query, each)] == [element]:
            return Uia(query.automation_id or None, query.name or None, query.control_type or None)
    query = Query(name=name, control_type=kind)
    if len(name) > MAX_TEXT_CHARS or not may_be(query, element):
        query = Query(control_type=kind)
    equals = [(each.box, each) for each in elements if each.box and may_be(query, each)]
    place = [each for _, each in in_reading_order(equals, lambda each: each[0])].index(element) + 1
    return Uia(name=query.name or None, control_type=kind, occurrence=place)


def _ocr(label: Match, lines: Sequence[Match]) -> Ocr:
    equal = [line for line in lines if fit_of(label.text, line.text) == "whole"]
    return Ocr(label.text, equal.index(label) + 1 if len(equal) > 1 else None)
