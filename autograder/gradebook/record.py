"""The fields of result.json."""

from datetime import datetime

from msgspec import Struct, field

from autograder.course.config import LatePolicy
from autograder.diagnosis.verdict import Verdict
from autograder.intake.manifest import SelfCheck
from autograder.source.text import Modules, Source

FORMAT = 1


class Adjustment(Struct, omit_defaults=True):
    """One student's rows of the adjustments sheet."""

    scores: dict[str, float] = {}  # by exercise
    total: float | None = None  # final: no penalty comes off it
    extension_days: float = 0
    comments: list[str] = []


class Deadline(Struct, frozen=True):
    due: datetime  # in UTC, before any extension
    timezone: str
    policy: LatePolicy


class Received(Struct, omit_defaults=True):
    """With `sources` and `problem`, all that is needed to grade the same work again."""

    modules: list[str] = []  # the import name of each source
    notes: list[str] = []
    flags: list[str] = []
    other_versions: list[Modules] = []  # of the lesson's own file, which scored no more
    self_check: SelfCheck | None = None
    replaces: str = ""  # the digest of the class's entry, if this one came separately after it


class Result(Struct, kw_only=True):
    format: int = FORMAT
    student: str
    name: str = ""
    lesson: str
    title: str = ""  # the lesson's
    score: float | None = None  # final; None while a grader fault stands
    max_score: float
    exercises: dict[str, Verdict]
    problem: str | None = None  # why nothing could be graded
    notes: list[str] = []  # for the student too
    flags: list[str] = []  # for staff only: each needs a person
    submitted_at: datetime | None = None
    marked_late: bool = False
    deadline: Deadline | None = None
    days_late: int = 0
    penalty: float = 0  # points taken off for lateness
    adjustment: Adjustment | None = None
    judged: dict[str, float | None] = {}  # the judge's own scores, where they were adjusted
    origin: list[str] = []  # the entry's file names in the download
    sources: list[Source] = []
    received: Received = field(default_factory=Received)
    course_digest: str = ""  # of all that decides marks, apart from the submission
    submission_digest: str = ""
