"""Jobs whose messages come from a template, or carry options."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.files import jobs
from engine.files.export import export
from engine.files.prompts import ReadOptions, from_rows
from engine.files.tables import Table
from engine.job import template
from engine.phrase import BadInput
from tests.support.batch_chat import message

ROWS = {
    "rows.csv": "Code,城市\n00501,北京\n,\n7,{{ code }}\n".encode("gbk"),
    "titled.CSV": "Plants;\r\nCODE ;城市\r\n00501;北京\r\n7;{{ code }}\r\n".encode("utf-8-sig"),
    "rows.tsv": "code\t城市\n00501\t北京\n7\t{{ code }}\n".encode("utf-16"),
    "rows.jsonl": '{"code": "00501", "城市": "北京"}\n\n{"城市": "{{ code }}", "Code": 7}\n'.encode(),
    "rows.yaml": '- {code: 00501, 城市: 北京}\n- {code: 7, 城市: "{{ code }}"}\n'.encode(),
}


def load(tmp_path, text):
    for name, data in ROWS.items():
        (tmp_path / name).write_bytes(data)
    (path := tmp_path / "job.toml").write_text(text, encoding="utf-8")
    return jobs.load(path).job


@pytest.mark.parametrize("name", ROWS)
def test_a_template_is_filled_from_each_row_and_a_cell_is_never_a_template(tmp_path, name):
    job = load(tmp_path, f'template = "{{{{code}}}} in {{{{ 城市 }}}}"\nrows_file = "{name}"')
    assert job.messages == ("00501 in 北京", "7 in {{ code }}") and job.details[0].row == ("00501", "北京")


def test_a_template_may_be_a_file_of_its_own(tmp_path):
    load(tmp_path, "")
    (path := tmp_path / "template.txt").write_bytes(b"Zip:\r\n---\r\n{{ Code }}\r\n")
    assert jobs.load(path, ReadOptions(), tmp_path / "rows.csv").job.messages == ("Zip:\n---\n00501", "Zip:\n---\n7")


@given(*[st.lists(st.sampled_from(["{", "}", "{{ reply }}", '{{ "{{" }}', "a", "\\1"])).map("".join)] * 2)
def test_neither_a_cell_nor_a_reply_is_read_as_a_template(cell, reply):
    (made,) = from_rows("<{{ a }}{{ reply }}{{ a }}>", Table(("a",), ((cell,),))).queue
    assert template.with_reply(made.text, reply) == f"<{cell}{reply}{cell}>"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('template = "{{ town }}"\nrows_file = "rows.csv"', "no column town. The columns are: Code, 城市"),
        ('template = "{{ code }}"', "need each other"),
        ('template = "a"\nrows_file = "gone.csv"', "gone.csv"),
        ('messages = ["a"]\ntemplate = "a"\nrows_file = "rows.csv"', "both messages and template"),
        ('messages = [{ template = "{{ code }}" }]', "may ask only for reply"),
        ('messages = [{ text = "a", template = "b" }]', "exactly one of text and template"),
        ('messages = [{ text = "a", max = 3 }]', "only with until"),
        ('messages = [{ text = "a", until = "b", repeat = 3 }]', "max in place of repeat"),
        ('messages = [{ text = "a", repeat = 10001 }]', "10,?000"),
        ('messages = [{ text = " ", files = ["a.png"] }]', "no text to go with them"),
        ('messages = ["a"]\n[new_chat]\nkeys = "f5"\nsend_text = "/new"', "exactly one of keys"),
    ],
)
def test_a_wrong_job_is_refused_with_the_cause(tmp_path, text, reason):
    with pytest.raises(BadInput, match=reason):
        load(tmp_path, text)


def test_a_saved_job_keeps_every_option_and_a_prompt_file_refuses_to_lose_one(tmp_path):
    job = load(
        tmp_path,
        """replies_file = "out/replies.xlsx"
        start_at = 02:30:00
        messages = ["{{ plain }}", { text = "a", files = 'pics\\a.png', repeat = 2 },
          { template = "b {{ reply }}", until = "好", max = 3 }]
        timing = { gap_s = 5, per_hour = 40 }
        new_chat = { click_text = "New chat", confirm_text = "Yes" }""",
    )
    assert job.queue == (
        message("{{ plain }}"),
        message("a", files=(str(tmp_path / "pics/a.png"),), repeat=2),
        message("b {{ reply }}", is_template=True, until="好", max=3),
    )
    assert (job.start_at, job.replies_file) == ("02:30:00", str(tmp_path / "out/replies.xlsx"))
    assert load(tmp_path, jobs.dumps(job)) == job
    with pytest.raises(BadInput, match="Message 2 has options"):
        export(job, ".md")
