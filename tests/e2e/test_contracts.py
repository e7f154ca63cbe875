"""UI contracts, against Chromium, a GTK dialog and VS Code."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest
import yaml
from PIL import Image

from tests.support import screen
from tests.support.accessible import CHROMIUM_FLAG, GtkApp
from tests.support.agent import Agent, code_of, page, received
from tests.support.cases import EXAMPLES, run_cases, write
from tests.support.product import command
from tests.support.vscode import vs_code
from tests.support.waiting import eventually

ORDERS, SEND = EXAMPLES / "orders.html", EXAMPLES / "send.yml"
pytestmark = pytest.mark.usefixtures("accessible")


@pytest.fixture
def keep(request):
    """Keep a run's report beside the screenshots, if --shots asks for them."""

    def keep(run, name):
        if folder := request.config.getoption("--shots"):
            shutil.copytree(Path(run.last["report"]).parent, Path(folder) / "contracts" / name, dirs_exist_ok=True)

    return keep


@pytest.fixture
def greeter(tmp_path):
    """The GTK dialog, with `case` to write a case that launches it."""
    app = GtkApp(tmp_path)
    controls = {
        "name": {"uia": {"automationId": "name_box", "controlType": "edit"}},
        "greet": {"uia": {"path": "Window/Actions/Greet"}},
        "status": {"uia": {"automationId": "status"}},
        "cancel": {"ocr": {"text": "取消"}},
        "gone": {"uia": {"automationId": "gone"}, "ocr": {"text": "Greets"}},
        **{
            name.lower(): {"uia": {"name": name, "controlType": "Button"}}
            for name in ("Crash", "Freeze", "Locked", "Later")
        },
        **{name.lower(): {"uia": {"name": name}} for name in ("File", "Export")},
        "any": {
            "uia": {"controlType": "Button"},
            "ocr": {"text": "Greet"},
            "fallbackCoords": {"offsetX": 9, "offsetY": 9},
        },
    }
    controls["locked"]["fallbackCoords"] = {"offsetX": 50, "offsetY": 50}
    write(
        tmp_path / "greeter.json",
        contractVersion="1.0.0",
        app={"name": "Greeter", "processNames": ["Python3.exe"], "logFile": "gtk.log"},
        windows={"main": {"titleContains": "greeter", "className": "gtk_app.py"}},
        controls={id: {"windowId": "main", **control} for id, control in controls.items()},
        assertions={"greeted": {"logPattern": "clicked.*Greet", "windowTitleContains": "greeted", "ocrText": "你好"}},
    )

    def case(name, *steps, **more):
        content = {"contract": "greeter.json", "launch": app.command, "timeoutMs": 1500, "steps": steps} | more
        return write(tmp_path / f"{name}.json", **{key: value for key, value in content.items() if value})

    app.case = case
    return app


@pytest.mark.timeout(900)
def test_a_case_passes_run_after_run_and_sends_once_each_time(size):
    runs = size(5, 100)
    with page(ORDERS, CHROMIUM_FLAG) as server:
        run = run_cases(*[SEND] * runs, limit=850)
        assert (run.exit, run.last["ok"], run.last["error"], run.last["passed"]) == (0, True, None, runs)
        assert [each["name"] for each in received(server, "sent", runs)] == ["张三"] * runs
    seen = [(step["source"], step["how"], step["drift"], step["read"], step["notes"]) for step in run.steps]
    hows = (("mouse", None), ("invoke", None), (None, "Sent to 张三"))
    assert seen == [("accessibility", how, False, read, []) for how, read in hows] * runs


@pytest.mark.full
def test_it_keeps_passing_as_the_button_loses_its_id_and_then_its_label(keep):
    with Agent() as agent:
        agent.does("wait", ms=0)  # One supervisor for all three
        for without, source in (("", "accessibility"), ("id", "ocr"), ("id,label", "coordinates")):
            with page(ORDERS, CHROMIUM_FLAG, query=f"?without={without}") as server:
                run = run_cases(SEND)
                keep(run, source)
                assert run.exit == 0 and len(received(server, "sent")) == 1
            step = run.steps[1]
            assert (step["source"], step["drift"], run.last["drifted"]) == (source, bool(without), bool(without))
    assert [each["found"] for each in step["attempts"]] == [False, False, True] and step["window"]["frame"]["width"]
    picture, frame = np.array(Image.open(step["pictures"]["before"]).convert("RGB")), step["window"]["frame"]
    assert picture[step["at"]["y"] - frame["y"], step["at"]["x"] - frame["x"] + 10].tolist() == [240, 30, 120]


