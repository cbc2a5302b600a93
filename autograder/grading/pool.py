"""Spreads work over this machine's cores."""

import contextlib
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

from autograder.errors import Unusable
from autograder.grading.marker import CAN_FORK

Item = TypeVar("Item")
Done = TypeVar("Done")
MAX_BATCH = 8
_inherited: list[Callable[[int, int], Any]] = []


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(work: Callable[[Item], Done], items: Sequence[Item], jobs: int) -> Iterator[Done]:
    """Forks inherit the work and its items, so only the results are pickled. Any order."""
    jobs = min(jobs, len(items))
    if jobs <= 1:
        yield from map(work, items)
    elif not CAN_FORK:
        with ThreadPoolExecutor(jobs) as threads:
            yield from threads.map(work, items)
    else:
        _inherited[:] = [lambda start, end: [work(item) for item in items[start:end]]]
        gc.freeze()
        batch = max(1, min(MAX_BATCH, len(items) // (8 * jobs)))
        with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _begin) as pool:
            try:
                # pool.map cancels what is left, and killing the pool then prints a traceback.
                starts = range(0, len(items), batch)
                for done in as_completed(pool.submit(_run, n, n + batch) for n in starts):
                    yield from done.result()
            except BrokenExecutor:
                raise Unusable("A grading process was killed. Run again to go on.") from None
            finally:
                for child in multiprocessing.active_children():
                    child.kill()


def _begin() -> None:
    from autograder.runners.linux.libc import die_with_parent

    die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Otherwise each reply would wake the judge and take the core from its worker.
    with contextlib.suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _run(start: int, end: int) -> Any:
    return _inherited[0](start, end)
