"""The usual other ways to pass the same arguments, and to know their sizes."""

import ast
import builtins
import itertools
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from autograder.course.plan import Call
from autograder.source.draft import Draft, Line, code_of
from autograder.values.codec import to_bytes
from autograder.values.packed import Array, Matrix

MAX_VECTORS, MAX_STRAYS = 4, 3
_SHAPERS = ("reshape", "zeros", "ones", "empty", "full", "eye", "range", "arange")

Vector = Literal["flat", "column", "row"]
Container = Literal["array", "matrix", "list", "pandas"]
Layout = Literal["as given", "transposed", "without ones"]


class Convention(NamedTuple):
    vectors: tuple[Vector, ...] = ()  # for each 1-D argument in turn
    container: Container = "array"
    layout: Layout = "as given"
    floats: bool = False

    @property
    def slips(self) -> list[str]:
        found = {
            "rows_for_columns": self.layout == "transposed",
            "adds_ones_again": self.layout == "without ones",
            f"{self.container}_input_only": self.container != "array",
            "row_vectors_only": "row" in self.vectors,
            "column_vectors_only": "column" in self.vectors,
            "integer_input": self.floats,
        }
        return [slip for slip, is_present in found.items() if is_present]


@lru_cache(maxsize=8192)
def adapted(call: Call, convention: Convention) -> Call:
    vectors, arguments = iter(convention.vectors), []
    for value in call.arguments:
        if isinstance(value, np.ndarray) and value.ndim in (1, 2) and value.dtype.kind in "iuf":
            value = _adapted(
                value, convention, next(vectors, "flat") if value.ndim == 1 else "flat"
            )
        arguments.append(value)
    return Call(to_bytes(arguments), call.expected)


def _adapted(array: Any, convention: Convention, vector: Vector) -> Any:
    array = array.astype(float) if convention.floats else array
    if array.ndim == 2 and convention.layout == "transposed":
        array = array.T
    if convention.layout == "without ones" and _starts_with_ones(array):
        array = array[:, 1:]
    array = {"flat": array, "column": array[..., None], "row": array[None]}[vector]
    if convention.container == "pandas":
        import pandas as pd

        return pd.DataFrame(array) if array.ndim == 2 else pd.Series(array)
    if convention.container == "matrix":
        return Matrix(Array(array.dtype.str, array.shape, array.tobytes()))
    return array.tolist() if convention.container == "list" else array


def _starts_with_ones(array: Any) -> bool:
    return array.ndim == 2 and array.shape[1] > 1 and bool((array[:, 0] == 1).all())


@lru_cache(maxsize=256)
def conventions(call: Call, floats: bool, with_pandas: bool) -> list[Convention]:
    """Those that depart least from what was asked for come first."""
    arrays = [value for value in call.arguments if isinstance(value, np.ndarray)]
    count = min(sum(array.ndim == 1 for array in arrays), MAX_VECTORS)
    kinds: tuple[Vector, ...] = ("flat", "column", "row")
    mixes = list(itertools.product(kinds, repeat=count))
    if count > 2:  # the first apart from the rest, or the last
        mixes = [mix for mix in mixes if len(set(mix[1:])) == 1 or len(set(mix[:-1])) == 1]
    layouts: list[Layout] = ["as given"]
    layouts += ["transposed"] * any(array.ndim == 2 for array in arrays)
    layouts += ["without ones"] * any(map(_starts_with_ones, arrays))
    found = [Convention((), "list", floats=floats)]
    found += [Convention((), "pandas", floats=floats)] * with_pandas
    for layout, mix in itertools.product(layouts, mixes):
        if layout == "as given" or "flat" not in mix or len(set(mix)) == 1:
            found.append(Convention(mix, "array", layout, floats))
        if layout == "as given" and "flat" not in mix:
            found.append(Convention(mix, "matrix", layout, floats))
    return sorted(found, key=lambda convention: len(convention.slips)) if arrays else []


class Resized(NamedTuple):
    strays: tuple[str, ...]  # names or numbers
    draft: Draft  # in which each of those is one of the first array's sizes


def resized(draft: Draft, call: Call, known: Collection[str]) -> Iterator[Resized]:
    """`known` are the file's functions and imports."""
    tree = ast.parse(code_of(draft))
    function, strays = tree.body[-1], _strays(tree, known)[:MAX_STRAYS]
    if not strays or not isinstance(function, ast.FunctionDef):
        return
    pairs = zip(function.args.args, call.arguments, strict=False)
    for parameter, array in [pair for pair in pairs if isinstance(pair[1], np.ndarray)][:1]:
        sizes = [f"{parameter.arg}.shape[{axis}]" for axis in range(min(array.ndim, 2))]
        options = [{stray: size} for stray in strays for size in sizes]
        options += [{stray: f"{size} + 1"} for stray in strays for size in sizes[1:]]
        if sizes[1:]:
            options += [
                dict(zip(two, sizes, strict=True)) for two in itertools.permutations(strays, 2)
            ]
        for option in options:
            yield Resized(tuple(option), _with_sizes(draft, function.lineno, option))


def _strays(tree: ast.Module, known: Collection[str]) -> list[str]:
    """Names from outside the function, and whole numbers that could be a size."""
    nodes, found = list(ast.walk(tree)), []
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
    for node in nodes:
        match node:
            case ast.Name(name) if not (name in bound or name in known or hasattr(builtins, name)):
                found.append(name)
            case ast.Constant(int(number)) if number > 2:
                found.append(str(number))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), given) if name in _SHAPERS:
                found += ["2"] * any(
                    re.search(r"(^|\(|, )2(\)|,|$)", ast.unparse(a)) for a in given
                )
    return list(dict.fromkeys(found))


def _with_sizes(draft: Draft, start: int, sizes: dict[str, str]) -> Draft:
    lines = list(draft)
    for number, stray in enumerate(sizes):
        word = re.compile(stray_pattern(stray))
        lines = [line._replace(text=word.sub(f"_size{number}", line.text)) for line in lines]
    setting = (f"global _size{n}; _size{n} = {size}" for n, size in enumerate(sizes.values()))
    lines.insert(start, Line(1, "; ".join(setting), range(0)))
    return tuple(lines)


def stray_pattern(stray: str) -> str:
    if stray == "2":  # in a shape or a range, and not in a formula
        return r"(?:(?<=\()|(?<=, ))2(?=[,)])"
    return rf"(?<![\w.]){stray}(?![\w.=])"
