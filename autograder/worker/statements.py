"""Cuts a file into top-level statements, so that a broken one takes no other with it."""

import __future__

import ast
import re
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from autograder.worker.source import Source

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
            code = compile(ast.Module([node], []), source.name, "exec", flags, dont_inherit=True)
        except _UNPARSABLE as error:
            yield _broken(error, node.lineno, getattr(node, "name", None))
        else:
            flags |= code.co_flags & __future__.annotations.compiler_flag
            yield Statement(node, code)


def _parse(source: Source) -> Iterator[ast.stmt | Broken]:
    try:
        yield from ast.parse(source.text).body
    except _UNPARSABLE:
        yield from _parse_in_pieces(source)


def _parse_in_pieces(source: Source) -> Iterator[ast.stmt | Broken]:
    """Use Python's own parser on each unindented block: it knows all of this version's syntax."""
    lines = source.text.split("\n")
    cells = {first - 1 for first, _ in source.cells}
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
            name = re.search(r"^\s*def\s+(\w+)", "\n".join(lines[first : starts[piece + 1]]), re.M)
            broken = _broken(errors[0], 1, name and name[1])
            yield broken._replace(line=first + broken.line)
        piece += 1


def _broken(error: BaseException, line: int, function: str | None) -> Broken:
    message = getattr(error, "msg", None) or str(error) or "too deeply nested"
    # Line numbers inside a message count from the start of the piece.
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", message)
    return Broken(getattr(error, "lineno", None) or line, message, function)
