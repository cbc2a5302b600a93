"""The least of some of the course's files that a few of their names need in order to run."""

import ast
from collections.abc import Iterable, Mapping
from functools import lru_cache

from autograder.course.layout import parse
from autograder.source.parsing import first_line


class Excerpts:
    def __init__(self, files: Mapping[str, str]) -> None:
        """`files` holds each module's source, in the order in which they import each other."""
        self.sources: dict[str, str] = {}
        self.needs: dict[str, set[str]] = {}
        for source in files.values():
            lines = source.split("\n")
            for node in parse(source).body:
                if isinstance(node, ast.ImportFrom) and node.module in files:
                    continue  # the modules' functions all share one namespace here
                first = first_line(node)
                for name in _bound_by(node):
                    self.sources[name] = "\n".join(lines[first - 1 : node.end_lineno])
                    self.needs[name] = names_in(node)

    def closure(self, names: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = set(names)
        while pending := (pending & self.sources.keys()) - found:
            found |= pending
            pending = set().union(*(self.needs[name] for name in pending))
        return found

    def statements(self, names: Iterable[str]) -> list[str]:
        """Imports first."""
        needed = self.closure(names)
        pieces = dict.fromkeys(text for name, text in self.sources.items() if name in needed)
        return sorted(pieces, key=lambda text: not text.startswith(("import ", "from ")))


@lru_cache(maxsize=1024)  # `verify` reads the same files for every seed
def names_in(node: ast.AST) -> set[str]:
    """Less the parameters, which hide any top-level name that they share."""
    inner = list(ast.walk(node))
    parameters = {each.arg for each in inner if isinstance(each, ast.arg)}
    return {each.id for each in inner if isinstance(each, ast.Name)} - parameters


def _bound_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign([target]) | ast.AnnAssign(target):
            return sorted(names_in(target)) if isinstance(target, ast.Name | ast.Tuple) else []
        case ast.ImportFrom("__future__"):
            return []
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.split(".")[0] for alias in aliases]
    return []
