"""A notebook's code cells as one Python file, with its solution regions as a lesson marks them."""

import ast
import contextlib
import doctest
import io
import re
from itertools import groupby
from pathlib import Path
from typing import Any

from autograder.authoring.importing.cells import SOLUTION, Cell, Line, span, statements_in
from autograder.authoring.importing.names import changes, reads, sets
from autograder.course import trusted
from autograder.course.stubs import BEGIN, END
from autograder.source.magics import PYLAB, RUN_IN_PLACE
from autograder.source.outline import DEFINITIONS, IMPORTS
from autograder.text import shorten

# IPython's own reader would rewrite the cell, and each line here must keep its place and region.
_MAGIC = re.compile(r"(\s*)(%+[a-zA-Z].*|!(?!=).*|\w+\s*=\s*[%!].*|\?+[\w.]+|[\w.]+\?+)\s*")
_DISPLAY = "from IPython.display import display"


def comment_out_magics(cell: Cell) -> None:
    """What only IPython can run becomes a comment."""
    if statements_in(cell.text) is not None:
        return
    cell_magic = re.match(r"\s*%%(\w+)", cell.text)
    if not cell_magic or cell_magic[1] in RUN_IN_PLACE:
        cell.lines = [line._replace(text=_without_magic(line.text, cell)) for line in cell.lines]
    if statements_in(cell.text) is None:
        cell.comment_out(range(len(cell.lines)))
        cell.notes.append("it is not valid Python, so it is a comment")


def _without_magic(text: str, cell: Cell) -> str:
    if not (found := _MAGIC.fullmatch(text)):
        return text
    indent, magic = found.groups()
    if magic.startswith("%time "):
        return indent + magic.removeprefix("%time ").lstrip()
    if magic.startswith("%pylab"):
        return indent + PYLAB
    cell.notes.append(f"{shorten(magic, 60)} is for IPython, so it is a comment")
    return f"{indent}pass  # {magic}" if indent else f"# {magic}"


def preamble(cells: list[Cell]) -> list[str]:
    """What a file needs at its top. Any cell may hold a `from __future__`, so those move here."""
    lines = []
    for cell in cells:
        for node in cell.statements:
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                lines.append(ast.unparse(node))
                cell.comment_out(span(node))
    needed = reads(node for cell in cells for node in cell.statements)
    return [*dict.fromkeys(lines), *[_DISPLAY] * ("display" in needed)]


def try_outs(cells: list[Cell]) -> list[Cell]:
    """Given cells that only show an answer at work. They would stop a stub from being imported."""
    answers = sets(
        node
        for cell in cells
        if cell.role == "answer"
        for node in cell.statements
        if not isinstance(node, IMPORTS)
    )
    modules = sets(n for cell in cells for n in cell.statements if isinstance(n, IMPORTS))
    found, needed = [], set[str]()
    for cell in reversed(cells):
        nodes = cell.statements
        touched = sets(nodes) | (set[str]().union(*map(changes, nodes)) - modules)
        is_idle = not (touched & needed or any(isinstance(n, DEFINITIONS + IMPORTS) for n in nodes))
        if cell.role == "given" and is_idle and reads(nodes) & answers:
            found.append(cell)
        else:
            needed |= reads(nodes)
    return found


def run(cells: list[Cell], start: list[str], folder: Path) -> dict[str, Any]:
    """The names that the cells define. A statement that fails becomes a comment."""
    namespace: dict[str, Any] = {"__name__": "reference"}
    with trusted.quiet(folder):
        exec("\n".join(start), namespace)
        for cell in cells:
            while not _runs(cell, namespace):
                pass
    return namespace


def _runs(cell: Cell, namespace: dict[str, Any]) -> bool:
    before = dict(namespace)
    for node in cell.statements:
        try:
            exec(compile(ast.Module([node], []), cell.label, "exec"), namespace)
        except (Exception, SystemExit) as error:
            first = shorten(ast.unparse(node).partition("\n")[0], 60)
            why = shorten(f"{type(error).__name__}: {error}", 200)
            cell.notes.append(f"`{first}` fails, so it is a comment: {why}")
            cell.failed_imports += [node] * isinstance(node, IMPORTS)
            cell.comment_out(span(node))  # with whatever shares its lines, hence the fresh start
            namespace.clear()
            namespace.update(before)
            return False
    return True


