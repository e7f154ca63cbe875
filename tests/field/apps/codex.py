"""OpenAI's codex, in a project that it trusts."""

import json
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


MCP_SERVER = """
[mcp_servers.holdcue]
command = {}
args = {}
required = true
default_tools_approval_mode = "approve"
"""


def set_up(model, folder, mcp_server=None):
    """Gives the program and its variables."""
    program = installed("codex", "field/npm/node_modules/.bin/codex")
    config = CONFIG.format(name=NAME, url=model.url, project=folder / "project")
    server = MCP_SERVER.format(json.dumps(mcp_server[0]), json.dumps(mcp_server[1:])) if mcp_server else ""
    write(folder / "home/.codex/config.toml", config + server)
    return program, {"PATH": f"{Path(program).parent}:/usr/bin:/bin"}


def codex(model, folder, dark=False, **where):
    program, env = set_up(model, folder)
    ready = rf"{NAME}\s*default"  # The status line. The input box shows some seconds before it, a row lower.
    return terminal_agent([program], ready, versions.from_npm("@openai/codex"), folder, dark, env, **where)
