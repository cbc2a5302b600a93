"""The fields of result.json."""

from datetime import datetime

from msgspec import Struct

from autograder.judge.verdict import Verdict
from autograder.worker.source import Source


class Result(Struct, kw_only=True):
    format: int = 1
    student: str
    name: str = ""
    lesson: str
    score: float | None = None  # final; None while a grader fault stands
    max_score: float
    exercises: dict[str, Verdict]
    problem: str | None = None  # why nothing could be graded
    notes: list[str] = []  # for the student too
    flags: list[str] = []  # for staff only: each needs a person
    submitted_at: datetime | None = None
    marked_late: bool = False
    sources: list[Source] = []
    course_digest: str = ""  # of all that decides marks, apart from the submission
    submission_digest: str = ""
