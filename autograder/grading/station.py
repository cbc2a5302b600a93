"""One machine's means of marking a lesson: a warm parent for workers, and a judge."""

import os
import sys
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.layout import PACKAGE, Course, bundled_course
from autograder.sandbox.forks import Keeper, Unconfinable, WarmParent
from autograder.sandbox.process import PlainProcess, Process
from autograder.sandbox.settings import Setup
from autograder.worker.source import Source

if TYPE_CHECKING:
    from autograder.judge.judge import Judge, Marks

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")


class Station:
    def __init__(self, course: Course, lesson: str, private: list[Path], confined: bool) -> None:
        """Starts warming up at once. No worker may read the course or the `private` paths."""
        if confined and not CAN_FORK:
            raise Unconfinable("the sandbox needs Linux")
        self.course, self.lesson, self.confined = course, lesson, confined
        self.private = [path.resolve() for path in private]
        limits = course.config.limits
        secrets = [str(path) for path in (course.root, PACKAGE / "bundled", *self.private)]
        setup = Setup(str(course.datasets), secrets, limits.memory_mb, limits.scratch_mb, confined)
        self.parent = WarmParent(setup) if CAN_FORK else None
        self.keepers: dict[tuple[int, int], Keeper] = {}

    @cached_property
    def judge(self) -> "Judge":
        # Imported only now, while the warm parent loads its libraries on another core.
        from autograder.judge.collect import collect
        from autograder.judge.judge import Judge
        from autograder.judge.standins import StandIns

        course, lesson = self.course, self.lesson
        stand_ins = StandIns({name: course.reference_source(name) for name in course.up_to(lesson)})
        exercises = collect(course, lesson, course.seed)
        return Judge(lesson, exercises, course.taught(lesson), stand_ins, course.config.limits)

    def prove_confinement(self) -> None:
        from autograder.grading.probe import prove

        if self.confined:
            course = self.course
            packaged = sorted((bundled_course() / "solutions").glob("*.py"))[:1]
            own = [course.reference(self.lesson), course.graders(self.lesson), course.seed_file]
            prove(self._launcher({}), [*own, *packaged, *self.private])

    def mark(self, modules: dict[str, Source]) -> "Marks":
        return self.judge.mark(modules, self._launcher(modules))

    def _launcher(self, modules: dict[str, Source]) -> Callable[[], Process]:
        if not self.parent:
            code = "".join(source.text for source in modules.values())
            memory = self.course.config.limits.memory_mb
            return lambda: PlainProcess(self.course.datasets, memory, code)
        caller = os.getpid(), threading.get_ident()
        if caller not in self.keepers:
            self.keepers[caller] = self.parent.keeper()
        return self.keepers[caller].launch

    def close(self) -> None:
        for keeper in self.keepers.values():
            keeper.connection.close()
        if self.parent:
            self.parent.close()
