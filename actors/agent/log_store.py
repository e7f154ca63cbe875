"""A project's `.scratchpad_logs`: Template A files that are never overwritten, and the checkpoint."""

import contextlib
import os
import re
import secrets
from datetime import datetime, timedelta
from pathlib import Path
from typing import cast

import msgspec

from engine.files.text import check_version, read_text
from engine.loop import checkpoint, markdown
from engine.loop.checkpoint import Checkpoint
from engine.loop.messages import Kind
from engine.loop.template import faults_of_request
from engine.phrase import BadInput, Phrase, Problem, say
from ipc.paths import replace, unwritable, write_whole

_STAMP = "%Y-%m-%dT%H_%M_%S"
_KIND = re.compile(r"(?:^|[\W_])(request|response|error)(?:\W+\d*\W*)?\.(?:md|markdown|txt)$", re.IGNORECASE)


def kind_of(path: Path) -> Kind | None:
    found = _KIND.search(path.name)
    return cast(Kind, found[1].lower()) if found else None


def read(path: Path) -> str:
    try:
        if len(text := read_text(path).content) > markdown.MAX_CHARS:
            raise BadInput(say("The file is over the limit of {limit} MB.", limit=markdown.MAX_CHARS >> 20))
    except BadInput as problem:
        raise problem.about(path) from None
    return text


def written(path: Path) -> datetime:
    """By its name if that tells, since a checkout gives every file the same time."""
    try:
        return datetime.strptime(path.name[:19], _STAMP)
    except ValueError:
        return datetime.fromtimestamp(path.stat().st_mtime)


class LogStore:
    def __init__(self, project: Path) -> None:
        self.path = project / ".scratchpad_logs"
        self.settings = self.path / "loop.toml"
        self._checkpoint = self.path / "checkpoint.json"
        self._latest: datetime | None = None

    @property
    def has_run(self) -> bool:
        return self._checkpoint.exists()

    def files(self, *kinds: Kind) -> list[Path]:
        """The oldest first."""
        found = (each for each in self.path.glob("[!.]*") if kind_of(each) in kinds and each.is_file())
        return sorted(found, key=lambda each: (written(each), each.name))

    def newest_request(self) -> tuple[Path, Checkpoint]:
        if not (requests := self.files("request")):
            raise BadInput(say('There is no request. Write one with: holdcue loop init "your goal"')).about(self.path)
        if faults := faults_of_request(markdown.parse(text := read(path := requests[-1]))):
            raise BadInput(Phrase("{faults}", {"faults": " ".join(faults)}, str(path)))
        return path, checkpoint.begin(text, secrets.token_hex(4))

    def state(self) -> tuple[Path, Checkpoint]:
        """The checkpoint, unless a person has written or changed a request since."""
        if not self.has_run:
            return self.newest_request()
        try:
            stored = msgspec.json.decode(read_text(self._checkpoint).content)
            check_version(isinstance(stored, dict) and stored.get("version"), checkpoint.VERSION)
            state = msgspec.convert(stored, Checkpoint)
        except msgspec.MsgspecError as error:
            damaged = say("It is damaged: {reason}. Delete it to go on from the last request.", reason=str(error))
            raise BadInput(damaged).about(self._checkpoint) from None
        except BadInput as problem:
            raise problem.about(self._checkpoint) from None
        if not self.files("request"):  # The agent has cleaned them away.
            return self._checkpoint, state
        path, fresh = self.newest_request()
        return path, state if fresh.known[0] in state.known else fresh

    def save(self, state: Checkpoint) -> None:
        try:
            self.path.mkdir(exist_ok=True)  # The agent may have cleaned it away.
            write_whole(self._checkpoint, msgspec.json.encode(state))
        except OSError as error:
            raise Problem(unwritable(self._checkpoint, error)) from None

    def add(self, kind: Kind, text: str) -> Path:
        """Its time is moved on if need be, so that the names keep the files' order."""
        if self._latest is None:
            self._latest = max(map(written, self.files("request", "response", "error")), default=datetime.min)
        at = max(datetime.now(), self._latest + timedelta(seconds=1)).replace(microsecond=0)
        draft = self.path / f".{secrets.token_hex(4)}"
        try:
            if not self.path.exists():
                self.path.mkdir(parents=True, exist_ok=True)
                (self.path / ".gitignore").write_text("*\n")  # Out of the agent's commits, and safe from `git clean -d`
            write_whole(draft, text.encode(errors="replace"))
            while not _give_name(draft, path := self.path / f"{at:{_STAMP}}_plan_{kind}.md"):
                at += timedelta(seconds=1)
            with contextlib.suppress(OSError):  # A virus scanner may have it open.
                draft.unlink()
        except OSError as error:
            raise Problem(unwritable(self.path, error)) from None
        self._latest = at
        return path


def _give_name(draft: Path, path: Path) -> bool:
    """Unless it is taken."""
    try:
        os.link(draft, path)
    except FileExistsError:
        return False
    except OSError:  # This file system has no links.
        if path.exists():
            return False
        replace(draft, path)
    return True
