"""How a panel is to open. The launcher imports this, so it must not import Dear PyGui."""

from dataclasses import dataclass

from engine.job.model import Job
from ipc.messages.system import Unfinished


@dataclass(frozen=True)
class PanelOptions:
    job: Job | None = None
    """Shown in place of the user's draft."""
    compact: bool = False
    """Open in the running layout, because a run is about to start."""
    attached: bool = False
    """It joined a supervisor that was already running, and may come and go."""
    origin: str = ""
    """Stands for the job's file."""
    offer: Unfinished | None = None
    """A run to continue, once the user has settled a doubt or confirmed the marks."""
    prompts_only: bool = False
    """The job is a prompt file's, and has no settings."""
    loop: bool = False
    """It is for a dev loop."""
    for_panes: bool = False
    """Its supervisor has no sampler, and serves only tmux panes."""
