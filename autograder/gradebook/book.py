"""The final marks, as a pure function of the attempts, their marks and the policy."""

from datetime import datetime
from pathlib import Path, PurePath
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
from autograder.gradebook.sheet import Sheet, key
from autograder.gradebook.store import Store
from autograder.gradebook.students import Student, gather_class
from autograder.intake.submission import Submission

NOTHING = "Nothing was handed in."
LOST = "The record of this work is damaged, so it has no mark yet."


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
        self.changed_sheets: list[Path] = []

    @classmethod
    def open(cls, out: Path) -> "Gradebook":
        """A graded class, under its sheets as they are now. It writes nothing."""
        store = Store.finished(out)
        policy, attempts = recover(store, store.shown_results())
        before = policy.sheets
        policy.read_sheets_again()
        book = cls(store, policy, attempts)
        if store.marker.policy:
            book.changed_sheets = [sheet.path for sheet in policy.sheets if sheet not in before]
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
        if chosen or not student.attempts:
            return student.attempts[chosen - 1] if chosen else None
        return latest(student.attempts, self.policy.timezone)

    def result(self, student: Student, marks: Marks | None, time: datetime | None = None) -> Result:
        """Without its code. `time` is when Moodle says that the last upload came."""
        policy, attempt, person = self.policy, self.counting(student), student.person
        if not marks or not attempt or attempt.is_damaged:
            marks = self._without_marks(LOST if attempt else NOTHING)
        listed = self._as_listed(student, attempt) if attempt else None
        identity = student.identity or (listed.who if listed else Identity((student.id,)))
        result = Result(
            student=student.id,
            name=(person.name if person else "")
            or identity.name
            or (listed and listed.who.name)
            or "",
            other_ids=[each for each in person.ids if each not in ("", student.id)]
            if person
            else [],
            lesson=policy.lesson,
            title=policy.title,
            handed_in=bool(attempt),
            max_score=sum(verdict.max_score for verdict in marks.exercises.values()),
            exercises=marks.exercises,
            problem=marks.problem,
            notes=marks.notes + [f"This is the work of {student.team}."] * bool(student.team),
            concerns=self._flags(student, attempt, marks),
            deadline=policy.deadline,
            adjustment=self._adjustment(student, marks),
            attempts=[_describe(each, each is attempt) for each in student.attempts],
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
        return settle(result)

    def with_code(self, result: Result, submission: Submission | None = None) -> Result:
        if not result.attempt or not (
            submission := submission or self.store.submission(result.attempt)
        ):
            return result
        marks = self.store.marks(result.attempt) if submission.versions[1:] else None
        modules = next(iter(submission.versions[marks.version if marks else 0 :]), {})
        received = Received(list(modules), submission.notes, [f.text for f in submission.flags])
        return replace(result, sources=list(modules.values()), received=received)

    def _as_listed(self, student: Student, attempt: Attempt) -> Attempt:
        """Work that came outside the LMS takes the name and lateness of the upload it replaces."""
        uploads = [a for a in student.attempts if a.who.lms and a.arrival <= attempt.arrival]
        return attempt if attempt.who.lms or not uploads else latest(uploads, self.policy.timezone)

    def _time(self, student: Student, listed: Attempt, time: datetime | None) -> datetime | None:
        """Moodle's download has no times. Its worksheet has that of the last upload."""
        if any(each.who.lms and each.arrival > listed.arrival for each in student.attempts):
            return None
        if time or not (self.roster and student.person):
            return time
        return self.time_in(self.roster.sheet, student.person)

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
        uploads = [each for each in student.attempts if each.who.lms]
        others = [each for each in student.attempts if not (each.who.lms or each.is_damaged)]
        if uploads and any(attempt is each for each in others):
            flags.append(Flag("attempt", "Work that was graded separately counts, not the upload."))
        elif others and len(uploads) == 1 and attempt is uploads[0]:
            flags.append(Flag("attempt", "The upload counts, not work that was graded before it."))
        return flags

    def _adjustment(self, student: Student, marks: Marks) -> Adjustment | None:
        """A student's own row beats one for their mistake."""
        own = self.adjustments.by_student.get(student.id)
        for name, verdict in marks.exercises.items():
            if rule := self.adjustments.by_mistake.get(key(verdict.mistake or "")):
                own = _with_rule(own or Adjustment(), rule, name, verdict.max_score)
        return own


def _with_rule(own: Adjustment, rule: Adjustment, exercise: str, most: float) -> Adjustment:
    scores, bonuses = dict(own.scores), dict(own.bonuses)
    if exercise in rule.scores or "" in rule.scores:
        scores.setdefault(exercise, rule.scores.get(exercise, min(rule.scores.get("", 0), most)))
    if exercise in rule.bonuses or "" in rule.bonuses:
        bonuses.setdefault(exercise, rule.bonuses.get(exercise, rule.bonuses.get("", 0)))
    comments = list(dict.fromkeys(own.comments + rule.comments))
    return replace(own, scores=scores, bonuses=bonuses, comments=comments)


def _describe(attempt: Attempt, counts: bool) -> str:
    where = [*attempt.origin[:1], *filter(None, [PurePath(attempt.download).name])]
    text = (
        "damaged" if attempt.is_damaged else " in ".join(dict.fromkeys(where)) or "graded earlier"
    )
    return text + " (counts)" * counts
