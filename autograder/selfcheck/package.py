"""The one zip that a student hands in."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from autograder.course.folders import zipped
from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.intake.files import MANIFEST
from autograder.intake.submission import read_folder
from autograder.selfcheck.recording import Recording


def destination(lesson: str, student: str, out: Path | None) -> Path:
    if not re.fullmatch(r"\w[\w.@+-]{0,63}", student):
        raise Unusable(f"{student!r} is not a student id: use letters, digits and . @ + - _ only.")
    if student in ("ID", "YOUR_ID"):
        raise Unusable(f"Put your own student id in place of {student}.")
    name = f"{lesson}-{student}.zip"
    path = (out / name if out.is_dir() else out) if out else Path(name)
    if path.exists() and not _is_earlier_package(path, lesson, student):
        raise Unusable(f"{path} already exists and is not an earlier package of this work.")
    return path


def _is_earlier_package(path: Path, lesson: str, student: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(json.loads(archive.read(MANIFEST)) == _manifest(lesson, student))
    except (zipfile.BadZipFile, KeyError, ValueError):
        return False


def _manifest(lesson: str, student: str) -> dict[str, object]:
    return {"format": 1, "lesson": lesson, "student": student}


def self_check(course: Course, lesson: str) -> bool:
    command = [sys.executable, "-m", "pytest", str(course.checks(lesson))]
    return subprocess.run(command, cwd=course.root, check=False).returncode == 0


def package(course: Course, lesson: str, student: str, path: Path) -> list[str]:
    """Writes the lesson's file and the modules that it imports. Returns their names."""
    taught = Recording.read(course.recording(lesson)).taught
    submission = read_folder(course.assignments, lesson, taught, course.config.limits)
    if submission.problem:
        raise Unusable(f"There is nothing to hand in. {submission.problem}")
    files = {}
    for module, source in submission.modules.items():
        stem, notebook = module.replace(".", "/"), course.assignments / source.name
        if source.cells and notebook.is_file():
            files[f"{stem}.ipynb"] = notebook.read_bytes()
        else:
            is_package = source.name.endswith("__init__.py")
            files[f"{stem}{'/__init__' * is_package}.py"] = source.text.encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped({MANIFEST: json.dumps(_manifest(lesson, student)).encode(), **files}))
    return list(files)
