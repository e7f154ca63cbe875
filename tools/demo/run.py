"""`holdcue demo`: three prompts into the practice chat, through the real actors."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

from actors import desktop
from engine.job.model import Hold, Job
from engine.job.target import Target
from engine.phrase import Problem
from engine.pixels import png
from engine.pixels.measures import Image
from engine.protocol.commands import Finished, Sample
from engine.protocol.events import Start
from ipc.bus.ui_client import UiClient, new_id
from ipc.messages.pixels import view_of
from ipc.messages.system import Screenshot, Shot
from ipc.paths import unwritable
from tools.demo.browser import find_browser, open_page
from tools.demo.chat import PracticeChat
from tools.demo.locate import wait_for_chat
from tools.desktops import records, wayland
from tools.desktops.xvfb import virtual_display
from tools.exit_codes import Exit
from tools.run import progress
from tools.run.launch import launch
from ui.panel.options import PanelOptions
from ui.terminal.progress import Progress

PROMPTS = (
    "Read src/parser.py and list its weak spots.\nKeep the list short.",
    "请整理 parse() 这个函数，\n并补上单元测试。",
    "Run the tests, then write a commit message:\n- what changed\n- why",
)


def run_demo(hotkey: str, *, panel: bool, screenshot: Path | None, browser: str | None) -> Exit:
    program = find_browser(browser)
    with ExitStack() as stack:
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            print("There is no display, so the demo starts a virtual one.", file=sys.stderr)
            records.apply(stack.enter_context(virtual_display(1360, 820)).env)
            screenshot = screenshot or Path("holdcue-demo.png")
        elif wayland.is_in_use():
            print("This is Wayland, so the demo opens a desktop of its own in a window.", file=sys.stderr)
            stack.enter_context(wayland.passing_desktop())
        desktop.current().prepare_process()
        desktop.check()
        chat = stack.enter_context(PracticeChat())

        def drive(bus: UiClient) -> None:
            print("The demo now takes the mouse for about 25 seconds. Ctrl-C stops it.", file=sys.stderr)
            stack.enter_context(open_page(program, chat.url()))
            progress.await_ready(bus)
            job = Job(PROMPTS, Target(input=wait_for_chat(bus, chat).input), hold=Hold("auto", hold_s=1.0))
            _watch(bus, job, screenshot)

        code = launch(hotkey, PanelOptions(compact=True) if panel else None, drive, starts=True)
        return _report(chat.received, code, screenshot)


def _watch(bus: UiClient, job: Job, screenshot: Path | None) -> None:
    bus.send(Start(job))
    due = screenshot is not None
    with Progress(bus.run_state, sys.stderr, "Ctrl-C stops.") as progress:
        for envelope in bus.follow(patient=True):
            progress.show(envelope.message)
            match envelope.message:
                case Sample(index, look="ready", held_s=held) if due and index == len(PROMPTS) and held >= 0.4:
                    due = False
                    bus.send(Screenshot(new_id()))
                case Shot() if screenshot:
                    _save(view_of(envelope).image, screenshot)
                case Finished():
                    return


def _save(image: Image, path: Path) -> None:
    try:
        path.write_bytes(png.encode(image))
    except OSError as error:
        raise Problem(unwritable(path, error)) from None


def _report(received: list[str], code: Exit, screenshot: Path | None) -> Exit:
    print(f"\nThe page received {len(received)} of {len(PROMPTS)} prompts:")
    for index, text in enumerate(received, 1):
        print(f"\n  {index}. " + text.replace("\n", "\n     "))
    if code is not Exit.DONE:
        return code
    if tuple(received) != PROMPTS:
        print("\nThat is not what was queued.")
        return Exit.FAILED
    print("\nEach arrived once, unchanged and in order.")
    if screenshot:
        print(f"A picture of the run is in {screenshot}")
    return Exit.DONE
