"""One function's answers to all its checks, and what they add up to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.judge.answers import Answer
from autograder.judge.compare import equal
from autograder.judge.plan import Call, Exercise, Mistake, Test
from autograder.worker.protocol import Defined

Ask = Callable[[list[tuple[str, bytes]]], list[Answer]]


@dataclass
class Evidence:
    exercise: Exercise
    defined: Defined
    answers: dict[Call, Answer]  # public calls first
    ask: Ask  # for follow-up questions, whose answers are never shown
    sealed: bool = False  # the worker held reference code, so nothing that it said may be shown

    @cached_property
    def wrong(self) -> dict[Call, list[str]]:
        verdicts = {call: call.wrong_parts(answer) for call, answer in self.answers.items()}
        return {call: parts for call, parts in verdicts.items() if parts}

    @property
    def changed_input(self) -> bool:
        return any(
            set(answer.changed) - set(call.expected.changed)
            for call, answer in self.answers.items()
        )

    @property
    def is_loose(self) -> bool:
        """Whether it returns, say, a list or a column where the reference returns a vector."""
        pairs = self.answers.items()
        return any(answer.reply.form != call.expected.reply.form for call, answer in pairs)

    @property
    def example(self) -> Call | None:
        """The first public call that failed."""
        return next((call for call in self.exercise.public if call in self.wrong), None)

    @property
    def shown(self) -> Answer | None:
        """The only answer that feedback may quote."""
        return self.answers[self.example] if self.example and not self.sealed else None

    @cached_property
    def known_mistake(self) -> Mistake | None:
        calls = [*self.wrong, *(call for call in self.answers if call not in self.wrong)]
        matches = [
            mistake
            for mistake in self.exercise.mistakes
            if all(call.alike(self.answers[call], mistake.answer(call)) for call in calls)
        ]
        return matches[0] if len(matches) == 1 else None

    def earned(self) -> float:
        """A test's points if it was passed, and up to half of them if only some parts were right.

        Nothing counts until the function has shown that it computes.
        """
        tests, points = self.exercise.tests, 0.0
        computes = not any(test.seeded for test in tests)
        for test in tests:
            parts = {part for call in test.calls for part in call.parts}
            right = parts.difference(*(self.wrong.get(call, ()) for call in test.calls))
            computes = computes or any(self._is_telling(test, part) for part in right)
            if right:
                points += test.points * (1 if right == parts else len(right) / (len(parts) - 1) / 2)
        return points if computes or self.known_mistake else 0

    def _is_telling(self, test: Test, part: str) -> bool:
        """Whether neither a constant nor a memorised answer could have got this part right."""

        def fits_all(guess: Any) -> bool:
            return all(equal(guess, call.parts.get(part)) for call in test.calls)

        fixed = [call for other in self.exercise.tests if not other.seeded for call in other.calls]
        guesses = (call.parts.get(part) for call in [*self.exercise.public, *fixed])
        return test.seeded and not any(map(fits_all, guesses))
