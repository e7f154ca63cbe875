"""The message list being edited. It always ends in an empty entry."""

from collections.abc import Iterable

from engine.job.message import Message

_UNDO_STEPS = 50
_EMPTY = Message("")


class Entries:
    def __init__(self, messages: Iterable[Message] = ()) -> None:
        self.messages = list(messages)
        self.selected = 0
        self.revision = 0
        """Goes up with every change of the messages."""
        self.layout = 0
        """Goes up whenever the editor must show another entry."""
        self._undo: list[tuple[int, list[Message]]] = []
        self._settle()
        self.selected, self.revision = len(self.messages) - 1 if len(self.messages) < 4 else 0, 0

    @property
    def texts(self) -> list[str]:
        return [each.text for each in self.messages]

    @property
    def current(self) -> Message:
        return self.messages[self.selected]

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def is_spare(self, position: int) -> bool:
        """Whether this is the empty entry at the end."""
        return position == len(self.messages) - 1

    def select(self, position: int) -> None:
        self.selected = min(max(position, 0), len(self.messages) - 1)
        self.layout += 1

    def type(self, text: str) -> None:
        if text != self.current.text:
            self.change(self.current.reworded(text))

    def change(self, message: Message) -> None:
        self.messages[self.selected] = message
        self._settle()

    def insert_after(self, position: int) -> None:
        self.messages.insert(position + 1, _EMPTY)
        self._settle(select=position + 1)

    def move(self, position: int, by: int) -> None:
        to, messages = position + by, self.messages
        if min(position, to) >= 0 and max(position, to) < len(messages) - 1:
            messages[position], messages[to] = messages[to], messages[position]
            self._settle(select={position: to, to: position}.get(self.selected, self.selected))

    def delete(self, position: int) -> None:
        self._remember([self.messages.pop(position)], position)
        self._settle(select=self.selected - (position < self.selected))

    def replace(self, messages: Iterable[Message]) -> None:
        self._remember(self.messages, 0)
        self.messages = list(messages)
        self._settle(select=0)

    def rewrite(self, position: int, old: str, new: str) -> int:
        """Replace a text that was at a position. If it has been changed or deleted since, both are kept."""
        if (texts := self.texts)[position : position + 1] != [old]:
            position = texts.index(old) if old in texts else len(texts) - 1
        self.messages[position] = self.messages[position].reworded(new)
        self._settle(select=position)
        return position

    def extend(self, messages: Iterable[Message]) -> None:
        first = len(self.messages) - 1
        self.messages[first:first] = messages
        self._settle(select=first)

    def clear(self) -> None:
        self.replace(())

    def undo(self) -> None:
        """Bring back what was last deleted. Whatever has been typed since stays."""
        position, messages = self._undo.pop()
        position = min(position, len(self.messages) - 1)
        self.messages[position:position] = messages
        self._settle(select=position)

    def _remember(self, messages: list[Message], position: int) -> None:
        if filled := [each for each in messages if each.text]:
            self._undo = [*self._undo[-_UNDO_STEPS:], (position, filled)]

    def _settle(self, select: int | None = None) -> None:
        if not self.messages or self.messages[-1].text:
            self.messages.append(_EMPTY)
        if select is not None:
            self.select(select)
        while len(self.messages) > self.selected + 1 and not self.messages[-2].text:
            self.messages.pop()
        self.revision += 1
        self.count = sum(details.repeat for text, details in self.messages if text and not text.isspace())
