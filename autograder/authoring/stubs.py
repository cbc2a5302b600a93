"""What students get is derived from the reference: the stub, and checks from its examples."""

import ast
import doctest
import re
import textwrap

from autograder.course.layout import BEGIN, END, Course, parse
from autograder.errors import Unusable

TODO = "# TODO: write your code here, in place of the next line."
_MARKER = re.compile(r"#+\s*(BEGIN|END)\s+SOLUTION", re.I)
GENERATED = "# Made from the docstrings' examples. Delete this line to edit the file by hand.\n"


def stub_source(course: Course, lesson: str) -> str:
    lines, inside = [], False
    for number, line in enumerate(course.reference_source(lesson).split("\n"), 1):
        if not _MARKER.search(line):
            lines += [] if inside else [line]
            continue
        expected = END if inside else BEGIN
        if line.strip() != expected:  # a marker that is nearly right would leak a solution
            raise Unusable(f"{course.reference(lesson)}, line {number}: expected {expected}")
        indent, inside = line[: line.index("#")], not inside
        lines += [indent + TODO, f"{indent}raise NotImplementedError"] if inside else []
    if inside:
        raise Unusable(f"{course.reference(lesson)}: the last {BEGIN} has no {END}")
    return "\n".join(lines)


def checks_source(course: Course, lesson: str) -> str:
    """The visible checks, with one from its docstring for each exercise that has none."""
    path = course.checks(lesson)
    text = path.read_text(encoding="utf-8") if path.exists() else GENERATED
    tree = parse(course.reference_source(lesson))
    if text.startswith(GENERATED):
        imports = [ast.unparse(node) for node in tree.body if isinstance(node, ast.Import)]
        text = GENERATED + "\n".join([*imports, "import pytest"]) + "\n"
    unchecked = [n for n in course.exercises(lesson) if not re.search(rf"exercise\(.{n}\b", text)]
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in unchecked:
            text += _test_from_examples(node.name, ast.get_docstring(node) or "")
    return text


def _test_from_examples(name: str, docstring: str) -> str:
    body, has_call = [], False
    for example in doctest.DocTestParser().get_examples(docstring):
        tree = ast.parse(example.source)
        calls = [
            node
            for node in ast.walk(tree)
            if isinstance(node, ast.Call) and ast.unparse(node.func) == name and not node.keywords
        ]
        body += [f"check({', '.join(map(ast.unparse, call.args))})" for call in calls]
        if not (calls or has_call or example.want):
            body.append(example.source.rstrip())
        has_call = has_call or bool(calls)
    header = f'\n\n@pytest.mark.exercise("{name}")\ndef test_{name}(check):\n'
    return header + textwrap.indent("\n".join(body), "    ") + "\n" if has_call else ""
