"""Whole commands, timed from a cold start."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil

JOBS = 2
# Everyone gets compiled bytecode, and nobody pays for the pytest plugins of this environment.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
}


def python(*words: object, cwd: Path | None = None, statuses: tuple[int, ...] = (0,)) -> str:
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode not in statuses:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def autograder(*words: object, cwd: Path | None = None) -> str:
    return python("-m", "autograder", *words, cwd=cwd)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[int], object], runs: int) -> float:
    return statistics.median(seconds(lambda run=run: work(run)) for run in range(runs))  # type: ignore[misc]


def seconds_and_peak_mb(*words: object) -> tuple[float, float]:
    """Memory is the proportional set size of the whole process tree, sampled twice a second."""
    command = [sys.executable, "-m", "autograder", *map(str, words)]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            total = 0
            root = psutil.Process(process.pid)
            for member in [root, *root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error):
                    total += member.memory_full_info().pss
            peak = max(peak, total)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, peak / 2**20
