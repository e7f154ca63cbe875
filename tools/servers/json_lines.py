"""`holdcue tool`: a request from the command line, or one from each line of standard input."""

import contextlib
import json
import signal
import sys
from collections.abc import Iterator
from typing import BinaryIO

from engine.errors import Code, Failure
from engine.files.text import decode
from engine.phrase import BadInput, say
from tools.exit_codes import Exit
from tools.servers.session import Answer, Session, refusal
from tools.toolkit.autostart import Autostart
from tools.toolkit.client import ToolClient

MAX_LINE_MB = 16
_EXITS = {Code.INVALID_REQUEST: Exit.BAD_INPUT, Code.OFF_SCREEN: Exit.BAD_INPUT, Code.STOPPED: Exit.STOPPED}


def one(tool: str, request: str, autostart: Autostart) -> Exit:
    with _client(autostart) as client:
        try:
            given = _parse(sys.stdin.buffer.read(MAX_LINE_MB * 2**20 + 1) if request == "-" else request)
            answer = Session(one_shot=True).call(client, tool, given)
        except Failure as failure:
            answer = refusal(failure)
        except KeyboardInterrupt:
            answer = refusal(Failure(Code.STOPPED, say("The command was interrupted.")))
        _print(answer)
    return Exit.DONE if answer["ok"] else _EXITS.get(answer["error"]["code"], Exit.FAILED)


def many(autostart: Autostart) -> Exit:
    """Each answer has its own verdict, so the exit code says only how the session ended."""
    session = Session()
    try:
        with _client(autostart) as client:
            for line in _lines(sys.stdin.buffer):
                _print(_answer(session, client, line))
    except KeyboardInterrupt:
        return Exit.STOPPED
    except BrokenPipeError:  # Whoever read our answers has gone.
        return Exit.FAILED
    return Exit.DONE


@contextlib.contextmanager
def _client(autostart: Autostart) -> Iterator[ToolClient]:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.closing(ToolClient(autostart)) as client:
        yield client


def _answer(session: Session, client: ToolClient, line: bytes) -> Answer:
    try:
        document = _parse(line)
        if not isinstance(document, dict) or "tool" not in document:
            raise Failure(Code.INVALID_REQUEST, say('Each line must be a JSON object with a "tool" key.'))
    except Failure as failure:
        return refusal(failure)
    return session.call(client, document.pop("tool"), document)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(MAX_LINE_MB * 2**20 + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):  # It is over the limit, or the last.
            rest = stream.readline(2**20)
        if line.removeprefix(b"\xef\xbb\xbf").strip():
            yield line


def _parse(given: bytes | str) -> object:
    try:
        if len(given) > MAX_LINE_MB * 2**20:
            raise BadInput(say("The request is over the limit of {limit} MB.", limit=MAX_LINE_MB))
        return json.loads(given if isinstance(given, str) else decode(given).content)
    except BadInput as problem:
        raise Failure(Code.INVALID_REQUEST, problem.phrase) from None
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise Failure(Code.INVALID_REQUEST, say("This is not valid JSON: {reason}.", reason=reason)) from None


def _print(answer: Answer) -> None:
    print(json.dumps(answer), flush=True)
