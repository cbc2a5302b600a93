"""Imports a submission forgivingly: its functions survive whatever is broken around them."""

import importlib.util
import linecache
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from autograder.worker import scripts
from autograder.worker.calls import explain
from autograder.worker.protocol import Defined, Load, Loaded, Place, Raised
from autograder.worker.reach import inspect_function
from autograder.worker.source import Source
from autograder.worker.statements import Broken, Statement, split

MAX_NOTES = 20


class Loader:
    """An import hook that serves the submission's modules from memory, after all real ones."""

    def __init__(self, load: Load, announce: Callable[[Place], None]) -> None:
        self.load, self.announce = load, announce
        self.files = {source.name: module for module, source in load.modules.items()}
        self.exercises = {name for names in load.exercises.values() for name in names}
        self.wanted = set(self.exercises)
        self.notes: list[str] = []
        self.broken: dict[str, Raised] = {}
        reference: dict[str, Any] = {}
        exec(load.stand_in_code, reference)
        self.stand_ins = {name: reference[name] for name in load.stand_ins}
        self.namespace: dict[str, Any] = {}

    def import_lesson(self) -> Loaded:
        sys.meta_path.append(self)
        spec = ModuleSpec(self.load.lesson, self)  # type: ignore[arg-type]
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        self.exec_module(module)
        self.namespace = vars(module)
        functions = {}
        for name in self.load.exercises[spec.name]:
            if name in self.broken:
                functions[name] = Defined(self.broken[name].place, broken=self.broken[name])
            elif callable(self.namespace.get(name)):
                functions[name] = inspect_function(self.namespace[name], self.files, self.exercises)
        return Loaded(functions, self.notes[:MAX_NOTES])

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = any(module.startswith(name + ".") for module in self.load.modules)
        if is_package or name in self.load.modules or name in self.load.exercises:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, namespace = module.__name__, vars(module)
        if source := self.load.modules.get(name):
            self._run(name, source, namespace)
        for exercise in self.load.exercises.get(name, []):
            if name != self.load.lesson:
                absent = ImportError(
                    f"{name}.py does not define {exercise}"
                    if source
                    else f"{exercise} is in {name}.py, which is not beside this file"
                )
                namespace.setdefault(exercise, _raiser(exercise, absent))
        namespace.update(self.stand_ins)

    def _run(self, module: str, source: Source, namespace: dict[str, Any]) -> None:
        namespace["__file__"] = str(Path.cwd() / source.name)
        linecache.cache[source.name] = (0, None, source.text.splitlines(True), source.name)
        pieces = list(split(source))
        unneeded = self._unneeded_lines(source, [p for p in pieces if isinstance(p, Statement)])
        for piece in pieces:
            if isinstance(piece, Broken):
                raised = Raised("SyntaxError", piece.message, (module, piece.line))
                self._fail(raised, piece.function, source, namespace)
            elif (piece.node.lineno, piece.node.col_offset) not in unneeded:
                self._execute(piece, (module, piece.node.lineno), source, namespace)
            namespace.update(self.stand_ins)

    def _unneeded_lines(self, source: Source, statements: list[Statement]) -> set[tuple[int, int]]:
        script: list[Statement] = []
        definitions: list[Statement] = []
        for statement in statements:
            if not scripts.is_main_guard(statement.node):
                (script if scripts.is_script(statement.node) else definitions).append(statement)
        self.wanted.update(*(scripts.names_in(statement.code) for statement in definitions))
        if not script:
            return set()
        lines = [source.where(node.lineno).removeprefix(f"{source.name}, ") for node, _ in script]
        listed = "; ".join(lines[:MAX_NOTES]) + ("; ..." if lines[MAX_NOTES:] else "")
        if self.load.run_scripts and scripts.is_needed(script, definitions, self.wanted):
            self.wanted.update(*(scripts.names_in(statement.code) for statement in script))
            return set()
        self.notes.append(f"{source.name}: code outside your functions was not run ({listed}).")
        return {(node.lineno, node.col_offset) for node, _ in script}

    def _execute(
        self, statement: Statement, place: Place, source: Source, namespace: dict[str, Any]
    ) -> None:
        if place in self.load.skip:
            self.notes.append(
                f"{source.where(place[1])} was skipped: it never finished, or it ended the program."
            )
            return
        self.announce(place)
        function = getattr(statement.node, "name", None)
        before = {name: namespace[name] for name in self.exercises & namespace.keys()}
        try:
            exec(statement.code, namespace)
        except BaseException as error:
            raised = explain(error, self.files)
            raised.place = place
            self._fail(raised, function, source, namespace)
        else:
            if function and place[0] == self.load.lesson:
                self.broken.pop(function, None)
        # A script's `predict = predict(...)` should not cost the function its marks.
        namespace.update({n: f for n, f in before.items() if not callable(namespace.get(n))})

    def _fail(
        self, raised: Raised, function: str | None, source: Source, namespace: dict[str, Any]
    ) -> None:
        assert raised.place
        what = f"{source.where(raised.place[1])}: {raised.kind}: {raised.message}".rstrip(": ")
        if function:
            namespace[function] = _raiser(function, RuntimeError(f"{function} is broken: {what}"))
        if function in self.load.exercises[self.load.lesson] and (
            raised.place[0] == self.load.lesson
        ):
            assert function
            self.broken[function] = raised
        else:
            self.notes.append(f"{what}. That statement was skipped.")


def _raiser(name: str, error: Exception) -> Callable[..., NoReturn]:
    def absent(*args: object, **kwargs: object) -> NoReturn:
        raise error.with_traceback(None)

    absent.__name__ = name
    return absent
