import contextlib

from Xlib import X

from actors.desktop.x11.connection import connect
from actors.desktop.x11.xtest import X11InputDevice
from tests.support.waiting import eventually


def test_the_focused_window_is_woken_after_a_key(own_display):
    own_display(400, 300)
    with contextlib.closing(connect()) as display:
        window = display.screen().root.create_window(0, 0, 50, 50, 0, X.CopyFromParent, override_redirect=True)
        window.map()
        window.set_input_focus(X.RevertToNone, X.CurrentTime)
        display.sync()
        input_device = X11InputDevice()
        input_device.press(code := input_device.key_code("v"))
        input_device.release(code)

        def nudged():
            events = [display.next_event() for _ in range(display.pending_events())]
            return [display.get_atom_name(event.client_type) for event in events if event.type == X.ClientMessage]

        assert set(eventually(nudged)) == {"_HOLDCUE_NUDGE"}
