"""A worker in a process of its own, unconfined: for a student's own code, on any system."""

import contextlib
import os
import sys
import threading
from functools import partial

from autograder.worker.channel import Channel
from autograder.worker.serve import import_libraries, serve


def main() -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(0, os.O_BINARY)
        msvcrt.setmode(1, os.O_BINARY)
    from_judge, (incoming, relayed) = os.dup(0), os.pipe()
    channel = Channel(incoming, os.dup(1))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    threading.Thread(target=_relay, args=(from_judge, relayed), daemon=True).start()
    import_libraries(sys.argv[2:])
    serve(channel, partial(_limit_memory, float(sys.argv[1])))


def _limit_memory(megabytes: float) -> None:
    with contextlib.suppress(ImportError, OSError):  # only Linux has such a limit
        from autograder.worker.rlimits import limit_memory

        limit_memory(megabytes)


def _relay(source: int, target: int) -> None:
    """Always reading, so that even an endless loop ends when its judge does."""
    with contextlib.suppress(OSError), open(target, "wb", closefd=False) as pipe:
        while chunk := os.read(source, 2**16):
            pipe.write(chunk)
            pipe.flush()
    os._exit(0)
