"""What a stored result depends on. While neither digest changes, it is not graded again."""

import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from autograder.course.config import Limits
from autograder.course.layout import Course, digest, engine_files
from autograder.intake.files import CODE
from autograder.intake.layouts import Entry

OF_FILES = "files-"  # the first release's digests are of the code as it read it, and lack this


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


def entry_digest(entry: Entry, limits: Limits) -> str:
    """Of the files as they came, so that a later release that reads them anew still knows them."""
    pieces, room = [ascii([entry.flags, entry.known_as]).encode()], int(limits.unpacked_mb * 2**20)
    # Code first, since whatever lies past the limit on size is not read.
    for file in sorted(entry.files, key=lambda file: (not CODE.search(file.name), file.name)):
        pieces.append(ascii([file.name, file.kind]).encode())
        if file.kind == "file":
            with suppress(Exception), file.open() as stream:  # reading the entry says what is wrong
                data = stream.read(max(room, 0))
                pieces.append(digest(data).encode())
                room -= len(data)
    return OF_FILES + digest(*pieces)
