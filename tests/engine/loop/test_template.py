"""Template A, as people and models write it."""

import json
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.agent.log_store import LogStore
from engine.loop.markdown import parse, render
from engine.loop.template import Field, Template, faults_of_request, faults_of_response
from tools.loop import authoring

REQUEST = """\
## Template A3 — Plan-and-Execute Cycle

---
#### 📈 CYCLE 3 CONTEXT (by the executor)

[🔢 CYCLE_NUMBER] 3
[🗺️ PREVIOUS GOAL (Cycle 2)] Read a[0]
[✅ PREVIOUS OUTCOME (Cycle 2)] The log said:
[ERROR] no such file
[x] checked
[the docs](https://example.invalid)
---
```
[NEXT GOAL] not this one
```
[🎯 NEXT GOAL (Cycle 3)] Mend it
[🧪 RISK BUDGET] low
---
#### 📞 EXECUTOR ➡️ PLANNER QUESTIONS / REQUESTS (optional)
[❓ PLAN] Which file?
---
#### Team notes
Keep these.
"""
RESPONSE = """\
#### 📝 PLANNER RESPONSE FOR CYCLE 3 (by the planner)

1.  **ANALYSIS & JUSTIFICATION:** ⟦why⟧
2.  **PLAN (AT MOST 8; FIRST `read notes`):**
1. **Read** the notes
2. **Plan:** the change
3. **RUN TESTS**
#### Then
3.  **RISKS:** Few
6.  **EXECUTOR FOLLOW-UP CHECKLIST (at the end):**

```text
    a. Report.
```
---
"""
CHINESE = """\
## 模板 A2 — 计划与执行周期
#### 📈 周期 2 上下文（由执行者填写）
[🔢 周期编号] 2
【项目】演示
[🗺️ 上一周期目标（周期 1）] 读代码
[上一周期成果] 读完了
[当前阻碍] 无
**[🎯 下一目标（周期 2）]**：修复加法
#### 📝 周期 2 的规划者回应
1. **分析与论证：** 很简单
2. **计划（最多 8 步）：**
   1. **修改** sums.py
6. **执行者后续检查清单**：运行测试
"""


def test_values_keep_their_brackets_rules_and_fences_and_unknown_parts_survive():
    template = parse(REQUEST)
    assert (template.number, template["NEXT GOAL"], template["PREVIOUS GOAL"]) == (3, "Mend it", "Read a[0]")
    assert template["PREVIOUS OUTCOME"] == REQUEST[REQUEST.index("The log") : REQUEST.index("\n[🎯")]
    assert (template["🧪 RISK BUDGET"], template.others[0].value) == ("low", "Keep these.")
    assert template.questions == (Field("PLAN", "❓ PLAN", "Which file?"),) and parse(render(template)) == template


def test_a_plans_own_list_stays_in_it():
    template = parse(RESPONSE)
    assert template["PLAN"] == RESPONSE[RESPONSE.index("1. **Read") : RESPONSE.index("\n3.  **RISKS")]
    assert template["EXECUTOR FOLLOW-UP CHECKLIST"] == "```text\n    a. Report.\n```"
    assert template["ANALYSIS & JUSTIFICATION"] == "" and faults_of_response(template, 3) == []


@pytest.mark.parametrize("text", [REQUEST, RESPONSE, CHINESE], ids=["request", "response", "Chinese"])
@pytest.mark.parametrize(
    "wrapped",
    [
        "Sure! Here is Template A, with its [NEXT GOAL].\n\n{}\nLet me know if you need more.",
        "好的：\n```markdown\n{}```\n还有问题吗？",
        "Run:\n```sh\nls\n```\nThen:\n````\n{}````\nAlso:\n```sh\nls\n```",
        "```\n{}",
        "<think>\n#### PLANNER RESPONSE FOR CYCLE 3\n**PLAN:** a draft\n</think>\n{}",
    ],
    ids=["chatter", "fence", "several fences", "cut short", "thinking"],
)
def test_chatter_and_fences_around_it_are_dropped(text, wrapped):
    assert parse(wrapped.format(text), reply=True) == parse(text)


@pytest.mark.parametrize(
    "goal",
    ["Fix it.\n\nFeel free to refactor, but keep the schema.", 'Add:\n[project]\nname = "x"', "\n[BUG] it crashes"],
)
@pytest.mark.parametrize("label", ["[NEXT GOAL]", "🎯 [NEXT GOAL]", "**NEXT GOAL:**"])
def test_a_persons_goal_is_kept_whole(label, goal):
    assert parse(f"{label} {goal}")["NEXT GOAL"] == goal.strip()


