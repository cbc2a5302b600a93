"""Checks a student's own lessons, on the same path that grading takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.course.fixtures import Asked
from autograder.course.layout import Course
from autograder.course.recording import Recording
from autograder.course.scenarios import Scenario
from autograder.diagnosis.explain import plain_verdict, written_verdict
from autograder.diagnosis.verdict import Verdict
from autograder.intake.own_work import OwnWork
from autograder.judge.conversation import Debug
from autograder.marking import remarks
from autograder.marking.examination import Examination, Student
from autograder.marking.finding import Finding
from autograder.marking.locating import locate_faults
from autograder.runners.interface import Runner
from autograder.source.syllabus import Syllabus


class Checked(NamedTuple):
    name: str
    file: str
    verdict: Verdict
    printed: str = ""
    picture: bytes = b""
    waits_for: "Checked | None" = None  # a failing function that this one calls
    is_variable: bool = False  # whose visible check must not give its value away

    @property
    def label(self) -> str:
        if self.waits_for:
            return "waiting"
        is_answered = self.verdict.outcome == "pending" or (self.passed and self.is_variable)
        return "answered" if is_answered else self.verdict.outcome.replace("_", " ")

    @property
    def passed(self) -> bool:
        return self.verdict.outcome in ("passed", "pending")


@dataclass
class Checker:
    course: Course
    runner: Runner
    read: Callable[[Syllabus], OwnWork]
    debug: Debug
    sees_pictures: bool = False
    lessons: dict[str, "LessonChecker"] = field(default_factory=dict)

    def lesson(self, name: str) -> "LessonChecker":
        if name not in self.lessons:
            self.lessons[name] = LessonChecker(self, name)
        return self.lessons[name]

    def close(self) -> None:
        for lesson in self.lessons.values():
            lesson.examination.close()


class LessonChecker:
    def __init__(self, checker: Checker, lesson: str) -> None:
        self.checker, self.lesson = checker, lesson
        self.recording = Recording.read(checker.course.recording(lesson))
        self.syllabus, limits = self.recording.syllabus, checker.course.config.limits
        self.work = checker.read(self.syllabus)
        student = Student(checker.debug, self._first_failing, checker.sees_pictures)
        self.examination = Examination(
            self.work.modules, self.syllabus, limits, checker.runner, student
        )
        self.checked: dict[str, Checked] = {}
        self.failing: dict[str, Checked] = {}  # the earlier exercises that something waits for

    @property
    def file(self) -> str:
        source = self.work.modules.get(self.lesson)
        return source.name if source else f"{self.lesson}.py"

    @property
    def notes(self) -> list[str]:
        return self.work.notes + remarks.notes(self.examination, {})

    def check(
        self, name: str, asked: list[Asked] | None = None, scenarios: Sequence[Scenario] = ()
    ) -> Checked:
        exercise = self.recording.exercise(name, asked, scenarios)
        if problem := self.work.problem:
            checked = Checked(name, self.file, plain_verdict(exercise, "missing", problem))
        elif exercise.manual:
            verdict = written_verdict(exercise, self.work.modules[self.lesson])
            unwritten = plain_verdict(exercise, "not_started", "Not started: write your answer.")
            checked = Checked(name, self.file, verdict if verdict.written else unwritten)
        else:
            findings = self.examination.examine([exercise])
            locate_faults(self.examination, findings)
            checked = self._checked(name, findings[name])
        checked = checked._replace(is_variable=name in self.syllabus.variables)
        if self.checked.get(name, checked).passed:  # of an exercise's tests, a failure stands
            self.checked[name] = checked
        self.checked.setdefault(name, checked)
        return checked

    def _checked(self, name: str, finding: Finding) -> Checked:
        answers, shown = finding.evidence.heard, finding.evidence.shown
        printed = "".join(answer.printed for answer in answers)
        pictures = (png for each in ([shown] if shown else answers) for png in each.asides.pictures)
        cause = self.failing.get(finding.setting.waits_for)
        return Checked(name, self.file, finding.verdict, printed, next(pictures, b""), cause)

    def _first_failing(self, name: str, called: list[str]) -> str:
        lessons = self.syllabus.exercises
        homes = {each: lesson for lesson, names in lessons.items() for each in names}
        for used in self.syllabus.before(name):
            home = homes[used]
            can_check = home in self.work.modules and self.checker.course.recording(home).exists()
            if used in called and can_check:
                lesson = self.checker.lesson(home)
                checked = lesson.checked.get(used) or lesson.check(used)
                if not checked.passed:
                    cause = checked.waits_for or checked
                    self.failing[cause.name] = cause
                    return cause.name
        return ""
