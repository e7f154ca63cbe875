"""The message list being edited. It always ends in an empty entry."""

from collections.abc import Iterable

_UNDO_STEPS = 50


class Entries:
    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.texts = list(texts)
        self.selected = 0
        self.revision = 0
        """Goes up with every change of the texts."""
        self.layout = 0
        """Goes up whenever the editor must show another entry."""
        self._undo: list[tuple[int, list[str]]] = []
        self._settle()
        self.selected, self.revision = len(self.texts) - 1 if len(self.texts) < 4 else 0, 0

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def is_spare(self, position: int) -> bool:
        """Whether this is the empty entry at the end."""
        return position == len(self.texts) - 1

    def select(self, position: int) -> None:
        self.selected = min(max(position, 0), len(self.texts) - 1)
        self.layout += 1

    def type(self, text: str) -> None:
        if text != self.texts[self.selected]:
            self.texts[self.selected] = text
            self._settle()

    def insert_after(self, position: int) -> None:
        self.texts.insert(position + 1, "")
        self._settle(select=position + 1)

    def move(self, position: int, by: int) -> None:
        to = position + by
        if min(position, to) >= 0 and max(position, to) < len(self.texts) - 1:
            self.texts[position], self.texts[to] = self.texts[to], self.texts[position]
            self._settle(select={position: to, to: position}.get(self.selected, self.selected))

    def delete(self, position: int) -> None:
        self._remember([self.texts.pop(position)], position)
        self._settle(select=self.selected - (position < self.selected))

    def replace(self, texts: Iterable[str]) -> None:
        self._remember(self.texts, 0)
        self.texts = list(texts)
        self._settle(select=0)

    def rewrite(self, position: int, old: str, new: str) -> int:
        """Replace a text that was at a position. If it has been changed or deleted since, both are kept."""
        if self.texts[position : position + 1] != [old]:
            position = self.texts.index(old) if old in self.texts else len(self.texts) - 1
        self.texts[position] = new
        self._settle(select=position)
        return position

    def extend(self, texts: Iterable[str]) -> None:
        first = len(self.texts) - 1
        self.texts[first:first] = texts
        self._settle(select=first)

    def clear(self) -> None:
        self.replace(())

    def undo(self) -> None:
        """Bring back what was last deleted. Whatever has been typed since stays."""
        position, texts = self._undo.pop()
        position = min(position, len(self.texts) - 1)
        self.texts[position:position] = texts
        self._settle(select=position)

    def _remember(self, texts: list[str], position: int) -> None:
        if filled := [text for text in texts if text]:
            self._undo = [*self._undo[-_UNDO_STEPS:], (position, filled)]

    def _settle(self, select: int | None = None) -> None:
        if not self.texts or self.texts[-1]:
            self.texts.append("")
        if select is not None:
            self.select(select)
        while len(self.texts) > self.selected + 1 and not self.texts[-2]:
            self.texts.pop()
        self.revision += 1
        self.count = sum(bool(text) and not text.isspace() for text in self.texts)
