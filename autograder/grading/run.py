"""Grades a class into a results folder, doing only what is missing or out of date."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.grading.digests import course_digest, submission_digest
from autograder.grading.pool import spread
from autograder.grading.station import Station
from autograder.intake.entries import Entry, find_entries
from autograder.intake.submission import Submission, read_submission
from autograder.results.adjustments import read_adjustments
from autograder.results.record import Adjustment, Received, Result
from autograder.results.settle import settle
from autograder.results.store import Store
from autograder.results.views import template

if TYPE_CHECKING:
    from autograder.judge.judge import Marks

Progress = Callable[[Iterable[Result], int], Iterable[Result]]
KEPT_LATER = (
    "The submission that was graded separately stands, not the one in the class's download. "
    "To go back, delete this student's folder among the results and grade again."
)


@dataclass
class Options:
    jobs: int
    adjustments: Path | None = None
    confined: bool = True
    scheduler: str | None = None


class Graded(NamedTuple):
    results: list[Result]  # the whole folder's, without their sources
    fresh: int
    unclaimed: list[str]
    adjustments: Path | None


def grade(
    course: Course,
    lesson: str,
    path: Path,
    out: Path,
    options: Options,
    progress: Progress = lambda results, total: results,
) -> Graded:
    if out.resolve() == path.resolve() and path.is_dir():
        raise Unusable(f"{out} holds the submissions. Give --out a folder of its own.")
    confined_here = options.confined and not options.scheduler
    with closing(Station(course, lesson, [path, out], confined_here)) as station:
        functions, limits = course.exercises(lesson), course.config.limits
        entries, unclaimed = find_entries(path, lesson, functions, limits, out)
        _refuse_another_lessons(course, lesson, entries)
        store = Store(out, lesson)
        store.claim()
        try:
            results, fresh = Run(station, store, options).grade(entries, progress)
            store.save_class(results, unclaimed)
        except BaseException:
            store.claim()  # clears any draft
            raise
    return Graded(results, fresh, unclaimed, store.adjustments)


def _refuse_another_lessons(course: Course, lesson: str, entries: list[Entry]) -> None:
    """Rather than give a whole class zero."""

    def fits(name: str) -> bool:
        taught, limits = course.taught(name), course.config.limits
        return any(read_submission(entry, name, taught, limits).modules for entry in entries)

    if len(entries) > 1 and not fits(lesson):
        for other in filter(fits, course.config.lessons):
            raise Unusable(f"None of these submissions is for {lesson}. They look like {other}.")


class Job(NamedTuple):
    """A student's work: the entry in this run, or else what the results folder holds."""

    student: str
    entry: Entry | None
    passed_over: bool = False  # this run has an entry, but a later submission replaced it


