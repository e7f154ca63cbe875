"""The panel's process: hear the bus, describe the page, draw a frame, rest."""

import time
from collections.abc import Callable

import dearpygui.dearpygui as dpg

from engine.protocol.events import WindowInfo
from ipc.bus.client import Client
from ipc.bus.ui_client import UiClient
from ipc.messages.system import PanelShown
from ui.panel.frame_rate import FrameRate
from ui.panel.options import PanelOptions
from ui.panel.pages.batch import BatchPage
from ui.panel.pages.file import FilePage
from ui.panel.pages.interruptions import InterruptionsPage
from ui.panel.pages.loop import LoopPage
from ui.panel.pages.message import MessagePage
from ui.panel.pages.panes import PanesPage
from ui.panel.pages.queue import draw_queue
from ui.panel.pages.replies import RepliesPage
from ui.panel.pages.running import RunningPage
from ui.panel.pages.screen_rule import ScreenRulePage
from ui.panel.pages.setup import SetupPage
from ui.panel.pages.sheet import SheetPage
from ui.panel.pages.tools import draw_tools
from ui.panel.pages.unfinished import draw_unfinished
from ui.panel.state.drafts import Drafts
from ui.panel.state.entries import Entries
from ui.panel.state.external_editor import ExternalEditor
from ui.panel.state.model import ROOMY_PAGES, Model, Page
from ui.panel.widgets import compact_layout
from ui.panel.widgets.log_view import LogView
from ui.panel.widgets.message_list import MessageList
from ui.panel.window import PanelWindow
from ui.widgets.canvas import Canvas
from ui.widgets.theme import Theme


class Panel:
    def __init__(self, bus: UiClient, model: Model, options: PanelOptions) -> None:
        self._bus, self._model, self._options = bus, model, options
        self._window = PanelWindow(bus, options.attached, can_measure=not options.for_panes)
        self._external_editor = ExternalEditor()
        self._arrange()
        self._build()
        self._frame_rate = FrameRate(
            self._on_message, lambda: model.page in (Page.ASIDE, Page.COVER) or self._window.attended
        )
        self._announced = False

    def _build(self) -> None:
        self._canvas = canvas = Canvas(Theme(self._window.scale))
        self._messages = MessageList(canvas, self._edit_externally)
        self._setup = SetupPage(canvas, self._model, self._messages)
        self._files = FilePage(canvas, self._model)
        self._interruptions = InterruptionsPage(canvas, self._model)
        self._rule = ScreenRulePage(canvas, self._model)
        self._batch, self._sheet = BatchPage(canvas, self._model), SheetPage(canvas, self._model)
        self._message, self._replies = MessagePage(canvas, self._model), RepliesPage(canvas, self._model)
        self._panes = PanesPage(canvas, self._model)
        self._log = LogView(canvas)
        self._running = RunningPage(canvas, self._model, self._log)
        self._loop = LoopPage(canvas, self._model, self._log)

    def _edit_externally(self, entries: Entries) -> None:
        self._model.error = self._external_editor.open(entries)

    def run(self, gone: Callable[[], bool]) -> None:
        self._window.viewport.show()
        while dpg.is_dearpygui_running() and not self._bus.closing and not (self._bus.silent and gone()):
            began = time.monotonic()
            self._on_message(0)
            self._arrange()
            self._describe()
            self._external_editor.collect()
            if self._window.scale != self._canvas.theme.scale:  # Fonts are sharp only at their own size.
                self._canvas.discard()
                self._build()
            self._model.autosave.save()
            self._canvas.render()
            self._announce()
            self._rest(began)

    def _on_message(self, timeout: float) -> None:
        self._bus.wait(timeout)
        for envelope in self._bus.drain():
            self._model.on_message(envelope)
            self._frame_rate.on_message(envelope.message)
            if isinstance(envelope.message, WindowInfo):
                self._window.on_message(envelope.message)

    def _arrange(self) -> None:
        model, given = self._model, self._options.job
        match model.page:
            case page if page in ROOMY_PAGES:
                self._window.roomy()
            case Page.ASIDE if self._window.aside():
                model.run_screen_task()
            case Page.COVER:
                self._window.cover()
            case Page.UNFINISHED if model.unfinished.offer is None:
                model.page = Page.SETUP
            case Page.UNFINISHED | Page.TOOLS | Page.LOOP:
                self._window.compact(None, 0)
            case Page.RUNNING:
                job = model.run_state.started.job if model.run_state.started else given
                if job and job.pane:
                    self._window.in_corner(model.runs_seen, tall=model.queue.open)
                elif job and job.target and job.rule.finds_box:
                    self._window.beside_box(job.target, model.runs_seen, tall=model.queue.open)
                else:
                    self._window.compact(job.target if job else None, model.runs_seen)

    def _describe(self) -> None:
        model, scale = self._model, self._canvas.theme.scale
        content = self._window.viewport.content()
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
            case Page.BATCH:
                self._batch.draw(width, height)
            case Page.SHEET if model.sheet:
                self._sheet.draw(model.sheet, width, height)
            case Page.MESSAGE:
                self._message.draw(width, height)
            case Page.REPLIES:
                self._replies.draw(width, height)
            case Page.PANES:
                self._panes.draw(width, height)
            case Page.RUNNING if model.queue.open and model.queue.entries:
                draw_queue(self._canvas, model, self._messages, model.queue.entries)
            case Page.RUNNING:
                self._running.draw(short=height < compact_layout.HEIGHT - 40)
            case Page.COVER:
                line = model.words("Getting ready to mark...")
                x = (width - self._canvas.theme.width_of(line, "title")) / 2
                self._canvas.text("cover", "main", x, 74, line, size="title")
            case Page.LOOP:
                self._loop.draw()
            case Page.TOOLS:
                draw_tools(self._canvas, model, self._log)
            case Page.UNFINISHED if model.unfinished.offer and model.unfinished.offer.progress:
                draw_unfinished(self._canvas, model, model.unfinished.offer.progress, model.unfinished.offer.sent)
        self._canvas.end()

    def _announce(self) -> None:
        if not self._announced:
            self._window.measure()
            if self._window.measured:
                self._announced = True
                self._bus.send(PanelShown())

    def _rest(self, began: float) -> None:
        model = self._model
        activity = (dpg.get_mouse_pos(local=False), model.page, model.queue.open, model.form.entries.revision)
        typing = model.page not in (Page.RUNNING, Page.TOOLS, Page.LOOP)
        self._frame_rate.drew(began, activity, had_input=self._canvas.had_input)
        if not self._canvas.unfinished:
            self._frame_rate.rest(began, typing=typing, counting=model.run_state.status.resumes_at is not None)


def show(bus: UiClient, options: PanelOptions, gone: Callable[[], bool] = lambda: False) -> None:
    """Until the window or holdcue closes. `gone` says whether a silent supervisor is dead or only frozen."""
    if not bus.run_state.screens:
        bus.until(lambda _: bus.run_state.screens, patient=True)
    drafts = Drafts()
    try:
        dpg.create_context()
        dpg.configure_app(manual_callback_management=True)
        Panel(bus, Model(bus, drafts, options), options).run(gone)
    finally:
        drafts.close()


def main(bus: Client, options: PanelOptions) -> None:
    show(UiClient(bus, pictures=True), options)
