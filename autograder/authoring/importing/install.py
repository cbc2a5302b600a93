"""The import: a lesson is made and verified in a copy of the course, and only then put in."""

import contextlib
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.authoring.generated import update
from autograder.authoring.importing import reference
from autograder.authoring.importing.cells import Cell, read_cells
from autograder.authoring.importing.files import Files
from autograder.authoring.importing.lesson import draft, title_of
from autograder.authoring.new import lesson_files, refuse_taken, settings_with
from autograder.authoring.verify import verify
from autograder.course import trusted
from autograder.course.folders import read_files, write_files
from autograder.course.layout import Course
from autograder.errors import Unusable


class Imported(NamedTuple):
    files: list[str]
    points: list[float]  # of each exercise
    lost: float
    notes: list[str]


def import_notebook(course: Course, notebook: Path, lesson: str) -> Imported:
    refuse_taken(course, lesson)
    cells, files = read_cells(notebook), Files(notebook.resolve().parent, lesson)
    for cell in (each for each in cells if each.is_code):
        reference.comment_out_magics(cell)
        files.take_data(cell)
    try:
        # nbgrader does not forgive a failed earlier exercise.
        settings = settings_with(course, lesson, title_of(cells, lesson)) + "stand_ins = false\n"
        with _copy_of(course, settings) as copy:
            made, points, lost = _make(copy, lesson, cells, files)
    except UnicodeEncodeError:
        raise Unusable(f"{notebook} holds a broken character. Save it again.") from None
    notes = _notes(cells) + files.left_behind()
    new = _new_among(made | files.taken, course)
    _put_in(course, new, settings)
    return Imported(sorted(new), points, lost, notes)


@contextlib.contextmanager
def _copy_of(course: Course, settings: str) -> Iterator[Course]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "course")
        for folder in (course.solutions, course.assignments, course.datasets):
            if folder.is_dir():
                shutil.copytree(folder, root / folder.name)
        write_files(root, {"course.toml": settings.encode()})
        try:
            copy = Course.open(root)
        except Unusable:
            raise Unusable(
                "A lesson cannot be added to course.toml. Give each one a [lessons.NAME] table."
            ) from None
        yield copy


def _make(
    course: Course, lesson: str, cells: list[Cell], files: Files
) -> tuple[dict[str, bytes], list[float], float]:
    write_files(course.root, _new_among(files.taken, course))
    with trusted.importing(course), _no_input():
        texts, lost = draft(course, lesson, cells, files)
    for path, text in texts.items():
        write_files(path.parent, {path.name: text.encode()})
    try:
        update(course, lesson)
        audit = verify(course, lesson, seeds=1, jobs=1)
        problems = audit.problems
    except Unusable as error:
        problems = [str(error).replace(f"{course.root}{os.sep}", "")]
    if problems:
        heading = "Nothing was imported, as the lesson would not pass verify:"
        raise Unusable("\n  ".join([heading, *problems, *_notes(cells)]))
    paths = [path for path in lesson_files(course, lesson) if path.exists()]
    return read_files(course.root, paths), audit.points, lost


def _notes(cells: list[Cell]) -> list[str]:
    return [f"{cell.label}: {note}" for cell in cells for note in cell.notes]


@contextlib.contextmanager
def _no_input() -> Iterator[None]:
    """A cell that calls input() must fail, and not wait unseen."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = stdin


def _new_among(files: dict[str, bytes], course: Course) -> dict[str, bytes]:
    """Two lessons may share a data file."""
    new = {name: data for name, data in files.items() if not os.path.lexists(course.root / name)}
    for name in sorted(files.keys() - new.keys()):
        path = course.root / name
        if not path.is_file() or path.read_bytes() != files[name]:
            raise Unusable(f"The course already has a different {name}. Rename one of the two.")
    return new


def _put_in(course: Course, files: dict[str, bytes], settings: str) -> None:
    """course.toml changes last, and in one step. An error before that undoes the rest."""
    target = (course.root / "course.toml").resolve()
    pending = target.with_name(f".course.toml.{os.getpid()}")
    paths = {course.root / name: data for name, data in files.items()}
    with contextlib.ExitStack() as undo:
        for path, data in (paths | {pending: settings.encode()}).items():
            for folder in (each for each in reversed(path.parents) if not each.exists()):
                folder.mkdir()
                undo.callback(folder.rmdir)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(data)
        shutil.copymode(target, pending)
        pending.replace(target)
        undo.pop_all()
