"""What Windows can refuse."""

import ctypes
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from actors import desktop
from actors.desktop.win32 import clip, dpi, processes, screens, sendinput, session
from actors.input.main import Input
from engine.geometry import Point
from engine.phrase import Problem
from engine.protocol.commands import Click, Gesture
from engine.protocol.events import Refused
from ipc import paths
from ipc.paths import folder, write_whole
from tests.support.actor import actor, played
from tests.support.waiting import eventually
from tools.doctor.practice_client import PracticeWindow

HOG = """
import ctypes, sys, tkinter
user32 = ctypes.windll.user32
print(user32.OpenClipboard(tkinter.Tk().winfo_id()), flush=True)
sys.stdin.read()
"""


def test_a_busy_clipboard_is_retried_and_then_reported(monkeypatch):
    clipboard = desktop.current().clipboard()
    with subprocess.Popen([sys.executable, "-c", HOG], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hog:
        assert int(hog.stdout.readline())
        with pytest.raises(Problem, match="keeps the clipboard open"):
            clipboard.write("x")
        copy = clip.pyperclip.copy

        def copy_then_let_go(text):
            try:
                copy(text)
            finally:
                hog.stdin.close()

        monkeypatch.setattr(clip.pyperclip, "copy", copy_then_let_go)
        clipboard.write("second try")
    assert clipboard.read() == "second try"


def test_a_clipboard_that_has_not_changed_is_not_opened_again():
    clipboard = desktop.current().clipboard()
    clipboard.write("first")
    assert clipboard.read() == "first"
    with subprocess.Popen([sys.executable, "-c", HOG], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hog:
        assert int(hog.stdout.readline()) and clipboard.read() == "first"
    desktop.current().clipboard().write("second")
    assert clipboard.read() == "second"


def test_input_for_an_elevated_window_is_an_error(monkeypatch):
    ours = desktop.current().input_device()
    assert processes.integrity_of(os.getpid()) in (0x2000, 0x3000)
    monkeypatch.setattr(processes, "integrity_of", lambda _: 0x4000)
    monkeypatch.setattr(sendinput.user32, "GetForegroundWindow", lambda: 1)
    with pytest.raises(Problem, match="administrator"):
        ours.press(ours.key_code("v"))


def test_input_that_windows_refuses_is_an_error(monkeypatch):
    monkeypatch.setattr(sendinput.user32, "SendInput", lambda *_: 0)
    with pytest.raises(Problem, match="refused the input"):
        desktop.current().input_device().press(sendinput.virtual_key("shift"))


def test_a_desktop_that_cannot_be_opened_counts_as_locked(monkeypatch):
    assert not session.locked()
    monkeypatch.setattr(session.user32, "OpenInputDesktop", lambda *_: None)
    assert session.locked()


def test_dpi_awareness_is_read_back(monkeypatch):
    assert dpi.become_aware().verdict in ("ok", "warning")
    monkeypatch.setattr(dpi.user32, "GetThreadDpiAwarenessContext", lambda: -1)
    assert dpi.become_aware().verdict == "failed"


def test_structures_have_the_sizes_that_windows_expects():
    assert (ctypes.sizeof(sendinput.Input), ctypes.sizeof(session._TrayIcon)) == (40, 976)


def test_a_connection_file_is_closed_to_other_users():
    write_whole(path := folder("runs") / "keys.json", b"secret")
    descriptor, text, advapi32 = ctypes.create_string_buffer(1024), ctypes.c_wchar_p(), ctypes.windll.advapi32
    assert advapi32.GetFileSecurityW(str(path), 4, descriptor, 1024, ctypes.byref(ctypes.c_ulong()))
    assert advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, 4, ctypes.byref(text), None)
    assert not {"WD", "BU", "AU"} & {entry.rpartition(";")[2] for entry in text.value.split(")")}, text.value
    assert path.read_bytes() == b"secret"


def test_a_file_that_a_scanner_holds_for_a_moment_is_replaced_afterwards(tmp_path, monkeypatch):
    (path := tmp_path / "checkpoint.json").write_bytes(b"old")
    with path.open("rb") as scanner:
        with pytest.raises(PermissionError):
            write_whole(path, b"new")
        monkeypatch.setattr(paths, "time", SimpleNamespace(monotonic=lambda: 0, sleep=lambda _: scanner.close()))
        write_whole(path, b"new")
    assert path.read_bytes() == b"new" and [each.name for each in tmp_path.glob("*checkpoint*")] == [path.name]


def test_a_click_that_a_uac_prompt_has_come_before_is_refused_and_does_not_fail_the_run(monkeypatch):
    hands = actor(Input)
    monkeypatch.setattr(session.user32, "OpenInputDesktop", lambda *_: None)
    monkeypatch.setattr(sendinput.user32, "SetCursorPos", lambda *_: 0)
    (answer,) = played(hands, Gesture(1, 1, 1, "focus", Click(Point(5, 5))))
    assert isinstance(answer, Refused) and "locked" in str(answer.reason)


def test_a_layered_window_is_listed_only_if_clicks_stop_at_it(monkeypatch):
    windows = desktop.current().windows()
    with PracticeWindow(Point(50, 50), "layered"):
        (window,) = eventually(lambda: windows.titled("layered"))
        monkeypatch.setattr(screens.user32, "GetWindowLongW", lambda *_: 0x80000)
        eventually(lambda: window in windows.showing())
        monkeypatch.setattr(screens.user32, "WindowFromPoint", lambda _: None)  # As over clear pixels
        assert window not in windows.showing()
