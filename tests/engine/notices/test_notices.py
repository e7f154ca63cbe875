"""Telling an app's notice from a reply, given the rows of text. The field tests do it from real pixels."""

import re
import textwrap
import tomllib
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from actors.limit_reset_time import seconds_until_reset
from engine.geometry import Point, Rect
from engine.locating.lines import in_rows, joined
from engine.locating.matching import plain
from engine.notices import transcript_tail
from engine.notices.model import TailQuery
from engine.notices.rows import Row, echoes, text_of, without_side_bar
from engine.notices.wordings import MOST_ENTRIES, Wordings
from engine.phrase import BadInput
from tests.support.lines import laid_out

NOTICES = tomllib.loads(Path(__file__).with_name("notices.toml").read_text(encoding="utf-8"))["notice"]
REPLIES = tomllib.loads(Path(__file__).with_name("replies.toml").read_text(encoding="utf-8"))
NOW = datetime.fromisoformat("2026-10-01T10:00:00+00:00")
PROMPT = "Please refactor the parser."
WORK = "I have split the parser into three functions, and will now move on to its tests."
BUILT_IN = Wordings()
BOX = Rect(200, 3000, 700, 20)


def rows_of(*lines, alarming=(), standing=()):
    wrapped = [part for line in lines for part in textwrap.wrap(plain(line), 90 if line.isascii() else 45) or [""]]
    rows = [tuple(labels) for labels in in_rows(laid_out(*wrapped), lambda label: label.box)]
    return [Row(labels, labels[0].text in alarming, labels[0].text in standing) for labels in rows]


def read(*lines, prompt=PROMPT, terminal=False, box=BOX, wordings=BUILT_IN, **styles):
    """Gives the notice, and its words from there on."""
    rows, before = rows_of(prompt, "", *lines, **styles), transcript_tail.Before()
    query = TailQuery(BOX.centre, prompt, terminal=terminal, box=box)
    parts = transcript_tail.parts_of(rows[-14:], query, before, wordings)
    ending = transcript_tail.ending_in(parts, query, wordings, more=len(rows) > 14)
    notice = transcript_tail.notice_of(
        ending, transcript_tail.approval_in(parts, query, wordings), parts.after, wordings
    )
    return notice, text_of(ending.rows) if ending else ""


def rendered(markdown):
    return re.sub(r"```\w*|[*`]|^[>#]+ ?|^\|[-| :]+$", "", markdown, flags=re.MULTILINE).replace("|", "  ")


def test_each_notice_is_known_for_its_kind_with_no_colour_to_go_by():
    found = [(read(*each["lines"], terminal=each["terminal"], box=None)[0], each) for each in NOTICES]
    assert [each["lines"] for notice, each in found if not notice or notice.kind != each["kind"]] == []


def test_each_limit_gives_its_time_or_none():
    limits = [each for each in NOTICES if each["kind"] == "limit"]
    found = [seconds_until_reset(read(*each["lines"], terminal=each["terminal"], box=None)[1], NOW) for each in limits]
    assert found == [
        (at := each.get("resets")) and (datetime.fromisoformat(at) - NOW).total_seconds() for each in limits
    ]


@pytest.mark.parametrize("terminal", [False, True], ids=["chat", "terminal"])
def test_good_replies_are_no_notices_whatever_they_quote(terminal):
    def is_taken(prompt, reply):
        return read(*(reply if terminal else rendered(reply)).splitlines(), prompt=prompt, terminal=terminal)[0]

    assert [each for each in (*REPLIES["plain"], *REPLIES["quoting"]) if is_taken(**each)] == []


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("resets 9:50am", None),
        ("resets 9am", 23),
        ("try again on 10/6/2026", 110),
        ("try again on 6/10/2026", 110),
        ("try again on 9/30/2026", None),
        ("resets in 900 days", None),
        ("resets 3pm (Nowhere/At_All)", 5),
        ("in 5 files", None),
    ],
)
def test_a_time_that_is_past_absurd_or_ambiguous(text, hours):
    assert seconds_until_reset(text, NOW) == (hours and hours * 3600)


def test_work_before_a_notice_counts_as_begun_and_a_name_does_not():
    assert read(WORK, "", "Usage limit reached")[0].begun and not read("Helper", "", "Usage limit reached")[0].begun


@pytest.mark.parametrize(
    "lines",
    [
        ('{"message": "The server is overloaded"}',),
        ("You have hit your usage limit.", "", "He read it twice, and left the garden at once."),
    ],
)
def test_a_replys_own_red_is_no_alarm(lines):
    assert read(WORK, "", *lines, alarming=lines[:1])[0] is None


