from hypothesis import given
from hypothesis import strategies as st

from tests.support.scheduler_world import queue
from ui.panel.state.entries import Entries


def test_typing_in_the_last_entry_adds_another_and_emptying_it_takes_that_away():
    entries = Entries()
    entries.type("a")
    assert (entries.texts, entries.selected) == (["a", ""], 0)
    entries.type("")
    assert entries.texts == [""]


def test_blank_entries_are_not_counted():
    assert Entries(queue(["a", " \n", "", "b"])).count == 2


def test_the_selection_follows_a_moved_entry_and_the_spare_one_stays_last():
    entries = Entries(queue("abc"))
    entries.select(1)
    entries.move(1, 1)
    entries.move(2, 1)
    assert (entries.texts, entries.selected) == (["a", "c", "b", ""], 2)


def test_undo_brings_back_what_was_deleted_and_keeps_what_was_typed_since():
    entries = Entries(queue("abc"))
    entries.delete(1)
    entries.replace(())
    entries.type("new")
    entries.undo()
    entries.undo()
    assert entries.texts == ["a", "b", "c", "new", ""] and not entries.can_undo


@given(st.lists(st.tuples(st.sampled_from(["select", "type", "insert_after", "delete", "move"]), st.integers(0, 9))))
def test_the_list_always_ends_in_an_empty_entry(edits):
    entries = Entries(queue("abc"))
    for name, number in edits:
        position = number % len(entries.texts)
        arguments = {"type": ["x" * (number % 2)], "move": [position, (-1) ** number]}.get(name, [position])
        getattr(entries, name)(*arguments)
        assert entries.texts[-1] == "" and 0 <= entries.selected < len(entries.texts)
