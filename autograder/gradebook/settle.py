"""From the judge's marks to the final score: adjustments, then the late policy, then bonuses."""

from datetime import datetime, timedelta
from itertools import count

from msgspec.structs import replace

from autograder.course.zones import in_zone
from autograder.diagnosis.verdict import Verdict
from autograder.flags import Flag
from autograder.gradebook.record import Adjustment, Deadline, Result

DAY = timedelta(days=1)
LATE_WITHOUT_TIME = Flag("late", "Marked late with no time given, so counted as one day late.")
ZERO = Flag("zero", "The work was begun, and earned nothing.")
ZERO_SO_FAR = Flag("zero", "The code was begun, and earned no automatic marks.")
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
        penalty = round(score * _percent_off(result, days) / 100, 6)
    if score is not None:
        score = abs(round(score - penalty + sum(adjustment.bonuses.values()), 6))  # never -0.0

    flags = list(result.concerns)
    penalty_waits = score is None and result.written and _percent_off(result, days)
    if (penalty or penalty_waits) and not result.submitted_at:
        flags.append(LATE_WITHOUT_TIME)
    if _earned_nothing(result):
        flags.append(ZERO_SO_FAR if result.written else ZERO)
    flags = [flag for flag in dict.fromkeys(flags) if not _is_settled(flag, result, score)]
    return replace(
        result,
        exercises={name: _scored(v, scores[name], score) for name, v in result.exercises.items()},
        judged={name: judged[name] for name in judged if name in adjustment.scores},
        score=score,
        days_late=days,
        penalty=penalty,
        concerns=flags,
        flags=list(dict.fromkeys(flag.text for flag in flags)),
    )


def _earned_nothing(result: Result) -> bool:
    """Whether the work was begun, and the judge gave it no marks."""
    if not result.handed_in or result.problem or result.max_score <= 0:
        return False
    verdicts = result.automatic.values()
    is_untouched = {verdict.outcome for verdict in verdicts} - {"missing"} == {"not_started"}
    return not is_untouched and {verdict.score for verdict in verdicts} == {0}


def _percent_off(result: Result, days: int) -> float:
    if not result.deadline:
        return 0
    policy = result.deadline.policy
    return min(days * policy.percent_per_day, policy.max_percent)


def _scored(verdict: Verdict, score: float | None, final: float | None) -> Verdict:
    if verdict.outcome != "pending":
        return replace(verdict, score=score)
    if score is not None:
        said = "Staff have marked this."
    elif final is not None:
        said = "The final score that staff set covers this."
    else:
        said = "Staff have yet to mark this."
    said = said if verdict.written else f"No answer was found. {said}"
    return replace(verdict, score=score, explanation=said, feedback=said)


def _is_settled(flag: Flag, result: Result, score: float | None) -> bool:
    adjustment = result.adjustment or Adjustment()
    if score is None and flag.kind in ("fault", "damaged"):
        return False
    return (
        flag.kind in adjustment.settled
        or flag.exercise in adjustment.scores
        or (adjustment.total is not None and flag.kind not in _NOT_SETTLED_BY_A_MARK)
        or (result.is_overruled and flag.kind in _SETTLED_BY_ANY_MARK)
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
