import pytest

from engine.files.app_log import Log, tail


def add(path, data):
    with path.open("ab") as file:
        file.write(data)


@pytest.mark.parametrize(("mark", "codec"), [(b"", "utf-8"), (b"", "gbk"), (b"\xff\xfe", "utf-16-le")])
def test_only_new_lines_come_even_if_they_are_written_in_pieces(tmp_path, mark, codec):
    add(path := tmp_path / "log", mark + "旧的\r\n".encode(codec))
    log, data = Log(path), "上海 one\r\n已发送\r\n".encode(codec)
    assert list(log.new_lines()) == []
    add(path, data[:-5])
    assert next(log.new_lines()) == "上海 one"
    add(path, data[-5:])
    assert list(log.new_lines()) == ["已发送"] and tail(path) == "旧的\n上海 one\n已发送\n"


def test_a_log_may_come_late_be_rewritten_or_be_rotated(tmp_path):
    log = Log(path := tmp_path / "log")
    with pytest.raises(FileNotFoundError):
        list(log.new_lines())
    for line in ("first", "rewritten, and longer", "short"):
        path.write_text(f"{line}\n")
        assert list(log.new_lines()) == [line]
    path.rename(tmp_path / "log.1")
    path.write_text("short\n")
    assert list(log.new_lines()) == ["short"]


def test_a_flood_is_read_to_its_end(tmp_path):
    log = Log(path := tmp_path / "log")
    add(path, b"x" * 3 * 2**20 + b"\n" + b"noise\n" * 400_000 + b"done\n")
    assert list(log.new_lines())[-1] == "done" and log.count == 400_002 and len(tail(path)) < 2**16
