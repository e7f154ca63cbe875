"""A loop's settings: `loop.toml` in its folder of logs, and over that the command's options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from engine.files import validation
from engine.files.text import read_text
from engine.loop.messages import Role
from engine.phrase import BadInput, say

VERSION = 1
Count = Annotated[int, Meta(ge=1, le=100_000)]
Amount = Annotated[float, Meta(gt=0, le=1e7)]


class Settings(Struct, frozen=True):
    version: int = VERSION
    model: str = ""
    planner_model: str = ""
    """For the planner and the reflector, if it is another."""
    base_url: str = ""
    verify: str = ""
    verify_timeout_s: Amount = 1800.0
    tool_calls: Count = 25
    recoveries: Annotated[int, Meta(ge=0, le=100_000)] = 5
    """In one cycle."""
    cycles: Count = 20
    minutes: Amount = 480.0
    cost: Amount = 20.0
    drift: bool = True
    desktop_tools: bool = False
    server: str = ""
    server_folder: str = "/workspace/project"
    follow: str = ""
    limit_texts: tuple[Annotated[str, Meta(min_length=4)], ...] = ()
    llm: dict[str, Any] = {}
    """Given as they are to OpenHands' LLM."""
    planner: str = ""
    executor: str = ""
    reflector: str = ""
    """For each of the three, a job file whose target plays it in the model's place."""
    memory: bool = True
    memory_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

    @property
    def jobs(self) -> dict[Role, str]:
        """With no model, the executor's target plays every role that has none of its own."""
        spare = "" if self.model or self.planner_model else self.executor
        named: dict[Role, str] = {"executor": self.executor, "planner": self.planner or spare}
        named["reflector"] = self.reflector or self.planner or spare
        return {role: job for role, job in named.items() if job}

    @property
    def needs_model(self) -> bool:
        return len(self.jobs) < 3 and not (self.follow and "planner" in self.jobs)


def load(path: Path | None, defaults: Mapping[str, object], given: Mapping[str, object]) -> Settings:
    """`defaults` hold where the file is silent, and what is `given` holds over both."""
    try:
        document = validation.read_toml(read_text(path).content, VERSION) if path and path.exists() else {}
        document = {key.lower(): value for key, value in document.items()}
        if "api_key" in document or (isinstance(llm := document.get("llm"), dict) and "api_key" in llm):
            raise BadInput(say("A key does not belong in a file that the agent can read. Set LLM_API_KEY."))
        validation.parse(document, Settings, table="table")
    except BadInput as problem:
        raise problem.about(path) from None
    settings = validation.parse({**defaults, **document, **given}, Settings, table="table")
    for key, url in (("base_url", settings.base_url), ("server", settings.server)):
        if url and not _is_address(url):
            raise BadInput(say("{key} must be an address that begins with http:// or https://.", key=key))
    return settings


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
