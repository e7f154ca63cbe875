"""The user's hands and eyes on a real X display. They share no code with holdcue's own."""

import subprocess

import mss
import mss.tools
from Xlib.display import Display

from engine.geometry import Rect
from engine.pixels.measures import Image
from tests.support.probed import Probed
from tests.support.waiting import eventually


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout.strip()


def click(at):
    xdotool("mousemove", at.x, at.y, "click", 1)


def copy_once(text):
    """Something else may take the clipboard straight away."""
    quiet = subprocess.DEVNULL
    subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), stdout=quiet, stderr=quiet, check=True)


def copy(text):
    copy_once(text)
    eventually(lambda: clipboard() == text)


def clipboard():
    return subprocess.run(["xclip", "-selection", "clipboard", "-o"], capture_output=True).stdout.decode()


def keys_down():
    display = Display()
    down = [code for code in range(256) if display.query_keymap()[code // 8] >> code % 8 & 1]
    buttons = display.screen().root.query_pointer().mask >> 8 & 0x1F
    display.close()
    return down + [f"buttons {buttons}"] * bool(buttons)


def grab():
    with mss.MSS() as camera:
        shot = camera.grab(camera.monitors[0])
    return Image.from_bytes(shot.raw, shot.width, shot.height), Rect(0, 0, shot.width, shot.height)


def save_screen(path):
    image, bounds = grab()
    mss.tools.to_png(image.bgra[..., 2::-1].tobytes(), (bounds.width, bounds.height), output=str(path))


class Window(Probed):
    """And working it by mouse and keys."""

    def hover(self, name):
        eventually(lambda: self.widget(name).get("enabled"), f"{name} to be enabled")

        def reached():
            seen = self.look()
            x, y, width, height = seen["widgets"][name]["rect"]
            x, y = int(seen["window"][0] + x + width / 2), int(seen["window"][1] + y + height / 2)
            xdotool("mousemove", x + 1, y, "mousemove", x, y)  # It may be there already, and only a move is noticed.
            self.frames()
            return self.widget(name)["hovered"]

        eventually(reached, f"the pointer to be over {name}")

    def scroll(self, name, notches):
        self.hover(name)
        xdotool("click", "--repeat", abs(notches), "--delay", 20, 5 if notches > 0 else 4)
        self.frames(4)

    def click(self, name):
        self.hover(name)
        xdotool("click", 1)
        self.frames(4)

    def keys(self, *chords):
        for chord in chords:
            # `xdotool key` lets go of the modifier first, and sooner than any hand.
            keys = chord.split("+")
            xdotool(*(a for k in keys for a in ("keydown", k)), *(a for k in keys[::-1] for a in ("keyup", k)))
            self.frames(4)

    def type(self, text, into="editor"):
        eventually(lambda: self.widget(into).get("active"), f"{into} to take the keys")
        xdotool("type", text)
        self.shows(into, text)

    def fill(self, name, text):
        self.click(name)
        xdotool("type", text)
        self.shows(name, text)
        self.keys("Return")
