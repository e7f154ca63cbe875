"""The limits that the docs state, at each and just past it, in processes capped at 1 GB and 30 s of CPU."""

import json
import os
import socket
import subprocess
import time
import zlib
from functools import partial

import msgpack
import psutil
import pytest
import zmq

from engine.job.model import Timing
from ipc.discovery import find_run
from ipc.trace import records
from tests.support.phone import Remote
from tests.support.product import COMMAND, status
from tests.support.trace_files import trace_bytes

MB, GB, CPU_S = 2**20, 2**30, 30
QUEUE, CASE, TEMPLATE = ("check",), ("contract", "check"), ("loop", "check")
WAIT, OPERATE = ("tool", "wait", "-"), ("tool", "operate", "-")
HEAD, STEP = "window: x\nsteps:\n", "- assert: {ocrText: x}\n"
RULE = '[[rules]]\nwhen_text = "a limit"\n'
VALUES = 2_000_000


def prompts(count, text):
    return "\n---\n".join([text] * count)


def padded(text, size, filler):
    return text + filler * (size - len(text))


def aliases(levels):
    return "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, levels)
    )


def job(text):
    return f'messages = ["x"]\n{text}'


def request(**fields):
    return json.dumps(fields)


def scroll(delta):
    return request(action="scroll", mouse={"scroll_delta": delta})


def hold(ms):
    return request(action="key_tap", keyboard={"keys": "shift", "hold_ms": ms})


def record(size):
    """A trace whose second record unpacks to so many bytes, or nearly."""
    log = {"type": "log", "level": "info", "actor": "x", "at": 0, "phrase": {"template": "x"}}
    body = zlib.compress(msgpack.packb({"seq": 1, "time": 0, "sender": "ui", "message": log, "pixels": bytes(size)}), 1)
    lead = records.LEAD.pack(len(body), records.Flag.COMPRESSED, zlib.crc32(body))
    return trace_bytes() + lead + records.checksum(lead) + body


# A maker is given 0 for the limit, or 1 to pass it. The number is the exit code at the limit. A 2 has another cause.
LIMITS = {
    "A prompt file, 64 MB": (QUEUE, "p.md", lambda n: padded("x\n---\n", 64 * MB + n, " "), "64 MB", 0),
    "Lines of text": (QUEUE, "p.md", lambda n: "x" + "\n" * (VALUES + n * 60 * MB), "lines and values", 0),
    "Rows of CSV": (QUEUE, "p.csv", lambda n: "ab\n" * (VALUES + n * 19 * MB), "lines and values", 2),
    "Values of JSON": (QUEUE, "p.json", lambda n: f'[{"[]," * (VALUES // 2 - 1 + n * 20 * MB)}""]', "and values", 2),
    "Values of TOML": (QUEUE, "j.toml", lambda n: f"messages = [{'1,' * (VALUES - 1 + n * 30 * MB)}]", "and values", 2),
    "100,000 messages": (QUEUE, "p.md", lambda n: prompts(100_000 + n, "你好"), "of 100000", 0),
    "One message": (QUEUE, "p.md", lambda n: "好" * (1_000_000 + n), "of 1000000", 0),
    "All messages": (QUEUE, "p.md", lambda n: prompts(16, "好" * 1_000_000) + "\n---\nx" * n, "of 16000000", 0),
    "100,000 in a job": (QUEUE, "j.toml", lambda n: f"messages = {json.dumps(['x'] * (100_000 + n))}", "of 100000", 0),
    "100 screen rules": (QUEUE, "j.toml", lambda n: job(f"{RULE}pause = true\n" * (100 + n)), "<= 100", 0),
    "A time, 24 h": (QUEUE, "j.toml", lambda n: job(f"[timing]\ncool_s = {86_400 + n}"), "86400", 0),
    "A rule's wait, a week": (QUEUE, "j.toml", lambda n: job(f"{RULE}wait_s = {604_800 + n}"), "604800", 0),
    "240 samples a second": (QUEUE, "j.toml", lambda n: job(f"[timing]\nsample_hz = {240 + n}"), "240", 0),
    "A case, 2 MB": (CASE, "c.yml", lambda n: padded(HEAD + STEP + "#", 2 * MB + n, "x"), "2 MB", 0),
    "10,000 steps": (CASE, "c.yml", lambda n: HEAD + STEP * (10_000 + n), "10", 0),
    "20 levels": (CASE, "c.yml", lambda n: "steps: " + "[" * (d := 18 + 10**5 * n) + "]" * d, "20 levels", 2),
    "Aliases": (CASE, "c.yml", lambda n: aliases(5 + 12 * n), "200,000", 2),
    "Template A, 1 MB": (TEMPLATE, "_plan_request.md", lambda n: padded("[NEXT GOAL] go", MB + n, "\n"), "1 MB", 0),
    "A tool request, 16 MB": (WAIT, "r", lambda n: padded('{"ms": 0}', 16 * MB + n, " "), "16 MB", 0),
    "A wait's timeout, 1 h": (WAIT, "r", lambda n: request(mode="settle", timeout_ms=3_600_000 + n), "3600000", 0),
    "A hold, 60 s": (OPERATE, "r", lambda n: hold(60_000 + n), "60000", 0),
    "200 notches": (OPERATE, "r", lambda n: scroll(120 * (200 + n)), "24000", 0),
    "A trace's record, 160 MB": (("replay",), "t", lambda n: record(160 * MB - 200 + n * 840 * MB), "160 MB", 0),
}


