"""Why a tool call failed. docs/tools.md says what to do about each."""

from enum import StrEnum, auto

from engine.phrase import Phrase, Problem, say


class Code(StrEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    INVALID_REQUEST = auto()
    OFF_SCREEN = auto()
    TARGET_NOT_FOUND = auto()
    AMBIGUOUS_TARGET = auto()
    TARGET_MOVING = auto()
    WINDOW_NOT_FOUND = auto()
    LOST_FOCUS = auto()
    OWN_WINDOW = auto()
    SCREEN_LOCKED = auto()
    APP_FAILED = auto()
    BUSY = auto()
    STOPPED = auto()
    INTERRUPTED = auto()
    TIMEOUT = auto()
    INPUT_FAILED = auto()
    CAPTURE_FAILED = auto()
    SAVE_FAILED = auto()
    UNAVAILABLE = auto()


class Failure(Problem):
    def __init__(self, code: Code, phrase: Phrase, **details: object) -> None:
        super().__init__(phrase)
        self.code, self.details = code, details


def stopped() -> Phrase:
    return say("A person pressed Stop. Input is refused until they run `holdcue resume`.")


def cut_off() -> Phrase:
    return say("The operation was cut off, and all that was held down has been let go.")
