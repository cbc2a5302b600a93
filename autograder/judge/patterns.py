"""General diagnoses, for mistakes that nobody listed. To add one, write it and list it in PATTERNS.

Each must hold on every check, hidden ones too, but may quote only `evidence.shown`.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from autograder.judge.compare import Numbers, aligned, as_numbers, close, equal
from autograder.judge.evidence import Evidence
from autograder.judge.exceptions import meaning_of
from autograder.judge.plan import Call
from autograder.text import shorten
from autograder.worker.values import Table, unpack


class Diagnosis(NamedTuple):
    id: str
    text: str  # the same for everyone
    detail: str = ""  # drawn from the public example


class Miss(NamedTuple):
    call: Call
    part: str
    actual: Any
    expected: Any


def diagnose(evidence: Evidence) -> Diagnosis | None:
    for pattern in PATTERNS:
        if found := pattern(evidence):
            return found if evidence.shown else found._replace(detail="")
    return None


def _misses(evidence: Evidence) -> list[Miss]:
    """Every answer's take on each part that was ever wrong; none unless all have those parts."""
    parts = {part for wrong in evidence.wrong.values() for part in wrong}
    misses = []
    for call, answer in evidence.answers.items():
        if (given := call.parts_of(answer)) is None or call.view:
            return []
        misses += [Miss(call, n, given[n], call.parts[n]) for n in call.parts if n in parts]
    return misses


def _pairs(evidence: Evidence) -> list[tuple[Miss, Numbers, Numbers]]:
    """Those as finite numbers of the right shape, the public example's first; else none."""
    misses = sorted(_misses(evidence), key=lambda miss: miss.call is not evidence.example)
    pairs = [(m, *pair) for m in misses if (pair := aligned(m.actual, m.expected))]
    usable = len(pairs) == len(misses) and all(np.isfinite(got).all() for _, got, _ in pairs)
    informative = sum(wanted.size for _, _, wanted in pairs) > 1
    is_quantity = not any(isinstance(miss.expected, bool) for miss in misses)
    return pairs if usable and informative and is_quantity else []


def _subject(evidence: Evidence) -> str:
    parts = evidence.wrong[evidence.example] if evidence.example else ["result"]
    return "Your " + " and ".join(parts) + (" is" if len(parts) == 1 else " are")


def no_return(evidence: Evidence) -> Diagnosis | None:
    if all(answer.value is None and not answer.raised for answer in evidence.answers.values()):
        return Diagnosis(
            "no_return", "Your function returns None. Printing is not enough: it needs a return."
        )
    return None


def undefined_global(evidence: Evidence) -> Diagnosis | None:
    errors = [evidence.answers[call].raised for call in evidence.wrong]
    if not all(error and error.kind == "NameError" for error in errors):
        return None
    name = errors[0] and re.match(r"name '(\w+)'", errors[0].message)
    return Diagnosis(
        "undefined_global",
        "Your function uses a name that is not defined. It can rely only on its arguments, "
        "its own variables and the file's imports: check the spelling too.",
        f"The name is {name[1]}." if name else "",
    )


def wrong_count(evidence: Evidence) -> Diagnosis | None:
    call = next(iter(evidence.wrong))
    answers = evidence.answers.items()
    if any(answer.raised for _, answer in answers) or call.view or len(call.parts) == 1:
        return None
    if sum(call.parts_of(answer) is None for call, answer in answers) * 2 > len(answers):
        text = "Your function does not return as many values as the docstring lists."
        return Diagnosis("wrong_count", text, f"It should return {len(call.parts)}.")
    return None


def extra_values(evidence: Evidence) -> Diagnosis | None:
    misses = _misses(evidence)
    if misses and all(
        isinstance(miss.actual, tuple) and any(equal(item, miss.expected) for item in miss.actual)
        for miss in misses
    ):
        text = "The right value is in what you return, along with others. Return it alone."
        return Diagnosis("extra_values", text)
    return None


def text_for_numbers(evidence: Evidence) -> Diagnosis | None:
    def first(value: Any) -> Any:
        value = unpack(value.rows) if isinstance(value, Table) else value
        return first(value[0]) if isinstance(value, list | tuple) and value else value

    misses = [miss for miss in _misses(evidence) if as_numbers(miss.expected) is not None]
    if misses and all(isinstance(first(miss.actual), str) for miss in misses):
        text = "You return text. Return the values themselves, not how they are written."
        return Diagnosis("text_for_numbers", text)
    return None


