"""What the judge needs of a worker and of whatever starts one."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import autograder
from autograder.errors import Unusable

CHUNK = 2**16
# The cores go to whole submissions, and a library's pool of threads would not survive a fork.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1"
)
SETTINGS = ONE_THREAD | {
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    "JOBLIB_MULTIPROCESSING": "0",  # so that n_jobs=-1 runs in this one process
}
# What an interpreter needs to find its libraries and Matplotlib's font cache; no more is passed on.
_KEPT = (
    *("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP"),
)


class Unconfinable(Unusable):
    def __str__(self) -> str:
        return (
            f"Student code cannot be confined here: {self.args[0]}.\n"
            "Start Docker or Podman, or install one, and `grade` will run it in containers. "
            "Linux 5.13 or later with libseccomp, as under WSL 2, needs neither. "
            "If you trust every submission, --no-sandbox runs them with all your rights."
        )


class Worker(Protocol):
    def send(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes | None:
        """Some bytes; none at the end of the process; None if the time ran out."""

    def charge(self, elapsed: float) -> float:
        """How much of the last `elapsed` seconds counts against the time limit."""

    def excess(self, closely: bool) -> str | None:
        """What it has taken too much of: "disk" or "threads". Looking closely is slow."""

    def stop(self) -> None: ...


class Runner(Protocol):
    confined: bool

    def expect(self, libraries: Sequence[str]) -> None:
        """A worker that imports these will soon be asked for."""

    def launch(self, libraries: Sequence[str]) -> Worker:
        """For code that imports these. A thread must stop its last confined worker first."""

    def close(self) -> None: ...


def command(module: str, *arguments: str) -> list[str]:
    """Runs a module of this very package, without leaving its folder importable."""
    home = str(Path(autograder.__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {home!r}); import autograder; del sys.path[0]"
    return [sys.executable, "-P", "-c", f"{code}; from {module} import main; main()", *arguments]


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | SETTINGS
