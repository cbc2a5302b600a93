"""Cuts a file into top-level statements, so that a broken one takes no other with it."""

import __future__

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import NamedTuple

from autograder.worker.source import Source

POSTPONED_ANNOTATIONS = __future__.annotations.compiler_flag
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_MAX_JOINED = 200  # unindented lines inside one string or bracket
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType


class Broken(NamedTuple):
    line: int
    message: str
    function: str | None  # the function that it was meant to define


def split(source: Source) -> Iterator[Statement | Broken]:
    flags = 0
    for node in _parse(source):
        if isinstance(node, Broken):
            yield node
            continue
        try:
            for statement in compiled([node], source.name, flags):
                flags |= statement.code.co_flags & POSTPONED_ANNOTATIONS
                yield statement
        except _UNPARSABLE as error:
            yield _broken(error, node.lineno, getattr(node, "name", None))


def compiled(nodes: Iterable[ast.stmt], file: str, flags: int = 0) -> Iterator[Statement]:
    """`import a, b` becomes two statements, so that one absent library does not lose the other."""
    for node in nodes:
        names = node.names if isinstance(node, ast.Import) else []
        singles: list[ast.stmt] = [ast.copy_location(ast.Import([name]), node) for name in names]
        for each in singles or [node]:
            module = ast.Module([each], [])
            yield Statement(each, compile(module, file, "exec", flags, dont_inherit=True))


def _parse(source: Source) -> Iterator[ast.stmt | Broken]:
    try:
        yield from ast.parse(source.text).body
    except _UNPARSABLE:
        # Code pasted from a page comes with no-break spaces, or indented as a whole.
        text = textwrap.dedent(source.text.replace("\xa0", " "))
        yield from _parse_in_pieces(text.split("\n"), {first - 1 for first, _ in source.cells})


def _parse_in_pieces(lines: list[str], cells: set[int]) -> Iterator[ast.stmt | Broken]:
    """Use Python's own parser on each unindented block: it knows all of this version's syntax."""
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0
        or number in cells
        or (_STARTS_STATEMENT.match(line) and not lines[number - 1].startswith("@"))
    ] + [len(lines)]
    piece = 0
    while piece < len(starts) - 1:
        first = starts[piece]
        errors: list[BaseException] = []
        for end in starts[piece + 1 : piece + _MAX_JOINED]:
            try:
                tree = ast.parse("\n".join(lines[first:end]) + "\n")
            except _UNPARSABLE as error:
                errors.append(error)
                if _UNFINISHED.search(str(error)) and end not in cells:
                    continue
            else:
                yield from ast.increment_lineno(tree, first).body
                piece += len(errors)
                errors = []
            break
        if errors:
            name = re.search(r"^def\s+(\w+)", "\n".join(lines[first : starts[piece + 1]]), re.M)
            broken = _broken(errors[0], 1, name and name[1])
            yield broken._replace(line=first + broken.line)
        piece += 1


def _broken(error: BaseException, line: int, function: str | None) -> Broken:
    message = getattr(error, "msg", None) or str(error) or "too deeply nested"
    # Line numbers inside a message count from the start of the piece.
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", message)
    return Broken(getattr(error, "lineno", None) or line, message, function)
