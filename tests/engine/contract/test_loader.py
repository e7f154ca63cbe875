"""Reading contracts and cases."""

import json
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import patterns
from engine.contract import draft
from engine.contract.loader import load
from engine.contract.schemas import schema_of
from engine.geometry import Rect, Window
from engine.locating.elements import Element
from engine.locating.matching import Match

ROOT = Path(__file__).parents[3]
CONTRACT = """\
contractVersion: 1.0.0
app: {name: 订单, logFile: logs\\app.log}
windows:
  main: {titleContains: Orders}
controls:
  send:
    windowId: main
    ocr:
      text: 发送
  spot: {windowId: main, fallbackCoords: {offsetX: 1, offsetY: 2}}
assertions:
  sent: {logPattern: 'sent \\d+'}
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "app.yml").write_text(CONTRACT, encoding="utf-8")

    def read(content, name="file.yml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(tmp_path / name)

    return read


@pytest.mark.parametrize("text", ["No", "on", "007", "1.10", "12:30", "0x1F", "2026-01-02", "1e3", "=", "1_000"])
def test_a_scalar_is_the_text_that_was_written(read, text):
    assert read(CONTRACT.replace("发送", text)).contract.controls["send"].ocr.text == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, encoding):
    saved = f"---\n\n{CONTRACT}\n---\n".replace("windowId", "WINDOW_ID").replace("\n", " \r\n").encode(encoding)
    assert read(saved).contract == read(CONTRACT).contract is not None


def test_json_may_have_tabs_nulls_and_halved_emoji_and_keeps_its_lines(read):
    document = yaml.safe_load(CONTRACT.replace("发送", "好🙂")) | {"assertions": None}
    text = json.dumps(document, indent="\t")
    assert read(text, "a.json").contract.controls["send"].ocr.text == "好🙂"
    (mistake,) = read(text.replace('"ocr"', '"orc"'), "a.json").mistakes
    assert '"ocr"' in text.splitlines()[mistake.line - 1] and mistake.fix == "Did you mean ocr?"


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("1.0.0", "1.0", 1, 'Write all three numbers: "1.0.0"'),
        ("1.0.0", "1.10", 1, '"1.10.0"'),
        ("  spot:", "  send:", 10, "given twice. The first is on line 6"),
        ("logs\\app.log", '"C:\\new\\table.log"', 2, "\\n in double quotes has become a control character"),
        ("logs\\app.log", '"C:\\Users\\me.log"', 2, "'single quotes'"),
        ("'sent \\d+'", '"\\bsent"', 12, "\\b in double quotes"),
        ("'sent \\d+'", "'sent (('", 12, "not a valid regular expression"),
        ("'sent \\d+'", "'(a{9999}){9999}'", 12, "counts come to over"),
        ("'sent \\d+'", "'[OK] [Ss]ent'", 12, "write '\\[OK\\]'"),
        ("发送", "[OK]", 9, "in quotes"),
        ("发送", "#1", 9, "has no value"),
        ("发送", "Issue #12", 9, 'warning: "#12" is a comment'),
        ("发送", "Name: ", 9, "in quotes"),
        ("发送", "*required", 9, "No anchor"),
        ("发送", "!!python/name:os.system ok", 9, "is not allowed"),
        ("发送", "'open", 9, "quote is not closed"),
        ("      text", "\ttext", 9, "spaces, not tabs"),
        ("    windowId: main", "    windowId: mian", 7, "Did you mean main?"),
        ("    windowId: main\n", "", 6, "lacks windowId"),
        ("{titleContains: Orders}", "{description: x}", 4, "titleContains, titleRegex, className"),
        ("ocr:\n      text: 发送", "uia: {controlType: Buton}", 8, "Did you mean Button?"),
        ("发送", "x\n      occurrence: 0", 10, "from 1"),
        ("offsetX: 1,", "offsetX: 1.5,", 10, "whole number"),
        ("app:", "formatVersion: 2\nother:", 2, "newer holdcue"),
        ("app:", "x-deep: " + "[" * 5000 + "\napp:", 2, "20 levels"),
        ("app:", "x-long: " + "x" * 2**21 + "\napp:", 1, "2 MB"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_mistake_has_its_line_and_its_fix(read, old, new, line, said):
    (mistake,) = read(CONTRACT.replace(old, new)).mistakes
    assert mistake.line == line and said in str(mistake)


def test_aliases_and_merges_work_but_a_bomb_is_refused(read):
    merged = "x-in: &in {windowId: main}\n" + CONTRACT.replace("    windowId: main", "    <<: *in")
    assert read(merged).contract == read(CONTRACT).contract
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
    assert "aliases expanded" in read(bomb).mistakes[0].message


def test_every_mistake_of_a_case_and_its_contract_is_reported_at_once(read, tmp_path):
    (tmp_path / "app.yml").write_text(CONTRACT.replace("1.0.0", "2").replace("logFile", "description"), "utf-8")
    loaded = read("""\
contract: app.yml
launch: app "open
steps:
  - click: send
  - click: sned
    assert: sent
  - click: spot
    read: send
  - type: send
    hotkey: ctrl+entr
    assert: [nothing, {}]
  - read: send
    delta: many
  - click: send
    assert: []
