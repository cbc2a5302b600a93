"""The student's command."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.common import HERE, CourseFolder, LessonName, say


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
    lesson = course.lesson(lesson)
    path = packaging.destination(lesson, student, out)
    passed = packaging.self_check(course, lesson)
    names = packaging.package(course, lesson, student, path)
    say(f"\nHand in {path}. It holds {', '.join(names)}.")
    if not passed:
        say("Some checks do not pass yet. You can hand it in as it is, or go on and package again.")
