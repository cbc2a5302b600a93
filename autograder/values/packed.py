"""The closed set of values that may cross between judge and worker. Nothing is pickled."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from autograder.values.figures import Figure

ARRAY_TYPES = r"\A(\?|\|[iu]1|<[iuf][248]|<c(8|16)|<[Mm]8\[([YMWDhms]|[mun]s)\])\Z"
PANDAS_TYPES = r"\A(|str|string|boolean|U?Int(8|16|32|64)|Float(32|64))\Z"


class Array(Struct, tag=True):
    """An array of numbers or times."""

    dtype: Annotated[str, Meta(pattern=ARRAY_TYPES)]
    shape: tuple[int, ...]
    data: bytes


class Matrix(Struct, tag=True):
    """An argument that reaches the function as an np.matrix."""

    array: Array


class Cells(Struct, tag=True):
    """An array of text or of objects."""

    is_text: bool
    shape: tuple[int, ...]
    values: "list[Packed]"


class Spelt(Struct, tag=True):
    """A single value that MessagePack has no type for."""

    kind: Literal["int", "complex", "bytes", "datetime", "date", "timedelta"]
    text: str


class Items(Struct, tag=True):
    values: "list[Packed]"
    is_tuple: bool = False


class Members(Struct, tag=True):
    values: "list[Packed]"
    is_frozen: bool = False


class Pairs(Struct, tag=True):
    keys: "list[Packed]"
    values: "list[Packed]"


class Column(Struct, omit_defaults=True):
    """A Series without its labels, or one level of those labels."""

    values: Array | Cells  # with `categories`, positions among them
    name: "Packed" = None
    dtype: Annotated[str, Meta(pattern=PANDAS_TYPES)] = ""  # if not that of `values`
    zone: str = ""
    categories: "Column | None" = None
    ordered: bool = False


class Series(Struct, tag=True):
    column: Column
    index: list[Column]  # its levels; none where rows are merely counted


class Frame(Struct, tag=True):
    data: list[Column]
    columns: list[Column]
    index: list[Column]
    length: int


class Table(Struct, tag=True):
    """A DataFrame as recordings of format 1 hold it."""

    columns: list[str]
    rows: Array | Items


class TextFile(Struct, tag=True):
    """An argument that reaches the function as the path of a file with this text."""

    name: str
    text: str


class Named(Struct, tag=True):
    """A call's keyword arguments, which come last."""

    pairs: Pairs


class Recipe(Struct, tag=True):
    """An argument such as a function: run `code`, add `values`, and work out `expression`."""

    label: str  # what feedback calls it
    code: str
    expression: str
    values: "Packed"


class Handle(Struct, tag=True):
    """An object that stays in the worker."""

    number: int


class Opaque(Struct, tag=True):
    """Anything else: only the name of its type crosses."""

    kind: str


_Single = None | bool | int | float | str | Spelt | TextFile | Figure | Opaque
_Argument = Matrix | Named | Recipe | Handle
Packed = _Single | _Argument | Array | Cells | Items | Members | Pairs | Series | Frame | Table

encode = msgspec.msgpack.Encoder().encode
OPAQUE = encode(Opaque(""))[:-1]  # how each begins; 0x82 starts no character of any text
decoder: msgspec.msgpack.Decoder[Packed] = msgspec.msgpack.Decoder(Packed)
