"""A project's history of 500 cycles, half in Chinese, and queries. A model wrote and labelled it all.

history.tsv has 50 of the cycles, each with two queries: its problem reworded, and only a symptom of it.
The rest are chores in the same parts of the project.
"""

import csv
import random
import re
from pathlib import Path

from actors.agent.log_store import LogStore
from engine.loop import markdown
from engine.loop.template import Field, Template

_PARTS = """invoices/发票 sign-in/登录 the product list/商品列表 CSV export/表格导出 order mail/订单邮件 checkout/结算页
    reminders/提醒 uploads/文件上传 the worker/后台进程 transfers/转账 search/搜索 the public API/开放接口 the Docker
    image/容器镜像 migrations/数据库迁移 shipping/物流 thumbnails/缩略图 the build script/构建脚本 dialogs/弹窗 live
    updates/实时推送 logging/日志 the CI run/持续集成 stock/库存 payments/支付 text messages/短信
    scheduled jobs/定时任务 the cache/缓存 reports/报表 comments/评论 the map/地图 backups/备份"""
_CHORES = (
    ("Add unit tests for {}", "The fixtures need a live service", "Fake it at the boundary"),
    ("为{}补充单元测试", "测试夹具依赖真实服务", "在边界处使用替身"),
    ("Add type annotations to {}", "mypy cannot see a library's types", "Install its stubs"),
    ("给{}加上类型标注", "检查器找不到第三方库的类型", "安装对应的存根包"),
    ("Document {}", "The examples are out of date", "Run them as doctests"),
    ("编写{}的文档", "示例已经过时", "把示例纳入测试"),
    ("Split up the code for {}", "One file does three jobs", "Give each a module"),
    ("重构{}的代码", "一个文件承担了太多职责", "拆成几个模块"),
    ("Upgrade the library behind {}", "A function was renamed", "Follow its changelog"),
    ("升级{}用到的依赖", "有个函数改名了", "按更新说明修改调用"),
    ("Add metrics to {}", "The labels have too many values", "Drop the user id from them"),
    ("为{}添加监控指标", "标签取值太多", "去掉用户编号"),
    ("Put {} behind a feature flag", "The flag is read only at start", "Read it for each request"),
    ("给{}加上功能开关", "开关只在启动时读取", "每次请求都重新读取"),
    ("Give {} clearer error messages", "A broad except hides the cause", "Catch only what is expected"),
    ("改进{}的错误提示", "宽泛的异常捕获掩盖了原因", "只捕获预期的异常"),
    ("Remove dead code from {}", "A plugin still calls it", "Deprecate it first"),
    ("清理{}的无用代码", "还有插件在调用", "先标记为弃用"),
    ("Move the settings of {} to a file", "The defaults differ between hosts", "Keep one set"),
    ("把{}的配置移到文件里", "各台机器的默认值不同", "只保留一份"),
    ("Speed up {}", "A value is worked out again in a loop", "Compute it once"),
    ("优化{}的性能", "循环里重复计算同一个值", "提前算好"),
    ("Fix a crash in {} on empty input", "The first item is taken unchecked", "Return early"),
    ("修复{}在输入为空时崩溃", "没有检查就取了第一项", "提前返回"),
    ("Translate {}", "Sentences are built from fragments", "Use whole messages"),
    ("翻译{}的界面文字", "句子是拼接出来的", "改用完整的句子"),
    ("Mend lint warnings in {}", "Two rules disagree", "Turn the older one off"),
    ("消除{}的静态检查警告", "两条规则互相矛盾", "关掉较旧的那条"),
    ("Add an audit trail to {}", "The acting user is unknown there", "Pass it in the context"),
    ("为{}增加操作记录", "那里拿不到操作人", "通过上下文传入"),
)


def labelled():
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write_history(project, cycles):
    """Each cycle is its goal, its blocker and its fix."""
    store = LogStore(project)
    for number, (goal, blocker, fix) in enumerate(cycles, 1):
        request = Template().with_fields({"NEXT GOAL": goal, "CURRENT BLOCKERS": blocker}).as_request(number)
        store.add("request", markdown.render(request))
        solution = Field("BLOCKER SOLUTIONS", "BLOCKER SOLUTIONS", fix)
        store.add("response", markdown.render(Template(answers=number, response=(solution,))))


def five_hundred():
    parts = re.findall(r"\s*([^/]+)/(\S+)", " ".join(_PARTS.split()))
    chores = [
        (goal.format(part[language]), blocker, fix)
        for at, part in enumerate(parts)
        for kind in range(len(_CHORES) // 2)
        for language in [(at + kind) % 2]
        for goal, blocker, fix in [_CHORES[2 * kind + language]]
    ]
    cycles = [*chores, *((each["goal"], each["blocker"], each["fix"]) for each in labelled())]
    random.Random(1).shuffle(cycles)
    return cycles