def disarm_untrue_examples(cell: Cell, namespace: dict[str, Any]) -> None:
    """`verify` runs the examples in an exercise's docstring, which nbgrader never did."""
    for node in cell.statements:
        text = isinstance(node, DEFINITIONS) and ast.get_docstring(node)
        if isinstance(node, DEFINITIONS) and text and not _is_true(text, namespace):
            for n in span(node.body[0]):
                cell.lines[n] = cell.lines[n]._replace(text=cell.lines[n].text.replace(">>>", ">>"))
            cell.notes.append(f"an example in the docstring of {node.name} fails: >>> is now >>")


def _is_true(docstring: str, namespace: dict[str, Any]) -> bool:
    with contextlib.suppress(ValueError):  # it is badly laid out
        test = doctest.DocTestParser().get_doctest(docstring, dict(namespace), "", None, None)
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
        return not runner.run(test, out=io.StringIO().write).failed
    return False


def widen_regions(cell: Cell) -> bool:
    """A region must be whole statements, in a definition or at the margin. True if one grew."""
    before, nodes = list(cell.lines), cell.statements
    _hide_starting_values(cell, nodes)
    while awkward := [each for each in _regions(cell) if not _fits(each, cell, nodes)]:
        around = [n for node in nodes if _overlap(span(node), awkward[0]) for n in span(node)]
        if all(cell.lines[n].region for n in around):
            break
        for n in around:
            cell.lines[n] = Line(cell.lines[n].text, SOLUTION)
    return cell.lines != before


def _hide_starting_values(cell: Cell, nodes: list[ast.stmt]) -> None:
    """Such as `score = 0` above a region that sets it. In a stub it would pass for an answer."""
    filled_in = set[str]()
    for node in reversed(nodes):
        if any(cell.lines[n].region for n in span(node)):
            filled_in |= sets([node]) | changes(node)
        elif isinstance(node, ast.Assign) and sets([node]) & filled_in and not reads([node]):
            for n in span(node):
                cell.lines[n] = Line(cell.lines[n].text, SOLUTION)


def _regions(cell: Cell) -> list[range]:
    runs = groupby(range(len(cell.lines)), lambda n: bool(cell.lines[n].region))
    numbers = [list(each) for is_secret, each in runs if is_secret]
    return [range(each[0], each[-1] + 1) for each in numbers]


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _fits(region: range, cell: Cell, nodes: list[ast.stmt]) -> bool:
    touched = [node for node in nodes if _overlap(span(node), region)]
    if all(span(node)[0] in region and span(node)[-1] in region for node in touched):
        return True
    texts = [line.text for line in cell.lines]
    indent = _indent(region, cell)
    stub = [*texts[: region.start], f"{indent}raise", *texts[region.stop :]]
    is_in_definition = len(touched) == 1 and isinstance(touched[0], ast.FunctionDef | ast.ClassDef)
    return bool(indent) and is_in_definition and statements_in("\n".join(stub)) is not None


def _indent(region: range, cell: Cell) -> str:
    """That of its code, as nbgrader lets the markers stand anywhere."""
    texts = [cell.lines[n].text for n in region if cell.lines[n].text.strip()]
    code = [text for text in texts if not text.lstrip().startswith("#")]
    if not code:
        around = [n for n in cell.statements if span(n)[0] < region.start <= span(n).stop]
        inner = [part for node in around for part in getattr(node, "body", [])]
        code = [cell.lines[part.lineno - 1].text for part in inner]
    return code[0][: -len(code[0].lstrip())] if code else ""


def with_markers(cell: Cell) -> str:
    texts = [line.text for line in cell.lines]
    for region in reversed(_regions(cell)):
        indent = _indent(region, cell)
        inside = "\n".join(texts[region.start : region.stop]).strip("\n")
        texts[region.start : region.stop] = [indent + BEGIN, inside, indent + END]
    return "\n".join(texts).strip("\n")
