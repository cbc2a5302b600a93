"""Runs one of the student's files, keeping its functions whatever is broken around them."""

import ast
import linecache
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from autograder.worker import scripts
from autograder.worker.calls import explain
from autograder.worker.protocol import Flaw, Load, Place, Raised
from autograder.worker.statements import POSTPONED_ANNOTATIONS, Broken, Statement, compiled, split

LISTED_LINES = 20
_DEDENTED = ("'return' outside function", "unexpected indent")


@dataclass
class Shared:
    """What the modules of one submission have in common."""

    load: Load
    announce: Callable[[Place], None]
    stand_ins: dict[str, Any]
    exercises: set[str]
    wanted: set[str]  # names that code which has been run may ask for
    notes: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)


class ModuleRun:
    def __init__(self, shared: Shared, name: str, namespace: dict[str, Any]) -> None:
        self.shared, self.name, self.namespace = shared, name, namespace
        self.source = shared.load.modules[name]
        self.broken: dict[str, Raised] = {}
        self.flaws: dict[str, tuple[Flaw, int]] = {}
        self.answered: set[str] = set()  # functions that have a definition other than the stub

    def run(self) -> None:
        file = self.namespace["__file__"] = self.source.name
        linecache.cache[file] = (0, None, self.source.text.splitlines(True), file)
        pieces = list(split(self.source))
        unneeded = self._unneeded([piece for piece in pieces if isinstance(piece, Statement)])
        previous = None
        for piece in pieces:
            if isinstance(piece, Broken):
                if previous and piece.message in _DEDENTED:
                    self.flaws[previous] = "line_outside_function", piece.line
                raised = Raised("SyntaxError", piece.message, (self.name, piece.line))
                self._fail(raised, piece.function)
            elif piece.node not in unneeded:
                for statement in self._needed_from(piece):
                    self._execute(statement)
            previous = getattr(piece.node, "name", None) if isinstance(piece, Statement) else None
            self.namespace.update(self.shared.stand_ins)

    def _unneeded(self, statements: list[Statement]) -> set[ast.stmt]:
        """The script, unless a function depends on it. A helper module's may serve any importer."""
        script: list[Statement] = []
        definitions: list[Statement] = []
        for statement in statements:
            if not scripts.is_main_guard(statement.node):
                (script if scripts.is_script(statement.node) else definitions).append(statement)
        load, wanted = self.shared.load, self.shared.wanted
        wanted.update(*(scripts.names_in(statement.code) for statement in definitions))
        is_helper = self.name not in load.exercises
        if not script or (
            load.run_scripts and (is_helper or scripts.is_needed(script, definitions, wanted))
        ):
            wanted.update(*(scripts.names_in(statement.code) for statement in script))
            return set()
        file = self.source.name
        lines = [self.source.where(node.lineno).removeprefix(f"{file}, ") for node, _ in script]
        listed = "; ".join(lines[:LISTED_LINES] + ["..."] * (len(lines) > LISTED_LINES))
        self.shared.notes.append(f"{file}: code outside your functions was not run ({listed}).")
        return {node for node, _ in script}

    def _needed_from(self, statement: Statement) -> list[Statement]:
        node, file = statement.node, self.source.name
        if isinstance(node, ast.If) and scripts.is_main_guard(node):
            unbound = self.shared.wanted - self.namespace.keys()
            imports = [n for n in node.body if isinstance(n, ast.Import | ast.ImportFrom)]
            return [s for s in compiled(imports, file) if unbound & set(scripts.assigned([s.node]))]
        if isinstance(node, ast.ImportFrom) and node.level and not self.namespace["__package__"]:
            siblings = ast.ImportFrom(node.module, node.names, 0) if node.module else None
            return list(
                compiled([ast.copy_location(siblings or ast.Import(node.names), node)], file)
            )
        if isinstance(node, ast.FunctionDef):
            written = [line for line in node.body if not scripts.is_filler(line)]
            leftover = next(filter(scripts.is_todo, written), None)
            is_stub = written == [leftover]
            if is_stub and ast.get_docstring(node) and node.name in self.answered:
                return []  # a pasted copy of the handout never replaces an answer
            self.flaws.pop(node.name, None)
            if leftover and not is_stub:
                self.flaws[node.name] = "leftover_raise", leftover.lineno
        return [statement]

    def _execute(self, statement: Statement) -> None:
        node, namespace = statement.node, self.namespace
        place, function = (self.name, node.lineno), getattr(node, "name", None)
        if place in self.shared.load.skip:
            where = self.source.where(node.lineno)
            self.shared.notes.append(f"{where} was skipped: it never finished, or it ended Python.")
            return
        self.shared.announce(place)
        before = {name: namespace[name] for name in self.shared.exercises & namespace.keys()}
        try:
            try:
                exec(statement.code, namespace)
            except NameError:
                if not function:
                    raise
                # The name may only be in an annotation, which no call needs.
                exec(
                    next(compiled([node], self.source.name, POSTPONED_ANNOTATIONS)).code, namespace
                )
        except BaseException as error:
            if isinstance(error, ModuleNotFoundError):
                self.shared.absent.append(str(error.name))
            raised = explain(error, {})
            self._fail(Raised(raised.kind, raised.message, place), function)
        else:
            if function:
                self.broken.pop(function, None)
                if not any(map(scripts.is_todo, getattr(node, "body", ()))):
                    self.answered.add(function)
        # A script's `predict = predict(...)` should not cost the function its marks.
        namespace.update({n: f for n, f in before.items() if not callable(namespace.get(n))})

    def _fail(self, raised: Raised, function: str | None) -> None:
        assert raised.place
        what = f"{self.source.where(raised.place[1])}: {raised.kind}: {raised.message}".rstrip(": ")
        load = self.shared.load
        # In a notebook, a cell that fails leaves the earlier definition in place.
        if function and not (self.source.cells and function in self.answered):
            self.namespace[function] = raiser(function, f"{function} is broken: {what}")
            if self.name == load.lesson and function in load.exercises[load.lesson]:
                self.broken[function] = raised
                return
        self.shared.notes.append(f"{what}. That statement was skipped.")


def raiser(name: str, message: str) -> Callable[..., NoReturn]:
    """Takes the place of a function that is not there, and says why when it is called."""

    def absent(*args: object, **kwargs: object) -> NoReturn:
        raise ImportError(message)

    absent.__name__ = name
    return absent