def transposed(evidence: Evidence) -> Diagnosis | None:
    misses = _misses(evidence)
    arrays = [as_numbers(miss.actual) for miss in misses]
    if misses and all(
        array is not None and equal(array.T, miss.expected)
        for array, miss in zip(arrays, misses, strict=True)
    ):
        return Diagnosis("transposed", "Your values are right, but rows and columns are swapped.")
    return None


def constant_factor(evidence: Evidence) -> Diagnosis | None:
    pairs = _pairs(evidence)
    lead = next(((m, got, wanted) for m, got, wanted in pairs if wanted.any()), None)
    if not lead:
        return None
    peak = np.abs(lead[2]).argmax()
    ratio = float(lead[1].flat[peak] / lead[2].flat[peak])
    if abs(ratio) < 1e-9 or abs(ratio) > 1e9 or abs(ratio - 1) < 1e-4:
        return None
    quotable = lead[0].call is evidence.example
    if all(close(got, ratio * wanted) for _, got, wanted in pairs):
        if abs(ratio + 1) < 1e-6:
            text = "Your values have the right size but the opposite sign. Check each subtraction."
            return Diagnosis("wrong_sign", text)
        return Diagnosis(
            "constant_factor",
            "Your values are off by one constant factor. Check the constants in the formula.",
            f"{_subject(evidence)} {_number(ratio)} times the expected." if quotable else "",
        )
    rows = [_shape(miss.call)[:1] for miss, _, _ in pairs]
    if not all(row and row[0] for row in rows):
        return None
    for power, verb in ((1, "grows"), (-1, "shrinks")):
        unit = ratio / _shape(lead[0].call)[0] ** power
        scaled = zip(pairs, rows, strict=True)
        if all(close(got, unit * m**power * wanted) for (_, got, wanted), (m,) in scaled):
            text = f"Your values are off by a factor that {verb} with the number of rows."
            return Diagnosis("factor_of_rows", f"{text} Check what you divide by.")
    return None


def constant_offset(evidence: Evidence) -> Diagnosis | None:
    pairs = [pair for pair in _pairs(evidence) if pair[2].size]
    if not pairs:
        return None
    miss, got, wanted = pairs[0]
    offset = float(got.flat[0] - wanted.flat[0])
    if all(close(got - offset, wanted) for _, got, wanted in pairs):
        detail = f"{_subject(evidence)} off by {offset:+.6g}."
        text = "Your values are all off by the same amount. Look for an extra or a missing term."
        return Diagnosis("constant_offset", text, detail if miss.call is evidence.example else "")
    return None


def rounded(evidence: Evidence) -> Diagnosis | None:
    pairs = _pairs(evidence)
    for digits in range(6) if pairs else ():
        if all(close(got, wanted.round(digits)) for _, got, wanted in pairs):
            return Diagnosis("rounded", "Your values are rounded. Return them at full precision.")
    for cut in (np.trunc, np.floor) if pairs else ():
        # A value within rounding error of a whole number may fall to either side of it.
        if all(((got == cut(w - 1e-9)) | (got == cut(w + 1e-9))).all() for _, got, w in pairs):
            text = "Your values have lost their decimals. Look for //, int() or an integer array."
            return Diagnosis("truncated", text)
    return None


def scrambled(evidence: Evidence) -> Diagnosis | None:
    pairs = _pairs(evidence)
    if pairs and all(close(np.sort(got, None), np.sort(wanted, None)) for _, got, wanted in pairs):
        text = "The right values are in the wrong places. Check each reshape, sort and join."
        return Diagnosis("scrambled", text)
    return None


def reads_global(evidence: Evidence) -> Diagnosis | None:
    if not evidence.defined.globals:
        return None
    return Diagnosis(
        "reads_global",
        "Your function uses a variable from outside itself, which does not belong to the data "
        "that it is given. Work only from its arguments and its own variables.",
        f"It reads {shorten(', '.join(evidence.defined.globals), 100)}.",
    )


