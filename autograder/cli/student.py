"""The student's command."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.common import HERE, CourseFolder, LessonName, say
from autograder.errors import Unusable


def package(
    lesson: LessonName,
    student: Annotated[str, typer.Option(metavar="ID", help="Your student id.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The zip to write.")] = None,
    folder: CourseFolder = HERE,
) -> None:
    """Check a lesson, then make the zip to hand in. Unfinished work is packaged too."""
    from autograder.course.layout import Course
    from autograder.selfcheck import package as packaging

    course = Course.open(folder, secrets_needed=False)
    if not student:
        raise Unusable("Give your student id after --student.")
    say(packaging.package(course, course.lesson(lesson), student, out))
