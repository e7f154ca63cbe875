"""The real codex and opencode as clients of `holdcue mcp`. Their model must be given the picture."""

import base64
import io
import json
import os
import re
from importlib import import_module

import numpy as np
import pytest
from PIL import Image

from engine.geometry import Rect
from tests.field.launching import launched
from tests.field.model import Model, Reply
from tests.field.network import only_loopback
from tests.field.terminal import project
from tests.support.other_window import Intruder
from tests.support.product import COMMAND


@pytest.mark.parametrize(("name", "verb"), [("codex", "exec"), ("opencode", "run")])
def test_the_model_sees_the_screenshot(name, verb, own_display, tmp_path):
    own_display(1600, 900)
    given = [f"{each}={os.environ[each]}" for each in ("DISPLAY", "XAUTHORITY", "HOLDCUE_HOME")]
    with Intruder(Rect(0, 0, 800, 900)), only_loopback(), Model([Reply(tool="screenshot")]) as model:
        app = import_module(f"tests.field.apps.{name}")
        program, env = app.set_up(model, tmp_path, ["env", *given, *COMMAND, "mcp"])
        with launched([program, verb, "What is on my screen?"], tmp_path, env, project(tmp_path)) as process:
            assert process.wait(150) == 0, (tmp_path / f"{name}.log").read_text()
    sent = json.dumps(model.requests)
    images = re.findall(r"data:image/\w+;base64,([\w+/=]+)", sent)
    assert images and '\\"scale\\"' in sent, sent[-1500:]
    grey = np.asarray(Image.open(io.BytesIO(base64.b64decode(images[-1]))).convert("L"))
    assert (grey[400, 300], grey[400, -300]) == (255, 0)
