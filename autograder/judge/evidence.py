"""One function's answers to all its checks, and what they add up to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.course.answers import STOPS, Answer
from autograder.course.plan import Call, Exercise, Mistake, Test
from autograder.course.scenarios import Play, Scenario
from autograder.judge.bench import Bench
from autograder.judge.conversation import Conversation
from autograder.source.draft import Draft, draft_of
from autograder.source.outline import Statement
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules
from autograder.values.compare import ALIKE, as_numbers, close, equal
from autograder.values.figures import Figure
from autograder.worker.protocol import LOOPS, Defined, Loaded, Made, Place, Probe, Raised, Try

_MEDDLING = ("settrace", "_getframe", "currentframe", "autograder.worker", "os.write")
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
    plays: dict[Scenario, Play] = field(default_factory=dict)  # the visible ones first
    draft: Draft = ()  # once it has failed
    made: list[Made] = field(default_factory=list)  # by the draft's lines, on the example

    def add(self, call: Call, answer: Answer) -> None:
        self.answers[call] = answer
        vars(self).pop("wrong", None)  # it was worked out from fewer answers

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
        """Those that no test was waiting for."""
        raised = [self.answers[call].raised for call in self.wrong]
        return [
            error for error in [*raised, *(play.raised for play in self.plays.values())] if error
        ]

    @property
    def heard(self) -> list[Answer]:
        """Every answer, to calls and to the steps of tests."""
        return [*self.answers.values(), *(a for play in self.plays.values() for a in play.answers)]

    @property
    def was_run(self) -> bool:
        return bool(self.answers or self.plays)

    @property
    def failed_scenarios(self) -> list[Scenario]:
        return [scenario for scenario, play in self.plays.items() if not play.passed]

    @property
    def passes(self) -> bool:
        return not self.failing and not self.failed_scenarios

    @property
    def used(self) -> dict[str, Place | None]:
        """What it used that is forbidden, and where, if a visible check showed that."""
        exercise = self.exercise
        if not exercise.forbid:
            return {}
        seen = [(call in exercise.public, a.reply.used) for call, a in self.answers.items()]
        seen += [(each in exercise.scenarios, play.used) for each, play in self.plays.items()]
        seen.sort(key=lambda each: each[0])  # the visible ones last, so that their places stay
        found: dict[str, Place | None] = {}
        for is_visible, used in seen:
            for name in exercise.forbid:
                if place := used.get(name):
                    may_show = is_visible and not self.sealed and place[0] in self.modules
                    found[name] = place if may_show else None
        return found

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
        return any(map(self._overwrites, self.answers.values()))

    def _overwrites(self, answer: Answer) -> bool:
        """Whether it changed an argument that the reference leaves alone."""
        return not self.exercise.may_change.issuperset(answer.changed)

    @property
    def is_loose(self) -> bool:
        """Whether it returns, say, a list or a column where the reference returns a vector."""
        pairs = self.answers.items()
        return any(answer.reply.form != call.expected.reply.form for call, answer in pairs)

    @property
    def failing(self) -> list[Call]:
        """The calls that it gets wrong, or whose arguments it overwrites."""
        pairs = self.answers.items()
        return [call for call, answer in pairs if call in self.wrong or self._overwrites(answer)]

    @property
    def example(self) -> Call | None:
        """The first public call that failed."""
        return next((call for call in self.exercise.public if call in self.wrong), None)

    @property
    def passes_visibly(self) -> bool:
        """Whether the student's own self-check should have passed it."""
        public = [self.answers.get(call) for call in self.exercise.public]
        is_tidy = all(answer and not self._overwrites(answer) for answer in public)
        is_played = not set(self.failed_scenarios) & set(self.exercise.scenarios)
        return self.was_run and is_tidy and is_played and not self.example

    @property
    def shown(self) -> Answer | None:
        """The only answer that feedback may quote."""
        return self.answers[self.example] if self.example and not self.sealed else None

    @property
    def shown_play(self) -> Play | None:
        """Likewise, of the tests that assert."""
        failed = (each for each in self.failed_scenarios if each in self.exercise.scenarios)
        return None if self.sealed else next((self.plays[each] for each in failed), None)

    @cached_property
    def known_mistake(self) -> Mistake | None:
        calls = [*self.wrong, *(call for call in self.answers if call not in self.wrong)]
        scenarios = [] if self.wrong else self.failed_scenarios
        matches = [
            mistake
            for mistake in self.exercise.mistakes
            if all(call.alike(self.answers[call], mistake.answer(call)) for call in calls)
            if all(mistake.play and _same(self.plays[s], mistake.play(s)) for s in scenarios)
        ]
        return matches[0] if len(matches) == 1 else None

    def earned(self) -> float:
        """A test's points if it was passed, and up to half of them if only some parts were right.

        A tuple's items get the half whatever their number, as one small slip may spoil several.
        Nothing counts until the function has shown that it computes.
        """
        played = [test for test in self.exercise.tests if test.scenario]
        asserted = sum(t.points for t in played if t.scenario not in self.failed_scenarios)
        tests, points = [test for test in self.exercise.tests if test.calls], 0.0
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
        return asserted + (points if computes else 0)

    def _is_telling(self, test: Test, part: str) -> bool:
        """Whether neither a constant nor a memorised answer could have got this part right."""

        def fits_all(guess: Any) -> bool:
            return all(equal(guess, call.parts.get(part)) for call in test.calls)

        fixed = [call for other in self.exercise.tests if not other.seeded for call in other.calls]
        guesses = (call.parts.get(part) for call in [*self.exercise.public, *fixed])
        numbers = [as_numbers(call.parts.get(part)) for call in test.calls]
        only_raises = all(call.raises for call in test.calls)
        is_nought = all(n is not None and close(np.zeros_like(n), n) for n in numbers)
        return test.seeded and not (is_nought or only_raises) and not any(map(fits_all, guesses))


