"""autograder export gradescope|nbgrader."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli.common import HERE, CourseFolder, LessonName, Lessons, say


def gradescope(
    lesson: LessonName,
    out: Annotated[Path, typer.Option(metavar="ZIP", help="The autograder zip to write.")],
    folder: CourseFolder = HERE,
) -> None:
    """Make a lesson's Gradescope autograder."""
    from autograder.course.layout import Course
    from autograder.integrations.gradescope import export_gradescope

    course = Course.open(folder)
    notes = export_gradescope(course, course.lesson(lesson), out)
    say(f"Upload {out} under Configure Autograder. Keep it private: it holds the solutions.")
    for note in notes:
        say(note)


def nbgrader(
    out: Annotated[Path, typer.Option(metavar="DIR", help="An nbgrader course, new or not.")],
    lessons: Lessons = None,
    results: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Put the marks of this `grade` run in the gradebook."),
    ] = None,
    folder: CourseFolder = HERE,
) -> None:
    """Write the lessons as an nbgrader course, and marks into its gradebook."""
    from autograder.course.layout import Course
    from autograder.integrations.nbgrader import export_nbgrader

    course = Course.open(folder)
    exported = export_nbgrader(course, course.lessons(lessons), out, results or [])
    say("\n".join(exported.lines))
    raise typer.Exit(int(exported.pending > 0))
