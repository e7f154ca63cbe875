"""The user's own file of wordings: opening it, and saying how it stands."""

from msgspec import structs

from engine.phrase import BadInput, Phrase, say
from ipc.paths import unwritable, wordings_file, write_whole
from ui.panel.state.external_editor import open_in_editor

_BLANK = """\
# Your own wordings, which add to holdcue's. Each entry is a regular expression, and letter case does not count.
# For example: limit = ['daily allowance is spent']

# A usage or rate limit: holdcue waits, and sends again
limit = []

# A passing error: holdcue tries again a few times
error = []

# A turn that was cut short: holdcue continues it
cut = []

# Something that waits for a person: holdcue pauses
approval = []
"""


class UserWordings:
    def __init__(self) -> None:
        self.path = wordings_file()
        self._checked: tuple[object, tuple[Phrase, bool]] | None = None

    def edit(self) -> Phrase | None:
        """Returns what went wrong."""
        try:
            if not self.path.exists():
                write_whole(self.path, _BLANK.encode())
        except OSError as error:
            return unwritable(self.path, error)
        return open_in_editor(self.path)

    def standing(self) -> tuple[Phrase, bool]:
        """A sentence, and whether the file is sound. It is read again whenever it has been saved."""
        try:
            stamp = (found := self.path.stat()).st_mtime_ns, found.st_size
        except OSError:
            return say("Is a notice missed? Add its words to your own wordings."), True
        if self._checked is None or self._checked[0] != stamp:
            self._checked = stamp, self._check()
        return self._checked[1]

    def _check(self) -> tuple[Phrase, bool]:
        from engine.notices.wordings import read_own  # Its library would slow the panel's start.

        try:
            lists = [each for each in structs.astuple(read_own(self.path)) if isinstance(each, tuple)]
        except BadInput as problem:
            return Phrase(problem.phrase.template, problem.phrase.values), False
        return say("Your own wordings in force: {count}", count=sum(map(len, lists))), True
