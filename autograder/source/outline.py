"""What a file says at its top level: its statements, definitions, stubs and imports."""

import ast
import builtins
import re
import time
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from autograder.errors import Unusable
from autograder.source import magics, parsing
from autograder.source.parsing import Piece, first_line

MAX_SECONDS = 10
MAX_NESTED_MAGICS = 3
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_WORK = (ast.Call, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Await)

# A definition is quick and harmless to run. "main" is `if __name__ == "__main__":`.
Kind = Literal["definition", "script", "main", "broken"]


class Import(NamedTuple):
    module: str  # with its leading dots
    name: str = ""  # what `from` takes out of it


@dataclass
class Statement:
    line: int
    last: int
    text: str
    kind: Kind
    function: str = ""  # the function or class that it defines, or was meant to
    binds: list[str] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    is_placeholder: bool = False  # a function that does nothing but pass, raise or return None
    is_blank: bool = False  # it sets one variable to None, to ... or to no text
    todo_line: int = 0  # where its function raises NotImplementedError
    draft: str = ""  # the body of such a function, without its docstring, comments or layout
    error: str = ""
    error_line: int = 0


@dataclass
class Outline:
    statements: list[Statement] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # the files that %%writefile makes

    @property
    def imports(self) -> list[Import]:
        return list(dict.fromkeys(found for each in self.statements for found in each.imports))

    def binding(self, name: str) -> list[Statement]:
        return [statement for statement in self.statements if name in statement.binds]

    def index_at(self, line: int) -> int | None:
        index = bisect_right(self.statements, line, key=lambda statement: statement.line) - 1
        return index if index >= 0 and line <= self.statements[index].last else None


def read_outline(text: str, cell_starts: list[int]) -> Outline:
    """A notebook's cells are read one by one, and may hold IPython's syntax."""
    reader = _Reader()
    with warnings.catch_warnings(action="ignore"):  # such as one for the "\alpha" in a label
        if not cell_starts:
            reader.read(text, 0, is_cell=False)
        lines = text.split("\n")
        for first, end in zip(cell_starts, [*cell_starts[1:], len(lines) + 1], strict=False):
            reader.read("\n".join(lines[first - 1 : end - 1]), first - 1, is_cell=True)
    return reader.outline


class _Reader:
    def __init__(self) -> None:
        self.outline = Outline()
        self.from_script: set[str] = set()  # names that only the script gives a value
        self.deadline = time.thread_time() + MAX_SECONDS
        self.depth = 0

    def read(self, text: str, offset: int, is_cell: bool) -> None:
        parsed = parsing.whole(text)
        if is_cell and not parsed:
            text = magics.to_python(text)
            parsed = parsing.whole(text)
        for piece in [parsed] if parsed else parsing.in_pieces(text):
            if time.thread_time() > self.deadline:
                raise Unusable(f"takes longer to read than the limit of {MAX_SECONDS} s")
            piece = piece._replace(offset=offset + piece.offset)
            if piece.error:
                self.outline.statements.append(_broken(piece))
            for node, following in zip(piece.nodes, [*piece.nodes[1:], None], strict=False):
                shares_line = bool(following and following.lineno == node.end_lineno)
                self._add(node, piece, is_cell, shares_line or node.col_offset > 0)

    def _add(self, node: ast.stmt, piece: Piece, is_cell: bool, shares_line: bool) -> None:
        first = first_line(node)
        line, last = piece.offset + first, piece.offset + (node.end_lineno or first)
        magic = magics.magic_in(node)
        if magic and (magic.name != "time" or magic.body is not None):
            self._add_magic(magic, line, is_cell)
        elif isinstance(node, ast.Import):  # so that one absent library does not lose another
            for alias in node.names:
                self.read_as(ast.Import([alias]), line, f"import {ast.unparse(alias)}")
        elif not _is_filler(node):
            text = "\n".join(piece.lines[first - 1 : node.end_lineno])
            if shares_line:
                text = text.encode()[: _end_of(node, text)][node.col_offset :].decode()
            statement = self.read_as(node, line, text)
            statement.last = last
            statement.is_blank = _is_blank(node)
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                _note_unwritten(statement, node, piece.offset)

    def read_as(self, node: ast.stmt, line: int, text: str) -> Statement:
        statement = Statement(line, line, text, self._kind(node), binds=list(bound_by(node)))
        statement.function = node.name if isinstance(node, DEFINITIONS) else ""
        if "import" in text:
            statement.imports = list(_imports_in(node))
        if isinstance(node, ast.Return):
            statement.kind, statement.error = "broken", "'return' outside function"
            statement.error_line = line
        if statement.kind == "script":
            self.from_script.update(statement.binds)
        self.outline.statements.append(statement)
        return statement

    def _add_magic(self, magic: magics.Magic, line: int, is_cell: bool) -> None:
        """Others change nothing that a function can see."""
        file = PurePosixPath(next((word for word in magic.arguments if word[:1] != "-"), ""))
        if magic.body is None:
            if magic.name == "pylab":
                self.read(magics.PYLAB, line - 1, is_cell=False)
            elif magic.name == "run" and file.stem:
                module = magics.import_name(file.stem)
                shares_names = "-i" in magic.arguments or file.suffix == ".ipynb"
                text = f"{magics.RUN_FILE}({module!r}, {shares_names})"
                run = Statement(line, line, text, "definition", imports=[Import(module, "*")])
                self.outline.statements.append(run)
        elif magic.name in magics.WRITE_A_FILE and file.suffix == ".py":
            appends = not {"-a", "--append"}.isdisjoint(magic.arguments)
            before = self.outline.written.get(file.name, "") if appends else ""
            self.outline.written[file.name] = before + magic.body
        elif magic.name in magics.RUN_IN_PLACE and self.depth < MAX_NESTED_MAGICS:
            count, self.depth = len(self.outline.statements), self.depth + 1
            self.read(magic.body, line, is_cell=True)
            self.depth -= 1
            for statement in [] if is_cell else self.outline.statements[count:]:
                # An exported script has the whole cell on this one line.
                statement.line = statement.last = statement.error_line = line
                statement.todo_line = statement.todo_line and line

    def _kind(self, node: ast.stmt) -> Kind:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), orelse=[]):
                return "main"
            case ast.Assign([ast.Name(name)]) if hasattr(builtins, name):
                return "script"  # an experiment's `sum = 0`, which no function means
            case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), value=value) if value:
                parts = [] if isinstance(value, ast.Lambda) else list(ast.walk(value))
                names = {part.id for part in parts if isinstance(part, ast.Name)}
                computes = any(isinstance(part, _WORK) for part in parts)
                return "script" if computes or names & self.from_script else "definition"
            case ast.If() | ast.Try() | ast.With():
                defines = any(isinstance(part, DEFINITIONS + IMPORTS) for part in ast.walk(node))
                return "definition" if defines else "script"
        return "definition" if isinstance(node, DEFINITIONS + IMPORTS) else "script"


