"""A made-up terminal agent: `pane_agent.py STYLE LOG`. It logs each prompt, and when each reply ends.

The styles are `plain` (the terminal edits its line), `line` (readline), `spinner` (full screen, with its input line
always there and a cursor of its own drawing), and `mute` (the same with no sign of work).
A prompt's words say what it does: hold, silence, long, ask, limit or quit.
"""

import json
import os
import select
import sys
import time
import tty
from pathlib import Path

STYLE, LOG = sys.argv[1], Path(sys.argv[2])
LONG = [f"Row {number} of a long reply, 第{number}行." for number in range(1, 81)]
limited = set()


def log(**entry):
    with LOG.open("a") as file:
        file.write(json.dumps(entry | {"at": time.time()}) + "\n")


def turn(prompt, show, tick, ask):
    log(text=prompt)
    words = prompt.split()

    def wait(until):
        while not until():
            tick()
            time.sleep(0.1)

    def rest(seconds):
        end = time.monotonic() + seconds
        wait(lambda: time.monotonic() > end)

    rest(0.6)
    if "quit" in words:
        sys.exit()
    if "limit" in words and prompt not in limited:
        limited.add(prompt)
        return show("\x1b[31mError: rate limit reached. Try again in 1s.\x1b[39m")
    show(f"Answer, reversed: {words[-1][::-1]}")
    if "hold" in words:
        wait(LOG.with_suffix(".go").exists)
        LOG.with_suffix(".go").unlink()
    if "silence" in words:
        rest(4)
        show("And after some thought, a little more.")
    if "ask" in words:
        log(answer=ask("Run touch made? [y/N] "))
    for row in LONG if "long" in words else ():
        show(row)
    return log(ended=True)


def by_lines():
    if STYLE == "line":
        import readline

        readline.set_auto_history(False)
    print("Made-up agent")
    while True:
        turn(input("you> "), print, lambda: None, input)


def full_screen():
    rows, typed, back, frames = ["Made-up agent"], "", 0, 0

    def draw(status=""):
        width, height = os.get_terminal_size()
        room, end = height - 4, len(rows) - back
        page = rows[max(end - room, 0) : end]
        line = typed.rpartition("\n")[2][-(width // 2 - 4) :]
        lines = [*page, *[""] * (room - len(page)), status, "─" * width, f"❯ {line}\x1b[7m \x1b[27m", "─" * width]
        print("\x1b[H" + "\r\n".join(f"\x1b[K{each}" for each in lines), end="", flush=True)

    def tick():
        nonlocal frames
        frames += 1
        draw(f"{'⠋⠙⠹⠸⠼⠴⠦'[frames % 7]} Brewing" * (STYLE == "spinner"))

    def read():
        data = os.read(0, 2**16)
        while select.select([0], [], [], 0.02)[0] or data.count(b"[200~") > data.count(b"[201~"):
            data += os.read(0, 2**16)
        return data.decode()

    tty.setraw(0)
    print("\x1b[?1049h\x1b[?25l\x1b[?2004h", end="")
    try:
        while True:
            draw()
            keys, page = read(), os.get_terminal_size().lines - 8
            back = min(back + page * keys.count("\x1b[5~"), max(len(rows) - page - 4, 0))
            back = max(back - page * keys.count("\x1b[6~"), 0)
            if keys.startswith("\x1b[200~"):
                typed += keys.removeprefix("\x1b[200~").partition("\x1b[201~")[0].replace("\r", "\n")
                keys = keys.partition("\x1b[201~")[2]
            if keys == "\r":
                prompt, typed, back = typed, "", 0
                rows += ["", *(f"{'❯' * (not n) or ' '} {row[:70]}" for n, row in enumerate(prompt.split("\n"))), ""]
                turn(prompt, rows.append, tick, None)
            elif "\x1b" not in keys:
                typed = "" if keys == "\x15" else typed + keys
    finally:
        print("\x1b[?1049l\x1b[?25h\x1b[?2004l", end="")


(by_lines if STYLE in ("plain", "line") else full_screen)()
