"""The same marking on a Dask cluster. The course and the submissions travel with the tasks."""

import contextlib
import itertools
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.folders import read_files, write_files
from autograder.course.layout import Course, digest
from autograder.errors import Unusable
from autograder.grading.digests import engine_digest
from autograder.grading.marker import LessonMarker
from autograder.intake.submission import Submission
from autograder.marking.examiner import Marked

Job = TypeVar("Job")
BATCH = 8
CONNECT_SECONDS = 15
Parcel = tuple[str, str, str, bool, dict[str, bytes]]  # run, engine, lesson, confined, files
Secrets = tuple[str, dict[str, bytes]]  # the seed, and the files of the solutions folder
SWEEP = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"

_markers: dict[str, tuple[LessonMarker, contextlib.ExitStack]] = {}
_opening = threading.Lock()


def mark_on_cluster(
    course: Course,
    lesson: str,
    scheduler: str,
    confined: bool,
    work: Iterator[tuple[Job, Submission]],
) -> Iterator[tuple[Job, Submission, Marked]]:
    try:
        import distributed
    except ImportError:
        raise Unusable("--scheduler needs Dask: install this package's cluster extra.") from None
    dask: Any = distributed
    paths = [course.root / "course.toml", *course.marking_files(lesson)]
    private = {path for path in paths if path.is_relative_to(course.solutions)}
    files = read_files(course.root, set(paths) - private)
    # These go with every task, since Dask may spill a result, such as the parcel, to disk.
    secrets = _Whole((course.seed, read_files(course.root, private - {course.seed_file})))
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, TimeoutError) as error:
        raise Unusable(f"No Dask workers answer at {scheduler}: {error}") from None
    run = digest(client.id.encode())
    # A task, not scattered data, so that the scheduler can make it again if its worker dies.
    parcel = client.submit(
        _same, _Whole((run, engine_digest(), lesson, confined, files)), pure=False
    )
    batches = iter(lambda: list(itertools.islice(work, BATCH)), [])
    waiting, running = {}, dask.as_completed(loop=client.loop)

    def send(count: int) -> None:
        for batch in itertools.islice(batches, count):
            submissions = _Whole([submission for _, submission in batch])
            future = client.submit(_mark, parcel, secrets, submissions, pure=False)
            waiting[future.key] = batch
            running.add(future)

    with client:
        try:
            send(3 * sum(client.nthreads().values()))
            for future in running:
                for pair, marks in zip(waiting.pop(future.key), future.result(), strict=True):
                    yield *pair, marks
                send(1)
        except (dask.KilledWorker, CancelledError) as error:
            raise Unusable(f"The cluster gave up ({error}). Run again to go on.") from None
        finally:
            with contextlib.suppress(OSError):
                client.run(_close, run, on_error="ignore")


class _Whole:
    """Keeps Dask from searching inside a value for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _same(value: _Whole) -> _Whole:
    return value


@dataclass(frozen=True)
class _SentCourse(Course):
    """Its seed is only ever in memory."""

    sent_seed: str

    @cached_property
    def seed(self) -> str:
        return self.sent_seed


def _mark(parcel: _Whole, secrets: _Whole, submissions: _Whole) -> list[Marked]:
    run = parcel.value[0]
    with _opening:
        if run not in _markers:
            _markers[run] = _open(parcel.value, secrets.value)
        marker, _ = _markers[run]
    return [marker.mark(each) for each in submissions.value]


def _open(parcel: Parcel, secrets: Secrets) -> tuple[LessonMarker, contextlib.ExitStack]:
    (_, engine, lesson, confined, files), (seed, solutions) = parcel, secrets
    if engine != engine_digest():
        raise Unusable("A Dask worker has another version of regression-lab. Install the same one.")
    with contextlib.ExitStack() as stack:
        root = stack.enter_context(_swept_folder())
        write_files(root, files | solutions)
        opened = Course.open(root)
        course = _SentCourse(opened.root, opened.config, seed)
        course.seed_file.write_text("A decoy: failing to read a missing file would prove nothing.")
        marker = LessonMarker(course, lesson, [], confined)
        stack.callback(marker.close)
        marker.get_ready()  # the graders are collected once, before threads share them
        # The code is in memory now. Data stays, as a view may read it while marking.
        for path in [course.seed_file, *course.solutions.rglob("*.py")]:
            path.unlink()
        return marker, stack.pop_all()


@contextlib.contextmanager
def _swept_folder() -> Iterator[Path]:
    """Another process removes it when our pipe to it closes, as it does even on SIGKILL."""
    from distributed import get_worker

    folder = tempfile.mkdtemp(dir=get_worker().local_directory)
    sweeper = [sys.executable, "-I", "-S", "-c", SWEEP, folder]
    with subprocess.Popen(sweeper, stdin=subprocess.PIPE, start_new_session=True):
        yield Path(folder)


def _close(run: str) -> None:
    if run in _markers:
        _, stack = _markers.pop(run)
        stack.close()
