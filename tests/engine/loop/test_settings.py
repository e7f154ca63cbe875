"""A loop's settings."""

from pathlib import Path

import pytest

from engine.loop import settings
from engine.phrase import BadInput

EXAMPLES = Path(__file__).parents[3] / "configs/loop"


def test_settings_come_from_the_options_then_the_file_then_the_environment(tmp_path):
    loaded = settings.load(EXAMPLES / "loop.toml", {"model": "a", "base_url": "http://b"}, {"cycles": 3})
    assert (loaded.model[:9], loaded.base_url, loaded.cycles) == ("anthropic", "http://b", 3)
    for text, said in (
        ("cycle = 2", "Did you mean cycles"),
        ("[llm]\napi_key = 'x'", "LLM_API_KEY"),
        ("cost = 0", "cost is wrong"),
    ):
        (tmp_path / "loop.toml").write_text(text)
        with pytest.raises(BadInput, match=said):
            settings.load(tmp_path / "loop.toml", {}, {})
