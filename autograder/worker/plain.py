"""A worker in a process of its own, unconfined: for a student's own code, on any system."""

import contextlib
import os
import sys
import threading
import time
from functools import partial

from autograder.worker.channel import Channel
from autograder.worker.serve import import_libraries, serve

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
    import_libraries(sys.argv[2:])
    serve(channel, partial(_limit_memory, float(sys.argv[1])))


def _limit_memory(megabytes: float) -> None:
    with contextlib.suppress(ImportError, OSError):
        from autograder.worker.rlimits import limit_memory

        limit_memory(megabytes)


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(ORPHAN_SECONDS)
    os._exit(0)
