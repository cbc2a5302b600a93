"""Results made directly, for tests of what happens to marks after judging."""

from msgspec.structs import replace

from autograder.course.config import Config, LatePolicy, Lesson
from autograder.diagnosis.verdict import Verdict
from autograder.gradebook.attempts import Attempt, Identity, Marks
from autograder.gradebook.book import Gradebook
from autograder.gradebook.policy import Policy
from autograder.gradebook.record import Result
from autograder.gradebook.settle import settle
from autograder.gradebook.store import Store
from autograder.intake.submission import Submission
from autograder.reports import publish


def policy(due=None, timezone="America/New_York", **late):
    made = Policy(lesson="lab", points={"cost": 5, "fit": 5})
    lessons = {"lab": Lesson("Price a house", due), "other_lab": Lesson()}
    made.follow(Config(lessons, timezone=timezone, late=LatePolicy(**late)))
    return made


def verdict(score, **fields):
    outcome = {None: "grader_fault", 5: "passed"}.get(score, "wrong")
    return Verdict(**{"score": score, "max_score": 5, "outcome": outcome} | fields)


def record(student="student01", cost=5, fit=5, **fields):
    """Two exercises of five points, each given as a score or a whole verdict."""
    marks = {"cost": cost, "fit": fit}
    exercises = {name: m if isinstance(m, Verdict) else verdict(m) for name, m in marks.items()}
    return Result(student=student, lesson="lab", max_score=10, exercises=exercises, **fields)


def settled(result, under, adjustment=None):
    return settle(replace(result, deadline=under.deadline, adjustment=adjustment))


def stored(out, records, due=None, notices=()):
    store, attempts = Store(out, "lab"), []
    with store.held():
        for each in records:
            who = each.identity or Identity((each.student,), each.name)
            attempts.append(attempt := Attempt(who=who, arrival=1, origin=each.origin))
            store.add(attempt, Submission([{source.name: source for source in each.sources}]))
            fields = {name: getattr(each, name) for name in ("exercises", "problem", "notes")}
            store.add_marks(attempt, Marks(course_digest="", flags=each.concerns, **fields))
        store.keep(policy(due))
        book = Gradebook(store, policy(due), attempts)
        results = [book.stored_result(student) for student in book.students.values()]
        for result in results:
            publish.save_student(store, book.with_code(result))
        publish.save_class(store, results, list(notices))
    return store
