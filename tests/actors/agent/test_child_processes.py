"""What a worker ends when it is interrupted."""

import os
import secrets
import subprocess
import sys

from actors.agent.worker.child_processes import MARK

LAUNCHER = "import subprocess, sys; subprocess.call([sys.executable, '-c', sys.argv[1]]); print('launcher')"
WORKER = """
import subprocess, sys
from actors.agent.worker.child_processes import end_own_child_processes
command = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
end_own_child_processes()
print("ended" if command.wait() else "", flush=True)
"""


def test_it_ends_its_commands_and_spares_the_launcher_that_a_windows_venv_puts_above_it():
    env = os.environ | {MARK: secrets.token_hex(8)}
    done = subprocess.run([sys.executable, "-c", LAUNCHER, WORKER], env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["ended", "launcher"], done.stderr
