"""What the judge concludes about one exercise."""

from msgspec import Struct

from autograder.judge.marks import Outcome

ALL_PASSED = "All checks passed."


class Example(Struct, omit_defaults=True):
    """A public call that went wrong, as text."""

    call: str
    expected: str
    actual: str = ""
    printed: str = ""
    curves: tuple[list[float], list[float]] | None = None  # expected, actual; finite values only


class Verdict(Struct, kw_only=True):
    score: float | None  # None for a grader fault
    max_score: float
    outcome: Outcome
    mistake: str | None = None
    feedback: str = ""  # all that follows, as the plain text that the student sees
    explanation: str = ""  # what happened and what to try
    diagnosis: str = ""  # the mistake in words that are the same for all who made it
    example: Example | None = None
    file: str | None = None  # the name of a Source
    line: int | None = None  # in that source's text: the failing line, or else the def
    error: str | None = None  # the type of exception, if the student is shown it
    answer: str | None = None  # equal for students whose wrong answers are identical
