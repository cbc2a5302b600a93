"""Docker or Podman, through the command line that they share."""

import shutil
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from autograder.runners.interface import Unconfinable

ENGINES = ("docker", "podman")
ANSWER_SECONDS = 60


class Containers(NamedTuple):
    """How containers are to be used."""

    always: bool = False  # or only where the machine cannot confine workers itself
    engine: str | None = None
    base_image: str | None = None
    say: Callable[[str], None] = lambda progress: None


def running_engine(wanted: str | None) -> str:
    """The program of the first one that answers."""
    names = [wanted] if wanted else ENGINES
    reasons = []
    for name in names:
        if not (program := shutil.which(name)):
            reasons.append(f"{name} is not installed")
        elif complaint := _complaint(program):
            reasons.append(f"{name} is not running ({complaint})")
        else:
            return program
    raise Unconfinable(", and ".join(reasons))


def _complaint(program: str) -> str:
    try:
        done = captured([program, "version"], ANSWER_SECONDS)
    except subprocess.TimeoutExpired:
        return f"no answer in {ANSWER_SECONDS} s"
    return (last_line(done.stderr) or "it gave no reason") if done.returncode else ""


def captured(command: list[str], seconds: float | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
    )


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()
