"""Python's values to packed ones, and back."""

import collections
import math
import numbers
import re
import sys
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from autograder.values.packed import (
    ARRAY_TYPES,
    PANDAS_TYPES,
    Array,
    Cells,
    Column,
    Frame,
    Handle,
    Items,
    Matrix,
    Members,
    Named,
    Opaque,
    Packed,
    Pairs,
    Recipe,
    Series,
    Spelt,
    Table,
    TextFile,
    decoder,
    encode,
)

MAX_DEPTH = 16
MAX_EXTENT = 2**24  # for sizes that the reply's own limit does not bound
MAX_COLLISIONS = 1000  # keys with equal hashes make building a set or a dict quadratic
MAX_COLUMNS = 10_000
FEW = 8  # a longer list is worth checking for holding only floats
_ARRAYS = np.ndarray, np.float32, np.datetime64, np.timedelta64
_SEQUENCES = list, tuple, range, collections.deque
_AS_THEY_ARE = bool, TextFile, Matrix, Recipe, Handle
_MICROSECOND = timedelta(microseconds=1)
_READERS: dict[str, Callable[[str], Any]] = {
    "int": lambda text: int(text, 16),
    "complex": complex,
    "bytes": bytes.fromhex,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "timedelta": lambda text: int(text) * _MICROSECOND,
}


class Keywords(dict[str, Any]):
    """The last of a call's arguments, if it has any keywords."""


def split(arguments: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    has_keywords = arguments and isinstance(arguments[-1], Keywords)
    return (arguments[:-1], arguments[-1]) if has_keywords else (arguments, {})


def to_bytes(value: Any) -> bytes:
    return encode(pack(value))


def from_bytes(data: bytes) -> Any:
    return unpack(decoder.decode(data))


def pack(value: Any) -> Packed:
    if isinstance(value, float):
        return float(value)
    if isinstance(value, _ARRAYS):
        return _pack_array(np.asarray(value))
    if isinstance(value, _SEQUENCES):
        return Items([pack(item) for item in value], isinstance(value, tuple))
    if value is None or isinstance(value, _AS_THEY_ARE):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        return int(value) if abs(int(value)) < 2**63 else Spelt("int", hex(value))
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, dict):
        pairs = Pairs([pack(key) for key in value], [pack(item) for item in value.values()])
        return Named(pairs) if isinstance(value, Keywords) else pairs
    if isinstance(value, set | frozenset):
        return Members(sorted(map(pack, value), key=encode), isinstance(value, frozenset))
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NA or value is pandas.NaT:
            return math.nan
        if isinstance(value, pandas.Series):
            return Series(_pack_column(value), _pack_labels(value.index))
        if isinstance(value, pandas.DataFrame):
            data = [_pack_column(column) for _, column in value.items()]
            return Frame(data, _pack_labels(value.columns), _pack_labels(value.index), len(value))
        if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            return _pack_array(np.asarray(value))
    return _pack_rarity(value)


