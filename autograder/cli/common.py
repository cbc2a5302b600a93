"""What the commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from autograder.text import printable

LessonName = Annotated[str, typer.Argument(metavar="LESSON", help="As named in course.toml.")]
Lessons = Annotated[
    list[str] | None, typer.Argument(metavar="[LESSON]...", help="All of them, if none is named.")
]
CourseFolder = Annotated[
    Path, typer.Option("--course", metavar="DIR", help="The course's folder.", show_default=False)
]
HERE = Path()


def say(text: str, err: bool = False) -> None:
    print(printable(text), file=sys.stderr if err else sys.stdout, flush=True)
