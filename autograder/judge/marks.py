"""From evidence to an outcome and a mark."""

from typing import Literal, NamedTuple

from autograder.judge.evidence import Evidence
from autograder.judge.slips import PRECISION_SLIPS, Causes, investigate

Outcome = Literal[
    "passed",
    "wrong",
    "error",
    "timeout",
    "memory",
    "not_started",
    "missing",
    "grader_fault",
    "pending",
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
    if evidence.passes:
        return Mark("passed", points)

    outcome = _STOPPED.get(evidence.stop, "error" if evidence.errors else "wrong")
    if evidence.stop or evidence.used:
        causes = Causes([])
    else:
        causes = investigate(evidence) if evidence.failing else Causes([], evidence.known_mistake)
    failed = Mark(outcome, causes=causes)
    if not evidence.failing and set(evidence.failed_scenarios) & set(
        evidence.exercise.hidden_scenarios
    ):
        return failed._replace(
            score=round(evidence.earned(), 4)
        )  # just as the author's tests add up
    slips, tests = causes.slips, evidence.exercise.tests
    lost = sum(test.points for test in tests if test.scenario in evidence.failed_scenarios)
    if len(slips) == 1 and slips[0] in PRECISION_SLIPS:
        score = points - lost  # which of the checks it passed depends on the seed
    else:
        score = evidence.earned() if evidence.wrong or not evidence.changed_input else 0
    if failed.formula_is_right:
        score = max(score, SLIP_SHARE * (points - lost))
    return failed._replace(score=round(min(score, FAILED_SHARE * points), 4))
