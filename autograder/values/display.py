"""Values as a student would type them."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from autograder.text import printable, shorten
from autograder.values.codec import is_counted
from autograder.values.compare import is_pandas
from autograder.values.figures import Figure
from autograder.values.packed import Opaque, Recipe, TextFile

MAX_ITEMS = 12
MAX_TEXT = 600
WIDE = 70
MAX_PRINTED_LINES = 20


def show(value: Any, indent: str = "") -> str:
    """Short and harmless, with a wide matrix's rows on lines of their own."""
    text = _code(value)
    if len(text) > WIDE:
        text = text.replace("([[", f"([\n{indent}    [").replace("], [", f"],\n{indent}    [")
    return printable(shorten(text, MAX_TEXT))


def brief(value: Any, with_shape: bool = True) -> str:
    """On one short line, to four digits."""
    if isinstance(value, tuple) and len(value) < 6:
        return ", ".join(brief(item, with_shape=False) for item in value)
    if isinstance(value, np.ndarray) and value.ndim:
        text = _code(value).removeprefix("np.array(").removesuffix(")")
        shape = f", shape {value.shape}" + ", integers" * (value.dtype.kind in "iu")
    else:
        text, shape = _code(value), ""
    text = re.sub(r"\d+\.\d{5,}(e[-+]\d+)?", lambda number: f"{float(number[0]):.4g}", text)
    return printable(shorten(text, WIDE)) + shape * with_shape


def _code(value: Any) -> str:
    match value:
        case np.ndarray() if value.ndim > 3 or max(value.shape, default=0) > 10**4:
            return f"an array of shape {value.shape}"
        case np.ndarray() if value.ndim:
            return f"np.array({_code(value[(slice(MAX_ITEMS + 1),) * value.ndim].tolist())})"
        case np.ndarray() | np.generic():
            return _code(value.item())
        case float():
            return re.sub("nan|inf", r"np.\g<0>", repr(float(f"{value:.8g}")))
        case int() if value.bit_length() > 4 * MAX_TEXT:
            return "an enormous integer"
        case list():
            return f"[{_join(map(_code, value))}]"
        case tuple():
            return f"({_join(map(_code, value))}{',' * (len(value) == 1)})"
        case set() | frozenset() if value:
            return "{" + _join(sorted(map(_code, value))) + "}"
        case dict():
            return "{" + _join(f"{_code(key)}: {_code(item)}" for key, item in value.items()) + "}"
        case TextFile():
            return f"<the path of a file holding {value.text!r}>"
        case Recipe():
            return value.label
        case Figure():
            return "a Figure"
        case Opaque():
            return f"an object of type {value.kind}"
    return _table(value) if is_pandas(value) else repr(value)


def _table(table: Any) -> str:
    head = table.iloc[: MAX_ITEMS + 1]
    index = "" if is_counted(head.index) else f", index={_code(list(head.index))}"
    rows = _code(head.astype(object).to_numpy().tolist())
    if table.ndim == 1:
        return f"pd.Series({rows}{index})"
    return f"pd.DataFrame({rows}, columns={_code(list(table.columns))}{index})"


def _join(items: Iterable[str]) -> str:
    texts = list(islice(items, MAX_ITEMS + 1))
    return ", ".join(texts[:MAX_ITEMS] + ["..."] * (len(texts) > MAX_ITEMS))


def first_lines(text: str, count: int = MAX_PRINTED_LINES) -> str:
    lines = [printable(shorten(line, 200)) for line in text.rstrip().split("\n", count)]
    return "\n".join(lines[:count] + ["..."] * (len(lines) > count))
