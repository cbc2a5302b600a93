"""From the judge's marks to the final score: adjustments, then the late policy, then bonuses."""

from datetime import datetime, timedelta
from itertools import count

from msgspec.structs import replace

from autograder.course.zones import in_zone
from autograder.flags import Flag
from autograder.gradebook.record import Adjustment, Deadline, Result

DAY = timedelta(days=1)
LATE_WITHOUT_TIME = Flag("late", "Marked late with no time given, so counted as one day late.")
ZERO = Flag("zero", "The work was begun, and earned nothing.")
_SETTLED_BY_ANY_MARK = ("unreadable", "zero")
_NOT_SETTLED_BY_A_MARK = ("identity",)


def settle(result: Result) -> Result:
    """`result` has the judge's own scores, and every flag that was raised."""
    adjustment = result.adjustment or Adjustment()
    judged = {name: verdict.score for name, verdict in result.exercises.items()}
    scores = {name: adjustment.scores.get(name, score) for name, score in judged.items()}
    days = _days_late(result)

    score, penalty = adjustment.total, 0.0
    is_marked = result.handed_in or adjustment.gives_marks
    if score is None and is_marked and scores and None not in scores.values():
        score = sum(mark or 0.0 for mark in scores.values())
        if result.deadline:
            policy = result.deadline.policy
            penalty = round(score * min(days * policy.percent_per_day, policy.max_percent) / 100, 6)
    if score is not None:
        score = abs(round(score - penalty + sum(adjustment.bonuses.values()), 6))  # never -0.0

    flags = [*result.concerns, *[LATE_WITHOUT_TIME] * bool(penalty and not result.submitted_at)]
    outcomes = {verdict.outcome for verdict in result.exercises.values()}
    is_begun = outcomes - {"missing"} != {"not_started"} and result.handed_in and not result.problem
    flags += [ZERO] * (is_begun and result.max_score > 0 and set(judged.values()) == {0})
    flags = [flag for flag in dict.fromkeys(flags) if not _is_settled(flag, adjustment, score)]
    return replace(
        result,
        exercises={name: replace(v, score=scores[name]) for name, v in result.exercises.items()},
        judged={name: judged[name] for name in judged if name in adjustment.scores},
        score=score,
        days_late=days,
        penalty=penalty,
        concerns=flags,
        flags=list(dict.fromkeys(flag.text for flag in flags)),
    )


def _is_settled(flag: Flag, adjustment: Adjustment, score: float | None) -> bool:
    if score is None and flag.kind in ("fault", "damaged"):
        return False
    return (
        flag.kind in adjustment.settled
        or flag.exercise in adjustment.scores
        or (adjustment.total is not None and flag.kind not in _NOT_SETTLED_BY_A_MARK)
        or (adjustment.gives_marks and flag.kind in _SETTLED_BY_ANY_MARK)
        or (adjustment.attempt is not None and flag.kind == "attempt")
    )


def extended_due(deadline: Deadline, adjustment: Adjustment | None) -> datetime:
    """Adding days to a time in a zone keeps its time of day, even across a clock change."""
    days = adjustment.extension_days if adjustment else 0
    return in_zone(deadline.due, deadline.timezone) + days * DAY


def _days_late(result: Result) -> int:
    if not (deadline := result.deadline):
        return 0
    if not result.submitted_at:
        # The marker proves one started day and no more, so any extension may cover it.
        extended = result.adjustment and result.adjustment.extension_days
        return int(result.marked_late and not extended)
    due = extended_due(deadline, result.adjustment)
    submitted = in_zone(result.submitted_at.replace(microsecond=0), deadline.timezone)
    moment = submitted.timestamp() - 60 * deadline.policy.grace_minutes
    at_least = max(0, int((moment - due.timestamp()) // DAY.total_seconds()))
    return next(days for days in count(at_least) if moment <= (due + days * DAY).timestamp())
