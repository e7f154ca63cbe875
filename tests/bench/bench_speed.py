"""holdcue beside its peers, on the same display in the same run. holdcue is measured through its real processes."""

import os
import statistics
import subprocess
import sys
import threading
import time
import tracemalloc
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import cv2
import mss
import numpy as np
import pytest
import zmq
from PIL import ImageChops, ImageGrab, ImageStat

from actors import desktop
from engine.files import jobs
from engine.geometry import Point, Roi
from engine.job.model import Hold, Job, Timing
from engine.job.target import Target
from engine.pixels.measures import Image, grey_diff
from engine.protocol.commands import Capture, Probe, Sample, State
from engine.protocol.events import Stop
from ipc import shared_frames
from ipc.discovery import live_runs
from ipc.messages.system import Envelope, InputHalted, Ping, Pong, Screenshot, Shot
from ipc.messages.tools import Operate, Operated, ToolCalled
from ipc.trace import store
from ipc.trace.reader import Trace
from tests.support.agent import Agent, page, received
from tests.support.cpu import spent
from tests.support.product import COMMAND, command
from tests.support.programs import installed
from tests.support.scheduler_world import World
from tests.support.trace_files import write_trace
from tests.support.waiting import eventually
from tools.replay.compare import compare
from tools.run import control

pytestmark = pytest.mark.timeout(900)
PAGE = Path(__file__).parents[1] / "support/pages/busy.html"
both_screens = pytest.mark.parametrize("screen", ["blank", "busy"])


def timed(work, count, between=lambda: None):
    times = []
    for _ in range(count + 1):
        between()
        began = time.perf_counter()
        work()
        times.append((time.perf_counter() - began) * 1000)
    return times[1:]


def quantile(times, percent):
    return statistics.quantiles(times, n=100, method="inclusive")[percent - 1]


@pytest.fixture
def versus(record_property):
    def versus(row, ours, peer, theirs):
        def cell(times):
            mean = statistics.mean(times)
            return f"{mean:.1f} / {quantile(times, 50):.1f} / {quantile(times, 95):.1f} ({1000 / mean:.3g}/s)"

        ratio = f"{statistics.median(theirs) / statistics.median(ours):.3g}×"
        for column, text in (
            ("holdcue", cell(ours)),
            ("Peer", peer),
            ("Its times", cell(theirs)),
            ("Ratio of p50", ratio),
        ):
            record_property("ms: avg / p50 / p95", (row, column, text))

    return versus


@pytest.fixture
def alone(record_property):
    return lambda row, text: record_property("What", (row, "Result", text))


@pytest.fixture
def showing(own_display, screen):
    @contextmanager
    def showing(width, height):
        own_display(width, height)
        with page(PAGE, query=f"?{screen}") as server:
            yield server

    return showing


def watching(tmp_path, roi, hz, *, guard=True):
    """A job whose first wait never ends."""
    job = Job(
        ("x",), Target(roi, Point(300, 400), "f9"), Timing(0.1, 0.3, hz), Hold(threshold=1.0, hits=1000), guard=guard
    )
    (tmp_path / "job.toml").write_text(jobs.dumps(job))
    return tmp_path / "job.toml"


def last_recorded():
    with Trace(store.newest_first()[0]) as trace:
        return [each for each in trace.read() if isinstance(each, Envelope)]


def samples(start, server, job, screen):
    """By the hub's stamps, from the scheduler's request to its use of the score. A busy screen differs all over."""
    product = start("run", job, "--no-panel")
    product.says("State: WaitingHold")
    server.order("invert", on=screen == "busy")
    time.sleep(6)
    assert command("stop").returncode == 0 and product.exit_code() == 3
    times, asked = [], 0
    for each in last_recorded():
        asked = each.time if isinstance(each.message, Capture) else asked
        times += [(each.time - asked) * 1000] * isinstance(each.message, Sample)
    return times[20:-20]


