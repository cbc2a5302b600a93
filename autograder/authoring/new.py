"""Scaffolds a lesson that already passes `verify`."""

import importlib.util
import json
import keyword
import os
import re
from pathlib import Path

from autograder.authoring.generated import update
from autograder.authoring.templating import fill
from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.intake.ids import DEVICE
from autograder.text import decode, printable


def new_lesson(course: Course, lesson: str) -> list[str]:
    """Returns the files that the author now edits."""
    refuse_taken(course, lesson)
    files = {
        course.reference(lesson): "reference.py.txt",
        course.graders(lesson): "graders.py.txt",
        course.mistakes(lesson): "mistakes.py.txt",
        course.stub(lesson).with_suffix(".md"): "lesson.md",
    }
    title = lesson.replace("_", " ").capitalize()
    for path, template in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(fill(template, lesson=lesson, title=title).encode())
    (course.root / "course.toml").write_bytes(settings_with(course, lesson, title).encode())
    update(Course.open(course.root), lesson)
    return [str(path.relative_to(course.root)) for path in files]


def refuse_taken(course: Course, lesson: str) -> None:
    if not re.fullmatch("[a-z][a-z0-9_]{0,63}", lesson) or keyword.iskeyword(lesson):
        raise Unusable(f"{lesson!r} cannot name a module. Use a name like logistic_regression.")
    if re.match(DEVICE, lesson):
        raise Unusable(f"No file can be called {lesson}.py on Windows. Choose another name.")
    if lesson in course.config.lessons:
        raise Unusable(f"There is already a lesson called {lesson}.")
    if importlib.util.find_spec(lesson) or lesson in ("checks", "stories", "conftest"):
        raise Unusable(f"Python already has a module called {lesson}. Choose another name.")
    for path in lesson_files(course, lesson):
        if os.path.lexists(path):
            raise Unusable(f"{path} already exists. Move it aside, or choose another name.")


def lesson_files(course: Course, lesson: str) -> list[Path]:
    kinds = (course.reference, course.graders, course.mistakes, course.stub, course.checks)
    paths = [kind(lesson) for kind in kinds]
    return [*paths, course.stub(lesson).with_suffix(".md"), course.recording(lesson)]


def settings_with(course: Course, lesson: str, title: str) -> str:
    """The text of course.toml, with the lesson's table at its end."""
    text = decode((course.root / "course.toml").read_bytes())
    quoted = json.dumps(printable(title), ensure_ascii=False)
    return f"{text}\n[lessons.{lesson}]\ntitle = {quoted}\n"