def test_with_no_contract_and_no_tree_a_case_goes_by_title_and_text(tmp_path):
    steps = [
        {"type": "Full name", "text": "Someone", "assert": {"ocrText": "Someone"}},
        {"type": "Someone", "text": "Ada", "read": "Ada"},
        {"type": "Ada", "text": " Lovelace", "append": True, "assert": {"ocrText": "Ada Lovelace"}},
        {"click": "Send order", "assert": {"ocrText": "Sent to Ada Lovelace"}},
        {"scroll": "Oolong", "assert": {"ocrText": "龙井茶"}},
        {"double_click": "龙井茶", "assert": [{"ocrText": "Chose 龙井茶"}, {"windowTitleContains": "Orders"}]},
    ]
    with page(ORDERS) as server:
        run = run_cases(write(tmp_path / "plain.json", window="Orders", steps=steps))
        assert run.exit == 0 and [each["name"] for each in received(server, "sent")] == ["Ada Lovelace"]
    assert run.cases[0]["best_effort"] and not run.cases[0]["drift"] and run.steps[1]["read"] == "Ada"


def test_a_control_that_is_scrolled_away_gets_no_blind_click_and_a_caption_leads_to_its_field(tmp_path):
    controls = {
        "last": {"uia": {"automationId": "last"}, "fallbackCoords": {"offsetX": 412, "offsetY": 96}},
        "name": {"ocr": {"text": "Customer"}},
        "box": {"uia": {"automationId": "name_box"}},
    }
    controls = {id: {"windowId": "main", **control} for id, control in controls.items()}
    windows = {"main": {"titleContains": "Orders"}}
    write(tmp_path / "app.json", contractVersion="1.0.0", app={"name": "Orders"}, windows=windows, controls=controls)
    steps = [{"type": "name", "text": text, "read": "box"} for text in ("Ada", "Bob")]
    steps += [{"double_click": "last", "assert": {"ocrText": "Chose"}, "timeoutMs": 500}]
    with page(ORDERS, CHROMIUM_FLAG) as server:
        run = run_cases(write(tmp_path / "case.json", contract="app.json", steps=steps))
        assert "out of sight" in run.last["error"]["message"] and not server.of("sent")
    assert [step["read"] for step in run.steps] == ["Ada", "Bob", None]


def test_a_gtk_app_is_launched_worked_through_its_tree_and_ended(greeter):
    screen.copy("the user's own")
    case = greeter.case(
        "greet",
        {"assert": {"logPattern": "shown", "fileExists": "gtk.log"}},
        {"type": "name", "text": "张三", "read": "name"},
        {"click": "greet", "assert": "greeted", "read": "status"},
        {"type": "name", "text": "李四", "mouse": True, "assert": {"logPattern": '"李四"'}},
        {"hotkey": "ctrl+a", "assert": {"clipboardContains": "user's own"}},
        {"hotkey": ["ctrl", "c"], "assert": {"clipboardContains": "李四"}},
        {"click": "cancel", "assert": {"logPattern": "取消"}},
        {"type": "name", "text": "光", "append": True, "assert": {"logPattern": '"李四光"'}},
        {"click": "file", "assert": {"ocrText": "Export"}},
        {"click": "export", "assert": {"logPattern": "chose"}},
    )
    run = run_cases(case)
    assert run.exit == 0 and greeter.events.count(["clicked", "Greet"]) == 1
    assert [step["how"] for step in run.steps[:7]] == [None, "value", "invoke", "mouse", "keys", "keys", "mouse"]
    assert [step["read"] for step in run.steps[1:3]] == ["张三", "你好 张三"]
    assert [step["number"] for step in run.steps if "held before" in str(step["notes"])] == [5]
    assert not psutil.pid_exists(run.steps[0]["window"]["pid"])


