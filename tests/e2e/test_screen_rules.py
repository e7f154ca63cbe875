"""Screen rules, read by the real locator from the practice chat."""

from pathlib import Path

import pytest

from engine.files import jobs
from engine.job.screen_rule import ScreenRule
from tests.support.product import command, status
from tests.support.waiting import eventually

READY = {"rule": "ready", "hold_s": 0.4, "start_timeout_s": 2.0}
PRESETS = jobs.load(Path(__file__).parents[2] / "configs/rules.toml").job.rules
LIMIT = {"text": "Note: we default stop the agent after 25 tool calls.", "button": "resume the conversation"}


@pytest.mark.full
def test_presets_get_past_banners_that_stay_or_come_back_and_the_last_is_not_taken_for_the_end(chat, start, shot):
    again = {"text": "Copilot has been working on this for a while. Continue to iterate?", "button": "Continue"}
    script = [{}, {"banner": LIMIT | {"stays": True}}, {"banner": again | {"then": {"banner": again}}}]
    chat.reset(replyMs=1200, script=script)
    prompts = ("If you see Continue generating, or a Connection failed notice, just say so.", "two", "three")
    product = start("run", chat.job(*prompts, hold=READY, rules=PRESETS), "--no-panel")
    assert product.exit_code(150) == 0 and command("replay").returncode == 0
    shot("screen-rules")
    happened = [each.get("text", each["kind"]) for each in chat.server.events if each["kind"] in ("message", "resumed")]
    assert happened == [*prompts[:2], "resumed", prompts[2], "resumed", "resumed"]
    assert not any(each["early"] for each in chat.of("paste") + chat.of("resumed")) and not chat.look()["busy"]


@pytest.mark.parametrize("hold", [READY, pytest.param({}, marks=pytest.mark.full)], ids=["ready", "change"])
def test_a_rule_sends_its_text_and_another_pauses(chat, start, hold):
    script = [
        {"banner": {"text": "网络连接中断，请稍后重试。"}},
        {},
        {"banner": {"text": "You've reached your usage limit."}},
    ]
    chat.reset(replyMs=1200, script=script)
    rules = (ScreenRule("连接中断", send_text="连接中断了，请继续"), ScreenRule("reached your usage limit", pause=True))
    product = start("run", chat.job("one", "two", hold=hold, rules=rules, interruptions=False), "--no-panel", "--json")
    eventually(lambda: product.saw(state="Paused", index=2, paused_by="rule"), lambda: product.errors, 90)
    assert "usage limit" in status()["reason"] and chat.received == ["one", "连接中断了，请继续", "two"]
    assert command("resume").returncode == 0 and product.exit_code() == 0 and len(chat.received) == 3
