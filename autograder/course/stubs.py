"""A lesson's stub is its reference, with a TODO in place of each solution region."""

import ast
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from autograder.errors import Unusable
from autograder.source.outline import bound_by

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
TODO = "# TODO: write your code here, in place of the next line."
ANSWER = "# TODO: put your answer here."
UNWRITTEN = "raise NotImplementedError"
_MARKER = re.compile(r"#+\s*(BEGIN|END)\s+SOLUTION", re.I)


def exercises_in(reference: str, tree: ast.Module, graded: Collection[str]) -> dict[str, ast.stmt]:
    """Each function or class that holds a region, and each `graded` name that a region sets."""
    lines, found = reference.split("\n"), dict[str, ast.stmt]()
    for node in tree.body:
        marks = [line for line in lines[: node.lineno] if _MARKER.match(line)]
        if marks and marks[-1].strip() == BEGIN:
            found |= {name: node for name in _filled_by(node) if name in graded} | found
            found |= {name: node for name in bound_by(node) if name in graded}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            inside = lines[node.lineno : node.end_lineno]
            found |= {node.name: node} if BEGIN in map(str.strip, inside) else {}
    return found


def _filled_by(node: ast.stmt) -> Iterator[str]:
    """Such as a table that the starter code has made empty."""
    for part in ast.walk(node):
        match part:
            case ast.Subscript(ast.Name(name), ctx=ast.Store()) | ast.Attribute(
                ast.Name(name), "append"
            ):
                yield name


def without_solutions(reference: str, path: Path, exercises: dict[str, ast.stmt]) -> str:
    lines, began = [], 0
    for number, line in enumerate(reference.split("\n"), 1):
        if not _MARKER.search(line):
            lines += [] if began else [line]
            continue
        expected = END if began else BEGIN
        if line.strip() != expected:  # a marker that is nearly right would leak a solution
            raise Unusable(f"{path}, line {number}: expected {expected}")
        if not began:
            indent = line[: line.index("#")]
        else:
            inside = {
                name: node for name, node in exercises.items() if began < node.lineno < number
            }
            lines += _blanks(inside) if inside else [indent + TODO, indent + UNWRITTEN]
        began = 0 if began else number
    if began:
        raise Unusable(f"{path}: the last {BEGIN} has no {END}")
    return "\n".join(lines)


def _blanks(exercises: dict[str, ast.stmt]) -> Iterator[str]:
    """For a region at the margin. The file must still import, for the lessons that follow."""
    for name, node in exercises.items():
        match node:
            case _ if name not in bound_by(node):
                yield f"# TODO: fill in {name} here."
            case ast.FunctionDef(args=given):
                yield f"def {name}({', '.join(each.arg for each in given.args)}):"
                yield from [f"    {TODO}", f"    {UNWRITTEN}"]
            case ast.ClassDef():
                yield from [f"class {name}:", "    def __init__(self, *arguments, **keywords):"]
                yield from [f"        {TODO}", f"        {UNWRITTEN}"]
            case ast.Assign(value=ast.Constant(str())):
                yield from [ANSWER, f'{name} = ""']
            case _:
                yield from [ANSWER, f"{name} = None"]
