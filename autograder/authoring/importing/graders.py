"""The hidden and the visible tests of an imported lesson. Each is tried on the reference."""

import ast
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

from autograder.authoring.importing.cells import Cell, statements_in
from autograder.authoring.importing.conversion import NOSE_TOOLS, Body, convert, steps_before
from autograder.authoring.importing.names import is_assertion, reads, sets
from autograder.course import trusted
from autograder.course.scenarios import Scenario
from autograder.source.reading import variable_for
from autograder.text import shorten

_AUTOTEST = re.compile(r"^\s*#+\s*(HASHED\s+)?AUTOTEST\b", re.M)


@dataclass
class Graders:
    cells: list[Cell]  # the tests, and the code of the reference
    exercises: dict[str, Cell]  # the names that can be one, in order, and where each is set
    namespace: dict[str, Any]
    folder: Path
    hidden: list[str] = field(default_factory=list)
    visible: list[str] = field(default_factory=list)
    marked: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)  # those that have a visible test
    used: set[str] = field(default_factory=set)
    lost: float = 0  # points

    def add_test(self, cell: Cell) -> None:
        body = convert(cell.statements, list(steps_before(cell, self.cells, visible=False)))
        own = self._exercise_of(cell, body)
        exercise = own or self._nearest_exercise(cell)
        if _AUTOTEST.search(cell.text):
            why = "it has AUTOTEST lines, which only nbgrader can expand"
        elif not body.uses:
            why = "it uses nothing from the student's code"
        elif not exercise:
            why = "the notebook has no function, class or variable that can be an exercise"
        else:
            why = self._failure(body.code)
        if why:
            self.lost += cell.points
            cell.notes.append(f"NOT CONVERTED, {cell.points:g} points: {why}")
            self.hidden.append(comment(f"Not converted, {cell.label}: {why}\n{cell.text}"))
            return
        self.hidden.append(_test(_name(cell), exercise, cell.points, body.code, _title(cell)))
        if not own:
            cell.notes.append(f"it uses no exercise, so its points count under {exercise}")
        self.marked.add(exercise)
        self.used |= body.uses
        self._note_differences(cell, body)
        self._add_visible(cell, exercise)

    def _add_visible(self, cell: Cell, exercise: str) -> None:
        nodes = statements_in(cell.public)
        body = convert(nodes or [], list(steps_before(cell, self.cells, visible=True)))
        if nodes is None:
            cell.notes.append("it has no visible check: that part alone is not valid Python")
        elif body.uses and (why := self._failure(body.code)):
            cell.notes.append(f"it has no visible check: {why}")
        elif body.uses:
            self.visible.append(_test(_name(cell), exercise, None, body.code, _title(cell)))
            self.shown.add(exercise)

    def add_manual(self, cell: Cell, exercise: str) -> None:
        marker = f'@pytest.mark.exercise("{exercise}", points={cell.points:g}, manual=True)'
        self.hidden.append(f'{marker}\ndef {_name(cell)}():\n    """Staff mark this."""')

    def add_presence(self, exercise: str) -> None:
        """Every exercise needs a hidden test and a visible one."""
        name, code = f"test_{exercise}_is_there", f'assert hasattr(student, "{exercise}")'
        if exercise not in self.marked:
            self.hidden.append(_test(name, exercise, 0, code))
        if exercise not in self.shown:
            self.visible.append(_test(name, exercise, None, code))

    def _exercise_of(self, cell: Cell, body: Body) -> str:
        """The latest that it uses: by name, or else through the code that it was given."""
        earlier = [n for each in self.cells[: self.cells.index(cell)] for n in each.statements]
        reached = set(body.uses)
        for node in reversed(earlier):
            reached |= reads([node]) if sets([node]) & reached else set()
        for names in (body.itself_uses, body.uses, reached):
            if found := [name for name in self.exercises if name in names]:
                return found[-1]
        return ""

    def _nearest_exercise(self, cell: Cell) -> str:
        """For a test of a name that given code sets too, which a stub cannot leave blank."""
        earlier = [name for name, home in self.exercises.items() if home.number < cell.number]
        marked = [name for name in earlier if name in self.marked]
        return (marked or earlier or [*self.exercises][:1] or [""])[-1]

    def _failure(self, code: str) -> str:
        """Played through `student`, just as it will be when a class is graded."""
        with tempfile.TemporaryDirectory() as scratch, trusted.quiet(self.folder):
            path = Path(scratch, "trial.py")
            path.write_text(file_of([_test("trial", "", None, code)], marks=False), "utf-8")
            try:
                play = Scenario(trusted.run_file(path)["trial"], {}, []).rehearse(self.namespace)
            except (SyntaxError, SystemExit) as error:
                return f"it cannot run as a function: {error!r}"
        if play.passed:
            return "" if play.answers else "it uses nothing from the student's code"
        if isinstance(play.error, pytest.skip.Exception):
            return "it skips itself"
        why = f"{play.raised.kind}: {play.raised.message}" if play.raised else play.shown
        return shorten(f"it fails on the reference: {' '.join(why.split())}", 300)

    def _note_differences(self, cell: Cell, body: Body) -> None:
        later = [each for each in self.cells[self.cells.index(cell) :] if each.role != "test"]
        if again := body.uses & sets(node for each in later for node in each.statements):
            names = ", ".join(sorted(again))
            cell.notes.append(f"a later cell sets {names} again, and the test sees the last value")
        match last := cell.statements[-1]:
            case ast.Expr(ast.Call(ast.Name("print")) | ast.Constant(str())):
                pass
            case ast.Expr() if not is_assertion(last):
                cell.notes.append("it ends in a value, but is all or nothing: no partial credit")


def file_of(tests: list[str], marks: bool = True) -> str:
    has_nose = any("nose_tools()" in test for test in tests)
    start = ["import unittest\n\nimport pytest", NOSE_TOOLS.strip()] if has_nose else []
    tests = tests if marks else [test.partition("\n")[2] for test in tests]
    return "\n\n\n".join([*(start or ["import pytest"]), *tests]) + "\n"


def comment(text: str) -> str:
    """Spaced so that a marker in it names no exercise."""
    lines = text.replace("exercise(", "exercise (").strip("\n").split("\n")
    return "\n".join(f"# {line}".rstrip() for line in lines)


def _name(cell: Cell) -> str:
    return f"test_{cell.number}_{variable_for(cell.id)}".rstrip("_")


def _title(cell: Cell) -> str:
    """Students read it when the test fails, so it comes from the part that they can see."""
    match statements_in(cell.public):
        case [ast.Expr(ast.Constant(str(docstring))), *_]:
            return docstring
    return ""


def _test(name: str, exercise: str, points: float | None, code: str, title: str = "") -> str:
    function = ast.parse(f"def {name}(student): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    nodes = ast.parse(code).body
    function.body = [ast.Expr(ast.Constant(title))] * bool(title) + [
        node for node in nodes if not (isinstance(node, ast.Expr) and _is_text(node.value))
    ]
    worth = "" if points is None else f", points={points:g}"
    return f'@pytest.mark.exercise("{exercise}"{worth})\n{ast.unparse(function)}'


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)
