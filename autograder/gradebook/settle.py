"""From the judge's marks to the final score: adjustments first, then the late policy."""

from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from autograder.course.config import Config
from autograder.gradebook.record import Adjustment, Deadline, Result

DAY = timedelta(days=1)
LATE_WITHOUT_TIME = (
    "Marked late with no time given, so counted as one day late. "
    "To change that, set an extension or the final score in the adjustments sheet."
)


def settle(result: Result, config: Config, adjustment: Adjustment | None) -> Result:
    """The result under this course and adjustment, whatever it was settled under before."""
    lesson = config.lessons[result.lesson]
    deadline = None
    if lesson.due:
        due = in_zone(lesson.due, config.timezone).astimezone(UTC)
        deadline = Deadline(due, config.timezone, config.late)
    return resettle(replace(result, title=lesson.title, deadline=deadline, adjustment=adjustment))


def resettle(result: Result) -> Result:
    """Work the score out again from what the record holds."""
    adjustment = result.adjustment or Adjustment()
    judged = {name: verdict.score for name, verdict in result.exercises.items()} | result.judged
    scores = judged | adjustment.scores
    marks = [scores[name] for name in result.exercises]
    days = _days_late(result)

    score, penalty = adjustment.total, 0.0
    if score is None and marks and None not in marks:
        earned = sum(mark or 0.0 for mark in marks)
        if result.deadline:
            policy = result.deadline.policy
            penalty = round(
                earned * min(days * policy.percent_per_day, policy.max_percent) / 100, 6
            )
        score = abs(round(earned - penalty, 6))  # never -0.0

    flags = [flag for flag in result.flags if flag != LATE_WITHOUT_TIME]
    if penalty and not result.submitted_at:
        flags.append(LATE_WITHOUT_TIME)
    return replace(
        result,
        exercises={name: replace(v, score=scores[name]) for name, v in result.exercises.items()},
        judged={name: judged[name] for name in result.exercises if name in adjustment.scores},
        score=score,
        days_late=days,
        penalty=penalty,
        flags=flags,
    )


def in_zone(moment: datetime, timezone: str) -> datetime:
    zone = ZoneInfo(timezone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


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
