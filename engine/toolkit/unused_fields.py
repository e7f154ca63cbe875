"""Taking out of a request what its action or mode has no use for. Some callers always fill in every field."""

from typing import TypeVar

from msgspec import Struct, structs

from engine.keys import MODIFIERS
from engine.toolkit.requests import Aimed, OperateRequest, ScreenshotRequest, WaitRequest
from engine.toolkit.stroke_plan import KEY_ACTIONS, TEXT_ACTIONS, keys_of

_Part = TypeVar("_Part", bound=Struct)
_OF_A_TARGET = {"text": ("text", "candidates"), "point": ("point",), "ref": ("ref",), "image": ("image",)}
_FOR_WAITING = {
    "ms": ("sleep",),
    **dict.fromkeys(("text", "gone", "exact"), ("text",)),
    **dict.fromkeys(("threshold", "hits"), ("change",)),
    **dict.fromkeys(("quiet_ms", "must_change"), ("settle",)),
    **dict.fromkeys(("region", "window", "timeout_ms"), ("change", "settle", "text")),
}


class UnusedFields:
    def __init__(self) -> None:
        self.ignored: list[str] = []

    def of_screenshot(self, request: ScreenshotRequest) -> ScreenshotRequest:
        implied = "region" if request.region else "desktop" if request.monitor_id is None else "monitor"
        request = structs.replace(request, mode=request.mode or implied)
        return self._drop(request, region=request.mode != "region", monitor_id=request.mode != "monitor")

    def of_wait(self, request: WaitRequest) -> WaitRequest:
        if request.mode == "sleep" and request.ms is None and request.text:
            request = structs.replace(request, mode="text")
        return self._drop(request, **{field: request.mode not in modes for field, modes in _FOR_WAITING.items()})

    def of_operate(self, request: OperateRequest) -> OperateRequest:
        action, mouse = request.action, request.mouse
        # No action uses all three. The optional fields of such a request are no more meant than these.
        is_filled_in = request.text is not None and bool(mouse.scroll_delta) and bool(request.keyboard.keys)
        is_for_keys, scrolls = action in (*KEY_ACTIONS, *TEXT_ACTIONS), action == "scroll"
        request = self._drop(
            request, target=is_for_keys and is_filled_in, to=action != "drag", text=action not in TEXT_ACTIONS
        )
        no_button = is_for_keys or action in ("scroll", "move")
        mouse = self._drop(
            mouse, "mouse.", button=no_button, hold_ms=no_button, scroll_delta=not scrolls, scroll_delta_x=not scrolls
        )
        no_keys = action == "type" or not (is_for_keys or _are_for_holding(request, is_filled_in))
        keyboard = self._drop(request.keyboard, "keyboard.", keys=no_keys, hold_ms=action not in KEY_ACTIONS)
        target, to = (self._of_target(name, getattr(request, name)) for name in ("target", "to"))
        return structs.replace(request, mouse=mouse, keyboard=keyboard, target=target, to=to)

    def _of_target(self, name: str, aimed: Aimed | None) -> Aimed | None:
        if aimed is None:
            return None
        used = _OF_A_TARGET["text" if aimed.kind == "button" else aimed.kind]
        unused = {field: field not in used for fields in _OF_A_TARGET.values() for field in fields}
        return self._drop(aimed, f"{name}.", **unused)

    def _drop(self, part: _Part, prefix: str = "", /, **unused: bool) -> _Part:
        defaults = {each.name: each.default for each in structs.fields(part) if unused.get(each.name)}
        self.ignored += [prefix + name for name, default in defaults.items() if getattr(part, name) != default]
        return structs.replace(part, **defaults)


def _are_for_holding(request: OperateRequest, is_filled_in: bool) -> bool:
    """During a mouse action. A shortcut such as ctrl+v would act by itself."""
    keys = set(keys_of(request))
    others = keys - {*MODIFIERS, "space"}
    return not others or (others == keys and not is_filled_in)
