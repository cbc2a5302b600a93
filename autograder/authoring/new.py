"""Scaffolds a lesson that already passes `verify`."""

import importlib.util
import keyword
import re

from autograder.authoring.generated import update
from autograder.authoring.templating import fill
from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.text import decode


def new_lesson(course: Course, lesson: str) -> list[str]:
    """Returns the files that the author now edits."""
    if not re.fullmatch("[a-z][a-z0-9_]{0,63}", lesson) or keyword.iskeyword(lesson):
        raise Unusable(f"{lesson!r} cannot name a module. Use a name like logistic_regression.")
    if lesson in course.config.lessons:
        raise Unusable(f"There is already a lesson called {lesson}.")
    if importlib.util.find_spec(lesson) or lesson in ("checks", "stories", "conftest"):
        raise Unusable(f"Python already has a module called {lesson}. Choose another name.")
    files = {
        course.reference(lesson): "reference.py.txt",
        course.graders(lesson): "graders.py.txt",
        course.mistakes(lesson): "mistakes.py.txt",
        course.stub(lesson).with_suffix(".md"): "lesson.md",
    }
    for path in [*files, course.stub(lesson), course.checks(lesson)]:
        if path.exists():
            raise Unusable(f"{path} already exists. Move it aside, or choose another name.")
    title = lesson.replace("_", " ").capitalize()
    for path, template in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(fill(template, lesson=lesson, title=title), encoding="utf-8")
    settings = course.root / "course.toml"
    text = decode(settings.read_bytes())
    settings.write_text(f'{text}\n[lessons.{lesson}]\ntitle = "{title}"\n', encoding="utf-8")
    update(Course.open(course.root), lesson)
    return [str(path.relative_to(course.root)) for path in files]
