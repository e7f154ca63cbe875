"""Approvals, limits and refusals on real apps: no command is run, and no prompt is lost."""

import time

import pytest

from actors.locator.ocr import Ocr
from tests.field import trial
from tests.field.model import Reply
from tests.support import screen
from tests.support.product import command
from tests.support.waiting import eventually

PROMPTS = ("Now make the file that we need.", "Explain in one paragraph what a queue is.", "Last of all, sum it up.")
TOO_MANY = Reply(refusal="Rate limit reached for requests. Please try again in 5s.", stream_s=1)
SAYS_NO = {
    "codex": ["Escape"],
    "opencode": ["Escape"],
    "aider": ["n", "Return"],
    "vscode": "Skip",
    "chainlit": "Reject",
    "open-webui": "Deny",
}
TRIES_BY_ITSELF = {"opencode": 4, "aider": 24}
"""After so many requests, its own waits are longer than ours for a still window."""
TEXT = "{ x = 4, y = 60, width = 900, height = 838 }"
SETTLE_IN_A_TERMINAL = {
    "rule": "settle",
    "extra": "quiet_s = 4",
    "target": f'send = "enter"\npaste = "ctrl+shift+v"\nroi = {TEXT}\ninput_area = {TEXT}',
}


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.fixture
def queue(start, tmp_path):
    def queue(app, prompts=PROMPTS, **options):
        (job := tmp_path / "job.toml").write_text(trial.job_text(prompts, app.input, **options), encoding="utf-8")
        return start("run", job, "--no-panel", "--json")

    return queue


def pauses(product):
    return [event for event in product.events if event.get("state") == "Paused"]


def pause_at(product, index):
    def found():
        return [each for each in pauses(product) if each["index"] == index] or product.process.poll() is not None

    eventually(found, lambda: product.errors, 90)
    assert product.process.poll() is None, product.errors
    return found()[0]


def assert_whole(product, model):
    eventually(lambda: product.saw(event="done"), lambda: product.errors, 100)
    assert (product.exit_code(), model.received) == (0, list(PROMPTS)), product.errors
    assert product.events[-1] == {"event": "done", "outcome": "completed"} and set(model.refused) == {PROMPTS[1]}


def place_of(label):
    """Of the lowest that there is."""
    ocr, image = Ocr(), screen.grab()[0].bgra
    lines = filter(None, (ocr.line(image, box) for box in ocr.boxes(image)))
    found = [each for each in lines if each.text.strip(" |") == label]  # A split button's divider may read as a bar.
    return max(found, key=lambda each: each.box.y).box.centre


def say_no(name):
    if isinstance(answer := SAYS_NO[name], list):
        screen.xdotool("key", *answer)
    else:
        screen.click(place_of(answer))


def sit_out_the_limit(name, product, model):
    if name in TRIES_BY_ITSELF:
        eventually(lambda: len(model.refused) >= TRIES_BY_ITSELF[name], lambda: product.errors, 120)
        return model.lift_limit()
    pause = pause_at(product, 2)
    model.lift_limit()
    if name == "chainlit":  # It shows nothing at all.
        assert "no reply" in pause["reason"] and command("again").returncode == 0
    else:
        assert pause["paused_by"] in ("limit", "error") and "resumes_at" in pause, product.errors
    return None


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("codex", "auto"),
        full("vscode", "auto"),
        full("chainlit", "auto"),
        full("open-webui", "auto"),
        *(full(name, "auto") for name in TRIES_BY_ITSELF),
        *(full(name, "settle") for name in ("codex", "opencode")),
    ],
)
def test_an_approval_waits_for_a_person_and_a_limit_takes_no_other_prompt(name, rule, open_app, queue, tmp_path):
    touch = f"touch {(made := tmp_path / 'made')}"
    asks = Reply(text=f"Run this:\n\n```bash\n{touch}\n```\n") if name == "aider" else Reply(command=touch)
    model, app = open_app(
        name, [asks, TOO_MANY, Reply(stream_s=1)], **({"with_tool": True} if name == "open-webui" else {})
    )
    product = queue(app, **(SETTLE_IN_A_TERMINAL if rule == "settle" else {}))
    assert pause_at(product, 1)["paused_by"] == "approval", product.errors
    print(f"{name}: told of after {time.time() - model.turns[0].ended:.1f} s")
    assert model.received == list(PROMPTS[:1])
    say_no(name)
    sit_out_the_limit(name, product, model)
    assert_whole(product, model)
    assert not made.exists() and len(pauses(product)) <= 2, product.errors


@pytest.mark.full
@pytest.mark.timeout(400)
def test_a_limit_in_a_dialog_is_waited_out(open_app, queue):
    model, app = open_app("llama.cpp", [Reply(stream_s=1), TOO_MANY, Reply(stream_s=1)])
    product = queue(app)
    sit_out_the_limit("llama.cpp", product, model)
    assert_whole(product, model)


@pytest.mark.timeout(400)
def test_a_reload_that_loses_the_reply_is_no_success(open_app, queue):
    model, app = open_app("llama.cpp", [Reply(stream_s=1), Reply(silence_before_s=60)])
    product = queue(app)
    product.reaches("WaitingHold", 1)
    product.reaches("WaitingHold", 2)
    eventually(lambda: len(model.turns) == 2)
    screen.xdotool("key", "F5")
    product.says("The chat shows message 2, but no reply")
    assert model.received == list(PROMPTS[:2])


@pytest.mark.full
@pytest.mark.timeout(400)
def test_a_chat_that_stays_busy_after_an_error_gets_nothing_more(open_app, queue):
    model, app = open_app("gradio", [Reply(stream_s=1), TOO_MANY])
    assert pause_at(queue(app), 2)["reason"] and set(model.refused) == {PROMPTS[1]}


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", ["codex", full("aider")])
def test_a_refused_command_is_no_success_and_joins_no_other_prompt(name, open_app, queue):
    model, app = open_app(name, [Reply(stream_s=1)])
    product = queue(app, (PROMPTS[1], "/zzz", PROMPTS[2]))
    assert "refused message 2" in pause_at(product, 2)["reason"] and command("skip").returncode == 0
    if name == "codex":  # It has left the command on its line.
        assert "holds other text" in pause_at(product, 3)["reason"] and model.received == [PROMPTS[1]]
    else:
        assert product.exit_code(60) == 0 and product.events[-1]["failed"] == [2]
