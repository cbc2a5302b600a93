"""An nbgrader course that holds no secret, and our marks in its gradebook."""

import contextlib
import importlib.util
import os
import re
import sysconfig
import textwrap
import warnings
from collections.abc import Container
from datetime import UTC
from pathlib import Path
from typing import Any

from autograder.authoring import notebooks
from autograder.authoring.release import handout_files, student_libraries
from autograder.course.folders import write_files
from autograder.course.layout import Course
from autograder.course.stubs import BEGIN, END, TODO
from autograder.course.zones import in_zone
from autograder.errors import Unusable
from autograder.gradebook.book import Gradebook as Graded
from autograder.gradebook.record import Result
from autograder.integrations.lms import UNMARKED, Exported, unmarked
from autograder.reports.views import counted, remarks, who
from autograder.text import printable

CONFIG = "nbgrader_config.py"
SETTINGS = """c = get_config()
c.CourseDirectory.course_id = "{course_id}"
c.Execute.timeout = 120  # a check waits out an endless loop
"""
_BLANK = re.compile(rf"( *){re.escape(TODO)}\n(.*)")


def export_nbgrader(course: Course, lessons: list[str], out: Path, results: list[Path]) -> Exported:
    if out.exists() and not out.is_dir():
        raise Unusable(f"{out} is a file. Give --out a folder.")
    if results and not importlib.util.find_spec("nbgrader"):
        raise Unusable("--results needs nbgrader. Install it with: python -m pip install nbgrader")
    classes = [(book.policy.lesson, book.results()) for book in map(Graded.open, results)]
    course_id = re.sub(r"[^a-z0-9]+", "-", course.config.title.lower()).strip("-") or "course"
    files = (
        {} if (out / CONFIG).exists() else {CONFIG: SETTINGS.format(course_id=course_id).encode()}
    )
    lessons = course.lessons([*lessons, *(lesson for lesson, _ in classes)])
    for lesson in lessons:
        # Without a marked region, nbgrader would blank the whole cell, docstring and all.
        stub = _BLANK.sub(rf"\1{BEGIN}\n\2\n\1{END}", course.stub_source(lesson))
        files[_source(lesson)] = notebooks.notebook(
            course, lesson, stub, student_libraries(), hand_in=False
        )
        files[f"source/{lesson}/{notebooks.KIT}"] = notebooks.kit(handout_files(course, [lesson]))
    if notebooks.primer_path(course):
        _add_primer(course, files, lessons)
    there = [name for name in files if (out / name).exists()]
    write_files(out, {name: data for name, data in files.items() if name not in there})

    lines = [f"The nbgrader course in {out} has {', '.join(lessons)}."]
    if notebooks.primer_path(course):
        lines.append(
            f"It also has {notebooks.PRIMER}, an assignment with no marks. Release it first."
        )
    lines += [
        f"Kept {out / name}, which differs from a fresh export. To renew it, delete it first."
        for name in there
        if (out / name).read_bytes() != files[name]
    ]
    faults, pending = [], 0
    for lesson, graded in classes:
        _write_marks(out, lesson, graded, course.config.timezone)
        count = sum(result.score is not None for result in graded)
        lines.append(f"{lesson}: {counted(count, 'grade')} in the gradebook.")
        if waiting := unmarked(graded):
            lines += [f"{UNMARKED} ({len(waiting)}):", *(f"  {line}" for line in waiting)]
            lines.append("Any score that nbgrader shows for them is not their final mark.")
        faults += [who(result) for result in graded if result.has_fault]
        pending += sum(result.is_pending for result in graded)
    if faults:
        lines.append(f"Left out after a grader fault; fix it and grade again: {', '.join(faults)}")
    step = f"generate_feedback {classes[0][0]}" if classes else f"generate_assignment {lessons[0]}"
    lines.append(f"Next, in that folder: nbgrader {step}")
    return Exported(lines, pending)


def _source(lesson: str) -> str:
    return f"source/{lesson}/{lesson}.ipynb"