class Run:
    def __init__(self, station: Station, store: Store, options: Options) -> None:
        self.station, self.store, self.options = station, store, options
        self.course, self.lesson = station.course, station.lesson
        self.taught = self.course.taught(self.lesson)
        self.digest = course_digest(self.course, self.lesson, options.confined)
        self.adjustments: dict[str, Adjustment] = {}
        loaded = (store.load(student) for student in store.students())
        self.stored = {r.student: replace(r, sources=[]) for r in loaded if r}
        self.is_separate = False  # whether this run is one submission joining a class

    def grade(self, entries: list[Entry], progress: Progress) -> tuple[list[Result], int]:
        handed_in = {entry.student: entry for entry in entries}
        students = sorted({*self.stored, *handed_in})
        self.is_separate = len(entries) == 1 < len(students)
        sorted_out = [self._triage(student, handed_in.get(student)) for student in students]
        stale = [job for job, is_current in sorted_out if not is_current]
        if stale:
            points = {exercise.name: exercise.points for exercise in self.station.judge.exercises}
            template("feedback")  # compiled once, while the warm parent is still loading
            self.station.prove_confinement()
        else:
            verdicts = self.stored[students[0]].exercises
            points = {name: verdict.max_score for name, verdict in verdicts.items()}
        self._read_adjustments(students, points)

        results = [self._refresh(job) for job, is_current in sorted_out if is_current]
        with closing(self._grade_all(stale)) as fresh:
            results += progress(fresh, len(stale))
        return results, len(stale)

    def _triage(self, student: str, entry: Entry | None) -> tuple[Job, bool]:
        """What to grade, and whether the stored result is already that of it."""
        job, result = Job(student, entry), self.stored.get(student)
        if not result:
            return job, False
        digest = submission_digest(self._read(job)) if entry else result.submission_digest
        if digest == result.received.replaces and not self.is_separate:
            job, digest = Job(student, None, passed_over=True), result.submission_digest
        is_sound = all(verdict.outcome != "grader_fault" for verdict in result.exercises.values())
        same = (result.course_digest, result.submission_digest) == (self.digest, digest)
        return job, is_sound and same

    def _read(self, job: Job) -> Submission:
        if job.entry:
            found = read_submission(job.entry, self.lesson, self.taught, self.course.config.limits)
            return replace(found, flags=job.entry.flags + found.flags)
        stored = self.store.load(job.student) or self.stored[job.student]
        modules = dict(zip(stored.received.modules, stored.sources, strict=True))
        return Submission(modules, stored.received.notes, stored.received.flags, stored.problem)

    def _read_adjustments(self, students: list[str], points: dict[str, float]) -> None:
        sheet = self.options.adjustments or self.store.adjustments
        if sheet and not (self.options.adjustments or sheet.exists()):
            raise Unusable(
                f"These results were adjusted by {sheet}, which is gone. Name the sheet with "
                "--adjustments; one with only its header row removes all adjustments."
            )
        # Graders that cannot even be collected leave no points to check a sheet against.
        if sheet and any(points.values()):
            self.adjustments = read_adjustments(sheet, students, points)
        self.store.adjustments = sheet

    def _settle(self, result: Result, job: Job) -> Result:
        """Adds what the LMS said, the deadline and the adjustments, none of which needs a judge."""
        flags = [flag for flag in result.flags if flag != KEPT_LATER]
        result = replace(result, flags=flags + [KEPT_LATER] * job.passed_over)
        earlier, entry = self.stored.get(job.student), job.entry
        if earlier and self.is_separate and entry and not (entry.name or entry.submitted_at):
            entry = None  # a bare file says less about its student than the download did
        if earlier and (not entry or earlier.submission_digest == result.submission_digest):
            result.name, result.origin = earlier.name, earlier.origin
            result.marked_late, result.submitted_at = earlier.marked_late, earlier.submitted_at
        if entry:
            result.name, result.origin = entry.name, entry.origin
            result.marked_late = entry.marked_late
            # A time that is already stored may have come from Moodle's sheet.
            result.submitted_at = entry.submitted_at or result.submitted_at
        return settle(result, self.course.config, self.adjustments.get(job.student))

    def _refresh(self, job: Job) -> Result:
        stored = self.stored[job.student]
        result = self._settle(stored, job)
        if result != stored or not self.store.has_views(job.student):
            whole = self.store.load(job.student) or result
            self.store.save(replace(result, sources=whole.sources))
        return result

    def _grade_all(self, jobs: list[Job]) -> Generator[Result, None, None]:
        scheduler, confined = self.options.scheduler, self.options.confined
        if scheduler and jobs:
            from autograder.grading.cluster import mark_on_cluster

            work = ((job, self._read(job)) for job in jobs)
            for marked in mark_on_cluster(self.course, self.lesson, scheduler, confined, work):
                yield self._record(*marked)
        else:
            yield from spread(self._grade_here, jobs, self.options.jobs)

    def _grade_here(self, job: Job) -> Result:
        submission = self._read(job)
        marks = None if submission.problem else self.station.mark(submission.modules)
        return self._record(job, submission, marks)

    def _record(self, job: Job, submission: Submission, marks: "Marks | None") -> Result:
        judge, digest = self.station.judge, submission_digest(submission)
        marks = marks or judge.nothing_to_mark(submission.problem or "")
        received = Received(list(submission.modules), submission.notes, submission.flags)
        if (earlier := self.stored.get(job.student)) and (self.is_separate or not job.entry):
            first = earlier.received.replaces or earlier.submission_digest
            received.replaces = first if first != digest else ""
        result = Result(
            student=job.student,
            lesson=self.lesson,
            max_score=sum(exercise.points for exercise in judge.exercises),
            exercises=marks.verdicts,
            problem=submission.problem,
            notes=submission.notes + marks.notes,
            flags=submission.flags + marks.flags,
            sources=list(submission.modules.values()),
            received=received,
            course_digest=self.digest,
            submission_digest=digest,
        )
        result = self._settle(result, job)
        self.store.save(result)
        return replace(result, sources=[])
