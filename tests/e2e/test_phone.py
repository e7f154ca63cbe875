"""The phone page, streaming, takeover and drift, on a real run."""

import base64
import io
import json
import ssl
import subprocess

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support import screen
from tests.support.agent import code_of, once
from tests.support.phone import Remote, confirm, phone
from tests.support.product import command, status
from tests.support.waiting import eventually

READY = {"rule": "ready", "hold_s": 0.4, "start_timeout_s": 4.0}


def running(chat, start, *messages, panel=False, **options):
    job = chat.job(*messages, hold=READY, **options)
    product = start("run", job, "--json", *([] if panel else ["--no-panel"]), probed=panel)
    product.says("The reply has started")
    return product, Remote(start("remote", "--port", 0))


def test_pair_watch_take_over_type_hand_back_and_lose_the_connection(chat, start, browser, picture, shot):
    product, remote = running(chat, start, "Review the parser <b>first</b>", "two", "three", panel=True)
    page, panel = phone(browser), product.window()
    page.goto(remote.origin)
    expect(page.locator("#pairing")).to_be_visible()
    picture(page, "unpaired")
    page.goto(remote.link)
    expect(page.locator("#current")).to_have_text("Review the parser <b>first</b>")
    assert "#" not in page.url and page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    assert not [
        each
        for each in page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        if each["errorId"] != "in-incognito"
    ]
    page.fill("#text", "第四条 added")
    page.tap("#add")
    expect(page.locator("#progress")).to_have_text("1/4")
    page.tap("[data-view=window]")
    expect(page.locator("#picture")).to_have_attribute("width", "1440")
    picture(page, "watching")

    page.tap("#takeover")
    expect(page.locator("#takeoverControls")).to_be_visible()
    panel.shows("state", "Taken over")
    assert command("resume").returncode == 1 and remote.request("/api/takeover", {})[0] == 409
    assert code_of(once("operate", action="key_tap", keyboard={"keys": "a"})) == "BUSY"
    chat.finish()
    box, at = page.locator("#picture").bounding_box(), chat.target.input
    page.touchscreen.tap(box["x"] + box["width"] * at.x / 1440, box["y"] + box["height"] * at.y / 900)
    page.fill("#typed", "你好，这是手机")
    page.press("#typed", "Enter")
    eventually(lambda: chat.look()["box"] == "你好，这是手机")
    shot("taken-over")

    def mirrored():
        shown = Image.open(io.BytesIO(base64.b64decode(page.evaluate("picture.toDataURL()").split(",")[1])))
        apart = np.abs(np.asarray(shown.convert("RGB")).astype(int) - screen.grab()[0].bgra[..., 2::-1])
        return (apart[:, :1000] > 100).any(axis=2).sum() < 100

    eventually(mirrored)
    picture(page, "taken")
    chat.server.order("clear")
    page.tap("#handback")
    chat.gets(2)
    assert chat.received[1] == "two" and "window is back" in product.errors

    product.reaches("WaitingHold", 2)
    page.tap("#takeover")
    expect(page.locator("#takeoverControls")).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator("#stale")).to_be_visible()
    expect(page.locator("#takeoverControls")).to_be_hidden()
    picture(page, "stale")
    chat.finish()
    product.says("no longer has the controls")
    assert status()["state"] == "Paused" and len(chat.received) == 2
    page.context.set_offline(False)
    expect(page.locator("#stale")).to_be_hidden()
    page.tap("#resume")
    chat.gets(3)
    confirm(page, "#stop")
    expect(page.locator("#headline")).to_have_text("Stopped")
    trace = command("trace").stdout
    holders = [each["holder"] for each in map(json.loads, trace.splitlines()) if each["type"] == "controls"]
    assert (
        holders == ["yielding", "person", "returning", "automation"] * 2 and json.dumps("这是手机")[1:-1] not in trace
    )
    assert command("replay").returncode == 0 and not page.errors
    remote.product.process.kill()
    page.reload()  # From the service worker
    expect(page.locator("#stale")).to_be_visible()


