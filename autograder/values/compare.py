"""The one comparison: labels and shape first, then each value for what it is."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.values.codec import is_counted

Numbers = NDArray[Any]  # floats, unless some are complex
SINGLE_PRECISION = 1e-4
_Number = int | float | complex | np.number


def is_pandas(value: Any) -> bool:
    return hasattr(value, "iloc")


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def items_of(sequence: Any) -> list[Any]:
    """A DataFrame's items are its rows."""
    return list(sequence.to_numpy() if is_pandas(sequence) else sequence)


def as_numbers(value: Any) -> Numbers | None:
    """The numbers in a scalar, array, list or table; None if it holds anything else."""
    if is_pandas(value):
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "O":
            return as_numbers(value.tolist())
        if value.dtype.kind not in "biufc":
            return None
        return np.asarray(value, complex if value.dtype.kind == "c" else float)
    if isinstance(value, _Number):
        is_too_large = isinstance(value, int) and value.bit_length() > 1000
        return None if is_too_large else np.array(value + 0.0)
    if not isinstance(value, list | tuple):
        return None
    if set(map(type, value)) <= {float}:
        return np.array(value, float)
    if all(type(item) is np.ndarray and item.size == 1 and item.dtype == float for item in value):
        return np.array([item.item() for item in value])  # as below, but a long history is common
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


class Tolerance(NamedTuple):
    """An author's own, in the sense of np.isclose."""

    rtol: float
    atol: float


