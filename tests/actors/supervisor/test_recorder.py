"""The recorder between a pretend hub and real files."""

import errno

import pytest

from actors.supervisor.recorder import Recorder, TraceOptions
from engine.protocol import events
from engine.protocol.commands import Gesture, Photograph, Rejected, State
from ipc.messages.system import Envelope, Picture, Unfinished, WindowPicture
from ipc.trace import store, writer
from ipc.trace.reader import Trace
from tests.support.scheduler_world import TARGET, World, job


class Recorded(World):
    """A gesture that the recorder holds back is never answered."""

    def __init__(self, **options):
        self.posted, self.fed, self.forwarded = [], 0, []
        self.recorder = Recorder("run", TraceOptions(**options), self.posted.append)
        super().__init__()

    def send(self, event):
        if not self.recorder.admit(Envelope(self.seq + 1, self.now, "ui", event)):
            return self
        self.fed = len(self.tape) + 1
        super().send(event)
        for envelope in self.tape[self.fed :]:
            if not self.recorder.admit(envelope):
                self.unanswered.remove(envelope.message)
            elif isinstance(envelope.message, Gesture):
                self.forwarded.append(envelope.message.step)
        for asked in [each.message for each in self.tape[self.fed :] if isinstance(each.message, Photograph)]:
            self.recorder.admit(Envelope(self.seq, self.now, "evaluator", WindowPicture(asked.index)))
        return self

    def begin(self, *messages, continuation=None):
        return self.send(events.Start(job(*messages), None, "file", continuation))

    def refusal(self):
        return str([each for each in self.posted if isinstance(each, Rejected)][-1].reason)


def progress():
    return store.run_of("file", "")[1].progress


def test_paste_and_send_are_on_disk_before_they_are_forwarded(monkeypatch):
    world, flushed = Recorded().begin("a"), []
    monkeypatch.setattr(writer.os, "fsync", lambda _: flushed.append(world.forwarded[-1]))
    world.until(State.WAITING_HOLD)
    assert flushed == ["focus", "paste", "send"]  # Before the paste, before the send, and after it


def test_a_disk_that_fills_at_any_write_sends_nothing_twice(monkeypatch, tmp_path):
    write = writer.TraceWriter.write
    for allowed in range(6, 60):
        monkeypatch.setenv("HOLDCUE_HOME", str(tmp_path / str(allowed)))
        left = iter(range(allowed))

        def filling(self, data, durable=False, left=left):
            if next(left, None) is None:
                write(self, data[:9])
                raise OSError(errno.ENOSPC, "No space left on device")
            write(self, data)

        monkeypatch.setattr(writer.TraceWriter, "write", filling)
        world = Recorded().begin("a", "b")
        world.diff = 1.0
        world.wait(60).recorder.close()
        assert "No space left" in str(next(each for each in world.posted if isinstance(each, events.Abort)).reason)
        sent, found = world.forwarded.count("send"), progress()
        assert found.first - 1 == sent or (found.first == sent and found.doubt == "sent")


def test_a_continuation_must_agree_with_its_trace():
    first = Recorded().begin("a", "b").until("send")
    name = store.newest_first()[0].stem
    assert "still going" in Recorded().begin("a", "b", continuation=events.Continuation(name, 1, "skip")).refusal()
    first.recorder.close()
    assert "may have been sent" in Recorded().begin("a", "b", continuation=events.Continuation(name, 1)).refusal()
    assert "moved on" in Recorded().begin("a", "b", continuation=events.Continuation(name, 2)).refusal()
    with store.path_of(name).open("ab") as file:
        file.write(b"half a rec")
    last = Recorded().begin("a", "b", continuation=events.Continuation(name, 1, "skip"))
    last.finish()
    assert progress().complete and last.posted[-1] == Unfinished() and store.latest_unfinished() is None


def test_a_false_start_does_not_hide_the_run_before_it_but_a_real_one_does():
    Recorded().begin("a", "b", "c").until(State.WAITING_HOLD).send(events.Stop())
    Recorded().begin("a", "b", "c").send(events.Stop())
    assert progress().first == 2
    Recorded().begin("a", "b", "c").finish()
    assert progress().complete


def test_a_start_straight_after_the_end_does_not_wait_for_the_last_picture():
    world = Recorded().begin("one").until("send").wait(1)
    world.recorder.admit(Envelope(world.seq, world.now, "scheduler", Photograph(1, TARGET.roi)))
    world.send(events.Stop())
    assert world.recorder.awaits_picture and world.begin("two").state is State.COUNTDOWN


def test_a_rejected_start_leaves_no_trace(home):
    Recorded().send(events.Start(job(" ")))
    assert list((home / "traces").iterdir()) == []


@pytest.mark.parametrize(("frames", "kept"), [(False, [2]), (True, [0, 1, 2])])
def test_the_roi_is_kept_at_each_decision_or_at_each_sample(tmp_path, frames, kept):
    world = Recorded(frames=frames, copy=tmp_path / "copy").begin("a").until(State.WAITING_HOLD)
    for shade in range(3):
        world.send(Picture("live", 1, 1, bytes([shade] * 3)))
    world.finish()
    with Trace(tmp_path / "copy") as trace:
        envelopes = list(trace.read())[1:]
    assert [each.message.rgb[0] for each in envelopes if isinstance(each.message, Picture)] == kept
    assert [each.seq for each in envelopes] == sorted(each.seq for each in envelopes)
    assert (tmp_path / "copy").read_bytes() == store.newest_first()[0].read_bytes()
