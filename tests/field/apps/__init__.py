"""The real apps. Each is a context manager that takes a Model, a scratch folder and `dark`, and gives an App."""

from tests.field.apps.aider import aider
from tests.field.apps.chainlit import chainlit
from tests.field.apps.codex import codex
from tests.field.apps.gradio import gradio
from tests.field.apps.llama_cpp import llama_cpp
from tests.field.apps.open_webui import open_webui
from tests.field.apps.opencode import opencode
from tests.field.apps.vscode import vscode

WEB_CHATS = {"open-webui": open_webui, "llama.cpp": llama_cpp, "chainlit": chainlit, "gradio": gradio}
"""These and VS Code also take `earlier`, the prompts and replies that the chat opens with."""
TERMINAL_AGENTS = {"codex": codex, "opencode": opencode, "aider": aider}
"""These also take `xterm=True`, or `tmux`, a server for them to run in with no display."""
APPS = {**WEB_CHATS, **TERMINAL_AGENTS, "vscode": vscode}
