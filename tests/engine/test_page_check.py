import pytest

from engine.guard import PageTerms
from engine.page_check import SETTLE_S, PageCheck, PageSample, Verdict, title_key

FURNITURE = frozenset(range(12))
CHAT, MAIL = "A chat - Browser", "Inbox - Browser"
SAME, UNSURE, OTHER = Verdict.SAME, Verdict.UNSURE, Verdict.OTHER


def rows(first, count=100):
    return FURNITURE | frozenset(range(first, first + count))


TRANSCRIPT, SCROLLED, ELSEWHERE = rows(100), rows(130), rows(900)


class Page:
    """A chat that was adopted empty."""

    def __init__(self, **terms):
        self.check, self.now = PageCheck(PageTerms(**terms), CHAT), 0.0
        self.shows(CHAT, FURNITURE)

    def look(self, title, picture, after_s=1.0, focused=True):
        self.now += after_s
        return self.check.look(PageSample(self.now, title, picture, focused))

    def shows(self, title, picture, after_s=1.0, focused=True):
        verdict = self.look(title, picture, after_s, focused)
        return self.look(title, picture, SETTLE_S, focused) if verdict is UNSURE else verdict

    def send(self, prompt="Please split the parser", index=1):
        self.check.copied(prompt)
        self.check.sending(index, self.now)
        return self

    def replying(self):
        self.send()
        for _ in range(6):
            assert self.shows(CHAT, TRANSCRIPT) is SAME
        return self

    def press(self):
        self.check.pressed(self.now + 0.1)
        return self


def test_a_spinner_a_counter_and_a_marquee_are_one_title():
    assert len({title_key(each) for each in ("◐ Working", "(3) Working...", "king Wor")}) == 1
    assert title_key("聊天") != title_key("邮件")


@pytest.mark.parametrize(
    ("title", "picture", "pressed", "verdict"),
    [
        (MAIL, ELSEWHERE, True, OTHER),
        (MAIL, ELSEWHERE, False, OTHER),
        (CHAT, ELSEWHERE, True, OTHER),
        (CHAT, FURNITURE, True, OTHER),
        (CHAT, ELSEWHERE, False, SAME),
        (CHAT, SCROLLED, True, SAME),
        ("Renamed - Browser", SCROLLED, True, SAME),
        ("Renamed - Browser", rows(160), False, SAME),
        ("Renamed - Browser", rows(160), True, OTHER),
        ("Split the parser - Browser", ELSEWHERE, False, SAME),
        ("Split the parser - Browser", ELSEWHERE, True, OTHER),
        (f"New reply | {CHAT}", ELSEWHERE, False, SAME),
    ],
)
def test_during_a_reply(title, picture, pressed, verdict):
    page = Page().replying()
    assert (page.press() if pressed else page).shows(title, picture) is verdict
    assert (title_key(title) in page.check.keys(page.now)) == (verdict is SAME)


@pytest.mark.parametrize(("title", "picture"), [(MAIL, FURNITURE), (CHAT, ELSEWHERE)])
def test_a_person_leaves_a_chat_that_is_still_empty(title, picture):
    assert Page().press().shows(title, picture) is OTHER


@pytest.mark.parametrize(("title", "pressed"), [(CHAT, True), ("Refactoring", False)])
def test_the_first_line_of_a_reply_changes_all_its_rows_as_it_grows(title, pressed):
    page = Page().send()
    assert [page.shows(CHAT, rows(100, 16)) for _ in range(6)] == [SAME] * 6
    assert (page.press() if pressed else page).shows(title, rows(200, 60)) is SAME


def test_only_the_first_send_may_change_title_and_picture_at_once():
    assert Page().send().shows("Refactoring", TRANSCRIPT) is SAME
    assert Page().replying().send(index=2).shows("Refactoring", ELSEWHERE) is OTHER


def test_a_title_that_comes_before_its_picture_is_not_accepted():
    page = Page().replying()
    assert page.look(MAIL, TRANSCRIPT) is UNSURE and page.check.keys(page.now) == ()
    assert page.look(MAIL, ELSEWHERE, SETTLE_S) is OTHER


def test_nor_is_one_that_comes_after_it():
    page = Page().replying()
    for _ in range(20):
        assert page.look(CHAT, ELSEWHERE, 0.01) is SAME
    assert page.shows(MAIL, ELSEWHERE, 0.01) is OTHER


def test_a_jump_is_not_put_down_to_a_press_elsewhere_before_a_long_gap_or_before_our_send():
    assert Page().replying().press().shows(CHAT, ELSEWHERE, focused=False) is SAME
    assert Page().replying().press().shows(CHAT, ELSEWHERE, after_s=60) is SAME
    page = Page().replying().press()
    assert page.shows(CHAT, TRANSCRIPT) is SAME and page.send(index=2).shows(CHAT, ELSEWHERE) is SAME


def test_the_title_that_it_had_at_first_is_another_page_if_a_person_goes_to_it():
    page = Page().replying()
    assert page.shows("Renamed", TRANSCRIPT) is SAME and page.press().shows(CHAT, FURNITURE, after_s=60) is OTHER


@pytest.mark.parametrize(
    ("away", "title", "picture"), [(MAIL, CHAT, rows(500)), (MAIL, "Renamed", SCROLLED), (CHAT, CHAT, SCROLLED)]
)
def test_the_page_is_back_once_it_has_stayed(away, title, picture):
    page = Page().replying().press()
    assert [page.shows(away, ELSEWHERE) for _ in range(3)] == [OTHER] * 3 and page.check.title == CHAT
    assert [page.press().shows(title, picture) for _ in range(3)] == [OTHER, SAME, SAME]


@pytest.mark.parametrize(
    ("title", "picture", "pressed", "verdict"),
    [
        ("bash", ELSEWHERE, False, SAME),
        ("bash", SCROLLED, True, SAME),
        (CHAT, ELSEWHERE, True, SAME),
        ("bash", ELSEWHERE, True, OTHER),
    ],
)
def test_a_terminal_needs_a_title_a_press_and_a_jump(title, picture, pressed, verdict):
    page = Page(terminal=True).replying()
    assert (page.press() if pressed else page).shows(title, picture) is verdict
    assert page.check.keys(page.now) == (None if verdict is SAME else ())


@pytest.mark.parametrize(("picture", "verdict"), [(rows(100, 14), SAME), (ELSEWHERE, OTHER)])
def test_the_answer_to_an_approval_may_leave_one_line_of_a_terminal(picture, verdict):
    page = Page(terminal=True).replying()
    page.check.asks = True
    assert page.press().shows("agent", picture) is verdict


def test_a_title_that_never_holds_still_does_not_keep_gestures_back():
    page = Page().replying()
    assert [page.shows(title, TRANSCRIPT) for title in ("Reading", "Editing", "Testing")] == [SAME] * 3
    assert page.check.keys(page.now) is None and page.check.keys(page.now + 60)


def test_the_jobs_title_is_required_whatever_the_picture_shows():
    page = Page(title="A chat").replying()
    assert [page.shows(title, TRANSCRIPT) for title in ("chat A - Browser", "Renamed", CHAT, CHAT)] == [
        OTHER,
        OTHER,
        OTHER,
        SAME,
    ]
