"""Grades a class into a results folder, doing only what is missing or out of date."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.gradebook.adjustments import read_adjustments
from autograder.gradebook.record import Adjustment, Received, Result
from autograder.gradebook.settle import settle
from autograder.gradebook.store import Store
from autograder.grading.digests import OF_FILES, course_digest, entry_digest
from autograder.grading.marker import LessonMarker
from autograder.grading.pool import spread
from autograder.intake.entries import Entry, find_entries
from autograder.intake.submission import Submission, read_submission
from autograder.intake.whose import Whose
from autograder.reports.views import template

if TYPE_CHECKING:
    from autograder.marking.examiner import Marked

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
    is_class: bool | None = None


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
    with closing(LessonMarker(course, lesson, [path, out], confined_here)) as marker:
        whose = Whose(course.syllabus(lesson), course.config.limits, options.is_class)
        entries, unclaimed = find_entries(path, whose, out)
        _refuse_another_lessons(course, lesson, entries)
        store = Store(out, lesson)
        store.claim()
        try:
            results, fresh = Run(marker, store, options).grade(entries, progress)
            store.save_class(results, unclaimed)
        except BaseException:
            store.claim()  # clears any draft
            raise
    return Graded(results, fresh, unclaimed, store.adjustments)


def _refuse_another_lessons(course: Course, lesson: str, entries: list[Entry]) -> None:
    """Rather than give a whole class zero."""

    def fits(name: str) -> bool:
        syllabus, limits = course.syllabus(name), course.config.limits
        return any(read_submission(entry, syllabus, limits).versions for entry in entries)

    if len(entries) > 1 and not fits(lesson):
        for other in filter(fits, course.config.lessons):
            raise Unusable(f"None of these submissions is for {lesson}. They look like {other}.")


class Job(NamedTuple):
    """A student's work: the entry in this run, or else what the results folder holds."""

    student: str
    entry: Entry | None
    digest: str
    passed_over: bool = False  # this run has an entry, but a later submission replaced it


def _migrate_digests(result: Result, digest: str) -> None:
    """The first release's cannot be worked out again, so its entry is known by the same names."""
    if not result.received.replaces:
        if not result.submission_digest.startswith(OF_FILES):
            result.submission_digest = digest
    elif not result.received.replaces.startswith(OF_FILES):
        result.received.replaces, result.course_digest = digest, ""


class Run:
    def __init__(self, marker: LessonMarker, store: Store, options: Options) -> None:
        self.marker, self.store, self.options = marker, store, options
        self.course, self.lesson = marker.course, marker.lesson
        self.syllabus = self.course.syllabus(self.lesson)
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
            exercises = self.marker.examiner.exercises
            points = {exercise.name: exercise.points for exercise in exercises}
            template("feedback")  # compiled once, while the warm parent is still loading
            self.marker.prove_confinement()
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
        result, limits = self.stored.get(student), self.course.config.limits
        digest = entry_digest(entry, limits) if entry else self.stored[student].submission_digest
        job = Job(student, entry, digest)
        if not result:
            return job, False
        if entry and entry.origin and entry.origin == result.origin:
            _migrate_digests(result, digest)
        if digest == result.received.replaces and not self.is_separate:
            job = Job(student, None, result.submission_digest, passed_over=True)
        is_sound = all(verdict.outcome != "grader_fault" for verdict in result.exercises.values())
        same = (result.course_digest, result.submission_digest) == (self.digest, job.digest)
        return job, is_sound and same

    def _read(self, job: Job) -> Submission:
        if job.entry:
            found = read_submission(job.entry, self.syllabus, self.course.config.limits)
            return replace(found, flags=job.entry.flags + found.flags)
        stored = self.store.load(job.student) or self.stored[job.student]
        kept = stored.received
        versions = [dict(zip(kept.modules, stored.sources, strict=True)), *kept.other_versions]
        return Submission(versions, kept.notes, kept.flags, stored.problem, kept.self_check)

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
        return self._record(job, submission, self.marker.mark(submission))

    def _record(self, job: Job, submission: Submission, marks: "Marked") -> Result:
        others, digest = list(submission.versions), job.digest
        modules = others.pop(marks.version) if others else {}
        received = Received(
            list(modules), submission.notes, submission.flags, others, submission.self_check
        )
        if (earlier := self.stored.get(job.student)) and (self.is_separate or not job.entry):
            first = earlier.received.replaces or earlier.submission_digest
            received.replaces = first if first != digest else ""
        result = Result(
            student=job.student,
            lesson=self.lesson,
            max_score=sum(verdict.max_score for verdict in marks.verdicts.values()),
            exercises=marks.verdicts,
            problem=submission.problem,
            notes=submission.notes + marks.notes,
            flags=submission.flags + marks.flags,
            sources=list(modules.values()),
            received=received,
            course_digest=self.digest,
            submission_digest=digest,
        )
        result = self._settle(result, job)
        self.store.save(result)
        return replace(result, sources=[])
