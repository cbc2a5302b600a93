"""Which of a submission's statements a worker is given to run."""

import re
from collections.abc import Iterator
from enum import IntEnum

from autograder.source.libraries import libraries_of
from autograder.source.outline import Statement
from autograder.source.script import is_scripts_import
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules, Source
from autograder.worker.protocol import Load, Module, Place, Step


class Extent(IntEnum):
    """How much of the files is run. Each is tried only for what failed with less."""

    DEFINITIONS = 0  # a shortcut past the script and its imports, which may take minutes
    WHOLE_FILE = 1  # as `import` runs a file, and as IPython runs a notebook
    AS_PROGRAM = 2  # as `python FILE` does, with its __main__ block


def load_for(modules: Modules, syllabus: Syllabus, extent: Extent) -> Load:
    load = Load(syllabus.lesson, {}, syllabus.exercises, syllabus.variables)
    load.as_main = extent >= _extent_of_main(modules[syllabus.lesson])
    statements = []
    for name, source in modules.items():
        load.modules[name] = module = Module(source.name, source.text, [])
        for statement, step in _steps(source, syllabus, _is_in_package(name, source)):
            if extent >= _extent_of(statement, name, modules, syllabus):
                module.steps.append(step)
                statements.append(statement)
    load.libraries = libraries_of(modules, syllabus, statements)
    return load


def added_by(extent: Extent, modules: Modules, syllabus: Syllabus) -> list[tuple[Place, Statement]]:
    """The statements that run at this extent, and not at a lesser one."""
    return [
        ((name, statement.line), statement)
        for name, source in modules.items()
        for statement in source.outline.statements
        if _extent_of(statement, name, modules, syllabus) == extent
    ]


def _extent_of_main(source: Source) -> Extent:
    return Extent.WHOLE_FILE if source.cells else Extent.AS_PROGRAM


def _extent_of(statement: Statement, module: str, modules: Modules, syllabus: Syllabus) -> int:
    if statement.kind == "main":
        return _extent_of_main(modules[module]) if module == syllabus.lesson else max(Extent) + 1
    if statement.kind == "script" or is_scripts_import(statement, modules, syllabus):
        return Extent.WHOLE_FILE
    return Extent.DEFINITIONS


def _is_in_package(name: str, source: Source) -> bool:
    return "." in name or source.name.endswith("__init__.py")


def _steps(
    source: Source, syllabus: Syllabus, in_package: bool
) -> Iterator[tuple[Statement, Step]]:
    answered: set[str] = set()
    for statement in source.outline.statements:
        step = Step(statement.line, statement.last, statement.text, statement.function)
        if answered.intersection(statement.binds) and syllabus.is_stub(statement):
            continue  # a pasted copy of the handout never replaces an answer
        if statement.kind == "broken":
            step.text, step.syntax_error = "", (statement.error_line, statement.error)
            if source.cells and statement.function in answered:
                step.function = ""  # a cell that fails leaves the earlier definition in place
        elif syllabus.is_begun(statement):
            answered.update(statement.binds)
        if statement.imports and not in_package:  # `from .tools` means the file beside this one
            step.text = re.sub(r"\Afrom \.+ *(?=import\b)|(?<=\Afrom )\.+", "", step.text)
        yield statement, step
