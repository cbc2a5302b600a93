"""Arguments that are not plain data, such as functions, as code that makes them again."""

import ast
import functools
import inspect
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.course.layout import parse
from autograder.source.script import names_used_by
from autograder.text import decode
from autograder.values.codec import Keywords, pack
from autograder.values.packed import Recipe

MAX_DEPTH = 20
# The worker's own copy of the file would give the solution to any exercise.
_REFERENCE = "which is in the solutions, so a worker must not see it. Move it to assignments/checks"
Convert = Callable[[Any], Any]


def portable(value: Any, other: Convert = lambda value: value, depth: int = 0) -> Any:
    """The value, with a recipe for each function in it. `other` may replace anything else."""
    if depth > MAX_DEPTH:
        raise ValueError("a function that is passed as an argument must not be recursive")

    def inner(item: Any) -> Any:
        return portable(item, other, depth + 1)

    if (replaced := other(value)) is not value:
        return replaced
    if type(value) in (list, tuple) and not set(map(type, value)) <= {int, float, str}:
        return type(value)(map(inner, value))
    if type(value) in (dict, Keywords):
        return type(value)({key: inner(item) for key, item in value.items()})
    if isinstance(value, np.random.Generator):
        state = value.bit_generator.state
        code = f"import numpy; made = numpy.random.{state['bit_generator']}()"
        expression = "setattr(made, 'state', state) or numpy.random.Generator(made)"
        return Recipe("rng", code, expression, pack({"state": state}))
    if isinstance(value, functools.partial):
        parts = inner({"f": value.func, "a": value.args, "k": value.keywords})
        label = f"partial({getattr(parts['f'], 'label', '')}, ...)"
        return Recipe(label, "from functools import partial", "partial(f, *a, **k)", pack(parts))
    if isinstance(value, ModuleType) or callable(value):
        return _from_library(value) or _from_course(value, inner)
    return value


def _from_library(value: Any) -> Recipe | None:
    name = "" if isinstance(value, ModuleType) else getattr(value, "__qualname__", None)
    name = getattr(value, "__name__", "") if name is None else name
    homes = (
        [value.__name__] if isinstance(value, ModuleType) else [getattr(value, "__module__", "")]
    )
    for home in [*homes, "numpy", "scipy.special"]:  # a ufunc may not say where it is from
        module = sys.modules.get(home or "")
        found = functools.reduce(
            lambda o, n: getattr(o, n, None), filter(None, name.split(".")), module
        )
        if module and found is value and not _is_course_file(getattr(module, "__file__", None)):
            path = f"{home}:{name}"
            label = path.replace("builtins:", "").replace("numpy:", "np.").replace(":", ".")
            return Recipe(label, "import pkgutil", f"pkgutil.resolve_name({path!r})", pack({}))
    return None


def _is_course_file(file: str | None) -> bool:
    folders = (folder for folder in Path(file or "/").parents[:3])
    return any(
        f.name in ("solutions", "assignments") and (f.parent / "course.toml").exists()
        for f in folders
    )


def _from_course(function: Any, inner: Convert) -> Any:
    if not isinstance(function, FunctionType):
        return function
    code, file = function.__code__, Path(function.__code__.co_filename)
    if file.parent.name in ("solutions", "alternatives", "mistakes"):
        raise ValueError(f"an argument needs {function.__name__}, {_REFERENCE}")
    text = _source(code)
    found = inspect.getclosurevars(function)
    names = {name for name in names_used_by(code) if name in function.__globals__}
    values = {name: function.__globals__[name] for name in sorted(names)} | dict(found.nonlocals)
    values = {name: inner(value) for name, value in values.items() if value is not function}
    values["_defaults"] = inner((function.__defaults__, function.__kwdefaults__))
    is_lambda = code.co_name == "<lambda>"
    made = f"_made = {text}" if is_lambda else f"{text}\n_made = {code.co_name}"
    expression = (
        "[*map(_made.__setattr__, ('__defaults__', '__kwdefaults__'), _defaults), _made][-1]"
    )
    return Recipe(text if is_lambda else code.co_name, made, expression, pack(values))


@cache
def _source(code: CodeType) -> str:
    """Without the defaults and annotations, which name things that the worker does not have."""
    tree = parse(decode(Path(code.co_filename).read_bytes()))
    spots = {(line, column) for line, _, column, _ in code.co_positions() if line and column}

    def is_it(node: ast.AST) -> bool:
        if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            starts = {
                (n.lineno, n.col_offset) for n in ast.walk(node.body) if isinstance(n, ast.expr)
            }
            return node.lineno == code.co_firstlineno and bool(starts & spots)
        return isinstance(node, ast.FunctionDef) and (node.name, node.lineno) == (
            code.co_name,
            code.co_firstlineno,
        )

    if not (node := next(filter(is_it, ast.walk(tree)), None)):
        raise ValueError(f"{code.co_name} cannot be passed as an argument: use a plain function")
    bare: Any = ast.parse(ast.unparse(node)).body[0]
    bare = getattr(bare, "value", bare)
    given = bare.args
    given.defaults, given.kw_defaults, bare.returns = [], [None] * len(given.kwonlyargs), None
    for argument in filter(None, [*given.args, *given.kwonlyargs, given.vararg, given.kwarg]):
        argument.annotation = None
    return re.sub(r"\A(def .*\n)\s+(?:\"\"\"[\s\S]*?\"\"\")\n(?=\s)", r"\1", ast.unparse(bare))
