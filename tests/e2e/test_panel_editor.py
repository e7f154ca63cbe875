"""Editing a message in the system's editor."""

import os
import sys

from tests.support.waiting import eventually


def test_a_message_can_be_edited_in_the_systems_editor(chat, start):
    script = "import sys; open(sys.argv[1], 'a', encoding='utf-8').write(' 加上中文' + chr(10))"
    panel = start(probed=True, env=os.environ | {"HOLDCUE_EDITOR": f'"{sys.executable}" -c "{script}"'}).window()
    panel.click("editor")
    panel.type("start")
    panel.click("outside")
    eventually(lambda: panel.text("editor") == "start 加上中文")
