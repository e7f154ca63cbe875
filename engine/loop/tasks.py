"""The adapter: Template A and the progress so far as a task for each role, and their replies as Template A."""

from dataclasses import replace

from engine.loop import labels, markdown
from engine.loop.checkpoint import Checkpoint
from engine.loop.messages import Call, Replied
from engine.loop.settings import Settings
from engine.loop.template import Field, Template, is_nothing

PLANNER = (
    "You are the planner of a coding loop. An executor with a terminal and a file editor will carry out your plan in "
    "the repository. Look at the files that matter first, and change none. "
    "Then reply with the response section of Template A and nothing else."
)
REFLECTOR = (
    "You are the reflector of a coding loop. Judge from the evidence what this cycle achieved, and write the request "
    "for the next. Do not take the executor's word over the diff and the output of commands. Change no file. "
    "Reply with Template A and nothing else."
)
CUT_OFF = "CUT OFF: it may have run in part, in full or not at all. Check before repeating it."
_ITEMS = ("why this way", "at most 8 small numbered steps", "or None", "or None", "or None", "what to check at the end")


def for_planner(state: Checkpoint, settings: Settings) -> str:
    blanks = tuple(Field(name, name, f"⟦{hint}⟧") for name, hint in zip(labels.RESPONSE, _ITEMS, strict=True))
    form = markdown.render(Template(answers=state.cycle, response=blanks)).partition("\n---\n")[2]
    advice = "\nPlan what is left. Do not repeat what is done." * bool(state.calls or state.report)
    limit = f"It has {settings.tool_calls} tool calls for this plan. The rest can wait."
    return _joined(
        state,
        ("The request", state.request),
        ("Why you are asked again", state.cause and state.cause + advice),
        ("The last plan", state.plan),
        *_progress(state),
        ("The executor's limit", "" if "executor" in settings.jobs else limit),
        ("What was wrong with your last reply", state.refusal),
        ("Your reply, with each ⟦ ⟧ replaced", form),
    )


def for_executor(state: Checkpoint, settings: Settings, folder: str) -> str:
    limit = f"You have {settings.tool_calls} tool calls, so finish before they run out. "
    rules = (
        f"You are the executor of a coding loop, in {folder}. Carry out the plan. Nobody is there to answer questions. "
        f"{'' if 'executor' in settings.jobs else limit}End with a report of what you did, what you saw and what is "
        "left. Leave .scratchpad_logs alone."
    )
    check = settings.verify and f"The goal is met only when this passes: {settings.verify}"
    sections = (("The request", state.request), ("The plan", state.plan), *_progress(state), ("The check", check))
    return _joined(state, ("Your part", rules), *sections)


def after_replan(state: Checkpoint, settings: Settings) -> str:
    rules = f"{state.cause}\nThe planner has written a new plan. You have {settings.tool_calls} more tool calls for it."
    return _joined(state, ("Why you were stopped", rules), ("The new plan", state.plan))


def after_pause(state: Checkpoint, corrections: list[str], *, restarted: bool) -> str:
    cut = [each for each in state.calls[-5:] if each.result == CUT_OFF]
    told = [f"They say: {each}" for each in corrections] or ["Go on."]
    opening = "A person paused you, and the terminal was restarted." if restarted else "A person has a correction."
    return "\n".join((opening, *map(_line, cut), *told))


def for_reflector(state: Checkpoint) -> str:
    hints = {
        "PREVIOUS OUTCOME": "⟦what was really achieved⟧",
        "CURRENT BLOCKERS": "⟦or None⟧",
        "NEXT GOAL": "⟦one step towards the overall goal⟧",
        "RELEVANT ARTIFACTS": "⟦the files that matter⟧",
        "SCRATCHPAD DELTA": "⟦all that later cycles must remember, with what earlier ones noted⟧",
        "STATUS": "⟦DONE if the overall goal is met in full, otherwise CONTINUE⟧",
    }
    return _joined(
        state,
        ("The request", state.request),
        ("The plan", state.plan),
        ("What went wrong earlier in this cycle", state.cause),
        *_progress(state),
        ("What was wrong with your last reply", state.refusal),
        (
            "Your reply, with each ⟦ ⟧ replaced",
            markdown.render(Template().with_fields(hints).as_request(state.cycle + 1)),
        ),
    )


