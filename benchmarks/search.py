"""What it costs to find faulty lines, with no catalogue."""

import contextlib
import gc
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from autograder.course.layout import Course
from autograder.grading.marker import LessonMarker
from autograder.intake.submission import Submission
from autograder.marking import locating
from autograder.source.text import Source
from benchmarks.classes import distinct, parts_of


def processor_seconds() -> float:
    """Of this process and all below it, with those that have ended."""
    total = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error, OSError):
            total += int(Path(f"/proc/{child.pid}/schedstat").read_text().split()[0]) / 1e9
            total += sum(child.cpu_times()[2:4])
    return total


def searches(
    course: Course, uncatalogued: Course, lesson: str
) -> Iterator[tuple[str, float, bool]]:
    """For each known mistake: its exercise, the seconds, and whether a line is shown."""
    parts, spent = parts_of(course, lesson), [0.0]
    earlier = {
        name: Source(f"{name}.py", parts_of(course, name).compose({}))
        for name in course.up_to(lesson)[:-1]
    }
    locate_faults = locating.locate_faults

    def timed(*arguments: Any) -> None:
        start = processor_seconds()
        locate_faults(*arguments)
        spent[0] = processor_seconds() - start

    with contextlib.closing(LessonMarker(uncatalogued, lesson, [], confined=True)) as marker:
        _ = marker.examiner
        gc.freeze()  # as `grade` does
        wrong = [(name, code) for name, codes in parts.wrong.items() for code in codes.values()]
        for number, (name, code) in enumerate(wrong):
            source = Source(f"{lesson}.py", distinct(parts.compose({name: code}), number))
            with patch.object(locating, "locate_faults", timed):
                marked = marker.mark(Submission([earlier | {lesson: source}]))
            yield name, spent[0], bool(marked.verdicts[name].faulty_lines)