class Comparison(NamedTuple):
    relative: float = 1e-6
    any_overflow: bool = False  # whether inf and NaN pass for each other
    tolerance: Tolerance | None = None  # in place of `relative`

    def equal(self, actual: Any, expected: Any) -> bool:
        if isinstance(expected, dict):
            return isinstance(actual, dict) and self._equal_dicts(actual, expected)
        if isinstance(expected, set | frozenset):
            is_set = isinstance(actual, set | frozenset) and len(actual) == len(expected)
            return is_set and set(map(_as_key, actual)) == set(map(_as_key, expected))
        if is_pandas(expected):
            return self._equal_labelled(actual, expected)
        if not isinstance(expected, tuple) and as_numbers(expected) is not None:
            return self._equal_numbers(actual, expected)
        if is_sequence(expected):
            if not is_sequence(actual) or len(actual) != len(expected):
                return False
            return all(map(self.equal, items_of(actual), items_of(expected)))
        return not is_sequence(actual) and bool(actual == expected)

    def close(self, actual: Numbers, expected: Numbers) -> bool:
        if not expected.size:
            return True
        with np.errstate(all="ignore"):
            finite = np.isfinite(expected)
            size = np.atleast_1d(np.where(finite, np.abs(expected), 0))
            error = np.abs(actual - expected)
            if (error <= self.relative * size).all():
                return True
            # An entry near zero is as exact as its column allows.
            ranked = np.sort(size, axis=0)
            typical, largest = ranked[(len(ranked) - 1) // 2], ranked[-1]
            same = error <= self.relative * (size + typical) + 1e-9 * largest + 1e-12
            same |= (actual == expected) | (np.isnan(actual) & np.isnan(expected))
            if self.any_overflow:
                same |= ~finite & ~np.isfinite(actual)
            return bool(same.all())

    def _equal_numbers(self, actual: Any, expected: Any) -> bool:
        if not (pair := aligned(actual, expected)):
            return False
        if self.tolerance:
            rtol, atol = (max(each, 1e-14) for each in self.tolerance)  # the last digit is chance
            with np.errstate(all="ignore"):
                return bool(np.allclose(*pair, rtol, atol, equal_nan=True))
        relative = self.relative
        if _is_single_precision(actual) or _is_single_precision(expected):
            relative = max(relative, SINGLE_PRECISION)
        if not Comparison(relative, self.any_overflow).close(*pair):
            return False
        if _are_floats(expected):
            return True
        pairs = zip(_scalars(actual), _scalars(expected), strict=True)
        return all(_is_integer(got, wanted) for got, wanted in pairs if isinstance(wanted, int))

    def _equal_dicts(self, actual: dict[Any, Any], expected: dict[Any, Any]) -> bool:
        given = {_as_key(key): value for key, value in actual.items()}
        return len(actual) == len(expected) and all(
            _as_key(key) in given and self.equal(given[_as_key(key)], value)
            for key, value in expected.items()
        )

    def _equal_labelled(self, actual: Any, expected: Any) -> bool:
        """Rows are matched by their labels, or by position where the expected have none."""
        if not is_pandas(actual):
            is_plain = expected.ndim == 1 and is_counted(expected.index)
            return is_plain and self.equal(actual, _columns(expected)[0])
        if expected.ndim == 2 and not EXACT.equal(_column_names(actual), list(expected.columns)):
            return False
        given, wanted = _columns(actual), _columns(expected)
        if len(given) != len(wanted) or len(actual) != len(expected):
            return False
        if is_counted(expected.index) and all(map(self.equal, given, wanted)):
            return True
        order = _rows_for(expected.index, actual.index)
        return order is not None and all(map(self.equal, _columns(actual.iloc[order]), wanted))


EXACT = Comparison()  # decides the marks
ROUGH = Comparison(relative=1e-3)
ALIKE = Comparison(any_overflow=True)  # recognises a known mistake, even one that overflows
equal, close = EXACT.equal, EXACT.close


def _is_single_precision(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and _is_single_precision(value[0])
    return bool(getattr(value, "dtype", None) == np.dtype("float32"))


def _are_floats(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return set(map(type, value)) == {float} or all(map(_are_floats, value))
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")


def _scalars(value: Any) -> Iterator[Any]:
    if is_sequence(value):
        for item in items_of(value):
            yield from _scalars(item)
    else:
        yield value.item() if isinstance(value, np.generic | np.ndarray) else value


def _is_integer(actual: Any, expected: int) -> bool:
    """A float passes if only its last digits differ."""
    if isinstance(actual, float) and math.isfinite(actual):
        return round(actual) == expected and math.isclose(actual, expected, abs_tol=1e-9)
    return bool(actual == expected)


def _as_key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_as_key, key))
    if isinstance(key, float | np.floating) and not float(key).is_integer():
        return "float", f"{key:.6g}"
    return key


def _column_names(table: Any) -> list[Any] | None:
    return list(table.columns) if table.ndim == 2 else None


def _columns(table: Any) -> list[Any]:
    """Each column's values, with NaN for whatever is missing."""
    columns = [table] if table.ndim == 1 else [column for _, column in table.items()]
    return [
        column.to_numpy()
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufc"
        else column.astype(object).where(column.notna(), math.nan).tolist()
        for column in columns
    ]


def _rows_for(wanted: Any, labels: Any) -> list[int] | None:
    """Where each wanted label is among `labels`, taking repeated ones in order."""
    places: dict[Any, list[int]] = {_as_key(label): [] for label in wanted}
    for position, label in reversed(list(enumerate(labels))):
        try:
            places[_as_key(label)].append(position)
        except (KeyError, TypeError):
            return None
    rows = [places[key].pop() for key in map(_as_key, wanted) if places[key]]
    return rows if len(rows) == len(wanted) else None


def is_rearranged(result: Any, argument: Any) -> bool:
    """Whether a table is its argument's own rows in another order, as after sorting."""
    if not (is_pandas(result) and is_pandas(argument)):
        return False
    if not (argument.index.is_unique and result.index.isin(argument.index).all()):
        return False
    rows = argument.index.get_indexer(result.index)
    if list(rows) == sorted(rows):
        return False
    theirs = _columns(argument.iloc[rows])
    return any(equal(one, other) for one in _columns(result) for other in theirs)


def in_form_of(actual: Any, expected: Any) -> Any:
    """The same values in the expected containers, such as a tuple for a list, where they fit."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: in_form_of(item, expected.get(key)) for key, item in actual.items()}
    if isinstance(expected, list | tuple) and is_sequence(actual):
        items = items_of(actual)
        models = expected if len(expected) == len(items) else [None] * len(items)
        return type(expected)(map(in_form_of, items, models))
    if isinstance(expected, np.ndarray) and is_sequence(actual):
        array = np.asarray(actual)
        fits = array.squeeze().shape == expected.squeeze().shape
        return array.reshape(expected.shape) if fits else array
    if isinstance(expected, _Number) and aligned(actual, expected):
        return next(_scalars(actual))
    return actual


def is_same_kind(one: Any, other: Any) -> bool:
    return type(one) is type(other) or (isinstance(one, _Number) and isinstance(other, _Number))