def not_repeatable(evidence: Evidence) -> Diagnosis | None:
    call = next(iter(evidence.wrong))
    [again] = evidence.ask([(evidence.exercise.name, call.packed)])
    if again.raised or evidence.answers[call].raised or call.alike(again, evidence.answers[call]):
        return None
    return Diagnosis(
        "not_repeatable",
        "Your function gives different results for the same arguments. Look for random numbers, "
        "or for something kept between calls, such as a list as a default argument.",
    )


def unused_argument(evidence: Evidence) -> Diagnosis | None:
    names = evidence.exercise.parameters
    unread = [name for position, name in enumerate(names) if position in evidence.defined.unread]
    if unread and not any(answer.raised for answer in evidence.answers.values()):
        text = f"Your function never uses {' or '.join(unread)}, on which the result depends."
        return Diagnosis("unused_argument", text)
    return None


def constant_answer(evidence: Evidence) -> Diagnosis | None:
    answers = list(evidence.answers.values())
    if len(answers) > 2 and all(a.data == answers[0].data and not a.raised for a in answers):
        return Diagnosis("constant_answer", "Your function returns the same thing for every input.")
    return None


def hard_coded_size(evidence: Evidence) -> Diagnosis | None:
    passed = [_shape(call) for call in evidence.answers if call not in evidence.wrong]
    failed = [_shape(call) for call in evidence.wrong]
    for axis, noun in enumerate(("rows", "columns")):
        sizes = {shape[axis : axis + 1] for shape in passed}
        # One row or column is a special case, in which many other mistakes vanish too.
        is_one_size = len(passed) > 1 and len(sizes) == 1 and min(sizes) > (1,)
        others = {shape[axis : axis + 1] for shape in failed}
        if is_one_size and len(others) > 1 and not sizes & others:
            text = f"Your function is right for only one number of {noun}."
            return Diagnosis("hard_coded_size", f"{text} Take sizes from the arguments' shapes.")
    return None


def wrong_shape(evidence: Evidence) -> Diagnosis | None:
    misses = [miss for miss in _misses(evidence) if miss.part in evidence.wrong.get(miss.call, ())]
    for miss in misses:
        got, wanted = as_numbers(miss.actual), as_numbers(miss.expected)
        if got is None or wanted is None or aligned(got, wanted):
            continue
        if miss.call is not (evidence.example or miss.call):
            break
        detail = f"Your {miss.part} has shape {got.shape}, not {wanted.shape}."
        if got.squeeze().ndim == 2 and wanted.ndim == 1 and set(got.shape) == set(wanted.shape):
            text = "A vector has become a square table, as when (m, 1) meets (m,) in + or -."
            return Diagnosis("broadcast_shape", f"{text} Print each operand's shape.", detail)
        text = "Your result has the wrong shape. Compare it with the docstring's."
        return Diagnosis("wrong_shape", text, detail)
    return None


def not_finite(evidence: Evidence) -> Diagnosis | None:
    for miss in _misses(evidence):
        got = as_numbers(miss.actual)
        is_example = miss.call is (evidence.example or miss.call)
        if is_example and got is not None and not np.isfinite(got).all():
            text = "Your result holds NaN or infinity. Look for a division by zero or an overflow."
            return Diagnosis("not_finite", text)
    return None


def common_error(evidence: Evidence) -> Diagnosis | None:
    raised = evidence.answers[evidence.example or next(iter(evidence.wrong))].raised
    meaning = raised and meaning_of(raised.kind, raised.message)
    return Diagnosis(*meaning) if meaning else None


def _shape(call: Call) -> tuple[int, ...]:
    return getattr(call.arguments[0], "shape", ()) if call.arguments else ()


def _number(value: float) -> str:
    fraction = Fraction(value).limit_denominator(20)
    return str(fraction) if abs(fraction - value) < 1e-6 * abs(value) else f"{value:.6g}"


PATTERNS: list[Callable[[Evidence], Diagnosis | None]] = [
    no_return,
    undefined_global,
    wrong_count,
    extra_values,
    text_for_numbers,
    transposed,
    constant_factor,
    constant_offset,
    rounded,
    scrambled,
    reads_global,
    not_repeatable,
    constant_answer,
    hard_coded_size,
    unused_argument,
    wrong_shape,
    not_finite,
    common_error,
]
