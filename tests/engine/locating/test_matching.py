import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.geometry import Point, Rect
from engine.locating.best_match import choose
from engine.locating.elements import Element, Query, lies_on_path, may_be
from engine.locating.matching import Match, find, fit_of
from engine.pixels.changes import changed_patches
from tests.support.lines import laid_out


@pytest.mark.parametrize(
    ("wanted", "label", "fit"),
    [
        ("save", "Save", "whole"),
        ("Save as", "Save As…", "whole"),
        ("Privacy policy", "Privacy_policy.", "whole"),
        ("文件", "文件(F)", "whole"),
        ("ＯＫ", "0K", "whole"),
        ("Copy", "Copy Ctrl+C", "whole"),
        ("记住我", "□ 记住我", "whole"),
        ("Search", "Q Search", "part"),
        ("resume the conversation", "You can resume the conversation, if you like", "part"),
        ("Save", "Save as", "other"),
        ("Save", "Don't save", "other"),
        ("保存", "不保存", "other"),
        ("Save", "Saved", None),
        ("Item 1", "Item 10", None),
        ("v15", "v1.5", None),
        ("C", "C++", None),
        ("Fail", "Fall", None),
        ("a.*", "abc", None),
    ],
)
def test_how_a_text_fits_a_label(wanted, label, fit):
    assert fit_of(wanted, label) == fit


@given(st.text(min_size=1, max_size=12), st.lists(st.text(max_size=30), max_size=4))
def test_any_text_can_be_looked_for_and_a_match_lies_within_its_line(wanted, rows):
    lines = laid_out(*rows)
    for match in find(wanted, lines, context=True):
        assert any(line.box.overlap(match.box) == match.box for line in lines)


def chosen(wanted, *rows, **how):
    match = choose(find(wanted, laid_out(*rows)), **how)
    return match and ((match.box.x - 200) // 8, (match.box.y - 100) // 20)


def test_a_whole_label_beats_part_of_one_and_another_label_is_not_taken_for_it():
    assert chosen("Save", "Save as      Save", "Press Save when you have finished") == (13, 0)
    assert chosen("Save", "Save as") is None and chosen("Save", "Save as", occurrence=1) == (0, 0)
    assert chosen("Save", "Press Save when you have finished") == (6, 0)


def test_equal_labels_are_a_tie_that_only_near_or_occurrence_breaks():
    rows = ("Edit      Edit", "", "Edit")
    assert chosen("Edit", *rows) is None and chosen("Edit", *rows, near=Point(256, 108)) is None
    assert [chosen("Edit", *rows, occurrence=n) for n in (1, 2, 3, 4)] == [(0, 0), (10, 0), (0, 2), None]
    assert chosen("Edit", *rows, near=Point(200, 400)) == (0, 2)


@pytest.mark.parametrize(("first", "second", "wins"), [(0.99, 0.82, False), (0.99, 0.6, True), (0.7, 0.6, False)])
def test_confidence_decides_only_when_it_is_clearly_higher_and_the_other_reads_badly(first, second, wins):
    matches = [Match("OK", Rect(0, 0, 9, 9), second), Match("OK", Rect(50, 0, 9, 9), first)]
    assert choose(matches) == (matches[1] if wins else None)


def test_a_text_that_wraps_is_found_past_a_side_bar_and_clicked_on_its_longer_piece():
    rows = ("Chats          You can resume", "Older          the conversation now.")
    assert chosen("resume the conversation", *rows) == (15, 1)


def test_a_path_may_leave_out_levels_but_not_change_their_order():
    ancestors = [
        Element("Window", "App"),
        Element("Pane"),
        Element("Pane", automation_id="Main"),
        Element("Group", "Row"),
    ]
    button = Element("Button", "Send", "send")
    assert may_be(Query(path="Window/Main/send"), button) and not may_be(
        Query(name="Send", control_type="Edit"), button
    )
    assert lies_on_path(Query(path="Window/Main/Send"), ancestors) and not lies_on_path(
        Query(path="Row/Main/Send"), ancestors
    )


@given(st.lists(st.tuples(st.integers(0, 199), st.integers(0, 299)), max_size=30))
def test_patches_hold_every_changed_pixel(changes):
    then = np.zeros((200, 300, 4), np.uint8)
    now = then.copy()
    for y, x in changes:
        now[y, x, 1] = 1
    patches = changed_patches(now, then, 8)
    assert all(any(patch.contains(Point(x, y)) for patch in patches) for y, x in changes)
    assert sum(patch.area for patch in patches) <= (17 * 17 if len(changes) == 1 else 200 * 300 * bool(changes))


@pytest.mark.parametrize(("wanted", "count"), [("Total: 10", 0), ("75", 0), ("10.75", 1), ("step 2", 1)])
def test_a_number_is_not_found_in_a_longer_one(wanted, count):
    assert len(find(wanted, laid_out("Total: 10.75", "See step 2. Then go on"))) == count
