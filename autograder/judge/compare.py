"""The one comparison: shape first, then values at the data's own scale. NaN equals nothing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.worker.values import Table, unpack

Numbers = NDArray[np.float64]
RELATIVE = 1e-6


def as_numbers(value: Any) -> Numbers | None:
    """The numbers in a scalar, array, list or table; None if it holds anything else."""
    if isinstance(value, Table):
        value = unpack(value.rows)
    if isinstance(value, np.ndarray | np.generic | int | float):
        array = np.asarray(value)
        return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None
    if not isinstance(value, list | tuple):
        return None
    if all(isinstance(item, float | int) for item in value):
        return np.array(value, float)
    items = [item for item in map(as_numbers, value) if item is not None]
    if len(items) < len(value):
        return None
    if all(item.size == 1 for item in items):  # such as [1.0, array([[2.0]])]
        return np.array([item.item() for item in items])
    return np.array(items) if len({item.shape for item in items}) == 1 else None


def aligned(actual: Any, expected: Any) -> tuple[Numbers, Numbers] | None:
    """Both as arrays of one shape, if they differ only by axes of length one."""
    got, wanted = as_numbers(actual), as_numbers(expected)
    if got is None or wanted is None or got.squeeze().shape != wanted.squeeze().shape:
        return None
    return got.reshape(wanted.shape), wanted


def close(actual: Numbers, expected: Numbers, nan_matches: bool = False) -> bool:
    if not expected.size:
        return True
    with np.errstate(all="ignore"):
        finite = np.isfinite(expected)
        size = np.atleast_1d(np.where(finite, np.abs(expected), 0))
        error = np.abs(actual - expected)
        if (error <= RELATIVE * size).all():
            return True
        # An entry near zero is as exact as its column allows.
        ranked = np.sort(size, axis=0)
        slack = RELATIVE * (size + ranked[(len(ranked) - 1) // 2]) + 1e-9 * ranked[-1] + 1e-12
        same = (error <= slack) | (actual == expected)
        return bool((same | ~(finite | np.isfinite(actual)) if nan_matches else same).all())


def equal(actual: Any, expected: Any, nan_matches: bool = False) -> bool:
    """`nan_matches` is for recognising a known mistake that overflows; marks never use it."""
    if expected is None or isinstance(expected, str):
        return type(actual) is type(expected) and actual == expected
    if isinstance(expected, dict):
        return isinstance(actual, dict) and _equal_dicts(actual, expected, nan_matches)
    if isinstance(expected, Table) and getattr(actual, "columns", None) != expected.columns:
        return False
    if not isinstance(expected, tuple) and as_numbers(expected) is not None:
        pair = aligned(actual, expected)
        return pair is not None and close(*pair, nan_matches)
    if isinstance(expected, Table):
        return equal(unpack(actual.rows), unpack(expected.rows), nan_matches)
    if isinstance(expected, list | tuple):
        return (
            (isinstance(actual, list | tuple) or np.ndim(actual) > 0)
            and len(actual) == len(expected)
            and all(equal(a, e, nan_matches) for a, e in zip(actual, expected, strict=True))
        )
    return type(actual) is type(expected) and bool(actual == expected)


def _equal_dicts(actual: dict[Any, Any], expected: dict[Any, Any], nan_matches: bool) -> bool:
    def rounded(key: object) -> object:
        return float(f"{key:.6g}") if isinstance(key, float) else key

    given = {rounded(key): value for key, value in actual.items()}
    return len(actual) == len(expected) and all(
        rounded(key) in given and equal(given[rounded(key)], value, nan_matches)
        for key, value in expected.items()
    )
