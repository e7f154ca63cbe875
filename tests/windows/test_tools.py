"""The tools on Windows, into a Tk window. In CI this runs under Wine."""

import json
import subprocess
import sys
import threading
from pathlib import Path

from actors.desktop.win32.api import user32
from ipc.discovery import live_runs
from tests.support.agent import Agent, code_of
from tests.support.product import command
from tests.support.waiting import eventually


def test_every_kind_of_input_arrives_and_stop_cuts_off_a_hold():
    program, pipe, events = [sys.executable, Path(__file__).with_name("tk_events.py")], subprocess.PIPE, []
    with subprocess.Popen(program, stdin=pipe, stdout=pipe) as app, Agent() as agent:
        x, y = json.loads(app.stdout.readline())
        threading.Thread(target=lambda: [events.append(json.loads(line)) for line in app.stdout], daemon=True).start()
        here, there = {"point": {"x": x + 50, "y": y + 60}}, {"point": {"x": x + 250, "y": y + 160}}

        def gets(event, action, **request):
            agent.does("operate", action=action, window="事件", **request)
            eventually(lambda: event in events, lambda: f"{event} in {events}")

        try:
            gets(["Double-Button-1", x + 50, y + 60], "double_click", target=here)
            gets(["Button-3", x + 250, y + 160], "click", target=there, mouse={"button": "right"})
            gets(["Button-2", x + 50, y + 60], "click", target=here, mouse={"button": "middle"})
            gets(["ButtonRelease-1", x + 250, y + 160], "drag", target=here, to=there)
            assert sum(event[0] == "B1-Motion" for event in events) > 3
            gets(["wheel", -120], "scroll", target=here, mouse={"scroll_delta": -120})
            gets(["key", "v", "你好ab"], "paste_text", text="你好ab")
            gets(["key", "period", "你好."], "key_tap", keyboard={"keys": ["backspace", "left", "delete", "."]})
            assert Path(agent.does("screenshot")["path"]).read_bytes().startswith(b"\x89PNG")
            agent.ask("operate", action="key_tap", keyboard={"keys": "shift", "hold_ms": 60_000})
            eventually(lambda: user32.GetAsyncKeyState(0x10) < 0)
            assert command("stop").returncode == 0 and code_of(agent.answer()) == "STOPPED"
            assert user32.GetAsyncKeyState(0x10) >= 0
        finally:
            app.stdin.close()
            app.wait()
    assert not live_runs()