@both_screens
def test_one_sample(showing, screen, start, tmp_path, versus):
    with showing(1920, 1080) as server:
        box = (200, 200, 600, 500)
        first = ImageGrab.grab(box).convert("L")
        theirs = timed(lambda: ImageStat.Stat(ImageChops.difference(ImageGrab.grab(box).convert("L"), first)).mean, 60)
        for guard in (False, True):
            server.order("invert", on=False)
            ours = samples(start, server, watching(tmp_path, Roi(200, 200, 400, 300), 30, guard=guard), screen)
            versus(f"One sample, 400×300, {screen}{', with the guard' * guard}", ours, "Pillow", theirs)


@both_screens
def test_a_whole_screen(showing, screen, start, tmp_path, versus):
    with showing(1920, 1080) as server, mss.MSS() as camera:

        def grey():
            return cv2.cvtColor(np.asarray(camera.grab(camera.monitors[0])), cv2.COLOR_BGRA2GRAY)

        first = grey()
        ours = samples(start, server, watching(tmp_path, Roi(0, 0, 1920, 1080), 30, guard=False), screen)
        theirs = timed(lambda: cv2.mean(cv2.absdiff(grey(), first)), 100, lambda: time.sleep(1 / 30))
        versus(f"Grab, grey and diff, 1080p, {screen}", ours, "mss and OpenCV", theirs)


@pytest.mark.parametrize("screen", ["busy"])
def test_what_a_sample_is_made_of(showing, record_property):
    """Each part alone, at a sample's pace. A message from one actor to another costs what a round trip does."""

    def trip():
        link.send(Ping())
        link.until(lambda message: isinstance(message, Pong))

    def part(name, size, work):
        took = statistics.median(timed(work, 90, lambda: time.sleep(1 / 30)))
        record_property("Part of a sample, p50", (name, size, f"{took:.2f} ms"))

    with showing(1920, 1080), mss.MSS() as camera, Agent() as agent:
        agent.does("wait", ms=0)
        with control.joined(None) as link:
            windows, lender = desktop.current().windows(), shared_frames.FrameWriter(2)
            for width, height in ((400, 300), (1920, 1080)):
                box, size = (0, 0, width, height), f"{width}×{height}"
                raw = camera.grab(box).raw
                frame, other = Image.from_bytes(raw, width, height), Image.from_bytes(raw[::-1], width, height)
                part("One of its three trips through the hub", size, trip)
                part("The grab", size, partial(camera.grab, box))
                part("Into shared memory", size, partial(lender.put_frame, raw))
                part("Grey and diff, all changed", size, partial(grey_diff, frame, other, Probe(Roi(*box))))
                part(
                    "The guard",
                    size,
                    partial(desktop.sight_of, windows, [Point(300, 400)], windows.focused(), focus=False),
                )


def test_what_the_bus_alone_costs(alone):
    """Bare ZeroMQ with CURVE, between two processes that do nothing else. A sample at 1 Hz makes seven such trips."""
    script = """
import sys, zmq
hub = zmq.Context().socket(zmq.ROUTER)
hub.curve_secretkey, hub.curve_server = sys.stdin.buffer.read(), True
print(hub.bind_to_random_port("tcp://127.0.0.1"), flush=True)
zmq.proxy(hub, hub)
"""
    pipe, (public, secret) = subprocess.PIPE, zmq.curve_keypair()
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe) as echo, ExitStack() as stack:
        stack.callback(echo.kill)
        with echo.stdin:
            echo.stdin.write(secret)
        peer = stack.enter_context(stack.enter_context(zmq.Context()).socket(zmq.DEALER))
        peer.curve_serverkey, (peer.curve_publickey, peer.curve_secretkey) = public, zmq.curve_keypair()
        peer.connect(f"tcp://127.0.0.1:{int(echo.stdout.readline())}")

        def trips(count):
            for _ in range(count):
                peer.send(bytes(200))
                peer.recv()

        took = timed(lambda: trips(3), 90, lambda: time.sleep(1 / 30))
        before = spent(echo) + time.process_time_ns()
        timed(lambda: trips(7), 14, lambda: time.sleep(1))
        share = (spent(echo) + time.process_time_ns() - before) / 15e7
    alone("Bare ZeroMQ: a sample's three trips", f"p50 {statistics.median(took):.2f} ms")
    alone("Bare ZeroMQ: seven trips a second", f"{share:.2f}% of a core")


