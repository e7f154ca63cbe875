"""holdcue's own windows, as the supervisor sees them: the launching panel, and the overlay while it is open."""

from actors import spawn
from actors.process_table import OVERLAY, PANEL, ProcessSpec
from engine.phrase import Phrase, say
from ipc.bus.hub import Hub
from ipc.bus.routes import Role
from ipc.logging import log
from ipc.messages.system import Envelope, Mark, Marked, PanelShown
from ipc.run_state import RunState


class UiProcesses:
    def __init__(self, hub: Hub, run_state: RunState) -> None:
        self._hub, self._run_state = hub, run_state
        self._panel: spawn.Child | None = None
        self._overlay: spawn.Child | None = None
        self._shown = False

    @property
    def ready(self) -> bool:
        return self._shown or self._panel is None

    @property
    def children(self) -> list[spawn.Child]:
        return [each for each in (self._panel, self._overlay) if each]

    @property
    def panel_is_open(self) -> bool:
        return self._panel is not None and self._panel.exit_code is None

    @property
    def panel_has_closed(self) -> bool:
        return self._panel is not None and self._panel.exit_code is not None

    @property
    def panel_failure(self) -> Phrase | None:
        if not (self._panel and (code := self._panel.exit_code)):
            return None
        if self._shown:
            return say("The panel died (exit code {code}).", code=code)
        return say("The panel could not open. `holdcue doctor` says why, and `run --no-panel` works without it.")

    def open_panel(self, options: object) -> None:
        self._panel = self._open(PANEL, options)

    def on_message(self, envelope: Envelope) -> None:
        match envelope.message:
            case PanelShown():
                self._shown = True
            case Mark() as mark if self._overlay is None:
                if self._run_state.acting or (self._run_state.running and not mark.auto):
                    self._hub.post(Marked(None))
                else:
                    self._overlay = self._open(OVERLAY, mark)
            case Marked() if self._overlay and envelope.sender == Role.UI:
                self._overlay.kill()  # It has had its say, and the next Mark must find it gone.
                self._overlay = None

    def on_tick(self) -> None:
        if self._overlay and self._overlay.exit_code is not None:
            if self._overlay.exit_code:
                log(say("The screen for marking the target failed. The log has the details."), "error")
                self._hub.post(Marked(None))
            self._overlay = None

    def _open(self, spec: ProcessSpec, argument: object) -> spawn.Child:
        return spawn.Child(spec, self._hub.credentials(spec.role), (argument,), self._hub.wake)
