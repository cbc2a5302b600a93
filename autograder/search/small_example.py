"""For work that fails only hidden checks: a small failing call that is not one of them.

A hidden call is cut down for as long as it still fails, and then its numbers are drawn afresh.
"""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.course.plan import Call, Exercise
from autograder.search.variations import is_fair, variation
from autograder.values.codec import Keywords, to_bytes
from autograder.values.compare import as_numbers, is_pandas

MAX_CALLS, MAX_TRIES, MAX_DRAWS = 3, 60, 4
BYTES_PER_TRY = 1500  # a long result is slow to make, so it counts for more
SHORTEST = 2  # a single row or item is a special case, which an exercise may not allow

Fails = Callable[[Call], bool]


def small_example(exercise: Exercise, failing: list[Call], fails: Fails) -> Call | None:
    secret = {call.packed for call in exercise.hidden}
    for hidden in sorted(failing, key=lambda call: len(call.packed))[:MAX_CALLS]:
        if hidden.raises or not all(map(_can_be_redrawn, hidden.arguments)):
            continue
        small = _shrunk(exercise, hidden, fails)
        rng = random.Random(hidden.packed)  # so that the draws cannot be undone without the call
        for draw in range(MAX_DRAWS):
            call = variation(exercise, hidden, _redrawn(small.arguments, rng, digits=2 + draw))
            if call and call.packed not in secret and fails(call) and is_fair(exercise, call):
                return call
    return None


def _shrunk(exercise: Exercise, call: Call, fails: Fails) -> Call:
    tries, options, seen = 0, _smaller(call.arguments), set()
    while tries < MAX_TRIES and (arguments := next(options, None)) is not None:
        if (packed := to_bytes(arguments)) in seen:
            continue
        seen.add(packed)
        tries += 1 + len(call.expected.data) // BYTES_PER_TRY
        smaller = variation(exercise, call, arguments)
        if smaller and fails(smaller):
            call, options = smaller, _smaller(smaller.arguments)
    return call


def _smaller(arguments: list[Any]) -> Iterator[list[Any]]:
    """Axes of one length are cut together, with or without those that are one longer."""
    lengths = {length for argument in arguments for length in _lengths(argument)}
    for position, argument in enumerate(arguments):
        for count in _fewer(argument) if type(argument) is int else ():
            yield [*arguments[:position], count, *arguments[position + 1 :]]
    for length in sorted(lengths, reverse=True):
        for kept in _fewer(length):
            for linked in dict.fromkeys(
                [frozenset([length]), frozenset({length, length + 1} & lengths)]
            ):
                for from_front in (False, True):
                    yield [_cut(each, linked, length - kept, from_front) for each in arguments]


def _fewer(count: int) -> list[int]:
    options = dict.fromkeys([SHORTEST + 1, count // 2, count * 7 // 8, count - 1])
    return [option for option in options if SHORTEST <= option < count]


def _lengths(value: Any) -> tuple[int, ...]:
    if isinstance(value, dict):
        return (len(value), *(length for item in value.values() for length in _lengths(item)))
    return (len(value),) if isinstance(value, list | tuple) else getattr(value, "shape", ())


def _cut(value: Any, lengths: frozenset[int], by: int, from_front: bool) -> Any:
    def kept(length: int, axis: int = 0) -> slice:
        if length not in lengths:
            return slice(None)
        return slice(by, None) if from_front and not axis else slice(length - by)

    if isinstance(value, Keywords):
        return Keywords({key: _cut(item, lengths, by, from_front) for key, item in value.items()})
    if isinstance(value, dict):
        keys = list(value)[kept(len(value))]
        return {key: _cut(value[key], lengths, by, from_front) for key in keys}
    if isinstance(value, list | tuple):
        return value[kept(len(value))]
    parts = tuple(kept(length, axis) for axis, length in enumerate(getattr(value, "shape", ())))
    return value.iloc[parts] if is_pandas(value) else value[parts] if parts else value


def _can_be_redrawn(value: Any) -> bool:
    """Text cannot, so it would give the hidden input away."""
    if isinstance(value, dict):
        keys = [] if isinstance(value, Keywords) else list(value)
        return all(map(_can_be_redrawn, [*keys, *value.values()]))
    if isinstance(value, list | tuple):
        return all(map(_can_be_redrawn, value))
    numbers = as_numbers(value)
    return value is None or (numbers is not None and np.isrealobj(numbers))


def _redrawn(arguments: list[Any], rng: random.Random, digits: int) -> list[Any]:
    """New numbers in the same order, with the same signs and ties, and of about the same size.

    A whole number by itself, such as a count or an index, stays.
    """
    sizes: set[float] = set()

    def note(number: float) -> float:
        sizes.add(abs(number))
        return number

    kept = [type(argument) is int for argument in arguments]
    for argument in arguments:
        _mapped(argument, note)
    old = sorted(size for size in sizes if 0 < size < math.inf and size != 1)
    new: dict[float, float] = {}
    for size, drawn in zip(old, sorted(size * rng.uniform(0.6, 1.6) for size in old), strict=True):
        drawn, before = float(f"{drawn:.{digits}g}"), next(reversed(new.values()), 0)
        if size.is_integer():
            new[size] = max(round(drawn), math.floor(before) + 1, 2)
        else:
            new[size] = drawn if drawn > before else float(f"{before * 1.1:.{digits}g}")

    def redraw(number: float) -> float:
        return math.copysign(new.get(abs(number), abs(number)), number)

    return [
        each if stays else _mapped(each, redraw)
        for each, stays in zip(arguments, kept, strict=True)
    ]


def _mapped(value: Any, change: Callable[[float], float]) -> Any:
    if isinstance(value, dict):
        return type(value)(
            {_mapped(key, change): _mapped(item, change) for key, item in value.items()}
        )
    if isinstance(value, list | tuple):
        return type(value)(_mapped(item, change) for item in value)
    if is_pandas(value):
        return value.map(lambda number: _mapped(number, change))
    if isinstance(value, np.ndarray):
        changed = [change(float(number)) for number in value.flat]
        return np.array(changed).reshape(value.shape).astype(value.dtype)
    return (
        value
        if value is None or isinstance(value, bool | str)
        else type(value)(change(float(value)))
    )
