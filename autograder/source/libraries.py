"""The libraries that some code imports."""

import sys
from collections.abc import Iterable

from autograder.source.outline import Statement
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules

MAX_LIBRARIES = 200


def libraries_of(
    modules: Modules, syllabus: Syllabus, statements: Iterable[Statement] | None = None
) -> list[str]:
    """The libraries that these statements may import, or any outside a __main__ block."""
    if statements is None:
        statements = (each for source in modules.values() for each in source.outline.statements)
    others = {name.partition(".")[0] for name in [*modules, *syllabus.exercises, ""]}
    names = [
        name
        for statement in statements
        if statement.kind != "main"
        for module, taken in statement.imports
        if (top := module.partition(".")[0]) not in others and top not in sys.stdlib_module_names
        for name in ([module, f"{module}.{taken}"] if taken.isidentifier() else [module])
    ]
    return [name for name in dict.fromkeys(names) if "__main__" not in name][:MAX_LIBRARIES]
