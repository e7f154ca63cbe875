"""The queue: the countdown, the order of the messages, and what a person can do to a run. It knows no pixels."""

from msgspec import structs

from engine.geometry import on_desktop
from engine.job.model import check_marks, ready_to_send
from engine.job.new_chat import check_new_chat
from engine.job.screen_rule import check_rules
from engine.job.target import Target, check_target
from engine.phrase import BadInput, say
from engine.protocol import events
from engine.protocol.commands import ControlAccepted, Retargeted, Started, WaitEnded
from engine.queue.delivery import Delivery
from engine.queue.outgoing_text import OutgoingText, Place
from engine.queue.pane_guard import PaneGuard
from engine.queue.run import PauseState, Run
from engine.queue.step_context import StepContext
from engine.queue.user_activity import UserActivity
from engine.queue.window_guard import WindowGuard

COUNTDOWN_STEP_S = 0.2

Control = events.Pause | events.Resume | events.Recheck | events.Skip | events.SendAgain | events.Retarget


class MessageQueue:
    def __init__(self, start: events.Start, context: StepContext) -> None:
        """Raises BadInput, having said nothing."""
        job = ready_to_send(start.job)
        if job.target is None:
            raise BadInput(say("Mark the target first."))
        check_target(job.target, context.monitors)
        check_marks(job)
        check_rules(job.rules)
        if job.new_chat:
            check_new_chat(job.new_chat)
        for number, rule in enumerate(job.rules, 1):
            if rule.region and not on_desktop(rule.region, context.monitors):
                raise BadInput(say("The region of rule {number} is not on the desktop.", number=number))
        if job.pane and not start.pane:
            raise BadInput(say('tmux has no pane "{name}".', name=job.pane))
        doubt = start.continuation.doubt if start.continuation else None
        first = min(start.continuation.first + (doubt == "skip"), len(job.messages) + 1) if start.continuation else 1
        context.emit(Started(job, first, pasted=doubt == "send"))
        if doubt == "skip":
            context.note(say("Message {index} was in doubt, and you chose to skip it.", index=first - 1), "warning")
        elif doubt:
            context.note(say("Message {index} was in doubt, and you chose to send it.", index=first), "warning")
        self.run = run = Run(job, job.target, first, context)
        run.recommended = start.recommended
        self.guard = PaneGuard(run, start.pane) if start.pane else WindowGuard(run, follows=job.rule.finds_box)
        self.person = UserActivity(run)
        batch = start.continuation.batch if start.continuation else events.BatchState()
        self.delivery = Delivery(run, self.guard, batch, start.at)
        self.delivery.message = OutgoingText(place=Place.BOX if doubt == "send" else Place.QUEUE)
        self.delivery.rule.begin(pasted=doubt == "send")
        if first > 1 and (job.reads_reply(first - 1) if doubt == "skip" else batch.reply_due and not doubt):
            run.index -= 1
            self.delivery.message = OutgoingText(job.messages[first - 2], Place.SENT, arrived=True)
        self.pause_after = False
        self.countdown_ends: float | None = run.clock + job.timing.countdown_s
        run.start(self._count_down(self.countdown_ends, raises_window=start.raises_window))

    @property
    def completed(self) -> bool:
        return self.run.index > len(self.run.job.messages)

    @property
    def editable(self) -> int:
        return self.run.index + (self.delivery.message.place is not Place.QUEUE)

    def catch_up(self) -> bool:
        """Go on until an answer or a time is awaited. Returns whether a message has passed."""
        run, passed = self.run, False
        while not self.completed and (run.awaited is None or run.catch_up()):
            if run.awaited is None and self.countdown_ends is not None:
                self.countdown_ends = None
                message = self.delivery.message
                run.start((self.delivery.collect if message.place is Place.SENT else self.delivery.deliver)(message))
            elif run.awaited is None:
                self._next_message(skipped=self.delivery.message.given_up is not None)
                passed = True
        return passed

    def steer(self, control: Control) -> bool:
        """Returns whether anything changed."""
        run, pause_state, drift = self.run, self.run.pause_state, self.delivery.drift
        match control:
            case events.Pause(takeover=True) if pause_state and pause_state.by != "guard":
                return False
            case events.Pause(takeover) if pause_state is None or pause_state.by != "user" or pause_state.takeover:
                run.pause_state = PauseState(pause_state.at if pause_state else run.context.now, takeover=takeover)
            case events.Resume() if pause_state:
                if pause_state.by == "guard":
                    self.guard.accept()
                if drift.paused_the_run:
                    drift.accept()
                self._resume_in_new_epoch()
            case events.Resume() if run.interruption_pause and not run.gesture:
                run.interruption_pause.until, run.due = run.interruption_pause.until and run.context.now, run.clock
                self._resume_in_new_epoch()
            case events.Resume() if run.alarm and (watch := self.delivery.wait_loop.watch):
                watch.alarm_answered()
                self._resume_in_new_epoch()
            case events.Retarget(target):
                return self._retarget(target)
            case events.Recheck() if pause_state and (
                pause_state.takeover or (drift.paused_the_run and pause_state.by == "rule")
            ):
                self._recheck(pause_state)
            case events.Skip() | events.SendAgain() if run.gesture or not (pause_state or self._at_rest):
                run.context.reject(
                    say("A message is on its way. Pause first, or try again in a moment."), control.token
                )
                return False
            case events.Skip():
                run.emit(ControlAccepted(control.token))
                self._skip()
            case events.SendAgain():
                return self._send_again(control.token)
            case _:
                return False
        return True

    def resume(self) -> None:
        self.run.resume()
        self.delivery.rule.window_found()
        self.guard.refocused = False
        self.delivery.screen_rules.resumed()

    async def _count_down(self, ends: float, *, raises_window: bool) -> None:
        if raises_window:
            await self.guard.bring_to_front()
        await self.guard.glance()
        while self.run.clock < ends:
            await self.run.sleep(min(COUNTDOWN_STEP_S, ends - self.run.clock))
            await self.delivery.rule.preview()
            await self.guard.glance()

    @property
    def _at_rest(self) -> bool:
        waits = (self.delivery.wait_loop.watch, self.run.interruption_pause, self.delivery.pacing.until)
        return self.countdown_ends is not None or any(waits)

    @property
    def _texts(self) -> list[OutgoingText]:
        return [each for each in (self.delivery.message, self.delivery.interjection) if each]

    def _next_message(self, *, skipped: bool) -> None:
        run = self.run
        self.delivery.photograph()
        run.emit(WaitEnded(run.index, skipped, arrived=skipped and self.delivery.arrived))
        if skipped:
            asked = say("Message {index} was skipped, as you asked.", index=run.index)
            run.note(self.delivery.message.given_up or asked, "warning")
        else:
            run.note(say("Message {index} is done", index=run.index))
        run.index += 1
        if self.pause_after and not run.pause_state and self.countdown_ends is None:
            self.pause_after = False
            run.pause_state = PauseState(run.context.now, "user", say("Paused after the message, as you asked."))
        self._deliver()

    def _deliver(self, *, repeating: OutgoingText | None = None) -> None:
        """Start on the message at the run's index. A countdown goes on first."""
        self.delivery.message = OutgoingText()
        if self.countdown_ends is None and not self.completed:
            self.run.start(self.delivery.deliver(self.delivery.message, repeating=repeating))

    def _recheck(self, pause_state: PauseState) -> None:
        run = self.run
        if any(each.place is Place.BOX for each in self._texts):  # The person may have sent it, or typed over it.
            run.pause(say("Message {index} was in the input box. Resume sends whatever is there now.", index=run.index))
            return
        self.delivery.drift.recheck()
        if run.job.guard:
            run.pause_state, run.epoch = PauseState(pause_state.at, "guard", next_look=run.context.now), run.context.seq
        else:
            self._resume_in_new_epoch()

    def _retarget(self, target: Target) -> bool:
        run = self.run
        try:
            if not self.guard.follows or not (run.pause_state or run.alarm):
                raise BadInput(say("The box can be pointed at again only while a run under auto is paused."))
            check_target(target, run.context.monitors)
        except BadInput as problem:
            run.context.reject(problem.phrase)
            return False
        run.marks, run.job = target, structs.replace(run.job, target=target)
        run.emit(Retargeted(target))
        run.note(say("The box was pointed at again"))
        self._resume_in_new_epoch()
        self.guard.marked_again()
        self.delivery.rule.marked_again()
        return True

    def _skip(self) -> None:
        run, delivery = self.run, self.delivery
        before_message = delivery.message.place is Place.QUEUE and (
            delivery.wait_loop.watch or delivery.interjection or run.interruption_pause
        )
        left_in_box = any(each.place is Place.BOX or each.doubted for each in self._texts)
        reason = say("Message {index} may still be in the input box. Empty it, then resume.", index=run.index)
        self._answer_pause()
        if delivery.pacing.until:
            run.note(say("The wait before message {index} was skipped, as you asked.", index=run.index), "warning")
            delivery.pacing.skip_wait()
            self._deliver()
        elif before_message:
            run.note(say("The wait before message {index} was skipped, as you asked.", index=run.index), "warning")
            delivery.rule.skip_wait()
            delivery.interruptions.dismiss()
            self._deliver()
        else:
            delivery.rule.lose_track()
            self._next_message(skipped=True)
        if left_in_box:
            run.pause(reason)

    def _send_again(self, token: str) -> bool:
        run, message = self.run, self.delivery.message
        unsent = [
            each for each in self._texts if each.place is not Place.SENT and not (each.unseen and run.pause_state)
        ]
        if message.place is Place.QUEUE and run.index > 1 and unsent == [message]:
            run.index -= 1
        elif unsent:
            run.context.reject(say("Message {index} has not gone out yet.", index=run.index), token)
            return False
        run.emit(ControlAccepted(token))
        run.note(say("Message {index} is sent again, as you asked.", index=run.index), "warning")
        self._answer_pause()
        self.delivery.rule.lose_track()
        self._deliver(repeating=message if message.place is Place.SENT else None)
        return True

    def _answer_pause(self) -> None:
        """A rule's pause asked what to do, and has been told. The user's own pause stays."""
        if self.run.pause_state and self.run.pause_state.by == "rule":
            self._resume_in_new_epoch()

    def _resume_in_new_epoch(self) -> None:
        self.resume()
        self.run.epoch, self.run.alarm = self.run.context.seq, None
