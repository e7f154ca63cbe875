import msgpack
import pytest
import zmq
from msgspec import structs
from zmq.utils.monitor import recv_monitor_message

from engine.errors import Code
from engine.geometry import Point, Rect
from engine.phrase import say
from engine.protocol.commands import Click, Gesture, Rejected, State, Status
from engine.protocol.events import Failed, Pause, Resume, Stop
from ipc.bus.routes import Role
from ipc.messages.system import Hello, Log, Picture, Ping, Pong, Screenshot, Shot, Snapshot
from tests.support.bus import Bus, expect
from tests.support.waiting import LIMIT_S, eventually


@pytest.fixture
def bus():
    bus = Bus()
    yield bus
    bus.close()


def test_messages_are_stamped_in_one_order_and_reach_only_their_receivers(bus):
    ui, scheduler, input_device = (bus.join(role) for role in (Role.UI, Role.SCHEDULER, Role.INPUT))
    ui.send(Resume())
    ui.send(Pause())
    first, second = scheduler.receive(LIMIT_S), scheduler.receive(LIMIT_S)
    assert (first.message, second.message, first.sender) == (Resume(), Pause(), "ui")
    assert second.seq == first.seq + 1 and second.time >= first.time
    assert input_device.receive(LIMIT_S) == second


@pytest.mark.parametrize("control", [Stop(), Pause()])
def test_the_fence_is_up_before_anyone_hears_and_a_later_resume_revives_nothing(bus, control):
    ui, scheduler = bus.join(Role.UI), bus.join(Role.SCHEDULER)
    ui.send(Resume())
    old = expect(scheduler, Resume).seq
    assert bus.fence.admits(old)
    ui.send(control)
    expect(scheduler, type(control))
    assert not bus.fence.admits(old)
    ui.send(Resume())
    assert bus.fence.admits(expect(scheduler, Resume).seq) and not bus.fence.admits(old)


@pytest.mark.parametrize("key", ["the hub's public key only", "no key at all"])
def test_a_client_without_the_key_cannot_use_the_bus(bus, key):
    credentials = bus.hub.credentials(Role.UI)
    with zmq.Context() as context, context.socket(zmq.DEALER) as stranger:
        stranger.linger = 0
        if key != "no key at all":
            stranger.curve_serverkey = credentials.server_key.encode()
            stranger.curve_publickey, stranger.curve_secretkey = zmq.curve_keypair()
        endings = zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_DISCONNECTED
        with stranger.get_monitor_socket(endings) as monitor:
            stranger.connect(credentials.endpoint)
            stranger.send(msgpack.packb({"type": "stop"}))
            assert recv_monitor_message(monitor)["event"] != zmq.EVENT_HANDSHAKE_SUCCEEDED
            stranger.disable_monitor()
    bus.join(Role.UI)
    assert not bus.of(Stop)


def test_the_key_decides_the_role_so_a_ui_cannot_click(bus):
    ui = bus.join(Role.UI)
    ui.send(Gesture(1, 10**9, 1, "send", Click(Point(1, 1))))
    assert "may not send" in str(expect(ui, Rejected).message.reason) and not bus.of(Gesture)


def test_keys_are_fresh_for_each_launch_and_stay_out_of_logs(bus):
    other = Bus()
    ours, theirs = bus.hub.credentials(Role.UI), other.hub.credentials(Role.UI)
    other.close()
    assert not set(structs.astuple(ours)[1:]) & set(structs.astuple(theirs))
    assert ours.secret_key not in f"{ours} {ours!r}" and ours.endpoint.startswith("tcp://127.0.0.1:")


def test_another_protocol_is_refused(bus):
    ui = bus.join(Role.UI)
    ui.send(Hello(protocol=99))
    assert "protocol 1" in str(expect(ui, Rejected).message.reason)


def test_a_newcomer_gets_the_state_and_the_last_200_log_lines(bus):
    scheduler = bus.join(Role.SCHEDULER)
    for number in range(250):
        scheduler.send(Log("info", "scheduler", 0.0, say(f"line {number}")))
    scheduler.send(Log("debug", "scheduler", 0.0, say("only for the file")))
    scheduler.send(Status(State.COOLING, 2, 3))
    eventually(lambda: bus.of(Status))
    snapshot = expect(bus.join(Role.UI), Snapshot).message
    assert snapshot.status == Status(State.COOLING, 2, 3)
    assert [str(entry.phrase) for entry in snapshot.log] == [f"line {number}" for number in range(50, 250)]


def test_a_frozen_ui_holds_up_nobody_and_gets_a_snapshot_on_its_return(bus):
    frozen, lively = bus.join(Role.UI), bus.join(Role.UI)
    evaluator, scheduler = bus.join(Role.EVALUATOR), bus.join(Role.SCHEDULER)
    expect(frozen, Snapshot)
    for _ in range(1500):
        evaluator.send(Picture("live", 100, 100, bytes(30_000)))
        expect(lively, Picture)
    scheduler.send(Status(State.PAUSED, 1, 1))
    expect(lively, Status)

    def caught_up():
        frozen.send(Ping())
        return [envelope.message for envelope in frozen.drain() if isinstance(envelope.message, Snapshot)]

    assert eventually(caught_up)[-1].status.state is State.PAUSED
    frozen.send(Ping())
    expect(frozen, Pong)


def test_a_failed_screenshot_is_told_to_its_asker_alone_and_the_next_picture_goes_to_the_next(bus):
    sampler, first, second = bus.join(Role.SAMPLER), bus.join(Role.UI), bus.join(Role.UI)
    failure, shot = Failed(0, Code.CAPTURE_FAILED, say("No screen")), Shot(0, Rect(0, 0, 1, 1), 1, 1)
    for asker, answer in ((first, failure), (second, shot)):
        asker.send(Screenshot(0))
        expect(sampler, Screenshot)
        sampler.send(answer)
        assert expect(asker, Failed | Shot).message == answer
    assert not failure.answers(7) and Failed.for_every_request(say("It died")).answers(7)
