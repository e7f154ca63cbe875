"""Starting child processes, and what each does first. The only module that imports multiprocess."""

import _thread
import contextlib
import ctypes
import functools
import importlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import multiprocess

from actors import desktop
from actors.process_table import ProcessSpec
from engine.phrase import Phrase, Problem
from ipc.bus.client import Client, Credentials
from ipc.messages.system import CannotRun, Log

_CLEAN_UP_S = 1.8 if sys.platform == "win32" else 1.2
"""How long an orphan may spend letting go of keys and saving drafts. On Windows it hears only between waits."""

# multiprocess would fork on macOS, which its GUI libraries do not survive.
_context = multiprocess.get_context("spawn")


def shared_integer() -> ctypes.c_int64:
    cell: ctypes.c_int64 = _context.RawValue(ctypes.c_int64, 0)
    return cell


def shared_integers(count: int) -> "ctypes.Array[ctypes.c_int64]":
    cells: ctypes.Array[ctypes.c_int64] = _context.RawArray(ctypes.c_int64, count)
    return cells


class Child:
    def __init__(
        self, spec: ProcessSpec, credentials: Credentials, args: tuple[object, ...], on_exit: Callable[[], None]
    ) -> None:
        """The ticket reaches the child through a pipe, never its command line. `on_exit` is called in a thread."""
        self.spec = spec
        self.exit_code: int | None = None
        self._process = _context.Process(target=_child_main, args=(spec, credentials, args), name=spec.name)
        with _ignoring_ctrl_c():
            self._process.start()
        self.pid: int = self._process.pid
        self._watcher = threading.Thread(target=self._watch, args=(on_exit,), daemon=True)
        self._watcher.start()

    def kill(self) -> None:
        self._process.kill()
        self._watcher.join(2)

    def _watch(self, on_exit: Callable[[], None]) -> None:
        # Starting another child reaps this one too, and then the code shows a moment after join returns.
        while self._process.exitcode is None:
            self._process.join()
        self.exit_code = self._process.exitcode
        on_exit()


@contextlib.contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A child inherits this. Otherwise a Ctrl-C while its interpreter starts would print a traceback."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        return
    _forgo_tracker()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@functools.cache
def _forgo_tracker() -> None:
    """multiprocess would start one more Python, to clean up semaphores that we do not have. This stands in for it."""
    importlib.import_module("multiprocess.resource_tracker")._resource_tracker._fd = os.open(os.devnull, os.O_WRONLY)


def _child_main(spec: ProcessSpec, credentials: Credentials, args: tuple[object, ...]) -> None:
    warning = desktop.current().prepare_process()
    _leave_terminal()
    _name_process(spec.name)
    signal.signal(signal.SIGTERM, _end)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, _end)  # It comes to a stopped child whose supervisor has died.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from ipc import logging

    with Client(credentials) as bus:
        logging.start_logging(spec.name, bus.send)
        bus.send(Log("debug", spec.name, time.time(), Phrase("Started as process {pid}", {"pid": os.getpid()})))
        if warning:
            logging.log(warning, "debug")
        try:
            importlib.import_module(spec.module).main(bus, *args)
        except Problem as problem:
            bus.send(CannotRun(problem.phrase))
            sys.exit(1)
        except Exception:
            logging.logger.exception("A bug ended this process. Please report it.\n{exception}")
            sys.exit(1)


def _end(*_: object) -> None:
    """Unwind, which lets go of any keys. A second signal must not cut that short."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(1)


def _leave_terminal() -> None:
    """Ctrl-C is the supervisor's to handle, and a caller that reads our output must not wait on xclip."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    else:
        # A group of its own also makes the kernel wake a stopped child when the supervisor dies.
        os.setpgid(0, 0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        with contextlib.suppress(OSError):
            os.dup2(nowhere, stream)
    os.close(nowhere)


def _name_process(name: str) -> None:
    """So that `top` and `ps` can tell the children apart."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            Path("/proc/self/comm").write_text(f"hc-{name}")


def _end_with_parent() -> None:
    """`daemon=True` does not end a child whose parent was killed. This does."""
    multiprocess.parent_process().join()
    if sys.platform == "win32":
        _thread.interrupt_main(signal.SIGTERM)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(_CLEAN_UP_S)
    os._exit(1)
