"""Running holdcue on a real app, and judging the run by the model's log."""

import json
import time
from dataclasses import dataclass
from difflib import SequenceMatcher

from engine.protocol.commands import Gesture, State, Status
from engine.protocol.events import Refused
from ipc.messages.system import Envelope
from ipc.trace.reader import Trace
from tests.field.model import NAME, Reply
from tests.support.product import Product

FIVE_PROMPTS = (
    "Explain in one paragraph what a queue is.",
    "\n".join(
        ["Review this list, line by line:", *(f"Line {n} of twelve, about topic {n * 7}." for n in range(2, 13))]
    ),
    "请用中文解释一下这个函数的作用，并补上测试。",
    " ".join(f"Sentence {n} of a long prompt says a little more." for n in range(1, 70))[:2999] + ".",
    f"Last of all, summarise this for @{NAME}",
)
PAUSE_LIMIT_S = 5
STALL_LIMIT_S = 45


def five_replies(app):
    """Long silences before one reply and within another, and for aider a silent command."""
    return [Reply(), Reply(silence_before_s=12), Reply(edit=app == "aider"), Reply(silence_within_s=12), Reply()]


@dataclass(frozen=True)
class Result:
    """Prompts go by their numbers, from 1."""

    lost: list[int]
    doubled: list[int]
    altered: dict[int, str]
    """With the text that arrived."""
    strays: list[str]
    """What arrived that is like no prompt."""
    in_order: bool
    early: list[int]
    pauses: list[str]
    lags: list[float]
    """Seconds from each reply's end to the next send gesture."""
    ending: str = "completed"
    """holdcue's outcome, or `paused`, `stalled`, `exited with N`, or `completed early` if the last reply went on."""
    log: str = ""

    @property
    def faults(self):
        """Empty after a perfect run."""
        names = ("lost", "doubled", "altered", "strays", "early", "pauses")
        found = {name: getattr(self, name) for name in names if getattr(self, name)}
        found |= {} if self.in_order else {"in_order": False}
        return found | ({} if self.ending == "completed" else {"ending": self.ending})


def job_text(prompts, input_point, extra="", rule="auto", target=""):
    """`target` is more lines for [target]. `extra` goes last: lines for [hold], and then other tables."""
    messages = "".join(f"  {json.dumps(prompt, ensure_ascii=False)},\n" for prompt in prompts)
    place = f"input = {{ x = {input_point.x}, y = {input_point.y} }}"
    return f'messages = [\n{messages}]\n\n[target]\n{place}\n{target}\n[hold]\nrule = "{rule}"\n{extra}\n'


def run(model, app, folder, prompts=FIVE_PROMPTS, **job_options):
    """Until holdcue exits, stays paused, or makes no progress. `job_options` are those of `job_text`."""
    job, trace = folder / "job.toml", folder / "run.trace"
    job.write_text(job_text(prompts, app.input, **job_options), encoding="utf-8")
    product = Product("run", job, "--no-panel", "--json", "--trace", trace)
    try:
        ending = watch(product, model)
    finally:
        product.close()
    return judge(prompts, model.turns, recorded(trace) if trace.exists() else [], ending, product.errors)


def watch(product, model):
    """Gives the ending, as Result has it."""
    seen, since = None, time.monotonic()
    while product.process.poll() is None:
        states = [event for event in product.events if event["event"] == "state"]
        state = (states[-1]["state"], states[-1].get("index")) if states else (None, None)
        paused = state[0] == State.PAUSED
        progress = (paused, state[1], None if paused else [turn.ended for turn in model.turns])
        if progress != seen:
            seen, since = progress, time.monotonic()
        if time.monotonic() - since > (PAUSE_LIMIT_S if paused else STALL_LIMIT_S):
            return "paused" if paused else "stalled"
        time.sleep(0.1)
    replying = any(turn.ended is None for turn in model.turns)
    code = product.exit_code()
    outcome = next((event["outcome"] for event in product.events if event["event"] == "done"), f"exited with {code}")
    return "completed early" if outcome == "completed" and replying else outcome


def recorded(path):
    with Trace(path) as trace:
        return [each for each in trace.read() if isinstance(each, Envelope)]


def judge(prompts, turns, envelopes, ending="completed", log=""):
    """`turns` are the model's, and `envelopes` are those of the run's trace. The prompts must differ."""
    numbers = [_number_of(turn.text, prompts) for turn in turns]
    arrivals = [(number, turn) for number, turn in zip(numbers, turns, strict=True) if number]
    order = [number for number, _ in arrivals]
    pastes, sends = gesture_times(envelopes, "paste"), gesture_times(envelopes, "send")
    ends = {number: turn.ended for number, turn in arrivals}
    return Result(
        lost=[number for number in range(1, len(prompts) + 1) if number not in order],
        doubled=sorted({number for number in order if order.count(number) > 1}),
        altered={number: turn.text for number, turn in arrivals if turn.text.rstrip() != prompts[number - 1].rstrip()},
        strays=[turn.text for number, turn in zip(numbers, turns, strict=True) if not number],
        in_order=order == sorted(order),
        early=[number for number, at in pastes.items() if number - 1 in ends and at < (ends[number - 1] or at + 1)],
        pauses=_pauses(envelopes),
        lags=[at - ends[number - 1] for number, at in sends.items() if ends.get(number - 1)],
        ending=ending,
        log=log,
    )


def _number_of(text, prompts):
    """Of the prompt that the text is most like, or None."""
    likeness = [SequenceMatcher(None, prompt.split(), text.split(), autojunk=False).ratio() for prompt in prompts]
    return likeness.index(max(likeness)) + 1 if max(likeness) > 0.5 else None


def gesture_times(envelopes, step):
    """When each prompt first had that step."""
    refused = {each.message.id for each in envelopes if isinstance(each.message, Refused)}
    times = {}
    for each in envelopes:
        if isinstance(each.message, Gesture) and each.message.step == step and each.message.id not in refused:
            times.setdefault(each.message.index, each.time)
    return times


def _pauses(envelopes):
    statuses = [each.message for each in envelopes if isinstance(each.message, Status)]
    return [
        f"at {now.index}: {now.reason or now.paused_by}"
        for before, now in zip([Status(), *statuses], statuses, strict=False)
        if now.state == State.PAUSED and before.state != State.PAUSED
    ]
