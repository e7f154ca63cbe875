"""What a loop has changed in an instance's repository, without the agent's scratch files."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from actors.agent.worker.repository import SNAPSHOT

Git = Callable[..., bytes]

_SCRATCH = re.compile(
    r"(^|/)(\.scratchpad_logs|__pycache__|\.pytest_cache|\.?scratch|[^/]*\.egg-info)/|(^|/)repro(duc[a-z]*)?[\W_\d]"
    r"|^(debug|scratch|te?mp)[\W_\d]|(\.(orig|rej|bak|backup|log|pyc|tmp|patch|diff)|~)$"
)
_DIFF = ("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--src-prefix=a/", "--dst-prefix=b/")


def snapshot(git: Git) -> str:
    """An image may hold changes of its own, which are no part of the patch."""
    return git("-c", SNAPSHOT, "snapshot").decode().strip()


def since(git: Git, before: str) -> tuple[str, list[str]]:
    """The patch, and the new files that it leaves out."""
    trees = (before, snapshot(git))
    added = git(*_DIFF, "--name-only", "-z", "--diff-filter=A", *trees).decode(errors="replace").split("\0")[:-1]
    unsure = [each for each in added if _SCRATCH.search(each) or re.fullmatch(r"[^/]*\.(py|sh)", each)]
    rest = git(*_DIFF, *trees, *_without(unsure))
    scratch = [each for each in unsure if not _is_used(each, rest)]
    try:
        patch = git(*_DIFF, "--binary", *trees, *_without(scratch)).decode()
    except UnicodeError:  # JSON cannot hold it, but it can hold git's form for binary files.
        patch = git("-c", "core.bigFileThreshold=1", *_DIFF, "--binary", *trees, *_without(scratch)).decode()
    return patch, [each for each in scratch if not each.endswith(".pyc") and ".scratchpad_logs/" not in each]


def _without(paths: list[str]) -> list[str]:
    return ["--", ".", *(f":(exclude,literal){each}" for each in paths)]


def _is_used(path: str, rest: bytes) -> bool:
    """A new module is no scratch file if the rest of the patch imports it."""
    name = re.escape(PurePosixPath(path).stem).encode()
    return path.endswith(".py") and bool(re.search(rb"(?m)^\+\s*(from|import)\b.*\b%s\b" % name, rest))
