"""Gradio, running a streaming ChatInterface like its tutorial's."""

import json
from contextlib import contextmanager

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import free_port, serving, write
from tests.field.model import NAME
from tests.support.programs import installed

CHAT = f"""
import base64, json, os
import gradio as gr
from openai import OpenAI

client = OpenAI()


def answer(message, history):
    if not isinstance(message, str):
        urls = ["data:;base64," + base64.b64encode(open(each, "rb").read()).decode() for each in message["files"]]
        images = [{{"type": "image_url", "image_url": {{"url": url}}}} for url in urls]
        message = [{{"type": "text", "text": message["text"]}}, *images]
    earlier = [{{"role": each["role"], "content": "..."}} for each in history]
    reply, messages = "", [*earlier, {{"role": "user", "content": message}}]
    for chunk in client.chat.completions.create(model="{NAME}", messages=messages, stream=True):
        reply += chunk.choices[0].delta.content or ""
        yield reply


turns = json.load(open(os.environ["EARLIER"]))
shown = [{{"role": role, "content": text}} for turn in turns for role, text in zip(("user", "assistant"), turn)]
chatbot = gr.Chatbot(shown, scale=1, height=400, label="Chatbot") if shown else None
gr.ChatInterface(answer, chatbot=chatbot, multimodal=bool(os.environ["TAKES_FILES"])).launch()
"""


@contextmanager
def gradio(model, folder, dark=False, takes_files=False, earlier=()):
    python, port = installed("Gradio", "field/gradio/bin/python"), free_port()
    env = {
        "GRADIO_ANALYTICS_ENABLED": "False",
        "GRADIO_SERVER_PORT": str(port),
        "OPENAI_BASE_URL": model.url,
        "OPENAI_API_KEY": "unused",
        "TAKES_FILES": "1" * takes_files,
        "EARLIER": str(write(folder / "earlier.json", json.dumps(earlier))),
    }
    with (
        serving([python, write(folder / "home/chat.py", CHAT)], port, folder, env) as url,
        web_chat(url, "textarea", versions.from_pypi("gradio"), folder, dark) as app,
    ):
        yield app