def test_each_layer_of_failure_is_told_apart_and_leaves_its_evidence(greeter, tmp_path, keep):
    never = {"assert": {"logPattern": "never"}}
    cases = {
        greeter.case("locate", {"click": "gone", **never}): ("LocateError", 'No element has automationId "gone"'),
        greeter.case("act", {"click": "locked", **never}): ("ActError", "disabled"),
        greeter.case("assert <b>", {"click": "greet", "assert": "greeted"}, {"click": "cancel", "assert": "greeted"}): (
            "AssertError",
            "(1 added)",
        ),
        greeter.case("died", {"click": "crash", **never}): ("AppError", "exit code 7"),
        greeter.case("hung", {"click": "freeze", **never}): ("AppError", "hung"),
        greeter.case("caption", {"type": {"text": "Nobody yet"}, "text": "x", **never}): ("ActError", "No caret"),
        greeter.case("button", {"type": "greet", "text": "x", **never}): ("ActError", "takes no text"),
        greeter.case("twins", {"click": "any", **never}): ("LocateError", "elements have"),
        greeter.case("late", {"click": "later", "assert": {"logPattern": "Later"}}): ("AppError", "exit code 8"),
        greeter.case("absent", never, launch="no-such-program --now"): ("AppError", "did not start"),
        greeter.case("unlaunched", never, launch=None): ("LocateError", "No window matches"),
    }
    run = run_cases(*cases, "--evidence", tmp_path / "out", "--junit", tmp_path / "junit.xml")
    keep(run, "layers")
    for case, (layer, reason) in zip(run.cases, cases.values(), strict=True):
        assert case["error"]["layer"] == layer and reason in case["error"]["message"], case
    assert (run.exit, run.last["ok"], run.last["error"]) == (1, False, run.cases[0]["error"])
    assert [event[1] for event in greeter.events if event[1:]] == ["Greet", "取消", "Crash", "Freeze", "Later"]

    kept = {path.name: path for path in Path(run.cases[2]["evidence"]).iterdir()}
    assert {"step-2-before.png", "step-2-after.png", "step-2.json"} < set(kept)
    assert "Greet all" in kept["ocr.txt"].read_text() and "取消" in kept["log-tail.txt"].read_text()
    assert json.loads(kept["windows.json"].read_text())["windows"][0]["process"] == ["python3"]
    trace = command("trace", kept["steps.trace"]).stdout
    assert "2/2: click cancel" in trace and "(1 added)" in trace and "locked" not in trace
    attempts = json.loads((Path(run.cases[0]["evidence"]) / "step-1.json").read_text())["step"]["attempts"]
    assert [(each["source"], each["found"]) for each in attempts] == [("accessibility", False), ("ocr", False)]
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["11", "7", "4"]
    assert "assert &lt;b&gt;" in (tmp_path / "out/report.html").read_text()

    before, case = greeter.events, next(iter(cases))
    assert run_cases("--junit", case, case).exit == 2 and json.loads(case.read_text())
    run = run_cases(next(iter(cases)), greeter.case("unproved", {"click": "greet"}))
    assert (run.exit, run.last["error"]["layer"], run.steps, greeter.events) == (2, "CliError", [], before)


def test_only_the_right_window_is_touched_and_a_closed_one_is_the_apps_failure(greeter, tmp_path):
    (tmp_path / "other").mkdir()
    other, greet = GtkApp(tmp_path / "other"), {"click": "greet", "assert": {"windowTitleContains": "greeted"}}
    with other.shown(), Agent() as agent:
        agent.does("wait", ms=0)
        assert run_cases(greeter.case("launched", greet)).exit == 0
        greeter.log.unlink()
        with greeter.shown():
            assert "2 windows match" in run_cases(greeter.case("two", greet, launch=None)).last["error"]["message"]
        assert other.events == greeter.events == [["shown"]]
        error = run_cases(greeter.case("closed", {"hotkey": "esc", "assert": "greeted"}, launch=None)).last["error"]
        assert error["layer"] == "AppError" and ("ended" in error["message"] or "closed" in error["message"])


