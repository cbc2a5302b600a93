from datetime import UTC, datetime

import pytest
from records import policy, record, settled

from autograder.flags import Flag
from autograder.gradebook.record import Adjustment

SPRING = datetime(2027, 3, 13, 23, 59)  # New York's next day has 23 hours
AUTUMN = datetime(2027, 11, 6, 23, 59)  # and this one's has 25


@pytest.mark.parametrize(
    ("due", "submitted", "extension", "days"),
    [
        (SPRING, SPRING, 0, 0),
        (SPRING, datetime(2027, 3, 13, 23, 59, 1), 0, 1),
        (SPRING, datetime(2027, 3, 14, 4, 59, tzinfo=UTC), 0, 0),
        (SPRING, datetime(2027, 3, 15, 0, 30), 0, 2),
        (SPRING, datetime(2027, 3, 15, 0, 30), 1, 1),
        (AUTUMN, datetime(2027, 11, 7, 23, 30), 0, 1),
        (AUTUMN, datetime(2027, 11, 7, 23, 30), 1, 0),
        (AUTUMN, datetime(2028, 1, 1), 0, 56),
        (None, AUTUMN, 0, 0),
    ],
)
def test_lateness_counts_calendar_days_in_the_zone(due, submitted, extension, days):
    result = settled(
        record(submitted_at=submitted), policy(due), Adjustment(extension_days=extension)
    )
    assert (result.days_late, result.score) == (days, max(10 - days, 0))


def test_grace_and_cap():
    course = policy(SPRING, grace_minutes=15, percent_per_day=20, max_percent=50)
    times = [datetime(2027, 3, 14, 0, 14), datetime(2027, 3, 14, 0, 15), AUTUMN]
    assert [settled(record(fit=3, submitted_at=t), course, None).score for t in times] == [
        8,
        6.4,
        4,
    ]


@pytest.mark.parametrize(
    ("course", "adjustment", "score", "flagged"),
    [
        (policy(SPRING), None, 9, True),
        (policy(SPRING), Adjustment(extension_days=1), 10, False),
        (policy(SPRING), Adjustment(total=7), 7, False),
        (policy(SPRING, percent_per_day=0), None, 10, False),
        (policy(), None, 10, False),
    ],
)
def test_a_late_marker_is_one_day_and_flagged_if_it_costs(course, adjustment, score, flagged):
    result = settled(record(marked_late=True), course, adjustment)
    assert (result.score, bool(result.flags)) == (score, flagged)


def test_a_fault_has_no_score_until_staff_give_one():
    adjustments = [None, Adjustment({"fit": 1}), Adjustment({"cost": 1}), Adjustment(total=0)]
    assert [settled(record(cost=None), policy(), a).score for a in adjustments] == [
        None,
        None,
        6,
        0,
    ]


def test_a_bonus_comes_after_the_penalty():
    late = record(marked_late=True)
    assert settled(late, policy(SPRING), Adjustment(bonuses={"": 2, "fit": 1})).score == 12


@pytest.mark.parametrize(
    ("flag", "adjustment", "is_settled"),
    [
        (Flag("machine", "It needs SciPy.", "fit"), Adjustment({"fit": 4}), True),
        (Flag("machine", "It needs SciPy.", "fit"), Adjustment({"cost": 4}), False),
        (Flag("blocked", "A socket."), Adjustment(settled=["blocked"]), True),
        (Flag("blocked", "A socket."), Adjustment(settled=["late"], comments=["Hm"]), False),
        (Flag("identity", "Whose?"), Adjustment(total=3), False),
        (Flag("attempt", "Two."), Adjustment(attempt=1), True),
    ],
)
def test_what_settles_a_flag(flag, adjustment, is_settled):
    assert bool(settled(record(concerns=[flag]), policy(), adjustment).flags) != is_settled