def test_nor_is_red_that_a_reply_leads_straight_up_to():
    assert read(f"{WORK} It gave:", "", "429 Too Many Requests", alarming=["429 Too Many Requests"])[0] is None


def test_an_old_notice_does_not_come_again_while_the_prompt_is_still_in_the_box():
    rows = rows_of("Usage limit reached", "", PROMPT)
    query, before = TailQuery(rows[-1].box.centre, PROMPT), transcript_tail.Before(frozenset([rows[0].key]))
    parts = transcript_tail.parts_of(rows, query, before, BUILT_IN)
    assert parts.in_box and transcript_tail.ending_in(parts, query, BUILT_IN, more=False) is None


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Flux 3 is off", "Flux 17 is off", True),
        ("503", "503", True),
        ("Flux 3 is off", "Yes, done", False),
        ("End of day.", "15%", False),
        ("• 5050", "• 20100", False),
        ("北京", "上海", False),
    ],
)
def test_two_replies_are_alike_by_their_own_words_and_not_their_footers(first, second, alike):
    footer = "helper model in the project folder, with shortcuts and warnings to view, and more besides"
    last_turn = rows_of(first, footer)
    before = transcript_tail.before_send(last_turn, transcript_tail.Parts(last_turn))
    parts = transcript_tail.parts_of(rows_of(PROMPT, second, footer), TailQuery(BOX.centre, PROMPT), before, BUILT_IN)
    assert transcript_tail.tail_of(parts, None, None, before, more=False).like_last is alike


def test_work_that_names_code_hides_no_notice():
    assert read("I have split parse() in three.", "", "You have reached your usage limit.")[0].kind == "limit"


def test_a_prompt_of_short_lines_is_known_again():
    prompt = "a\nb 2\nc"
    assert echoes(rows_of(WORK, *prompt.splitlines(), WORK), prompt) == [range(1, 4)]


def test_red_words_are_the_apps_own_even_after_a_lead_in():
    lines = ("Now I will run the tests:", "", "You have hit your usage limit, which resets 3pm")
    assert read(*lines)[0] is None and read(*lines, alarming=lines[-1:])[0].kind == "limit"


def test_red_words_that_no_list_has_are_an_error_only_in_place_of_a_reply():
    words = "The flux capacitor has a problem"
    assert read(words, alarming=[words])[0].kind == "error"
    assert read(words)[0] is None and read(WORK, "", words, alarming=[words])[0] is None


def test_only_an_errors_own_retry_is_clicked():
    error, _ = read("Something went wrong.", "", "Dismiss  Retry")
    assert (error.text, error.button) == ("Something went wrong", Point(292, 188))
    assert read("Something went wrong.", "", "Retry", terminal=True)[0].button is None
    assert read("Usage limit reached.", "", "Upgrade  Retry")[0].button is None
    assert read("Run this command?", "", "Continue  Cancel")[0].button is None


def test_buttons_beside_their_question_are_an_approval_and_a_tables_heading_is_not():
    notice, _ = read("Use the search tool?        Approve  Reject")
    assert (notice.kind, notice.text) == ("approval", "Use the search tool?")
    assert read("Firewall rule        Allow  Deny")[0] is None


def test_a_replys_last_word_is_not_taken_for_the_prompt():
    rows = [
        Row((line,))
        for line in laid_out("Explain entropy to a child of ten", "Things get mixed up. That is", "entropy to")
    ]
    assert echoes(rows, "Explain entropy to a child of ten") == [range(1)]


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Is a whale a fish or a mammal?", "Mammal"),
        ("Which is larger, 15 or 20?", "20"),
        ("Fix the spelling: The weather is nice todya.", "The weather is nice today."),
    ],
)
def test_nor_is_a_reply_that_repeats_its_end_though_a_second_send_is(prompt, reply):
    assert echoes(rows_of(prompt, reply), prompt) == [range(1)]
    assert echoes(rows_of(prompt, reply, prompt), prompt) == [range(1), range(2, 3)]


def test_a_paste_that_stands_as_the_answer_to_a_question_is_reported_as_that():
    line = "Run shell command? (Y)es/(N)o/(D)on't ask again [Yes]: yes"
    tail = transcript_tail.after_paste(rows_of(line), TailQuery(BOX.centre, "yes", terminal=True), BUILT_IN)
    assert tail.notice.kind == "approval" and tail.notice.text.startswith("Run shell command?")