@both_screens
def test_screenshot(showing, screen, tmp_path, versus):
    with showing(2560, 1440), mss.MSS() as camera, Agent() as agent:
        ours = timed(lambda: agent.does("screenshot", save_path=str(tmp_path / "ours.png")), 40)
        versus(
            f"`screenshot`, 1440p, {screen}",
            ours,
            "`mss.shot`",
            timed(lambda: camera.shot(output=str(tmp_path / "mss.png")), 15),
        )


@both_screens
def test_click(showing, screen, versus, record_property):
    """A client's next call comes at least 0.12 s later. Sooner than 0.1 s, holdcue would wait before moving."""
    script = "import sys, time\nsys.modules['mouseinfo'] = sys\nimport pyautogui\nfor n in range(40):\n"
    script += " t = time.perf_counter(); pyautogui.click(300 + n, 400); print((time.perf_counter() - t) * 1000)"
    with showing(1920, 1080) as server, Agent() as agent:
        points = ({"x": 300 + 5 * (n % 40), "y": 400} for n in range(999))
        ours = timed(
            lambda: agent.does("operate", action="click", target={"point": next(points)}), 100, lambda: time.sleep(0.12)
        )
        assert len(received(server, "click", 101)) == 101
        said = subprocess.run(
            [installed("PyAutoGUI", "pyautogui/bin/python"), "-c", script], capture_output=True, check=True
        )
        versus(f"`operate` click, none lost, {screen}", ours, "PyAutoGUI", list(map(float, said.stdout.split()[-40:])))
    called, operate, operated = stamps(ToolCalled, Operate, Operated)
    parts = {"Claiming the mouse": operate - called, "Guard, move, press and release": operated - operate}
    parts["The pipe, catching up, and the answer"] = ours - (operated - called)[1:]
    for name, times in parts.items():
        record_property("Part of a click, p50", (name, screen, f"{np.median(times):.1f} ms"))


def stamps(*kinds):
    """When the hub saw each message of each kind, in ms."""
    heard = last_recorded()
    return [np.array([each.time * 1000 for each in heard if isinstance(each.message, kind)]) for kind in kinds]


@both_screens
def test_text(showing, screen, versus):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapidocr

    models = Path(rapidocr.__file__).with_name("models")
    paths = {f"{part.title()}.model_path": str(next(models.glob(f"*{part}*.onnx"))) for part in ("det", "cls", "rec")}
    with showing(1920, 1080) as server, mss.MSS() as camera, Agent() as agent:

        def click():
            agent.does("operate", action="click", target={"text": "Start building"})

        def find():
            assert agent.does("wait", mode="text", text="Start building")["matches"]

        click()
        still, changed = timed(find, 30, lambda: time.sleep(0.3)), timed(find, 15, lambda: server.order("tick"))
        clicked = timed(click, 30, lambda: time.sleep(0.3))
        engine = rapidocr.RapidOCR(params=paths | {"Global.log_level": "error"})
        theirs = timed(lambda: engine(np.asarray(camera.grab(camera.monitors[0]))[..., :3].copy()), 3)
        versus(f"Find a text, unchanged, {screen}", still, "rapidocr", theirs)
        versus(f"Find a text, small change, {screen}", changed, "rapidocr", theirs)
        versus(f"Find and click a text, unchanged, {screen}", clicked, "rapidocr", theirs)


@pytest.mark.parametrize("screen", ["busy"])
def test_stop(showing, alone):
    def acknowledged(link):
        link.send(Stop())
        link.until(lambda message: isinstance(message, InputHalted))

    def flow():
        with control.joined(None) as link:
            while not over.is_set():
                link.send(Screenshot(7, borrows=True))
                frames.append(
                    len(shared_frames.take(link.until(lambda message: isinstance(message, Shot)).message.loan))
                )

    over, frames = threading.Event(), []
    with showing(3840, 2160), Agent() as agent:
        agent.does("wait", ms=0)
        with control.joined(None) as link:
            idle = timed(lambda: acknowledged(link), 500, lambda: time.sleep(0.01))
            (thread := threading.Thread(target=flow)).start()
            began, loaded = time.monotonic(), timed(lambda: acknowledged(link), 500, lambda: time.sleep(0.01))
            over.set()
            thread.join()
    alone("Stop to its acknowledgement, idle", f"p99 {quantile(idle, 99):.1f} ms")
    alone(
        "The same, while 4K frames flow",
        f"p99 {quantile(loaded, 99):.1f} ms, at {len(frames) / (time.monotonic() - began):.0f} frames a second",
    )


