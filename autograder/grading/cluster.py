"""The same marking on a Dask cluster. The course and the submissions travel with the tasks."""

import contextlib
import itertools
import shutil
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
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

_markers: dict[str, LessonMarker] = {}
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
    files = read_files(course.root, paths)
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
            future = client.submit(_mark, parcel, submissions, pure=False)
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


def _mark(parcel: _Whole, submissions: _Whole) -> list[Marked]:
    with _opening:
        marker = _markers.get(parcel.value[0]) or _open(parcel.value)
    return [marker.mark(each) for each in submissions.value]


def _open(parcel: Parcel) -> LessonMarker:
    from distributed import get_worker

    run, engine, lesson, confined, files = parcel
    if engine != engine_digest():
        raise Unusable("A Dask worker has another version of regression-lab. Install the same one.")
    home = Path(get_worker().local_directory)  # Dask clears it, even after a crash
    root = Path(tempfile.mkdtemp(dir=home))
    write_files(root, files)
    marker = LessonMarker(Course.open(root), lesson, [], confined)
    try:
        marker.prove_confinement()
        _ = marker.examiner  # collected once, before threads share it
    except BaseException:
        _discard(marker)
        raise
    _markers[run] = marker
    return marker


def _close(run: str) -> None:
    if marker := _markers.pop(run, None):
        _discard(marker)


def _discard(marker: LessonMarker) -> None:
    marker.close()
    shutil.rmtree(marker.course.root)