def _end_of(node: ast.stmt, text: str) -> int:
    """In the bytes of the lines that hold it, which is how Python counts columns."""
    return text.encode().rfind(b"\n") + 1 + (node.end_col_offset or 0)


def _broken(piece: Piece) -> Statement:
    text = "\n".join(piece.lines)
    line, last = piece.offset + 1, piece.offset + len(piece.lines)
    statement = Statement(line, last, text, "broken", error=piece.error)
    statement.error_line = piece.offset + piece.error_line
    if name := re.search(r"^(?:def|class)\s+(\w+)", text, re.M):
        statement.function, statement.binds = name[1], [name[1]]
    elif name := re.match(r"(\w+) *=(?!=)", text):
        statement.binds = [name[1]]
    return statement


def _is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.AnnAssign(value=None):
            return True
    return False


def _is_blank(node: ast.stmt) -> bool:
    match node:
        case ast.Assign([ast.Name()], ast.Constant(value)):
            return value is None or value is ... or (isinstance(value, str) and not value.strip())
    return False


def _is_todo(node: ast.AST) -> bool:
    match node:
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def _note_unwritten(
    statement: Statement, function: ast.FunctionDef | ast.ClassDef, offset: int
) -> None:
    body = [node for node in function.body if not _is_filler(node)]
    match body:
        case [] | [ast.Return(None | ast.Constant(None))]:
            statement.is_placeholder = True
    parts = ast.walk(function) if "NotImplementedError" in statement.text else ()
    if todo := next(filter(_is_todo, parts), None):
        statement.todo_line = offset + getattr(todo, "lineno", 0)
        statement.is_placeholder = body == [todo]
        try:
            statement.draft = "\n".join(map(ast.unparse, body))
        except (RecursionError, ValueError):
            statement.draft = statement.text


def bound_by(statement: ast.stmt) -> Iterator[str]:
    pending: list[ast.AST] = [statement]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias(name, asname):
                yield asname or name.partition(".")[0]
            case ast.Name(name, ast.Store()):
                yield name
            case _ if not isinstance(node, (*_WORK, ast.Lambda)):
                pending += reversed(list(ast.iter_child_nodes(node)))


def _imports_in(statement: ast.stmt) -> Iterator[Import]:
    for node in ast.walk(statement):
        match node:
            case ast.Import(aliases):
                yield from (Import(alias.name) for alias in aliases)
            case ast.ImportFrom(module, aliases, level):
                yield from (Import("." * level + (module or ""), alias.name) for alias in aliases)
            case ast.Call(
                ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name)), *_],
            ):
                yield Import(name)
