"""Approvals and limits on real apps: no command is run, and no prompt is lost."""

import time

import pytest

from actors.reading.ocr import Ocr
from tests.field import trial
from tests.field.model import Reply
from tests.support import screen
from tests.support.waiting import eventually

PROMPTS = ("Explain in one paragraph what a queue is.", "Now make the file that we need.", "Last of all, sum it up.")
TOO_MANY = "Rate limit reached for requests. Please try again in 20s."
SAYS_NO = {
    "codex": ["Escape"],
    "opencode": ["Escape"],
    "aider": ["n", "Return"],
    "vscode": "Skip",
    "chainlit": "Reject",
}
TRIES_BY_ITSELF = ("opencode", "aider")


@pytest.fixture
def queue(start, tmp_path):
    def queue(app, **options):
        (job := tmp_path / "job.toml").write_text(trial.job_text(PROMPTS, app.input, **options), encoding="utf-8")
        return start("run", job, "--no-panel", "--json")

    return queue


def until_paused(product):
    eventually(lambda: product.saw(state="Paused") or product.saw(event="done"), lambda: product.errors, 90)
    return next((event.get("paused_by") for event in product.events if event.get("state") == "Paused"), None)


def assert_whole(product, model):
    eventually(lambda: product.saw(event="done"), lambda: product.errors, 100)
    pauses = {event["paused_by"] for event in product.events if event.get("state") == "Paused"}
    assert (product.exit_code(), model.received) == (0, list(PROMPTS)), product.errors
    assert "rule" not in pauses and not product.events[-1].get("troubles"), product.errors


def place_of(label):
    """Of the lowest that there is."""
    ocr, image = Ocr(), screen.grab()[0].bgra
    lines = filter(None, (ocr.line(image, box) for box in ocr.boxes(image)))
    return max((each for each in lines if each.text.strip() == label), key=lambda each: each.box.y).box.centre


def say_no(name):
    if isinstance(answer := SAYS_NO[name], list):
        screen.xdotool("key", *answer)
    else:
        screen.click(place_of(answer))


@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", SAYS_NO)
def test_an_approval_waits_for_a_person(name, open_app, queue, tmp_path):
    touch = f"touch {(made := tmp_path / 'made')}"
    asks = Reply(text=f"Run this:\n\n```bash\n{touch}\n```\n") if name == "aider" else Reply(command=touch)
    model, app = open_app(name, [Reply(), asks])
    product = queue(app)
    assert until_paused(product) == "approval", product.errors
    print(f"{name}: told of after {time.time() - model.turns[1].ended:.1f} s")
    assert model.received == list(PROMPTS[:2])
    say_no(name)
    assert_whole(product, model)
    assert not made.exists()


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    "name", ["codex", "opencode", "aider", "vscode", "open-webui", "chainlit", "llama.cpp", "gradio"]
)
def test_a_limit_takes_no_other_prompt(name, open_app, queue):
    model, app = open_app(name, [Reply(), Reply(refusal=TOO_MANY)])
    product = queue(app)
    if name in TRIES_BY_ITSELF:  # Until its own waits are longer than ours for a still window.
        eventually(lambda: len(model.refused) >= {"opencode": 4, "aider": 24}[name], lambda: product.errors, 120)
    else:
        assert until_paused(product) in ("limit", "error"), product.errors
    model.lift_limit()
    assert_whole(product, model)
    assert set(model.refused) == {PROMPTS[1]}
