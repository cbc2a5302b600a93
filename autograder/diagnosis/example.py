"""A visible call that went wrong, as a student would type it."""

from typing import Any

import numpy as np

from autograder.course.answers import Answer
from autograder.course.plan import Call, Exercise
from autograder.diagnosis.verdict import Example
from autograder.values.codec import split
from autograder.values.compare import as_numbers
from autograder.values.display import first_lines, show
from autograder.values.figures import Figure
from autograder.values.sketch import trimmed

CURVE_POINTS = range(5, 1001)


def show_call(exercise: Exercise, call: Call) -> str:
    positional, keywords = split(call.arguments)
    names = [f"{name}=" for name in exercise.parameters] + [""] * len(positional)
    texts = [name + show(value, "    ") for name, value in zip(names, positional, strict=False)]
    texts += [f"{name}={show(value, '    ')}" for name, value in keywords.items()]
    if sum(map(len, texts)) < 60:
        return f"{exercise.name}({', '.join(texts)})"
    return f"{exercise.name}(\n" + "".join(f"    {text},\n" for text in texts) + ")"


def example(exercise: Exercise, call: Call, answer: Answer | None) -> Example:
    """Without an answer, only the call and what it should give."""
    if isinstance(expected := call.expected.value, Figure):
        return _figures(show_call(exercise, call), expected, answer)
    given = call.parts_of(answer) if answer else None
    wrong = call.wrong_parts(answer) if answer and given else list(call.parts)

    def describe(parts: dict[str, Any]) -> str:
        if list(parts) == ["result"]:
            return show(parts["result"])
        return "\n".join(f"{name}: {show(parts.get(name))}" for name in wrong or parts)

    wanted = f"it raises {' or '.join(call.raises)}" if call.raises else describe(call.parts)
    shown = Example(show_call(exercise, call), wanted)
    if answer:
        shown.printed = first_lines(answer.printed)
    if given:
        shown.actual = describe(given)
        if shown.actual == shown.expected and wrong:
            shown.actual += "\n" + _beyond_what_is_shown(given.get(wrong[0]), call.parts[wrong[0]])
        pairs = ((given.get(name), call.parts[name]) for name in wrong)
        shown.curves = next(filter(None, (_curves(*pair) for pair in pairs)), None)
    elif answer and not answer.raised:
        shown.actual = show(answer.value)
    return shown


def _beyond_what_is_shown(actual: Any, expected: Any) -> str:
    got, wanted = as_numbers(actual), as_numbers(expected)
    if got is None or wanted is None:
        return "(It differs further on.)"
    if got.size != wanted.size:
        return f"(It has {got.size} values, not {wanted.size}.)"
    first = np.argmin(np.isclose(got.ravel(), wanted.ravel(), atol=0, rtol=1e-6))
    return f"(Counting from 0, it first differs at value {first}.)"


def _figures(call: str, expected: Figure, answer: Answer | None) -> Example:
    shown = Example(call, "", printed=first_lines(answer.printed) if answer else "")
    if answer and isinstance(answer.value, Figure):
        shown.figures = trimmed(expected), trimmed(answer.value)
    elif answer and not answer.raised:
        shown.expected, shown.actual = show(expected), show(answer.value)
    return shown


def _curves(actual: Any, expected: Any) -> tuple[list[float], list[float]] | None:
    """A long vector says more as a picture."""
    if isinstance(expected, dict) and isinstance(actual, dict) and expected:
        key = next(iter(expected))
        return _curves(actual.get(key), expected[key])
    got, wanted = as_numbers(actual), as_numbers(expected)
    if got is None or wanted is None or got.squeeze().ndim != 1 or wanted.ndim != 1:
        return None
    is_drawable = all(np.isrealobj(each) and np.isfinite(each).all() for each in (got, wanted))
    if is_drawable and wanted.size in CURVE_POINTS and got.size <= CURVE_POINTS[-1]:
        return wanted.tolist(), got.ravel().tolist()
    return None
