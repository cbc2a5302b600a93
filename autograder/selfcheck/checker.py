"""Checks a student's own lessons, with the grader's loader, comparison and diagnoses."""

from collections.abc import Callable
from typing import NamedTuple

from autograder.course.fixtures import Asked
from autograder.course.layout import Course
from autograder.intake.submission import read_folder
from autograder.judge.examine import gather, missing_verdict
from autograder.judge.marks import conclude, plain_verdict
from autograder.judge.session import Session
from autograder.judge.verdict import Verdict
from autograder.sandbox.process import Process
from autograder.selfcheck.recording import Recording
from autograder.worker.protocol import Load, Prompt


class Checked(NamedTuple):
    verdict: Verdict
    printed: str = ""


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
        self.passing: dict[str, bool] = {}

    def check(self, name: str, asked: list[Asked] | None = None) -> Checked:
        exercise = self.recording.exercise(name, asked)
        self.passing[name] = False
        if not self.loaded:
            return Checked(plain_verdict(exercise, "missing", self.submission.problem or ""))
        evidence = gather(self.session, self.loaded, [exercise]).get(name)
        if not evidence:
            return Checked(missing_verdict(exercise))
        failed = evidence.wrong or evidence.changed_input
        blame = self._blame(name, evidence.defined.uses) if failed else ""
        verdict = conclude(evidence, self.submission.modules, blame)
        self.passing[name] = verdict.outcome == "passed"
        return Checked(verdict, "".join(answer.printed for answer in evidence.answers.values()))

    def _passes(self, name: str) -> bool:
        if name not in self.passing:
            self.check(name)
        return self.passing[name]

    def _blame(self, name: str, uses: list[str]) -> str:
        own = self.recording.taught[self.lesson]
        for lesson, names in self.recording.taught.items():
            is_own = lesson == self.lesson
            earlier = own[: own.index(name)] if is_own else [n for n in names if n not in own]
            for used in (used for used in earlier if used in uses):
                if lesson not in self.submission.modules:
                    continue
                if self.course.recording(lesson).exists() and not self.sibling(lesson)._passes(
                    used
                ):
                    where = "" if is_own else f" from {lesson}"
                    return f"It calls {used}{where}, which does not pass yet: fix that first."
        return ""
