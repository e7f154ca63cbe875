"""Well-formed messages with hostile insides, through everything that reads them."""

import contextlib
import random
import zlib
from pathlib import Path

import msgpack
import pytest

from engine.phrase import BadInput
from engine.queue.machine import Machine, step
from ipc.bus import codec
from ipc.bus.routes import Role
from ipc.messages.system import Envelope, Log, Ping, Pong
from ipc.trace import records
from ipc.trace.reader import Trace
from tests.support.bus import Bus, expect
from tests.support.scheduler_world import MONITORS
from tests.support.trace_files import trace_bytes
from tools.replay.compare import compare
from tools.replay.what_if import with_threshold
from ui.i18n import Translator
from ui.panel.state.playback import Playback
from ui.report.page import render
from ui.report.run_summary import read_summary

ODD = [
    None,
    True,
    -1,
    0,
    1,
    2**63,
    -(2**63),
    1e308,
    1e-320,
    float("nan"),
    float("inf"),
    "",
    "{x}\0",
    b"x",
    [],
    [[]],
    {},
]
with Trace(Path(__file__).parents[1] / "traces" / "current" / "continued.trace") as _trace:
    REAL = [msgpack.unpackb(codec.encode_envelope(each)) for each in _trace.read() if isinstance(each, Envelope)]
KINDS = list({each["message"]["type"]: each["message"] for each in REAL}.values())


def mutated(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.1:
        return chance.choice(ODD)
    value = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.1:
        del value[key]
    else:
        value[key] = mutated(value[key], chance)
    return value


def test_the_hub_outlasts_fuzzed_messages_and_the_scheduler_whatever_a_ui_gets_through(size):
    chance, bus = random.Random(3), Bus()
    try:
        peers = [bus.join(role, backlog=0) for role in (Role.UI, Role.UI, Role.SCHEDULER, Role.EVALUATOR)]
        for _ in range(size(4000, 200_000)):
            body = msgpack.packb(mutated(chance.choice(KINDS), chance))
            body = chance.choice(
                [body] * 4 + [body[: chance.randrange(len(body))], chance.randbytes(20), b"\x91" * 2000]
            )
            chance.choice(peers)._socket.send_multipart([body, *[b"x"] * chance.choice([0, 0, 0, 1, 3])])
        for ui in peers[:2]:
            ui.send(Ping())
            expect(ui, Pong)
        assert bus.alive
    finally:
        bus.close()
    machine, from_uis = Machine(MONITORS), [each for each in bus.seen if each.sender == Role.UI]
    for envelope in from_uis:
        machine, _ = step(machine, envelope.message, envelope.seq, envelope.time)
        if isinstance(envelope.message, Log):
            Translator("zh").of(envelope.message.phrase)
    assert len(from_uis) > 20


def packed(value):
    body = msgpack.packb(value)
    lead = records.LEAD.pack(len(body), records.Flag.MILESTONE, zlib.crc32(body))
    return lead + records.checksum(lead) + body


@pytest.mark.timeout(900)
def test_a_fuzzed_trace_is_read_or_refused(tmp_path, size):
    chance, opened = random.Random(4), 0
    clean = [packed(each) for each in REAL]
    for _ in range(size(250, 10_000)):
        parts, place = list(clean), chance.randrange(len(clean))
        match chance.randrange(4):
            case 0:
                del parts[chance.randrange(place + 1) : place]
            case 1:
                parts.insert(place, chance.choice(clean))
            case _:
                parts[place] = packed(mutated(REAL[place], chance))
        (tmp_path / "t").write_bytes(trace_bytes() + b"".join(parts))
        with contextlib.suppress(BadInput), Trace(tmp_path / "t") as trace:
            trace.tracker(), compare(trace), render(read_summary(trace), Translator("en")), Playback(trace).seek(3)
            with_threshold(trace, 0.5)
            opened += 1
    assert opened > 50
