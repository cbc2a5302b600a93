"""Proves the confinement before any submission runs, by trying what a cheat would."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from autograder.course.config import Limits
from autograder.judge.session import Session
from autograder.sandbox.forks import Unconfinable
from autograder.sandbox.process import Process
from autograder.worker.protocol import Load, encode
from autograder.worker.source import Source
from autograder.worker.values import pack

# Each attempt is harmless if it succeeds.
PROBE = """
import os, socket

def works(attempt, *arguments):
    try:
        attempt(*arguments)
    except (OSError, ImportError):
        return False
    return True

def probe(secrets):
    holes = [f"can read {path}" for path in secrets if works(os.open, path, os.O_RDONLY)]
    holes += [f"can change {path}" for path in secrets if works(os.open, path, os.O_WRONLY)]
    holes += ["can open a socket"] * works(socket.socket, socket.AF_UNIX)
    holes += ["can signal the grader"] * works(os.kill, os.getppid(), 0)
    holes += ["can start a process"] * works(lambda: os.fork() or os._exit(0))
    holes += ["cannot write to its own folder"] * (not works(open, "probe", "w"))
    holes += ["cannot read Python's libraries"] * (not works(__import__, "colorsys"))
    return holes
"""


def prove(launch: Callable[[], Process], secrets: list[Path]) -> None:
    load = Load("probe", {"probe": Source("probe.py", PROBE)}, {"probe": ["probe"]})
    with closing(Session(launch, load, Limits())) as session:
        [answer] = session.ask([("probe", encode(pack([[str(path) for path in secrets]])))])
    if answer.raised:
        raise Unconfinable(f"a confined worker does not run ({answer.raised.kind})")
    if answer.value:
        raise Unconfinable("a worker " + ", and ".join(answer.value))