def test_strangers_other_pages_guesses_and_viewers_are_refused(chat, start, tmp_path):
    product, remote = running(chat, start, "one", "two")
    for path, body in (
        ("/api/stop", {}),
        ("/api/state", None),
        ("/api/stream", None),
        ("/api/input", {}),
        ("/api/x", None),
    ):
        assert remote.request(path, body, secret=None)[0] == remote.request(path, body, secret="wrong")[0] == 401
    assert remote.request("/api/stop", {}, Origin="https://evil.example")[0] == 403
    assert remote.request("/api/stop", {}, Origin="null")[0] == remote.request("/", Host="evil.example")[0] == 403
    assert remote.request("/api/add", {"text": " "})[0] == 400
    assert [remote.request("/api/add", {"text": "x"}, **{"Idempotency-Key": "k"})[0] for _ in range(2)] == [200, 200]
    assert status()["total"] == 3
    assert remote.request("/api/add", {}, **{"Content-Length": str(2**21)})[0] == 413
    tap = {"action": "click", "target": {"point": {"x": 5, "y": 300}}}
    assert remote.request("/api/input", tap)[0] == 409
    paired = json.loads(remote.request("/api/pair", {}, Origin=remote.origin)[1])["token"]
    viewer = json.loads(remote.request("/api/pair", {}, secret=remote.view_link.split("#")[1])[1])["token"]
    assert [remote.request(f"/api/{each}", {}, secret=viewer)[0] for each in ("stop", "takeover", "pair")] == [403] * 3
    assert json.loads(remote.request("/api/state", secret=viewer)[1])["right"] == "view"
    assert [remote.request("/api/state", secret=f"guess{n}")[0] for n in range(7)] == [401] * 5 + [429] * 2
    assert remote.request("/api/state")[0] == 429 and status()["state"] == "WaitingHold"

    # A person at the desk can take the controls away, and so does the death of the server.
    assert (
        remote.request("/api/takeover", {}, secret=paired)[0]
        == remote.request("/api/input", tap, secret=paired)[0]
        == 200
    )
    assert command("pause").returncode == 0 and remote.request("/api/input", tap, secret=paired)[0] == 409
    assert remote.request("/api/takeover", {}, secret=paired)[0] == 200
    remote.product.process.kill()
    eventually(lambda: product.errors.count("no longer has the controls") == 2)
    assert status()["state"] == "Paused"

    assert "only TLS" in command("remote", "--host", "192.0.2.1").stderr
    made = ["-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", tmp_path / "key.pem", "-out", tmp_path / "cert.pem"]
    subprocess.run(["openssl", "req", "-x509", *made, *files], check=True, capture_output=True)
    secure = Remote(start("remote", "--port", 0, "--cert", tmp_path / "cert.pem", "--key", tmp_path / "key.pem"))
    assert secure.request("/api/stop", {}, context=ssl.create_default_context(cafile=tmp_path / "cert.pem"))[0] == 200
    assert product.exit_code() == 3 and secure.link.startswith("https://")


@pytest.mark.full
@pytest.mark.timeout(400)
def test_a_streaming_reply_takes_a_tenth_of_whole_frames_and_a_still_screen_nothing(chat, start, size):
    chat.reset(replyMs=280_000, repeat=400)  # 200 characters a second
    _, remote = running(chat, start, "A long prompt\n" * 30, "two")  # So that the transcript scrolls
    header, first = remote.frame()
    sent = whole = scrolls = 0
    for _ in range(frames := size(40, 300)):
        header, length = remote.frame(header["number"])
        Image.fromarray(screen.grab()[0].bgra[..., 2::-1].copy()).save(jpeg := io.BytesIO(), "JPEG", quality=60)
        sent, whole, scrolls = sent + length, whole + jpeg.tell(), scrolls + bool(header["scroll"])
    print(f"\n{frames} frames, {scrolls} scrolls: {first} + {sent} B against {whole} B")
    assert whole > 10 * (sent + first) and scrolls
    assert command("pause").returncode == 0
    chat.finish()
    screen.xdotool("mousemove", 5, 300, "click", 1)  # Or the caret would blink
    for _ in range(10):
        if (frame := remote.frame(header["number"])) is None:
            return
        header = frame[0]
    pytest.fail("frames went on coming")


@pytest.mark.full
def test_a_login_page_pauses_the_run_and_is_shown_beside_the_chat(chat, start, browser, picture, shot, tmp_path):
    product, remote = running(chat, start, "第一条", "two", "three", drift=True, panel=True)
    chat.finish()
    product.reaches("WaitingHold", 2)
    chat.server.order("login", on=True)
    product.says("no longer looks as it did")
    page = phone(browser, locale="zh-CN", color_scheme="dark")
    page.goto(remote.view_link)
    expect(page.locator("#reason")).to_contain_text("窗口已不是")
    expect(page.locator("#drift")).to_be_visible()
    expect(page.locator("#stop")).to_be_hidden()
    picture(page, "drift")
    product.window().shows("drift.now.caption", "Now")
    shot("drift")
    assert remote.request("/api/takeover", {})[0] == remote.request("/api/handback", {})[0] == 200
    eventually(lambda: product.errors.count("no longer looks as it did") == 2)
    chat.server.order("login", on=False)
    chat.finish()
    assert len(chat.received) == 2 and command("resume").returncode == 0
    chat.answer(product, [3])
    eventually(lambda: product.saw(outcome="completed"))
    assert command("replay").returncode == command("report", "-o", tmp_path / "report.html").returncode == 0
    assert (tmp_path / "report.html").read_text().count('class="pictures"') == 2
