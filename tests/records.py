"""Result records made directly, for tests of what happens to them after judging."""

from autograder.course.config import Config, LatePolicy, Lesson
from autograder.diagnosis.verdict import Verdict
from autograder.gradebook.record import Result
from autograder.gradebook.settle import settle
from autograder.gradebook.store import Store


def config(due=None, timezone="America/New_York", **late):
    return Config({"lab": Lesson("Price a house", due)}, timezone=timezone, late=LatePolicy(**late))


def verdict(score, **fields):
    outcome = {None: "grader_fault", 5: "passed"}.get(score, "wrong")
    return Verdict(**{"score": score, "max_score": 5, "outcome": outcome} | fields)


def record(student="student01", cost=5, fit=5, **fields):
    """Two exercises of five points, each given as a score or a whole verdict."""
    marks = {"cost": cost, "fit": fit}
    exercises = {name: m if isinstance(m, Verdict) else verdict(m) for name, m in marks.items()}
    return Result(student=student, lesson="lab", max_score=10, exercises=exercises, **fields)


def stored(out, records, due=None, unclaimed=()):
    store = Store(out, "lab")
    store.claim()
    results = [settle(each, config(due), each.adjustment) for each in records]
    for result in results:
        store.save(result)
    store.save_class(results, list(unclaimed))
    return store
