"""On PYTHONPATH, this stops a job at an exact moment: when it opens a file whose path holds
TRAP_FILE for the TRAP_COUNT-th time. TRAP_COMMAND is then run, once in the working folder."""

import os
import subprocess
import sys
import time
from pathlib import Path

opened = 0


def watch(event, arguments):
    global opened
    if event == "open" and os.environ["TRAP_FILE"] in str(arguments[0]):
        opened += 1
        if opened == int(os.environ["TRAP_COUNT"]) and not Path("sprung").exists():
            Path("sprung").touch()
            subprocess.run(["bash", "-c", os.environ["TRAP_COMMAND"]], check=True)
            time.sleep(60)


sys.addaudithook(watch)
