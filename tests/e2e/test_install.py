"""As a stranger gets it: installed by uv outside the checkout, with nothing of the tests' environment."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support.programs import installed

ROOT = Path(__file__).parents[2]
PACKAGES = ("actors", "engine", "ipc", "tools", "ui")
TAB = """
holdcue --install-completion && source ~/.bashrc
tab() {
  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
  $(complete -p holdcue | sed 's/.*-F \\([^ ]*\\).*/\\1/') holdcue && echo "${COMPREPLY[@]}"
}
tab holdcue contract i
tab holdcue tool s
"""


def run(*command, cwd, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def uv():
    return shutil.which("uv") or installed("uv", "uv/bin/uv")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository with the checkout as it is now, committed or not."""
    copy = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *step, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(uv, source, tmp_path_factory):
    """Built from the source distribution, so a file that either leaves out is missed."""
    run(uv, "build", "--quiet", "--out-dir", folder := tmp_path_factory.mktemp("dist"), cwd=source)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_packages_and_the_licence_and_nothing_else(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    described = {name for name in names if ".dist-info/" in name}
    assert names - described == set(run("git", "ls-files", *PACKAGES, cwd=source).split())
    assert any(name.endswith("/LICENSE") for name in described)


@pytest.mark.parametrize(
    ("origin", "extras", "always"),
    [("wheel", "", True), ("git", "[all]", False), ("wheel", "[all]", False), ("git", "", False)],
)
def test_an_installed_copy_runs_the_demo_and_completes_commands(origin, extras, always, uv, request, size, tmp_path):
    if not size(always, True):
        pytest.skip("only with --full")
    place = request.getfixturevalue("wheel" if origin == "wheel" else "source").as_uri()
    env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    env |= {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    wanted = f"holdcue{extras} @ {'git+' * (origin == 'git')}{place}"
    run(uv, "tool", "install", "--quiet", "--constraints", ROOT / "constraints.txt", wanted, cwd=tmp_path, env=env)
    holdcue = tmp_path / "bin/holdcue"

    assert "received 3 of 3" in run(holdcue, "demo", cwd=tmp_path, env=env | {"DISPLAY": ""})
    assert Path(run(holdcue, "report", cwd=tmp_path, env=env).strip()).stat().st_size
    shell = env | {"HOME": str(tmp_path), "PATH": f"{holdcue.parent}{os.pathsep}{env['PATH']}"}
    assert run("bash", "-c", TAB, cwd=tmp_path, env=shell).split()[-2:] == ["inspect", "screenshot"]

    if extras:
        assert "properties" in json.loads(run(holdcue, "contract", "schema", "case", cwd=tmp_path, env=env))
    else:
        case = ROOT / "configs/contracts/send.yml"
        assert "a case of 3 steps" in run(holdcue, "contract", "check", case, cwd=tmp_path, env=env)
        for needy in (["mcp"], ["remote"], ["contract", "run", case, "--workers", "2"]):
            done = subprocess.run([holdcue, *needy], env=env, capture_output=True, text=True, check=False)
            assert done.returncode and "extra" in done.stderr and "Traceback" not in done.stderr
