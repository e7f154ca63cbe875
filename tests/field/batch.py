"""A sheet of prompts with scripted replies of every awkward kind, and the comparison of what was kept with them."""

import csv
import re
import time

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from engine.protocol.commands import Gesture, ReplyRead
from tests.field import trial
from tests.field.model import Reply, reply_text
from tests.support.product import Product

NEW_CHAT = {
    "open-webui": 'keys = "ctrl+shift+o"',
    "llama.cpp": 'keys = "ctrl+shift+o"',
    "chainlit": 'click = { x = 30, y = 48 }\nconfirm_text = "Confirm"',
    "gradio": 'keys = "f5"',
    "vscode": 'send_text = "/clear"',
}
CODE = 'def walk(tree):\n    for leaf in tree:\n        if leaf:\n\n            yield  "two  spaces"'
AWKWARD = (
    "\n\n".join(f"Line {n} of three hundred, about topic {n * 7}." for n in range(1, 301)),
    f"Use a generator:\n\n```python\n{CODE}\n```\n\nIt is **lazy**, as `yield` is.",
    "| Plant | Height |\n|---|---|\n| Fern | 0.8 m |\n| Oak | 40 m |\n\n1. Water it\n2. Wait",
    "蕨类植物没有花，也没有种子，靠孢子繁殖。\n\n它们喜欢“阴凉、潮湿”的地方。",
    "Yes.",
    "Yes.",
    "=SUM(A1, A3) adds two cells.",
)


def replies(count):
    return [*AWKWARD, *map(reply_text, range(len(AWKWARD) + 1, count + 1))][:count]


def scripted(texts):
    return [Reply(text=each, stream_s=1.0) for each in texts]


def prompt(number):
    return f"Describe plant {number:05} for a reader aged {number % 9 + 6}."


def sheet_job(folder, app, count, new_chat=None, settings=""):
    rows = "".join(f"{number:05},{number % 9 + 6}\n" for number in range(1, count + 1))
    (folder / "plants.csv").write_text(f"Code,Age\n{rows}", encoding="utf-8")
    messages = 'template = "Describe plant {{ code }} for a reader aged {{ age }}."\nrows_file = "plants.csv"'
    return job(folder, app, messages, settings + (f"\n[new_chat]\n{new_chat}" if new_chat else ""))


def job(folder, app, messages, settings=""):
    text = trial.job_text([], app.input, settings).replace("messages = [\n]", messages)
    (path := folder / "job.toml").write_text(f'replies_file = "replies.csv"\n{text}', encoding="utf-8")
    return path


def run(model, path, *options, kill_when=None):
    """Gives the ending, as `trial.Result` has it, or `killed`; and the log."""
    product = Product("run", path, "--no-panel", "--json", "--trace", path.with_name("run.trace"), *options)
    try:
        while kill_when and product.process.poll() is None and not product.saw(state="Paused"):
            if kill_when(product):
                return "killed", product.errors
            time.sleep(0.02)
        return trial.watch(product, model), product.errors
    finally:
        product.close()


def kept(folder):
    with (folder / "replies.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def without_markup(markdown):
    """Code stays exact. In the rest, only the markup and the amount of white space may differ."""
    page = LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(markdown))
    return re.sub(r"\s+", " ", page.body.text()).strip(), [each.text() for each in page.css("pre")]


def reading_times(folder):
    """For each reply, from the first thing done to read it until it was kept."""
    began, times, last = {}, {}, 0.0
    for each in trial.recorded(folder / "run.trace"):
        match each.message:
            case Gesture(index=index, step="read"):
                began.setdefault(index, last)
            case ReplyRead(index) if index in began:
                times[index] = each.time - began[index]
        last = each.time if type(each.message).__name__ == "Capture" else last
    return times
