"""The app under test: starting it, knowing its windows, and telling when it has died, hung or closed."""

import contextlib
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import IO

import psutil

from engine import patterns
from engine.contract.mistakes import quoted
from engine.contract.model import WindowSpec
from engine.contract.plan import Place, Plan
from engine.contract.results import Layer, StepFailed
from engine.geometry import Window
from engine.own_windows import OWN_TITLES
from engine.toolkit.strokes import Raise
from tools.contracts import commands
from tools.contracts.retry import tries
from tools.toolkit.client import ToolClient

_MOST_TITLES = 6
_LAST_LOOK_S = 0.5


class App:
    def __init__(self, client: ToolClient, plan: Plan) -> None:
        self.invoked = False
        self._client, self._plan = client, plan
        self._process: subprocess.Popen[bytes] | None = None
        self._not_ours: set[int] = set()
        """With a launch, the windows that were there before. One may be the user's own copy of the app."""
        self._known: dict[str, Window] = {}

    @contextlib.contextmanager
    def launched(self, output: IO[bytes]) -> Iterator[None]:
        plan = self._plan
        with contextlib.ExitStack() as stack:
            if plan.launch:
                self._not_ours = {each.id for each in self.windows()}
                self._process = stack.enter_context(commands.started(plan, plan.launch, output))
                stack.callback(_end_descendants, self._process)
            yield

    def windows(self) -> list[Window]:
        """Those of any program but holdcue, topmost first."""
        listed = self._client.windows()
        return [each for each in listed.windows if each.title not in OWN_TITLES and each not in listed.popups]

    def matching(self, place: Place, windows: Sequence[Window]) -> list[Window]:
        """Among several, the one that earlier steps used."""
        found = [each for each in windows if self.objection(place.spec, each) is None]
        known = self._known.get(place.name)
        return [each for each in found if known and each.id == known.id] or found

    def objection(self, spec: WindowSpec, window: Window) -> str | None:
        if spec.title_contains and not in_title(spec.title_contains, window):
            return f"its title lacks {quoted(spec.title_contains)}"
        if spec.title_regex and not patterns.is_in(spec.title_regex, window.title):
            return f"its title does not match {spec.title_regex}"
        if spec.class_name and spec.class_name.casefold() not in (window.class_name.casefold(), window.app.casefold()):
            return f"its class is {quoted(window.class_name or window.app)}"
        if wanted := self._plan.process_names:
            names = process_names(window)
            if not set(map(_bare, wanted)) & set(map(_bare, names)):
                return f"its process is {names[0] if names else 'unknown'}"
        return "it was open before the launch" if window.id in self._not_ours else None

    def raised(self, place: Place, timeout_s: float) -> Window:
        """The window, in front and still the right one."""
        starting = self._process is not None and not self._known
        for last in tries(self._client, max(timeout_s, self._plan.launch_timeout_s * starting)):
            self.check_alive()
            if len(found := self.matching(place, windows := self.windows())) == 1:
                self._known[place.name] = found[0]
                if self._client.answers(found[0]) is False:
                    continue
                self._client.operate([Raise()], found[0])
                if now := next((each for each in self.matching(place, self.windows()) if each.id == found[0].id), None):
                    return now
            elif last and starting and not found and self._process and self._process.poll() == 0:
                raise StepFailed(Layer.APP, f"The launched command ended. {self._why_not(place, found, windows)}")
            elif last:
                raise StepFailed(Layer.LOCATE, self._why_not(place, found, windows))
        raise StepFailed(Layer.LOCATE, f"The window {place.name} changed or closed as it came to the front.")

    def again(self, place: Place, window: Window) -> Window:
        """As it is now. Finding a control may have taken a while."""
        self.check_alive()
        if (now := next((each for each in self.windows() if each.id == window.id), None)) is None:
            raise StepFailed(Layer.APP, f"The window {quoted(window.title)} was closed.")
        if reason := self.objection(place.spec, now):
            raise StepFailed(Layer.LOCATE, f"The window {place.name} is now {quoted(now.title)}: {reason}.")
        return now

    def check_alive(self) -> None:
        """A launcher that hands over to another process ends with 0."""
        if self._process and (code := self._process.poll()):
            how = f"signal {-code}" if code < 0 else f"exit code {code}"
            raise StepFailed(Layer.APP, f"The app died ({how}).")

    def wait_for_exit(self) -> None:
        """After the last step. A crash that it set off may take a moment."""
        self._client.sleep(_LAST_LOOK_S if self._process else 0)
        self.check_alive()

    def check_health(self, place: Place, *, may_close: bool) -> None:
        """After a failure. Raises a better one, if the app is to blame. A dialog `may_close` while its app goes on."""
        self.check_alive()
        windows, known = self.windows(), self._known.get(place.name)
        ours = {each.id: each for each in self._known.values()}
        open_ = [each for each in windows if each.id in ours]
        if hung := next((each for each in open_ if self._client.answers(each) is False), None):
            raise StepFailed(Layer.APP, f"The app has hung: {quoted(hung.title)} does not respond.")
        if may_close and known and any(each.pid == known.pid != 0 for each in windows):
            return
        if ours and not open_:
            if all(each.pid and not _is_running(each.pid) for each in ours.values()):
                raise StepFailed(Layer.APP, "The app has ended: its process is gone.")
            known = known or next(iter(ours.values()))
        if known and all(each.id != known.id for each in open_) and not self.matching(place, windows):
            raise StepFailed(Layer.APP, f"The window {quoted(known.title)} was closed.")

    def _why_not(self, place: Place, found: list[Window], windows: list[Window]) -> str:
        if found:
            titles = ", ".join(quoted(each.title) for each in found[:_MOST_TITLES])
            return f"{len(found)} windows match {place.name}, so none was touched: {titles}."
        reasons = [f"{quoted(each.title)}: {self.objection(place.spec, each)}." for each in windows if each.title]
        return " ".join((f"No window matches {place.name}.", *reasons[:_MOST_TITLES]))


def in_title(text: str, window: Window) -> bool:
    return text.casefold() in window.title.casefold()


def process_names(window: Window) -> list[str]:
    """A process may go by its own name, its file's, or that of the link that started it."""
    names = [window.app] if sys.platform != "linux" else []
    with contextlib.suppress(psutil.Error, OSError, ValueError):
        if window.pid:
            process = psutil.Process(window.pid)
            names.insert(0, process.name())
            names += (Path(each).name for each in (process.exe(), *process.cmdline()[:1]))
    return [each for each in names if each]


def _bare(name: str) -> str:
    return PureWindowsPath(name).name.casefold().removesuffix(".exe")


def _is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, OSError):
        return psutil.pid_exists(pid)


def _end_descendants(process: "subprocess.Popen[bytes]") -> None:
    """Windows has no process group to end."""
    with contextlib.suppress(psutil.Error, OSError):
        for child in psutil.Process(process.pid).children(True) if sys.platform == "win32" else ():
            with contextlib.suppress(psutil.Error, OSError):
                child.kill()
