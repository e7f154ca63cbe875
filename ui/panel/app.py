"""The panel's process: hear the bus, describe the page, draw a frame, rest."""

import time
from collections.abc import Callable

import dearpygui.dearpygui as dpg

from engine.queue.events import Scene
from ipc.client import Client
from ipc.link import Link
from ipc.messages import Shown
from ui.look.canvas import Canvas
from ui.look.theme import Theme
from ui.panel import compact
from ui.panel.drafts import Drafts
from ui.panel.entries import Entries
from ui.panel.file_page import FilePage
from ui.panel.frame import Frame
from ui.panel.interruptions_page import InterruptionsPage
from ui.panel.log_view import LogView
from ui.panel.loop_page import LoopPage
from ui.panel.message_list import MessageList
from ui.panel.model import Model, Page
from ui.panel.options import PanelOptions
from ui.panel.outside_editor import OutsideEditor
from ui.panel.pace import Pace
from ui.panel.queue_page import draw_queue
from ui.panel.rule_page import RulePage
from ui.panel.running_page import RunningPage
from ui.panel.setup_page import SetupPage
from ui.panel.tools_page import draw_tools
from ui.panel.unfinished_page import draw_unfinished


class Panel:
    def __init__(self, link: Link, model: Model, options: PanelOptions) -> None:
        self._link, self._model, self._options = link, model, options
        self._frame = Frame(link, options.attached)
        self._outside = OutsideEditor()
        self._arrange()
        self._build()
        self._pace = Pace(self._hear, lambda: model.page in (Page.ASIDE, Page.COVER) or self._frame.attended)
        self._announced = False

    def _build(self) -> None:
        self._canvas = canvas = Canvas(Theme(self._frame.scale))
        self._messages = MessageList(canvas, self._edit_outside)
        self._setup = SetupPage(canvas, self._model, self._messages)
        self._files = FilePage(canvas, self._model)
        self._interruptions = InterruptionsPage(canvas, self._model)
        self._rule = RulePage(canvas, self._model)
        self._log = LogView(canvas)
        self._running = RunningPage(canvas, self._model, self._log)
        self._loop = LoopPage(canvas, self._model, self._log)

    def _edit_outside(self, entries: Entries) -> None:
        self._model.complaint = self._outside.open(entries)

    def run(self, gone: Callable[[], bool]) -> None:
        self._frame.viewport.show()
        while dpg.is_dearpygui_running() and not self._link.closing and not (self._link.silent and gone()):
            began = time.monotonic()
            self._hear(0)
            self._arrange()
            self._describe()
            self._outside.collect()
            if self._frame.scale != self._canvas.theme.scale:  # Fonts are sharp only at their own size.
                self._canvas.discard()
                self._build()
            self._model.save()
            self._canvas.render()
            self._announce()
            self._rest(began)

    def _hear(self, timeout: float) -> None:
        self._link.wait(timeout)
        for envelope in self._link.drain():
            self._model.hear(envelope)
            self._pace.heard(envelope.message)
            if isinstance(envelope.message, Scene):
                self._frame.hear(envelope.message)

    def _arrange(self) -> None:
        model, given = self._model, self._options.job
        match model.page:
            case Page.SETUP | Page.OPENING | Page.SAVING | Page.INTERRUPTIONS | Page.SCREEN_RULE:
                self._frame.roomy()
            case Page.ASIDE if self._frame.aside():
                model.tend_errand()
            case Page.COVER:
                self._frame.cover()
            case Page.UNFINISHED if model.offer is None:
                model.page = Page.SETUP
            case Page.UNFINISHED | Page.TOOLS | Page.LOOP:
                self._frame.compact(None, 0)
            case Page.RUNNING:
                job = model.board.started.job if model.board.started else given
                if job and job.target and job.hold.rule == "auto":
                    self._frame.beside_box(job.target, model.runs_seen, tall=model.queue.open)
                else:
                    self._frame.compact(job.target if job else None, model.runs_seen)

    def _describe(self) -> None:
        model, scale = self._model, self._canvas.theme.scale
        content = self._frame.viewport.content()
        width, height = content.width / scale, content.height / scale
        self._canvas.begin()
        match model.page:
            case Page.SETUP:
                self._setup.draw(width, height)
            case Page.OPENING | Page.SAVING:
                self._files.draw(width, height)
            case Page.INTERRUPTIONS:
                self._interruptions.draw(width, height)
            case Page.SCREEN_RULE:
                self._rule.draw(model.rule_form, width, height)
            case Page.RUNNING if model.queue.open and model.queue.entries:
                draw_queue(self._canvas, model, self._messages, model.queue.entries)
            case Page.RUNNING:
                self._running.draw(short=height < compact.HEIGHT - 40)
            case Page.COVER:
                line = model.words("Getting ready to mark...")
                x = (width - self._canvas.theme.width_of(line, "title")) / 2
                self._canvas.text("cover", "main", x, 74, line, size="title")
            case Page.LOOP:
                self._loop.draw()
            case Page.TOOLS:
                draw_tools(self._canvas, model, self._log)
            case Page.UNFINISHED if model.offer and model.offer.progress:
                draw_unfinished(self._canvas, model, model.offer.progress, model.offer.sent)
        self._canvas.end()

    def _announce(self) -> None:
        if not self._announced:
            self._frame.measure()
            if self._frame.measured:
                self._announced = True
                self._link.send(Shown())

    def _rest(self, began: float) -> None:
        model = self._model
        activity = (dpg.get_mouse_pos(local=False), model.page, model.queue.open, model.entries.revision)
        typing = model.page not in (Page.RUNNING, Page.TOOLS, Page.LOOP)
        self._pace.drew(began, activity, stirred=self._canvas.stirred)
        if not self._canvas.unfinished:
            self._pace.rest(began, typing=typing, counting=model.board.status.resumes_at is not None)


def show(link: Link, options: PanelOptions, gone: Callable[[], bool] = lambda: False) -> None:
    """Until the window or holdcue closes. `gone` says whether a silent supervisor is dead or only frozen."""
    if not link.board.screens:
        link.until(lambda _: link.board.screens, patient=True)
    drafts = Drafts()
    try:
        dpg.create_context()
        dpg.configure_app(manual_callback_management=True)
        Panel(link, Model(link, drafts, options), options).run(gone)
    finally:
        drafts.close()


def main(bus: Client, options: PanelOptions) -> None:
    show(Link(bus, pictures=True), options)
