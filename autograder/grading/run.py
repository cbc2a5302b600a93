"""Grades a class into a results folder, doing only what is missing or out of date."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.gradebook.attempts import Attempt, Marks
from autograder.gradebook.book import Gradebook
from autograder.gradebook.policy import KeptSheet, Policy
from autograder.gradebook.record import Result
from autograder.gradebook.recovery import recover
from autograder.gradebook.store import Store
from autograder.gradebook.students import Student
from autograder.grading import notices
from autograder.grading.arrivals import Arrivals
from autograder.grading.digests import course_digest
from autograder.grading.marker import LessonMarker
from autograder.grading.pool import spread
from autograder.intake.entries import Entry, find_entries
from autograder.intake.submission import Submission, read_submission
from autograder.intake.whose import Whose
from autograder.judge.program import Extent, load_for
from autograder.reports import publish
from autograder.reports.answers import save_answers
from autograder.reports.views import template
from autograder.runners.container.engine import Containers

if TYPE_CHECKING:
    from autograder.marking.examiner import Marked

Progress = Callable[[Iterable[list[Result]], int], Iterable[list[Result]]]


@dataclass
class Options:
    jobs: int
    adjustments: list[Path] = field(default_factory=list)
    roster: Path | None = None
    confined: bool = True
    scheduler: str | None = None
    is_class: bool | None = None
    progress: Progress = lambda results, total: results
    on_wait: Callable[[], None] = lambda: None
    containers: Containers | None = None


class Graded(NamedTuple):
    results: list[Result]  # the whole folder's, without their code
    fresh: int
    strays: list[str]  # what the download holds that is nobody's
    notices: list[str]  # for staff, about no single student
    policy: Policy
    answer_sheets: list[Path]  # those that hold the written answers that wait for a mark


def grade(course: Course, lesson: str, path: Path | None, out: Path, options: Options) -> Graded:
    if path and out.resolve() == path.resolve() and path.is_dir():
        raise Unusable(f"{out} holds the submissions. Give --out a folder of its own.")
    store = Store(out, lesson)
    if not path and not out.is_dir():
        raise Unusable(f"{out} holds no results yet, so name the submissions to grade.")
    confined_here = options.confined and not options.scheduler
    marker = LessonMarker(course, lesson, [path or out, out], confined_here, options.containers)
    with closing(marker):
        whose = Whose(marker.syllabus, course.config.limits, options.is_class)
        entries, strays = find_entries(path, whose, out) if path else ([], [])
        _refuse_another_lessons(course, lesson, entries)
        with store.held(options.on_wait):
            return Run(marker, store, options).grade(entries, path or out, strays)


def _refuse_another_lessons(course: Course, lesson: str, entries: list[Entry]) -> None:
    """Rather than give a whole class zero."""

    def fits(name: str) -> bool:
        syllabus, limits = course.syllabus(name), course.config.limits
        return any(read_submission(entry, syllabus, limits).versions for entry in entries)

    if len(entries) > 1 and not fits(lesson):
        for other in filter(fits, course.config.lessons):
            raise Unusable(f"None of these submissions is for {lesson}. They look like {other}.")


class Job(NamedTuple):
    attempt: Attempt
    students: list[Student]  # for whom it counts


class Run:
    def __init__(self, marker: LessonMarker, store: Store, options: Options) -> None:
        self.marker, self.store, self.options = marker, store, options
        self.course, self.syllabus = marker.course, marker.syllabus
        self.digest = course_digest(self.course, marker.lesson, options.confined)
        self.shown = store.shown_results()
        self.policy, attempts = recover(store, self.shown)
        self.arrivals = Arrivals(store, attempts)

    def grade(self, entries: list[Entry], download: Path, strays: list[str]) -> Graded:
        limits, seen = self.course.config.limits, self.policy.downloads
        digest = self.arrivals.take(entries, download, seen, limits, self._read)
        said = list(self._update_policy())
        self.book = Gradebook(self.store, self.policy, self.arrivals.attempts)
        if not self.book.students:
            raise Unusable(
                f"{self.store.out} holds no results yet, so name the submissions to grade."
            )
        current, stale = self._triage()
        if stale:
            template("feedback")  # once, before the judges are forked
            judges = min(self.options.jobs, len(stale))
            self.marker.get_ready(self._libraries_of(stale[0].attempt), judges)

        self.store.keep(self.policy)
        self._keep_uncounted({self.store.attempt_file(job.attempt) for job in stale})
        results = list(map(self._refresh, current))
        with closing(self._grade_all(stale)) as fresh:
            results += (r for each in self.options.progress(fresh, len(stale)) for r in each)
        results.sort(key=lambda result: result.student)
        said += notices.after_grading(self.book, results, self.arrivals.entries)
        self.policy.downloads = [*dict.fromkeys([*seen, digest])]
        sheets = save_answers(self.store, self.policy, results)
        self.store.keep(self.policy)
        publish.save_class(self.store, results, said + strays, [path.name for path in sheets])
        return Graded(results, len(results) - len(current), strays, said, self.policy, sheets)

    def _libraries_of(self, attempt: Attempt) -> list[str]:
        """A class tends to import what any one of its submissions does."""
        entry = self.arrivals.entries.get(self.store.attempt_file(attempt))
        submission = self._read(entry) if entry else self.store.submission(attempt)
        if not (submission and submission.versions):
            return []
        return load_for(submission.versions[0], self.syllabus, Extent.DEFINITIONS).libraries

    def _update_policy(self) -> Iterator[str]:
        policy, options, before = self.policy, self.options, self.policy.adjustments
        for path in filter(None, [options.roster, *options.adjustments]):
            if path.resolve() == (self.store.out / "grades.csv").resolve():
                raise Unusable(f"Grading rewrites {path}. Keep your sheet in a file of its own.")
        policy.follow(self.course.config)
        policy.read_adjustments_again()
        if options.roster:
            old, policy.roster = policy.roster, KeptSheet.of(options.roster)
            if not old or old.data != policy.roster.data:
                policy.roster_covers = max((a.arrival for a in self.arrivals.attempts), default=0)
        policy.read_roster_again()
        policy.adjustments = list(map(KeptSheet.of, options.adjustments)) or policy.adjustments
        if policy.course_digest != self.digest:
            policy.course_digest = self.digest
            policy.points = {each.name: each.points for each in self.marker.examiner.exercises}
        return notices.on_sheets(before, policy)

    def _triage(self) -> tuple[list[Result], list[Job]]:
        """The results that stored marks settle, and the attempts that need marking."""
        current, stale = [], dict[Path, Job]()
        for student in self.book.students.values():
            attempt, marks = self.book.counting(student), None
            if attempt and not attempt.is_damaged:
                file = self.store.attempt_file(attempt)
                marks = None if file in self.arrivals.new else self.store.marks(attempt)
                if not marks or marks.course_digest != self.digest or marks.has_fault:
                    stale.setdefault(file, Job(attempt, [])).students.append(student)
                    self.book.result(student, None)  # so that a bad sheet stops the run early
                    continue
            current.append(self.book.result(student, marks))
        return current, list(stale.values())

    def _keep_uncounted(self, to_mark: set[Path]) -> None:
        for attempt in self.arrivals.attempts:
            file = self.store.attempt_file(attempt)
            if file in self.arrivals.new and file not in to_mark:
                self._submission(attempt)

    def _read(self, entry: Entry) -> Submission:
        found = read_submission(entry, self.syllabus, self.course.config.limits)
        return replace(found, flags=entry.flags + found.flags)

    def _submission(self, attempt: Attempt) -> Submission:
        """Read afresh and stored, if its files are at hand."""
        file = self.store.attempt_file(attempt)
        if entry := self.arrivals.entries.get(file):
            self.store.add(attempt, submission := self._read(entry))
            self.store.flush()
            return submission
        if not (stored := self.store.submission(attempt)):
            raise Unusable(f"{file} is damaged. Empty that file, and grade again to rebuild it.")
        return stored

    def _refresh(self, result: Result) -> Result:
        shown = self.shown.get(result.student)
        is_same = shown and replace(shown, received=result.received) == result
        if not is_same or not publish.has_page(self.store, result.student):
            publish.save_student(self.store, self.book.with_code(result))
        return result

    def _grade_all(self, jobs: list[Job]) -> Generator[list[Result], None, None]:
        scheduler, confined = self.options.scheduler, self.options.confined
        if scheduler and jobs:
            from autograder.grading.cluster import mark_on_cluster

            work = ((job, self._submission(job.attempt)) for job in jobs)
            lesson = self.marker.lesson
            for marked in mark_on_cluster(self.course, lesson, scheduler, confined, work):
                yield self._record(*marked)
        else:
            yield from spread(self._grade_here, jobs, self.options.jobs)

    def _grade_here(self, job: Job) -> list[Result]:
        submission = self._submission(job.attempt)
        return self._record(job, submission, self.marker.mark(submission))

    def _record(self, job: Job, submission: Submission, marked: "Marked") -> list[Result]:
        marks = Marks(
            course_digest=self.digest,
            exercises=marked.verdicts,
            problem=submission.problem,
            notes=submission.notes + marked.notes,
            flags=submission.flags + marked.flags,
            version=marked.version,
            code_digest=marked.code_digest,
            copies_reference=marked.copies_reference,
        )
        self.store.add_marks(job.attempt, marks)
        self.store.flush()
        results = [self.book.result(student, marks) for student in job.students]
        for result in results:
            publish.save_student(self.store, self.book.with_code(result, submission))
        return results
