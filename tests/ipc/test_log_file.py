import json

from engine.phrase import Phrase
from ipc.logging import file
from ipc.messages.system import Log


def test_the_log_rotates_and_keeps_three_old_files_of_whole_lines(home, monkeypatch):
    monkeypatch.setattr(file, "MAX_BYTES", 1000)
    log = file.LogFile("abc")
    for number in range(100):
        log.write(Log("info", "input", 0, Phrase("第 {number} 行", {"number": number})))
    log.close()
    files = sorted((home / "logs").iterdir(), reverse=True)
    kept = [json.loads(line)["values"]["number"] for file in files for line in file.read_bytes().splitlines()]
    assert len(files) == 4 and kept == list(range(kept[0], 100)) and max(file.stat().st_size for file in files) < 1200
