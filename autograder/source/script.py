"""How a submission's script and its definitions touch each other."""

import importlib.util
import re
import sys
import warnings
from collections.abc import Collection
from functools import lru_cache
from types import CodeType

from autograder.source.outline import Statement
from autograder.source.parsing import UNPARSABLE
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules

# An argument may be one of their values, so even a function that never names them needs them.
_ALWAYS_NEEDED = ("numpy", "pandas", "matplotlib")


def is_scripts_import(statement: Statement, modules: Modules, syllabus: Syllabus) -> bool:
    """Whether it imports an installed library under names that no definition mentions."""
    if not statement.text.startswith(("import ", "from ")) or not statement.imports:
        return False
    package = statement.imports[0].module.partition(".")[0]
    if package in (*_ALWAYS_NEEDED, *modules, *syllabus.exercises) or not _is_library(package):
        return False
    if not {"*", *syllabus.taught}.isdisjoint(statement.binds):
        return False
    return not any(
        mentions(other, statement.binds)
        for other in _statements(modules)
        if other.kind == "definition" and other is not statement
    )


def can_steer(modules: Modules, wanted: Collection[str]) -> bool:
    """Whether the script sets a wanted name or a definition's, or touches a variable in one."""
    statements = _statements(modules)
    definitions = [each for each in statements if each.kind == "definition"]
    script = [each for each in statements if each.kind in ("script", "main")]
    fixed = {name for each in definitions if each.function or each.imports for name in each.binds}
    if any(fixed.union(wanted).intersection(each.binds) for each in script):
        return True
    if any("global" in each.text for each in definitions):
        return True
    variables = {name for each in statements for name in each.binds} - fixed
    named = variables & {name for each in definitions for name in _named_by(each.text)}
    return any(mentions(each, named) for each in script)


def mentions(statement: Statement, names: Collection[str]) -> bool:
    likely = {name for name in names if name in statement.text}  # splitting into words is slower
    return bool(likely) and not likely.isdisjoint(re.findall(r"\w+", statement.text))


def names_used_by(code: CodeType) -> set[str]:
    """Its globals and attributes, and those of the functions inside it."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(names_used_by, inner))


def _named_by(text: str) -> set[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return names_used_by(compile(text, "", "exec"))
    except UNPARSABLE:
        return set(re.findall(r"\w+", text))


def _statements(modules: Modules) -> list[Statement]:
    return [statement for source in modules.values() for statement in source.outline.statements]


@lru_cache(maxsize=256)
def _is_library(package: str) -> bool:
    if not package or package in (*sys.stdlib_module_names, "__main__"):
        return False
    return importlib.util.find_spec(package) is not None
