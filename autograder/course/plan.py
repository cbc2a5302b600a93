"""What the graders asked for: the calls, their points, and what right and wrong answers hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.course.answers import Answer
from autograder.course.fixtures import View
from autograder.course.right_solutions import Milestones, RightSolutions
from autograder.course.scenarios import Play, Scenario
from autograder.values.codec import from_bytes, split
from autograder.values.compare import (
    ALIKE,
    Comparison,
    Tolerance,
    as_numbers,
    in_form_of,
    is_pandas,
    is_rearranged,
    is_same_kind,
    is_sequence,
    items_of,
)

MAX_REMEMBERED = 64
_ORDINALS = ["first", "second", "third", "fourth"]


@dataclass(eq=False)
class Call:
    packed: bytes
    expected: Answer
    view: View | None = None
    names: tuple[str, ...] = ()  # of a tuple's items
    milestones: Milestones = field(default_factory=Milestones)  # as a handout has them recorded
    raises: tuple[str, ...] = ()  # one of these types must be raised
    tolerance: Tolerance | None = None
    forbid: tuple[str, ...] = ()
    scenario: Scenario | None = None  # for the search, which takes one as a call that returns True
    # A class's right answers come in few roundings, so each needs comparing only once.
    _right: set[bytes] = field(default_factory=set, init=False)

    @cached_property
    def arguments(self) -> list[Any]:
        return list(from_bytes(self.packed))

    @cached_property
    def parts(self) -> dict[str, Any]:
        """What earns marks separately: a tuple's items, a view's keys, or else the whole value."""
        value = self.expected.value
        if self.view and not self.raises:
            return self._seen_through(self.view, value)
        if isinstance(value, tuple) and len(value) == len(self.names) > 0:
            return dict(zip(self.names, value, strict=True))
        if isinstance(value, tuple) and 0 < len(value) <= len(_ORDINALS):
            return {f"{nth} value": item for nth, item in zip(_ORDINALS, value, strict=False)}
        return {"result": value}

    @cached_property
    def is_unguessable(self) -> bool:
        """Whether its result holds a fraction that is not just one of the arguments' numbers."""
        given = [each.ravel() for each in map(as_numbers, self.arguments) if each is not None]
        results = (
            each[np.isfinite(each)]
            for each in map(as_numbers, self.parts.values())
            if each is not None
        )
        fractions = (each[abs(each - each.round()) > 1e-3] for each in results)
        return any(not np.isin(each, np.concatenate([[], *given])).all() for each in fractions)

    def parts_of(self, answer: Answer) -> dict[str, Any] | None:
        """The answer cut in the same way; None if it is not that kind of thing."""
        if self._is_outsized(answer) or answer.raised or self.raises:
            return None
        value = answer.value
        if self.view:
            return self._viewed(value, self.view)
        if "result" in self.parts:
            return {"result": value}
        if is_sequence(value) and len(value) == len(self.parts):
            return dict(zip(self.parts, items_of(value), strict=True))
        return None

    def _seen_through(self, view: View, value: Any) -> dict[str, Any]:
        positional, keywords = split(self.arguments)
        return view(value, *positional, **keywords)

    def _viewed(self, value: Any, view: View) -> dict[str, Any] | None:
        try:
            value = in_form_of(value, self.expected.value)
            return (
                self._seen_through(view, value)
                if is_same_kind(value, self.expected.value)
                else None
            )
        except Exception:  # the view works on the reference's result, so this one is at fault
            return None

    def wrong_parts(self, answer: Answer) -> list[str]:
        if self.forbid and not answer.reply.used.keys().isdisjoint(self.forbid):
            return list(self.parts)
        if self.raises:
            is_raised = answer.raised and not set(answer.raised.types).isdisjoint(self.raises)
            return [] if is_raised else list(self.parts)
        if answer.signature == self.expected.data or answer.signature in self._right:
            return []
        if (given := self.parts_of(answer)) is None:
            return list(self.parts)
        wrong = [name for name in self.parts if not self._is_right(name, given.get(name))]
        is_small = len(answer.data) <= 2 * len(self.expected.data) + 100
        if not wrong and is_small and len(self._right) < MAX_REMEMBERED:
            self._right.add(answer.data)
        return wrong

    def _is_right(self, name: str, actual: Any) -> bool:
        expected = self.parts[name]
        if not Comparison(tolerance=self.tolerance).equal(actual, expected):
            return False
        return name not in self._sorted_parts or list(actual.index) == list(expected.index)

    @cached_property
    def _sorted_parts(self) -> set[str]:
        """Labelled rows may come in any order, unless ordering them is what the reference does."""
        return {
            name
            for name, part in self.parts.items()
            if is_pandas(part) and any(is_rearranged(part, given) for given in self.arguments)
        }

    def alike(self, one: Answer, other: Answer) -> bool:
        if one.signature == other.signature:
            return True
        if any(self._is_outsized(each) or each.raised for each in (one, other)):
            return False
        if getattr(self.expected.value, "columns", None) is not None and not is_same_kind(
            one.value, other.value
        ):
            return False
        mine, theirs = self.parts_of(one), self.parts_of(other)
        if mine is None or theirs is None:
            return ALIKE.equal(one.value, other.value)
        return ALIKE.equal(mine, theirs)

    def _is_outsized(self, answer: Answer) -> bool:
        """No right style or known mistake is this large, and comparing it would stall the judge."""
        return len(answer.data) > 50 * len(self.expected.data) + 2**15


@dataclass
class Test:
    points: float
    seeded: bool
    calls: list[Call]
    scenario: Scenario | None = None


@dataclass
class Mistake:
    id: str
    explanation: str
    contract: bool
    answer: Callable[[Call], Answer]
    play: Callable[[Scenario], Play] | None = None


@dataclass(eq=False)
class Exercise:
    name: str
    parameters: list[str] = field(default_factory=list)
    public: list[Call] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    may_change: set[int] = field(default_factory=set)  # arguments that the reference ever alters
    fault: str | None = None
    scenarios: list[Scenario] = field(default_factory=list)  # the visible ones
    shared_forbid: tuple[str, ...] = ()  # what the graders forbid in every visible check
    manual: bool = False  # staff mark it
    right: RightSolutions | None = None  # only where the solutions are at hand

    def milestones(self, call: Call) -> Milestones:
        return self.right.milestones(call) if self.right else call.milestones

    @property
    def points(self) -> float:
        return sum(test.points for test in self.tests)

    @property
    def view(self) -> View | None:
        """The first, if every grader compares through one."""
        views = [call.view for test in self.tests for call in test.calls]
        return views[0] if views and all(views) else None

    @property
    def hidden_scenarios(self) -> list[Scenario]:
        return [test.scenario for test in self.tests if test.scenario]

    @property
    def forbid(self) -> tuple[str, ...]:
        """What any of its checks forbids."""
        checks: list[Call | Scenario] = [
            *self.public,
            *self.scenarios,
            *self.hidden,
            *self.hidden_scenarios,
        ]
        return tuple(sorted({name for check in checks for name in check.forbid}))

    @cached_property
    def hidden(self) -> list[Call]:
        return [call for test in self.tests for call in test.calls]
