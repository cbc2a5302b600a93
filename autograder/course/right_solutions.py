"""An exercise's reference and alternatives, and the values that they pass through."""

import ast
import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from autograder.course import trusted
from autograder.course.answers import Answer
from autograder.course.catalogue import Function
from autograder.course.excerpts import Excerpts
from autograder.values.fingerprints import fingerprint, pieces_of

if TYPE_CHECKING:
    from autograder.course.plan import Call

MAX_VALUES = 40  # for each expression
_NOTE = "_note_value"


class Milestones(NamedTuple):
    """Fingerprints of what right solutions compute on one call. They give away no code."""

    exact: frozenset[int] = frozenset()
    directions: frozenset[int] = frozenset()


class Walk(NamedTuple):
    """One right solution's way through one call."""

    function: ast.FunctionDef
    variables: dict[str, set[int]]  # the fingerprints of each one's values


@dataclass
class RightSolutions:
    functions: list[Function]  # the reference first
    excerpts: Excerpts
    reference: dict[str, Any]  # its whole file
    _walked: dict["Call", tuple[Milestones, list[Walk]]] = field(default_factory=dict)

    def answers(self, packed: bytes) -> Iterator[Answer]:
        return (trusted.answer(function, packed) for function in self.functions)

    def milestones(self, call: "Call") -> Milestones:
        return self._walk(call)[0]

    def walks(self, call: "Call") -> list[Walk]:
        return self._walk(call)[1]

    @cached_property
    def _watched(self) -> list[tuple[ast.FunctionDef | ast.ClassDef, dict[str, Any]]]:
        """Each function, and a namespace in which it and all that it calls report their values."""
        found = []
        for name in (function.__name__ for function in self.functions):
            with contextlib.suppress(Exception):  # only the feedback depends on it
                tree = ast.parse("\n".join(self.excerpts.statements([name])))
                namespace: dict[str, Any] = {_NOTE: lambda where, value: value}
                exec(compile(_Reporting().visit(tree), "<right>", "exec"), namespace)
                [function] = ast.parse(self.excerpts.sources[name]).body
                assert isinstance(function, ast.FunctionDef | ast.ClassDef)
                found.append((function, namespace))
        return found

    def _walk(self, call: "Call") -> tuple[Milestones, list[Walk]]:
        if call not in self._walked:
            walks, prints = [], set()
            for node, namespace in self._watched:
                variables: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
                for (owner, name, _), values in self._values(node.name, namespace, call).items():
                    prints |= set(map(fingerprint, pieces_of(values)))
                    variables[owner][name] |= {fingerprint(v).exact for v in values if name}
                functions = node.body if isinstance(node, ast.ClassDef) else [node]
                walks += [
                    Walk(f, variables[f.name]) for f in functions if isinstance(f, ast.FunctionDef)
                ]
            given = set(map(fingerprint, pieces_of(call.arguments)))
            telling = [each for each in prints - given if each.direction]
            directions = {each.direction for each in telling} - {each.direction for each in given}
            exact = frozenset(each.exact for each in telling)
            self._walked[call] = Milestones(exact, frozenset(directions)), walks
        return self._walked[call]

    def _values(self, name: str, namespace: dict[str, Any], call: "Call") -> dict[Any, list[Any]]:
        values: dict[Any, list[Any]] = defaultdict(list)

        def note(where: Any, value: Any) -> Any:
            if len(values[where]) < MAX_VALUES:
                values[where].append(
                    value.copy() if isinstance(value, np.ndarray | list) else value
                )
            return value

        namespace[_NOTE] = note
        if call.scenario:
            call.scenario.play_on(self.reference | {self.functions[0].__name__: namespace[name]})
        else:
            trusted.answer(namespace[name], call.packed)
        return values


class _Reporting(ast.NodeTransformer):
    """Wraps each expression inside a function in a call that notes its value."""

    def __init__(self) -> None:
        self.owner, self.count = "", 0

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.owner = self.owner or node.name
        node.body = [self.visit(statement) for statement in node.body]
        self.owner = "" if self.owner == node.name else self.owner
        return node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (self.owner and is_read):
            return node
        if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.ListComp):
            return node
        self.count += 1
        where: Any = self.owner, getattr(node, "id", ""), self.count
        noted = ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(where), node], [])
        for part in (noted, noted.func, noted.args[0]):
            ast.copy_location(part, node)
        return noted
