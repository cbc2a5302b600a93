"""An autograder in which student code only ever returns values.

The names here are all that a course's own files import. They load on first use, so that the
command starts without NumPy or pytest.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.course.catalogue import alternative as alternative
    from autograder.course.catalogue import mistake as mistake
    from autograder.course.fixtures import Check as Check
    from autograder.selfcheck.plugin import install_self_check as install_self_check
    from autograder.values.figures import Figure as Figure
    from autograder.values.figures import Panel as Panel
    from autograder.values.figures import Trace as Trace
    from autograder.values.packed import TextFile as TextFile

_HOMES = {
    "course.catalogue": ("alternative", "mistake"),
    "course.fixtures": ("Check",),
    "selfcheck.plugin": ("install_self_check",),
    "values.figures": ("Figure", "Panel", "Trace"),
    "values.packed": ("TextFile",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
