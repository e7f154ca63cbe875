"""How often drift is seen, and how often it is seen for nothing. All the cases are simulated."""

import io
import random

import numpy as np
import PIL.Image
import pytest

from engine.geometry import Rect, Roi
from engine.loop import checkpoint, repetition
from engine.loop.messages import Call
from engine.pixels.layout import layout
from engine.pixels.measures import Image
from engine.protocol.commands import Probe
from engine.queue.layout_check import REACH_PX, THRESHOLD
from tests.support.phone import chromium
from tools.demo.chat import PracticeChat

pytestmark = pytest.mark.timeout(1800)
SAY = "while (n--) transcript.append(Object.assign(document.createElement('div'), %s)); transcript.scrollTop = 1e9;"
COVER = (
    "document.body.append(Object.assign(document.createElement('div'), {innerHTML: %s, style: `position: fixed; %s`}));"
)
ORDINARY = {
    "A streaming reply": SAY % "{textContent: '好的 The parser keeps its line numbers. '.repeat(1 + n)}"
    + "send.className = 'busy spinning';",
    "Code blocks and banners": SAY % "{className: 'banner', textContent: 'def parse():\\n'.repeat(1 + n)}",
    "Text in the box": "box.value = 'Some text 一些文字 '.repeat(3 * n); box.focus();",
    "A focus ring": "document.body.classList.add('ring'); box.focus();",
    "A toast": COVER % ("'Copied'", "bottom: 60px; left: ${10 * n}px; padding: 14px 60px; background: #333;"),
    "An attachment": "attachment.hidden = false; attachment.textContent = 'notes.txt';",
}
DRIFTED = {
    "A login page": "document.body.classList.add('login');",
    "An error page": "document.body.innerHTML = '<h1>502 Bad Gateway</h1>';",
    "A dialog that dims the page": COVER % ("''", "inset: 0; background: rgb(0 0 0 / ${30 + 2 * n}%);"),
    "The composer has moved up": "document.querySelector('main').style.paddingBottom = `${70 + 15 * n}px`;",
    "The column has moved sideways": "document.querySelector('main').style.translate = `${200 + 15 * n}px`;",
    "A bar covers the composer": COVER
    % ("'We use cookies'", "inset: auto 0 0; height: ${110 + 3 * n}px; background: var(--card);"),
    "Another theme": "document.body.classList.toggle('dark');",
}


def test_windows():
    chance, hits = random.Random(1), {name: [] for name in ORDINARY | DRIFTED}
    with PracticeChat() as chat, chromium() as browser:
        for _ in range(20):
            width, height = chance.choice(((1440, 880), (1100, 700), (1920, 1050)))
            page = browser.new_page(viewport={"width": width, "height": height})
            url = chat.url(dark=chance.random() < 0.5, corner=chance.random() < 0.3)
            for name, script in (ORDINARY | DRIFTED).items():
                page.goto(url)
                page.evaluate(
                    f"n => {{ {SAY % '{className: `mine`, textContent: `Earlier`}'} }}", chance.choice((0, 30))
                )
                box, send = (page.locator(each).bounding_box() for each in ("#box", "#send"))
                top = int(box["y"] + box["height"] / 2) - REACH_PX
                band = Roi.of(Rect(0, top, width, 2 * REACH_PX).overlap(Rect(0, 0, width, height)))
                pictures = [page.screenshot()]
                page.evaluate(f"n => {{ {script} }}", chance.randint(1, 20))
                pictures.append(page.screenshot())
                then, now = (
                    Image(
                        np.asarray(PIL.Image.open(io.BytesIO(each)).convert("RGBA"))[
                            band.y : band.bottom, :, [2, 1, 0, 3]
                        ].copy()
                    )
                    for each in pictures
                )
                roi = Rect(*(int(send[key]) for key in ("x", "y", "width", "height"))).grown(6)
                hits[name].append(layout(now, then, Probe(band, ignore=(roi,))) >= THRESHOLD)
            page.close()
    print("", *(f"| {name} | {sum(seen)} of {len(seen)} |" for name, seen in hits.items()), sep="\n")
    assert not any(hits["A streaming reply"]) and all(hits["A login page"])


def test_loops():
    """Each loop has eight cycles. A cycle is its goal, its calls with their results, and how many tests fail."""
    chance = random.Random(2)

    def usual(failing):
        return [("git status", "clean"), ("pytest", f"{failing} failed in {chance.uniform(1, 9):.2f}s")]

    kinds = {
        "Progress: fewer tests fail": lambda n: ("Mend the tests", [(f"edit {n}", "ok"), *usual(9 - n)], 9 - n),
        "Progress: new work, and the check fails until the end": lambda n: (
            f"Part {n}",
            [(f"edit {n}", "ok"), *usual(1)],
            1,
        ),
        "Progress: one cycle is done twice": lambda n: (
            f"Part {n - (n == 4)}",
            [(f"edit {n - (n == 4)}", "ok"), *usual(1)],
            1,
        ),
        "Progress: a long hunt under one goal": lambda n: ("Find the bug", [(f"read {n}", f"text {n}"), *usual(1)], 1),
        "Circling: the same edits, under new words": lambda n: (f"Try way {n}", [("edit", "ok"), *usual(2)], 2),
        "Circling: an edit and its undoing": lambda n: (
            f"Way {n % 2}",
            [(f"edit {n % 2}", "ok"), *usual(1 + n % 2)],
            1 + n % 2,
        ),
        "Circling: new edits, the same goal and failure": lambda n: ("Mend it", [(f"edit {n}", "ok"), *usual(2)], 2),
        "Circling: new edits and new words, the same failure": lambda n: (
            f"Way {n}",
            [(f"edit {n}", "ok"), *usual(2)],
            2,
        ),
    }
    print()
    for name, kind in kinds.items():
        state, paused = checkpoint.begin("[NEXT GOAL] x"), []
        for state.cycle in range(1, 9):
            goal, calls, failing = kind(state.cycle)
            state.calls = [Call("", "terminal", *each) for each in calls]
            state.verified, state.verification = False, usual(failing)[1][1]
            paused += [state.cycle] * repetition.note_cycle(state, goal, "")
        print(f"| {name} | {f'After cycle {paused[0]}' if paused else 'No'} |")
        assert paused or "same edits" not in name