def _same(one: Play, other: Play) -> bool:
    """Whether every step of a test gave the same value."""
    pairs = zip(one.answers, other.answers, strict=False)
    return len(one.answers) == len(other.answers) and all(
        a.signature == b.signature
        or (not a.raised and not b.raised and ALIKE.equal(a.value, b.value))
        for a, b in pairs
    )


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
            evidence.add(call, answer)

    def play(scenarios: list[tuple[Evidence, Scenario]]) -> None:
        for evidence, scenario in scenarios:
            evidence.plays[scenario], _ = conversation.play(evidence.exercise.name, scenario)

    found = []
    for exercise in exercises:
        defined = loaded.functions.get(exercise.name)
        evidence = Evidence(
            exercise, defined, {}, conversation.ask, conversation.request, modules, sealed=sealed
        )
        evidence.is_stub = any(map(syllabus.is_stub, evidence.statements()[:1]))
        if exercise.name in syllabus.variables and (evidence.is_stub or not defined):
            evidence.defined = _unset(exercise.name, loaded, modules, syllabus) or defined
        found.append(evidence)
    live = [e for e in found if e.defined and not e.broken and not e.is_stub]
    for exercise in (evidence.exercise for evidence in live if evidence.exercise.forbid):
        conversation.forbidden[exercise.name] = list(exercise.forbid)
        conversation.presumed[exercise.name] = _presumed(exercise.forbid, modules)
    ask([(e, call) for e in live for call in e.exercise.public], not sealed)
    play([(e, scenario) for e in live for scenario in e.exercise.scenarios])
    if not sealed:
        for evidence in live:
            _watch_example(evidence, syllabus)
    ask([(e, call) for e in live for call in e.exercise.hidden], False)
    play([(e, scenario) for e in live for scenario in e.exercise.hidden_scenarios])
    for evidence in live:
        if not evidence.passes and not evidence.draft:
            evidence.draft = _draft(evidence, syllabus)
    return found


def _unset(name: str, loaded: Loaded, modules: Modules, syllabus: Syllabus) -> Defined | None:
    """A variable that the student does set, but in or after a statement that failed."""
    setting = [s for s in modules[syllabus.lesson].outline.binding(name) if syllabus.is_begun(s)]
    failures = [f for f in loaded.failures if f.place and f.place[0] == syllabus.lesson]
    before = [f for f in failures if setting and f.place and f.place[1] <= setting[-1].last]
    causes = [failure for failure in before if failure.kind != "NameError"] or before
    return Defined(causes[-1].place, causes[-1]) if causes else None


def _presumed(forbid: tuple[str, ...], modules: Modules) -> list[str]:
    """Code that reaches for the worker's own machinery could hide a use, so a mention counts."""
    texts = [source.text for source in modules.values()]
    if not any(word in text for word in _MEDDLING for text in texts):
        return []
    words = {name: "for|while" if name == LOOPS else name.rpartition(".")[2] for name in forbid}
    return [name for name in forbid if re.search(rf"\b({words[name]})\b", "\n".join(texts))]


def _watch_example(evidence: Evidence, syllabus: Syllabus) -> None:
    answers = evidence.answers
    call = next((call for call in answers if call.wrong_parts(answers[call])), None)
    if not call or evidence.stop or evidence.used or isinstance(call.expected.value, Figure):
        return
    evidence.draft = _draft(evidence, syllabus)
    if evidence.draft and evidence.bench:
        for trial in evidence.bench.run([evidence.draft], [call], "values"):
            evidence.made = trial.made


def _draft(evidence: Evidence, syllabus: Syllabus) -> Draft:
    """Empty unless the function is written out in the lesson's own file."""
    place = evidence.defined and evidence.defined.place
    for statement in evidence.statements()[:1]:
        if place and place[0] == syllabus.lesson and statement.function == evidence.exercise.name:
            return draft_of(evidence.modules[place[0]], statement, syllabus.taught)
    return ()
