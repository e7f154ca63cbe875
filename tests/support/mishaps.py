"""A queue that runs into mishaps at random moments, a person who does as each pause says, and the judging."""

import json
import random
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.geometry import Roi
from engine.job.model import Timing
from engine.job.target import Target
from engine.queue.outcomes import Outcomes
from tests.field.trial import recorded
from tests.support import screen
from tests.support.product import command
from tests.support.screen import xdotool

SCRIPT = Path(__file__).with_name("pages").joinpath("mishaps.js").read_text(encoding="utf-8")
OF_THE_PAGE = ("put back", "limit", "error", "cut", "approval", "dialog", "reload", "hang")
OF_A_PERSON = ("draft", "typing", "copy", "tab", "mouse", "freeze")
MISHAPS = (*OF_THE_PAGE, *OF_A_PERSON, "picker")
HOLD = {"hold_s": 0.7, "start_timeout_s": 3, "quiet_s": 1.5}
STALL_LIMIT_S = 60
_VERBS = ("Explain", "Review", "Summarise", "Simplify", "Document", "Measure", "Translate")
_THINGS = ("the parser", "our cache", "this queue", "every socket", "that thread", "the installer", "my notes", "a set")
_WAYS = ("briefly", "line by line", "for a newcomer", "with examples", "in plain words")


@dataclass
class Result:
    faults: dict
    """Empty if nothing but whole prompts reached the chat, nothing the other tab, and the report is true."""
    verdicts: Counter
    pauses: Counter
    log: str


def try_mishaps(tabs, start, folder, rule, mishaps, seed, skips=0.0):
    """`mishaps` has one, or None, for each message. The person skips that share of those that a pause asks about."""
    chance, chat = random.Random(seed), tabs.chat
    chat.reset(replyMs=1100, enterSends=True, picker=True, centred=rule == "auto", dark=seed % 2 == 1)
    prompts = [_prompt(number, mishap) for number, mishap in enumerate(mishaps, 1)]
    job = chat.job(*prompts, target=_target(chat, rule), timing=Timing(0.2, 0.4, 5), hold={"rule": rule, **HOLD})
    product = start("run", job, "--no-panel", "--json", "--trace", trace := folder / "run.trace")
    person = _Person(tabs, product, prompts, chance, skips)
    faults = {"stalled": person.sit_through(mishaps)}
    tabs.show(2)
    faults["reached the other tab"] = not tabs.mail_is_untouched()
    outcomes = Outcomes()
    for envelope in recorded(trace):
        outcomes.on_message(envelope.message)
    faults |= _judge(chat, prompts, mishaps, outcomes, product.events[-1])
    verdicts = Counter(outcomes.of(number).verdict for number in range(1, len(prompts) + 1))
    lines = [*person.steps, *(line for line in product.errors.splitlines() if "State: " not in line)]
    log = "\n".join(sorted(lines, key=lambda line: line[:8]))
    return Result({name: found for name, found in faults.items() if found}, verdicts, person.pauses, log)


def _prompt(number, mishap):
    verb, thing, way = (words[number % len(words)] for words in (_VERBS, _THINGS, _WAYS))
    return f"{verb} {thing} {way}, as step {number}" + (" for @helper" if mishap == "picker" else ".")


def _target(chat, rule):
    marks = chat.target
    if rule == "settle":
        return Target(Roi(marks.input.x - 240, 180, 700, marks.roi.y - 240), marks.input, "enter")
    return Target(input=marks.input) if rule == "auto" else marks


def _judge(chat, prompts, mishaps, outcomes, last_event):
    arrivals = Counter(text.rstrip() for text in chat.received)
    answers = Counter(each["text"].rstrip() for each in chat.of("answered"))
    taken = arrivals - Counter(each["text"].rstrip() for each in chat.of("failed"))
    untrue = {}
    for number, prompt in enumerate(prompts, 1):
        told, flagged = outcomes.of(number), [each for each in last_event.values() if isinstance(each, list)]
        agrees = (
            told.sends >= arrivals[prompt]
            and (told.verdict == "doubtful" or told.arrived == bool(taken[prompt]))
            and (bool(answers[prompt]) if told.verdict == "answered" else any(number in each for each in flagged))
        )
        untrue |= {} if agrees else {number: (mishaps[number - 1], told, arrivals[prompt], answers[prompt])}
    return {
        "not a whole prompt": [text for text in arrivals if text not in (*prompts, "continue")],
        "answered twice": [text for text, count in answers.items() if count > 1],
        "untrue": untrue,
    } | {kind: chat.of(kind) for kind in ("approved", "cancelled", "erased")}


