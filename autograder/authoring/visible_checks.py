"""Visible checks, made from the examples in the reference's docstrings."""

import ast
import builtins
import doctest
import re
import textwrap
from pathlib import Path

from autograder.course.collect import GENERATED
from autograder.course.excerpts import Excerpts, names_in
from autograder.course.fixtures import View
from autograder.course.layout import Course, parse
from autograder.course.plan import Exercise
from autograder.errors import Unusable
from autograder.text import decode


def checks_source(course: Course, lesson: str, exercises: list[Exercise]) -> str:
    """The visible checks, with one from its docstring for each exercise that has none."""
    path = course.checks(lesson)
    text = decode(path.read_bytes()) if path.exists() else GENERATED
    tree = parse(course.reference_source(lesson))
    if text.startswith(GENERATED):
        imports = [ast.unparse(node) for node in tree.body if isinstance(node, ast.Import)]
        text = GENERATED + "\n".join([*imports, "import pytest"]) + "\n"
    definitions, given = course.definitions(lesson), Excerpts({lesson: course.stub_source(lesson)})
    names = {exercise.name for exercise in exercises}
    for exercise in exercises:
        name, node = exercise.name, definitions[exercise.name]
        if re.search(rf"exercise\(\s*.{name}\b", text):
            continue
        examples = _examples(node)
        needed: list[str] = []
        if exercise.manual:
            test = _header(name, "", ", manual=True") + '    """Staff mark this."""\n'
        elif exercise.hidden_scenarios and not exercise.hidden:
            test = _trial_run(name, examples, set(course.syllabus(lesson).taught))
        elif _test(name, examples, ""):
            view, needed = _copy_of(exercise.view, course, name) if exercise.view else ("", [])
            test = _test(name, examples, view)
        else:
            continue
        needed += given.statements(names_in(parse(test)) - names)
        text += "".join(f"\n\n{piece}\n" for piece in dict.fromkeys(needed) if piece not in text)
        text += test
    return text


def _examples(node: ast.stmt) -> list[doctest.Example]:
    docstring = isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node)
    return doctest.DocTestParser().get_examples(docstring or "")


def _header(name: str, fixture: str, options: str = "") -> str:
    return f'\n\n@pytest.mark.exercise("{name}"{options})\ndef test_{name}({fixture}):\n'


def _test(name: str, examples: list[doctest.Example], view: str) -> str:
    body, has_call = [], False
    for example in examples:
        calls = [
            node
            for node in ast.walk(ast.parse(example.source))
            if isinstance(node, ast.Call) and ast.unparse(node.func) == name
        ]
        for call in calls:
            arguments = [
                *map(ast.unparse, [*call.args, *call.keywords]),
                *[f"view={view}"] * bool(view),
            ]
            body += _expecting(example, f"check({', '.join(arguments)})")
        if not (calls or has_call or example.want):
            body.append(example.source.rstrip())
        has_call = has_call or bool(calls)
    return (
        _header(name, "check") + textwrap.indent("\n".join(body), "    ") + "\n" if has_call else ""
    )


def _expecting(example: doctest.Example, code: str) -> list[str]:
    if not example.exc_msg:
        return [code]
    kind = example.exc_msg.partition(":")[0].strip()
    return [
        f"with pytest.raises({kind if hasattr(builtins, kind) else 'Exception'}):",
        f"    {code}",
    ]


def _trial_run(name: str, examples: list[doctest.Example], exercises: set[str]) -> str:
    """The examples only have to run, as a right answer need not be the one that they show."""

    class Theirs(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return ast.Attribute(ast.Name("student"), node.id) if node.id in exercises else node

    body = [f"assert student.{name} is not None"]
    for example in examples:
        body += _expecting(example, ast.unparse(Theirs().visit(ast.parse(example.source))))
    return _header(name, "student") + textwrap.indent("\n".join(body), "    ") + "\n"


def _copy_of(view: View, course: Course, exercise: str) -> tuple[str, list[str]]:
    """An expression for a grader's view, and the statements that it needs."""
    code = getattr(view, "__code__", None)
    if code and not code.co_freevars:
        source = decode(Path(code.co_filename).read_bytes())
        lambdas = [
            ast.unparse(node)
            for node in ast.walk(parse(source))
            if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
        ]
        expression = lambdas[0] if lambdas and code.co_name == "<lambda>" else code.co_name
        needed = Excerpts({"": source}).statements(names_in(parse(expression)))
        secret = "|".join(path.stem for path in course.solutions.rglob("*.py"))
        leaks = any(re.match(rf"(from|import) ({secret})\b", piece) for piece in needed)
        if (lambdas or needed) and not leaks:
            return expression, needed
    raise Unusable(
        f"The view of {exercise} cannot be copied into its visible check. Make it a top-level "
        "function that uses nothing from solutions/, or write that visible check by hand."
    )
