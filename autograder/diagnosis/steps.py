"""What each of a student's lines made of the example. It is taken before any hidden input."""

from typing import Any

from autograder.course.answers import Answer
from autograder.diagnosis.verdict import Step
from autograder.judge.evidence import Evidence
from autograder.source.draft import is_loop, written_by
from autograder.text import shorten
from autograder.values.display import brief
from autograder.values.packed import Opaque
from autograder.worker.protocol import RETURNED, Made, Reply

MAX_STEPS = 40


def steps(evidence: Evidence) -> list[Step]:
    by_line: dict[int, list[str]] = {}
    for made in evidence.made[:MAX_STEPS]:
        if (line := _origin(evidence, made)) and (text := _described(evidence, made)):
            by_line.setdefault(line, []).append(text)
    return [Step(line, "; ".join(texts)) for line, texts in sorted(by_line.items())]


def shape_made(evidence: Evidence, line: int) -> str:
    """Such as "h has shape (3, 2)"."""
    for made in evidence.made:
        shape = getattr(_value(made.first), "shape", ())
        if shape and _origin(evidence, made) == line:
            return f"{'the result' if made.name == RETURNED else made.name} has shape {shape}"
    return ""


def _origin(evidence: Evidence, made: Made) -> int | None:
    """The student's line. The worker's word is taken only for a name that the line does set."""
    if not 0 < made.line <= len(evidence.draft):
        return None
    line = evidence.draft[made.line - 1]
    is_its_own = made.name == RETURNED or made.name in written_by(line.text)
    return line.origin.start if line.origin and is_its_own else None


def _described(evidence: Evidence, made: Made) -> str:
    first, last = _value(made.first), _value(made.last)
    if isinstance(first, Opaque):
        return ""
    text = f"returns {brief(first)}" if made.name == RETURNED else f"{made.name} = {brief(first)}"
    if made.times > 1 and made.last != made.first and not isinstance(last, Opaque):
        is_header = is_loop(evidence.draft[made.line - 1])  # which runs once more, to end the loop
        text += ", and at last " if is_header else f", and after {made.times} passes "
        text += f"{brief(last, with_shape=False)}"
    return shorten(text, 240)


def _value(packed: Any) -> Any:
    return Answer(Reply(packed)).value
