"""Right mathematics with a broken contract: found by asking again on the function's own terms."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from autograder.judge.answers import Answer
from autograder.judge.compare import as_numbers, equal
from autograder.judge.evidence import Evidence
from autograder.judge.plan import Call, Mistake
from autograder.worker.protocol import encode
from autograder.worker.values import pack

MAX_VECTORS = 4

SLIPS = {
    "column_vectors_only": "Your function is right only when its 1-D arguments are turned into "
    "columns. It is given shape (m,), not (m, 1): check each reshape, transpose and index.",
    "changed_input": "Your function overwrites an argument, so the caller's data changes. "
    "Operators such as -= and assignments such as a[i] = ... work in place: use a copy.",
    "integer_input": "Your function is right on floats but not on integers. An integer array "
    "cannot hold fractions or very large values: convert to float first.",
    "wrong_order": "Your values are right, but not in the order that the docstring gives.",
}


class Terms(NamedTuple):
    floats: bool = False
    columns: tuple[int, ...] = ()

    def arguments(self, call: Call) -> bytes:
        def adapt(position: int, value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value
            value = value.astype(float) if self.floats else value
            return value[:, None] if position in self.columns and value.ndim == 1 else value

        return encode(pack([adapt(*argument) for argument in enumerate(call.arguments)]))


class Findings(NamedTuple):
    slips: list[str]  # together they explain every failure; none if the mathematics is wrong too
    mistake: Mistake | None = None  # a known one, perhaps hidden behind a slip


def investigate(evidence: Evidence) -> Findings:
    mistake = evidence.known_mistake if evidence.wrong else None
    for terms, attempt in _attempts(evidence):
        reordered = bool(attempt.wrong) and _is_reordered(attempt.answers)
        if reordered or not attempt.wrong:
            found = [terms.columns, attempt.changed_input, terms.floats, reordered]
            slips = [slip for slip, present in zip(SLIPS, found, strict=True) if present]
            return Findings(slips, evidence.known_mistake if evidence.wrong else None)
        mistake = mistake or attempt.known_mistake
    return Findings([], mistake)


def _attempts(evidence: Evidence) -> Iterator[tuple[Terms, Evidence]]:
    """The answers as given, then on other terms, where one failed call shows promise."""
    yield Terms(), evidence
    exercise, calls = evidence.exercise, list(evidence.answers)
    probe = next(iter(evidence.wrong))
    options = _options(probe, calls)

    def answers(asked: list[tuple[Terms, Call]]) -> list[Answer]:
        """Only calls that the terms really change are asked again."""
        packed = [(call, terms.arguments(call)) for terms, call in asked]
        new = iter(evidence.ask([(exercise.name, data) for c, data in packed if data != c.packed]))
        return [evidence.answers[c] if data == c.packed else next(new) for c, data in packed]

    for terms, answer in zip(options, answers([(t, probe) for t in options]), strict=True):
        # Turning only some of the vectors into columns would itself cause a broadcast mistake.
        is_whole = terms.columns in ((), options[-1].columns)
        may_match = is_whole and not (evidence.known_mistake or answer.raised)
        if (
            not probe.wrong_parts(answer)
            or _is_reordered({probe: answer})
            or (may_match and any(probe.alike(answer, m.answer(probe)) for m in exercise.mistakes))
        ):
            again = answers([(terms, call) for call in calls])
            yield terms, replace(evidence, answers=dict(zip(calls, again, strict=True)))


def _options(probe: Call, calls: list[Call]) -> list[Terms]:
    def arrays(call: Call) -> dict[int, Any]:
        return {n: value for n, value in enumerate(call.arguments) if isinstance(value, np.ndarray)}

    vectors = [n for n, array in arrays(probe).items() if array.ndim == 1][:MAX_VECTORS]
    integers = any(array.dtype.kind == "i" for call in calls for array in arrays(call).values())
    return [
        Terms(floats, columns)
        for count in range(len(vectors) + 1)
        for columns in itertools.combinations(vectors, count)
        for floats in (False, True)[: 1 + integers]
        if floats or columns
    ]


def _is_reordered(answers: dict[Call, Answer]) -> bool:
    """Whether one rearrangement, of a tuple's items or a matrix's columns, makes all right."""
    pairs = [(call.parts_of(answer), call.parts) for call, answer in answers.items()]
    if any(call.view for call in answers) or any(given is None for given, _ in pairs):
        return False
    rearrangements: list[Callable[[list[Any]], list[Any]]] = [
        lambda parts, order=order: [parts[n] for n in order]  # type: ignore[misc]
        for order in itertools.islice(itertools.permutations(range(len(pairs[0][1]))), 1, None)
        if len({len(parts) for _, parts in pairs}) == 1
    ]
    rearrangements.append(lambda parts: [_reverse_columns(part) for part in parts])
    return any(
        all(
            all(map(equal, rearrange(list(given.values())), expected.values()))
            for given, expected in pairs
            if given
        )
        for rearrange in rearrangements
    )


def _reverse_columns(part: Any) -> Any:
    numbers = as_numbers(part)
    return numbers[:, ::-1] if numbers is not None and numbers.ndim == 2 else part
