"""Judging a pane's text, on screens that we wrote. tests/field/test_tmux.py has real agents."""

import os
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from engine.files import jobs
from engine.geometry import Point, Rect
from engine.job.model import Job, on_pane
from engine.locating.lines import Line
from engine.notices.model import TailQuery
from engine.notices.rows import Row, echoes
from engine.notices.wordings import Wordings
from engine.panes import input_line
from engine.panes.activity import Activity
from engine.panes.reply import Pages, reply_in
from engine.panes.screen import parse
from engine.panes.sequences import Sequences
from engine.panes.tail import TailReader
from engine.pasting import for_terminal, has_control_characters
from engine.phrase import BadInput

WORDINGS, RULE = Wordings(), "─" * 40


def screen(*rows, width=60, **modes):
    """The cursor is at the ^."""
    marked = [(cell_len(row.partition("^")[0]), number) for number, row in enumerate(rows) if "^" in row]
    return parse([row.replace("^", "") for row in rows], width, next(iter(marked), None), **modes)


@pytest.mark.parametrize(
    ("before", "now", "state"),
    [
        (None, "│ > ^Try something", "ready"),
        (None, "(venv) 你好> ^", "ready"),
        (None, "You: ^", "ready"),
        (None, "› why? ^", "draft"),
        (None, "half a thought^", "draft"),
        ("In [9]: ^", "In [10]: ^", "ready"),
        ("diff> ^", "architect> ^", "ready"),
        ("me@box:~$ ^", "me@box:/usr$ ^", "ready"),
        ("> ^", "> 草稿^", "draft"),
        ("> ^", "me@box ~> ^", "absent"),
        ("> ^", "Run it? (Y)es/(N)o [Yes]: ^", "absent"),
        ("> ^", "> 1. Yes", "absent"),
    ],
)
def test_the_input_line_is_judged_by_how_it_was_before(before, now, state):
    assert input_line.state_of(screen(now), before and screen(before)) == state


def test_a_line_that_looks_like_the_prompt_while_a_command_runs_is_not_it():
    assert input_line.state_of(screen("> ^", cooked=True), screen("> ^")) == "absent"


@pytest.mark.parametrize(
    ("lead", "is_shell"), [("root@far:~# ", True), ("far ~ % ", True), ("Done 50% ", False), ("› ", False)]
)
def test_a_shell_behind_ssh_is_known_by_its_prompt(lead, is_shell):
    assert input_line.is_shell_prompt(screen(f"{lead}^")) == is_shell


@pytest.mark.parametrize(
    ("before", "rows", "found"),
    [
        ("› ^Ask me", ["› first line", "  and 第二行^"], "seen"),
        ("› ^Ask me", ["› first line and 第二行", "^"], "seen"),
        ("› ^Ask me", ["› [Pasted text #1 +2 lines] ^"], "seen"),
        ("› ^Ask me", ["› first li^"], ""),
        ("› ^Ask me", ["› first line", "  and 第二行 typed^"], ""),
        ("› ^Ask me", ["› typed first line and 第二行^"], "draft"),
        ("› ^Ask me", ["› typed [Pasted text #1 +2 lines] ^"], "draft"),
        ("› ^Ask me", ["› [Pasted text #1 +2 lines] typed^"], "draft"),
        ("› ^a draft", ["› first line", "  and 第二行^a draft"], "draft"),
    ],
)
def test_a_paste_counts_only_if_the_line_holds_nothing_else(before, rows, found):
    assert input_line.paste_in(screen(*rows), screen(before), "first line\nand 第二行", WORDINGS) == found


@pytest.mark.parametrize(
    ("row", "busy"),
    [
        ("• Working (2s • esc to interrupt)", True),
        ("⠋ Musing (esc to cancel, 4s)", True),
        ("思考中…", True),
        ('It shows "esc to interrupt" there', False),
        ("You can press Esc to stop it.", False),
    ],
)
def test_busy_words_count_by_the_input_line_and_not_in_a_sentence(row, busy):
    assert input_line.shows_busy(screen(row, RULE, "› ^", RULE), WORDINGS) == busy
    assert not input_line.shows_busy(screen(row, "Later", "and later", RULE, "› ^", RULE), WORDINGS)


