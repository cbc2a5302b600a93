"""What a stored result depends on. While neither digest changes, it is not graded again."""

import importlib.util
import sys
from pathlib import Path

import msgspec

from autograder.course.layout import Course, digest, engine_files
from autograder.intake.submission import Submission

LIBRARIES = ("numpy", "pandas", "matplotlib")


def engine_digest() -> str:
    return digest(*(path.read_bytes() for path in engine_files()))


def course_digest(course: Course, lesson: str, confined: bool) -> str:
    # Reinstalling a library rewrites its files, and reading its version would mean importing it.
    specs = map(importlib.util.find_spec, LIBRARIES)
    installed = [Path(spec.origin).stat().st_mtime_ns for spec in specs if spec and spec.origin]
    settings = [course.seed, course.config.limits, course.up_to(lesson), confined]
    pieces = [msgspec.json.encode([*settings, engine_digest(), sys.version, installed])]
    for path in course.marking_files(lesson):
        pieces += [bytes(path.relative_to(course.root)), path.read_bytes()]
    return digest(*pieces)


def submission_digest(submission: Submission, flags: list[str]) -> str:
    return digest(msgspec.msgpack.encode([submission, flags], order="sorted"))
