"""`holdcue replay --panel`."""

import contextlib

from actors import desktop
from ipc.trace.reader import Trace


def watch(trace: Trace) -> None:
    from ui.panel.state.playback import Playback

    playback = Playback(trace)
    desktop.current().prepare_process()
    monitors = desktop.current().windows().monitors()  # With no display this says so, as Dear PyGui would not.
    from ui.panel import player

    with contextlib.suppress(KeyboardInterrupt):
        player.show(playback, monitors[0])
