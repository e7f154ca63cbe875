"""The line that names the stop hotkey."""

import os

from ipc.pending_launches import DESKTOP
from ui.panel.state.model import Model


def hotkey_hint(model: Model) -> str:
    keys = model.run_state.ready.stop_keys if model.run_state.ready else ""
    if DESKTOP in os.environ:
        return model.words("{hotkey} stops a run from inside this desktop.", hotkey=keys)
    return model.words("{hotkey} stops a run from any window.", hotkey=keys)
