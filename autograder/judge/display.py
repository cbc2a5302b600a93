"""Calls and values as a student would type them."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.judge.answers import Answer
from autograder.judge.compare import as_numbers
from autograder.judge.plan import Call, Exercise
from autograder.judge.verdict import Example
from autograder.text import printable, shorten
from autograder.worker.figures import Figure
from autograder.worker.values import Opaque, Table, TextFile, unpack

MAX_ITEMS = 12
MAX_TEXT = 600
WIDE = 70
MAX_PRINTED_LINES = 20
CURVE_POINTS = range(5, 1001)


def show(value: Any) -> str:
    match value:
        case np.ndarray() if value.ndim > 3 or max(value.shape, default=0) > 10**4:
            return f"an array of shape {value.shape}"
        case np.ndarray() if value.ndim:
            return f"np.array({show(value[(slice(MAX_ITEMS + 1),) * value.ndim].tolist())})"
        case np.ndarray() | np.generic():
            return show(value.item())
        case float():
            return re.sub("nan|inf", r"np.\g<0>", repr(float(f"{value:.8g}")))
        case list():
            return f"[{_join(map(show, value[: MAX_ITEMS + 1]))}]"
        case tuple():
            return f"({_join(map(show, value[: MAX_ITEMS + 1]))}{',' * (len(value) == 1)})"
        case dict():
            pairs = list(value.items())[: MAX_ITEMS + 1]
            return "{" + _join(f"{show(key)}: {show(item)}" for key, item in pairs) + "}"
        case Table():
            return f"pd.DataFrame({show(unpack(value.rows))}, columns={show(value.columns)})"
        case TextFile():
            return f"<the path of a file holding {value.text!r}>"
        case Figure():
            return "a Figure"
        case Opaque():
            return f"an object of type {value.kind}"
    return repr(value)


def _join(items: Iterable[str]) -> str:
    texts = list(items)
    return ", ".join(texts[:MAX_ITEMS] + ["..."] * (len(texts) > MAX_ITEMS))


def _fit(text: str, indent: str = "") -> str:
    """Short and harmless, with a wide matrix's rows on lines of their own."""
    if len(text) > WIDE:
        text = text.replace("([[", f"([\n{indent}    [").replace("], [", f"],\n{indent}    [")
    return printable(shorten(text, MAX_TEXT))


def show_call(exercise: Exercise, call: Call) -> str:
    names = [f"{name}=" for name in exercise.parameters] + [""] * len(call.arguments)
    texts = [
        name + _fit(show(value), "    ") for name, value in zip(names, call.arguments, strict=False)
    ]
    if sum(map(len, texts)) < 60:
        return f"{exercise.name}({', '.join(texts)})"
    return f"{exercise.name}(\n" + "".join(f"    {text},\n" for text in texts) + ")"


def first_lines(text: str, count: int = MAX_PRINTED_LINES) -> str:
    lines = [printable(shorten(line, 200)) for line in text.rstrip().split("\n", count)]
    return "\n".join(lines[:count] + ["..."] * (len(lines) > count))


def example(exercise: Exercise, call: Call, answer: Answer | None) -> Example:
    """Without an answer, only the call and what it should give."""
    given = call.parts_of(answer) if answer else None
    wrong = call.wrong_parts(answer) if answer and given else list(call.parts)

    def describe(parts: dict[str, Any]) -> str:
        if list(parts) == ["result"]:
            return _fit(show(parts["result"]))
        return "\n".join(f"{name}: {_fit(show(parts.get(name)))}" for name in wrong or parts)

    shown = Example(show_call(exercise, call), describe(call.parts))
    if answer:
        shown.printed = first_lines(answer.printed)
    if given:
        shown.actual = describe(given)
        pairs = ((given.get(name), call.parts[name]) for name in wrong)
        shown.curves = next(filter(None, (_curves(*pair) for pair in pairs)), None)
    elif answer and not answer.raised:
        shown.actual = _fit(show(answer.value))
    return shown


def _curves(actual: Any, expected: Any) -> tuple[list[float], list[float]] | None:
    """A long vector says more as a picture."""
    if isinstance(expected, dict) and isinstance(actual, dict) and expected:
        key = next(iter(expected))
        return _curves(actual.get(key), expected[key])
    got, wanted = as_numbers(actual), as_numbers(expected)
    if got is None or wanted is None or got.squeeze().ndim != 1 or wanted.ndim != 1:
        return None
    if wanted.size in CURVE_POINTS and got.size <= CURVE_POINTS[-1] and np.isfinite(got).all():
        return wanted.tolist(), got.ravel().tolist()
    return None
