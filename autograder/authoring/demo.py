"""Really grades a synthetic class of the bundled course."""

import shutil
import tempfile
from pathlib import Path

from autograder.authoring.init import init
from autograder.authoring.synthetic import PREFIX, write_class
from autograder.errors import Unusable
from autograder.gradebook.store import Store
from autograder.grading.pool import cores
from autograder.grading.run import Graded, Options, Progress, grade
from autograder.runners.linux.runner import Unconfinable


def demo(students: int, out: Path, progress: Progress) -> Graded:
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        course, submissions = init(Path(folder, "course")), Path(folder, "class")
        lesson = next(iter(course.config.lessons))
        _clear_earlier_demo(Store(out, lesson))
        write_class(course, lesson, students, submissions)
        try:
            return grade(course, lesson, submissions, out, Options(cores()), progress)
        except Unconfinable:  # all this code is our own
            return grade(course, lesson, submissions, out, Options(cores(), None, False), progress)


def _clear_earlier_demo(store: Store) -> None:
    store.claim()
    students = store.students()
    if not all(student.startswith(PREFIX) for student in students):
        raise Unusable(f"{store.out} holds a real class's results. Choose another --out.")
    for student in students:
        shutil.rmtree(store.folder(student))
