"""One line of a draft, parsed, with the variables that it could use."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.source.parsing import UNPARSABLE
from autograder.values.fingerprints import Kind

_ATOMS = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.Constant, ast.List, ast.ListComp)


class Scope(NamedTuple):
    variables: tuple[tuple[str, Kind], ...]  # those that have a value by this line
    unused: tuple[str, ...]  # of those, the ones that nothing reads
    counters: tuple[str, ...]  # of the loops around it
    carried: tuple[str, ...]  # what those loops change on each pass
    parameters: tuple[str, ...]
    functions: tuple[str, ...]  # earlier exercises of one argument
    undefined: str = ""  # the name that this line failed on


class Rewrite(NamedTuple):
    cost: float
    kind: str
    text: str  # the whole new line
    focus: str  # the part of the old line that is at fault


class Parsed(NamedTuple):
    statement: ast.stmt
    parents: dict[ast.AST, ast.AST]  # of each of its expressions and keywords, in reading order


@lru_cache(maxsize=4096)
def parse_line(text: str) -> Parsed | None:
    """None for a line such as `else:` or `def f():`, which is not edited."""
    if text.startswith(("def ", "class ", "import ", "from ", "print(")):
        return None
    before = "if 0: pass\n" * text.startswith("elif ")
    try:
        [statement] = ast.parse(before + text + " pass" * text.endswith(":")).body
    except UNPARSABLE:
        return None
    statement = statement.orelse[0] if before and isinstance(statement, ast.If) else statement
    parents: dict[ast.AST, ast.AST] = {}
    pending: list[ast.AST] = [statement]
    for parent in pending:
        for child in ast.iter_child_nodes(parent):
            if isinstance(child, ast.expr | ast.keyword | ast.comprehension):
                parents[child] = parent
                pending += [] if isinstance(child, ast.JoinedStr) else [child]
    return Parsed(statement, parents)


class Site:
    def __init__(self, text: str, parsed: Parsed, scope: Scope) -> None:
        self.text, self.scope, self.kinds = text, scope, dict(scope.variables)
        self.statement, self.parents = parsed
        self.data = text.encode()  # Python counts columns in bytes

    @property
    def value(self) -> ast.expr | None:
        """What the line assigns or returns."""
        if isinstance(self.statement, ast.Assign | ast.AugAssign | ast.Return):
            return self.statement.value
        return None

    def source(self, node: Any) -> str:
        return self.data[node.col_offset : node.end_col_offset].decode()

    def atom(self, node: ast.expr) -> str:
        """Its source, safe to use as an operand."""
        return self.source(node) if isinstance(node, _ATOMS) else f"({self.source(node)})"

    def put(self, node: Any, text: str, cost: float, kind: str, focus: Any = None) -> Rewrite:
        before, after = self.data[: node.col_offset], self.data[node.end_col_offset :]
        return Rewrite(
            cost, kind, before.decode() + text + after.decode(), self.source(focus or node)
        )

    def swap(self, one: Any, other: Any, cost: float, kind: str, focus: Any) -> Rewrite:
        first, second = (slice(n.col_offset, n.end_col_offset) for n in (one, other))
        data = self.data
        pieces = [data[: first.start], data[second], data[first.stop : second.start], data[first]]
        return Rewrite(
            cost, kind, b"".join([*pieces, data[second.stop :]]).decode(), self.source(focus)
        )

    def between(self, left: Any, right: Any, old: str, new: str) -> str:
        """The line with another operator between these operands."""
        start, end = left.end_col_offset, right.col_offset
        gap = self.data[start:end].replace(old.encode(), new.encode(), 1)
        return (self.data[:start] + gap + self.data[end:]).decode()

    def kind(self, node: ast.AST) -> Kind | None:
        """As far as the trace and the text tell."""
        match node:
            case ast.Name(name):
                return self.kinds.get(name)
            case ast.Constant(int()) | ast.Call(ast.Name("len")):
                return "count"
            case ast.Constant(float()):
                return "number"
        return None

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.scope.variables if kind in kinds]

    def sizes(self) -> Iterator[str]:
        """Ways to write the number of rows, and of columns, of the first array that is given."""
        arrays = [
            name for name in self.scope.parameters if self.kinds.get(name) in ("vector", "table")
        ]
        for name in arrays[:1]:
            yield f"len({name})"
            yield from [f"{name}.shape[1]"] * (self.kinds[name] == "table")

    def is_position(self, node: ast.AST) -> bool:
        """Whether it is an index, an end of a slice or a bound of a range."""
        parent = self.parents[node]
        if isinstance(parent, ast.Tuple | ast.UnaryOp):
            return self.is_position(parent)
        is_index = isinstance(parent, ast.Subscript) and parent.slice is node
        is_bound = called(parent) in ("range", "arange") and node is not getattr(
            parent, "func", None
        )
        return is_index or is_bound or isinstance(parent, ast.Slice)


def called(node: ast.AST) -> str:
    """The last word of the function's name, if the node is a call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""
