"""A real hub in a thread, for tests that play its peers."""

import ctypes
import threading

from ipc.bus.client import Client
from ipc.bus.fence import Fence
from ipc.bus.hub import Hub
from ipc.messages.system import Hello
from ipc.run_state import RunState
from tests.support.waiting import LIMIT_S, eventually


class Bus:
    def __init__(self, fence=None):
        self.fence = fence or Fence(ctypes.c_int64())
        self.seen = []
        self.run_state = RunState("test")
        self.hub = Hub(self.fence, self.run_state, lambda _: True, self.seen.append)
        self._clients, self._serving = [], True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    @property
    def alive(self):
        return self._thread.is_alive()

    def of(self, kind):
        return [envelope for envelope in self.seen if isinstance(envelope.message, kind)]

    def join(self, role, **options):
        client = Client(self.hub.credentials(role), **options)
        self._clients.append(client)
        hellos = len(self.of(Hello))
        client.send(Hello(pictures=True))
        eventually(lambda: len(self.of(Hello)) > hellos)
        return client

    def close(self):
        self._serving = False
        self.hub.wake()
        self._thread.join()
        for client in self._clients:
            client.close()
        self.hub.close()

    def _serve(self):
        while self._serving:
            self.hub.serve(1)


def expect(client, kind):
    """The next envelope that holds such a message."""
    while True:
        envelope = client.receive(LIMIT_S)
        assert envelope, f"no {kind} came"
        if isinstance(envelope.message, kind):
            return envelope