def refusal_of(role: str, reply: Replied, faults: list[str]) -> str:
    if reply.unread:
        return f"The {role}'s reply could not be read whole from the screen. Keep it short enough to fit on one."
    if reply.cut:
        return f"The {role}'s reply was cut off, as at the token limit. Think less, and keep each field to a few lines."
    if not reply.text.rpartition("</think>")[2].strip():
        return f"The {role}'s reply was empty. Write the filled-in form as the text of the reply itself."
    return f"The {role}'s reply was refused. {' '.join(faults)}"


def with_recalled(state: Checkpoint, recalled: str) -> str:
    request = markdown.parse(state.request).with_fields({"RELATED PAST CYCLES": recalled})
    return markdown.render(request) if recalled else state.request


def for_memory(state: Checkpoint) -> str:
    request = markdown.parse(state.request)
    blockers = request["CURRENT BLOCKERS"]
    return f"{request['NEXT GOAL']}\n{'' if is_nothing(blockers) else blockers}".strip()


def response_file(state: Checkpoint, reply: Template) -> str:
    return markdown.render(replace(markdown.parse(state.request), answers=reply.answers, response=reply.response))


def plan_of(reply: Template) -> str:
    return markdown.render(Template(answers=reply.answers, response=reply.response)).partition("\n---\n")[2]


def next_request(state: Checkpoint, reply: Template, unheard: list[str]) -> Template:
    """What the reflector leaves out is carried over, unknown fields included."""
    last = markdown.parse(state.request)
    stale = ("PREVIOUS GOAL", "PREVIOUS OUTCOME", "CURRENT BLOCKERS", "NEXT GOAL", "STATUS", "")
    given = {each.name: each for each in reply.context if reply[each.name]}
    fields = {each.name: each for each in last.context if each.name not in stale} | given
    fields.pop("RELATED PAST CYCLES", None)
    others = {each.name: each for each in (*last.others, *reply.others)}
    request = Template(
        context=tuple(fields.values()), questions=() if reply.done else reply.questions, others=tuple(others.values())
    )
    ours = {"OVERALL GOAL": state.goal, "PREVIOUS GOAL": last["NEXT GOAL"]}
    if reply.done and state.verified is False:
        blockers = f"The goal was said to be met, but the check fails.\n{state.verification}"
        ours |= {
            "STATUS": "CONTINUE",
            "CURRENT BLOCKERS": blockers,
            "NEXT GOAL": "Find why the check fails, and mend it.",
        }
    elif reply.done:
        ours |= {"STATUS": "CONTINUE", "NEXT GOAL": "\n".join(unheard)} if unheard else {"STATUS": "DONE"}
    return request.with_fields(ours).as_request(state.cycle + 1)


def error_file(state: Checkpoint, cause: str, detail: str, refused: str) -> str:
    parts = {"CAUSE": f"{cause}: {detail}", "PROGRESS": "\n".join(map(_line, state.calls)), "REFUSED REPLY": refused}
    others = tuple(Field(name, name, text) for name, text in parts.items() if text)
    return markdown.render(replace(markdown.parse(state.request), questions=(), others=others))


def _progress(state: Checkpoint) -> list[tuple[str, str]]:
    return [
        ("The executor's latest tool calls in this cycle", "\n".join(map(_line, state.calls))),
        ("The executor's report", state.report),
        ("The result of the check", state.verification),
    ]


def _line(call: Call) -> str:
    return f"- {call.tool}: {call.summary}\n  → {call.result or ''}".replace("\n", "\n  ")


def _joined(state: Checkpoint, *sections: tuple[str, str]) -> str:
    corrections = "\n".join(f"- {each}" for each in state.corrections[-20:])
    first = (("The overall goal", state.goal), ("Corrections from the person, which come before all else", corrections))
    return "\n\n".join(f"# {heading}\n\n{text.strip()}" for heading, text in (*first, *sections) if text)
