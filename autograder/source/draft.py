"""A student's function and its helpers, one statement to a line, ready to be edited and run."""

import ast
import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from autograder.source.outline import Statement
from autograder.source.parsing import UNPARSABLE
from autograder.source.text import Source

MAX_LINES, MAX_WIDTH = 150, 600
WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
_WRITES = re.compile(r"for (.+?) in |(.+?) [-+*/@%]*= |(\w+)(?:\[.*\])?\.(?:append|extend|insert)")


class Line(NamedTuple):
    depth: int
    text: str
    origin: range  # the lines of the student's file that it stands for


Draft = tuple[Line, ...]


def draft_of(source: Source, function: Statement, exercises: Collection[str]) -> Draft:
    """Helpers come first. Empty for code that is too long to search."""
    helpers = {
        statement.function: statement
        for statement in source.outline.statements
        if statement.function and statement.function not in exercises and not statement.error
    }
    needed = [function]
    for statement in needed:
        needed += [helpers.pop(word) for word in WORD.findall(statement.text) if word in helpers]
    try:
        lines = [line for statement in reversed(needed) for line in _lines_of(statement)]
    except UNPARSABLE:
        return ()
    is_long = len(lines) > MAX_LINES or any(len(line.text) > MAX_WIDTH for line in lines)
    return () if is_long else tuple(lines)


def code_of(draft: Draft) -> str:
    return "\n".join([" " * line.depth + line.text for line in draft])


def end_of(draft: Draft, index: int) -> int:
    """The index just past a statement, with its block and any else or except."""
    end, depth = index + 1, draft[index].depth
    while end < len(draft) and (
        draft[end].depth > depth or (draft[end].depth == depth and is_clause(draft[end]))
    ):
        end += 1
    return end


def is_clause(line: Line) -> bool:
    return bool(re.match(r"(elif|else|except|finally)\b", line.text))


def is_loop(line: Line) -> bool:
    return line.text.startswith(("for ", "while "))


def headers_above(draft: Draft, index: int) -> list[int]:
    """The lines that open the blocks around this one, innermost first."""
    found, depth = [], draft[index].depth
    for above in range(index - 1, -1, -1):
        if draft[above].depth < depth:
            found.append(above)
            depth = draft[above].depth
    return found


@lru_cache(maxsize=4096)
def written_by(text: str) -> tuple[str, ...]:
    """The variables that a line of a draft sets or adds to."""
    match = _WRITES.match(text.lstrip())
    targets = re.sub(r"\[.*?\]+", "", match[match.lastindex or 0]) if match else ""
    return tuple(WORD.findall(targets))


@lru_cache(maxsize=4096)
def entry_set_by(text: str) -> str:
    """An expression for the one entry that a line sets or appends, such as `mu[j]`."""
    if found := re.match(r" *(self\.\w+|\w+(\[[^=()]*\])+) [-+*/]*= ", text):
        return found[1]
    return f"{found[1]}[-1]" if (found := re.match(r" *(\w+)\.append\(", text)) else ""


@lru_cache(maxsize=4096)
def read_by(text: str) -> frozenset[str]:
    targets = re.match(r"for .+? in |[\w, ()]+ = |def .*|\w+\.append|\w+(?=\[[^=]*\] = )", text)
    return frozenset(WORD.findall(text[targets.end() :] if targets else text))


class _Bare(ast.NodeTransformer):
    """Drops what only slows compiling down: docstrings and annotations."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        for argument in [*node.args.args, *node.args.kwonlyargs]:
            argument.annotation = None
        if len(node.body) > 1 and ast.get_docstring(node) is not None:
            del node.body[0]
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return ast.copy_location(ast.Pass(), node) if isinstance(node.value, ast.Constant) else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        bare = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(bare, node)


def _lines_of(statement: Statement) -> list[Line]:
    tree = _Bare().visit(ast.parse(statement.text))
    text, origins = ast.unparse(tree), {}
    for old, new in zip(_statements(tree), _statements(ast.parse(text)), strict=True):
        body = getattr(old, "body", None)
        last = max(old.lineno, body[0].lineno - 1) if body else old.end_lineno or old.lineno
        first, last = (min(statement.line + n - 1, statement.last) for n in (old.lineno, last))
        origins[new.lineno] = range(first, last + 1)
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line:
            origin = origins.get(number) or range(0)
            lines.append(Line((len(line) - len(line.lstrip())) // 4, line.lstrip(), origin))
    return lines


def _statements(node: ast.AST) -> list[ast.stmt]:
    found = [node] if isinstance(node, ast.stmt) else []
    for block in ("body", "handlers", "cases", "orelse", "finalbody"):
        for inner in getattr(node, block, ()):
            found += _statements(inner)
    return found
