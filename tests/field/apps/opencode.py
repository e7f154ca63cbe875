"""opencode's terminal interface."""

import json

from tests.field import versions
from tests.field.launching import write
from tests.field.model import NAME
from tests.field.terminal import terminal_agent
from tests.support.programs import installed


def opencode(model, folder, dark=False, **where):
    program, env = set_up(model, folder)
    return terminal_agent([program], NAME, versions.from_npm("opencode-ai"), folder, dark, env, **where)


def set_up(model, folder, mcp_server=None):
    """Gives the program and its variables."""
    program = installed("opencode", "field/npm/node_modules/.bin/opencode")
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "name": "Scripted",
        "options": {"baseURL": model.url, "apiKey": "unused"},
        "models": {NAME: {"name": NAME, "modalities": {"input": ["text", "image"], "output": ["text"]}}},
    }
    config = {"provider": {"scripted": provider}, "model": f"scripted/{NAME}", "autoupdate": False, "share": "disabled"}
    config["permission"] = {"bash": "ask"}
    config["mcp"] = {"holdcue": {"type": "local", "command": mcp_server}} if mcp_server else {}
    write(folder / "home/.config/opencode/opencode.json", json.dumps(config))
    return program, {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1"}
