"""How a run's ending reads, in a headline, the terminal and JSON."""

import io
import json

from engine.protocol.commands import Finished, Troubles
from ipc.run_state import RunState
from ui.i18n import Translator
from ui.terminal.events import JsonEvents
from ui.terminal.progress import Progress

TROUBLED = Finished("completed", troubles=Troubles(skipped=(2, 5), failed=(3,)))


def test_a_headline_is_never_a_bare_completed_after_trouble():
    assert Translator("en").ending(Finished("completed")) == "Completed"
    assert Translator("en").ending(TROUBLED) == "Finished: 1 failed, 2 skipped"
    assert Translator("en").ending(TROUBLED, brief=True) == "Finished: 3 to check"
    assert Translator("zh").ending(Finished("stopped", troubles=Troubles(doubtful=(1,)))) == "已停止：1 条存疑"


def test_the_terminal_and_the_last_json_event_name_the_messages():
    Progress(RunState(), text := io.StringIO()).show(TROUBLED)
    assert text.getvalue() == "Finished: 1 failed, 2 skipped\nFailed: #3\nSkipped: #2, #5\n"
    JsonEvents(lines := io.StringIO()).show(TROUBLED)
    assert json.loads(lines.getvalue()) == {
        "event": "done",
        "outcome": "completed",
        "skipped": [2, 5],
        "failed": [3],
        "doubtful": [],
    }
