"""On Wayland no program may see or work other windows, so holdcue works on a private desktop in a window."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator

from actors import desktop
from engine.phrase import BadInput, say
from tools.exit_codes import tell

MAIN = "main"
_SHARE_OF_SCREEN = 0.9


def is_in_use() -> bool:
    findings = desktop.current().examine() if sys.platform == "linux" else ()
    return any((each.name, each.verdict) == ("wayland", "failed") for each in findings)


def enter_main_desktop(*, may_start: bool) -> None:
    """On Wayland, move this process there. It has the user's browser, and lasts until its window is closed."""
    if not is_in_use():
        return
    from tools.desktops import lifecycle, records
    from tools.desktops.limits import Limits
    from tools.desktops.users_browser import browser_command

    was_up, browser = records.read(MAIN) is not None, browser_command(records.place_of(MAIN)) if may_start else ()
    if may_start and not was_up:
        options = lifecycle.DesktopOptions(MAIN, *window_size(), browser, Limits(None, None), window=True)
        record = lifecycle.start(options)
        tell(
            "This is Wayland, so holdcue works in a window of its own. Log in to your chat in the browser there. "
            "You may cover that window and use your mouse. Closing it ends any run."
        )
        if not browser or record.app_exit:
            tell("No browser started. Name one in HOLDCUE_BROWSER, or right-click in that window for a terminal.")
    if found := records.read(MAIN):
        records.apply(found.env)
        if was_up and browser and not desktop.current().windows().showing(or_minimised=True):
            quiet = subprocess.DEVNULL  # It ends with the display.
            subprocess.Popen(browser, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


@contextlib.contextmanager
def passing_desktop() -> Iterator[None]:
    """Move this process to an empty one, which ends afterwards."""
    from tools.desktops import records
    from tools.desktops.xvfb import virtual_display

    with virtual_display(*window_size(), "holdcue desktop") as display:
        records.apply(display.env)
        yield


def window_size() -> tuple[int, int]:
    """Raises BadInput if no such window can be opened."""
    from tools.desktops.xvfb import require

    try:
        if not os.environ.get("DISPLAY"):
            raise BadInput(say("DISPLAY is not set. On Wayland, switch Xwayland on."))
        require("Xephyr", "openbox", "xclip", "dbus-daemon")
    except BadInput as problem:
        raise BadInput(
            say(
                "holdcue cannot open a desktop in a window. {reason}\n"
                "An agent in tmux needs none: holdcue run prompts.md --tmux",
                reason=str(problem),
            )
        ) from None
    area = desktop.current().windows().monitors()[0].work_area
    return int(area.width * _SHARE_OF_SCREEN), int(area.height * _SHARE_OF_SCREEN)
