"""`holdcue run --tmux`: listing the panes, or making one a job's target."""

import json as jsonlib

from engine.job.model import Job, check_marks, on_pane
from engine.phrase import BadInput, say
from tools.exit_codes import Exit, tell
from ui.text_format import printable


def show(socket: str, *, json: bool, has_job: bool) -> Exit:
    """With a job, it is an error that nothing was sent, since a script may have left the name empty."""
    from actors.tmux import server

    panes = server.list_panes(socket)
    if json:
        fields = [
            {"pane": each.name, "id": each.id, "program": each.program, "shell": each.is_shell, "folder": each.folder}
            for each in panes
        ]
        print(jsonlib.dumps({"panes": fields}))
    else:
        rows = [("PANE", "ID", "PROGRAM", "FOLDER")]
        rows += [(each.name, each.id, each.program + " (a shell)" * each.is_shell, each.folder) for each in panes]
        widths = [max(len(row[place]) for row in rows) for place in range(3)]
        for *cells, folder in rows:
            print(printable("  ".join((*map(str.ljust, cells, widths), folder))))
    if has_job:
        example = next((each.name for each in panes if not each.is_shell), "PANE")
        tell(f"Nothing was sent. Name the pane, as with --tmux {example}")
    return Exit.BAD_INPUT if has_job else Exit.DONE


def aimed(job: Job, pane: str | None, socket: str) -> Job:
    """The command line overrides the job's own target."""
    if not (pane or socket):
        return job
    if not (name := pane or job.pane):
        raise BadInput(say("--tmux-socket needs a pane. Name one with --tmux."))
    check_marks(job := on_pane(job, name, socket))
    return job
