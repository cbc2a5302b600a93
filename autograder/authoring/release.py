"""The student handout. Only what is listed here goes into it."""

import importlib.metadata
import json
from pathlib import Path

import msgspec

from autograder.authoring.generated import recording_bytes, sound_exercises
from autograder.authoring.notebooks import KIT, PRIMER, kit, notebook, primer_notebook, primer_path
from autograder.authoring.templating import fill
from autograder.authoring.visible_checks import checks_source
from autograder.course.folders import files_in, read_files, refuse_occupied, write_files
from autograder.course.layout import PACKAGE, Course
from autograder.errors import Unusable
from autograder.text import decode

STUDENT_SIDE = """
    *.py cli/__init__.py cli/common.py cli/student.py values/*.py source/*.py worker/*.py
    course/*.py runners/*.py intake/*.py judge/*.py search/*.py search/edits/*.py diagnosis/*.py
    marking/*.py selfcheck/*.py
"""
STAFF_LIBRARIES = ("babel", "filelock", "jinja2", "landlockpy", "pip", "pyseccomp")
SHARED = "conftest.py checks/*.py stories/*.py figures/*"
PER_LESSON = "{0}.md checks/test_{0}.py stories/{0}.py figures/{0}[._]*"


def release(course: Course, lessons: list[str], out: Path, notebooks: bool = False) -> None:
    refuse_occupied(out)
    write_files(out, handout_files(course, lessons, notebooks))


def handout_files(course: Course, lessons: list[str], notebooks: bool = False) -> dict[str, bytes]:
    def matching(folder: Path, patterns: str) -> set[Path]:
        return {p for pattern in patterns.split() for p in folder.glob(pattern) if p.is_file()}

    own = {n: matching(course.assignments, PER_LESSON.format(n)) for n in course.config.lessons}
    paths = matching(course.assignments, SHARED).difference(*own.values())
    paths = paths.union(files_in(course.datasets), *(own[lesson] for lesson in lessons))
    if primer := primer_path(course):
        paths.add(primer)
    files = read_files(course.root, paths)
    files |= read_files(PACKAGE.parent, matching(PACKAGE, STUDENT_SIDE))
    for lesson in lessons:
        checks = files.get(f"assignments/checks/test_{lesson}.py", b"")
        exercises = sound_exercises(course, lesson)
        if decode(checks) != checks_source(course, lesson, exercises):
            raise Unusable(f"{lesson} has new exercises. First run: autograder verify --update")
        files[f"assignments/{lesson}.py"] = course.stub_source(lesson).encode()
        recording = recording_bytes(course, lesson, exercises)
        files[f"assignments/checks/{lesson}.recorded"] = recording
    files["course.toml"] = _settings(course, lessons).encode()
    files["README.md"] = _readme(course, lessons, notebooks).encode()
    libraries = student_libraries()
    dependencies = json.dumps(libraries + ["notebook"] * notebooks, indent=4)
    files["pyproject.toml"] = fill("handout.toml", dependencies=dependencies).encode()
    if notebooks:
        files[KIT] = kit(files)
        if primer:
            files[f"assignments/{PRIMER}.ipynb"] = primer_notebook(course)
        for lesson in lessons:
            stub = course.stub_source(lesson)
            files[f"assignments/{lesson}.ipynb"] = notebook(course, lesson, stub, libraries)
    return files


def _settings(course: Course, lessons: list[str]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    lines = [f"title = {quoted(course.config.title)}", "", "[limits]"]
    lines += [f"{k} = {v}" for k, v in msgspec.structs.asdict(course.config.limits).items()]
    for name in lessons:
        lines += ["", f"[lessons.{name}]", f"title = {quoted(course.config.lessons[name].title)}"]
    return "\n".join(lines) + "\n"


def _readme(course: Course, lessons: list[str], notebooks: bool) -> str:
    rows = [
        f"| {course.config.lessons[name].title or name} "
        f"| [{name}.md](assignments/{name}.md) | `assignments/{name}.py` |"
        for name in lessons
    ]
    first, exercise = lessons[0], course.exercises(lessons[0])[0]
    if primer_path(course):
        link = f"[{PRIMER}.md](assignments/{PRIMER}.md)"
        rows.insert(0, f"| Start here: a primer | {link} | Nothing: it is not graded |")
    return fill(
        "handout.md",
        title=course.config.title,
        lessons="\n".join(rows),
        lesson=first,
        exercise=exercise,
        notebooks=fill("handout_notebooks.md", lesson=first, kit=KIT) * notebooks,
    )


def student_libraries() -> list[str]:
    requirements = importlib.metadata.requires("regression-lab") or []
    return [r for r in requirements if not r.startswith(STAFF_LIBRARIES) and "extra ==" not in r]
