"""A batch on the practice chat: from the panel, in every view, and as several jobs in a row."""

import csv
import json
import sys

import pytest
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from engine.files import jobs
from engine.geometry import Rect
from engine.job.message import Details
from engine.job.model import Hold, Job
from engine.job.new_chat import NewChat
from engine.job.target import Target
from tests.support import screen
from tests.support.chat import QUICK, Chat
from tests.support.panel import open_overlay, paste_messages, point_at
from tests.support.phone import Remote, phone
from tests.support.product import command
from tests.support.screen import xdotool
from tests.support.waiting import eventually
from tools.demo.browser import find_browser, open_page
from tools.demo.chat import PracticeChat

FIRST = (
    "Three things stand out. The tokenizer and the parser share one cursor, errors lose their line numbers, "
    "and nothing covers empty input."
)
SECOND = "好的。我把 parse() 拆成了三个小函数，并补上了空输入、嵌套和错误行号的测试。"
BRISK = {"rule": "auto", "hold_s": 0.8}


def open_file(panel, path):
    panel.click("load")
    panel.fill("file.name", str(path))


def save_job(panel, path):
    panel.click("save")
    panel.fill("file.name", str(path))
    eventually(path.exists)
    return jobs.load(path).job


@pytest.mark.timeout(240)
def test_from_a_workbook_to_a_workbook_in_the_panel(chat, start, shot, tmp_path):
    chat.reset(replyMs=1200, enterSends=True)
    book = Workbook()
    for row in (("Code", "植物", "Age"), (501, "fern", 7.0), (502, "银杏 {{ age }}", 9.0)):
        book.active.append(row)
        book.active.cell(book.active.max_row, 1).number_format = "00000"
    book.save(tmp_path / "plants.xlsx")
    product = start(probed=True)
    panel = product.window()
    open_file(panel, tmp_path / "plants.xlsx")
    panel.shows("sheet.problem", "Write a template")
    panel.click("sheet.use.column")
    panel.click("sheet.column.1")
    panel.shows("sheet.1.text", "fern")
    shot("sheet-column")
    panel.click("sheet.use.template")
    panel.click("sheet.template")
    panel.type("Describe {{ code }} for age {{ agee }}:", "sheet.template")
    panel.shows("sheet.problem", "Code, 植物, Age")
    assert not panel.widget("sheet.save")["enabled"]
    shot("sheet-wrong")
    panel.keys("ctrl+a")
    panel.type("Describe {{ code }} for age {{ age }}:", "sheet.template")
    panel.click("sheet.column.1")
    panel.shows("sheet.2.text", second := "Describe 00502 for age 9: 银杏 {{ age }}")
    shot("sheet-template")
    panel.click("sheet.save")
    panel.shows("messages.count", "2 to send")

    point_at(open_overlay(product, panel), chat.target.input)
    xdotool("key", "Return")
    eventually(lambda: panel.widget("start").get("enabled"))
    shot("batch-setup")
    panel.click("start")
    eventually(lambda: "all sent" in panel.text("state"), lambda: product.errors, limit=90)
    assert chat.received == ["Describe 00501 for age 7: fern", second]
    shot("batch-done")
    panel.click("replies")
    panel.shows("replies.text", FIRST)
    panel.click("replies.1")
    panel.shows("replies.text", SECOND)
    panel.fill("replies.name", str(tmp_path / "plants.xlsx"))  # The sheet that they came from must not be lost.
    panel.click("replies.save")
    panel.shows("replies.why", "plants-2.xlsx")
    shot("replies")
    heading, *rows = load_workbook(tmp_path / "plants-2.xlsx").active.values
    rows = [dict(zip(heading, row, strict=True)) for row in rows]
    assert [(row["Code"], row["reply"]) for row in rows] == [("00501", FIRST), ("00502", SECOND)]
    assert load_workbook(tmp_path / "plants.xlsx").active["B2"].value == "fern"


@pytest.mark.full
def test_every_option_of_a_batch_can_be_set_in_the_panel(start, shot, tmp_path):
    (photo := tmp_path / "photo.png").write_bytes(b"x")
    panel = start(probed=True).window()
    paste_messages(panel, "Describe this.")
    screen.copy("Translate: {{ reply }}")
    eventually(lambda: panel.widget("editor")["active"])
    panel.keys("ctrl+v")
    panel.shows("messages.count", "2 to send")
    panel.click("options")
    panel.click("message.use.on")
    panel.click("message.files")
    panel.type(str(tmp_path / "gone.png"), "message.files")
    panel.fill("message.until", "ALL DONE")
    panel.fill("message.max", "5")
    panel.click("message.save")
    panel.shows("message.why", "gone.png")
    shot("message-options")
    panel.click("message.files")
    panel.keys("ctrl+a")
    panel.type(str(photo), "message.files")
    panel.click("message.save")
    panel.shows("open.hint", "photo.png")

    panel.click("batch")
    panel.click("batch.use.send_text")
    panel.click("batch.save")
    panel.shows("batch.why", "Say how a new chat is opened")
    typed = {"send_text": "/new", "replies_file": str(tmp_path / "out.csv"), "start_at": "02:30", "per_hour": "20"}
    for key, text in typed.items():
        panel.fill(f"batch.{key}", text)
    panel.fill("batch.notify", "json://127.0.0.1:9/topic")
    shot("batch")
    panel.click("batch.save")
    job = save_job(panel, tmp_path / "job.toml")
    assert job.queue[1].details == Details(files=(str(photo),), until="ALL DONE", max=5, is_template=True)
    assert (job.new_chat, job.replies_file) == (NewChat(send_text="/new"), typed["replies_file"])
    assert (job.keep_replies, job.start_at, job.timing.per_hour) == (True, "02:30", 20)
    assert job.notify == ("json://127.0.0.1:9/topic",)
    shot("batch-in-force")
    panel.click("language")
    shot("batch-in-force-chinese")
    panel.click("options")
    panel.shows("message.title", "2")
    shot("message-options-chinese")
    panel.click("message.cancel")
    panel.click("batch")
    panel.shows("batch.send_text", "/new")
    shot("batch-chinese")


