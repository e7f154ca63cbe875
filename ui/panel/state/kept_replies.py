"""The replies of the run that has just ended. They come from its trace, which has its earlier parts too."""

import contextlib
from pathlib import Path

from engine.files.job_messages import beside
from engine.files.replies import ReplyRow
from engine.phrase import BadInput, Phrase, say
from engine.queue.reply_rows import reply_rows
from ipc.paths import writing
from ipc.run_state import RunState
from ipc.trace import store
from ipc.trace.reader import Trace
from ipc.trace.replies_file import RepliesFile

_LATEST_TRACES = 10


class KeptReplies:
    def __init__(self, run_state: RunState) -> None:
        self.rows: list[ReplyRow] = []
        self.selected = 0
        self._columns: tuple[str, ...] = ()
        for path in store.newest_first()[:_LATEST_TRACES]:  # Another display's run may have written since.
            with contextlib.suppress(BadInput), Trace(path) as trace:
                if (tracker := trace.tracker()).progress.job.messages == run_state.messages:
                    self.rows, self._columns = reply_rows(tracker), tracker.progress.job.columns
                    break

    def save(self, name: str) -> Phrase:
        """Returns where they went. Raises BadInput."""
        with writing(path := beside(Path.cwd(), name.strip().strip('"') or "replies.xlsx")):
            return say("Saved {name}.", name=str(RepliesFile(path, None).write(self.rows, self._columns)))
