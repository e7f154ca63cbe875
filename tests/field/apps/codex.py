"""OpenAI's codex, in a project that it trusts."""

from pathlib import Path

from tests.field import versions
from tests.field.launching import write
from tests.field.model import NAME
from tests.field.terminal import terminal_agent
from tests.support.programs import installed

CONFIG = """
model = "{name}"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "{url}"
wire_api = "responses"

[projects."{project}"]
trust_level = "trusted"
"""


def codex(model, folder, dark=False, **where):
    program = installed("codex", "field/npm/node_modules/.bin/codex")
    write(folder / "home/.codex/config.toml", CONFIG.format(name=NAME, url=model.url, project=folder / "project"))
    env = {"PATH": f"{Path(program).parent}:/usr/bin:/bin"}
    ready = rf"{NAME}\s*default"  # The status line. The input box shows some seconds before it, a row lower.
    return terminal_agent([program], ready, versions.from_npm("@openai/codex"), folder, dark, env, **where)