@pytest.mark.timeout(200)
def test_every_view_shows_each_reply(chat, start, browser, picture, tmp_path):
    chat.reset(enterSends=True, script=[{"replyMs": 1200}])
    told = tmp_path / "told"
    hook = (sys.executable, "-c", "import sys; open(sys.argv[1], 'a').write(sys.stdin.read())", str(told))
    settings = {"hold": BRISK, "on_event": hook, "replies_file": "replies.jsonl"}
    job = chat.job("<b>Review</b> the parser.", "请整理。", target=Target(input=chat.target.input), **settings)
    product = start("run", job, "--no-panel", "--json")
    product.reaches("WaitingHold", 2)
    page = phone(browser)
    page.goto(Remote(start("remote", "--port", 0)).link)
    page.tap("#replies summary")
    expect(page.locator("#replies p")).to_have_text([FIRST])
    page.locator("#replies").scroll_into_view_if_needed()
    picture(page, "replies")
    chat.finish()
    assert product.exit_code() == 0
    expect(page.locator("#replies p")).to_have_text([SECOND, FIRST])

    replies = [(1, FIRST), (2, SECOND)]
    for events in (product.events, map(json.loads, told.read_text().splitlines())):
        assert [(each["index"], each["text"]) for each in events if each["event"] == "reply"] == replies
    written = (tmp_path / "replies.jsonl").read_text("utf-8")
    assert [(row["index"], row["reply"]) for row in map(json.loads, written.splitlines())] == replies
    assert command("replies", "-o", tmp_path / "again.jsonl").returncode == command("replay").returncode == 0
    assert (tmp_path / "again.jsonl").read_text("utf-8") == written
    path = tmp_path / "report.html"
    assert command("report", "-o", path).returncode == 0
    (report := browser.new_page(viewport={"width": 1000, "height": 1000})).goto(path.as_uri())
    expect(report.locator(".reply pre")).to_have_text([FIRST, SECOND])
    picture(report, "report-replies")


@pytest.mark.full
@pytest.mark.timeout(240)
def test_several_jobs_take_turns_each_in_its_own_window(windowed, start, tmp_path):
    """The second window lies over the first one's box. The run is killed in the second job."""
    with PracticeChat() as server, open_page(find_browser(), server.url(), Rect(200, 160, 900, 600)):
        assert server.wait(lambda: server.of("loaded"), 60)
        chats, files = (windowed, Chat(server, tmp_path)), (tmp_path / "a.toml", tmp_path / "b.toml")
        for chat, file, window in zip(chats, files, (windowed.window, xdotool("getactivewindow")), strict=True):
            xdotool("windowactivate", "--sync", window)
            chat.reset(enterSends=True, script=[{"replyMs": 1200}] * (chat is windowed))
            xdotool("set_window", "--name", f"Chat {file.stem}", window)
            messages = (f"First for {file.stem}.", f"Second for {file.stem}.")[: 1 if chat is windowed else 2]
            job = Job(messages, Target(input=chat.target.input), QUICK, Hold(**BRISK), replies_file=f"{file.stem}.csv")
            text = jobs.dumps(job).replace("[target]", f'[target]\nwindow = {{ title = "Chat {file.stem}" }}')
            file.write_text(text, encoding="utf-8")
        product = start("run", *files, "--no-panel", "--json")
        eventually(lambda: product.saw(state="WaitingHold", total=2), lambda: product.errors, limit=90)
        product.close()
        assert [each["file"] for each in product.events if each["event"] == "job"] == list(map(str, files))
        xdotool("windowactivate", "--sync", windowed.window)
        assert server.order("set", options={"replyMs": 1200})
        chats[1].finish()
        assert start("run", *files, "--no-panel", "--continue").exit_code(120) == 0
        assert [chat.received for chat in chats] == [["First for a."], ["First for b.", "Second for b."]]
    for name, replies in (("a", [FIRST]), ("b", [FIRST, SECOND])):
        with (tmp_path / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            assert [row["reply"] for row in csv.DictReader(file)] == replies
