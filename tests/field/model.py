"""A scripted, streaming model behind an OpenAI-compatible API on loopback. Its log says what really arrived."""

import json
import re
import shlex
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.field import wire

NAME = "helper"
"""Of the model, and of a file in the agents' project, so that `@helper` opens the apps' pickers."""
FILE = f"{NAME}.txt"

_SENTENCES = (
    "The short answer is that it depends on how often the data changes.",
    "A queue keeps the order, and a set keeps each item once.",
    "Measure first, since the slow part is rarely where it seems to be.",
    "Small functions are easier to name, and names are most of the documentation.",
    "An empty input is worth a test of its own.",
    "If the file is missing, say which file, and what to do about it.",
    "That leaves the error path, which nobody has run yet.",
)
_EDIT = f"I have added a line.\n\n{FILE}\n```\n<<<<<<< SEARCH\n=======\nOne more line.\n>>>>>>> REPLACE\n```\n"
_SIDE_REQUEST = re.compile(r"You are a title generator|^### Task:|Generate a (concise|short).{0,40} title")
_ATTACHMENT_HEADING = re.compile(r"\A\s*(--- (File|Content): .* ---\n|<attached_files>(?s:.*)</attached_files>\s*)")
_SIDE_ANSWER = {"title": "A few questions", "tags": ["General"], "follow_ups": ["Why is that?", "Show an example."]}


@dataclass(frozen=True)
class Reply:
    silence_before_s: float = 0.3
    stream_s: float = 3.0
    silence_within_s: float = 0.0
    edit: bool = False
    """For aider. The reply changes a file, and the turn lasts until `Model.silent_command` has ended."""
    text: str | None = None
    """None for a few paragraphs that differ from turn to turn."""
    command: str | None = None
    """In place of a text, a call of the app's tool for running this."""
    tool: str | None = None
    """Or a call, with no arguments, of the tool whose name ends so."""
    refusal: str | None = None
    """Requests for this reply get a 429 with these words, until `Model.lift_limit`."""


@dataclass
class Turn:
    text: str
    """With the content of any attachment."""
    arrived: float
    ended: float | None = None
    cancelled: bool = False
    """The app hung up before the reply's end."""
    images: tuple[bytes, ...] = ()
    earlier: int = 0
    """How many prompts came before it in its chat."""


def reply_text(number):
    first, second, third, fourth = (_SENTENCES[(number * 3 + each) % len(_SENTENCES)] for each in range(4))
    points = "\n".join(f"- Point {each + 1}: {_SENTENCES[(number + each) % 7]}" for each in range(2 + number % 3))
    code = f"```python\ndef step_{number}(items):\n    return sorted(set(items))[:{number}]\n```\n\n"
    return f"Reply {number}. {first} {second}\n\n{points}\n\n{code * (number % 2 == 0)}{third} {fourth}"


def _is_aside(body):
    return any(_SIDE_REQUEST.search(text) for text in (wire.instructions(body), *wire.last_user_parts(body)))


class Model:
    """`script` has a Reply for each prompt. Prompts beyond it get the default one."""

    def __init__(self, script=()):
        self.script = list(script)
        self.turns = []
        self.requests, self.side_requests, self.refused, self._lifted = [], [], [], set()
        self.page_origin = None
        """Another server, whose pages are passed on as this one's own."""
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def received(self):
        return [turn.text for turn in self.turns]

    @property
    def silent_command(self):
        """A shell command that prints nothing for 8 s, and then ends the turn."""
        report = f"import urllib.request; urllib.request.urlopen('{self.origin}/command-ended')"
        return f"sleep 8 && {shlex.join([sys.executable, '-c', report])}"

    def lift_limit(self):
        self._lifted.add(len(self.turns))

    def refusal(self, body):
        number = len(self.turns)
        is_prompt = not (_is_aside(body) or wire.follows_a_command(body))
        if number in self._lifted or number >= len(self.script) or not (is_prompt and self.script[number].refusal):
            return None
        self.refused.append("".join(wire.last_user_parts(body)))
        return self.script[number].refusal

    def answer(self, body, events, send):
        """Stream the answer to one request. `events` wraps pieces of text in an API's format."""
        self.requests.append(body)
        parts = wire.last_user_parts(body)
        if _is_aside(body) or wire.follows_a_command(body):
            self.side_requests.append(body)
            for event in events([self.side_answer(body)]):
                send(event)
            return
        turn = Turn("".join(_ATTACHMENT_HEADING.sub("", part) for part in parts), time.time())
        turn.images, turn.earlier = tuple(wire.images_of(body)), wire.prompts_in(body) - 1
        with self._lock:
            self.turns.append(turn)
            number = len(self.turns)
        reply = self.script[number - 1] if number <= len(self.script) else Reply()
        try:
            is_chat = events is wire.chat_events
            call = wire.tool_call(body, reply.tool) if reply.tool else wire.command_call(reply.command, is_chat=is_chat)
            calls = wire.chat_call_events if is_chat else wire.response_call_events
            for event in calls(call) if reply.command or reply.tool else events(self._paced(reply, number)):
                send(event)
        except ConnectionError:
            turn.cancelled = True
        if turn.cancelled or not reply.edit:
            turn.ended = time.time()

    def side_answer(self, body):
        wants_json = "JSON" in "".join(wire.last_user_parts(body))
        if body.get("text", {}).get("format"):
            return json.dumps({"title": _SIDE_ANSWER["title"]})
        return json.dumps(_SIDE_ANSWER) if wants_json else _SIDE_ANSWER["title"]

    def end_command(self):
        for turn in self.turns:
            turn.ended = turn.ended or time.time()

    def _paced(self, reply, number):
        text = reply.text or (_EDIT if reply.edit else reply_text(number))
        words = re.findall(r"\s*\S+\s*" if len(text) < 2000 else r"(?s).{1,600}", text)
        self._closed.wait(reply.silence_before_s)
        for index, word in enumerate(words):
            self._closed.wait(reply.stream_s / len(words) + reply.silence_within_s * (index == len(words) // 2))
            yield word


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        model = self.server.model
        match self.path.partition("?")[0]:
            case "/v1/models":
                self._send_json(wire.models(NAME))
            case "/props":
                self._send_json(wire.llama_props(NAME))
            case "/command-ended":
                model.end_command()
                self._send_json({})
            case _ if model.page_origin:
                self._pass_on(model.page_origin)
            case _:
                self.send_error(404)

    def do_POST(self):
        model = self.server.model
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        events = {"/v1/chat/completions": wire.chat_events, "/v1/responses": wire.response_events}.get(self.path)
        if not events:
            self.send_error(404)
        elif not body.get("stream"):  # Every app streams the replies that its user reads.
            model.side_requests.append(body)
            self._send_json(wire.completion(model.side_answer(body)))
        elif refusal := model.refusal(body):
            error = {"message": refusal, "type": "rate_limit_error", "code": "rate_limit_exceeded"}
            self._send(429, {"Content-Type": "application/json"}, json.dumps({"error": error}).encode())
        else:
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            model.answer(body, events, self._send_chunk)
            self._send_chunk(b"")

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def _pass_on(self, origin):
        request = urllib.request.Request(origin + self.path, headers={"Accept-Encoding": "gzip"})
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            kept = {
                name: answer.headers[name] for name in ("Content-Type", "Content-Encoding") if name in answer.headers
            }
            self._send(answer.status, kept, answer.read())

    def _send_json(self, value):
        self._send(200, {"Content-Type": "application/json"}, json.dumps(value).encode())

    def _send(self, status, headers, data):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def _send_chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
