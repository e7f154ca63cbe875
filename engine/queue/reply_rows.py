"""The rows of a replies file, from what a run's messages say."""

from engine.files.replies import ReplyRow
from engine.protocol.commands import ReplyRead
from engine.queue.progress import ProgressTracker


def reply_rows(tracker: ProgressTracker) -> list[ReplyRow]:
    """One for each message that the run has got to."""
    rows = []
    for index, (text, details) in enumerate(tracker.progress.job.queue, 1):
        if (verdict := tracker.outcomes.of(index).verdict) != "unsent":
            reply = tracker.replies.get(index) or ReplyRead(index)
            rows.append(ReplyRow(index, text, reply.text, verdict, reply.reading, details.row))
    return rows
