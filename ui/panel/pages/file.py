"""Choosing a file to open or save. Dear PyGui's own dialog does not fit the panel, or speak Chinese."""

import contextlib
import os
from pathlib import Path

import dearpygui.dearpygui as dpg

from engine.files import jobs
from engine.files.export import SUFFIXES, export
from engine.files.markdown import Split
from engine.files.prompts import SHEET_SUFFIXES, TABLE_SUFFIXES, ReadOptions, read_prompts
from engine.files.text import reason_of
from engine.job.model import require_messages
from engine.phrase import BadInput, Phrase, say
from ipc.paths import write_whole
from ui.panel.state.model import Model, Page
from ui.panel.state.sheet_form import SheetForm
from ui.widgets.canvas import Canvas
from ui.widgets.theme import BAD, FAINT, WARN

_EDGE, _ROW = 18, 28
_MOST_LISTED = 5000
_ENCODINGS = (None, "utf-8", "gbk", "big5", "utf-16", "cp1252")
_SPLITS: tuple[Split, ...] = ("dashes", "lines", "tasks")


class FilePage:
    def __init__(self, canvas: Canvas, model: Model) -> None:
        self._canvas, self._model = canvas, model
        self._folder = Path.cwd()
        self._names: list[str] | None = None
        self._typed = ""
        self._replacing: Path | None = None
        self._split = 0
        self._encoding = 0

    def draw(self, width: float, height: float) -> None:
        canvas, model, words = self._canvas, self._model, self._model.words
        saving, inner = model.page is Page.SAVING, width - 2 * _EDGE
        title = words("Save or export") if saving else words("Open or import")
        canvas.text("file.title", "main", _EDGE, 12, title, size="title")
        hint = (
            words("A .toml file keeps the whole job. With .md, .txt, .json, .jsonl, .csv or .tsv, only the messages.")
            if saving
            else words(
                "A .toml job replaces what is here. Any other file adds to the list: a sheet by a column or a template."
            )
        )
        canvas.text("file.hint", "main", _EDGE, 48, hint, colour=FAINT, size="small", wrap=inner)
        folder = canvas.fit(str(self._folder)[::-1], inner)[::-1]  # Its end says the most.
        canvas.text("file.folder", "main", _EDGE, 92, folder)
        self._draw_list((_EDGE, 120, inner, height - 120 - 184))
        entered = self._draw_name(inner, height - 174, saving)
        if not saving:
            self._draw_options(height - 136)
        if self._replacing:
            line, colour = words("{name} exists already.", name=self._replacing.name), WARN
        else:
            line, colour = words.of(model.error) if model.error else "", BAD
        canvas.text("file.why", "main", _EDGE, height - 100, line, colour=colour, size="small", wrap=inner)
        half, label = (
            (inner - 8) / 2,
            words("Replace") if self._replacing else words("Save") if saving else words("Open"),
        )
        if canvas.button("file.cancel", "main", (_EDGE, height - 56, half, 40), words("Cancel")):
            self._leave()
        box = (_EDGE + half + 8, height - 56, half, 40)
        if canvas.button("file.go", "main", box, label, style="primary", enabled=bool(self._typed.strip())) or entered:
            self._choose(saving)

    def _draw_list(self, box: tuple[float, float, float, float]) -> None:
        canvas, names = self._canvas, self._listing()
        pane = canvas.pane("files", "main", box, "well", scrolls=True)
        canvas.widget(dpg.add_spacer, "files.end", pane, (0, len(names) * _ROW + 4, 1, 1))
        first, slots = int(dpg.get_y_scroll(pane) / canvas.theme.scale // _ROW), int(box[3] // _ROW) + 2
        for place, name in enumerate(names[first : first + slots], first):
            row, label = (6, 6 + place * _ROW, box[2] - 24, _ROW), canvas.fit(name, box[2] - 44).replace("##", "# #")
            if canvas.button(f"files.{place % slots}", pane, row, label, style="row"):
                self._set_name(name)
                if name.endswith("/"):
                    self._choose(saving=False)

    def _draw_name(self, inner: float, y: float, saving: bool) -> bool:
        """Returns whether Enter was pressed in it."""
        hint = "job.toml" if saving else self._model.words("A name, or a whole path")
        self._canvas.widget(dpg.add_input_text, "file.name", "main", (_EDGE, y, inner, 0), hint=hint)
        if (typed := dpg.get_value("file.name")) != self._typed:
            self._typed, self._replacing, self._model.error = typed, None, None
        return bool(typed.strip() and dpg.is_item_deactivated("file.name") and dpg.is_key_pressed(dpg.mvKey_Return))

    def _draw_options(self, y: float) -> None:
        canvas, words, x = self._canvas, self._model.words, float(_EDGE)
        splits = (words("Split: at lines of ---"), words("Split: at every line"), words("Split: at open tasks"))
        split = splits[self._split]
        encoding = words("Encoding: {name}", name=_ENCODINGS[self._encoding] or words("guess"))
        width = canvas.button_width(split, "small")
        if canvas.button("file.split", "main", (x, y, width, 28), split, size="small"):
            self._split = (self._split + 1) % len(_SPLITS)
        box = (x + width + 8, y, canvas.button_width(encoding, "small"), 28)
        if canvas.button("file.encoding", "main", box, encoding, size="small"):
            self._encoding = (self._encoding + 1) % len(_ENCODINGS)

    def _listing(self) -> list[str]:
        if self._names is None:
            found = []
            with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
                for entry, _ in zip(entries, range(_MOST_LISTED), strict=False):
                    if entry.name.isprintable() and not entry.name.startswith("."):
                        if entry.is_dir():
                            found.append(f"{entry.name}/")
                        elif entry.name.lower().endswith((*SUFFIXES, *TABLE_SUFFIXES)):
                            found.append(entry.name)
            self._names = ["../", *sorted(found, key=lambda name: (not name.endswith("/"), name.lower()))]
        return self._names

    def _set_name(self, name: str) -> None:
        self._typed, self._replacing, self._model.error = name, None, None
        if self._canvas.exists("file.name"):
            dpg.set_value("file.name", name)

    def _choose(self, saving: bool) -> None:
        try:
            path = (self._folder / Path(self._typed.strip().strip('"')).expanduser()).resolve()
            if path.is_dir():
                self._folder, self._names = path, None
                self._set_name("")
                dpg.set_y_scroll("files", 0)
            elif saving:
                self._save(path if path.suffix else path.with_suffix(".toml"))
            else:
                self._open(path)
        except BadInput as problem:
            self._model.error = Phrase(problem.phrase.template, problem.phrase.values)
        except (OSError, RuntimeError) as error:
            self._model.error = say("That did not work: {reason}.", reason=reason_of(error))

    def _open(self, path: Path) -> None:
        options = ReadOptions(_ENCODINGS[self._encoding], _SPLITS[self._split])
        if sheet := _as_sheet(path, options):
            self._leave()
            self._model.sheet = sheet
            return self._model.show(Page.SHEET)
        loaded = jobs.load(path, options)
        self._model.take(loaded.job, whole=jobs.is_job_file(path))
        return self._leave(
            *(loaded.notes or [say("Read {count} from {name}.", count=len(loaded.job.messages), name=path.name)])
        )

    def _save(self, path: Path) -> None:
        job = self._model.form.job
        require_messages(job.messages)
        data = export(job.with_queue(each for each in job.queue if each.text.strip()), path.suffix)
        if path.exists() and self._replacing != path:
            self._replacing = path
            return
        write_whole(path, data)
        self._leave(say("Saved {name}.", name=path.name))

    def _leave(self, *notes: Phrase) -> None:
        self._names = None
        self._set_name("")
        self._model.show(Page.SETUP)
        self._model.notes = notes


def _as_sheet(path: Path, options: ReadOptions) -> SheetForm | None:
    """If there is a choice to make. JSON that plainly holds prompts, as a batch API's does, leaves none."""
    with contextlib.suppress(BadInput):
        if path.suffix.lower() not in SHEET_SUFFIXES and read_prompts(path, options).queue:
            return None
    try:
        sheet = SheetForm(path, options)
    except BadInput:  # Reading it as prompts says why.
        return None
    table = sheet.table
    return sheet if table.rows and table.columns and (len(table.columns) > 1 or sheet.column is None) else None
