"""Calls that no grader asked for, made from ones that it did."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.course.plan import Call, Exercise
from autograder.values.codec import to_bytes
from autograder.values.compare import as_numbers


def variation(exercise: Exercise, like: Call, arguments: list[Any]) -> Call | None:
    """None if the reference makes nothing sensible of these arguments."""
    assert exercise.right
    packed = to_bytes(arguments)
    call = replace(like, packed=packed, expected=next(exercise.right.answers(packed)))
    try:
        is_sound = not call.expected.raised and _is_finite(call) >= _is_finite(like)
    except Exception:  # the author's view, on an input that it was not written for
        return None
    return call if is_sound else None


def is_fair(exercise: Exercise, call: Call) -> bool:
    """Right solutions agree only on inputs that the docstring allows."""
    assert exercise.right
    return not any(map(call.wrong_parts, exercise.right.answers(call.packed)))


@lru_cache(maxsize=256)
def irregular(exercise: Exercise, call: Call) -> Call | None:
    """Its floats nudged, as round numbers make wrong code meet right values by chance."""
    rng = np.random.default_rng(0)

    def nudged(value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.dtype.kind != "f" or not value.size:
            return value
        varies = (value != value[:1]).any(axis=0)  # a constant column may have to stay so
        return np.where(varies, value * rng.uniform(0.9, 1.1, value.shape), value)

    arguments = [nudged(argument) for argument in call.arguments]
    if (
        call.view
        or call.raises
        or call.scenario
        or not exercise.right
        or to_bytes(arguments) == call.packed
    ):
        return None
    other = variation(exercise, call, arguments)
    return other if other and is_fair(exercise, other) else None


def _is_finite(call: Call) -> bool:
    numbers = (as_numbers(part) for part in call.parts.values())
    return all(each is None or np.isfinite(each).all() for each in numbers)