def test_a_user_can_add_busy_words(tmp_path):
    (own := tmp_path / "wordings.toml").write_text("busy = ['brewing']")
    shown = screen("Brewing", RULE, "› ^", RULE)
    assert input_line.shows_busy(shown, Wordings(own)) and not input_line.shows_busy(shown, WORDINGS)


def sign_after(*frames):
    activity = Activity(1.0)
    for at, rows in enumerate(frames, 1):
        activity.see(screen(*rows, "› ^"), float(at), busy="busy" in rows, absent=False)
    return activity.sign


def test_a_sign_of_work_counts_only_if_it_lasted_to_the_last_words():
    spinner = [("a", f"{frame} Musing") for frame in "⠋⠙⠹"]
    assert sign_after(*spinner, ("a b",)) == "motion" and sign_after(("a", "busy"), ("a b",)) == "look"
    assert sign_after(*spinner, ("a b",), ("a b c",), ("a b c d",)) == sign_after(("a",), ("a b",), ("a b c",)) == ""


def test_a_clock_can_be_left_out_and_a_timer_then_still_counts():
    activity = Activity(0.0)
    for at in (1, 2, 3, 4):
        activity.see(screen("› ^", f"main 10:00:0{at}"), at, busy=False, absent=False)
        activity.ignore_ticking(only_clocks=True)
    assert activity.changed_at == 2
    activity.see(screen("Musing 1s", "› ^", "main 10:00:05"), 5, busy=False, absent=False)
    assert activity.changed_at == 5


@pytest.mark.parametrize("cut", range(0, 70, 7))
def test_status_sequences_are_read_wherever_the_output_is_cut(cut):
    said, output = Sequences(), rb"a\033[?2004h\033]7501;state=working:app=x\007\033]7501;state=done:id=2\033\134"
    said.feed(output[:cut])
    said.feed(output[cut:])
    assert (said.status, said.bracketed_paste) == ("working", True)
    said.feed(rb"\033]7501;state=error\033\134\033]7501;state=idle\007")
    assert said.status == "error"


def test_an_agents_own_word_holds_where_its_words_are_unknown():
    shown, query = screen("› do it", "Shall we tango?", "  Rather", "  Rather not"), TailQuery(Point(0, 0), "do it")
    notices = [
        TailReader(WORDINGS).read(shown, query, said, ready=False, busy=False)[0].notice for said in ("", "blocked")
    ]
    assert notices[0] is None and (notices[1].kind, notices[1].text) == ("approval", "Shall we tango?")


def test_a_side_bar_is_left_out_and_a_drawn_cursor_is_found():
    rows = [f"\x1b[49m{text:<36}\x1b[48;5;233m side {n:<18}" for n, text in enumerate(("reply", "", "", ""))]
    shown = parse([*rows, "\x1b[49m> hi\x1b[7m \x1b[27m"], 60, None, alternate=True)
    assert (shown.texts, shown.lead) == (["reply", "", "", "", "> hi"], "> hi")


def reply(*rows, prompt="Say hi", before=("› ^",)):
    copy, _ = reply_in(list(rows), prompt, screen(*before, width=30), WORDINGS)
    return copy.reply, copy.partial


def test_a_rule_within_a_tall_prompt_does_not_end_its_echo():
    lines = ["The first of many long lines", "The second of many long lines", "---", "# The plan", "Mend the parser"]
    rows = [Row((Line(text, Rect(0, 16 * at, 200, 16), 1.0, ()),)) for at, text in enumerate(lines)]
    assert echoes(rows, "\n".join(["Out of sight", *lines])) == [range(5)]