@pytest.fixture
def capped(tmp_path, record_property):
    def capped(name, past, command, code, words, stdin=subprocess.DEVNULL):
        with (tmp_path / "said").open("wb") as out:
            caps = ["prlimit", f"--data={GB}", f"--cpu={CPU_S}"]
            process = subprocess.Popen([*caps, *COMMAND, *command], stdin=stdin, stdout=out, stderr=out)
            _, ending, usage = os.wait4(process.pid, 0)
        said = (tmp_path / "said").read_text(encoding="utf-8").replace(str(tmp_path), "")
        assert os.waitstatus_to_exitcode(ending) == (2 if past else code), said[-500:]
        assert "Traceback" not in said and (words in said if past else code != 2 or words not in said), said[-500:]
        record_property("Seconds", (name, "Past it" if past else "At it", f"{usage.ru_utime + usage.ru_stime:.1f}"))

    return capped


@pytest.mark.parametrize("name", LIMITS)
def test_what_is_read(name, capped, tmp_path):
    command, file, make, words, code = LIMITS[name]
    for past in (0, 1):
        (path := tmp_path / file).write_bytes(made.encode() if isinstance(made := make(past), str) else made)
        with path.open("rb") as given:
            capped(name, past, [*command, *[path] * (command[-1] != "-")], code, words, given)


def test_a_trace_of_4_gb(capped, tmp_path):
    (path := tmp_path / "t").write_bytes(trace_bytes())
    for past in (0, 1):
        os.truncate(path, 4 * GB + past)  # With zeros, as after a power cut
        capped("A trace, 4 GB", past, ["trace", path], 0, "4096 MB")


@pytest.mark.parametrize(("name", "files", "size"), [("2,000 files", 1999, 0), ("50 MB", 1, 50 * MB - 100)])
def test_what_a_gateway_is_sent(name, files, size, capped, tmp_path):
    (cases := tmp_path / "cases").mkdir()
    (cases / "c.yml").write_text(f"launch: 'false'\n{HEAD}{STEP}")
    for past in (0, 1):
        for number in range(files + past):
            (cases / f"{number}.bin").write_bytes(bytes(size))
        capped(f"To a gateway, {name}", past, ["contract", "run", cases, "--gateway", "popen//id=g"], 1, name[-5:])


