from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from records import config, record

from autograder.gradebook.record import Adjustment, Result
from autograder.gradebook.settle import resettle, settle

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
    result = settle(
        record(submitted_at=submitted), config(due), Adjustment(extension_days=extension)
    )
    assert (result.days_late, result.score) == (days, max(10 - days, 0))


def test_grace_and_cap():
    course = config(SPRING, grace_minutes=15, percent_per_day=20, max_percent=50)
    times = [datetime(2027, 3, 14, 0, 14), datetime(2027, 3, 14, 0, 15), AUTUMN]
    assert [settle(record(fit=3, submitted_at=t), course, None).score for t in times] == [8, 6.4, 4]


@pytest.mark.parametrize(
    ("course", "adjustment", "score", "flagged"),
    [
        (config(SPRING), None, 9, True),
        (config(SPRING), Adjustment(extension_days=1), 10, False),
        (config(SPRING), Adjustment(total=7), 7, False),
        (config(SPRING, percent_per_day=0), None, 10, False),
        (config(), None, 10, False),
    ],
)
def test_a_late_marker_is_one_day_and_flagged_if_it_costs(course, adjustment, score, flagged):
    result = settle(record(marked_late=True), course, adjustment)
    assert (result.score, bool(result.flags)) == (score, flagged)


def test_a_fault_has_no_score_until_staff_give_one():
    adjustments = [None, Adjustment({"fit": 1}), Adjustment({"cost": 1}), Adjustment(total=0)]
    assert [settle(record(cost=None), config(), a).score for a in adjustments] == [None, None, 6, 0]


marks = st.floats(0, 5)
adjustments = st.none() | st.builds(
    Adjustment,
    st.dictionaries(st.sampled_from(["cost", "fit"]), marks),
    st.none() | marks,
    st.integers(0, 5),
)
courses = st.builds(config, st.sampled_from([None, SPRING, AUTUMN, datetime(2027, 3, 14, 2, 30)]))
records = st.builds(
    record,
    cost=st.none() | marks,
    marked_late=st.booleans(),
    submitted_at=st.none() | st.datetimes(datetime(2027, 3, 10), datetime(2027, 3, 20)),
)


@settings(derandomize=True, deadline=None, database=None)
@given(records, courses, adjustments, courses, adjustments)
def test_only_the_last_settling_counts(judged, old_course, old, course, adjustment):
    saved = msgspec.json.encode(settle(judged, old_course, old))
    result = settle(msgspec.json.decode(saved, type=Result), course, adjustment)
    assert result == settle(judged, course, adjustment) == resettle(result)
