"""Checks a student's own lessons, with the grader's loader, comparison and diagnoses."""

from collections.abc import Callable
from typing import NamedTuple

from autograder.course.fixtures import Asked
from autograder.course.layout import Course
from autograder.intake.submission import read_folder
from autograder.judge.examine import gather, missing_verdict
from autograder.judge.marks import conclude, is_unstarted, plain_verdict
from autograder.judge.session import Session
from autograder.judge.verdict import Verdict
from autograder.sandbox.process import Process
from autograder.selfcheck.recording import Recording
from autograder.worker.protocol import Load, Prompt


class Checked(NamedTuple):
    name: str
    file: str
    verdict: Verdict
    printed: str
    waits_for: "Checked | None"  # a failing function that this one calls


class LessonChecker:
    def __init__(
        self,
        course: Course,
        lesson: str,
        launch: Callable[[str], Process],
        debug: Callable[[Prompt], str],
        sibling: Callable[[str], "LessonChecker"],
    ) -> None:
        self.course, self.lesson, self.sibling = course, lesson, sibling
        self.recording = Recording.read(course.recording(lesson))
        taught, limits = self.recording.taught, course.config.limits
        self.submission = read_folder(course.assignments, lesson, taught, limits)
        modules = self.submission.modules
        code = "".join(source.text for source in modules.values())
        load = Load(lesson, modules, taught, interactive=True)
        self.session = Session(lambda: launch(code), load, limits, debug)
        self.loaded = None if self.submission.problem else self.session.start()
        self.notes = self.submission.notes + (self.loaded.notes if self.loaded else [])
        self.checked: dict[str, Checked] = {}

    @property
    def file(self) -> str:
        source = self.submission.modules.get(self.lesson)
        return source.name if source else f"{self.lesson}.py"

    def check(self, name: str, asked: list[Asked] | None = None) -> Checked:
        exercise = self.recording.exercise(name, asked)
        printed, cause = "", None
        if not self.loaded:
            verdict = plain_verdict(exercise, "missing", self.submission.problem or "")
        elif evidence := gather(self.session, self.loaded, [exercise]).get(name):
            printed = "".join(answer.printed for answer in evidence.answers.values())
            if (evidence.wrong or evidence.changed_input) and not is_unstarted(evidence):
                cause = self._failing_dependency(name, evidence.defined.uses)
            blame = (
                f"It needs {cause.name}, which does not pass yet: fix that first." if cause else ""
            )
            verdict = conclude(evidence, self.submission.modules, blame)
        else:
            verdict = missing_verdict(exercise)
        self.checked[name] = Checked(name, self.file, verdict, printed, cause)
        return self.checked[name]

    def _failing_dependency(self, name: str, uses: list[str]) -> Checked | None:
        own = self.recording.taught[self.lesson]
        for lesson, names in self.recording.taught.items():
            if lesson in self.submission.modules and self.course.recording(lesson).exists():
                is_own = lesson == self.lesson
                earlier = own[: own.index(name)] if is_own else [n for n in names if n not in own]
                for used in (used for used in earlier if used in uses):
                    checker = self.sibling(lesson)
                    checked = checker.checked.get(used) or checker.check(used)
                    if checked.verdict.outcome != "passed":
                        return checked.waits_for or checked
        return None
