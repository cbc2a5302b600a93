"""One call of one function: the same for a student's, the reference's and a known mistake's."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Raw

from autograder.text import printable, shorten
from autograder.worker.figures import close_figures, describe
from autograder.worker.protocol import Raised, Reply, encode
from autograder.worker.values import Items, Packed, Table, TextFile, decoder, pack, unpack


def call(
    function: Callable[..., Any], arguments: Raw, folder: Path, modules: Mapping[str, str]
) -> Reply:
    """`modules` maps the file names of the student's code to its module names."""
    packed = decoder.decode(arguments)
    assert isinstance(packed, Items)
    given = [materialise(argument, folder) for argument in packed.values]
    try:
        value = function(*given)
        changed = [
            position
            for position, before in enumerate(packed.values)
            if isinstance(given[position], list | dict) or hasattr(given[position], "shape")
            if encode(pack(given[position])) != encode(before)
        ]
        return Reply(Raw(encode(describe(value) or pack(value))), None, changed, _form(value))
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
    if isinstance(packed, TextFile):
        path = folder / packed.name
        path.unlink(missing_ok=True)  # it may be a link to a read-only dataset
        path.write_text(packed.text, encoding="utf-8")
        return str(path)
    if isinstance(packed, Table):
        import pandas as pd

        return pd.DataFrame(unpack(packed.rows), columns=packed.columns)
    return unpack(packed)


def explain(error: BaseException, modules: Mapping[str, str]) -> Raised:
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    raised = Raised(kind, printable(shorten(str(error), 500)))
    for frame, line in traceback.walk_tb(error.__traceback__):
        if module := modules.get(frame.f_code.co_filename):
            raised.place, raised.function = (module, line or 1), frame.f_code.co_name
    return raised