def _add_primer(course: Course, files: dict[str, bytes], lessons: list[str]) -> None:
    """As an assignment of its own: in a lesson's folder, nbgrader would collect and grade it."""
    primer = notebooks.PRIMER
    files[_source(primer)] = notebooks.primer_notebook(course)
    beside, apart = f"]({primer}.ipynb)", f"](../{primer}/{primer}.ipynb)"
    for name in map(_source, lessons):
        files[name] = files[name].replace(beside.encode(), apart.encode())


def _write_marks(out: Path, lesson: str, results: list[Result], timezone: str) -> None:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory
    from sqlalchemy.exc import SAWarning
    from traitlets.config.loader import PyFileConfigLoader

    # nbgrader runs `alembic` from PATH, which lacks it unless the environment is activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    with contextlib.chdir(out), warnings.catch_warnings(action="ignore", category=SAWarning):
        settings: Any = PyFileConfigLoader
        folder = CourseDirectory(config=settings(CONFIG, ".").load_config())
        with Gradebook(folder.db_url, folder.course_id) as book:
            if not book.update_or_create_assignment(lesson).notebooks:
                _define_cells(lesson, folder.db_url)
            _match_cells(book, lesson, results[0])
            # Each call of the API commits and forgets what it has read. One commit is far quicker,
            # and writes all the marks or none.
            session: Any = book.db()
            commit, session.commit = session.commit, session.flush
            for result in results:
                if result.score is not None:
                    _write_student(book, result, timezone)
            commit()


def _define_cells(lesson: str, db_url: str) -> None:
    """Just as generate_assignment would, since it refuses to add cells once there are marks."""
    from nbgrader.nbgraderformat import read
    from nbgrader.preprocessors import ComputeChecksums, SaveCells

    with Path(_source(lesson)).open(encoding="utf-8") as file:
        notebook = read(file, 4)
    place = {"nbgrader": {"assignment": lesson, "notebook": lesson, "db_url": db_url}}
    SaveCells().preprocess(*ComputeChecksums().preprocess(notebook, place))


def _graded_cell(exercise: str, cells: Container[str]) -> str:
    """A written answer has no check: its own cell carries the points."""
    return exercise if exercise in cells else notebooks.check_id(exercise)


def _match_cells(book: Any, lesson: str, result: Result) -> None:
    from nbgrader.api import MissingEntry

    own = [each for each in book.find_assignment(lesson).notebooks if each.name == lesson]
    graded = {cell.name for notebook in own for cell in notebook.grade_cells}
    for name, verdict in result.exercises.items():
        try:
            book.find_solution_cell(name, lesson, lesson)
            cell = book.find_grade_cell(_graded_cell(name, graded), lesson, lesson)
        except MissingEntry:
            raise Unusable(
                f"The gradebook's {lesson} has no cells for {name}, so none of its marks were "
                "written. Export into a new folder."
            ) from None
        cell.max_score = verdict.max_score or cell.max_score


def _write_student(book: Any, result: Result, timezone: str) -> None:
    """Only the automatic fields: nbgrader prefers a manual score or comment to them."""
    lesson, student = result.lesson, result.student
    book.update_or_create_student(student)
    submission = book.update_or_create_submission(lesson, student)
    if result.submitted_at:
        moment = in_zone(result.submitted_at, timezone).astimezone(UTC)
        submission.timestamp = moment.replace(tzinfo=None)
    notebook = book.find_submission_notebook(lesson, lesson, student)
    earned = sum(verdict.score or 0 for verdict in result.exercises.values())
    notebook.late_submission_penalty = round(earned - (result.score or 0), 6)
    grades = {grade.name: grade for grade in notebook.grades}
    comments = {comment.name: comment for comment in notebook.comments}
    general = [*remarks(result), *result.notes]
    for name, verdict in result.exercises.items():
        grade = grades[_graded_cell(name, grades)]
        if grade.auto_score != verdict.score:
            grade.auto_score = verdict.score
            grade.needs_manual_grade = grade.manual_score is not None
        text, general = printable("\n".join([*general, verdict.feedback]).strip()), []
        # nbgrader renders comments as Markdown, where only a code block stays text.
        comments[name].auto_comment = textwrap.indent(text, "    ") or None
