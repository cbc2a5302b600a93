"""Right mathematics with a broken contract: found by asking again in the form that it wants."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from autograder.course.answers import Answer
from autograder.course.plan import Call, Mistake
from autograder.judge.evidence import Evidence
from autograder.values.codec import to_bytes
from autograder.values.compare import ROUGH, aligned, as_numbers, equal, is_pandas

MAX_VECTORS = 4
FINE_DECIMALS = range(3, 13)
CONTRACT_SLIPS = ("column_vectors_only", "changed_input", "integer_input", "wrong_order")
PRECISION_SLIPS = ("rounded", "imprecise")


class InputForm(NamedTuple):
    """Another way to pass the same arguments."""

    floats: bool = False
    columns: tuple[int, ...] = ()

    def arguments(self, call: Call) -> bytes:
        def adapt(position: int, value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value
            value = value.astype(float) if self.floats else value
            return value[:, None] if position in self.columns and value.ndim == 1 else value

        return to_bytes([adapt(*argument) for argument in enumerate(call.arguments)])


class Causes(NamedTuple):
    slips: list[str]  # together they explain every failure; none if the mathematics is wrong too
    mistake: Mistake | None = None  # a known one, perhaps hidden behind a slip


def investigate(evidence: Evidence) -> Causes:
    mistake = evidence.known_mistake if evidence.wrong else None
    if evidence.wrong and (slip := _lost_precision(evidence)):
        return Causes([slip, *["changed_input"] * evidence.changed_input], mistake)
    for form, attempt in _attempts(evidence):
        reordered = bool(attempt.wrong) and _is_reordered(attempt.answers)
        if reordered or not attempt.wrong:
            found = [form.columns, attempt.changed_input, form.floats, reordered]
            slips = [slip for slip, present in zip(CONTRACT_SLIPS, found, strict=True) if present]
            return Causes(slips, evidence.known_mistake if evidence.wrong else None)
        mistake = mistake or attempt.known_mistake
    return Causes([], mistake)


def _lost_precision(evidence: Evidence) -> str | None:
    """Which checks such work fails is luck, so it is known by all of its answers together."""
    names = {name for parts in evidence.wrong.values() for name in parts}
    pairs = []
    for call, answer in evidence.answers.items():
        if (given := call.parts_of(answer)) is None:
            return None
        pairs += [(given.get(name), part) for name, part in call.parts.items() if name in names]
    for decimals in FINE_DECIMALS:
        if all(_is_rounded(actual, expected, decimals) for actual, expected in pairs):
            return "rounded"
    is_near = all(ROUGH.equal(*pair) and not _are_integers(pair[1]) for pair in pairs)
    return "imprecise" if is_near and not all(equal(*pair) for pair in pairs) else None


def _are_integers(value: Any) -> bool:
    """Integers have no digits to lose."""
    if isinstance(value, list | tuple):
        return any(map(_are_integers, value))
    return isinstance(value, int) or getattr(getattr(value, "dtype", None), "kind", "") in (
        "i",
        "u",
    )


def _is_rounded(actual: Any, expected: Any, decimals: int) -> bool:
    if isinstance(expected, dict) and isinstance(actual, dict) and list(actual) == list(expected):
        return all(_is_rounded(actual[key], expected[key], decimals) for key in expected)
    if not (pair := aligned(actual, expected)) or is_pandas(expected):
        return False
    got, wanted = pair
    with np.errstate(all="ignore"):
        is_round = np.isclose(got, got.round(decimals), rtol=1e-14, atol=0)
        is_near = np.isclose(got, wanted, rtol=1e-9, atol=0.501 * 10.0**-decimals)
    return bool((is_round & is_near).all())


def _attempts(evidence: Evidence) -> Iterator[tuple[InputForm, Evidence]]:
    """The answers as given, then in other forms, where one failed call shows promise."""
    yield InputForm(), evidence
    exercise, calls = evidence.exercise, list(evidence.answers)
    probe = next(iter(evidence.wrong))
    options = _options(probe, calls)

    def answers(asked: list[tuple[InputForm, Call]]) -> list[Answer]:
        """Only calls that the form really changes are asked again."""
        packed = [(call, form.arguments(call)) for form, call in asked]
        new = iter(evidence.ask([(exercise.name, data) for c, data in packed if data != c.packed]))
        return [evidence.answers[c] if data == c.packed else next(new) for c, data in packed]

    for form, answer in zip(options, answers([(t, probe) for t in options]), strict=True):
        # Turning only some of the vectors into columns would itself cause a broadcast mistake.
        is_whole = form.columns in ((), options[-1].columns)
        may_match = is_whole and not (evidence.known_mistake or answer.raised)
        if (
            not probe.wrong_parts(answer)
            or _is_reordered({probe: answer})
            or (may_match and any(probe.alike(answer, m.answer(probe)) for m in exercise.mistakes))
        ):
            again = answers([(form, call) for call in calls])
            yield form, replace(evidence, answers=dict(zip(calls, again, strict=True)))


def _options(probe: Call, calls: list[Call]) -> list[InputForm]:
    def arrays(call: Call) -> dict[int, Any]:
        return {n: value for n, value in enumerate(call.arguments) if isinstance(value, np.ndarray)}

    vectors = [n for n, array in arrays(probe).items() if array.ndim == 1][:MAX_VECTORS]
    integers = any(array.dtype.kind == "i" for call in calls for array in arrays(call).values())
    return [
        InputForm(floats, columns)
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
