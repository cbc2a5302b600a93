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
from autograder.results.record import Adjustment, Result
from autograder.results.settle import settle
from autograder.results.store import Store
from autograder.results.views import template

if TYPE_CHECKING:
    from autograder.judge.judge import Marks

Progress = Callable[[Iterable[Result], int], Iterable[Result]]
NOT_REGRADED = "Graded with an earlier version of the course, and absent from the latest run."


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
    confined_here = options.confined and not options.scheduler
    with closing(Station(course, lesson, [path, out], confined_here)) as station:
        entries, unclaimed = find_entries(path, lesson, course.config.limits, out)
        store = Store(out, lesson)
        store.claim()
        try:
            run = Run(station, store, options)
            results, fresh = run.grade(entries, progress)
            store.save_class(results, unclaimed)
        except BaseException:
            store.claim()  # clears any draft
            raise
    return Graded(results, fresh, unclaimed, store.adjustments)


class Run:
    def __init__(self, station: Station, store: Store, options: Options) -> None:
        self.station, self.store, self.options = station, store, options
        self.course, self.lesson = station.course, station.lesson
        self.taught = self.course.taught(self.lesson)
        self.digest = course_digest(self.course, self.lesson, options.confined)
        self.adjustments: dict[str, Adjustment] = {}

    def grade(self, entries: list[Entry], progress: Progress) -> tuple[list[Result], int]:
        stored = {name: result for name in self.store.students() if (result := self._load(name))}
        stale = [entry for entry in entries if not self._is_current(entry, stored)]
        handed_in = {entry.student: entry for entry in entries}
        if stale:
            points = {exercise.name: exercise.points for exercise in self.station.judge.exercises}
            template("feedback")  # compiled once, while the warm parent is still loading
            self.station.prove_confinement()
        else:
            verdicts = stored[entries[0].student].exercises
            points = {name: verdict.max_score for name, verdict in verdicts.items()}
        self._read_adjustments({*stored, *handed_in}, points)

        for entry in stale:
            stored.pop(entry.student, None)
        results = [self._refresh(result, handed_in.get(name)) for name, result in stored.items()]
        with closing(self._grade_all(stale)) as fresh:
            results += progress(fresh, len(stale))
        return results, len(stale)

    def _load(self, student: str) -> Result | None:
        result = self.store.load(student)
        return result and replace(result, sources=[])

    def _read(self, entry: Entry) -> Submission:
        return read_submission(entry, self.lesson, self.taught, self.course.config.limits)

    def _is_current(self, entry: Entry, stored: dict[str, Result]) -> bool:
        result = stored.get(entry.student)
        return (
            result is not None
            and result.course_digest == self.digest
            and all(verdict.outcome != "grader_fault" for verdict in result.exercises.values())
            and result.submission_digest == submission_digest(self._read(entry), entry.flags)
        )

    def _read_adjustments(self, students: set[str], points: dict[str, float]) -> None:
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

    def _settle(self, result: Result, entry: Entry | None) -> Result:
        if entry:
            result = replace(result, name=entry.name, origin=entry.origin)
            result.marked_late = entry.marked_late
            result.submitted_at = entry.submitted_at or result.submitted_at
        flags = [flag for flag in result.flags if flag != NOT_REGRADED]
        flags += [NOT_REGRADED] * (result.course_digest != self.digest)
        adjustment = self.adjustments.get(result.student)
        return settle(replace(result, flags=flags), self.course.config, adjustment)

    def _refresh(self, stored: Result, entry: Entry | None) -> Result:
        """Marks stand, but the deadline or an adjustment may have changed."""
        result = self._settle(stored, entry)
        if result != stored or not self.store.has_views(result.student):
            whole = self.store.load(result.student) or result
            self.store.save(replace(result, sources=whole.sources))
        return result

    def _grade_all(self, entries: list[Entry]) -> Generator[Result, None, None]:
        scheduler, confined = self.options.scheduler, self.options.confined
        if scheduler and entries:
            from autograder.grading.cluster import mark_on_cluster

            work = ((entry, self._read(entry)) for entry in entries)
            for marked in mark_on_cluster(self.course, self.lesson, scheduler, confined, work):
                yield self._record(*marked)
        else:
            yield from spread(self._grade_here, entries, self.options.jobs)

    def _grade_here(self, entry: Entry) -> Result:
        submission = self._read(entry)
        marks = None if submission.problem else self.station.mark(submission.modules)
        return self._record(entry, submission, marks)

    def _record(self, entry: Entry, submission: Submission, marks: "Marks | None") -> Result:
        judge = self.station.judge
        marks = marks or judge.nothing_to_mark(submission.problem or "")
        result = Result(
            student=entry.student,
            lesson=self.lesson,
            max_score=sum(exercise.points for exercise in judge.exercises),
            exercises=marks.verdicts,
            problem=submission.problem,
            notes=submission.notes + marks.notes,
            flags=entry.flags + submission.flags + marks.flags,
            sources=list(submission.modules.values()),
            course_digest=self.digest,
            submission_digest=submission_digest(submission, entry.flags),
        )
        earlier = self.store.load(entry.student)
        if earlier and earlier.sources == result.sources:
            result.submitted_at = earlier.submitted_at  # it may have come from Moodle's sheet
        result = self._settle(result, entry)
        self.store.save(result)
        return replace(result, sources=[])
