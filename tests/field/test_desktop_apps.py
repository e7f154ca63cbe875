"""The tools and contracts on LibreOffice Calc, Mousepad, FeatherPad and xterm, on an empty private desktop."""

import json
import shutil
from contextlib import ExitStack

import psutil
import pytest
import yaml
from openpyxl import load_workbook

from tests.field.launching import launched
from tests.support.agent import Agent, code_of
from tests.support.cases import EXAMPLES, run_cases
from tests.support.product import command
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(400)


@pytest.fixture
def desktop(monkeypatch, tmp_path):
    """Gives the variables that put a program on it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    assert command("desktop", "start", "apps", "--size", "1280x800").returncode == 0
    env = json.loads(command("desktop", "list", "--json").stdout)["env"]
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    yield env | {"NO_AT_BRIDGE": "0", "GSETTINGS_BACKEND": "memory"}
    command("desktop", "end", "apps")


@pytest.fixture
def open_window(desktop, tmp_path):
    """open_window(title, *command) gives an Agent, once a window has that title."""
    with ExitStack() as stack:

        def open_window(title, *program, **env):
            stack.enter_context(launched(program, tmp_path, desktop | env))
            agent = stack.enter_context(Agent())
            eventually(lambda: agent.does("windows", title=title)["windows"], title, limit=120)
            return agent

        yield open_window


def named(agent, name, **request):
    def found():
        return [each for each in agent.does("read", **request)["elements"] if each["name"] == name]

    return eventually(found, name)[0]


def operate(agent, action, **request):
    return agent.does("operate", action=action, **request)


def test_a_table_is_typed_into_calc_summed_and_saved(open_window, tmp_path, shot):
    agent = open_window("LibreOffice Calc", "soffice", "--calc", "--norestore", "--nologo")
    named(agent, "Bold", window="Calc")
    if agent.does("windows", title="Tip of the Day")["windows"]:
        operate(agent, "key_tap", keyboard={"keys": "Escape"}, window="Tip of the Day")
    operate(agent, "type", window="Calc", text="Plant\tCount\n蕨类 Fern é\t3\nOak!?\t4\nTotal\t=SUM(B2:B3)\n")
    assert "蕨类 Fern é\t3\nOak!?\t4\nTotal\t7" in agent.does("read", window="Calc")["text"]
    operate(agent, "click", target={"ref": named(agent, "B4")["ref"]})
    assert operate(agent, "click", target={"type": "button", "text": "Bold"})["resolved_target"]["type"] == "button"
    assert "name: Bold" in command("contract", "inspect", "Calc").stdout
    steps = [
        {"tool": "operate", "action": "hotkey", "keyboard": {"keys": "ctrl+s"}, "window": "Calc"},
        {"tool": "wait", "text": "Name", "window": "Save"},
        {"tool": "operate", "action": "type", "text": f"{tmp_path}/plants.xlsx\n", "window": "Save"},
        {"tool": "wait", "text": "Use Excel", "window": "Confirm File Format"},
        {"tool": "operate", "action": "key_tap", "keyboard": {"keys": "Return"}, "window": "Confirm File Format"},
        {"tool": "wait", "text": "Total", "window": "plants.xlsx"},
    ]
    answer = agent.call("batch", steps=steps)
    shot("apps/calc")
    assert answer["ok"], answer
    sheet = load_workbook(tmp_path / "plants.xlsx", data_only=True).active
    assert list(sheet.values) == [("Plant", "Count"), ("蕨类 Fern é", 3), ("Oak!?", 4), ("Total", 7)]
    assert sheet["B4"].font.bold and not sheet["B3"].font.bold
    assert psutil.Process(agent.does("windows")["windows"][0]["pid"]).memory_info().rss < 500 * 2**20


def test_commands_are_typed_and_pasted_into_xterm(open_window, tmp_path):
    agent, made = open_window("xterm", "xterm", "-e", "bash", "--norc", LC_ALL="C.UTF-8"), tmp_path / "home/made"
    line = "Hi, {A|b} ~!@#$%^&*()_+<>? 你好世界再见，这些字多过了空闲的键，所以每个键都得用上好几次才行 Привет"
    operate(agent, "type", window="xterm", text=f"echo '{line}' > made\n")
    operate(agent, "paste_text", text="echo Pasted 粘贴 >> made; echo ")
    operate(agent, "key_tap", keyboard={"keys": ["H", "i", "plus", "space", ">", ">", *"made", "KP_Enter"]})
    eventually(lambda: made.exists() and made.read_text() == f"{line}\nPasted 粘贴\nHi+\n", made.read_text)


@pytest.mark.parametrize("tree", [pytest.param(True, marks=pytest.mark.full), False])
def test_a_caption_leads_to_its_field_with_or_without_a_tree(open_window, tree):
    agent = open_window("Mousepad", "mousepad", "--disable-server", NO_AT_BRIDGE=str(int(not tree)))
    operate(agent, "hotkey", keyboard={"keys": "ctrl+r"}, window="Mousepad")
    agent.does("wait", text="Search for", window="Find and Replace")
    for caption, text in (("Search for", "fern"), ("Replace with", "oak")):
        answer = operate(agent, "paste_text", target={"text": caption}, text=text, window="Find and Replace")
        assert answer["resolved_target"]["source"] == ("accessibility" if tree else "ocr")
    for text in ("fern", "oak"):
        agent.does("wait", text=text, exact=True, window="Find and Replace")


def test_a_field_in_a_tab_is_found_and_a_failed_batch_lets_go_of_its_keys(open_window):
    agent = open_window("Mousepad", "mousepad", "--disable-server")
    operate(agent, "hotkey", keyboard={"keys": "ctrl+n"}, window="Mousepad")
    agent.does("wait", text="Untitled 2", window="Mousepad")
    shift = {"keyboard": {"keys": "shift"}}
    steps = [{"action": "key_down", **shift}, {"tool": "wait", "text": "Never", "timeout_ms": 1}]
    assert agent.call("batch", steps=[*steps, {"action": "key_up", **shift}])["failed_step"] == 2
    operate(agent, "type", text="fern1", window="Mousepad")
    eventually(lambda: "fern1" in [each.get("value") for each in agent.does("read")["elements"]])


def test_a_menu_is_meant_before_what_it_covers_and_an_icon_is_found_by_its_picture(open_window, tmp_path):
    agent = open_window("FeatherPad", "featherpad", "--standalone")
    new = named(agent, "New", window="FeatherPad")
    region = {"x": new["x"] - 12, "y": new["y"] - 12, "width": 24, "height": 24}
    icon = agent.does("screenshot", region=region, save_path=str(tmp_path / "icon"))["path"]
    operate(agent, "type", text="unsaved", window="FeatherPad")
    operate(agent, "click", target={"text": "File"}, window="FeatherPad")
    named(agent, "Save As")
    for covered in ({"type": "button", "text": "Undo"}, {"ref": new["ref"]}):
        assert code_of(agent.call("operate", action="click", target=covered)) == "TARGET_NOT_FOUND"
    operate(agent, "click", target={"type": "button", "text": "Save"})
    dialog = eventually(lambda: agent.does("windows", title="Save as")["windows"])[0]
    operate(agent, "key_tap", keyboard={"keys": "Escape"}, window=dialog["id"])
    eventually(lambda: len(agent.does("windows")["windows"]) == 1)
    assert operate(agent, "click", target={"image": icon})["resolved_target"]["x"] == new["x"]
    eventually(lambda: [each["type"] for each in agent.does("read")["elements"]].count("TabItem") == 2)


@pytest.mark.parametrize(
    ("app", "wrong", "complaint"),
    [
        ("mousepad", {"fileExists": "work/other.txt"}, 'fileExists "'),
        ("featherpad", {"ocrText": "saved"}, 'The nearest text is "Status: not saved"'),
    ],
)
def test_three_cases_pass_and_one_fails_for_its_own_reason(desktop, tmp_path, app, wrong, complaint):
    folder = shutil.copytree(EXAMPLES.with_name("editors") / app, tmp_path / "cases")
    case = yaml.safe_load((folder / "save.yml").read_text(encoding="utf-8"))
    case["steps"][-1] |= {"assert": wrong, "timeoutMs": 2000}
    (folder / "wrong.yml").write_text(yaml.safe_dump(case), encoding="utf-8")
    result = run_cases(folder, limit=380)
    *good, bad = result.cases
    assert [(each["error"], each["drift"]) for each in good] == [(None, False)] * 3
    assert bad["error"]["layer"] == "AssertError" and complaint in bad["error"]["message"]
    assert not (folder / "work").exists()


@pytest.mark.full
def test_a_draft_names_fields_that_have_no_name(open_window, tmp_path):
    agent = open_window("Mousepad", "mousepad", "--disable-server")
    operate(agent, "hotkey", keyboard={"keys": "ctrl+r"}, window="Mousepad")
    agent.does("wait", text="Search for", window="Find and Replace")
    dialog, main = (yaml.safe_load(command("contract", "inspect", title).stdout) for title in ("Replace", "Untitled"))
    assert dialog["controls"]["replace_with_edit"]["uia"] == {"name": "Replace with:", "controlType": "Edit"}
    assert main["controls"]["edit"]["uia"] == {"controlType": "Edit", "occurrence": 1}
