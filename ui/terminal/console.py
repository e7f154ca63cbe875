"""An attached UI in a terminal: the run's progress, and a line for commands."""

import secrets
from typing import TextIO

from engine.loop.messages import Correct
from engine.phrase import Problem
from engine.protocol.base import BusMessage
from engine.protocol.commands import Rejected
from engine.protocol.events import Add, Pause, PauseAfter, Resume, SendAgain, Skip, Stop
from engine.queue.editing import revision
from ipc.bus.ui_client import UiClient, no_answer
from ui.terminal.keyboard import Keyboard
from ui.terminal.progress import Progress
from ui.text_format import first_line

HELP = "pause, after, resume, stop, skip, again, list, add TEXT, edit N TEXT, move N TO, delete N, quit"
LOOP_HELP = "pause, resume, stop, add CORRECTION, quit"
CONTROLS: dict[str, BusMessage] = {
    "pause": Pause(),
    "resume": Resume(),
    "stop": Stop(),
    "after": PauseAfter(),
    "skip": Skip(),
    "again": SendAgain(),
}
_KEYS_EVERY_S = 0.05


def attend(bus: UiClient, keys: TextIO, output: TextIO) -> None:
    """Returns when the user leaves or holdcue closes."""
    keyboard, token = Keyboard(keys), secrets.token_hex(4)
    with (
        keyboard.listening(),
        Progress(bus.run_state, output, f"{LOOP_HELP if bus.run_state.loop else HELP}.") as progress,
    ):
        progress.show(bus.run_state.snapshot())
        progress.print(
            f"Attached to run {bus.run_state.run}: {progress.headline()}. Ctrl-C leaves, and the run goes on."
        )
        while bus.closing is None:
            if envelope := bus.receive(_KEYS_EVERY_S):
                progress.show(message := envelope.message)
                if isinstance(message, Rejected) and message.request == 0:
                    progress.print(str(message.reason))
            elif bus.silent:
                raise Problem(no_answer())
            for line in keyboard.lines():
                if line.strip().lower() in ("quit", "q"):
                    return
                if answer := _obey(line, bus, token):
                    progress.print(answer)
            progress.prompt(keyboard.typed)


def _obey(line: str, bus: UiClient, token: str) -> str:
    """Returns what to tell the user. The run's own answers come through the log."""
    verb, _, rest = line.strip().partition(" ")
    number, _, argument = rest.strip().partition(" ")
    before, after = bus.run_state.queue, list(bus.run_state.queue)
    place = int(number) - 1 if number.isdecimal() and len(number) < 9 and 0 < int(number) <= len(before) else None
    match verb.lower():
        case "":
            return ""
        case "add" if bus.run_state.loop and rest.strip():
            bus.send(Correct(rest))
            return ""
        case other if bus.run_state.loop and other not in ("pause", "resume", "stop"):
            return f"That was not understood. The commands are: {LOOP_HELP}."
        case control if control in CONTROLS:
            bus.send(CONTROLS[control])
            return ""
        case "list":
            index = bus.run_state.status.index
            return "\n".join(
                f"{'>' * (n == index):1}{n:>4}  {first_line(text)}" for n, (text, _) in enumerate(before, 1)
            )
        case "add" if rest.strip():
            bus.send(Add(rest, token))
            return ""
        case "edit" if place is not None and argument.strip():
            after[place] = after[place].reworded(argument)
        case "move" if place is not None and argument.isdecimal() and argument.strip("0") and len(argument) < 9:
            after.insert(int(argument) - 1, after.pop(place))
        case "delete" if place is not None:
            del after[place]
        case "edit" | "move" | "delete" if place is None and number.isdecimal():
            return f"There is no such message. They go from 1 to {len(before)}."
        case _:
            return f"That was not understood. The commands are: {HELP}. N is a number from `list`."
    bus.send(revision(1, before, after, token))
    return ""
