"""One machine's means of marking a lesson: a runner for workers, and an examiner."""

import os
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.layout import PACKAGE, Course, bundled_course
from autograder.intake.submission import Submission
from autograder.runners.interface import Runner
from autograder.runners.linux.runner import LinuxRunner, Unconfinable
from autograder.runners.linux.settings import Setup
from autograder.runners.plain import PlainRunner
from autograder.source.libraries import libraries_of
from autograder.source.text import Source

if TYPE_CHECKING:
    from autograder.marking.examiner import Examiner, Marked

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")


class LessonMarker:
    def __init__(self, course: Course, lesson: str, private: list[Path], confined: bool) -> None:
        """Starts warming up at once. No worker may read the course or the `private` paths."""
        if confined and not CAN_FORK:
            raise Unconfinable("the sandbox needs Linux")
        self.course, self.lesson, self.syllabus = course, lesson, course.syllabus(lesson)
        self.private = [path.resolve() for path in private]
        limits = course.config.limits
        secrets = [str(path) for path in (course.root, PACKAGE / "bundled", *self.private)]
        stub = Source(lesson, course.stub_source(lesson))
        libraries = libraries_of({lesson: stub}, self.syllabus)
        setup = Setup(
            str(course.datasets), secrets, limits.memory_mb, limits.scratch_mb, confined, libraries
        )
        self.runner: Runner = (
            LinuxRunner(setup) if CAN_FORK else PlainRunner(course.datasets, limits.memory_mb)
        )

    @cached_property
    def examiner(self) -> "Examiner":
        # Imported only now, while the warm parent loads its libraries on another core.
        from autograder.course.collect import collect
        from autograder.course.excerpts import Excerpts
        from autograder.marking.examiner import Examiner

        course, lesson = self.course, self.lesson
        reference = Excerpts(course.reference_sources(lesson))
        exercises = collect(course, lesson, course.seed)
        stand_ins = course.config.lessons[lesson].stand_ins
        return Examiner(self.syllabus, exercises, reference, course.config.limits, stand_ins)

    def prove_confinement(self) -> None:
        from autograder.grading.probe import prove

        if self.runner.confined:
            course = self.course
            packaged = sorted((bundled_course() / "solutions").glob("*.py"))[:1]
            own = [course.reference(self.lesson), course.graders(self.lesson), course.seed_file]
            prove(self.runner, [*own, *packaged, *self.private])

    def mark(self, submission: Submission) -> "Marked":
        return self.examiner.mark(submission, self.runner)

    def close(self) -> None:
        self.runner.close()