def cap(product):
    for process in product.processes():
        process.rlimit(psutil.RLIMIT_DATA, (GB, GB))
        process.rlimit(psutil.RLIMIT_CPU, (CPU_S, CPU_S))


@pytest.fixture
def waiting(chat, start):
    """A capped run, which must still be waiting afterwards."""
    product = start("run", chat.job("x", timing=Timing(0.1, 0.3)), "--no-panel", "--json")
    product.reaches("WaitingHold")
    cap(product)
    yield product
    assert status()["state"] == "WaitingHold"


@pytest.fixture
def timed(record_property):
    def timed(name, past, work):
        began, answer = time.monotonic(), work()
        took = time.monotonic() - began
        assert took < CPU_S
        record_property("Seconds", (name, "Past it" if past else "At it", f"{took:.1f}"))
        return answer

    return timed


@pytest.fixture
def bus(waiting):
    with zmq.Context() as context, context.socket(zmq.DEALER) as dealer:
        run = find_run(None)
        dealer.curve_serverkey, dealer.curve_publickey = run.server_key.encode(), run.public_key.encode()
        dealer.curve_secretkey, dealer.linger, dealer.rcvtimeo = run.secret_key.encode(), 0, CPU_S * 1000
        dealer.rcvhwm, dealer.rcvbuf = 1, 4096
        dealer.connect(run.endpoint)
        yield dealer


def test_the_bus(bus, timed):
    def ping(more):
        bus.send(msgpack.packb({"type": "ping", **more}))
        return msgpack.unpackb(bus.recv())["message"]["type"]

    for name, make in {
        "A bus message, 160 MB": lambda n: {"x": bytes(160 * MB - 18 + n)},
        "200,000 items in its list": lambda n: {"x": [0] * (200_000 + n)},
        "100 keys in its map": lambda n: dict.fromkeys(map(str, range(99 + n)), 0),
    }.items():
        assert [timed(name, n, partial(ping, make(n))) for n in (0, 1)] == ["pong", "rejected"]


def test_a_ui_that_stops_reading(bus, timed):
    def fall_behind():
        line = {"type": "log", "level": "info", "actor": "x", "at": 0, "phrase": {"template": "x" * 10_000}}
        for message in ({"type": "hello"}, *[line] * 3000):
            bus.send(msgpack.packb(message))
        kinds = []
        while kinds.count("snapshot") < 2:
            kinds.append(msgpack.unpackb(bus.recv())["message"]["type"])
            bus.send(msgpack.packb({"type": "ping"}))
        return kinds

    assert timed("500 messages unread", 1, fall_behind).count("log") < 3000


def test_the_phone_page(waiting, start, timed):
    remote = Remote(start("remote", "--port", 0))
    cap(remote.product)

    def declare(size):
        with socket.create_connection(("127.0.0.1", int(remote.origin.rpartition(":")[2])), CPU_S) as connection:
            head = f"Host: {remote.origin[7:]}\r\nAuthorization: Bearer {remote.secret}\r\nContent-Length: {size}"
            connection.sendall(f"POST /api/pair HTTP/1.1\r\n{head}\r\n\r\n".encode() + b"{}".ljust(MB) * (size == MB))
            return int(connection.recv(12)[9:])

    def watch(viewers):
        return {remote.request(f"/api/stream?view=screen&viewer={each}")[0] for each in viewers}

    def guess(times):
        return {remote.request("/api/state", secret="wrong")[0] for _ in range(times)}

    assert [timed("A body, 1 MB", n, lambda n=n: declare(MB + n)) for n in (0, 1)] == [200, 413]
    assert [timed("8 viewers", n, lambda n=n: watch(range(8 * n, 8 + n))) for n in (0, 1)] == [{200}, {503}]
    assert [timed("10 wrong secrets", n, lambda n=n: guess(10 + 990 * n)) for n in (0, 1)] == [{401}, {429}]