""")
    said = [(Path(each.file).name, each.line, each.message) for each in loaded.mistakes]
    expected = [(2, "quote"), (4, "Nothing would show"), (5, "no control"), (6, "no log"), (7, "only coordinates")]
    expected += [(9, "both"), (9, "nothing to type"), (10, "cannot be pressed"), (11, "too little")]
    expected += [(11, "no assertion"), (13, "cannot be"), (13, "only with scroll"), (14, "Nothing would show")]
    assert loaded.plan is None and said.pop()[:2] == ("app.yml", 1)
    assert all(line == at and part in text for (_, at, text), (line, part) in zip(said, expected, strict=True)), said


def test_a_plan_takes_each_path_from_the_file_that_names_it(read, tmp_path):
    (tmp_path / "cases").mkdir()
    case = "contract: ..\\app.yml\nlaunch: '\"C:\\My App\\a.exe\" -v'\nsteps:\n"
    case += "- {hotkey: Ctrl+S, assert: [sent, {fileExists: out.txt}, {logPattern: x, logFile: own.log}]}\n"
    plan = read(case, "cases/a.yml").plan
    named, file, own = (proof.assertion for proof in plan.steps[0].proofs)
    paths = [Path(each).resolve() for each in (named.log_file, file.file_exists, own.log_file)]
    assert paths == [(tmp_path / each).resolve() for each in ("logs/app.log", "cases/out.txt", "cases/own.log")]
    assert (plan.launch, plan.steps[0].keys, plan.best_effort) == (("C:\\My App\\a.exe", "-v"), ("ctrl", "s"), False)
    assert read(case + "logFile: b.log", "cases/a.yml").plan.steps[0].proofs[0].assertion.log_file.endswith("b.log")


def test_a_hotkey_goes_to_its_own_window_and_not_to_that_of_what_it_reads(read, tmp_path):
    two = CONTRACT.replace("windows:", "windows:\n  other: {className: x}")
    (tmp_path / "app.yml").write_text(two, encoding="utf-8")
    case = "contract: app.yml\nsteps:\n- {hotkey: ctrl+o, read: send}\n"
    assert "which window" in read(case).mistakes[0].message
    assert read(f"{case}window: other").plan.steps[0].place.name == "other"


def test_a_case_with_no_contract_needs_a_window(read):
    steps = "steps:\n- {click: Save, assert: {ocrText: Saved}}\n"
    assert "which window" in read(steps).mistakes[0].message and read(f"window: Notes\n{steps}").plan.best_effort
    assert "no file" in read(f"contract: lost.yml\n{steps}").mistakes[0].message


def test_a_pattern_may_be_dotnets_and_cannot_hang():
    assert patterns.is_in(r"id=(?<id>\d+)", "id=4")
    with pytest.raises(patterns.TooSlow):
        patterns.is_in(r"^(a|aa)+\1$", "a" * 80 + "!")


KEYS = "steps contract window click type text hotkey read assert scroll delta launch ocrText logPattern windowId"
KEYS += " contractVersion app name windows controls main send spot sent uia ocr titleRegex app.yml 1.0.0 a 1"
WORDS = st.sampled_from([*KEYS.split(), "", None])
TREES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3))


@settings(max_examples=2 * settings.default.max_examples)
@given(st.data())
def test_whatever_is_put_in_a_file_gives_a_result_or_a_mistake(tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp()
    contract = yaml.safe_load(CONTRACT)
    case = {"contract": "app.yml", "steps": [{"click": "send", "assert": "sent"}, {"hotkey": "a", "read": "send"}]}
    tables = [case, *case["steps"], contract, contract["windows"], *contract["controls"].values()]
    table = data.draw(st.sampled_from(tables))
    table[data.draw(st.sampled_from(list(table)) | WORDS)] = data.draw(TREES)
    for name, document in (("app.yml", contract), ("case.yml", case)):
        (folder / name).write_text(yaml.safe_dump(document, sort_keys=False), encoding="utf-8")
    loaded = load(folder / "case.yml")
    assert bool(loaded.errors) != bool(loaded.plan)


@pytest.mark.skipif(sys.platform == "win32", reason="jsonschema does not load under Wine 8")
@pytest.mark.parametrize(("kind", "example"), [("contract", "app.yml"), ("case", "send.yml")])
def test_the_published_schemas_are_current_and_judge_the_examples(kind, example):
    import jsonschema

    schema = json.loads((ROOT / f"docs/schemas/{kind}.json").read_text(encoding="utf-8"))
    assert schema == schema_of(kind), f"holdcue contract schema {kind} > docs/schemas/{kind}.json"
    document = yaml.safe_load((path := ROOT / "configs/contracts" / example).read_text(encoding="utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    wrong = {"windows": {"main": {}}} if kind == "contract" else {"steps": [{"click": "a"}]}
    assert validator.is_valid(document) and not validator.is_valid(document | wrong) and not load(path).mistakes


def test_a_draft_tells_twins_apart_and_reads_back(read):
    window = Window(1, 2, "App", "No: #1", Rect(100, 120, 400, 300), Rect(100, 100, 400, 320))
    boxes = [Rect(110, 130 + 40 * row, 60, 20) for row in range(2)]
    lines = [Match("No", box) for box in boxes]
    for elements in ([], [Element("Button", "No", box=box) for box in boxes]):
        contract = draft.draft(window, "app", elements, lines)
        controls = contract.controls.values()
        assert [each.uia and each.uia.occurrence for each in controls] == ([1, 2] if elements else [None, None])
        assert [(each.ocr.occurrence, each.fallback_coords.offset_y) for each in controls] == [(1, 40), (2, 80)]
        assert read(draft.dumps(contract)).contract == contract
