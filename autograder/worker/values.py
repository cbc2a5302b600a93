"""The closed set of values that may cross between judge and worker. Nothing is pickled."""

import collections
import math
import numbers
import sys
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from autograder.text import printable
from autograder.worker.figures import Figure

MAX_DEPTH = 16
MAX_EXTENT = 2**24  # for arrays with no items, whose size the reply's own limit does not bound


class Array(Struct, tag=True):
    dtype: Literal["?", "<i8", "<f8"]
    shape: tuple[int, ...]
    data: bytes


class Items(Struct, tag=True):
    values: "list[Packed]"
    is_tuple: bool = False


class Pairs(Struct, tag=True):
    keys: list[bool | int | float | str | None]
    values: "list[Packed]"


class Table(Struct, tag=True):
    columns: list[str]
    rows: Array | Items


class TextFile(Struct, tag=True):
    """An argument that reaches the function as the path of a file with this text."""

    name: str
    text: str


class Opaque(Struct, tag=True):
    """Anything else: only the name of its type crosses."""

    kind: str


Packed = (
    None | bool | int | float | str | Array | Items | Pairs | Table | TextFile | Figure | Opaque
)
_DTYPES: dict[str, Any] = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
decoder: msgspec.msgpack.Decoder[Packed] = msgspec.msgpack.Decoder(Packed)


def pack(value: Any) -> Packed:
    if isinstance(value, np.ndarray):
        if (dtype := _DTYPES.get(value.dtype.kind)) is None:
            return pack(value.tolist())
        return Array(dtype, value.shape, np.asarray(value, dtype).tobytes())
    if isinstance(value, float):
        return float(value)
    if isinstance(value, list | tuple | range | collections.deque):
        return Items([pack(item) for item in value], isinstance(value, tuple))
    if value is None or isinstance(value, bool | TextFile):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer) and abs(int(value)) < 2**63:
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, str):
        return printable(str(value))
    if isinstance(value, dict):
        return Pairs([_pack_key(key) for key in value], [pack(item) for item in value.values()])
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Series):
        return pack(value.to_numpy())
    if pandas and isinstance(value, pandas.DataFrame):
        rows = pack(value.to_numpy())
        assert isinstance(rows, Array | Items)
        return Table([printable(str(name)) for name in value.columns], rows)
    return Opaque(type(value).__name__)


def _pack_key(key: object) -> bool | int | float | str | None:
    packed = pack(key)
    return packed if isinstance(packed, None | int | float | str) else printable(repr(key))


def unpack(packed: Packed, depth: int = 0) -> Any:
    """The Python value, with tables, files and figures left as descriptions.

    Raises ValueError for anything that `pack` would not have made.
    """
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(packed, Array):
        if math.prod(length or 1 for length in packed.shape[:MAX_DEPTH]) > MAX_EXTENT or (
            len(packed.shape) > MAX_DEPTH
        ):
            raise ValueError("an absurd shape")
        return np.frombuffer(packed.data, packed.dtype).reshape(packed.shape).copy()
    if isinstance(packed, Items):
        items = [unpack(item, depth + 1) for item in packed.values]
        return tuple(items) if packed.is_tuple else items
    if isinstance(packed, Pairs):
        values = (unpack(item, depth + 1) for item in packed.values)
        return dict(zip(packed.keys, values, strict=True))
    if isinstance(packed, Table):
        unpack(packed.rows, depth + 1)
    return packed
