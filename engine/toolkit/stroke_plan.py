"""From an operate request to its strokes."""

import math
import string

from engine.errors import Code, Failure
from engine.files.text import unify_line_ends
from engine.geometry import Point
from engine.keys import MODIFIERS, SHIFTED, character_of, parse_keys
from engine.pasting import has_control_characters
from engine.phrase import BadInput, Phrase, say
from engine.toolkit.requests import NOTCH, Aimed, OperateRequest
from engine.toolkit.strokes import (
    MOST_TYPED_CHARS,
    Aim,
    ButtonDown,
    ButtonUp,
    KeysDown,
    KeysUp,
    PasteText,
    ScrollNotch,
    Stroke,
    TypeText,
    Wait,
)

KEY_ACTIONS = ("key_tap", "key_down", "key_up", "hotkey")
TEXT_ACTIONS = ("paste_text", "type")
_NEED_A_TARGET = ("click", "double_click", "triple_click", "move", "drag")
_MOST_AT_ONCE = 8
_DRAG_STEPS = 12
_DRAG_REST_S = 0.1
_BETWEEN_S = 0.015


def check(request: OperateRequest, *, one_shot: bool) -> None:
    """Everything that can be refused without a look at the screen. Its unused fields have been taken out."""
    action, keys, mouse, text = request.action, keys_of(request), request.mouse, request.text or ""
    for aimed in filter(None, (request.target, request.to)):
        _check_target(aimed)
    needs = {
        "target": (action in _NEED_A_TARGET, request.target or (action == "drag" and request.to)),
        "text": (action in TEXT_ACTIONS, text),
        "mouse.scroll_delta": (action == "scroll", mouse.scroll_delta or mouse.scroll_delta_x),
        "keyboard.keys": (action in KEY_ACTIONS, keys or _tapped(request)),
    }
    for field, (needed, given) in needs.items():
        if needed and not given:
            raise _invalid(say("{action} needs {field}.", action=action, field=field))
    if "\0" in text:
        raise _invalid(say("The text holds a NUL, which cannot be pasted."))
    if action == "type" and (len(text) > MOST_TYPED_CHARS or has_control_characters(text)):
        reason = say(
            "type takes {limit} characters, and no control characters. Use paste_text.", limit=MOST_TYPED_CHARS
        )
        raise _invalid(reason)
    if len(keys) > _MOST_AT_ONCE:
        raise _invalid(say("No more than {limit} keys can be held down at once.", limit=_MOST_AT_ONCE))
    if one_shot and action in ("mouse_down", "key_down"):
        raise _invalid(
            say("It would be let go as this command ends. Use hold_ms, or keep one session with `holdcue tool -`.")
        )


def keys_of(request: OperateRequest) -> tuple[str, ...]:
    """Those that are pressed together, modifiers first. None for keys that are tapped in turn."""
    given = _given_keys(request)
    if _tapped(request):
        return ()
    names = [name for each in given for name in _names_in(each)]
    is_capital = request.action == "hotkey" and len(given) == 1 and given[0] in tuple(string.ascii_uppercase)
    return tuple(sorted(dict.fromkeys(["shift"] * is_capital + names), key=lambda name: name not in MODIFIERS))


def strokes_for(request: OperateRequest, at: Point | None, to: Point | None) -> tuple[Stroke, ...]:
    chord = keys_of(request)
    aim: list[Stroke] = [Aim(at)] if at else []
    if request.action in (*KEY_ACTIONS, *TEXT_ACTIONS):
        focus: list[Stroke] = [ButtonDown("left"), ButtonUp("left")] if at else []
        return (*aim, *focus, *_keyboard(request, chord))
    down = [KeysDown(chord)] if chord and request.action != "mouse_up" else []
    up = [KeysUp(chord)] if chord and request.action != "mouse_down" else []
    return (*aim, *down, *_mouse(request, at, to), *up)


def _keyboard(request: OperateRequest, chord: tuple[str, ...]) -> list[Stroke]:
    match request.action:
        case "paste_text":  # Whoever names these keys means a paste, also on a Mac or in a terminal.
            return [PasteText(request.text or "", () if chord == ("ctrl", "v") else chord)]
        case "type":
            return [TypeText(unify_line_ends(request.text or ""))]
        case "key_down":
            return [KeysDown(chord)]
        case "key_up":
            return [KeysUp(chord)]
    hold = Wait(request.keyboard.hold_ms / 1000)
    taps = _tapped(request) or [chord]
    return [
        stroke
        for each in taps
        for stroke in ((TypeText(each),) if isinstance(each, str) else (KeysDown(each), hold, KeysUp(each)))
    ]