@pytest.mark.parametrize("heading", ["PLANNER RESPONSE FOR CYCLE 1", "#### 第一周期规划者响应", "#### 周期 1 规划响应"])
@pytest.mark.parametrize(
    "item",
    [
        "2. **Plan:**",
        "### 2. Plan",
        "##### PLAN",
        "- **PLAN:**",
        "1. 🧭 **PLAN:**",
        "**计划 / PLAN：**",
        "**PLAN** (8 steps):",
    ],
)
def test_a_response_may_take_the_forms_that_models_give_it(heading, item):
    rest = "3. **Blocker Solutions:** None\n4. **Executor Follow-up Checklist:**\n   - x"
    template = parse(f"{heading}\n{item}\n   1. a\n   2. b\n{rest}")
    assert faults_of_response(template, 1) == [] and template["PLAN"] == "   1. a\n   2. b"


def test_labels_may_be_chinese():
    template = parse(CHINESE)
    names = ("PROJECT", "PREVIOUS GOAL", "CURRENT BLOCKERS", "NEXT GOAL", "EXECUTOR FOLLOW-UP CHECKLIST")
    assert [template[name] for name in names] == ["演示", "读代码", "无", "修复加法", "运行测试"]
    assert faults_of_request(template) == faults_of_response(template, template.number) == []


@pytest.mark.parametrize(
    ("status", "done"),
    [
        ("DONE", True),
        ("**Done.**", True),
        ("已完成", True),
        ("not done", False),
        ("**DONE** ✅ all tests pass", True),
        ("Completed: step 1 of 3. CONTINUE", False),
        ("已完成（部分），继续", False),
        ("Done with step 1 only", False),
        ("⟦DONE or CONTINUE⟧", False),
    ],
)
def test_done_is_said_plainly(status, done):
    assert parse(f"[STATUS] {status}").done is done


PIECES = [*REQUEST.splitlines(), *RESPONSE.splitlines(), *CHINESE.splitlines(), "\\", "\\---", "~~~", "Let me know."]
VALUES = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda lines: "\n".join(lines).strip())


@settings(max_examples=5 * settings.default.max_examples)
@given(st.lists(VALUES, min_size=5, max_size=5))
def test_any_value_survives_being_written_and_read(values):
    goal, outcome, plan, checklist, other = values
    response = (Field("PLAN", "PLAN", plan), Field(name := "EXECUTOR FOLLOW-UP CHECKLIST", name, checklist))
    template = Template(4, answers=4, response=response, others=(Field("Notes", "Notes", other),))
    template = template.with_fields({"NEXT GOAL": goal, "PREVIOUS OUTCOME": outcome})
    assert parse(render(template)) == template


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a_plan_request.md", REQUEST, None),
        ("A_PLAN_RESPONSE.MD", REQUEST + RESPONSE, None),
        ("a_plan_error.md", "It broke.", None),
        ("a_plan_request.md", REQUEST.replace("Mend it", "⟦goal⟧"), "no NEXT GOAL"),
        ("a_plan_request.md", REQUEST.replace("Mend it", "None."), "no NEXT GOAL"),
        ("a_plan_request.md", "Mend it", "not Template A"),
        ("a_plan_request.md", REQUEST.replace("[🧪 RISK BUDGET]", "[NEXT GOAL]"), "given twice"),
        ("a_plan_request.md", "x" * 2**21, "limit of 1 MB"),
        ("a_plan_response.md", REQUEST, "no heading"),
        ("a_plan_response.md", REQUEST + RESPONSE.replace("CYCLE 3", "CYCLE 4"), "cycle 4, not 3"),
        ("2026-01-02T10_00_09_plan_response.md", RESPONSE, "cycle 3, not 2"),
        ("a_plan_response.md", RESPONSE.replace("Report.", "⟦what to check⟧"), "no EXECUTOR FOLLOW-UP CHECKLIST"),
        ("notes.md", REQUEST, "name must end"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_check_goes_by_the_files_name(tmp_path, capsys, name, text, problem):
    (tmp_path / "2026-01-02T10_00_00_plan_request.md").write_text(CHINESE, encoding="utf-8")
    (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert authoring.check(tmp_path / name, None, True) == (2 if problem else 0)
    problems = json.loads(capsys.readouterr().out)["problems"]
    assert problem in problems[0] if problem else not problems


def test_files_are_never_overwritten_and_their_names_keep_their_order(tmp_path):
    first = authoring.init("[修复] the sums\n---\nplease", tmp_path)
    datetime.strptime(first.name, "%Y-%m-%dT%H_%M_%S_plan_request.md")
    shelves = [LogStore(tmp_path), LogStore(tmp_path)]
    assert shelves[0].state()[1].goal == "[修复] the sums\n---\nplease"
    written = [shelves[number % 2].add("error", str(number)) for number in range(6)]
    assert [path.read_text() for path in shelves[0].files("error")] == list("012345") and len(set(written)) == 6
    assert sorted(first.parent.iterdir()) == [first.with_name(".gitignore"), first, *written]
