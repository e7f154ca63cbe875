"""The table of messages: who may send each, and who receives it."""

from dataclasses import dataclass
from enum import StrEnum

from engine import takeover
from engine.loop import messages as loop
from engine.protocol import commands, events, panes
from engine.protocol.base import BusMessage
from ipc.messages import system, tools


class Role(StrEnum):
    """A peer's key decides its role."""

    SUPERVISOR = "supervisor"
    SCHEDULER = "scheduler"
    SAMPLER = "sampler"
    EVALUATOR = "evaluator"
    INPUT = "input"
    HOTKEY = "hotkey"
    LOCATOR = "locator"
    AGENT = "agent"
    TMUX = "tmux"
    UI = "ui"


@dataclass(frozen=True)
class Route:
    senders: frozenset[Role]
    receivers: frozenset[Role]
    """The supervisor sees everything, and is not listed."""
    fences: bool = False
    """It raises the fence before anyone hears of it."""
    recorded: bool = True


def _route(senders: str, receivers: str = "", **flags: bool) -> Route:
    return Route(frozenset(map(Role, senders.split())), frozenset(map(Role, receivers.split())), **flags)


_ACTORS = " ".join(role for role in Role if role not in (Role.SUPERVISOR, Role.UI))

ROUTES: dict[type[BusMessage], Route] = {
    # Joining and leaving
    system.Hello: _route(f"{_ACTORS} ui", recorded=False),
    system.Ping: _route("ui", recorded=False),
    system.Pong: _route("supervisor", recorded=False),
    system.Snapshot: _route("supervisor", recorded=False),
    system.Ready: _route("supervisor", "ui agent", recorded=False),
    system.PanelShown: _route("ui", recorded=False),
    system.Permissions: _route("supervisor", "ui"),
    system.AskPermission: _route("ui", recorded=False),
    system.CannotRun: _route(f"{_ACTORS} ui"),
    system.Quit: _route("ui supervisor"),
    system.Closing: _route("supervisor", f"{_ACTORS} ui", fences=True),
    system.Log: _route(f"{_ACTORS} ui supervisor", "ui"),
    # Controls
    events.Start: _route("ui", "scheduler"),
    events.Add: _route("ui", "scheduler"),
    events.Revise: _route("ui", "scheduler"),
    system.Dismiss: _route("ui", recorded=False),
    events.Pause: _route("ui supervisor", "scheduler input tmux agent", fences=True),
    events.Resume: _route("ui", "scheduler agent"),
    events.Recheck: _route("supervisor", "scheduler agent"),
    events.PauseAfter: _route("ui", "scheduler"),
    events.Skip: _route("ui", "scheduler"),
    events.SendAgain: _route("ui", "scheduler"),
    events.Stop: _route("ui hotkey supervisor", "scheduler input tmux agent ui", fences=True),
    events.Abort: _route("supervisor", "scheduler", fences=True),
    events.Retarget: _route("ui", "scheduler"),
    events.SetThreshold: _route("ui", "scheduler"),
    events.Calibrate: _route("ui", "scheduler"),
    system.Mark: _route("ui", recorded=False),
    system.OverlayShown: _route("ui", "ui", recorded=False),
    system.Marked: _route("ui supervisor", "ui", recorded=False),
    # The run, as UIs see it
    commands.Started: _route("scheduler", "ui"),
    commands.Revised: _route("scheduler", "ui"),
    commands.WindowAdopted: _route("scheduler", "sampler input"),
    commands.ReferencesLearnt: _route("scheduler", "evaluator"),
    commands.WindowRecognised: _route("scheduler", "evaluator"),
    commands.Retargeted: _route("scheduler", "ui"),
    commands.SendDoubted: _route("scheduler"),
    commands.Interrupted: _route("scheduler", "sampler"),
    commands.Retried: _route("scheduler"),
    commands.ReplyRead: _route("scheduler", "ui"),
    commands.NewChatBegun: _route("scheduler"),
    commands.ControlAccepted: _route("scheduler", "ui"),
    commands.WaitEnded: _route("scheduler", "ui"),
    system.Unfinished: _route("supervisor", "ui", recorded=False),
    commands.Status: _route("scheduler supervisor", "ui"),
    commands.Sample: _route("scheduler", "ui"),
    commands.Recommendation: _route("scheduler", "ui"),
    commands.Rejected: _route("scheduler supervisor", "ui"),
    commands.Finished: _route("scheduler supervisor", "ui input sampler locator tmux", fences=True),
    system.Picture: _route("evaluator", "ui", recorded=False),
    # Time
    events.Tick: _route("scheduler", "scheduler"),
    # Eyes
    events.Screens: _route("sampler supervisor", "scheduler ui"),
    commands.WindowQuery: _route("scheduler ui", "sampler"),
    events.WindowInfo: _route("sampler", "scheduler ui"),
    commands.Capture: _route("scheduler", "sampler"),
    system.Frame: _route("sampler", "evaluator", recorded=False),
    events.Score: _route("evaluator", "scheduler"),
    events.Obstructed: _route("sampler", "scheduler"),
    events.CaptureFailed: _route("sampler evaluator", "scheduler"),
    commands.Photograph: _route("scheduler", "sampler"),
    system.Photo: _route("sampler", "evaluator", recorded=False),
    system.WindowPicture: _route("sampler evaluator"),
    system.Titles: _route("sampler", "input", recorded=False),
    system.Screenshot: _route("ui", "sampler", recorded=False),
    system.Shot: _route("sampler", recorded=False),
    commands.Read: _route("scheduler locator ui", "sampler"),
    tools.OcrRequest: _route("sampler", "locator", recorded=False),
    events.Reading: _route("locator tmux", "scheduler ui"),
    events.Failed: _route("supervisor sampler input locator tmux", "scheduler ui"),
    tools.ListWindows: _route("ui", "sampler", recorded=False),
    tools.WindowList: _route("sampler", "ui", recorded=False),
    tools.Inspect: _route("ui", "locator"),
    tools.Elements: _route("locator", "ui"),
    tools.PingWindow: _route("ui", "locator"),
    tools.WindowPinged: _route("locator", "ui"),
    # Hands
    commands.Gesture: _route("scheduler", "input sampler"),
    events.Done: _route("input tmux", "scheduler"),
    events.Refused: _route("input tmux", "scheduler"),
    events.GestureFailed: _route("input tmux", "scheduler"),
    system.InputHalted: _route("input tmux", "ui"),
    system.ClipboardRestored: _route("input", recorded=False),
    tools.Operate: _route("ui", "input"),
    tools.Operated: _route("input", "ui"),
    tools.InvokeElement: _route("ui", "locator"),
    tools.ElementInvoked: _route("locator", "ui"),
    tools.CheckClipboard: _route("ui", "input"),
    tools.ClipboardChecked: _route("input", "ui"),
    # A tmux pane
    panes.PaneChosen: _route("scheduler", "tmux"),
    panes.PaneQuery: _route("scheduler", "tmux"),
    panes.PaneInfo: _route("tmux", "scheduler"),
    panes.PaneGesture: _route("scheduler", "tmux"),
    panes.PaneRead: _route("scheduler", "tmux"),
    panes.ListPanes: _route("ui", "tmux", recorded=False),
    panes.PaneList: _route("tmux", "ui", recorded=False),
    panes.ShowPane: _route("ui", "tmux", recorded=False),
    panes.TypeInPane: _route("ui", "tmux", recorded=False),
    panes.PaneText: _route("tmux", "ui", recorded=False),
    # Tool clients
    tools.Join: _route("ui", recorded=False),
    tools.Leave: _route("ui supervisor", recorded=False),
    tools.RequestLease: _route("ui"),
    tools.Granted: _route("supervisor", "ui"),
    tools.ReleaseLease: _route("ui"),
    tools.LeaseEnded: _route("supervisor", "input", fences=True),
    tools.ToolsStatus: _route("supervisor", "ui"),
    tools.ToolCalled: _route("ui", "ui"),
    tools.ToolAnswered: _route("ui"),
    # A person at the controls
    takeover.TakeOver: _route("ui"),
    takeover.HandBack: _route("ui"),
    takeover.Controls: _route("supervisor", "ui"),
    # The dev loop
    loop.LoopStatus: _route("agent supervisor", "ui"),
    loop.Correct: _route("ui", "agent"),
    loop.Recovered: _route("agent", "ui"),
    loop.FileWritten: _route("agent", "ui"),
    loop.ModelRequested: _route("agent", "agent"),
    loop.CostReported: _route("agent", "agent"),
    loop.CallProposed: _route("agent", "agent"),
    loop.CallObserved: _route("agent", "agent"),
    loop.Replied: _route("agent", "agent"),
    loop.Verified: _route("agent", "agent"),
    loop.WorkerFailed: _route("agent", "agent"),
    loop.ModelUnavailable: _route("agent", "agent"),
    loop.TargetHeld: _route("agent", "agent"),
    loop.Snapshotted: _route("agent", "agent"),
    loop.Recalled: _route("agent", "agent"),
}