def _mouse(request: OperateRequest, at: Point | None, to: Point | None) -> list[Stroke]:
    mouse = request.mouse
    down, hold, up = ButtonDown(mouse.button), Wait(mouse.hold_ms / 1000), ButtonUp(mouse.button)
    match request.action:
        case "move" if at:  # A menu or a tooltip waits for the pointer to move within it.
            return [Wait(_BETWEEN_S), Aim(at.moved(1, 0)), Wait(_BETWEEN_S), Aim(at)]
        case "double_click":
            return [down, up, Wait(_BETWEEN_S), ButtonDown(mouse.button, 2), hold, up]
        case "triple_click":
            again = ((Wait(_BETWEEN_S), ButtonDown(mouse.button, nth), up) for nth in (2, 3))
            return [down, up, *(stroke for each in again for stroke in each)]
        case "mouse_down":
            return [down]
        case "mouse_up":
            return [*_arrive(at), up] if at else [up]
        case "scroll":
            return [*_notches(mouse.scroll_delta, sideways=False), *_notches(-mouse.scroll_delta_x, sideways=True)]
        case "drag" if at and to:
            shares = (step / _DRAG_STEPS for step in range(1, _DRAG_STEPS + 1))
            path = (Point(round(at.x + (to.x - at.x) * s), round(at.y + (to.y - at.y) * s)) for s in shares)
            moves = [stroke for point in path for stroke in (Aim(point), Wait(_BETWEEN_S))]
            return [down, Wait(max(hold.seconds, _DRAG_REST_S)), *moves, *_arrive(to), up]
    return [down, hold, up]


def _notches(delta: int, *, sideways: bool) -> list[Stroke]:
    count = max(math.floor(abs(delta) / NOTCH + 0.5), 1) if delta else 0
    return [ScrollNotch(delta > 0, sideways), Wait(_BETWEEN_S)] * count


def _arrive(at: Point) -> list[Stroke]:
    """A page takes a drop only if the pointer has moved again after it came in."""
    stirs = (Point(at.x + 1, at.y), at) * 2
    return [*(stroke for point in stirs for stroke in (Wait(_DRAG_REST_S / 2), Aim(point))), Wait(_DRAG_REST_S)]


def _tapped(request: OperateRequest) -> list[str | tuple[str, ...]]:
    """The characters and the keys of a key_tap, in turn. With a modifier among them they are a chord instead."""
    taps: list[str | tuple[str, ...]] = []
    for given in _given_keys(request) if request.action == "key_tap" else ():
        if (character := character_of(given)) and request.keyboard.hold_ms and character.isascii():
            taps.append(("shift", SHIFTED.get(character, character.lower())))
        elif character:
            taps.append(character)
        elif set(names := _names_in(given)) & set(MODIFIERS):
            return []
        else:
            taps += ((name,) for name in names)
    return taps


def _given_keys(request: OperateRequest) -> tuple[str, ...]:
    return (keys,) if isinstance(keys := request.keyboard.keys, str) else keys


def _names_in(given: str) -> tuple[str, ...]:
    try:
        return parse_keys(given, on_desktop=True)
    except BadInput as problem:
        raise _invalid(problem.phrase) from None


def _check_target(aimed: Aimed) -> None:
    if not (aimed.point or aimed.text or aimed.candidates or aimed.ref or aimed.image):
        needed = {None: "text / point", "button": "text"}.get(aimed.type, str(aimed.type))
        raise _invalid(say("{action} needs {field}.", action="A target", field=needed))
    if aimed.near and aimed.occurrence:
        raise _invalid(say("Give near or occurrence, not both."))
    if not all(each.point or each.box or None not in (each.x, each.y) for each in aimed.candidates):
        raise _invalid(say("{action} needs {field}.", action="A candidate", field="x + y / point / box"))


def _invalid(reason: Phrase) -> Failure:
    return Failure(Code.INVALID_REQUEST, reason)
