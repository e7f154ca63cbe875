"""The `holdcue` script. Every child process imports this module again, so it imports next to nothing at the top."""

import os
import sys

_TYPERS_CTRL_C = 130


def main() -> None:
    from engine.phrase import BadInput, Problem
    from tools.exit_codes import Exit, tell

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A console that cannot show Chinese must not end the command.
            stream.reconfigure(errors="replace")
    try:
        _dispatch()
    except Problem as problem:
        tell(problem)
        sys.exit(Exit.BAD_INPUT if isinstance(problem, BadInput) else Exit.FAILED)
    except KeyboardInterrupt:
        sys.exit(Exit.STOPPED)
    except SystemExit as ending:
        sys.exit(Exit.STOPPED if ending.code == _TYPERS_CTRL_C else ending.code)
    finally:
        try:
            sys.stdout.flush()
        except OSError:  # Whoever read our output has gone, as with `| head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch() -> None:
    if sys.argv[1:] == ["stop"]:  # It is urgent, and loading the parser would be a third of its time.
        from tools.run import live_commands

        live_commands.stop()
        return
    if starts_a_run(sys.argv[1:]):  # Before the slow imports, so that a Stop can reach it during them.
        from ipc import pending_launches

        pending_launches.declare(_value_of("--desktop", sys.argv[1:]))
    from tools.cli import app

    app(_with_empty_pane(sys.argv[1:]), prog_name="holdcue")


def _with_empty_pane(arguments: list[str]) -> list[str]:
    """Typer has no option whose value may be left out, as that of --tmux may."""
    following = [*arguments[1:], "--"]
    pairs = zip(arguments, following, strict=False)
    return ["--tmux=" if each == "--tmux" and after.startswith("--") else each for each, after in pairs]


def starts_a_run(arguments: list[str]) -> bool:
    """Whether the command goes on to work the desktop with no further word from the user."""
    match arguments:
        case ["--hotkey" | "--desktop", _, *rest]:
            return starts_a_run(rest)
        case [option, *rest] if option.startswith(("--hotkey=", "--desktop=")):
            return starts_a_run(rest)
        case ["loop", "init" | "check" | "bench", *_]:
            return False
    return arguments[:1] in (["run"], ["demo"], ["loop"])


def _value_of(option: str, arguments: list[str]) -> str | None:
    parts = [part for argument in arguments for part in argument.split("=", 1)]
    return parts[parts.index(option) + 1] if option in parts[:-1] else None
