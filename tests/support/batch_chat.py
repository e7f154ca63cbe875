"""The pretend chat with what a batch needs: a page to copy, new chats, and uploads."""

from msgspec import structs

from engine.geometry import Rect
from engine.job.message import Details, Message
from engine.protocol import events
from engine.protocol.commands import Click, CopyFiles, CopyPage, Finished, Gesture, Paste, Press, ReplyRead, State
from engine.replies.model import PageCopy
from tests.support.pretend_chat import POINT_ONLY, PretendChat
from tests.support.scheduler_world import job

MARGIN, CHIP = Rect(290, 60, 1, 700), Rect(200, 690, 60, 40)
NEW_CHAT_KEYS = ("ctrl", "shift", "o")


class BatchChat(PretendChat):
    def __init__(self, *answers, **options):
        self.answers, self.margin, self.in_sight = answers, MARGIN, ""
        self.opens_new_chat, self.turns_here, self.earlier = True, 0, []
        self.upload_s, self.attached = 0.0, []
        self._files, self._uploads = (), {}
        super().__init__(**options)

    def begin(self, *messages, continuation=None, at=None, **keys):
        queue = [Message(each) if isinstance(each, str) else each for each in messages]
        made = structs.replace(job(target=POINT_ONLY, rule="auto"), **keys).with_queue(queue)
        return self.send(events.Start(made, continuation=continuation, at=at))

    def stop_and_continue(self):
        progress = self.send(events.Stop()).tracker().progress
        self.unanswered.clear()
        return self.send(events.Start(progress.job, continuation=progress.continuation("t", None, progress.job)))

    def rest(self):
        return self.until(lambda: self.state in (State.IDLE, State.PAUSED))

    @property
    def replies(self):
        return [(each.index, each.text, each.reading) for each in self.of(ReplyRead)]

    @property
    def outcome(self):
        return self.of(Finished)[-1].outcome

    def answer_to(self, request):
        match request:
            case Gesture(id, action=CopyPage(prompt)):
                self.mistakes += ["read early"] * bool(self.stretch) + ["another's"] * (prompt != self.received[-1])
                return events.Done(id, page=PageCopy(100, self.answers[len(self.received) - 1]))
        return super().answer_to(request)

    def _perform(self, action):
        match action:
            case Press(keys) if keys == NEW_CHAT_KEYS:
                self.mistakes += ["cut short"] * bool(self.stretch)
                self.turns_here *= not self.opens_new_chat
            case Click(at) if at.x == MARGIN.x:
                self.focused = False
            case CopyFiles(paths):
                self._files = paths
            case Paste() if self._files:
                self._uploads |= dict.fromkeys(self._files if self.upload_s is not None else (), self.now)
                self._files = ()
            case _:
                return super()._perform(action)
        return None

    def _submit(self):
        self.mistakes += ["uploading"] * self._is_uploading
        self.earlier.append(self.turns_here)
        self.attached.append(tuple(self._uploads))
        self.turns_here, self._uploads = self.turns_here + 1, {}
        super()._submit()

    @property
    def _is_uploading(self):
        return any(self.now < began + self.upload_s for began in self._uploads.values())

    def _tail(self, query):
        return structs.replace(super()._tail(query), text=self.in_sight)

    def _scan(self, asked):
        scan, compares = super()._scan(asked), asked.purpose == "compare"
        return structs.replace(
            scan,
            moved=(*scan.moved, *[CHIP] * (compares and bool(self._uploads))),
            button_changed=compares and self._is_uploading,
            margin=self.margin if asked.purpose == "margin" else None,
            chat_gone=asked.purpose == "new_chat" and not self.turns_here,
        )


def message(text, **details):
    return Message(text, Details(**details))
