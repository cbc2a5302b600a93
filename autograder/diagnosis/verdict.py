"""What the judge concludes about one exercise."""

from msgspec import Struct

from autograder.diagnosis.slip_words import UNEXPLAINED, WORDS
from autograder.judge.marks import Outcome
from autograder.values.figures import Figure

ALL_PASSED = "All checks passed."


class Example(Struct, omit_defaults=True):
    """A public call that went wrong, as text."""

    call: str
    expected: str
    actual: str = ""
    printed: str = ""
    curves: tuple[list[float], list[float]] | None = None  # expected, actual; finite values only
    assertion: str = ""  # in place of the call and its results, for a test that asserts
    figures: tuple[Figure, Figure] | None = None  # expected, actual


class FaultyLine(Struct):
    line: int
    kind: str  # of the edit that repairs it
    text: str
    code: str  # the line as the student wrote it


class Step(Struct):
    """What a line made of the example."""

    line: int
    text: str


class Verdict(Struct, kw_only=True):
    score: float | None  # None for a grader fault, and for a written answer
    max_score: float
    outcome: Outcome
    mistake: str | None = None
    feedback: str = ""  # all that follows, as the plain text that the student sees
    explanation: str = ""  # what happened and what to try
    diagnosis: str = ""  # the mistake in words that are the same for all who made it
    example: Example | None = None
    file: str | None = None  # the name of a Source
    line: int | None = None  # in that source's text: the first faulty line, or else the def
    faulty_lines: list[int] = []  # none when unsure
    faults: list[FaultyLine] = []  # what is wrong with those lines
    repaired: bool = False  # whether an edit of just those lines passed every check
    steps: list[Step] = []
    error: str | None = None  # the type of exception, if the student is shown it
    written: str | None = None  # the answer to a question that staff mark
    answer: str | None = None  # equal for students whose wrong answers are identical

    @property
    def mistakes(self) -> list[str]:
        """The named one. If that is the kind of a faulty line, those of the other lines too."""
        kinds = [fault.kind for fault in self.faults if fault.kind in WORDS.keys() - UNEXPLAINED]
        if self.mistake in kinds:
            return list(dict.fromkeys(kinds))
        return [self.mistake] if self.mistake else []
