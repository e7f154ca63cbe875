"""The command that sends a test notification."""

from pathlib import Path
from typing import Annotated

import typer


def notify(
    given: Annotated[
        list[str] | None, typer.Argument(metavar="[JOB | URL]...", help="A job file with `notify`, or an Apprise URL.")
    ] = None,
) -> None:
    """Send a test notification to this desktop, and to each URL. Exit 1 if a service did not take it."""
    from actors import desktop
    from engine.files import jobs
    from engine.job.summary import scheme_of
    from engine.phrase import BadInput, say
    from ipc.notify import sender
    from tools.exit_codes import Exit
    from ui.i18n import Translator, system_language

    urls: list[str] = []
    for each in given or ():
        if not (found := (each,) if "://" in each else jobs.load(Path(each)).job.notify):
            raise BadInput(say('It names no service. Put a line such as notify = ["ntfy://topic"] at its top.')).about(
                each
            )
        urls += found
    if urls:
        sender.check(tuple(urls))
    words = Translator(system_language())
    test = sender.Notification(words("A test from holdcue"), words("You will be told here when a run ends or pauses."))
    troubles = sender.send(urls, test) if urls else []
    for url, trouble in zip(urls, troubles, strict=True):
        print(trouble or f"Sent to {scheme_of(url)}.")
    session = desktop.current().open_session()
    shown = session.notify(test.title, test.body)
    session.close()
    print("Sent to this desktop." if shown else "No desktop here took it.")
    raise typer.Exit(Exit.FAILED if any(troubles) or not (urls or shown) else Exit.DONE)