def test_a_prompt_that_quotes_the_last_reply_is_not_taken_for_its_end():
    old = (
        "The tests of the parser pass",
        "now, and so do those of the",
        "printer, but the linter still",
        "finds two unused imports there",
    )
    rest = ("Judge that report by the diff", "and say what is left to do next,", "in as few words as it takes you to")
    prompt, known = " ".join(("Here is a report.", *old, *rest)), screen(*old, "› ^", width=40)
    for start in ((), ("› Here is a report.",)):
        copy, _ = reply_in([*start, *old, *rest, "• Fine"], prompt, known, WORDINGS, is_all=False)
        assert (copy.reply, copy.partial) == ("Fine", False)


def test_a_reply_is_what_follows_the_prompt_without_the_agents_trimmings():
    assert reply("› Say hi", "• old", "› Say hi", "", "• Say hi", "  again", "", "  Worked for 3s") == (
        "Say hi\nagain",
        False,
    )
    wrapped = ("› Say hi", "This row runs up to the very", "edge. 这一行一直写到了最右边上", "为止。", "- item")
    assert reply(*wrapped) == ("This row runs up to the very edge. 这一行一直写到了最右边上为止。\n- item", False)
    assert reply("› ```", "  x = 1", "  ```", "", "Fine", prompt="```\nx = 1\n```") == ("Fine", False)
    assert reply("› [Pasted text #1 +9 lines]", "Fine") == ("Fine", False) and reply("› Say hi") == ("", False)
    assert reply("the middle of it") == ("the middle of it", True)


def test_a_turn_begins_where_the_old_text_ended():
    old = ("Say hi", "The old reply")
    assert reply(*old, "Say hi", "First", "say hi", "Last", before=(*old, "^")) == ("First\nsay hi\nLast", False)
    assert reply(*old, "Say hi", "The old reply", before=(*old, "^")) == ("The old reply", False)
    assert reply(*old, "in other words", "New", prompt="Other", before=(*old, "^")) == ("in other words\nNew", True)
    assert reply("Say hi", "First", "say hi", "Last", before=("^",))[1]
    assert reply("› Fix:", "  x = 1", "Done", prompt="Fix:\n```python\nx = 1\n```") == ("Done", False)


def test_a_rule_is_the_input_lines_only_if_it_touches_that_or_was_there_before():
    wide, own = "─" * 60, ["Results", RULE, "a=1"]
    assert input_line.above_input(own, screen(*own, "> ^")) == own
    assert input_line.above_input(["Hi", wide, "a.py"], screen(wide, "a.py", "> ^")) == ["Hi"]
    assert input_line.above_input(["Hi", wide, "a=1"], screen("> ^")) == ["Hi", wide, "a=1"]
    assert input_line.above_input(["Hi", RULE], None) == ["Hi"] and input_line.above_input([f"└{RULE}┘"], None)


def test_the_top_is_reached_when_a_page_with_its_hint_comes_twice():
    pages, top = Pages(screen("c", "d", "e", "", "› ^"), None), screen("a", "b", "c", "↓ Back", "› ^")
    pages.add_above(top)
    pages.add_above(top)
    assert (pages.rows, pages.is_at_top, pages.is_sure) == (["a", "b", "c", "d", "e", ""], True, True)


def test_a_paste_is_seen_however_a_tab_or_an_emoji_is_drawn():
    family = "👨\u200d👩\u200d👧"
    assert input_line.paste_in(
        parse([f"> {family} the end"], 60, (12, 0)), screen("> ^"), f"{family} the end", WORDINGS
    )
    assert input_line.paste_in(parse(["> a^Ib"], 60, (6, 0)), screen("> ^"), "a\tb", WORDINGS) == "seen"
    assert input_line.suggests(screen("> process.ver^sion")) and not input_line.suggests(screen("> /model^ [name]"))


@pytest.mark.parametrize(
    ("step", "is_distinct", "is_sure"), [(6, True, True), (8, True, True), (12, True, False), (2, False, False)]
)
def test_pages_are_sure_only_if_they_overlap_in_one_way(step, is_distinct, is_sure):
    rows = [f"row {number if is_distinct else number % 4}" for number in range(30)]
    pages = Pages(screen("› pinned", *rows[21:], "", "› ^", alternate=True), None)
    pages.add_above(screen(*rows[20 - step : 30 - step], f"{'↓ hint':>40}", "› ^", alternate=True))
    assert pages.is_sure == is_sure and (not is_sure or pages.rows == [*rows[20 - step :], ""])


