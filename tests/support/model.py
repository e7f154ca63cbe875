"""A scripted model behind an OpenAI-compatible API on loopback."""

import json
import re
import threading
import time
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "test-key-0123456789abcdef"


@dataclass
class Asked:
    role: str
    text: str
    """All the messages."""
    step: int
    """How many times the model has spoken since this conversation's last plan."""
    body: dict
    at: float
    answered: float = 0.0

    @property
    def cycle(self):
        return int(re.search(r"Template A(\d+)", self.text)[1])


def plan(cycle, steps="1. Do it"):
    return (
        f"Here is my plan.\n```markdown\n#### 📝 PLANNER RESPONSE FOR CYCLE {cycle}\n1. **PLAN:**\n{steps}\n"
        "2. **EXECUTOR FOLLOW-UP CHECKLIST:** a. Report\n```\nGood luck!"
    )


def reflection(goal=None, outcome="Some progress"):
    """With no goal, it says done."""
    ending = f"[🎯 NEXT GOAL] {goal}\n[STATUS] CONTINUE" if goal else "[🏁 STATUS] DONE"
    return f"#### CYCLE 9 CONTEXT\n[✅ PREVIOUS OUTCOME] {outcome}\n{ending}"


def shell(*commands):
    """One step, of a call for each."""
    return [("terminal", {"command": each}) for each in commands]


@dataclass
class Refusal:
    status: int
    message: str = f"Incorrect API key provided: {KEY}"
    headers: dict = field(default_factory=dict)


TOO_LONG = Refusal(400, "This model's maximum context length is 8192 tokens. Please reduce the length of the messages.")


class Cut(str):
    """A reply that ends at the token limit."""


class Model:
    """Each role takes an Asked, and gives a text, a list of calls, or a Refusal."""

    def __init__(self):
        self.asked = []
        self.planner = lambda asked: plan(asked.cycle)
        self.executor = lambda asked: "Nothing was needed."
        self.reflector = lambda asked: reflection()
        self.condenser = lambda asked: "You are the executor of a coding loop. In short: the work has begun."
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def of(self, role):
        return [each for each in self.asked if each.role == role]

    def _answer(self, body, at):
        parts = (each.get("content") or "" for each in body["messages"])
        text = "\n".join(p if isinstance(p, str) else "\n".join(x.get("text", "") for x in p) for p in parts)
        role = "condenser" if "<EVENT>" in text else re.search(r"You are the (\w+) of a coding loop", text)[1]
        plans = [at for at, each in enumerate(body["messages"]) if "# The new plan" in str(each.get("content"))]
        step = sum(each["role"] == "assistant" for each in body["messages"][max(plans, default=0) :])
        self.asked.append(asked := Asked(role, text, step, body, at))
        reply = getattr(self, role)(asked)
        asked.answered = time.monotonic()
        if isinstance(reply, Refusal):
            return reply.status, {"error": {"message": reply.message, "type": "error"}}, reply.headers
        message = {"role": "assistant", "content": reply if isinstance(reply, str) else None}
        if isinstance(reply, list):
            message["tool_calls"] = [
                {"id": uuid.uuid4().hex, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
                for name, given in reply
            ]
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": {str: "stop", Cut: "length"}.get(type(reply), "tool_calls"),
        }
        usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
        answer = {"id": uuid.uuid4().hex, "object": "chat.completion", "model": body["model"]}
        return 200, answer | {"choices": [choice], "usage": usage}, {}

    def _handler(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_POST(self):
                body, at = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), time.monotonic()
                assert self.headers["Authorization"] == f"Bearer {KEY}"
                status, answer, headers = model._answer(body, at)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", len(data := json.dumps(answer).encode()))
                self.end_headers()
                self.wfile.write(data)

            def handle(self):
                try:
                    super().handle()
                except ConnectionError:  # The worker was killed.
                    return

            def log_message(self, *_):
                pass

        return Handler
