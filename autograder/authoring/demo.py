"""Really grades a synthetic class of the bundled course."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from autograder.authoring.init import init
from autograder.authoring.synthetic import PREFIX, write_class
from autograder.errors import Unusable
from autograder.gradebook.store import Store
from autograder.grading.pool import cores
from autograder.grading.run import Graded, Options, Progress, grade
from autograder.runners.interface import Unconfinable


def demo(students: int, out: Path, progress: Progress) -> Graded:
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        course, submissions = init(Path(folder, "course")), Path(folder, "class")
        lesson = next(iter(course.config.lessons))
        _clear_earlier_demo(Store(out, lesson))
        write_class(course, lesson, students, submissions)
        options = Options(cores(), progress=progress)
        try:
            return grade(course, lesson, submissions, out, options)
        except Unconfinable:  # all this code is our own
            return grade(course, lesson, submissions, out, replace(options, confined=False))


def _clear_earlier_demo(store: Store) -> None:
    with store.held():
        folders = [*store.out.glob("students/*"), *store.out.glob("attempts/*")]
        if not all(folder.name.startswith(PREFIX) for folder in folders):
            raise Unusable(f"{store.out} holds a real class's results. Choose another --out.")
        for folder in folders:
            shutil.rmtree(folder)
