"""The names in Template A, and the ways in which people and models write them."""

import re
import unicodedata

# For each, the emoji that we write, and its other names.
CONTEXT = {
    "CYCLE_NUMBER": ("🔢", "cycle|周期编号|循环编号|周期"),
    "PROJECT": ("📂", "项目|项目名称"),
    "OVERALL GOAL": ("🧭", "总体目标|总目标|最终目标"),
    "PREVIOUS GOAL": ("🗺️", "上一周期目标|上一目标|先前目标"),
    "PREVIOUS OUTCOME": ("✅", "上一周期成果|上一周期结果|先前成果"),
    "CURRENT BLOCKERS": ("🚧", "blockers|当前阻碍|当前障碍"),
    "NEXT GOAL": ("🎯", "goal|下一目标|下一周期目标|下一个目标|目标"),
    "HISTORY PATH": ("📜", "历史路径|历史记录路径"),
    "TIME BOX": ("⏳", "时间盒|时间限制|时限"),
    "RELEVANT ARTIFACTS": ("📎", "相关工件|相关产物|相关文件|相关制品"),
    "SCRATCHPAD DELTA": ("🗒️", "草稿板变更|草稿本变更|草稿板增量|暂存板增量|scratchpad 增量|scratchpad 变更"),
    "AVAILABLE MCP TOOLS": ("🔍", "可用 MCP 工具|可用的 MCP 工具"),
    "ADR LINK": ("🔗", "ADR 链接"),
    "RELATED PAST CYCLES": ("🧠", "相关历史周期"),
    "STATUS": ("🏁", "状态"),
}
RESPONSE = {
    "ANALYSIS & JUSTIFICATION": "analysis and justification|analysis|分析与论证|分析与理由|分析和论证|分析与说明|分析",
    "PLAN": "计划",
    "BLOCKER SOLUTIONS": "阻碍解决方案|障碍解决方案",
    "BEST PRACTICES / MENTAL MODELS": "best practices|最佳实践/思维模型|最佳实践/心智模型|最佳实践",
    "RECOMMENDED MCP TOOL CALLS": "推荐的 MCP 工具调用|推荐 MCP 工具调用|建议的 MCP 工具调用",
    "EXECUTOR FOLLOW-UP CHECKLIST": "follow-up checklist|执行者后续检查清单|执行者后续清单|执行者跟进清单",
}


def bare(label: str) -> str:
    """Without its emoji, its suffix in parentheses, and whatever else is not a letter or a digit."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", label).partition("(")[0]).casefold()


_CONTEXT = {bare(alias): name for name, (_, aliases) in CONTEXT.items() for alias in (name, *aliases.split("|"))}
_RESPONSE = {bare(alias): name for name, aliases in RESPONSE.items() for alias in (name, *aliases.split("|"))}


def context_name(label: str) -> str | None:
    return _among(_CONTEXT, label)


def response_name(label: str) -> str | None:
    return _among(_RESPONSE, label)


def _among(names: dict[str, str], label: str) -> str | None:
    """It may be given in both languages, with a slash between."""
    halves = {names.get(bare(each)) for each in label.partition("(")[0].split("/")}
    return names.get(bare(label)) or (halves.pop() if len(halves) == 1 else None)
