"""What the planner and the reflector are shown of the project. All of it comes from git, wherever the project is."""

import re
import shlex
import subprocess
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

Git = Callable[[Sequence[str]], tuple[int, str]]
"""Runs git in the project with these arguments, and gives its exit code and its output."""

_MOST_LISTED_CHARS = 6000
_MOST_DIFF_CHARS = 24_000
_MOST_LINES, _MOST_LINE_CHARS = 300, 300
_LIMIT_S = 120
_NOT_THE_LOGS = (".", ":(exclude).scratchpad_logs")
# With an index of its own, so that what the user has staged stays as it is. git brings a shell on every system.
SNAPSHOT = (
    'alias.snapshot=!own="$(git rev-parse --absolute-git-dir)/holdcue-index-$$" && { '
    'cp -p "$(git rev-parse --git-path index)" "$own"; export GIT_INDEX_FILE="$own"; '
    'git add --all --ignore-errors -- "./$GIT_PREFIX"; git write-tree; rm -f "$own"; }'
)


def local_git(folder: str) -> Git:
    def run(arguments: Sequence[str]) -> tuple[int, str]:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LIMIT_S
            )
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            return 128, str(error)
        return done.returncode, (done.stderr if done.returncode > 1 else done.stdout).decode(errors="replace")

    return run


def remote_git(workspace: Any, folder: str) -> Git:
    def run(arguments: Sequence[str]) -> tuple[int, str]:
        done = workspace.execute_command(shlex.join(["git", "--no-pager", *arguments]), folder, _LIMIT_S)
        return done.exit_code, done.stderr if done.exit_code > 1 else done.stdout

    return run


class Repository:
    def __init__(self, git: Git, secrets: str) -> None:
        """`secrets` is the pattern of what must not be shown."""
        self._run, self._secrets = git, re.compile(secrets)
        self._listing: str | None = None

    def snapshot(self) -> str:
        """A tree with all that git does not ignore. Empty outside a repository."""
        self._listing = None
        code, tree = self._run(["-c", SNAPSHOT, "snapshot"])
        return tree.strip() if not code and re.fullmatch(r"[0-9a-f]{40,64}", tree.strip()) else ""

    def evidence(self, order: dict[str, Any], emit: Callable[..., None]) -> str:
        """What goes before the order's text."""
        if order["role"] == "planner":
            return _section("The repository's files", self.listing())
        if order["role"] == "executor" and order["base"]:
            return ""
        if tree := self.snapshot():
            emit("snapshotted", turn=order["turn"], tree=tree)
        if order["role"] == "executor":
            self.listing()  # Now, so that a recovery need not wait for it
            return ""
        diff = self._diff(order["base"], tree) if tree and order["base"] else "Unknown, as git cannot tell."
        return _section("The diff of this cycle", diff)

    def listing(self) -> str:
        if self._listing is None:
            code, listed = self._git("ls-files", "--cached", "--others", "--exclude-standard", "--", *_NOT_THE_LOGS)
            if code:  # It is no repository.
                listed = self._grep("--files-with-matches", "-e", "", "--", *_NOT_THE_LOGS)
            self._listing = _outline(listed.splitlines())
        return self._listing

    def look(self, path: str, pattern: str, first_line: int) -> str:
        """The lines under `path` that match. With no pattern, a file's own."""
        if any(each.anchor or ".." in each.parts for each in (PurePosixPath(path), PureWindowsPath(path))):
            return "Give a path relative to the repository."
        options = ("--extended-regexp", "-e", pattern) if pattern else ("-h", "-e", "")
        found = self._grep("--line-number", *options, "--", f"./{path}", _NOT_THE_LOGS[1]).splitlines()
        start = max(first_line, 1) - 1
        shown = [each[:_MOST_LINE_CHARS] for each in found[start : start + _MOST_LINES]]
        more = [f"[{left} more lines]"] if (left := len(found) - start - len(shown)) > 0 else []
        return "\n".join((*shown, *more)) or "Nothing was found."

    def _diff(self, base: str, tree: str) -> str:
        options = ("--relative", "--no-color", "--no-ext-diff", base, tree, "--", *_NOT_THE_LOGS)
        stat, patch = (self._git("diff", how, *options)[1] for how in ("--stat=120,80,40", "--patch"))
        # Short ones first, so that a generated file cannot crowd them out.
        files, room, shown = sorted(re.split(r"(?m)^(?=diff --git )", patch), key=len), _MOST_DIFF_CHARS, []
        for place, each in enumerate(files):
            share = room // (len(files) - place)
            shown.append(each if len(each) <= share else f"{each[:share]}\n[…]\n")
            room -= len(shown[-1])
        return f"{stat}\n{''.join(shown)}".strip() or "No file has changed."

    def _grep(self, *arguments: str) -> str:
        return self._git("grep", "--no-index", "--exclude-standard", "--no-color", "-I", *arguments)[1]

    def _git(self, *arguments: str) -> tuple[int, str]:
        code, output = self._run(["-c", "core.quotepath=false", *arguments])
        return code, self._secrets.sub("[hidden]", output)


def _outline(paths: list[str]) -> str:
    """As deep as there is room for. What lies deeper is counted by its folder."""
    for depth in range(max((each.count("/") for each in paths), default=0) + 1, 0, -1):
        counts: dict[str, int] = {}
        for parts in (each.split("/") for each in paths):
            name = "/".join(parts[:depth]) + "/" * (len(parts) > depth)
            counts[name] = counts.get(name, 0) + 1
        text = "\n".join(f"{name} ({count} files)" if name.endswith("/") else name for name, count in counts.items())
        if len(text) <= _MOST_LISTED_CHARS:
            break
    return text[:_MOST_LISTED_CHARS]


def _section(heading: str, text: str) -> str:
    return f"# {heading}\n\n{text}\n\n" if text else ""
