"""Right mathematics with a broken contract: found by asking again in the form that it wants."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from msgspec import Raw
from msgspec.structs import replace as replace_field

from autograder.course.answers import Answer
from autograder.course.plan import Call, Mistake
from autograder.judge.conventions import Convention, Resized, adapted, conventions, resized
from autograder.judge.evidence import Evidence
from autograder.source.draft import Draft, code_of
from autograder.values.codec import to_bytes
from autograder.values.compare import ROUGH, aligned, as_numbers, equal, is_pandas

FINE_DECIMALS = range(3, 13)
PRECISION_SLIPS = ("rounded", "imprecise")


class Causes(NamedTuple):
    slips: list[str]  # together they explain every failure; none if the mathematics is wrong too
    mistake: Mistake | None = None  # a known one
    strays: tuple[str, ...] = ()  # the names or numbers that stand for a size


class Terms(NamedTuple):
    """What a function is granted when it is asked again."""

    convention: Convention = Convention()
    sizes: Resized | None = None


def investigate(evidence: Evidence) -> Causes:
    mistake = evidence.known_mistake if evidence.wrong else None
    if evidence.wrong and (slip := _lost_precision(evidence)):
        return Causes([slip, *["changed_input"] * evidence.changed_input], mistake)
    for terms, attempt in _attempts(evidence):
        reordered = bool(attempt.wrong) and _is_reordered(attempt.answers)
        if reordered or not attempt.wrong:
            slips = ["stray_size"] * bool(terms.sizes) + terms.convention.slips
            slips += ["changed_input"] * attempt.changed_input + ["wrong_order"] * reordered
            return Causes(slips, mistake, terms.sizes.strays if terms.sizes else ())
    return Causes([], mistake)


def _lost_precision(evidence: Evidence) -> str | None:
    """Which checks such work fails is luck, so it is known by all of its answers together."""
    if any(call.tolerance or call.raises for call in evidence.wrong):
        return None
    names = {name for parts in evidence.wrong.values() for name in parts}
    pairs = []
    for call, answer in ((c, a) for c, a in evidence.answers.items() if not c.raises):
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
    dtype = getattr(value, "dtype", None)
    return isinstance(value, int) or getattr(dtype, "kind", "") in ("i", "u")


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


def _attempts(evidence: Evidence) -> Iterator[tuple[Terms, Evidence]]:
    """The answers as given, then on other terms, where one failed call shows promise."""
    yield Terms(), evidence
    calls, probe = list(evidence.answers), next(iter(evidence.wrong))
    options = list(_options(evidence, probe))
    for terms, answer in zip(options, _ask(evidence, options, [probe]), strict=True):
        if not probe.wrong_parts(answer) or _is_reordered({probe: answer}):
            for floats in dict.fromkeys([False, terms.convention.floats]):
                each = terms._replace(convention=terms.convention._replace(floats=floats))
                again = dict(zip(calls, _ask(evidence, [each], calls), strict=True))
                yield each, replace(evidence, answers=again)


def _options(evidence: Evidence, probe: Call) -> Iterator[Terms]:
    arrays = [value for call in evidence.answers for value in call.arguments]
    floats = any(isinstance(value, np.ndarray) and value.dtype.kind == "i" for value in arrays)
    # Importing pandas is slow, so only for code that misses something such as .iloc.
    with_pandas = any(error.kind == "AttributeError" for error in evidence.errors)
    usual = conventions(probe, floats, with_pandas)
    if not evidence.errors:
        usual = [each for each in usual if not _may_be_chance(each, evidence.draft)]
    if probe.view:  # drawing a figure is slow too
        usual = [each for each in usual if each.slips in ([], ["integer_input"])]
    yield from (Terms(convention) for convention in usual if convention.slips)
    if evidence.draft and evidence.bench and not probe.view:
        simple = [c for c in usual if set(c.slips) <= {"integer_input", "column_vectors_only"}]
        for sizes in resized(evidence.draft, probe, evidence.definitions):
            yield from (Terms(each, sizes) for each in dict.fromkeys(simple[:1] + simple[-1:]))


def _may_be_chance(convention: Convention, draft: Draft) -> bool:
    """A row has length 1 and a matrix keeps two axes, which can cancel a real mistake."""
    if convention.container == "matrix":
        return " * " not in code_of(draft)
    return "row" in convention.vectors and "column" not in convention.vectors


def _ask(evidence: Evidence, options: list[Terms], calls: list[Call]) -> list[Answer]:
    """An answer for each option on each call. Options with sizes come last."""
    name, answers = evidence.exercise.name, []
    plain = [(terms.convention, call) for terms in options if not terms.sizes for call in calls]
    given = evidence.ask([(name, adapted(call, convention).packed) for convention, call in plain])
    for (convention, call), answer in zip(plain, given, strict=True):
        is_turned = convention.layout == "transposed" and call.wrong_parts(answer)
        answers.append(_turned(answer, call) if is_turned else answer)
    for convention, sizes in options:
        if sizes and evidence.bench:
            trials = evidence.bench.run([sizes.draft], [adapted(c, convention) for c in calls])
            answers += [Answer(t.reply) for t in trials] or [Answer.stopped("crash")] * len(calls)
    return answers


def _turned(answer: Answer, call: Call) -> Answer:
    """With rows and columns swapped, as they were in the arguments."""

    def turn(value: Any) -> Any:
        return value.T if isinstance(value, np.ndarray) else value

    if call.parts_of(answer) is None:
        return answer
    value = answer.value
    turned = tuple(map(turn, value)) if isinstance(value, tuple) else turn(value)
    return Answer(replace_field(answer.reply, value=Raw(to_bytes(turned))))


def _is_reordered(answers: dict[Call, Answer]) -> bool:
    """Whether one rearrangement, of a tuple's items or a matrix's columns, makes all right."""
    pairs = []
    for call, answer in answers.items():
        if call.view or (call.raises and call.wrong_parts(answer)):
            return False
        if call.raises:
            continue
        if (given := call.parts_of(answer)) is None:
            return False
        pairs.append((list(given.values()), list(call.parts.values())))
    if not pairs:
        return False

    counts = {len(expected) for _, expected in pairs}
    if len(counts) == 1:
        _, *other_orders = itertools.permutations(range(counts.pop()))
        for order in other_orders:
            if all(_agree([given[n] for n in order], expected) for given, expected in pairs):
                return True
    return all(_agree(map(_reverse_columns, given), expected) for given, expected in pairs)


def _agree(given: Iterable[Any], expected: list[Any]) -> bool:
    return all(map(equal, given, expected))


def _reverse_columns(part: Any) -> Any:
    numbers = as_numbers(part)
    return numbers[:, ::-1] if numbers is not None and numbers.ndim == 2 else part
