"""What a loaded function reaches beyond its arguments: other exercises, and global data."""

import contextlib
import dis
from collections.abc import Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from autograder.worker.protocol import Defined
from autograder.worker.scripts import globals_in, names_in

_READS = {code: name for name, code in dis.opmap.items() if "LOAD_FAST" in name}


def inspect_function(function: Any, files: Mapping[str, str], exercises: set[str]) -> Defined:
    """`files` maps the file names of the student's code to its module names."""
    defined, uses, data = Defined(), set(), set()
    pending, seen = [function], set()
    while pending:
        current = pending.pop()
        if id(current) in seen:
            continue
        seen.add(id(current))
        pending += _carried_by(current)
        if not isinstance(current, FunctionType):
            continue
        uses.add(current.__name__)
        code, namespace = current.__code__, current.__globals__
        if code.co_filename not in files:
            continue
        if defined.place is None or code.co_name == getattr(function, "__name__", None):
            defined.place = files[code.co_filename], code.co_firstlineno
            defined.unread = _unread(code)
        names = names_in(code)
        uses |= names  # covers `lesson.function` and imports inside the function
        for name in names & namespace.keys():
            value = namespace[name]
            if isinstance(value, ModuleType):
                if value.__name__ in files.values():
                    pending += [vars(value)[found] for found in names & vars(value).keys()]
            elif callable(value):
                pending.append(value)
            elif _is_data(value, code) and name in globals_in(code, "LOAD_GLOBAL"):
                data.add(name)
    defined.uses, defined.globals = sorted(uses & exercises), sorted(data)
    return defined


def _carried_by(value: Any) -> list[Any]:
    """The functions inside a decorated function, a default argument or a class."""
    if isinstance(value, type):
        return list(vars(value).values())
    inside = [getattr(value, "__wrapped__", None)]
    if isinstance(value, FunctionType):
        inside += value.__defaults__ or ()
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # not bound yet
                inside.append(cell.cell_contents)
    return [item for item in inside if callable(item)]


def _is_data(value: object, reader: CodeType) -> bool:
    """Settings such as a tolerance or column names are data only if an argument goes unread."""
    is_names = isinstance(value, list | tuple) and value and isinstance(value[0], str)
    if not (is_names or isinstance(value, float | str | bool) or value is None):
        return not isinstance(value, int) or value > 2
    return bool(_unread(reader))


def _unread(code: CodeType) -> list[int]:
    """Reads the bytes themselves: the `dis` module would double the time to load a file."""
    read: set[int] = set()
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if name := _READS.get(operation):
            read.update(divmod(argument, 16) if name.count("_FAST") == 2 else [argument])
    names = enumerate(code.co_varnames[: code.co_argcount])
    return [n for n, name in names if n not in read and name not in code.co_cellvars]
