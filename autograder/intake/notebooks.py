"""A notebook's code cells as one plain Python text."""

import re
import textwrap
from collections.abc import Collection

import msgspec

from autograder.errors import Unusable
from autograder.intake.code import STRING_OR_COMMENT, definitions, progress
from autograder.worker.source import Source

_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+(%%(\w*+).*)")
_PYTHON_BODIED = {"time", "timeit", "capture", "prun", "writefile", "file", "python", "python3"}
_MAGIC_LINE = (
    r"^(?<!\\\n)(?P<indent>[ \t]*+)"
    r"(?P<magic>(?:[%!?]|[\w, ]++=[ \t]*+[%!]|(?:pip3?|conda) install )(?:\\\n|.)*+"
    r"|[\w.*]++\?\??[ \t]*+$)"
)
_MAY_HOLD_MAGIC = re.compile(r"[%!?]| install ")
_TOKEN = re.compile(rf"{_MAGIC_LINE}|{STRING_OR_COMMENT}|(?P<bracket>[][(){{}}])", re.M)
_PLAIN_DEF = re.compile(r"(?:(?:import |from |#|@|```).*+\n|[ \t]*+\n)*+def ")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


_DECODER = msgspec.json.Decoder(_Notebook)


def read_notebook(name: str, text: str, functions: Collection[str], limit: float) -> Source:
    """`functions` are the course's exercises; `limit` caps the characters of code."""
    try:
        notebook = _DECODER.decode(text)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Unusable("is a damaged or half-written notebook. Save it again") from None
    code, retyped = {}, {}
    for number, cell in enumerate(notebook.cells, 1):
        body = "".join(cell.source) if isinstance(cell.source, list) else cell.source or ""
        body = body.replace("\r\n", "\n").replace("\r", "\n")
        if cell.cell_type == "code" and body:
            code[number] = body
        elif "def " in body and _PLAIN_DEF.match(body):
            retyped[number] = re.sub(r"(?ms)^```\s*\Z|\A```\w*", "", body)
    check_length(sum(len(body) + 1 for body in [*code.values(), *retyped.values()]), limit)
    code = {number: _plain_python(body) for number, body in code.items()}
    if retyped:
        found = definitions("\n".join(code.values()), functions)
        unfinished = set(functions) - {function for function, _, begun in found if begun}
        code |= {n: body for n, body in retyped.items() if any(progress(body, unfinished).values())}
    cells, line = [], 1
    for number in sorted(code):
        cells.append((line, number))
        line += code[number].count("\n") + 1
    text = "".join(code[number] + "\n" for _, number in cells)
    return Source(name, _without_leftover_stubs(text, functions), tuple(cells))


def check_length(length: int, limit: float) -> None:
    if length > limit:
        raise Unusable(f"holds more code than the size limit of {limit / 2**20:g} MB")


def _without_leftover_stubs(text: str, functions: Collection[str]) -> str:
    """Rename a stub that would replace an earlier answer, so that no line moves."""
    answered, cuts = set(), [0]
    for name, offset, begun in definitions(text, functions):
        if begun:
            answered.add(name)
        elif name in answered:
            cuts.append(offset)
    pieces = zip(cuts, [*cuts[1:], None], strict=True)
    return "_leftover_".join(text[start:end] for start, end in pieces)


def _plain_python(cell: str) -> str:
    """The cell without IPython's syntax, line for line."""
    if "%%" in cell and (magic := _CELL_MAGIC.match(cell)):
        if magic[2] not in _PYTHON_BODIED:
            return ""
        cell = cell[: magic.start(1)] + cell[magic.end() :]
    if cell.lstrip("\n")[:1] in (" ", "\t"):
        cell = textwrap.dedent(cell)
    depth = 0

    def neutralise(token: re.Match[str]) -> str:
        nonlocal depth
        magic = token["magic"]
        if not magic or depth:  # inside brackets, a line may start with `% 2` or `!= 0`
            brackets = re.sub(STRING_OR_COMMENT, "", magic) if magic else token["bracket"] or ""
            depth = max(0, depth + sum((c in "([{") - (c in ")]}") for c in brackets))
            return token[0]
        if timed := re.fullmatch(r"([\w, ]++=[ \t]*+)?%time +(.+)", magic, re.S):
            return token["indent"] + (timed[1] or "") + timed[2]
        if script := re.fullmatch(r"%run +(?:-i +)?(?:\./)?(\w+)(?:\.py|\.ipynb)? *", magic):
            return f"{token['indent']}from {script[1]} import *"
        return token["indent"] + "pass" + "\n" * magic.count("\n")

    return _TOKEN.sub(neutralise, cell) if _MAY_HOLD_MAGIC.search(cell) else cell
