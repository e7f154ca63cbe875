"""Sheets in and replies out, with a new chat for each row, files and `until`, on the real web chats and VS Code."""

import io
import statistics

import pytest
from PIL import Image

from engine.locating.matching import letters
from tests.field import batch
from tests.field.batch import NEW_CHAT, without_markup
from tests.support.product import command
from tests.support.screen import xdotool
from tests.support.waiting import eventually


def each_app(*always):
    apps = [pytest.param(name, marks=[pytest.mark.full] * (name not in always)) for name in NEW_CHAT]
    return pytest.mark.parametrize("name", apps)


def check_sheet(model, folder, sent):
    rows = batch.kept(folder)
    assert model.received == [batch.prompt(number) for number in range(1, len(sent) + 1)]
    assert [turn.earlier for turn in model.turns] == [0] * len(sent)
    assert [(row["index"], row["Code"], row["outcome"], row["reading"]) for row in rows] == [
        (str(number), f"{number:05}", "answered", "whole") for number in range(1, len(sent) + 1)
    ]
    for row, text in zip(rows, sent, strict=True):
        assert without_markup(row["reply"]) == without_markup("'" * text.startswith("=") + text)


@pytest.mark.timeout(1200)
@each_app("llama.cpp")
def test_a_sheet_gives_each_reply_whole_through_a_kill(name, open_app, tmp_path, size):
    sent = batch.replies(count := size(4, 50))
    model, app = open_app(name, batch.scripted(sent))
    job = batch.sheet_job(tmp_path, app, count, NEW_CHAT[name])
    # As the third reply comes in, and in a long run also as a new chat opens and as the last reply comes in.
    kills = [lambda product: product.saw(state="WaitingHold", index=3)]
    kills += size([], [lambda p: p.saw(state="Sending", index=20), lambda p: p.saw(state="WaitingHold", index=50)])
    for number, kill_when in enumerate([*kills, None]):
        ending, log = batch.run(model, job, *["--continue"] * bool(number), kill_when=kill_when)
        assert ending == ("killed" if kill_when else "completed"), log
    check_sheet(model, tmp_path, sent)
    assert command("replies", "-o", tmp_path / "again.csv").returncode == 0
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "replies.csv").read_bytes()
    assert command("replay").returncode == 0
    print(f"{name} {app.version}: reading took {statistics.median(batch.reading_times(tmp_path).values()):.2f} s (p50)")


@pytest.mark.timeout(400)
@each_app()
def test_an_image_arrives_until_stops_in_time_and_a_reply_is_used(name, open_app, tmp_path):
    task = "Do the next item. Say ALL DONE if there is none."
    sent = [
        "It is a red square.",
        f"You asked: \n\n> {task}\n\nOne is left.",
        "That was it. **ALL DONE**",
        "全部完成。",
    ]
    model, app = open_app(name, batch.scripted(sent), **({"takes_files": True} if name == "gradio" else {}))
    Image.new("RGB", (120, 80), "#d02020").save(tmp_path / "a photo.png")
    messages = f"""messages = [
      {{ text = "Describe this.", files = ["a photo.png"] }},
      {{ text = "{task}", until = "ALL DONE", max = 5 }},
      {{ template = "Translate: {{{{ reply }}}}" }},
    ]"""
    ending, log = batch.run(model, batch.job(tmp_path, app, messages))
    assert ending == "completed", log
    assert [without_markup(each)[0] for each in model.received] == [
        "Describe this.",
        task,
        task,
        "Translate: That was it. ALL DONE",
    ]
    (image,) = (Image.open(io.BytesIO(each)).convert("RGB") for each in model.turns[0].images)
    assert image.size == (120, 80) and image.getpixel((60, 40)) == pytest.approx((0xD0, 0x20, 0x20), abs=4)
    assert [without_markup(row["reply"]) for row in batch.kept(tmp_path)] == list(map(without_markup, sent))


