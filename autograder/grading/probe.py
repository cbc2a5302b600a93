"""Proves the confinement before any submission runs, by trying what a cheat would."""

from contextlib import closing
from pathlib import Path

from autograder.course.config import Limits
from autograder.judge.conversation import Conversation
from autograder.judge.program import Extent, load_for
from autograder.runners.interface import Runner, Unconfinable
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.values.codec import to_bytes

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


def prove(runner: Runner, secrets: list[Path]) -> None:
    modules, syllabus = (
        {"probe": Source("probe.py", PROBE)},
        Syllabus("probe", {"probe": ["probe"]}),
    )
    load = load_for(modules, syllabus, Extent.WHOLE_FILE)
    with closing(Conversation(runner, load, Limits())) as conversation:
        [answer] = conversation.ask([("probe", to_bytes([[str(path) for path in secrets]]))])
    if answer.raised:
        raise Unconfinable(f"a confined worker does not run ({answer.raised.kind})")
    if answer.value:
        raise Unconfinable("a worker " + ", and ".join(answer.value))
