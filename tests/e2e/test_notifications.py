"""Staying awake, notifying and on_event. The bus daemon is real, and the desktop's services on it are pretend."""

import json
import subprocess
import sys
import threading

import pytest
from jeepney import HeaderFields, MessageType, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection
from Xlib.display import Display

from engine.job.model import Timing
from ipc.trace import store
from tests.support.inbox import SECRET
from tests.support.product import command, status
from tests.support.waiting import eventually
from tools.child_program import running


class Services:
    def __init__(self, address):
        self.calls, self.locked = [], False
        self._bus = open_dbus_connection(address, enable_fds=True)
        for name in ("Notifications", "ScreenSaver", "login1"):
            self._bus.send_and_get_reply(message_bus.RequestName(f"org.freedesktop.{name}"))
        threading.Thread(target=self._serve, daemon=True).start()

    def of(self, member):
        return [body for name, body in self.calls if name == member]

    def _serve(self):
        while True:
            try:
                call = self._bus.receive()
            except OSError:
                return
            if call.header.message_type == MessageType.method_call:
                self.calls.append((member := call.header.fields[HeaderFields.member], call.body))
                answer = ("b", (self.locked,)) if member == "GetActive" else ("u", (1,))
                self._bus.send(new_method_return(call, *(("h", (0,)) if len(call.body) == 4 else answer)))


@pytest.fixture
def services(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("dbus") / "bus"
    with running(["dbus-daemon", "--session", "--nofork", f"--address=unix:path={path}"]):
        eventually(path.exists)
        for bus in ("SESSION", "SYSTEM"):
            monkeypatch.setenv(f"DBUS_{bus}_BUS_ADDRESS", f"unix:path={path}")
        yield Services(f"unix:path={path}")


def test_it_stays_awake_and_tells_of_a_pause_and_of_the_end(chat, services, start, tmp_path):
    events = tmp_path / "$(touch no shell); events"
    hook = (sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write(sys.stdin.read())", str(events))
    product = start("run", chat.job("one", on_event=hook), "--no-panel", "--json")
    product.reaches("WaitingHold")
    eventually(lambda: [body[0] for body in services.of("Inhibit")] == ["holdcue", "idle:sleep"])
    services.locked = True
    product.says("The screen is locked")
    services.locked = False
    eventually(lambda: status()["state"] == "WaitingHold")
    chat.finish()
    assert product.exit_code() == 0
    assert [body[3:5] for body in services.of("Notify")] == [
        ("holdcue has paused", "The screen is locked. Unlock it, and the run goes on."),
        ("holdcue has finished", "Message 1 of 1"),
    ]
    paused, done = map(json.loads, events.read_text().splitlines())
    assert (
        paused.items()
        >= {"event": "paused", "reason": "The screen is locked. Unlock it, and the run goes on.", "index": 1}.items()
    )
    assert done.items() >= {"event": "done", "outcome": "completed"}.items()


def test_a_run_resets_the_x_servers_idle_time_and_a_broken_hook_is_reported(chat, start):
    root = (display := Display()).screen().root
    subprocess.run(["xset", "s", "activate"], check=True)
    assert root.screensaver_query_info().state == 1
    timing = Timing(countdown_s=600)
    product = start("run", chat.job("one", timing=timing, on_event=("no-such-program",)), "--no-panel")
    eventually(lambda: root.screensaver_query_info().state != 1)
    display.close()
    command("stop")
    assert product.exit_code() == 3 and "on_event failed: no-such-program" in product.errors


def test_a_service_is_told_and_its_url_is_in_no_trace_log_or_output(chat, inbox, start, home):
    urls = (inbox.url, f"{inbox.url}/broken")
    product = start("run", chat.job("private words", "two", notify=urls), "--no-panel", "--json")
    product.reaches("WaitingHold")
    command("stop")
    assert product.exit_code() == 3 and "Entry 2 of notify (json) was not told" in product.errors
    assert [each["title"] for each in inbox.received] == ["holdcue was stopped"] * 2
    assert "private" not in json.dumps(inbox.received) and SECRET not in product.errors + "".join(product.output)
    holding = [each.name for each in home.rglob("*") if each.is_file() and SECRET.encode() in each.read_bytes()]
    assert holding == ["notify-urls.json"]

    # As the panel continues a run: with the job that its trace has.
    handles = store.latest_unfinished()[1].progress.job.notify
    assert SECRET not in str(handles) and command("notify", handles[0]).returncode == 0 and len(inbox.received) == 3
