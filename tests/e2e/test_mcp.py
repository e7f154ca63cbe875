"""`holdcue mcp`, driven by the official TypeScript client."""

import base64
import io
import json
import re
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from PIL import Image

from ipc.discovery import live_runs
from tests.support import screen
from tests.support.agent import EXAMPLES, Agent, code_of, page, received
from tests.support.cases import write
from tests.support.product import COMMAND, command
from tests.support.programs import installed
from tests.support.waiting import eventually
from tools.servers.mcp_images import fitted


@pytest.fixture
def client(own_display, monkeypatch, request):
    own_display(2400, 1300)
    options = getattr(request, "param", ())
    monkeypatch.setenv("NODE_PATH", installed("The MCP client", "mcp-client/node_modules"))
    with Agent(["node", Path(__file__).parents[1] / "support/mcp_client.cjs", *COMMAND, "mcp", *options]) as agent:
        yield agent
    eventually(lambda: not live_runs())


def call(client, name, **arguments):
    client.write(id=0, name=name, arguments=arguments)
    result = client.answer()
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    assert result["isError"] != result["structuredContent"]["ok"]
    return result


def test_a_model_can_see_act_and_be_refused_cancelled_and_stopped(client, tmp_path):
    client.write(list=True)
    schemas = {tool["name"]: tool["inputSchema"] for tool in client.answer()["tools"]}
    assert {"screenshot", "operate", "wait"} <= set(schemas) and not live_runs()
    assert not re.search('[$]ref|exclusiveM|additionalProp|"const"', json.dumps(schemas))
    for request in map(json.loads, (EXAMPLES / "tour.jsonl").read_text(encoding="utf-8").splitlines()):
        jsonschema.validate(request, schemas[request.pop("tool")])

    with page(EXAMPLES / "playground.html") as server:
        result = call(client, "screenshot")
        answer, image = (
            result["structuredContent"],
            Image.open(io.BytesIO(base64.b64decode(result["content"][1]["data"]))),
        )
        assert (answer["width"], answer["height"]) == (2400, 1300) and image.width == round(
            2400 * answer["scale"]
        ) < 1568
        found = call(client, "wait", mode="text", text="确定", region={"x": 0, "y": 0, "width": 600, "height": 300})
        seen = {axis: found["structuredContent"]["matches"][0][axis] * answer["scale"] for axis in "xy"}
        result = call(client, "operate", action="click", target={"point": seen}, space="image", rescreenshot=True)
        assert received(server, "click", on="confirm") and result["content"][1]["type"] == "image"

        contract = write(
            tmp_path / "page.json",
            contractVersion="1.0.0",
            app={"name": "Playground"},
            windows={"main": {"className": "Chromium"}},
            controls={"load": {"windowId": "main", "ocr": {"text": "Load report"}}},
        )
        assert list(call(client, "contract_controls", contract=str(contract))["structuredContent"]["controls"]) == [
            "load"
        ]
        step = {"contract": str(contract), "click": "load", "assert": {"ocrText": "报告已就绪"}, "timeoutMs": 30_000}
        jsonschema.validate(step, schemas["contract_act"])
        assert call(client, "contract_act", **step)["structuredContent"]["source"] == "ocr" and server.of("finished")

        refused = call(client, "operate", action="click", target={"point": seen}, buton="right")["structuredContent"]
        assert code_of(refused) == "INVALID_REQUEST" and "buton" in refused["error"]["message"]

        hold = {"action": "key_tap", "keyboard": {"keys": ["f8"], "hold_ms": 60_000}}
        client.write(id=1, name="operate", arguments=hold)
        client.write(id=2, name="operate", arguments={"action": "key_tap", "keyboard": {"keys": ["f9"]}})
        client.write(id=3, name="wait", arguments={"ms": 600_000})
        received(server, "keydown", key="F8")
        assert not call(client, "screenshot")["isError"]  # Looking does not wait for the hold.
        for id in (2, 3, 1):
            client.write(cancel=id)
            answer = client.answer()
            assert "thrown" in answer and answer["id"] == id
            call(client, "wait", ms=0)
        assert received(server, "keyup", key="F8") and not screen.keys_down()

        client.write(id=4, name="operate", arguments=hold)
        received(server, "keydown", 2, key="F8")
        assert command("stop").returncode == 0 and code_of(client.answer()["structuredContent"]) == "STOPPED"
        assert command("resume").returncode == 0
        call(client, "operate", action="key_down", keyboard={"keys": ["shift"]})
        received(server, "keydown", key="Shift")
        client.process.stdin.close()
        assert received(server, "keyup", key="Shift") and not [
            each for each in server.events if each.get("key") == "F9"
        ]


def test_actions_sent_without_waiting_are_done_in_their_order(client):
    with page(EXAMPLES / "playground.html") as server:
        call(client, "operate", action="click", target={"point": {"x": 900, "y": 600}})
        for id, key in enumerate(keys := "abcdefghijklmnopqrstuvwxyz", 1):
            client.write(id=id, name="operate", arguments={"action": "key_tap", "keyboard": {"keys": [key]}})
        assert not any(client.answer()["isError"] for _ in keys)
        assert "".join(each["key"] for each in received(server, "keydown", len(keys))) == keys


@pytest.mark.full
@pytest.mark.parametrize("client", [("--call-limit", "1")], indirect=True)
def test_a_long_wait_ends_before_its_client_gives_up(client):
    error = call(client, "wait", ms=600_000)["structuredContent"]["error"]
    assert error["code"] == "TIMEOUT" and "Call again" in error["message"]


def test_even_noise_fits_in_a_megabyte_and_a_plain_screen_stays_a_png():
    for most, kind in ((256, "image/jpeg"), (1, "image/png")):
        pixels = np.random.default_rng(0).integers(0, most, (900, 1270, 3), np.uint8)
        Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
        data, *facts = fitted(file.getvalue(), 1270, 900)
        assert len(base64.b64encode(data)) < 900_000 and facts == [kind, 1270, 900]


def test_an_agent_adds_to_a_queue_and_reads_its_status_and_replies(tmux, pane_queue, client):
    assert code_of(call(client, "queue_add", text="early")["structuredContent"]) == "UNAVAILABLE"
    pane = tmux.agent()
    product = pane_queue(pane, "hold", top="keep_replies = true", options=["--no-panel"])
    pane.shows("dloh")
    call(client, "windows")  # Now a second holdcue is live, which has no queue.
    assert call(client, "queue_add", text="fern")["structuredContent"]["total"] == 2
    assert call(client, "queue_status")["structuredContent"]["index"] == 1
    pane.let_go()
    assert product.exit_code() == 0 and pane.received == ["hold", "fern"]
    (row,) = call(client, "queue_replies", after=1)["structuredContent"]["replies"]
    assert (row["prompt"], row["outcome"]) == ("fern", "answered") and "nref" in row["reply"]
