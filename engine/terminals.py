"""Telling a terminal emulator by its window. What runs inside it is never looked up."""

import re

from engine.geometry import Window

_NAMES = """
    alacritty blackbox cmd conemu conemu64 conhost console contour foot ghostty guake hyper iterm2 kgx kitty konsole
    mintty powershell ptyxis putty pwsh rio rxvt sakura st tabby terminator terminology termius tilda tilix urxvt warp
    wezterm yakuake consolewindowclass cascadia
"""
# macOS gives an app's name in the user's language.
_TERMINAL = re.compile(rf"\w*terminal|\w*term|终端|終端機|ターミナル|터미널|терминал|{'|'.join(_NAMES.split())}")
_EDITOR = re.compile(
    r"\b(visual studio|vs ?code|code-server|code - oss|vscodium|cursor|windsurf|trae|antigravity|kiro|zed|jetbrains"
    r"|idea64|pycharm64|jupyterlab)\b"
)
_OWN_PASTE_KEYS = {"xterm": "shift+insert", "uxterm": "shift+insert", "rxvt": "shift+insert", "urxvt": "shift+insert"}
"""These paste X11's primary selection, and have no keys for the clipboard."""


def is_terminal(window: Window) -> bool:
    # On X11 a browser's class name may hold a site's address, so only that of Windows counts.
    names = (window.app, window.class_name if "class" in window.class_name.lower() else "")
    return any(_TERMINAL.fullmatch(word) for word in re.findall(r"[^\W_]+", " ".join(names).lower()))


def may_hold_terminal(window: Window) -> bool:
    """An editor has both a chat and a terminal, and its window does not say which one was pointed at."""
    return window.app.lower() == "code" or bool(_EDITOR.search(f"{window.app} {window.title}".lower()))


def selection_paste_keys(window: Window) -> str | None:
    return _OWN_PASTE_KEYS.get(window.app.lower())
