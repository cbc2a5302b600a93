"""A worker in a process of its own, unconfined: for a student's own code, on any system."""

import contextlib
import importlib
import os
import sys
import threading
import time

from autograder.worker.figures import skip_drawing
from autograder.worker.serve import Channel, serve

ORPHAN_SECONDS = 0.5


def main() -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(0, os.O_BINARY)
        msvcrt.setmode(1, os.O_BINARY)
    channel = Channel(os.dup(0), os.dup(1))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    threading.Thread(target=_leave_with, args=(os.getppid(),), daemon=True).start()
    if "pandas" in sys.argv:
        importlib.import_module("pandas")
    if "matplotlib" in sys.argv:
        importlib.import_module("matplotlib.pyplot")
        skip_drawing()
    with contextlib.suppress(ImportError, OSError):
        from autograder.worker.rlimits import limit_memory

        limit_memory(float(sys.argv[1]))
    serve(channel)


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(ORPHAN_SECONDS)
    os._exit(0)
