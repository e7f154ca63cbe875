"""Stop against a stream of clicks, through the real hub and input process, as the X server sees them."""

import random
import threading
import time

from Xlib import X
from Xlib.display import Display

from actors import spawn
from actors.base import ActorContext
from actors.desktop.own_input import OwnInput
from actors.input import held_keys
from actors.process_table import INPUT
from engine.geometry import Point
from engine.protocol.commands import Click, Gesture
from engine.protocol.events import Done, Refused, Resume, Stop
from ipc.bus.fence import Fence
from ipc.bus.routes import Role
from ipc.messages.system import Hello, InputHalted
from tests.support import screen
from tests.support.bus import Bus, expect
from tests.support.waiting import eventually

STREAM = 12


class Witness(Fence):
    """Counts the presses on the display, and notes the count as the fence goes up."""

    def __init__(self, cell):
        super().__init__(cell)
        self._display, self._lock, self._presses = Display(), threading.Lock(), 0
        root = self._display.screen().root
        root.create_window(0, 0, 99, 99, 0, 0, override_redirect=True, event_mask=X.ButtonPressMask).map()
        self.at_fence = self.presses()

    def presses(self):
        with self._lock:
            self._display.sync()
            while self._display.pending_events():
                self._presses += self._display.next_event().type == X.ButtonPress
            return self._presses

    def raise_to(self, seq):
        super().raise_to(seq)
        self.at_fence = self.presses()


def test_no_gesture_begins_after_the_fence(own_display):
    own_display(200, 200)
    chance, cell = random.Random(5), spawn.shared_integer()
    bus = Bus(witness := Witness(cell))
    own_input = OwnInput(spawn.shared_integers(OwnInput.CELLS))
    context = ActorContext(
        spawn.shared_integer(), Fence(cell), spawn.shared_integers(held_keys.MOST_HELD), "", own_input
    )
    input_device = spawn.Child(INPUT, bus.hub.credentials(Role.INPUT), (context,), lambda: None)
    try:
        eventually(lambda: bus.of(Hello))
        ui, scheduler = bus.join(Role.UI), bus.join(Role.SCHEDULER)
        cut_short = 0
        for _ in range(1000):
            before = witness.presses()
            ui.send(Resume())
            epoch = expect(scheduler, Resume).seq
            for number in range(STREAM):
                scheduler.send(Gesture(number, epoch, 1, "send", Click(Point(50, 50))))
            time.sleep(chance.uniform(0, 0.006))
            ui.send(Stop())
            expect(ui, InputHalted)
            at_halt = witness.presses()
            ui.send(Resume())  # It must revive nothing.
            done = [isinstance(expect(scheduler, Done | Refused).message, Done) for _ in range(STREAM)]
            assert done == sorted(done, reverse=True)
            assert witness.presses() == at_halt == before + sum(done)
            assert at_halt - witness.at_fence <= 1  # The one that was under way
            cut_short += 0 < sum(done) < STREAM
            ui.send(Stop())
            expect(ui, InputHalted)
            expect(scheduler, Stop)
            list(scheduler.drain())
        assert cut_short > 10 and screen.keys_down() == []
        print(f"\n{cut_short} of 1000 Stops landed inside the stream")
    finally:
        input_device.kill()
        bus.close()
