"""The fields of result.json: one student's attempt, marks and adjustments, put together."""

from datetime import datetime

from msgspec import Struct, field

from autograder.course.config import LatePolicy
from autograder.diagnosis.verdict import Verdict
from autograder.flags import Flag
from autograder.gradebook.attempts import Attempt, Identity
from autograder.source.text import Source

FORMAT = 1


class Adjustment(Struct, omit_defaults=True):
    """What the adjustments sheets say of one student."""

    scores: dict[str, float] = {}  # by exercise
    total: float | None = None  # final: no penalty comes off it
    bonuses: dict[str, float] = {}  # by exercise, or under "" for the lesson
    extension_days: float = 0
    attempt: int | None = None
    settled: list[str] = []  # kinds of flag
    comments: list[str] = []

    @property
    def gives_marks(self) -> bool:
        return bool(self.scores or self.bonuses) or self.total is not None


class Deadline(Struct, frozen=True):
    due: datetime  # in UTC, before any extension
    timezone: str
    policy: LatePolicy


class Received(Struct, omit_defaults=True):
    """With `attempt`, `sources` and `problem`, enough to rebuild the attempt if it is damaged."""

    modules: list[str] = []  # the import name of each source
    notes: list[str] = []
    flags: list[str] = []
    replaces: str = ""  # in a folder of format 1: this work was graded after the class's entry


class Result(Struct, kw_only=True):
    format: int = FORMAT
    student: str
    name: str = ""
    other_ids: list[str] = []  # from the roster
    lesson: str
    title: str = ""  # the lesson's
    handed_in: bool = True
    score: float | None = None  # final; None if there is no mark to give yet
    max_score: float
    exercises: dict[str, Verdict]
    problem: str | None = None  # why nothing could be graded
    notes: list[str] = []  # for the student too
    flags: list[str] = []  # the texts of `concerns`
    concerns: list[Flag] = []  # for staff only: each needs a person
    submitted_at: datetime | None = None
    marked_late: bool = False
    deadline: Deadline | None = None
    days_late: int = 0
    penalty: float = 0  # points taken off for lateness
    adjustment: Adjustment | None = None
    judged: dict[str, float | None] = {}  # the judge's own scores, where they were adjusted
    attempts: list[str] = []  # each one described, in the order that the `attempt` column counts
    attempt: Attempt | None = None  # the one that counts
    identity: Identity | None = None  # by which an LMS's sheet knows this student
    origin: list[str] = []  # the entry's file names in the LMS's download
    sources: list[Source] = []
    received: Received = field(default_factory=Received)
    code_digest: str = ""
    copies_reference: bool = False
    course_digest: str = ""
    submission_digest: str = ""

    @property
    def has_work(self) -> bool:
        return self.handed_in or self.score is not None

    @property
    def is_pending(self) -> bool:
        return self.handed_in and self.score is None

    @property
    def written(self) -> list[str]:
        """The exercises that staff mark. Their outcome stays "pending" once they have."""
        return [name for name, verdict in self.exercises.items() if verdict.outcome == "pending"]

    @property
    def unmarked(self) -> list[str]:
        """The written answers that the final score waits for."""
        blank = [name for name in self.written if self.exercises[name].score is None]
        return blank if self.is_pending else []

    @property
    def automatic(self) -> dict[str, Verdict]:
        return {name: v for name, v in self.exercises.items() if v.outcome != "pending"}

    @property
    def has_fault(self) -> bool:
        """Whether a grader fault or a damaged record keeps the score back."""
        is_blank = any(verdict.score is None for verdict in self.automatic.values())
        return self.is_pending and (is_blank or not self.unmarked)

    @property
    def is_overruled(self) -> bool:
        """Whether staff set any mark, other than a written answer's."""
        given = self.adjustment or Adjustment()
        return bool(given.scores.keys() - self.written or given.bonuses) or given.total is not None

    @property
    def open_problem(self) -> str | None:
        """It is no news to a student whose mark staff have since set."""
        return None if self.adjustment and self.adjustment.gives_marks else self.problem
