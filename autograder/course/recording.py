"""What the reference and the known mistakes answer on the visible checks: values, and no code."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.course.answers import Answer
from autograder.course.fixtures import Asked
from autograder.course.plan import Call, Exercise, Mistake
from autograder.course.right_solutions import Milestones
from autograder.course.scenarios import Scenario
from autograder.errors import Unusable
from autograder.source.syllabus import Syllabus
from autograder.values.codec import from_bytes
from autograder.values.compare import Tolerance, equal
from autograder.worker.protocol import Reply


class RecordedMistake(Struct):
    id: str
    explanation: str
    contract: bool
    replies: list[Reply]


class RecordedExercise(Struct):
    parameters: list[str]
    calls: list[tuple[bytes, Reply]]
    mistakes: list[RecordedMistake]
    may_change: list[int] = []
    names: tuple[str, ...] = ()
    milestones: list[tuple[list[int], list[int]]] = []  # for each call
    terms: list[tuple[tuple[str, ...], Tolerance | None]] = []  # what it must raise; how closely
    forbid: tuple[str, ...] = ()
    manual: bool = False


class Recording(Struct):
    taught: dict[str, list[str]]
    exercises: dict[str, RecordedExercise]
    starters: list[str] = []
    variables: list[str] = []

    @property
    def syllabus(self) -> Syllabus:
        return Syllabus(list(self.taught)[-1], self.taught, self.starters, self.variables)

    @classmethod
    def of(cls, syllabus: Syllabus, exercises: list[Exercise]) -> "Recording":
        def record(exercise: Exercise) -> RecordedExercise:
            calls = exercise.public
            mistakes = [
                RecordedMistake(m.id, m.explanation, m.contract, [m.answer(c).reply for c in calls])
                for m in exercise.mistakes
                if calls  # or its words could give away the answer to a question
            ]
            replies = [(call.packed, call.expected.reply) for call in calls]
            passed = map(exercise.milestones, calls)
            milestones = [(sorted(exact), sorted(directions)) for exact, directions in passed]
            names = next((call.names for call in calls if call.names), ())
            return RecordedExercise(
                exercise.parameters,
                replies,
                mistakes,
                sorted(exercise.may_change),
                names,
                milestones,
                [(call.raises, call.tolerance) for call in calls],
                exercise.shared_forbid,
                exercise.manual,
            )

        recorded = {exercise.name: record(exercise) for exercise in exercises}
        return cls(syllabus.exercises, recorded, syllabus.starters, syllabus.variables)

    @classmethod
    def read(cls, path: Path) -> "Recording":
        try:
            return msgspec.msgpack.decode(path.read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            raise Unusable(f"{path} is missing or damaged. Copy it from a fresh handout.") from None

    def expected(self, name: str, packed: bytes) -> Answer:
        return self.exercise(name, [Asked(packed, None)]).public[0].expected

    def exercise(
        self, name: str, asked: list[Asked] | None = None, scenarios: Sequence[Scenario] = ()
    ) -> Exercise:
        """The exercise with the calls that a visible test asked for, or else with all of them."""
        recorded = self.exercises[name]
        known = [
            Call(packed, Answer(reply), forbid=recorded.forbid) for packed, reply in recorded.calls
        ]
        for call, prints in zip(known, recorded.milestones, strict=False):
            call.names, call.milestones = recorded.names, Milestones(*map(frozenset, prints))
        for call, terms in zip(known, recorded.terms, strict=False):
            call.raises, call.tolerance = terms
        positions: dict[Call, int] = {}
        for packed, view, _ in asked or [Asked(c.packed, None) for c in known if not scenarios]:
            position = _position(packed, known)
            if position is None:
                raise Unusable(
                    f"A check of {name} has been edited, so its expected result is not known. "
                    "Copy the checks folder from a fresh handout."
                )
            positions[replace(known[position], packed=packed, view=view)] = position
        for scenario in scenarios:
            scenario.forbid = tuple({*scenario.forbid, *recorded.forbid})

        def replay(mistake: RecordedMistake) -> Mistake:
            answers = {call: Answer(mistake.replies[n]) for call, n in positions.items()}
            return Mistake(mistake.id, mistake.explanation, mistake.contract, answers.__getitem__)

        mistakes = [replay(mistake) for mistake in recorded.mistakes]
        may_change = set(recorded.may_change).union(*(call.expected.changed for call in known))
        exercise = Exercise(name, recorded.parameters, list(positions), [], mistakes, may_change)
        exercise.scenarios, exercise.manual = list(scenarios), recorded.manual
        return exercise


def _position(packed: bytes, known: list[Call]) -> int | None:
    """The last digits of a computed argument differ between machines."""
    given = tuple(from_bytes(packed))
    same = (n for n, call in enumerate(known) if call.packed == packed)
    similar = (n for n, call in enumerate(known) if equal(given, tuple(call.arguments)))
    return next(itertools.chain(same, similar), None)
