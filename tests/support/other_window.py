"""Another program's window, such as a password dialog, that notes every key and click."""

from Xlib import X, Xutil
from Xlib.display import Display

from tests.support.waiting import eventually


class Intruder:
    def __init__(self, place, title="Password"):
        self._display = Display()
        screen = self._display.screen()
        self._window = screen.root.create_window(
            *(place.x, place.y, place.width, place.height, 0, 0),
            background_pixel=0 if title == "black" else screen.white_pixel,
            override_redirect=title == "black",
            event_mask=X.KeyPressMask | X.ButtonPressMask,
        )
        self._window.set_wm_name(title)
        self._window.set_wm_normal_hints(flags=Xutil.USPosition | Xutil.PPosition)
        self._window.map()
        eventually(lambda: self._window.get_attributes().map_state == X.IsViewable)

    def take_focus(self):
        self._window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._display.sync()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._display.sync()
        events = [self._display.next_event().type for _ in range(self._display.pending_events())]
        self._display.close()
        assert not {X.KeyPress, X.ButtonPress} & set(events), "the wrong window got a key or a click"