ROWS = st.lists(st.text(st.sampled_from(" ab1›>─┃•[]?:…中`\x1b"), max_size=14), min_size=1, max_size=6)


@given(ROWS, ROWS, st.none() | st.tuples(st.integers(0, 20), st.integers(0, 7)), st.booleans())
def test_no_screen_breaks_the_judging(rows, lines, cursor, alternate):
    now, before = (parse(each, 12, cursor, alternate=alternate) for each in (rows, lines))
    prompt, pages = "\n".join(lines), Pages(now, before)
    pages.add_above(before)
    assert input_line.state_of(before, before) == "ready" and not input_line.paste_in(now, now, "zz", WORDINGS)
    assert input_line.paste_in(now, before, prompt, WORDINGS) in ("", "seen", "draft")
    assert set(reply_in(pages.rows, prompt, before, WORDINGS)[0].reply) <= set("".join(rows + lines) + " \n")
    tail, _ = TailReader(WORDINGS).read(now, TailQuery(Point(0, 0), prompt), "blocked", ready=alternate, busy=False)
    assert tail.notice


@given(st.text(st.characters(max_codepoint=0xFF)))
def test_no_control_character_reaches_a_terminal(text):
    safe = for_terminal(text)
    assert not has_control_characters(safe) and "\r" not in safe
    assert safe == text or has_control_characters(text) or "\r" in text


def load(tmp_path, text):
    (path := tmp_path / "job.toml").write_text(f'messages = ["one"]\n{text}')
    return jobs.load(path)


def test_a_job_for_a_pane_needs_only_its_name_and_is_written_back(tmp_path):
    loaded = load(tmp_path, '[target]\ntmux = "work:1.0"\ntmux_socket = "./s"')
    assert (loaded.job.hold.rule, loaded.notes) == ("auto", ()) and loaded.job.target.tmux_socket == str(tmp_path / "s")
    (tmp_path / "again.toml").write_text(jobs.dumps(loaded.job))
    assert jobs.load(tmp_path / "again.toml").job == loaded.job
    assert msgspec.to_builtins(on_pane(Job(), "%3").target) == {"send": "enter", "tmux": "%3"}


def test_a_pane_on_the_command_line_overrides_the_marks_and_their_rule(tmp_path):
    (path := tmp_path / "job.toml").write_text(
        'messages = ["a"]\n[Target]\ninput = { x = 1, y = 1 }\nsend = { x = 2, y = 2 }\n'
        '[hold]\nrule = "ready"\nhold_s = 3'
    )
    loaded = jobs.load(path, pane="%3")
    assert (loaded.job, loaded.notes) == (on_pane(Job(("a",)), "%3").with_hold(hold_s=3), ())


@pytest.mark.parametrize(("first", "offered"), [("┃ /exit  Leave", True), ("┃ /exit-all  Leave", False), ("", False)])
def test_a_command_is_offered_only_if_it_heads_the_list(first, offered):
    assert input_line.offers(screen(first, "┃ /export", "┃ /exit^"), screen("┃ ^"), "/exit") == offered


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[target]\ntmux = ""', "target.tmux"),
        ('[target]\ntmux = "a"\ninput = { x = 1, y = 1 }', "both a tmux pane and marks"),
        ("[target]\nshell = true\ninput = { x = 1, y = 1 }", "are for a tmux pane"),
        ('[target]\ntmux = "a"\n[hold]\nrule = "ready"', "watches pixels"),
        ('[target]\ntmux = "a"\n[new_chat]\nclick_text = "New"', "nothing to click"),
    ],
)
def test_what_a_pane_cannot_do_is_refused(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        load(tmp_path, text)


@pytest.mark.skipif(sys.platform != "linux", reason="it compares with /proc")
def test_ps_gives_the_groups_that_linux_does():
    from actors.tmux import programs

    assert programs.groups_by_ps(os.getpid()) == programs._groups(os.getpid())
