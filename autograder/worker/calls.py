"""One call of one function: the same for a student's, the reference's and a known mistake's."""

import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.text import printable, shorten
from autograder.values.codec import pack, split, to_bytes, unpack
from autograder.values.figures import describe
from autograder.values.packed import (
    Array,
    Handle,
    Items,
    Matrix,
    Named,
    Packed,
    Pairs,
    Recipe,
    TextFile,
    decoder,
    encode,
)
from autograder.worker.objects import Objects
from autograder.worker.plots import close_figures
from autograder.worker.protocol import Raised, Reply

MAX_CAUSES = 10


def call(
    function: Callable[..., Any],
    arguments: Raw,
    folder: Path,
    modules: Mapping[str, str],
    show: Callable[[Any], None] | None = None,
) -> Reply:
    """`modules` maps the file names of the student's code to its module names.

    `show` is given the result if that is a figure.
    """
    try:
        value, changed = _apply(function, arguments, folder)
        figure = describe(value)
        if figure and show:
            show(value)
        return Reply(Raw(encode(figure or pack(value))), None, list(changed), _form(value))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Reply(raised=explain(error, modules))
    finally:
        close_figures()


def use(
    function: Callable[..., Any],
    arguments: Raw,
    folder: Path,
    modules: Mapping[str, str],
    objects: Objects,
) -> Reply:
    """One step of a test. The value holds the result, and then each argument that changed."""
    try:
        value, changed = _apply(function, arguments, folder, objects)
        both = Items([objects.export(each) for each in (value, *changed.values())])
        return Reply(Raw(encode(both)), None, list(changed))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Reply(raised=explain(error, modules))


def _apply(
    function: Callable[..., Any], arguments: Raw, folder: Path, objects: Objects | None = None
) -> tuple[Any, dict[int, Any]]:
    packed = decoder.decode(arguments)
    assert isinstance(packed, Items)
    given = [materialise(argument, folder, objects) for argument in packed.values]
    before = {
        position: to_bytes(value)
        if isinstance(each, Items | Named | Pairs | Matrix)
        else encode(each)
        for position, (each, value) in enumerate(zip(packed.values, given, strict=True))
        if isinstance(value, list | dict | set) or hasattr(type(value), "shape")
    }
    positional, keywords = split(given)
    value = function(*positional, **keywords)
    return value, {n: given[n] for n in before if to_bytes(given[n]) != before[n]}


def _form(value: Any) -> str:
    if isinstance(value, tuple) and len(value) < 10:
        return " ".join(map(_form, value))
    if isinstance(value, float):
        return "float"
    return f"{type(value).__name__}{getattr(value, 'shape', '')}"


def materialise(packed: Packed, folder: Path, objects: Objects | None = None) -> Any:
    """Only for arguments, which come from the course: a recipe is code."""
    if isinstance(packed, Array | float | int):  # most are
        return unpack(packed)

    def made(each: Packed) -> Any:
        match each:
            case TextFile(name, text):
                (path := folder / name).unlink(missing_ok=True)  # it may be a read-only link
                path.write_bytes(text.encode())
                return str(path)
            case Matrix(array):
                return unpack(array).view(np.matrix)
            case Handle(number) if objects:
                return objects.held[number]
            case Recipe(_, code, expression, values):
                namespace: dict[str, Any] = {}
                exec(compiled(code, "exec"), namespace)
                namespace.update(unpack(values, make=made))
                return eval(compiled(expression, "eval"), namespace)
        return each

    return unpack(packed, make=made)


@lru_cache(maxsize=256)
def compiled(code: str, mode: str) -> CodeType:
    return compile(code, "<string>", mode)


def explain(error: BaseException, modules: Mapping[str, str]) -> Raised:
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    raised = Raised(kind, printable(shorten(str(error), 500)))
    raised.cause = printable(shorten(str(error.__cause__ or ""), 500))
    raised.types = [each.__name__ for each in type(error).__mro__[:MAX_CAUSES]]
    for frame, line in traceback.walk_tb(error.__traceback__):
        if module := modules.get(frame.f_code.co_filename):
            raised.place, raised.function = (module, line or 1), frame.f_code.co_name
    cause: BaseException | None = error
    for _ in range(MAX_CAUSES):
        raised.refused = raised.refused or isinstance(cause, PermissionError)
        cause = cause and (cause.__cause__ or cause.__context__)
    return raised
