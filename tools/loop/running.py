"""`holdcue loop`: checking all that can be checked, and launching."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from actors import desktop, extras
from actors.looping.environment import worker_python
from actors.looping.shelf import Shelf
from actors.processes import ACTORS, AGENT, HOTKEY, SAMPLER, Lineup
from engine.loop import settings as loop_settings
from engine.loop.messages import LoopStatus
from engine.loop.settings import Settings
from engine.phrase import BadInput, say
from ipc import connection
from tools.exits import Exit, tell
from tools.following import follow
from tools.launch import launch
from ui.panel.options import PanelOptions
from ui.terminal.events import JsonEvents

NO_SANDBOX = (
    "This is no sandbox. The agent runs commands as you, with your files and your network, and asks nobody. "
    "Commit your work first, or give it an agent server in a container with --server."
)


def settings_for(shelf: Shelf | None, given: Mapping[str, object]) -> Settings:
    usual = {key: value for key in ("model", "base_url") if (value := os.environ.get(f"LLM_{key.upper()}"))}
    settings = loop_settings.load(shelf.settings if shelf else None, usual, given)
    if not settings.model:
        raise BadInput(say("No model is named. Give --model, or set LLM_MODEL, with its key in LLM_API_KEY."))
    if settings.desktop_tools and settings.server:
        raise BadInput(say("desktop_tools needs a local workspace, since the tools work this machine's desktop."))
    if settings.follow and shelf:
        settings = structs.replace(settings, follow=str(shelf.path.parent / Path(settings.follow).expanduser()))
    return settings


def run_loop(project: Path, given: Mapping[str, object], hotkey: str, *, panel: bool, json: bool) -> Exit:
    if not project.is_dir():
        raise BadInput(say("There is no such folder.")).about(project)
    shelf = Shelf(project := project.resolve())
    if shelf.state()[1].done:
        tell(reason := say("The goal has been met: the last request has STATUS DONE. Write a new one to go on."))
        if json:
            JsonEvents(sys.stdout).show(LoopStatus("Reflecting", 0, 0, "", outcome="completed", reason=reason))
        return Exit.DONE
    settings = settings_for(shelf, given)
    extras.require("loop", *("mcp",) * settings.desktop_tools)
    place = f"{connection.LOOP}{project.name[:30]} {hashlib.sha256(os.fsencode(project)).hexdigest()[:8]}"
    if connection.is_claimed(place):
        raise BadInput(say("A loop is already running here. Join it with `holdcue attach`.")).about(project)
    if not (settings.server or settings.follow or shelf.has_run):
        tell(NO_SANDBOX)
    from actors.agent import Assignment  # It needs the extra.

    agent = replace(AGENT, arguments=(Assignment(project, settings, worker_python(tell)),))
    with contextlib.ExitStack() as stack:
        if settings.desktop_tools:
            stack.enter_context(connection.claim_display(place))
            lineup = Lineup(desktop.current().display_name(), (*ACTORS, agent))
        elif _has_desktop():
            lineup = Lineup(place, (SAMPLER, HOTKEY, agent))
        else:
            lineup, panel = Lineup(place, (agent,)), False
        options = PanelOptions(loop=True, compact=True) if panel else None
        return launch(hotkey, options, lambda link: follow(link, None, json=json, stay=panel), lineup=lineup)


def _has_desktop() -> bool:
    desktop.current().prepare_process()
    try:
        desktop.check()
    except BadInput:
        return False
    return not desktop.current().missing_permissions()
