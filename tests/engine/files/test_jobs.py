from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.files import jobs
from engine.geometry import Point, Roi
from engine.job.model import MAX_MESSAGE_CHARS, Hold, Job
from engine.job.target import Target
from engine.phrase import BadInput

JOB = '''messages = ["你好", """two
lines"""]
[target]
roi = { x = -5, y = 2, width = 60, height = 60, shape = "circle" }
input = { x = 300, y = 448 }
send = "ctrl+enter"
[hold]
threshold = 0.1
'''
PARSED = Job(
    ("你好", "two\nlines"),
    Target(Roi(-5, 2, 60, 60, "circle"), Point(300, 448), "ctrl+enter"),
    hold=Hold(threshold=0.1),
)


def load(tmp_path, content):
    path = tmp_path / "job.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return jobs.load(path).job


@pytest.mark.parametrize(
    "saved",
    [
        JOB,
        JOB.encode("utf-8-sig"),
        JOB.replace("\n", "\r\n").encode("gbk"),
        JOB.encode("utf-16"),
        JOB.replace("[target]", "[Target]").replace("roi", "ROI").replace("circle", "Circle"),
        JOB.replace("0.1", '"0.1"'),
    ],
    ids=["clean", "BOM", "GBK and CRLF", "UTF-16", "letter case", "quoted number"],
)
def test_a_job_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert load(tmp_path, saved) == PARSED


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (JOB.replace("threshold", "treshold"), "hold.treshold is unknown. Did you mean threshold?"),
        (JOB.replace("width", "widht"), "target.roi.widht is unknown. Did you mean width?"),
        (JOB + 'messages_file = "a.md"', "belongs at the top"),
        (JOB.replace("0.1", "2"), "hold.threshold is wrong"),
        (JOB.replace("0.1", "nan"), "hold.threshold is wrong"),
        (JOB.replace("circle", "oval"), "Choose from: circle, rect"),
        (JOB.replace("width = 60", "width = 0"), "is empty"),
        (JOB.replace("ctrl+enter", "ctrl+entr"), 'Did you mean "enter"'),
        (JOB.replace("ctrl+enter", "ctrl"), "exactly one key"),
        (JOB.replace("input = { x = 300, y = 448 }", ""), "target is wrong: it lacks input"),
        ('messages = "one"', "messages is wrong"),
        ('messages = ["a\\u0000"]', "Message 1 holds a NUL"),
        (f'messages = ["{"a" * (MAX_MESSAGE_CHARS + 1)}"]', "over the limit"),
        ('messages = ["one"', "not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ('messages_file = "gone.md"', "gone.md: There is no such file"),
        ('messages = ["a"]\nmessages_file = "a.md"', "both"),
        ("version = 2\nnovelty = 1", "newer holdcue"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "bytes",
)
def test_a_broken_job_gets_one_line_that_names_the_cause(tmp_path, content, named):
    with pytest.raises(BadInput) as raised:
        load(tmp_path, content)
    assert named in str(raised.value) and str(tmp_path) in str(raised.value) and "\n" not in str(raised.value)


def test_only_a_near_key_is_suggested(tmp_path):
    for key, said in (("mesages", "Did you mean messages"), ("zebra", "The keys here are: messages, .*target")):
        (path := tmp_path / "job.toml").write_text(f"{key} = 1")
        with pytest.raises(BadInput, match=said):
            jobs.load(path)


def test_a_top_key_under_a_table_is_honoured_with_a_note(tmp_path):
    (path := tmp_path / "job.toml").write_text('[hold]\nrule = "auto"\nguard = false')
    loaded = jobs.load(path)
    assert not loaded.job.guard and "guard belongs at the top" in str(*loaded.notes)


def test_messages_file_is_relative_to_the_job(tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "p.md").write_text("a\n---\nb\n")
    assert load(tmp_path, "messages_file = 'lists\\p.md'").messages == ("a", "b")


@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1).filter(str.strip), max_size=4))
def test_a_saved_job_opens_unchanged(tmp_path, messages):
    job = Job((*messages, '\nquotes """ and \\\n'), PARSED.target, hold=PARSED.hold)
    assert load(tmp_path, jobs.dumps(job)) == job


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[3].glob("configs/*.toml")), ids=lambda path: path.name)
def test_the_examples_load(path):
    job = jobs.load(path).job
    assert job.messages and job.target


def test_auto_needs_only_the_input_point_and_a_job_with_no_rule_is_told_of_it(tmp_path):
    (path := tmp_path / "job.toml").write_text('messages = ["a"]\n[target]\ninput = {x=1, y=2}\n[Hold]\nRule = "auto"')
    loaded = jobs.load(path)
    assert (loaded.job.target.send, loaded.job.target.roi, loaded.notes) == ("enter", None, ())
    path.write_text('messages = ["a"]')
    assert jobs.load(path).job.hold.rule == "change" and '"auto"' in str(jobs.load(path).notes[0])
    for target, complaint in (
        ("input = {x=1, y=2}", 'needs a watched region.*"auto"'),
        ('send = "enter"', "lacks input"),
    ):
        path.write_text(f'messages = ["a"]\n[target]\n{target}')
        with pytest.raises(BadInput, match=complaint):
            jobs.load(path)


def test_marks_for_auto_are_not_saved_under_a_rule_that_would_refuse_them(tmp_path):
    (path := tmp_path / "job.toml").write_text(jobs.dumps(Job(("one",), Target(input=Point(1, 2)))), encoding="utf-8")
    assert jobs.load(path).job == Job(("one",))