def test_stop_ends_the_suite_and_the_app_that_it_launched(greeter, start, tmp_path):
    case = greeter.case("slow", {"click": "greet", "assert": {"logPattern": "never"}}, timeoutMs=600_000)
    product = start("contract", "run", case, case, "--json", "--junit", tmp_path / "junit.xml")
    greeter.gets("clicked", "Greet")
    assert (
        code_of(json.loads(command("tool", "operate", '{"action": "hotkey", "keyboard": {"keys": "a"}}').stdout))
        == "BUSY"
    )
    assert command("stop").returncode == 0 and product.exit_code() == 3
    assert (code_of(product.events[-1]), product.events[-1]["skipped"]) == ("STOPPED", 1)
    assert 'skipped="1"' in (tmp_path / "junit.xml").read_text()
    product.leaves_nothing()


def test_a_drafted_contract_is_sound_and_an_agent_can_work_by_it(greeter, tmp_path):
    draft = tmp_path / "draft.yml"
    with greeter.shown(), Agent() as agent:
        agent.does("wait", ms=0)
        assert "Greeter\tgtk_app.py\tpython3" in command("contract", "inspect").stdout
        assert command("contract", "inspect", "greeter", "-o", draft).returncode == 0
        assert command("contract", "inspect", "greeter", "-o", draft).returncode == 2
        controls = agent.does("contract_controls", contract=str(draft))["controls"]
        assert controls == yaml.safe_load(draft.read_text(encoding="utf-8"))["controls"]
        assert (controls["greet_button"]["uia"], controls["greet_button"]["ocr"]) == (
            {"automationId": "greet_button"},
            {"text": "Greet"},
        )
        assert (
            agent.does("contract_act", contract=str(draft), type="name_box", text="No", read="name_box")["read"] == "No"
        )
        refused = agent.call("contract_act", contract=str(draft), click="取消_button")
        assert code_of(refused) == "INVALID_REQUEST" and ["clicked", "取消"] not in greeter.events
        check = {"assert": {"windowTitleContains": "never"}, "timeoutMs": 0}
        assert (
            agent.call("contract_act", contract=str(draft), click="取消_button", **check)["error"]["layer"]
            == "AssertError"
        )
        greeter.gets("clicked", "取消")


@pytest.mark.full
def test_a_file_is_made_and_saved_in_vs_code(tmp_path, keep):
    controls = {
        "explorer": {"uia": {"automationId": "workbench.view.explorer"}},
        "file_menu": {"uia": {"name": "File", "controlType": "MenuItem"}},
        "new_file": {"ocr": {"text": "New Text File"}},
        "editor": {"fallbackCoords": {"offsetX": 700, "offsetY": 90}},
        "ok": {"uia": {"name": "OK", "controlType": "Button"}},
    }
    write(
        tmp_path / "code.json",
        contractVersion="1.0.0",
        app={"name": "VS Code", "processNames": ["chromium"]},
        windows={"main": {"titleContains": "code-server"}},
        controls={id: {"windowId": "main", **control} for id, control in controls.items()},
    )
    steps = [
        {"read": "explorer"},
        {"click": "file_menu", "assert": {"ocrText": "New Text File"}},
        {"click": "new_file", "assert": {"windowTitleContains": "Untitled-1"}},
        {"type": "editor", "text": "notes", "assert": {"windowTitleContains": "notes"}},
        {"hotkey": "ctrl+s", "assert": {"ocrText": "Show Local"}},
        {"click": "ok", "assert": {"fileExists": "project/notes"}},
    ]
    with vs_code(tmp_path, CHROMIUM_FLAG) as folder:
        run = run_cases(write(tmp_path / "save.json", contract="code.json", timeoutMs=15_000, steps=steps))
        keep(run, "vscode")
        assert run.exit == 0
        eventually(lambda: (folder / "notes").read_text() == "notes")
    sources = ["accessibility", "accessibility", "ocr", "coordinates", None, "accessibility"]
    assert [step["source"] for step in run.steps] == sources and not run.cases[0]["drift"]
