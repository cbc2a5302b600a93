"""What stored marks depend on. While the course's digest stays, no attempt is marked again."""

import sys
from pathlib import Path

import msgspec

from autograder.course.layout import Course, digest, engine_files


def engine_digest() -> str:
    return digest(*(path.read_bytes() for path in engine_files()))


def course_digest(course: Course, lesson: str, confined: bool) -> str:
    # Any library matters: staff may install one because a student imports it.
    installed = sorted(path.name for folder in sys.path for path in Path(folder).glob("*-info"))
    settings = [course.seed, course.config.limits, course.up_to(lesson), confined]
    pieces = [msgspec.json.encode([*settings, engine_digest(), sys.version, installed])]
    for path in course.marking_files(lesson):
        pieces += [bytes(path.relative_to(course.root)), path.read_bytes()]
    return digest(*pieces)
