"""The `holdcue` script. Every child process imports this module again, so it imports next to nothing at the top."""

import os
import sys

_TYPERS_CTRL_C = 130


def main() -> None:
    from engine.phrase import BadInput, Problem
    from tools.exits import Exit, tell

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
        from tools import steering

        steering.stop()
    else:
        from tools.cli import app

        app(prog_name="holdcue")
