"""The least of the reference that can stand in for a student's broken dependencies."""

import ast
from collections.abc import Iterable, Mapping

from autograder.course.layout import parse


class StandIns:
    def __init__(self, references: Mapping[str, str]) -> None:
        """`references` holds the source of this lesson and the earlier ones, in order."""
        self.sources: dict[str, str] = {}
        self.needs: dict[str, set[str]] = {}
        for source in references.values():
            lines = source.split("\n")
            for node in parse(source).body:
                if isinstance(node, ast.ImportFrom) and node.module in references:
                    continue  # the siblings' functions all share one namespace here
                decorators = getattr(node, "decorator_list", [])
                first = min(inner.lineno for inner in [node, *decorators])
                mentioned = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
                for name in _bound_by(node):
                    self.sources[name] = "\n".join(lines[first - 1 : node.end_lineno])
                    self.needs[name] = mentioned

    def closure(self, names: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = set(names)
        while pending := (pending & self.sources.keys()) - found:
            found |= pending
            pending = set().union(*(self.needs[name] for name in pending))
        return found

    def code(self, names: Iterable[str]) -> str:
        needed = self.closure(names)
        pieces = [text for name, text in self.sources.items() if name in needed]
        pieces.sort(key=lambda text: not text.startswith(("import ", "from ")))
        return "\n".join(["from __future__ import annotations", *pieces])


def _bound_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.ImportFrom("__future__"):
            return []
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.split(".")[0] for alias in aliases]
    return []
