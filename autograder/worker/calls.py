"""One call of one function: the same for a student's, the reference's and a known mistake's."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.text import printable, shorten
from autograder.values.codec import pack, to_bytes, unpack
from autograder.values.figures import describe
from autograder.values.packed import Items, Matrix, Packed, TextFile, decoder, encode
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
    packed = decoder.decode(arguments)
    assert isinstance(packed, Items)
    given = [materialise(argument, folder) for argument in packed.values]
    try:
        value = function(*given)
        changed = [
            position
            for position, before in enumerate(packed.values)
            if isinstance(given[position], list | dict | set) or hasattr(given[position], "shape")
            if to_bytes(given[position])
            != encode(before.array if isinstance(before, Matrix) else before)
        ]
        figure = describe(value)
        if figure and show:
            show(value)
        return Reply(Raw(encode(figure or pack(value))), None, changed, _form(value))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Reply(raised=explain(error, modules))
    finally:
        close_figures()


def _form(value: Any) -> str:
    if isinstance(value, tuple) and len(value) < 10:
        return " ".join(map(_form, value))
    if isinstance(value, float):
        return "float"
    return f"{type(value).__name__}{getattr(value, 'shape', '')}"


def materialise(packed: Packed, folder: Path) -> Any:
    if isinstance(packed, Matrix):
        return unpack(packed).view(np.matrix)
    if not isinstance(packed, TextFile):
        return unpack(packed)
    path = folder / packed.name
    path.unlink(missing_ok=True)  # it may be a link to a read-only dataset
    path.write_bytes(packed.text.encode())
    return str(path)


def explain(error: BaseException, modules: Mapping[str, str]) -> Raised:
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    raised = Raised(kind, printable(shorten(str(error), 500)))
    raised.cause = printable(shorten(str(error.__cause__ or ""), 500))
    for frame, line in traceback.walk_tb(error.__traceback__):
        if module := modules.get(frame.f_code.co_filename):
            raised.place, raised.function = (module, line or 1), frame.f_code.co_name
    cause: BaseException | None = error
    for _ in range(MAX_CAUSES):
        raised.refused = raised.refused or isinstance(cause, PermissionError)
        cause = cause and (cause.__cause__ or cause.__context__)
    return raised