@pytest.mark.full
@pytest.mark.timeout(400)
def test_a_new_chat_by_its_label(open_app, tmp_path):
    sent = batch.replies(5)[1:]
    model, app = open_app("open-webui", batch.scripted(sent))
    closed = app.box()
    xdotool("key", "ctrl+shift+s")  # The side bar has the label.
    eventually(lambda: app.box() != closed)
    ending, log = batch.run(model, batch.sheet_job(tmp_path, app, len(sent), 'click_text = "New Chat"'))
    assert ending == "completed", log
    check_sheet(model, tmp_path, sent)


@pytest.mark.full
@pytest.mark.timeout(400)
@pytest.mark.parametrize(("name", "word"), [("codex", "clear"), ("opencode", "new"), ("aider", "clear")])
def test_a_terminal_gets_a_new_chat_and_gives_what_is_in_sight(name, word, open_app, tmp_path):
    sent = ["A fern has no flowers.\n\nIt spreads by spores.", "An oak grows slowly.", "Moss likes the shade."]
    model, app = open_app(name, batch.scripted(sent))
    ending, log = batch.run(model, batch.sheet_job(tmp_path, app, len(sent), f'send_text = "/{word}"'))
    assert ending == "completed", log
    assert [each.strip() for each in model.received] == [batch.prompt(number) for number in (1, 2, 3)]
    assert len({turn.earlier for turn in model.turns}) == 1  # An agent may put turns of its own before the first.
    rows = batch.kept(tmp_path)
    for row, reply in zip(rows, sent, strict=True):
        own = row["reply"].partition("Tip:")[0].removesuffix("L ")  # codex has one now and then.
        assert (row["reading"], letters(own)) == ("partial", letters(reply))


@pytest.mark.full
@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", ["opencode", "llama.cpp"])
def test_a_command_that_is_taken_for_a_prompt_halts_the_run(name, open_app, tmp_path):
    model, app = open_app(name, batch.scripted(["A fern has no flowers.", "What would you like to do?"]))
    ending, log = batch.run(model, batch.sheet_job(tmp_path, app, 2, 'send_text = "/begin afresh"'))
    assert ending == "paused" and "No new chat was seen before message 2" in log
    assert [each.strip() for each in model.received] == [batch.prompt(1), "/begin afresh"]


@pytest.mark.full
@pytest.mark.timeout(400)
@pytest.mark.parametrize("name", ["open-webui", "llama.cpp"])
def test_code_in_a_prompt_and_formulas_in_a_reply(name, open_app, tmp_path):
    sent = ["So $a_1 + x^2$ and\n\n$$\n\\frac{1}{3}\n$$\n\n1. Run:\n   ```shell\n   ls -l\n   ```"]
    model, app = open_app(name, batch.scripted(sent))
    ending, log = batch.run(model, batch.job(tmp_path, app, 'messages = ["Fix:\\n```python\\nx = 1\\n```"]'))
    assert ending == "completed", log
    (row,) = batch.kept(tmp_path)
    wanted = "So $a_{1} + x^{2}$ and\n\n$$\\frac{1}{3}$$\n\n1. Run:\n\n   ```shell\n   ls -l\n   ```"
    assert (row["reading"], row["reply"]) == ("whole", wanted)


@pytest.mark.full
@pytest.mark.timeout(400)
def test_with_fixed_marks_a_box_that_drops_is_still_found(open_app, tmp_path):
    sent = batch.replies(4)[1:]
    model, app = open_app("llama.cpp", batch.scripted(sent))
    job = batch.sheet_job(tmp_path, app, len(sent), NEW_CHAT["llama.cpp"], "quiet_s = 4")
    marks = "roi = { x = 300, y = 150, width = 1000, height = 700 }\n[hold]"
    job.write_text(job.read_text().replace('"auto"', '"settle"').replace("[hold]", marks))
    ending, log = batch.run(model, job)
    assert ending == "completed", log
    check_sheet(model, tmp_path, sent)
