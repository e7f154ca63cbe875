"""`holdcue loop`: checking all that can be checked, and launching."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from actors import desktop
from actors.agent.log_store import LogStore
from actors.agent.worker_env import worker_python
from actors.process_table import AGENT, AT_LAUNCH, HOTKEY, SAMPLER, ProcessSet
from engine import extras
from engine.job.model import Job
from engine.loop import settings as loop_settings
from engine.loop.messages import LoopStatus
from engine.loop.settings import Settings
from engine.phrase import BadInput, say
from ipc import discovery
from tools.exit_codes import Exit, tell
from tools.run.launch import has_desktop, launch
from tools.run.progress import follow
from ui.panel.options import PanelOptions
from ui.terminal.events import JsonEvents

NO_SANDBOX = (
    "This is no sandbox. The agent runs commands as you, with your files and your network, and asks nobody. "
    "Commit your work first, or give it an agent server in a container with --server."
)


def settings_for(log_store: LogStore | None, given: Mapping[str, object]) -> Settings:
    usual = {key: value for key in ("model", "base_url") if (value := os.environ.get(f"LLM_{key.upper()}"))}
    settings = loop_settings.load(log_store.settings if log_store else None, usual, given)
    if settings.needs_model and not (settings.model or (settings.planner_model and settings.executor)):
        raise BadInput(
            say(
                "No model is named. Give --model, or set LLM_MODEL, with its key in LLM_API_KEY. "
                "Or give --executor, to use your own agent."
            )
        )
    if settings.jobs and (settings.server or settings.desktop_tools):
        raise BadInput(say("A job's target cannot be used together with server or desktop_tools."))
    if log_store:
        named = {role: getattr(settings, role) for role in settings.jobs if getattr(settings, role)}
        settings = structs.replace(settings, **{role: _job_file(log_store, name) for role, name in named.items()})
    if settings.desktop_tools and settings.server:
        raise BadInput(say("desktop_tools needs a local workspace, since the tools work this machine's desktop."))
    if settings.follow and log_store:
        settings = structs.replace(settings, follow=str(log_store.path.parent / Path(settings.follow).expanduser()))
    return settings


def _job_file(log_store: LogStore, name: str) -> str:
    """In the project, or else beside loop.toml."""
    places = [folder / Path(name).expanduser() for folder in (log_store.path.parent, log_store.path)]
    return str(next((each for each in places if each.exists()), places[0]))


def _checked_jobs(settings: Settings) -> list[Job]:
    """The executor's first. Raises BadInput, also for a pane that is not there or a display that is wanting."""
    if not settings.jobs:
        return []
    from tools.loop.target_turn import job_for
    from tools.run.job import processes_for

    jobs = [job_for(Path(each)) for each in dict.fromkeys(settings.jobs.values())]
    if not all(processes_for([each]) for each in jobs):
        desktop.check()
    return jobs


def run_loop(project: Path, given: Mapping[str, object], hotkey: str, *, panel: bool, json: bool) -> Exit:
    if not project.is_dir():
        raise BadInput(say("There is no such folder.")).about(project)
    log_store = LogStore(project := project.resolve())
    if log_store.state()[1].done:
        tell(reason := say("The goal has been met: the last request has STATUS DONE. Write a new one to go on."))
        if json:
            JsonEvents(sys.stdout).show(LoopStatus("Reflecting", 0, 0, "", outcome="completed", reason=reason))
        return Exit.DONE
    settings = settings_for(log_store, given)
    jobs = _checked_jobs(settings)
    extras.require(*("loop",) * settings.needs_model, *("mcp",) * settings.desktop_tools)
    place = f"{discovery.LOOP}{project.name[:30]} {hashlib.sha256(os.fsencode(project)).hexdigest()[:8]}"
    if discovery.is_claimed(place):
        raise BadInput(say("A loop is already running here. Join it with `holdcue attach`.")).about(project)
    if not (settings.server or settings.follow or settings.executor or log_store.has_run):
        tell(NO_SANDBOX)
    from actors.agent.main import LoopOptions

    python = worker_python(tell) if settings.needs_model else Path(sys.executable)
    agent = replace(AGENT, arguments=(LoopOptions(project, settings, python),))
    panel = panel and all(each.pane for each in jobs)  # It could cover a target's window.
    with contextlib.ExitStack() as stack:
        if settings.desktop_tools:
            stack.enter_context(discovery.claim_display(place))
            processes = ProcessSet(desktop.current().display_name(), (*AT_LAUNCH, agent))
        elif has_desktop():
            processes = ProcessSet(place, (SAMPLER, HOTKEY, agent))
        else:
            processes, panel = ProcessSet(place, (agent,)), False
        options = PanelOptions(loop=True, compact=True) if panel else None
        notified = jobs[0] if jobs else Job()
        return launch(
            hotkey, options, lambda bus: follow(bus, json=json, stay=panel), processes=processes, notified=notified
        )
