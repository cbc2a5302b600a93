"""From evidence to an outcome and a mark."""

from typing import Literal, NamedTuple

from autograder.judge.evidence import Evidence
from autograder.judge.slips import PRECISION_SLIPS, Causes, investigate

Outcome = Literal[
    "passed", "wrong", "error", "timeout", "memory", "not_started", "missing", "grader_fault"
]
SLIP_SHARE = 0.6
FAILED_SHARE = 0.9  # the most that an exercise can keep when any check fails
_STOPPED: dict[str | None, Outcome] = {"timeout": "timeout", "MemoryError": "memory"}


class Mark(NamedTuple):
    outcome: Outcome
    score: float = 0
    causes: Causes = Causes([])

    @property
    def formula_is_right(self) -> bool:
        slips, known, _ = self.causes
        return bool(slips or (known and known.contract))


def mark(evidence: Evidence) -> Mark:
    points = evidence.exercise.points
    if not evidence.defined:
        return Mark("missing")
    if evidence.broken:
        return Mark("error")
    if evidence.is_stub:
        return Mark("not_started")
    if not evidence.wrong and not evidence.changed_input:
        return Mark("passed", points)

    outcome = _STOPPED.get(evidence.stop, "error" if evidence.errors else "wrong")
    failed = Mark(outcome, causes=Causes([]) if evidence.stop else investigate(evidence))
    slips = failed.causes.slips
    if len(slips) == 1 and slips[0] in PRECISION_SLIPS:
        score = points  # which of the tests it passed depends on the seed
    else:
        score = evidence.earned() if evidence.wrong else 0
    if failed.formula_is_right:
        score = max(score, SLIP_SHARE * points)
    return failed._replace(score=round(min(score, FAILED_SHARE * points), 4))
