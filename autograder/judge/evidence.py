"""One function's answers to all its checks, and what they add up to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.course.answers import STOPS, Answer
from autograder.course.plan import Call, Exercise, Mistake, Test
from autograder.judge.bench import Bench
from autograder.judge.conversation import Conversation
from autograder.source.draft import Draft, draft_of
from autograder.source.outline import Statement
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules
from autograder.values.compare import as_numbers, close, equal
from autograder.values.figures import Figure
from autograder.worker.protocol import Defined, Loaded, Made, Probe, Raised, Try

Ask = Callable[[list[tuple[str, bytes]]], list[Answer]]


@dataclass
class Evidence:
    exercise: Exercise
    defined: Defined | None  # None if there is no such function
    answers: dict[Call, Answer]  # public calls first
    ask: Ask  # for follow-up questions, whose answers are never shown
    request: Callable[[Probe | Try], Answer] | None = None
    modules: Modules = field(default_factory=dict)
    is_stub: bool = False
    sealed: bool = False  # the worker held reference code, so nothing that it said may be shown
    draft: Draft = ()  # once it has failed
    made: list[Made] = field(default_factory=list)  # by the draft's lines, on the example

    @property
    def bench(self) -> Bench | None:
        return Bench(self.exercise.name, self.request) if self.request else None

    @property
    def definitions(self) -> set[str]:
        """The names that the files import, or define as functions."""
        statements = (
            each for source in self.modules.values() for each in source.outline.statements
        )
        return {name for each in statements if each.function or each.imports for name in each.binds}

    @property
    def broken(self) -> Raised | None:
        return self.defined.broken if self.defined else None

    @property
    def errors(self) -> list[Raised]:
        return [error for answer in self.answers.values() if (error := answer.raised)]

    @property
    def stop(self) -> str | None:
        """Why the judge ended its worker, if it did."""
        return next((error.kind for error in self.errors if error.kind in STOPS), None)

    def statements(self) -> list[Statement]:
        """The one that defines the function, and those after it."""
        place = self.defined and self.defined.place
        if not place or place[0] not in self.modules:
            return []
        outline = self.modules[place[0]].outline
        index = outline.index_at(place[1])
        return [] if index is None else outline.statements[index:]

    @cached_property
    def variables_read(self) -> dict[str, bool]:
        """The top-level variables that the example reads, and whether each holds data."""
        call = self.example or next(iter(self.wrong), None)
        if not (self.request and call):
            return {}
        read = self.request(Probe(self.exercise.name, Raw(call.packed))).value
        return read if isinstance(read, dict) and all(isinstance(n, str) for n in read) else {}

    @cached_property
    def wrong(self) -> dict[Call, list[str]]:
        verdicts = {call: call.wrong_parts(answer) for call, answer in self.answers.items()}
        return {call: parts for call, parts in verdicts.items() if parts}

    @property
    def changed_input(self) -> bool:
        allowed = self.exercise.may_change
        return any(set(answer.changed) - allowed for answer in self.answers.values())

    @property
    def is_loose(self) -> bool:
        """Whether it returns, say, a list or a column where the reference returns a vector."""
        pairs = self.answers.items()
        return any(answer.reply.form != call.expected.reply.form for call, answer in pairs)

    @property
    def failing(self) -> list[Call]:
        """The calls that it gets wrong, or whose arguments it overwrites."""
        allowed = self.exercise.may_change
        return [
            c
            for c, answer in self.answers.items()
            if c in self.wrong or set(answer.changed) - allowed
        ]

    @property
    def example(self) -> Call | None:
        """The first public call that failed."""
        return next((call for call in self.exercise.public if call in self.wrong), None)

    @property
    def passes_visibly(self) -> bool:
        """Whether the student's own self-check should have passed it."""
        public = [self.answers.get(call) for call in self.exercise.public]
        is_tidy = all(a and set(a.changed) <= self.exercise.may_change for a in public)
        return bool(self.answers) and is_tidy and not self.example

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

        A tuple's items get the half whatever their number, as one small slip may spoil several.
        Nothing counts until the function has shown that it computes.
        """
        tests, points = self.exercise.tests, 0.0
        seeded = [call for test in tests if test.seeded for call in test.calls]
        computes = not seeded or any(c not in self.wrong and c.is_unguessable for c in seeded)
        for test in tests:
            parts = {part for call in test.calls for part in call.parts}
            right = parts.difference(*(self.wrong.get(call, ()) for call in test.calls))
            computes = computes or any(self._is_telling(test, part) for part in right)
            if right == parts:
                points += test.points
            elif right:
                is_viewed = any(call.view for call in test.calls)
                points += test.points / 2 * (len(right) / (len(parts) - 1) if is_viewed else 1)
        return points if computes else 0

    def _is_telling(self, test: Test, part: str) -> bool:
        """Whether neither a constant nor a memorised answer could have got this part right."""

        def fits_all(guess: Any) -> bool:
            return all(equal(guess, call.parts.get(part)) for call in test.calls)

        fixed = [call for other in self.exercise.tests if not other.seeded for call in other.calls]
        guesses = (call.parts.get(part) for call in [*self.exercise.public, *fixed])
        numbers = [as_numbers(call.parts.get(part)) for call in test.calls]
        is_nought = all(n is not None and close(np.zeros_like(n), n) for n in numbers)
        return test.seeded and not is_nought and not any(map(fits_all, guesses))


def gather(
    conversation: Conversation,
    loaded: Loaded,
    exercises: list[Exercise],
    modules: Modules,
    syllabus: Syllabus,
) -> list[Evidence]:
    """Puts the functions through their checks.

    No hidden input is sent until every public answer is in, so those cannot echo one.
    """
    sealed = bool(conversation.load.stand_ins)

    def ask(calls: list[tuple[Evidence, Call]], listen: bool) -> None:
        answers = conversation.ask([(e.exercise.name, call.packed) for e, call in calls], listen)
        for (evidence, call), answer in zip(calls, answers, strict=True):
            evidence.answers[call] = answer

    found = []
    for exercise in exercises:
        defined = loaded.functions.get(exercise.name)
        evidence = Evidence(
            exercise, defined, {}, conversation.ask, conversation.request, modules, sealed=sealed
        )
        evidence.is_stub = any(map(syllabus.is_stub, evidence.statements()[:1]))
        found.append(evidence)
    live = [e for e in found if e.defined and not e.broken and not e.is_stub]
    ask([(e, call) for e in live for call in e.exercise.public], not sealed)
    for evidence in live if not sealed else ():
        _watch_example(evidence, syllabus)
    ask([(e, call) for e in live for call in e.exercise.hidden], False)
    for evidence in live:
        if evidence.failing and not evidence.draft:
            evidence.draft = _draft(evidence, syllabus)
    return found


def _watch_example(evidence: Evidence, syllabus: Syllabus) -> None:
    answers = evidence.answers
    call = next((call for call in answers if call.wrong_parts(answers[call])), None)
    if call and not evidence.stop and not isinstance(call.expected.value, Figure):
        evidence.draft = _draft(evidence, syllabus)
        if evidence.draft and evidence.bench:
            for trial in evidence.bench.run([evidence.draft], [call], "values"):
                evidence.made = trial.made


def _draft(evidence: Evidence, syllabus: Syllabus) -> Draft:
    """None of a function that is not written out in the lesson's own file."""
    place = evidence.defined and evidence.defined.place
    for statement in evidence.statements()[:1]:
        if place and place[0] == syllabus.lesson and statement.function == evidence.exercise.name:
            return draft_of(evidence.modules[place[0]], statement, syllabus.taught)
    return ()
