"""Files as each release stored them still open whole. Each is also read here by other means, to compare."""

import json
import shutil
import struct
import tomllib
import zlib
from pathlib import Path

import msgpack
import msgspec
import pytest
import yaml

from actors.agent.log_store import LogStore
from engine.contract import loader
from engine.files import jobs
from engine.loop import settings
from ipc.bus import codec
from ipc.messages.system import Envelope
from ipc.paths import folder
from ipc.trace.reader import Trace
from tests.support.product import command
from ui.panel.state.drafts import Drafts

STORED = Path(__file__).parents[1] / "formats"


def each(pattern):
    return pytest.mark.parametrize("path", sorted(STORED.glob(f"*/{pattern}")), ids=lambda path: path.name)


def lost(stored, opened, at=""):
    """Where what was stored is missing or changed. What is opened may have gained fields."""
    if isinstance(stored, dict) and isinstance(opened, dict):
        return [where for key, value in stored.items() for where in lost(value, opened.get(key), f"{at}.{key}")]
    if isinstance(stored, list) and isinstance(opened, list) and len(stored) == len(opened):
        return [where for n, value in enumerate(stored) for where in lost(value, opened[n], f"{at}[{n}]")]
    return [] if stored == opened else [at]


def plain(value):
    return json.loads(msgspec.json.encode(value))


def without(table, *keys):
    return {key: value for key, value in table.items() if key not in keys}


def test_a_loss_is_noticed():
    stored = {"kept": 1, "gone": 2, "list": [{"changed": 3}], "cut": [4, 5]}
    assert lost(stored, {"kept": 1, "new": 0, "list": [{"changed": 0}], "cut": [4]}) == [
        ".gone",
        ".list[0].changed",
        ".cut",
    ]


@each("job.toml")
def test_a_job(path):
    stored = tomllib.loads(path.read_text(encoding="utf-8"))
    assert lost(without(stored, "version"), plain(jobs.load(path).job)) == []


@each("draft-1.json")
def test_a_draft(path):
    shutil.copy(path, folder("drafts"))
    (drafts := Drafts()).close()
    assert lost(without(json.loads(path.read_bytes()), "version"), plain(drafts.opened)) == []


@each("contract.yml")
def test_a_contract(path):
    loaded = loader.load(path)
    assert lost(without(yaml.safe_load(path.read_bytes()), "formatVersion"), plain(loaded.contract)) == []


@each("case.yml")
def test_a_case(path):
    stored, plan = yaml.safe_load(path.read_bytes()), loader.load(path).plan
    assert lost(stored["steps"], plain([planned.step for planned in plan.steps])) == []
    assert (plan.name, list(plan.launch), plan.log_file.name) == (stored["name"], stored["launch"], stored["logFile"])
    assert (plan.launch_timeout_s, plan.steps[0].timeout_s) == (9, 2)


@each("loop")
def test_a_loops_logs(path, tmp_path):
    shutil.copytree(
        path, (log_store := LogStore(tmp_path)).path, copy_function=shutil.copy
    )  # Wine lacks what copy2 calls.
    stored = tomllib.loads((path / "loop.toml").read_text(encoding="utf-8"))
    assert lost(without(stored, "version"), plain(settings.load(log_store.settings, {}, {}))) == []
    assert (
        lost(without(json.loads((path / "checkpoint.json").read_bytes()), "version"), plain(log_store.state()[1])) == []
    )
    assert [command("loop", "check", log).returncode for log in log_store.files("request", "response", "error")] == [
        0
    ] * 4


def records(data):
    at = data.index(b"\n") + 1
    while at < len(data):
        length, flags, _, _ = struct.unpack_from("<IBII", data, at)
        body = data[at + 13 : (at := at + 13 + length)]
        yield msgpack.unpackb(zlib.decompress(body) if flags & 2 else body)


@each("*.trace")
def test_a_trace(path, tmp_path):
    with Trace(path) as trace:
        opened = [
            codec.encode_envelope(entry, with_pixels=True) if isinstance(entry, Envelope) else codec.encode(entry)
            for entry in trace.read()
        ]
    assert lost(list(records(path.read_bytes())), list(map(msgpack.unpackb, opened))) == []
    assert command("report", path, "-o", tmp_path / "report.html").returncode == 0
