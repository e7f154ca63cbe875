"""The four lines on the overlay's card: where we are, what to do, a detail, and the keys."""

import math

from ui.i18n import Translator
from ui.overlay import pointing
from ui.overlay.marking import Marking, Step

Hint = tuple[str, str, str, str]


def pointing_hint(state: pointing.Pointing, words: Translator) -> Hint:
    recognised = words("This is a terminal") if state.kind == "terminal" else words("This is the input box")
    match state.step:
        case pointing.Step.POINT:
            return (
                words("One click"),
                words("Click inside the input box"),
                words("Each message is pasted there. This is a picture, so nothing is really clicked."),
                words("Esc: cancel"),
            )
        case pointing.Step.ASK:
            return (
                words("One question"),
                words("Is this a chat box or a terminal?"),
                words("This window can have both, and they take different keys. The job keeps your answer."),
                words("C: a chat box      T: a terminal      Esc: cancel"),
            )
        case pointing.Step.NO_BOX:
            return (
                words("Not recognised"),
                words("This is no chat box"),
                words("Click inside the box where you type your messages."),
                words("T: it is a terminal      Esc: cancel"),
            )
        case pointing.Step.OUTLINE:
            return (
                words("Done in {seconds}", seconds=max(math.ceil(state.seconds_left), 1)),
                recognised,
                words("It is found again before each message. If this is the wrong place, click the right one."),
                words("Enter: done now      Esc: cancel"),
            )
        case pointing.Step.REVIEW:
            return (
                words("The last marks"),
                words("Are these still right?"),
                words("To mark anew, click inside the input box."),
                words("Enter: keep them      Esc: cancel"),
            )


def marking_hint(marking: Marking, words: Translator) -> Hint:
    match marking.step:
        case Step.REVIEW:
            return (
                words("The last marks"),
                words("Are these still right?"),
                words("To mark anew, click inside the input box."),
                words("Enter: keep them      Esc: cancel"),
            )
        case Step.INPUT:
            return (
                words("Step {step} of 3", step=1),
                words("Click inside the input box"),
                words("Each message is pasted there. This is a picture, so nothing is really clicked."),
                words("Esc: cancel"),
            )
        case Step.SEND:
            return (
                words("Step {step} of 3", step=2),
                words("Click the send button"),
                words("If a key sends instead, press it now: Enter or Ctrl+Enter."),
                words("Backspace: back      Esc: cancel"),
            )
        case Step.ROI:
            return (
                words("Step {step} of 3", step=3),
                words("Watch this button?") if marking.suggested else words("Drag around the region to watch"),
                words("The send/stop button is the best thing to watch. Drag to choose another region.")
                if marking.suggested
                else words("Choose something small that changes when the reply ends."),
                words("Enter: done      Tab: rectangle or circle      Backspace: back      Esc: cancel"),
            )