def _pack_rarity(value: Any) -> Packed:
    match value:
        case numbers.Real():
            return float(value)
        case complex() | np.complexfloating():
            return Spelt("complex", repr(complex(value)))
        case bytes():
            return Spelt("bytes", value.hex())
        case datetime():
            return Spelt("datetime", value.isoformat())
        case date():
            return Spelt("date", value.isoformat())
        case timedelta():
            return Spelt("timedelta", str(value // _MICROSECOND))
    return Opaque(type(value).__name__)


def _pack_array(array: np.ndarray) -> Array | Cells:
    if dtype := _name_of(array.dtype):
        return Array(dtype, array.shape, array.tobytes())
    return Cells(array.dtype.kind == "U", array.shape, [*map(pack, array.ravel().tolist())])


@lru_cache(maxsize=64)
def _name_of(dtype: np.dtype[Any]) -> str:
    """Empty unless its arrays travel as their bytes."""
    name = "?" if dtype.kind == "b" else dtype.str
    return name if re.match(ARRAY_TYPES, name) else ""


def _pack_labels(labels: Any) -> list[Column]:
    if is_counted(labels):
        return []
    return [_pack_column(labels.get_level_values(level)) for level in range(labels.nlevels)]


def is_counted(labels: Any) -> bool:
    """Whether these are only the 0, 1, 2, ... that pandas gives to what has no labels."""
    steps = getattr(labels, "start", None), getattr(labels, "step", None)
    return steps == (0, 1) and labels.name is None


def _pack_column(column: Any) -> Column:
    """Of a Series or an Index."""
    dtype, name = column.dtype, pack(column.name)
    if isinstance(dtype, np.dtype):
        return Column(_pack_array(column.to_numpy()), name)
    if dtype.name == "category":
        codes, categories = _pack_array(column.array.codes), _pack_column(dtype.categories)
        return Column(codes, name, categories=categories, ordered=dtype.ordered)
    if zone := getattr(dtype, "tz", None):
        in_utc = _pack_array(column.array.tz_convert(None).to_numpy())
        return Column(in_utc, name, zone=getattr(zone, "key", None) or getattr(zone, "zone", "UTC"))
    known = dtype.name if re.match(PANDAS_TYPES, dtype.name) else ""
    return Column(_pack_array(column.to_numpy(object)), name, known)


def unpack(packed: Packed, depth: int = 0, make: Callable[[Packed], Any] | None = None) -> Any:
    """The Python value. Files, functions and figures are left as descriptions, or go to `make`.

    What `pack` would not have made may raise any exception.
    """
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")

    def each(items: list[Packed]) -> list[Any]:
        if len(items) > FEW and set(map(type, items)) == {float}:
            return items
        return [unpack(item, depth + 1, make) for item in items]

    match packed:
        case Array():
            array = np.frombuffer(packed.data, packed.dtype).reshape(_sane(packed.shape))
            return array.copy() if array.ndim else array[()]
        case Named():
            return Keywords(unpack(packed.pairs, depth + 1, make))
        case Items():
            return tuple(each(packed.values)) if packed.is_tuple else each(packed.values)
        case Pairs():
            return dict(zip(_distinct(each(packed.keys)), each(packed.values), strict=True))
        case Members():
            return (frozenset if packed.is_frozen else set)(_distinct(each(packed.values)))
        case Cells():
            return _unpack_cells(each(packed.values), packed.is_text).reshape(_sane(packed.shape))
        case Spelt():
            return _READERS[packed.kind](packed.text)
        case Series() | Frame() | Table():
            return _unpack_pandas(packed, depth + 1)
    return make(packed) if make else packed


@lru_cache(maxsize=256)
def _sane(shape: tuple[int, ...]) -> tuple[int, ...]:
    if len(shape) > MAX_DEPTH or math.prod(length or 1 for length in shape) > MAX_EXTENT:
        raise ValueError("an absurd shape")
    return shape


def _distinct(keys: list[Any]) -> list[Any]:
    if len(keys) - len(set(map(hash, keys))) > MAX_COLLISIONS:
        raise ValueError("too many keys with one hash")
    return keys


def _unpack_cells(items: list[Any], is_text: bool) -> np.ndarray:
    if not is_text:
        return np.fromiter(items, object, len(items))
    _sane((len(items), max(map(str.__len__, items), default=0)))  # each is as wide as the widest
    return np.array(items, str)


def _unpack_pandas(packed: Series | Frame | Table, depth: int) -> Any:
    import pandas as pd

    if isinstance(packed, Table):
        return pd.DataFrame(unpack(packed.rows, depth), columns=packed.columns)
    if isinstance(packed, Series):
        series = _unpack_column(packed.column, depth)
        return series.set_axis(_unpack_labels(packed.index, len(series), depth))
    if len(packed.data) > MAX_COLUMNS:
        raise ValueError("too many columns")
    data = dict(enumerate(_unpack_column(column, depth) for column in packed.data))
    frame = pd.DataFrame(data or None, None if data else pd.RangeIndex(_sane((packed.length,))[0]))
    frame.columns = _unpack_labels(packed.columns, len(data), depth)
    frame.index = _unpack_labels(packed.index, len(frame), depth)
    return frame


def _unpack_labels(levels: list[Column], length: int, depth: int) -> Any:
    import pandas as pd

    if len(levels) > MAX_DEPTH:
        raise ValueError("too many levels")
    columns = [_unpack_column(level, depth) for level in levels]
    if len(columns) > 1:
        return pd.MultiIndex.from_arrays(columns)
    return pd.Index(columns[0], columns[0].dtype) if columns else pd.RangeIndex(length)


def _unpack_column(column: Column, depth: int) -> Any:
    import pandas as pd

    values, name = unpack(column.values, depth), unpack(column.name, depth)
    if column.categories:
        categories = _unpack_column(column.categories, depth + 1)
        values = pd.Categorical.from_codes(values, categories, column.ordered)
    series = pd.Series(values, dtype=column.dtype or values.dtype, name=name)
    if column.zone:
        return series.dt.tz_localize("UTC").dt.tz_convert(ZoneInfo(column.zone))
    return series
