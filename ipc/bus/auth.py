"""Who may join the bus: fresh CURVE keys for each role, and the ZAP handler that checks them.

CURVE alone would admit anyone who knows the hub's public key.
"""

import zmq
from zmq.utils import z85

from ipc.bus.client import Credentials
from ipc.bus.routes import Role


class Authenticator:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]], server: zmq.Socket[bytes]) -> None:
        """Call before `server` binds, or an early peer would meet no handler."""
        self.socket = context.socket(zmq.REP)
        self.socket.bind("inproc://zeromq.zap.01")
        self._server_key, server.curve_secretkey = zmq.curve_keypair()
        server.curve_server = True
        server.zap_domain = b"holdcue"
        self._keys = {role: zmq.curve_keypair() for role in set(Role) - {Role.SUPERVISOR}}
        self._roles = {z85.decode(public): role for role, (public, _) in self._keys.items()}

    def credentials(self, role: Role, endpoint: str) -> Credentials:
        public, secret = self._keys[role]
        return Credentials(endpoint, self._server_key.decode(), public.decode(), secret.decode())

    def answer(self) -> None:
        """Answer one ZAP request. The role becomes the User-Id of every message on that connection."""
        version, request, _domain, _address, _identity, mechanism, *credentials = self.socket.recv_multipart()
        role = self._roles.get(credentials[0]) if mechanism == b"CURVE" and credentials else None
        verdict = [b"200", b"OK", role.encode()] if role else [b"400", b"Unknown key", b""]
        self.socket.send_multipart([version, request, *verdict, b""])
