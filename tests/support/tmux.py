"""A tmux server of a test's own, and made-up agents in its panes."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import LIMIT_S, eventually

AGENT = Path(__file__).with_name("pane_agent.py")


class Server:
    def __init__(self, folder):
        self.folder, self.socket, self._sessions = folder, str(folder / "socket"), 0
        self.env = {"HOME": str(folder), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "SHELL": "/bin/bash"}
        self.env |= {"DO_NOT_TRACK": "1", "TERM": "xterm"}

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-S", self.socket, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, encoding="utf-8", check=True).stdout.rstrip()

    def shell(self, cwd=None, env=None, size=(110, 30), beside=None):
        """In a new session, or in a new window of that of the pane `beside`."""
        self._sessions += 1
        new = ["new-session", "-s", f"s{self._sessions}", "-x", size[0], "-y", size[1]]
        new = ["new-window", "-t", beside.name.partition(":")[0]] if beside else new
        program = ["env", *(f"{name}={value}" for name, value in (env or {}).items()), "bash", "--norc"]
        shown = "#{pane_id} #{session_name}:#{window_index}.#{pane_index}"
        self(*new, "-d", "-c", cwd or self.folder, *program)  # What -P prints is sometimes lost as the server starts.
        listed = eventually(lambda: self("list-panes", "-a", "-F", shown).splitlines())
        pane = Pane(self, *max(map(str.split, listed), key=lambda each: int(each[0][1:])))
        pane.shows(r"bash-\S+[$#]")
        return pane

    def agent(self, style="line", **options):
        return self.shell(**options).start_agent(style)


class Pane:
    def __init__(self, server, id, name):
        self.server, self.id, self.name = server, id, name
        self.log = server.folder / f"received{id}.jsonl"
        self.options = ("--tmux", name, "--tmux-socket", server.socket)

    @property
    def text(self):
        return self.server("capture-pane", "-p", "-t", self.id)

    @property
    def turns(self):
        """What a made-up agent has logged."""
        return [json.loads(line) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    @property
    def received(self):
        return [each["text"] for each in self.turns if "text" in each]

    def keys(self, *keys):
        self.server("send-keys", "-t", self.id, *keys)

    def shows(self, pattern, limit=LIMIT_S):
        eventually(lambda: re.search(pattern, self.text), lambda: f"{pattern!r} in:\n{self.text}", limit)

    def start_agent(self, style="line"):
        self.server("send-keys", "-R", "-t", self.id)
        self.keys(f"clear; {self.agent_command(style)}", "Enter")
        self.shows("Made-up agent")
        return self

    def agent_command(self, style="line"):
        return shlex.join([sys.executable, str(AGENT), style, str(self.log)])

    def let_go(self):
        """Ends the turn of a made-up agent that was told to hold."""
        self.log.with_suffix(".go").touch()

    @contextmanager
    def person(self):
        """Someone at a terminal that shows this pane. Gives a function that types."""
        ours, theirs = pty.openpty()
        command = ["tmux", "-u", "-S", self.server.socket, "attach", "-t", self.id]
        client = subprocess.Popen(command, stdin=theirs, stdout=theirs, env=self.server.env, start_new_session=True)
        os.close(theirs)

        def watch():
            with suppress(OSError):
                while os.read(ours, 65536):
                    pass

        threading.Thread(target=watch, daemon=True).start()
        try:
            eventually(lambda: "0" in self.server("list-clients", "-F", "#{client_control_mode}"))
            yield lambda keys: os.write(ours, keys.encode())
        finally:
            client.kill()
            client.wait()
            os.close(ours)


@pytest.fixture
def tmux(monkeypatch):
    """It takes the display away. A test that needs one starts its own afterwards."""
    if not shutil.which("tmux"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("tmux is not installed: run scripts/setup --tests")
    for name in ("DISPLAY", "TMUX", "HOLDCUE_HOTKEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANGUAGE", "en")
    with tempfile.TemporaryDirectory(prefix="tmux", ignore_cleanup_errors=True) as folder:  # A socket's path is short.
        monkeypatch.setenv("TMUX_TMPDIR", folder)
        yield (server := Server(Path(folder)))
        with suppress(subprocess.CalledProcessError, psutil.Error):
            print(*(server("capture-pane", "-p", "-t", each) for each in server("lsp", "-aF", "#D").split()), sep="\n")
        with suppress(subprocess.CalledProcessError, psutil.Error):
            process = psutil.Process(int(server("display-message", "-p", "#{pid}")))
            for each in (*process.children(recursive=True), process):
                with suppress(psutil.Error):
                    each.kill()


@pytest.fixture
def pane_queue(start, tmp_path):
    def queue(pane, *messages, top="", tables="", options=()):
        target = f'[target]\ntmux = "{pane.name}"\ntmux_socket = "{pane.server.socket}"'
        listed = ", ".join(each if each.startswith("{") else json.dumps(each) for each in messages)
        text = f"{top}\nmessages = [{listed}]\ntiming = {{ countdown_s = 0, cool_s = 0.2 }}\n{target}\n{tables}"
        (job := tmp_path / f"job{pane.id}.toml").write_text(text)
        return start("run", job, "--json", *options)

    return queue


def pause(product, words):
    def found():
        return [each for each in product.events if words in each.get("reason", "")]

    return eventually(found, lambda: f"{words!r} in:\n{product.errors}")[0]