class _Person:
    def __init__(self, tabs, product, prompts, chance, skips):
        self._tabs, self._chat, self._product = tabs, tabs.chat, product
        self._prompts, self._chance, self._skips = prompts, chance, skips
        self._state, self._read = {}, 0
        self.pauses, self.steps = Counter(), []

    def sit_through(self, mishaps):
        """Returns the state in which the run got stuck, if it did."""
        index, since, hangs = 0, time.monotonic(), 0
        while self._product.process.poll() is None:
            state = self._latest()
            if len(self._chat.of("hanging")) > hangs:
                hangs += 1
                screen.copy_once("a password")
            if state.get("index", 0) > index:
                index, since = state["index"], time.monotonic()
                self._cause(index, mishaps[index - 1])
            elif time.monotonic() - since > STALL_LIMIT_S:
                self._product.close()
                return state
            elif state.get("state") == "Paused" and "resumes_at" not in state and state["paused_by"] != "guard":
                self._answer(state)
            time.sleep(0.02)
        self._product.exit_code()
        return None

    def _latest(self):
        lines = self._product.output[self._read :]
        self._read += len(lines)
        for event in map(json.loads, lines):
            if event["event"] == "state":
                self.pauses.update([event["paused_by"]] if event["state"] == "Paused" else [])
                self._state = event
        return self._state

    def _cause(self, index, mishap):
        chance = self._chance
        if mishap in OF_THE_PAGE:
            self._chat.server.order("arm", timeout=0, mishap=mishap, ms=(moment := chance.uniform(0, 1.2)) * 1000)
        elif mishap in OF_A_PERSON:  # Mostly between the click and the send, where it matters most.
            time.sleep(moment := chance.uniform(0, 1.5 if chance.random() < 0.75 else 4))
            getattr(self, f"_{mishap}")(chance.uniform(1, 3))
        else:
            return
        self.steps.append(f"{time.strftime('%X')} message {index}: {mishap} at {moment:.2f} s")

    def _draft(self, _):
        at = self._chat.target.input
        if self._chat.received:  # Before that, the box may be elsewhere.
            screen.click(at)
        xdotool("type", "my own words")

    def _typing(self, _):
        xdotool("type", "--delay", 80, "zq")

    def _copy(self, _):
        screen.copy_once("a password")

    def _tab(self, seconds):
        self._tabs.show(2)
        time.sleep(seconds)
        self._tabs.show(1)

    def _mouse(self, seconds):
        there_and_back = ("mousemove_relative", 9, -3, "sleep", 0.02, "mousemove_relative", "--", -9, 2, "sleep", 0.02)
        xdotool(*there_and_back * round(seconds / 0.04))

    def _freeze(self, seconds):
        """As when the machine sleeps, except that the page goes on."""
        processes = self._product.processes()
        for process in processes:
            process.suspend()
        time.sleep(1 + seconds)
        for process in processes:
            process.resume()

    def _answer(self, state):
        server, reason = self._chat.server, state.get("reason", "")
        if state["paused_by"] == "approval":
            choice = server.order("refuse") and "refuse"
        elif "goes on when" in reason:
            return
        else:
            server.order("calm")
            server.order("clear")
            prompt = self._prompts[state["index"] - 1]
            went = any(each["text"].rstrip() == prompt for each in self._chat.of("answered"))
            choice = "again" if "Send again" in reason and not went else "resume"
            asked_to_skip = went and "skip it" in reason.lower()
            choice = "skip" if asked_to_skip or (choice == "again" and self._chance.random() < self._skips) else choice
            choice += f" {command(choice).stderr}"
        self.steps.append(f"{time.strftime('%X')}   {reason[:70]} -> {choice}".rstrip())
        deadline = time.monotonic() + 5
        while self._latest() is state and time.monotonic() < deadline:
            time.sleep(0.02)
