"""The table of messages: who may send each, and who receives it."""

from dataclasses import dataclass
from enum import StrEnum

from engine import takeover
from engine.loop import messages as loop
from engine.message import BusMessage
from engine.queue import commands, events
from ipc import asks, messages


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
    messages.Hello: _route(f"{_ACTORS} ui", recorded=False),
    messages.Ping: _route("ui", recorded=False),
    messages.Pong: _route("supervisor", recorded=False),
    messages.Snapshot: _route("supervisor", recorded=False),
    messages.Ready: _route("supervisor", "ui agent", recorded=False),
    messages.Shown: _route("ui", recorded=False),
    messages.Permissions: _route("supervisor", "ui"),
    messages.AskPermission: _route("ui", recorded=False),
    messages.Unfit: _route(f"{_ACTORS} ui"),
    messages.Quit: _route("ui supervisor"),
    messages.Closing: _route("supervisor", f"{_ACTORS} ui", fences=True),
    messages.Log: _route(f"{_ACTORS} ui supervisor", "ui"),
    # Controls
    events.Start: _route("ui", "scheduler"),
    events.Add: _route("ui", "scheduler"),
    events.Revise: _route("ui", "scheduler"),
    messages.Dismiss: _route("ui", recorded=False),
    events.Pause: _route("ui supervisor", "scheduler input agent", fences=True),
    events.Resume: _route("ui", "scheduler agent"),
    events.Recheck: _route("supervisor", "scheduler agent"),
    events.PauseAfter: _route("ui", "scheduler"),
    events.Skip: _route("ui", "scheduler"),
    events.SendAgain: _route("ui", "scheduler"),
    events.Stop: _route("ui hotkey supervisor", "scheduler input agent ui", fences=True),
    events.Abort: _route("supervisor", "scheduler", fences=True),
    events.Retarget: _route("ui", "scheduler"),
    events.SetThreshold: _route("ui", "scheduler"),
    events.Calibrate: _route("ui", "scheduler"),
    messages.Mark: _route("ui", recorded=False),
    messages.Overlaid: _route("ui", "ui", recorded=False),
    messages.Marked: _route("ui supervisor", "ui", recorded=False),
    # The run, as UIs see it
    commands.Started: _route("scheduler", "ui"),
    commands.Revised: _route("scheduler", "ui"),
    commands.Adopted: _route("scheduler", "sampler input"),
    commands.Learnt: _route("scheduler", "evaluator"),
    commands.Recognised: _route("scheduler", "evaluator"),
    commands.Retargeted: _route("scheduler", "ui"),
    commands.Doubted: _route("scheduler"),
    commands.Interrupted: _route("scheduler", "sampler"),
    commands.Retried: _route("scheduler"),
    commands.Steered: _route("scheduler", "ui"),
    commands.Passed: _route("scheduler", "ui"),
    messages.Unfinished: _route("supervisor", "ui", recorded=False),
    commands.Status: _route("scheduler supervisor", "ui"),
    commands.Sample: _route("scheduler", "ui"),
    commands.Recommendation: _route("scheduler", "ui"),
    commands.Rejected: _route("scheduler supervisor", "ui"),
    commands.Finished: _route("scheduler supervisor", "ui input sampler locator", fences=True),
    messages.Picture: _route("evaluator", "ui", recorded=False),
    # Time
    events.Tick: _route("scheduler", "scheduler"),
    # Eyes
    events.Screens: _route("sampler supervisor", "scheduler ui"),
    commands.Survey: _route("scheduler ui", "sampler"),
    events.Scene: _route("sampler", "scheduler ui"),
    commands.Capture: _route("scheduler", "sampler"),
    messages.Frame: _route("sampler", "evaluator", recorded=False),
    events.Score: _route("evaluator", "scheduler"),
    events.Obstructed: _route("sampler", "scheduler"),
    events.CaptureFailed: _route("sampler evaluator", "scheduler"),
    commands.Photograph: _route("scheduler", "sampler"),
    messages.Photo: _route("sampler", "evaluator", recorded=False),
    messages.WindowPicture: _route("sampler evaluator"),
    messages.Titles: _route("sampler", "input", recorded=False),
    messages.Screenshot: _route("ui", "sampler", recorded=False),
    messages.Shot: _route("sampler", recorded=False),
    commands.Read: _route("scheduler locator ui", "sampler"),
    asks.Page: _route("sampler", "locator", recorded=False),
    events.Reading: _route("locator", "scheduler ui"),
    events.Failed: _route("supervisor sampler input locator", "scheduler ui"),
    asks.ListWindows: _route("ui", "sampler", recorded=False),
    asks.WindowList: _route("sampler", "ui", recorded=False),
    asks.Inspect: _route("ui", "locator"),
    asks.Elements: _route("locator", "ui"),
    asks.Knock: _route("ui", "locator"),
    asks.Knocked: _route("locator", "ui"),
    # Hands
    commands.Gesture: _route("scheduler", "input sampler"),
    events.Done: _route("input", "scheduler"),
    events.Refused: _route("input", "scheduler"),
    events.GestureFailed: _route("input", "scheduler"),
    messages.Halted: _route("input", "ui"),
    messages.Released: _route("input", recorded=False),
    asks.Operate: _route("ui", "input"),
    asks.Operated: _route("input", "ui"),
    asks.Use: _route("ui", "locator"),
    asks.Used: _route("locator", "ui"),
    asks.CheckClipboard: _route("ui", "input"),
    asks.ClipboardChecked: _route("input", "ui"),
    # Tool clients
    asks.Join: _route("ui", recorded=False),
    asks.Leave: _route("ui supervisor", recorded=False),
    asks.Claim: _route("ui"),
    asks.Granted: _route("supervisor", "ui"),
    asks.Yield: _route("ui"),
    asks.Freed: _route("supervisor", "input", fences=True),
    asks.Tools: _route("supervisor", "ui"),
    asks.Called: _route("ui", "ui"),
    asks.Answered: _route("ui"),
    # A person at the controls
    takeover.TakeOver: _route("ui"),
    takeover.HandBack: _route("ui"),
    takeover.Controls: _route("supervisor", "ui"),
    # The dev loop
    loop.LoopStatus: _route("agent supervisor", "ui"),
    loop.Correct: _route("ui", "agent"),
    loop.Recovered: _route("agent", "ui"),
    loop.Filed: _route("agent", "ui"),
    loop.Requested: _route("agent", "agent"),
    loop.Spent: _route("agent", "agent"),
    loop.Proposed: _route("agent", "agent"),
    loop.Observed: _route("agent", "agent"),
    loop.Replied: _route("agent", "agent"),
    loop.Verified: _route("agent", "agent"),
    loop.Faltered: _route("agent", "agent"),
}
