"""Puts a session's functions through their checks."""

from autograder.judge.answers import Answer
from autograder.judge.evidence import Evidence
from autograder.judge.marks import is_unstarted, plain_verdict
from autograder.judge.plan import Call, Exercise
from autograder.judge.session import Session
from autograder.judge.verdict import Verdict
from autograder.worker.protocol import Loaded


def gather(session: Session, loaded: Loaded, exercises: list[Exercise]) -> dict[str, Evidence]:
    """Evidence on each function that is there.

    No hidden input is sent until every public answer is in, so those cannot echo one.
    """
    sealed = bool(session.load.stand_ins)
    found = {
        exercise.name: Evidence(exercise, defined, {}, session.ask, sealed)
        for exercise in exercises
        if (defined := loaded.functions.get(exercise.name))
    }

    def ask(calls: list[tuple[str, Call]], listen: bool) -> None:
        answers: list[Answer] = session.ask([(name, call.packed) for name, call in calls], listen)
        for (name, call), answer in zip(calls, answers, strict=True):
            found[name].answers[call] = answer

    live = {name: seen for name, seen in found.items() if not seen.defined.broken}
    ask([(name, c) for name, seen in live.items() for c in seen.exercise.public], not sealed)
    live = {name: seen for name, seen in live.items() if not is_unstarted(seen)}
    ask([(name, c) for name, seen in live.items() for c in seen.exercise.hidden], False)
    return found


def missing_verdict(exercise: Exercise) -> Verdict:
    text = f"There is no function called {exercise.name}. Check its spelling and its indentation."
    return plain_verdict(exercise, "missing", text)
