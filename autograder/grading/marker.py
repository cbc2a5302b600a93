"""One machine's means of marking a lesson: a runner for workers, and an examiner."""

import os
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.layout import PACKAGE, Course, bundled_course
from autograder.intake.submission import Submission
from autograder.runners.container.engine import Containers
from autograder.runners.interface import Runner, Unconfinable
from autograder.runners.linux.runner import LinuxRunner
from autograder.runners.linux.settings import Setup
from autograder.runners.plain import PlainRunner
from autograder.source.libraries import libraries_of
from autograder.source.text import Source

if TYPE_CHECKING:
    from autograder.marking.examiner import Examiner, Marked

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")


class LessonMarker:
    def __init__(
        self,
        course: Course,
        lesson: str,
        private: list[Path],
        confined: bool,
        containers: Containers | None = None,
    ) -> None:
        """Starts warming up at once. No worker may read the course or the `private` paths."""
        self.course, self.lesson, self.syllabus = course, lesson, course.syllabus(lesson)
        self.private, self.containers = [path.resolve() for path in private], containers
        limits = course.config.limits
        secrets = [str(path) for path in (course.root, PACKAGE / "bundled", *self.private)]
        stub = Source(lesson, course.stub_source(lesson))
        libraries = libraries_of({lesson: stub}, self.syllabus)
        self.setup = Setup(
            str(course.datasets), secrets, limits.memory_mb, limits.scratch_mb, confined, libraries
        )
        self.runner: Runner | None = None  # containers wait until there is work for them
        if CAN_FORK and not (containers and containers.always):
            self.runner = LinuxRunner(self.setup)
        elif not confined:
            self.runner = PlainRunner(course.datasets, limits.memory_mb)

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

    def get_ready(self, libraries: Sequence[str] = (), judges: int = 1) -> None:
        """Proves the confinement: this machine's own if it has one, or else that of containers."""
        refusal = "the sandbox needs Linux"
        if self.runner:
            try:
                return self._prove(self.runner, libraries)
            except Unconfinable as error:
                refusal = error.args[0]
                self.close()
        if not self.containers:
            raise Unconfinable(refusal)
        from autograder.runners.container.runner import ContainerRunner

        try:
            self.runner = ContainerRunner(self.setup, self.containers, judges)
        except Unconfinable as error:
            reasons = [refusal] * (not self.containers.always) + [error.args[0]]
            raise Unconfinable(", and ".join(reasons)) from None
        return self._prove(self.runner, libraries)

    def _prove(self, runner: Runner, libraries: Sequence[str]) -> None:
        from autograder.grading.probe import prove

        if runner.confined:
            runner.expect(libraries)
        _ = self.examiner  # while the warm parent is still loading
        if runner.confined:
            course = self.course
            packaged = sorted((bundled_course() / "solutions").glob("*.py"))[:1]
            own = [course.reference(self.lesson), course.graders(self.lesson), course.seed_file]
            prove(runner, [*own, *packaged, *self.private])

    def mark(self, submission: Submission) -> "Marked":
        assert self.runner, "get_ready comes first"
        return self.examiner.mark(submission, self.runner)

    def close(self) -> None:
        runner, self.runner = self.runner, None
        if runner:
            runner.close()
