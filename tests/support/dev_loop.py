"""What the dev loop's tests and benchmarks share."""

import subprocess

import pytest

from tests.support.model import KEY, Model
from tests.support.product import command
from tests.support.programs import TOOLS, installed
from tests.support.waiting import LIMIT_S

PATIENCE_S = 4 * LIMIT_S
BROKEN = "def add(a, b):\n    return a - b\n"
VERIFY = "python3 -B test_sums.py"


def git(folder, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *who, *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def model(monkeypatch):
    """The worker's environment is the product's own, built on first use and kept for all tests."""
    with Model() as scripted:
        given = {"LLM_MODEL": "openai/scripted", "LLM_BASE_URL": scripted.url, "LLM_API_KEY": KEY}
        given |= {
            "HOLDCUE_WORKERS": TOOLS / "workers",
            "HOLDCUE_WORKER_PYTHON": installed("Python 3.12", "python/bin/python3.12"),
        }
        for name, value in given.items():
            monkeypatch.setenv(name, str(value))
        from actors.agent.worker_env import worker_python

        worker_python(print)
        yield scripted


@pytest.fixture
def project(tmp_path):
    """A git repository with a failing test, and a request to mend it."""
    (folder := tmp_path / "sums").mkdir()
    (folder / "sums.py").write_text(BROKEN)
    (folder / "test_sums.py").write_text("from sums import add\n\nassert add(2, 3) == 5, 'add is wrong'\n")
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Begin")
    assert command("loop", "init", "Make test_sums.py pass 让测试通过", folder).returncode == 0
    return folder


@pytest.fixture
def headless(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)


def logs(project, kind):
    return [path.read_text(encoding="utf-8") for path in sorted(project.glob(f".scratchpad_logs/*_plan_{kind}.md"))]


def causes(*products):
    return [each["cause"] for product in products for each in product.events if each["event"] == "recovery"]


def mend(project):
    edit = {"command": "str_replace", "path": str(project / "sums.py"), "old_str": "a - b", "new_str": "a + b"}
    return [("file_editor", edit)]