def test_the_next_prompt(chat, start, alone):
    chat.reset(replyMs=1500)
    assert (
        start("run", chat.job(*"abcdefghijk", hold={"rule": "ready"}, timing=Timing()), "--no-panel").exit_code(200)
        == 0
    )
    over = [
        sent["at"] - ended["at"] - Hold().hold_s
        for ended, sent in zip(chat.of("replied"), chat.of("message")[1:], strict=False)
    ]
    alone(
        "End of a reply to the next prompt, over `hold_s`",
        f"p50 {statistics.median(over):.2f} s, at most {max(over):.2f} s",
    )


@pytest.mark.parametrize("panel", [False, True])
def test_waiting(chat, start, record_property, panel):
    product = start("run", chat.job("x", timing=Timing()), "--json", *["--no-panel"] * (not panel))
    product.reaches("WaitingHold")
    time.sleep(5)

    before = {each: spent(each) for each in product.processes()}
    time.sleep(30)
    costs = {
        each.name().removeprefix("hc-"): ((spent(each) - then) / 30e7, each.memory_full_info().pss / 2**20)
        for each, then in before.items()
    }
    assert len(costs) == len(before)
    for name, (share, memory) in (costs | {"All": map(sum, zip(*costs.values(), strict=True))}).items():
        column = "With the panel" if panel else "Without"
        record_property("Waiting at 1 Hz: of a core, PSS", (name, column, f"{share:.2f}%, {memory:.0f} MB"))


def test_launch_and_stop(chat, start, alone):
    ready, stopped = [], []
    for _ in range(7):
        began, product = time.monotonic(), start("run", chat.job("x", timing=Timing(countdown_s=600)), "--no-panel")
        eventually(live_runs)
        ready.append(time.monotonic() - began)
        with control.joined(None) as link:
            began, stop = time.monotonic(), subprocess.Popen([*COMMAND, "stop"], stdout=subprocess.DEVNULL)
            link.until(lambda message: isinstance(message, InputHalted))
            stopped.append(time.monotonic() - began)
        assert stop.wait() == 0 and product.exit_code() == 3
    alone("Launch to ready", f"p50 {statistics.median(ready):.2f} s")
    alone("`holdcue stop`, launch to effect", f"p50 {statistics.median(stopped):.2f} s")


def test_what_starting_python_costs(alone):
    """A launch starts one Python and then five side by side, of which one needs numpy. `holdcue stop` starts one."""

    def pythons(*extras):
        for each in [subprocess.Popen([sys.executable, "-c", f"import zmq, msgspec{more}"]) for more in extras]:
            assert each.wait() == 0

    one, five = (statistics.median(timed(partial(pythons, *each), 7)) for each in ([""], [""] * 4 + [", numpy"]))
    alone("A Python that only imports ZeroMQ and msgspec", f"p50 {one / 1000:.2f} s")
    alone("That, and then five more, one with numpy", f"p50 {(one + five) / 1000:.2f} s")


def test_replay(tmp_path, alone):
    for hours in (1, 10):
        path = write_trace(tmp_path / "t.trace", World().start("x").until(State.WAITING_HOLD).wait(3600 * hours).tape)
        with Trace(path) as trace:
            (ms,) = timed(lambda trace=trace: compare(trace), 1)
            tracemalloc.start()
            assert compare(trace).same
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        alone(f"Replay of {hours} h at 1 Hz", f"{3.6e6 * hours / ms:,.0f}× real time, in {peak / 1000:.0f} kB")
