"""Keeping keys out of all that the loop writes."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from engine.loop.settings import Settings

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|AUTHORIZATION)(_ID)?$", re.IGNORECASE)
_LIKE_A_KEY = re.compile(r"(?=.*\d).{8,}|.{12,}")
"""A password such as "postgres" is also a word that a task may need."""
_KEY_SHAPES = (
    r"\b(?:sk-|AIza|gh[pousr]_|github_pat_|xox[abp]-|hf_|AKIA)[A-Za-z0-9_-]{16,}",
    *(rf"(?<={name}=)[\"']?(?=[\w./+-]*\d)[\w./+-]{{16,}}" for name in ("KEY", "TOKEN", "SECRET", "PASSWORD")),
)
"""For a key that the agent has read from a file."""


class Redactor:
    def __init__(self, environment: Mapping[str, str], settings: Settings) -> None:
        urls = [urlsplit(each) for each in (settings.base_url, settings.server)]
        headers = settings.llm.get("extra_headers")
        named = [*environment.items(), *settings.llm.items(), *(headers.items() if isinstance(headers, dict) else ())]
        named += (pair for url in urls for pair in (("password", url.password), *parse_qsl(url.query)))
        values = {str(value).strip().removeprefix("Bearer ") for name, value in named if _SECRET_NAME.search(name)}
        secrets = sorted(filter(_LIKE_A_KEY.fullmatch, values), key=len, reverse=True)
        self.pattern = re.compile("|".join((*map(re.escape, secrets), *_KEY_SHAPES)))

    def redact(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.pattern.sub("[hidden]", value.encode(errors="replace").decode())
        if isinstance(value, dict):
            return {key: self.redact(each) for key, each in value.items()}
        return [self.redact(each) for each in value] if isinstance(value, list) else value


def providers_keys(environment: Mapping[str, str], settings: Settings) -> list[str]:
    """The variables that LiteLLM may read, which the agent's terminal is not given."""
    providers = {model.partition("/")[0].upper() for model in (settings.model, settings.planner_model) if "/" in model}
    return [name for each in sorted(providers | {"OPENAI", "ANTHROPIC"}) if (name := f"{each}_API_KEY") in environment]
