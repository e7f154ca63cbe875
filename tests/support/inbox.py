"""A notification service on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

SECRET = "s3cret-t0pic"


@pytest.fixture
def inbox():
    """`received` has the JSON of each request. One to a path with "broken" in it gets a 500."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.received.append(body)
            self.send_response(500 if "broken" in self.path else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, at = [], f"127.0.0.1:{server.server_port}"
        server.url, server.ntfy = f"json://{at}/{SECRET}", f"ntfy://{at}/{SECRET}?mode=private"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
