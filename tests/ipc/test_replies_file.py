"""A replies file never costs the user a file of theirs."""

import pytest

from engine.files.replies import ReplyRow, render
from ipc.trace import replies_file
from ipc.trace.replies_file import RepliesFile

ROWS = [ReplyRow(index, "prompt", f"reply {index}", "answered", "whole") for index in (1, 2, 3)]


@pytest.fixture(params=[".csv", ".xlsx"])
def wanted(tmp_path, request):
    (tmp_path / "out").mkdir()
    return tmp_path / f"out/replies{request.param}"


def stems(wanted):
    return sorted(each.stem for each in wanted.parent.iterdir())


def test_a_continued_run_goes_on_in_its_own_file_and_another_run_does_not(tmp_path, wanted):
    RepliesFile(wanted, tmp_path / "a.trace").write(ROWS[:1], ())
    assert RepliesFile(wanted, tmp_path / "a.trace").write(ROWS, ()) == wanted
    whole = wanted.read_bytes()
    assert RepliesFile(wanted, tmp_path / "b.trace").write(ROWS[:1], ()).stem == "replies-2"
    assert wanted.read_bytes() == whole


def test_what_the_user_saved_in_mid_run_stays(tmp_path, wanted):
    (file := RepliesFile(wanted, tmp_path / "a.trace")).write(ROWS[:1], ())
    wanted.write_bytes(b"with my notes")
    assert [file.write(ROWS[:count], ()).stem for count in (2, 3)] == ["replies-2"] * 2
    assert wanted.read_bytes() == b"with my notes" and stems(wanted) == ["replies", "replies-2"]


def test_while_it_is_locked_the_replies_go_beside_it_and_then_come_back(tmp_path, monkeypatch):
    wanted, write = tmp_path / "replies.csv", replies_file.write_whole
    (file := RepliesFile(wanted, None)).write(ROWS[:1], ())

    def as_windows_does(path, data):
        if path == wanted:
            raise PermissionError
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(replies_file, "write_whole", as_windows_does)
        assert (beside := file.write(ROWS[:2], ())).read_bytes() == render(ROWS[:2], (), ".csv")
    assert file.write(ROWS, ()).read_bytes() == wanted.read_bytes() == render(ROWS, (), ".csv") and not beside.exists()
