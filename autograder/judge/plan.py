"""What the graders asked for: the calls, their points, and what right and wrong answers hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.course.fixtures import View
from autograder.judge.answers import Answer
from autograder.judge.compare import equal
from autograder.worker.values import Table, decoder, unpack

MAX_REMEMBERED = 64
_ORDINALS = ["first", "second", "third", "fourth"]


@dataclass(eq=False)
class Call:
    packed: bytes
    expected: Answer
    view: View | None = None
    # A class's right answers come in few roundings, so each needs comparing only once.
    _right: set[bytes] = field(default_factory=set, init=False)

    @cached_property
    def arguments(self) -> list[Any]:
        return list(unpack(decoder.decode(self.packed)))

    @cached_property
    def parts(self) -> dict[str, Any]:
        """What earns marks separately: a tuple's items, a view's keys, or else the whole value."""
        value = self.expected.value
        if self.view:
            return self.view(value, *self.arguments)
        if isinstance(value, tuple) and 0 < len(value) <= len(_ORDINALS):
            return {f"{nth} value": item for nth, item in zip(_ORDINALS, value, strict=False)}
        return {"result": value}

    def parts_of(self, answer: Answer) -> dict[str, Any] | None:
        """The answer cut in the same way; None if it is not that kind of thing."""
        value = answer.value
        if answer.raised or self._is_outsized(answer):
            return None
        if self.view:
            same_kind = type(value) is type(self.expected.value)
            return self.view(value, *self.arguments) if same_kind else None
        if "result" in self.parts:
            return {"result": value}
        is_sequence = isinstance(value, tuple | list) or np.ndim(value) > 0
        if is_sequence and len(value) == len(self.parts):
            return dict(zip(self.parts, value, strict=True))
        return None

    def wrong_parts(self, answer: Answer) -> list[str]:
        if answer.signature == self.expected.data or answer.signature in self._right:
            return []
        if (given := self.parts_of(answer)) is None:
            return list(self.parts)
        wrong = [name for name, part in self.parts.items() if not equal(given.get(name), part)]
        is_small = len(answer.data) <= 2 * len(self.expected.data) + 100
        if not wrong and is_small and len(self._right) < MAX_REMEMBERED:
            self._right.add(answer.data)
        return wrong

    def alike(self, one: Answer, other: Answer) -> bool:
        if one.signature == other.signature:
            return True
        if any(each.raised or self._is_outsized(each) for each in (one, other)):
            return False
        if isinstance(self.expected.value, Table) and type(one.value) is not type(other.value):
            return False
        mine, theirs = self.parts_of(one), self.parts_of(other)
        if mine is None or theirs is None:
            return equal(one.value, other.value, nan_matches=True)
        return equal(mine, theirs, nan_matches=True)

    def _is_outsized(self, answer: Answer) -> bool:
        """No right style or known mistake is this large, and comparing it would stall the judge."""
        return len(answer.data) > 50 * len(self.expected.data) + 2**15


@dataclass
class Test:
    points: float
    seeded: bool
    calls: list[Call]


@dataclass
class Mistake:
    id: str
    explanation: str
    contract: bool
    answer: Callable[[Call], Answer]


@dataclass
class Exercise:
    name: str
    parameters: list[str] = field(default_factory=list)
    public: list[Call] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    fault: str | None = None

    @property
    def points(self) -> float:
        return sum(test.points for test in self.tests)

    @cached_property
    def hidden(self) -> list[Call]:
        return [call for test in self.tests for call in test.calls]
