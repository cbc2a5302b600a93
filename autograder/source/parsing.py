"""Python's own parser, applied so that a broken statement takes no other with it."""

import ast
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_MAX_JOINED = 200  # unindented lines inside one string or bracket


class Piece(NamedTuple):
    """Consecutive lines, and what they parse to."""

    offset: int  # the lines above it
    lines: list[str]
    nodes: list[ast.stmt]
    error: str = ""
    error_line: int = 1


def whole(text: str) -> Piece | None:
    try:
        return Piece(0, text.split("\n"), ast.parse(text).body)
    except UNPARSABLE:
        return None


def in_pieces(text: str) -> Iterator[Piece]:
    """Each unindented block by itself. A block that is tried and put back is an empty piece."""
    # Code pasted from a page comes with no-break spaces, or indented as a whole.
    lines = textwrap.dedent(text.replace("\xa0", " ")).split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0 or (_STARTS_STATEMENT.match(line) and not lines[number - 1].startswith("@"))
    ] + [len(lines)]
    block = 0
    while block < len(starts) - 1:
        first = starts[block]
        piece = _parse(lines, first, starts[block + 1])
        joined, is_open = 1, _UNFINISHED.search(piece.error)
        for count, end in enumerate(starts[block + 2 : block + _MAX_JOINED], 2):
            if not is_open:
                break
            longer = _parse(lines, first, end)
            is_open = _UNFINISHED.search(longer.error)
            if not longer.error:
                piece, joined = longer, count
            yield Piece(first, [], [])
        if "expected an indented block" in piece.error and block + 2 < len(starts):
            stray = _parse(lines, starts[block + 1], starts[block + 2])
            if stray.error and not _defines_something(stray):
                line = len(piece.lines) + stray.error_line
                piece, joined = Piece(first, piece.lines + stray.lines, [], stray.error, line), 2
        yield piece
        block += joined


def _defines_something(piece: Piece) -> bool:
    return piece.lines[0].startswith(("def ", "class ", "@"))


def _parse(lines: list[str], first: int, end: int) -> Piece:
    own = lines[first:end]
    try:
        return Piece(first, own, ast.parse("\n".join(own) + "\n").body)
    except UNPARSABLE as error:
        line = min(getattr(error, "lineno", None) or 1, len(own))
        return Piece(first, own, [], message_of(error), line)


def message_of(error: BaseException) -> str:
    message = getattr(error, "msg", None) or str(error) or "too deeply nested"
    # Line numbers inside a message count from the start of the piece.
    return re.sub(r" \(detected at line \d+\)| on line \d+", "", message)


def first_line(node: ast.stmt) -> int:
    """With its decorators, which Python does not count."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
