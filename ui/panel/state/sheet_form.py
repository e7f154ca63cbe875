"""Making messages from a table: one of its columns, or a template over its rows."""

from dataclasses import replace
from pathlib import Path

from engine.files import prompts
from engine.files.prompts import Prompts, ReadOptions
from engine.phrase import BadInput, say

PREVIEW_ROWS = 30


class SheetForm:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        """Raises BadInput if the file is no table."""
        self.name, self.table = path.name, prompts.read_table(path, options)
        self.column = prompts.prompt_column(self.table)
        self.uses_template = self.column is None
        self.template = ""

    def choose(self, place: int) -> None:
        """As the column of prompts, or as one more placeholder."""
        if self.uses_template:
            space = " " * (bool(self.template) and not self.template[-1].isspace())
            self.template += f"{space}{{{{ {self.table.columns[place]} }}}}"
        else:
            self.column = place

    def prompts(self, *, preview: bool = False) -> Prompts:
        """Raises BadInput, saying what is missing or wrong."""
        table = replace(self.table, rows=self.table.rows[:PREVIEW_ROWS]) if preview else self.table
        if self.uses_template and self.template.strip():
            return prompts.from_rows(self.template, table)
        if self.uses_template:
            raise BadInput(say("Write a template. Click a column to put it in."))
        if self.column is None:
            raise BadInput(say("Click the column that holds the prompts."))
        return prompts.from_column(table, table.columns[self.column])
