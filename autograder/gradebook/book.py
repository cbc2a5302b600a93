"""The final marks, as a pure function of the attempts, their marks and the policy."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from autograder.course.dates import read_date
from autograder.course.zones import in_zone
from autograder.diagnosis.verdict import Verdict
from autograder.errors import Unusable
from autograder.flags import Flag
from autograder.gradebook.adjustments import Adjustments, read_adjustments
from autograder.gradebook.attempts import Attempt, Identity, Marks, latest
from autograder.gradebook.directory import Directory
from autograder.gradebook.policy import Policy
from autograder.gradebook.record import Adjustment, Received, Result
from autograder.gradebook.recovery import recover
from autograder.gradebook.roster import Person, read_roster
from autograder.gradebook.settle import settle
from autograder.gradebook.sheet import Sheet
from autograder.gradebook.store import Store
from autograder.gradebook.students import Student, gather_class
from autograder.gradebook.written import changed_answers
from autograder.intake.submission import Submission

NOTHING = "Nothing was handed in."
LOST = "The record of this work is damaged, so it has no mark yet."
OLD_WORKSHEET = Flag(
    "late",
    "This upload is newer than the worksheet, so it may be later than shown. "
    "Download the worksheet again, and give it as --roster.",
)


class Gradebook:
    def __init__(self, store: Store, policy: Policy, attempts: list[Attempt]) -> None:
        self.store, self.policy = store, policy
        self.roster = read_roster(policy.roster.path, policy.roster.data) if policy.roster else None
        students = gather_class(attempts, self.roster)
        self.adjustments = Adjustments()
        # Graders that cannot even be collected leave no points to check a sheet against.
        if any(policy.points.values()):
            self.adjustments = read_adjustments(policy, Directory(students, bool(self.roster)))
        self.students = {student.id: student for student in sorted(students, key=lambda s: s.id)}
        store.name_folders(self.students)
        self.changed_sheets: list[Path] = []

    @classmethod
    def open(cls, out: Path, as_graded: bool = False) -> "Gradebook":
        """A graded class, under its adjustments as they are now, or were. It writes nothing."""
        store = Store.finished(out)
        policy, attempts = recover(store, store.shown_results())
        changed = policy.changed_adjustments if store.marker.policy else []
        if not as_graded:
            policy.read_adjustments_again()
        book = cls(store, policy, attempts)
        book.changed_sheets = changed
        return book

    def results(self) -> list[Result]:
        results = [self.stored_result(student) for student in self.students.values()]
        Store.finished(self.store.out)  # in case a run began while these were read
        return results

    def stored_result(self, student: Student, time: datetime | None = None) -> Result:
        attempt = self.counting(student)
        marks = self.store.marks(attempt) if attempt else None
        if attempt and not marks and not attempt.is_damaged:
            raise Unusable(f"The work of {student.id} is not marked yet. Run `autograder grade`.")
        return self.result(student, marks, time)

    def counting(self, student: Student) -> Attempt | None:
        chosen = self.adjustments.by_student.get(student.id, Adjustment()).attempt
        if chosen:
            return student.attempts[chosen - 1]
        return latest(student.attempts, self.policy.timezone) if student.attempts else None

    def result(self, student: Student, marks: Marks | None, time: datetime | None = None) -> Result:
        """Without its code. `time` is when Moodle says that the last upload came."""
        policy, attempt = self.policy, self.counting(student)
        if not marks or not attempt or attempt.is_damaged:
            marks = self._without_marks(LOST if attempt else NOTHING)
        listed = student.as_listed(attempt, policy.timezone) if attempt else None
        identity = student.identity or (listed.who if listed else Identity((student.id,)))
        result = Result(
            student=student.id,
            name=student.name or (listed.who.name if listed else ""),
            other_ids=student.other_ids,
            lesson=policy.lesson,
            title=policy.title,
            handed_in=bool(attempt),
            max_score=sum(verdict.max_score for verdict in marks.exercises.values()),
            exercises=marks.exercises,
            problem=marks.problem,
            notes=marks.notes + [f"This is the work of {student.team}."] * bool(student.team),
            concerns=self._flags(student, attempt, marks),
            deadline=policy.deadline,
            adjustment=self.adjustments.of(student.id, marks.exercises),
            attempts=[each.label + " (counts)" * (each is attempt) for each in student.attempts],
            attempt=attempt,
            identity=identity,
            code_digest=marks.code_digest,
            copies_reference=marks.copies_reference,
            course_digest=marks.course_digest,
            submission_digest=attempt.digest if attempt else "",
        )
        if listed:
            result.origin, result.marked_late = listed.origin, listed.marked_late
            result.submitted_at = self._time(student, listed, time) or listed.submitted_at
            if not time and self._is_newer_than_worksheet(listed):
                result.concerns.append(OLD_WORKSHEET)
        return settle(result)

    def with_code(self, result: Result, submission: Submission | None = None) -> Result:
        if not result.attempt:
            return result
        submission = submission or self.store.submission(result.attempt) or Submission()
        marks = self.store.marks(result.attempt) if submission.versions[1:] else None
        modules = next(iter(submission.versions[marks.version if marks else 0 :]), {})
        received = Received(list(modules), submission.notes, [f.text for f in submission.flags])
        return replace(result, sources=list(modules.values()), received=received)

    def _time(self, student: Student, listed: Attempt, time: datetime | None) -> datetime | None:
        """Moodle's download has no times. Its worksheet has that of the last upload."""
        if any(each.who.lms and each.arrival > listed.arrival for each in student.attempts):
            return None
        if time or not (self.roster and student.person):
            return time
        return self.time_in(self.roster.sheet, student.person)

    def _is_newer_than_worksheet(self, attempt: Attempt) -> bool:
        covered, roster = self.policy.roster_covers, self.roster
        if covered is None or not (roster and self.policy.deadline):
            return False
        return roster.lms == attempt.who.lms == "Moodle" and attempt.arrival > covered

    def time_in(self, sheet: Sheet, person: Person) -> datetime | None:
        if not self.policy.deadline or person.submitted in ("", "-"):
            return None
        zone = self.policy.timezone
        try:
            return in_zone(read_date(person.submitted, ZoneInfo(zone)), zone)
        except ValueError as error:
            fix = "Download the worksheet again with Moodle in English, and do not save over it."
            raise sheet.error(person.row, f"the submission time {error}. {fix}") from None

    def _without_marks(self, why: str) -> Marks:
        score = 0 if why == NOTHING else None
        verdicts = {
            name: Verdict(score=score, max_score=points, outcome="missing")
            for name, points in self.policy.points.items()
        }
        return Marks(course_digest="", exercises=verdicts, problem=why)

    def _flags(self, student: Student, attempt: Attempt | None, marks: Marks) -> list[Flag]:
        flags = [*student.flags, *(flag for flag in marks.flags if flag.text != marks.problem)]
        if marks.problem not in (None, NOTHING, LOST):
            flags.insert(0, Flag("unreadable", marks.problem or ""))
        for each in student.attempts:
            if each.is_damaged:
                path = self.store.attempt_file(each).relative_to(self.store.out).as_posix()
                flags.append(Flag("damaged", f"The record {path} cannot be read."))
        return flags + student.doubts_about(attempt) + self._changed_answers(student, marks)

    def _changed_answers(self, student: Student, marks: Marks) -> list[Flag]:
        answers = self.adjustments.by_answer.get(student.id, {})
        marked = {name for (name, _), given in answers.items() if given.scores}
        by_hand = set(self.adjustments.by_student.get(student.id, Adjustment()).scores)
        stored = map(self.store.marks, student.attempts if by_hand and student.attempts[1:] else [])
        return list(changed_answers(marks, list(filter(None, stored)), marked, by_hand))
