"""Chainlit, running a streaming chat like its tutorial's."""

import json
from contextlib import contextmanager

from tests.field import versions
from tests.field.browser import web_chat
from tests.field.launching import free_port, serving, write
from tests.field.model import NAME
from tests.support.programs import installed

CHAT = f"""
import base64, json, os, subprocess
import chainlit as cl
from openai import AsyncOpenAI

client = AsyncOpenAI()


@cl.on_chat_start
async def show_earlier():
    for prompt, reply in json.load(open(os.environ["EARLIER"])):
        await cl.Message(prompt, type="user_message").send()
        await cl.Message(reply).send()


@cl.on_message
async def answer(message):
    reply = cl.Message(content="")
    urls = ["data:;base64," + base64.b64encode(open(each.path, "rb").read()).decode() for each in message.elements]
    images = [{{"type": "image_url", "image_url": {{"url": url}}}} for url in urls]
    prompt = {{"role": "user", "content": [{{"type": "text", "text": message.content}}, *images]}}
    messages = [*cl.chat_context.to_openai()[:-1], prompt]
    async for chunk in await client.chat.completions.create(model="{NAME}", messages=messages, stream=True):
        for call in chunk.choices[0].delta.tool_calls or ():
            command = json.loads(call.function.arguments)["command"]
            choices = [cl.Action(name=label, payload={{}}, label=label) for label in ("Approve", "Reject")]
            choice = await cl.AskActionMessage(f"May I run `{{command}}`?", choices, timeout=600).send()
            if choice["name"] == "Approve":
                subprocess.run(command, shell=True)
        if token := chunk.choices[0].delta.content:
            await reply.stream_token(token)
    await reply.update()
"""


@contextmanager
def chainlit(model, folder, dark=False, earlier=()):
    program, port = installed("Chainlit", "field/chainlit/bin/chainlit"), free_port()
    command = [program, "run", write(folder / "home/chat.py", CHAT), "--headless", "--port", port]

    def choose_theme(page):
        page.locator("#chat-input").wait_for()
        page.evaluate("theme => localStorage.setItem('vite-ui-theme', theme)", "dark" if dark else "light")
        page.reload()
        if earlier:
            page.get_by_text(earlier[-1][0]).wait_for(timeout=900_000)

    env = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "unused"}
    env["EARLIER"] = str(write(folder / "earlier.json", json.dumps(earlier)))
    with (
        serving(command, port, folder, env) as url,
        web_chat(url, "#chat-input", versions.from_pypi("chainlit"), folder, dark, choose_theme) as app,
    ):
        yield app
