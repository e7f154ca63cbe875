import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(100)))
LINUX = "x86_64-unknown-linux-gnu"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="once is enough, and scripts/setup provides uv there")


def resolve(system, python, *options, wanted=("pyproject.toml", "--constraints", "constraints.txt")):
    """The version of each distribution that would be installed, by name."""
    uv = shutil.which("uv") or ROOT / ".cache/uv/bin/uv"
    command = [uv, "pip", "compile", "--quiet", *wanted, *options]
    command += ["--python", sys.executable, "--python-platform", system, "--python-version", python]
    command += ["--only-binary", ":all:", "--no-binary", "evdev"]  # pynput needs it on Linux, and it has no wheels.
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return dict(re.findall(r"^([\w.-]+)==(\S+)", done.stdout, re.MULTILINE))


@pytest.mark.parametrize("python", [PYTHONS[0], PYTHONS[-1]])
@pytest.mark.parametrize(
    ("system", "needs"),
    [
        (LINUX, "jeepney"),
        ("x86_64-pc-windows-msvc", "xa11y"),
        ("aarch64-apple-darwin", "pyobjc-framework-quartz"),
        ("x86_64-apple-darwin", "pyobjc-framework-quartz"),
    ],
)
def test_the_pinned_dependencies_have_wheels_for_each_system_and_one_provides_cv2(system, needs, python):
    resolved = resolve(system, python, "--all-extras")
    assert {"dearpygui", "onnxruntime", needs} <= resolved.keys()
    assert ("python-xlib" in resolved) == (system == LINUX)
    assert [name for name in resolved if "opencv" in name] == ["opencv-python-headless"]


@pytest.mark.parametrize("system", ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin"])
def test_the_loops_worker_needs_no_compiler(system):
    pins = ("actors/agent/worker/requirements.txt", "--no-deps", "--no-binary", "func-timeout")  # That is pure Python.
    assert "cryptography" in resolve(system, "3.12", wanted=pins)


def test_opencv_and_ocr_need_no_extra():
    assert {"opencv-python-headless", "rapidocr", "onnxruntime"} <= resolve(LINUX, PYTHONS[-1]).keys()


def test_setup_asks_for_a_python_that_the_project_admits():
    assert f"--python '{PROJECT['requires-python']}'" in (ROOT / "scripts/setup").read_text(encoding="utf-8")
