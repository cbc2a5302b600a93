"""The result is not the kind of thing that was asked for."""

from typing import Any

from autograder.course.plan import Call
from autograder.diagnosis.misses import Diagnosis, misses_in
from autograder.judge.evidence import Evidence
from autograder.values.compare import aligned, as_numbers, equal, is_pandas, is_sequence, items_of


def no_return(evidence: Evidence) -> Diagnosis | None:
    if all(answer.value is None and not answer.raised for answer in evidence.answers.values()):
        return Diagnosis(
            "no_return", "Your function returns None. It must hand back its result with return."
        )
    return None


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
    misses = misses_in(evidence)
    if misses and all(
        isinstance(miss.actual, tuple) and any(equal(item, miss.expected) for item in miss.actual)
        for miss in misses
    ):
        text = "The right value is in what you return, along with others. Return it alone."
        return Diagnosis("extra_values", text)
    return None


def text_for_numbers(evidence: Evidence) -> Diagnosis | None:
    def first(value: Any) -> Any:
        return first(items_of(value)[0]) if is_sequence(value) and len(value) else value

    misses = [miss for miss in misses_in(evidence) if as_numbers(miss.expected) is not None]
    if misses and all(isinstance(first(miss.actual), str) for miss in misses):
        text = "You return text. Return the values themselves, not how they are written."
        return Diagnosis("text_for_numbers", text)
    return None


def wrong_labels(evidence: Evidence) -> Diagnosis | None:
    misses = misses_in(evidence)
    if not misses or not all(is_pandas(miss.expected) for miss in misses):
        return None
    if all(equal(miss.actual, miss.expected) for miss in misses):
        return Diagnosis("rows_out_of_order", "Your rows are right, but not in the right order.")
    if all(equal(miss.actual, miss.expected.to_numpy()) for miss in misses):
        text = "Your values are right, but the labels of their rows or columns are not."
        return Diagnosis("wrong_labels", text)
    return None


def transposed(evidence: Evidence) -> Diagnosis | None:
    misses = misses_in(evidence)
    arrays = [as_numbers(miss.actual) for miss in misses]
    if misses and all(
        array is not None and equal(array.T, miss.expected)
        for array, miss in zip(arrays, misses, strict=True)
    ):
        return Diagnosis("transposed", "Your values are right, but rows and columns are swapped.")
    return None


def incomplete(evidence: Evidence) -> Diagnosis | None:
    for call, parts in evidence.wrong.items():
        given = call.parts_of(evidence.answers[call])
        if not given or not all(_is_within(given.get(n), call.parts[n], call) for n in parts):
            return None
        if all(isinstance(call.parts[name], int) for name in parts):
            return None
    text = "What you give is right, but some of it is missing. Look for a loop that ends early, "
    return Diagnosis("incomplete", text + "a slice, or a filter.")


def _is_within(actual: Any, expected: Any, call: Call) -> bool:
    """Whether it is the expected value with some items left out, at any depth."""
    if all(is_sequence(side) and not isinstance(side, tuple) for side in (actual, expected)):
        rest = iter(items_of(expected))
        return 1 < len(actual) <= len(expected) and all(
            any(_is_within(item, other, call) for other in rest) for item in items_of(actual)
        )
    if call.view and isinstance(actual, int) and isinstance(expected, int):
        return actual <= expected  # a view's count of things
    return equal(actual, expected)


def wrong_shape(evidence: Evidence) -> Diagnosis | None:
    misses = [
        miss for miss in misses_in(evidence) if miss.part in evidence.wrong.get(miss.call, ())
    ]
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
