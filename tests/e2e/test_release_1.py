"""What release 1 left behind, and clients written for it. tests/releases/1 was made by its code."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgpack
import zmq

from tests.support.product import command, status
from tests.support.waiting import LIMIT_S

RELEASE = Path(__file__).parents[1] / "releases/1"


def test_a_run_that_it_stopped_half_way_is_continued_reported_and_printed(chat, start, home, tmp_path):
    shutil.copytree(RELEASE / "traces", home / "traces")
    product = start("run", shutil.copy(RELEASE / "job.toml", tmp_path), "--continue", "--no-panel", "--json")
    chat.answer(product, [3, 4])
    assert product.exit_code() == 0 and chat.received == ["three", "four"]

    assert command("report", "-o", report := tmp_path / "report.html").returncode == 0
    assert all(text in report.read_text(encoding="utf-8") for text in ("4 of 4 sent", "第二条", "was continued"))
    printed = [json.loads(line) for line in command("trace").stdout.splitlines()]
    assert [each["index"] for each in printed if each["type"] == "gesture" and each["step"] == "send"] == [1, 2, 3, 4]
    assert command("replay").returncode == 0


def test_the_client_in_its_protocol_page_pauses_a_run(chat, start, home):
    start("run", chat.job("one"), "--no-panel", "--json").reaches("WaitingHold")
    client = [sys.executable, RELEASE / "pausing_client.py", *home.glob("runs/*.json")]
    assert json.loads(subprocess.check_output(client, timeout=LIMIT_S))["state"] == status()["state"] == "Paused"


def test_a_client_of_protocol_1_attaches_and_steers(chat, start, home):
    product = start("run", chat.job("one", "two"), "--no-panel", "--json")
    product.reaches("WaitingHold")
    run = json.loads(next(home.glob("runs/*.json")).read_bytes())
    with zmq.Context() as context, context.socket(zmq.DEALER) as bus:
        bus.linger, bus.rcvtimeo = 0, int(LIMIT_S * 1000)
        bus.curve_serverkey, bus.curve_publickey, bus.curve_secretkey = (
            run[key].encode() for key in ("server_key", "public_key", "secret_key")
        )
        bus.connect(run["endpoint"])

        def ask(request, answer, **fields):
            bus.send(msgpack.packb({"type": request, **fields}))
            while not answer.items() <= (message := msgpack.unpackb(bus.recv())["message"]).items():
                pass
            return message

        assert ask("hello", {"type": "snapshot"}, protocol=1)["started"]["job"]["messages"] == ["one", "two"]
        ask("ping", {"type": "pong"})
        ask("pause", {"type": "status", "state": "Paused", "paused_by": "user"})
        ask("add", {"type": "revised", "at": 3, "inserted": ["three"], "token": "a"}, text="three", token="a")
        ask("revise", {"type": "revised", "at": 2, "removed": 1}, at=2, old=["two"], new=["TWO"])
        ask("set_threshold", {"type": "status", "threshold": 0.01}, threshold=0.01)
        ask("resume", {"type": "status", "state": "WaitingHold"})
        chat.finish()
        ask("ping", {"type": "status", "state": "WaitingHold", "index": 2})
        ask("pause_after", {"type": "status", "pause_after": True})
        ask("skip", {"type": "passed", "index": 2, "skipped": True})
        ask("stop", {"type": "finished", "outcome": "stopped"})
    assert product.exit_code() == 3 and chat.received == ["one", "TWO"]
