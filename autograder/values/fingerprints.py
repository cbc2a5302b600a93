"""Short digests by which two programs can be seen to have passed through the same value."""

import math
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from autograder.values.compare import as_numbers, is_pandas

MAX_SIZE = 4096
MAX_ENTRIES = 40  # of an array that is also taken an entry at a time
COMMON = 12  # whole numbers up to this turn up by chance
_WEIGHTS = 2 + np.sin(np.arange(1, MAX_SIZE + 1))

Kind = Literal["count", "number", "vector", "table", "other"]


class Fingerprint(NamedTuple):
    """Of the numbers in a value, to six digits, whatever holds them."""

    exact: int
    direction: int  # the same for any multiple of an array; 0 for a value that tells nothing


def kind_of(value: Any) -> Kind:
    if isinstance(value, int | np.integer):
        return "count"
    if isinstance(value, float):
        return "number"
    axes = 1 if isinstance(value, list | tuple) else getattr(value, "ndim", 0)
    return "other" if not axes else "vector" if axes == 1 else "table"


def pieces_of(values: list[Any]) -> Iterator[Any]:
    """Each value, and the parts of it that code with loops would meet one at a time."""
    for value in values:
        yield value
        if isinstance(value, list | dict) and len(value) <= MAX_ENTRIES:
            yield from pieces_of([*value, *value.values()] if isinstance(value, dict) else value)
        elif isinstance(value, np.ndarray) and value.ndim in (1, 2) and value.size <= MAX_ENTRIES:
            yield from value.flat
            yield from [value.T, *value, *value.T] if value.ndim == 2 else ()


def fingerprint(value: Any) -> Fingerprint:
    if isinstance(value, float | int):
        return _of_number(float(value) if abs(value) < 1e300 else math.inf)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | np.ndarray) or is_pandas(value):
        is_small = getattr(value, "size", None) or len(value)
        numbers = as_numbers(value) if is_small <= MAX_SIZE else None
    else:
        numbers = as_numbers(value)
    if numbers is None or numbers.size > MAX_SIZE or numbers.dtype != float:
        return Fingerprint(0, 0)
    return _of_number(numbers.item()) if numbers.size == 1 else _of_array(numbers.tobytes())


@lru_cache(maxsize=4096)
def _of_number(number: float) -> Fingerprint:
    number = 0.0 if abs(number) < 1e-13 else number
    is_common = not math.isfinite(number) or (abs(number) <= COMMON and number.is_integer())
    exact = _digest(number * math.pi)  # or a value such as 0.1234565 could round either way
    return Fingerprint(exact, 0 if is_common else exact)


@lru_cache(maxsize=4096)
def _of_array(data: bytes) -> Fingerprint:
    numbers = np.frombuffer(data)
    values = numbers.tolist()
    total, length = float(np.vdot(numbers, _WEIGHTS[: len(values)])), math.hypot(*values)
    if len(set(values)) < 2 or not 1e-13 < length < math.inf:
        return Fingerprint(_digest(total), 0)
    return Fingerprint(_digest(total), _digest(abs(total) / length))


def _digest(number: float) -> int:
    return zlib.crc32(b"%.6g" % number) + 1
