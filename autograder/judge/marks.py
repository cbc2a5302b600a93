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
    if not evidence.defined:
        return Mark("missing")
    if evidence.broken:
        return Mark("error")
    if evidence.is_stub:
        return Mark("not_started")
    if evidence.passes:
        return Mark("passed", evidence.exercise.points)

    outcome = _STOPPED.get(evidence.stop, "error" if evidence.errors else "wrong")
    failed = Mark(outcome, causes=_causes(evidence))
    score = _partial_credit(evidence, failed)
    return failed._replace(score=round(score, 4))


def _causes(evidence: Evidence) -> Causes:
    if evidence.stop or evidence.used:
        return Causes([])
    if evidence.failing:
        return investigate(evidence)
    return Causes([], evidence.known_mistake)


def _partial_credit(evidence: Evidence, failed: Mark) -> float:
    exercise, failed_scenarios = evidence.exercise, evidence.failed_scenarios
    fails_hidden_test = any(each in exercise.hidden_scenarios for each in failed_scenarios)
    if fails_hidden_test and not evidence.failing:
        return evidence.earned()  # just as the author's tests add up

    lost = sum(test.points for test in exercise.tests if test.scenario in failed_scenarios)
    remaining = exercise.points - lost
    slips = failed.causes.slips
    if len(slips) == 1 and slips[0] in PRECISION_SLIPS:
        score = remaining  # which of the checks it passed depends on the seed
    elif evidence.changed_input and not evidence.wrong:
        score = 0  # right values do not lift it above a slip's share
    else:
        score = evidence.earned()
    if failed.formula_is_right:
        score = max(score, SLIP_SHARE * remaining)
    return min(score, FAILED_SHARE * exercise.points)
