"""How a job opens a new chat before each message but the first."""

from msgspec import Struct

from engine.geometry import Point
from engine.job.screen_rule import Words
from engine.keys import parse_chord
from engine.locating.matching import letters
from engine.phrase import BadInput, say


class NewChat(Struct, frozen=True, omit_defaults=True):
    keys: str | None = None
    click: Point | None = None
    """It moves with the window, as the other marks do."""
    click_text: Words | None = None
    send_text: str | None = None
    confirm_text: Words | None = None
    """The button to click next, where the app asks whether the user is sure."""


def check_new_chat(how: NewChat) -> None:
    if sum(each is not None for each in (how.keys, how.click, how.click_text, how.send_text)) != 1:
        raise BadInput(say("[new_chat] needs exactly one of keys, click, click_text and send_text."))
    texts = [each for each in (how.click_text, how.send_text, how.confirm_text) if each is not None]
    if not all(letters(each) and "\0" not in each for each in texts):
        raise BadInput(say("[new_chat] has a text with nothing in it to read or send."))
    if how.keys is not None:
        parse_chord(how.keys)