def test_an_approval_with_no_question_is_told_by_its_heading():
    notice, _ = read(
        "Permission required", "Read ../notes", "Patterns", "", "Allow once  Reject", terminal=True, box=None
    )
    assert notice.text == "Permission required Read ../notes"


def test_words_that_were_found_one_by_one_make_one_label():
    words = [
        replace(each, box=each.box.moved(-8 * place, 0)) for place, each in enumerate(laid_out("do  retry    now"))
    ]
    first, second = joined(words)
    assert (first.text, second.text) == ("do retry", "now") and first.box_of(3, 8) == words[1].box


def test_a_notice_above_the_prompt_is_old():
    rows, query = rows_of("Usage limit reached", "", PROMPT, "", WORK), TailQuery(BOX.centre, PROMPT)
    parts = transcript_tail.parts_of(rows, query, transcript_tail.Before(), BUILT_IN)
    assert parts.echo and transcript_tail.ending_in(parts, query, BUILT_IN, more=False) is None


def test_our_continue_is_told_from_a_button_that_reads_the_same():
    cut = "The agent has reached its tool-use limit for this turn."
    assert read(cut, "", "continue", "", WORK, prompt="continue")[0] is None
    assert read(cut, "", "continue", "", WORK)[0] is None
    assert read(WORK, "", cut, "", "Continue", "", "Ask me", prompt="continue", standing=["Ask me"])[0].kind == "cut"


@pytest.mark.parametrize("words", ["Invalid command: /zzz", "Prompt is too long", "登录已过期，请重新登录"])
def test_an_error_that_no_retry_mends(words):
    assert read(words)[0].kind == "refusal"


@pytest.mark.parametrize(
    ("line", "draft"),
    [(f"> {PROMPT}", False), (f"> my own words{PROMPT}", True), (f"> {PROMPT}/zzz", True), (f"> {PROMPT}  Tab", False)],
)
def test_other_words_beside_a_paste_in_a_terminal(line, draft):
    tail = transcript_tail.after_paste(rows_of(line), TailQuery(BOX.centre, PROMPT, terminal=True), BUILT_IN)
    assert (tail.echo, tail.draft) == (True, draft)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_users_wordings_add_to_ours(tmp_path, encoding):
    (own := tmp_path / "wordings.toml").write_bytes("limit = ['今天的体力用光了，明天见']\r\n".encode(encoding))
    words, wordings = "今天的体力用光了，明天见", Wordings(own)
    assert read(words)[0] is None and read(words, wordings=wordings)[0].kind == "limit"
    assert read("Something went wrong", wordings=wordings)[0].kind == "error"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("limit = ['(']", "under limit is wrong"),
        ("error = ['a*']", "matches any text"),
        ("limits = ['a']", "Did you mean limit"),
        (f"cut = {['a'] * (MOST_ENTRIES + 1)}", str(MOST_ENTRIES)),
    ],
)
def test_wrong_wordings_are_refused_with_the_files_name(tmp_path, content, cause):
    (own := tmp_path / "wordings.toml").write_text(content, encoding="utf-8")
    with pytest.raises(BadInput, match=rf"wordings\.toml.*{cause}"):
        Wordings(own)


@pytest.mark.parametrize(
    "footer", [["Worked for 1s • 22:05"], ["Build · helper · 6.8s"], ["Tokens: 2k sent.", "a.txt"], []]
)
def test_the_reply_in_sight_is_without_an_agents_footer(footer):
    query = TailQuery(BOX.centre, PROMPT, terminal=True, box=BOX)
    rows = rows_of(PROMPT, "", "• The tests took 3s in all.", WORK, *footer)
    parts = transcript_tail.parts_of(rows, query, transcript_tail.Before(), BUILT_IN)
    assert transcript_tail.reply_text(parts, query, has_baseline=True) == f"The tests took 3s in all.\n{WORK}"


@pytest.mark.parametrize(("beside", "kept"), [((0, 1, 2, 7), 1), ((2, 3, 4, 5), 2)], ids=["side bar", "table"])
def test_a_side_bar_runs_from_top_to_bottom_and_a_table_does_not(beside, kept):
    rows = rows_of(*["Some text"] * 8)
    for place in beside:
        (label,) = rows[place].labels
        rows[place] = Row((label, replace(label, box=label.box.moved(700, 0))))
    assert max(len(row.labels) for row in without_side_bar(rows, Rect(0, 0, 1000, 500))) == kept
