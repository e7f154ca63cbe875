"""From an operate request to its strokes."""

import math

from engine.errors import Code, Failure
from engine.geometry import Point
from engine.keys import MODIFIERS, parse_keys
from engine.phrase import BadInput, Phrase, say
from engine.toolkit.requests import NOTCH, Aimed, OperateRequest
from engine.toolkit.strokes import Aim, ButtonDown, ButtonUp, KeysDown, KeysUp, PasteText, ScrollNotch, Stroke, Wait

_ON_THE_KEYBOARD = ("key_tap", "key_down", "key_up", "hotkey")
_MOST_AT_ONCE = 8
_DRAG_STEPS = 12
_DRAG_REST_S = 0.1
_BETWEEN_S = 0.015


def check(request: OperateRequest, *, one_shot: bool) -> None:
    """Everything that can be refused without a look at the screen."""
    action, keys = request.action, keys_of(request)
    for aimed in filter(None, (request.target, request.to)):
        _check_target(aimed)
    if action in ("click", "double_click", "drag") and request.target is None:
        raise _invalid(say("{action} needs {field}.", action=action, field="target"))
    needs = {
        "to": (action == "drag", request.to),
        "text": (action == "paste_text", request.text),
        "mouse.scroll_delta": (action == "scroll", request.mouse.scroll_delta),
        "keyboard.keys": (action in _ON_THE_KEYBOARD or bool(keys), keys),
    }
    for field, (needed, given) in needs.items():
        if needed and not given:
            raise _invalid(say("{action} needs {field}.", action=action, field=field))
        if given and not needed:
            raise _invalid(say("{action} takes no {field}.", action=action, field=field))
    if "\0" in (request.text or ""):
        raise _invalid(say("The text holds a NUL, which cannot be pasted."))
    if len(keys) > _MOST_AT_ONCE and not _in_turn(request):
        raise _invalid(say("No more than {limit} keys can be held down at once.", limit=_MOST_AT_ONCE))
    if one_shot and action in ("mouse_down", "key_down"):
        raise _invalid(
            say("It would be let go as this command ends. Use hold_ms, or keep one session with `holdcue tool -`.")
        )


def keys_of(request: OperateRequest) -> tuple[str, ...]:
    given = request.keyboard.keys
    try:
        return tuple(name for each in ((given,) if isinstance(given, str) else given) for name in parse_keys(each))
    except BadInput as problem:
        raise _invalid(problem.phrase) from None


def strokes_for(request: OperateRequest, at: Point | None, to: Point | None) -> tuple[Stroke, ...]:
    keys = keys_of(request)
    chord = tuple(sorted(dict.fromkeys(keys), key=lambda name: name not in MODIFIERS))
    aim: list[Stroke] = [Aim(at)] if at else []
    if request.action in (*_ON_THE_KEYBOARD, "paste_text"):
        focus: list[Stroke] = [ButtonDown("left"), ButtonUp("left")] if at else []
        return (*aim, *focus, *_keyboard(request, keys, chord))
    down = [KeysDown(chord)] if chord and request.action != "mouse_up" else []
    up = [KeysUp(chord)] if chord and request.action != "mouse_down" else []
    return (*aim, *down, *_mouse(request, at, to), *up)


def _keyboard(request: OperateRequest, keys: tuple[str, ...], chord: tuple[str, ...]) -> list[Stroke]:
    match request.action:
        case "paste_text":
            return [PasteText(request.text or "", chord)]
        case "key_down":
            return [KeysDown(chord)]
        case "key_up":
            return [KeysUp(chord)]
    hold = Wait(request.keyboard.hold_ms / 1000)
    chords = [(name,) for name in keys] if _in_turn(request) else [chord]
    return [stroke for each in chords for stroke in (KeysDown(each), hold, KeysUp(each))]


def _mouse(request: OperateRequest, at: Point | None, to: Point | None) -> list[Stroke]:
    mouse = request.mouse
    down, hold, up = ButtonDown(mouse.button), Wait(mouse.hold_ms / 1000), ButtonUp(mouse.button)
    match request.action:
        case "double_click":
            return [down, up, Wait(_BETWEEN_S), ButtonDown(mouse.button, 2), hold, up]
        case "mouse_down":
            return [down]
        case "mouse_up":
            return [*_arrive(at), up] if at else [up]
        case "scroll":
            notches = max(math.floor(abs(mouse.scroll_delta) / NOTCH + 0.5), 1)
            return [ScrollNotch(mouse.scroll_delta > 0), Wait(_BETWEEN_S)] * notches
        case "drag" if at and to:
            shares = (step / _DRAG_STEPS for step in range(1, _DRAG_STEPS + 1))
            path = (Point(round(at.x + (to.x - at.x) * s), round(at.y + (to.y - at.y) * s)) for s in shares)
            moves = [stroke for point in path for stroke in (Aim(point), Wait(_BETWEEN_S))]
            return [down, Wait(max(hold.seconds, _DRAG_REST_S)), *moves, *_arrive(to), up]
    return [down, hold, up]


def _arrive(at: Point) -> list[Stroke]:
    """A page takes a drop only if the pointer has moved again after it came in."""
    stirs = (Point(at.x + 1, at.y), at) * 2
    return [*(stroke for point in stirs for stroke in (Wait(_DRAG_REST_S / 2), Aim(point))), Wait(_DRAG_REST_S)]


def _in_turn(request: OperateRequest) -> bool:
    """With a modifier among them, the keys of a key_tap are a chord."""
    return request.action == "key_tap" and not set(keys_of(request)) & set(MODIFIERS)


def _check_target(aimed: Aimed) -> None:
    named = aimed.text or aimed.candidates
    if not (aimed.point if aimed.type == "point" else named if aimed.type else named or aimed.point):
        needed = "point" if aimed.type == "point" else "text" if aimed.type else "text / point"
        raise _invalid(say("{action} needs {field}.", action="A target", field=needed))
    if aimed.near and aimed.occurrence:
        raise _invalid(say("Give near or occurrence, not both."))
    if not all(each.point or each.box or None not in (each.x, each.y) for each in aimed.candidates):
        raise _invalid(say("{action} needs {field}.", action="A candidate", field="x + y / point / box"))


def _invalid(reason: Phrase) -> Failure:
    return Failure(Code.INVALID_REQUEST, reason)
