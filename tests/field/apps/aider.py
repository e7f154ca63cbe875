"""aider, which runs the model's silent command as its tests after each edit."""

import json

from tests.field import versions
from tests.field.launching import write
from tests.field.model import FILE, NAME
from tests.field.terminal import terminal_agent
from tests.support.programs import installed


def aider(model, folder, dark=False, **where):
    # By default aider appends a reminder of its edit format to the user's own words.
    settings = [{"name": f"openai/{NAME}", "edit_format": "diff", "reminder": "sys"}]
    metadata = {f"openai/{NAME}": {"max_input_tokens": 100_000, "litellm_provider": "openai", "mode": "chat"}}
    command = [
        installed("aider", "field/aider-chat/bin/aider"),
        f"--model=openai/{NAME}",
        f"--model-settings-file={write(folder / 'model.yml', json.dumps(settings))}",
        f"--model-metadata-file={write(folder / 'metadata.json', json.dumps(metadata))}",
        "--no-check-update",
        "--no-analytics",
        "--no-show-model-warnings",
        "--no-show-release-notes",
        "--auto-test",
        f"--test-cmd={model.silent_command}",
        "--dark-mode" if dark else "--light-mode",
        FILE,
    ]
    env = {"OPENAI_API_BASE": model.url, "OPENAI_API_KEY": "unused", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    return terminal_agent(command, r"\n\r*(diff)?>", versions.from_pypi("aider-chat"), folder, dark, env, **where)
