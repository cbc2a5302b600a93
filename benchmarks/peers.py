"""The peers, given the same submissions and the same calls.

Their expected values are worked out beforehand and off the clock, and they write no feedback.
"""

import ast
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cloudpickle
import nbformat

from autograder.course.collect import collect
from autograder.course.layout import Course, digest
from autograder.course.scenarios import Scenario
from autograder.values.codec import split
from autograder.values.packed import Frame, decoder
from autograder.worker.calls import materialise
from benchmarks.timing import JOBS, python, seconds

notebooks: Any = nbformat.v4

COMPARE = """
import pickle, numpy as np
TESTS, ASSERTING = pickle.load(open({cases!r}, "rb"))

def same(actual, expected):
    if isinstance(expected, dict):
        same(tuple(actual[key] for key in expected), tuple(expected.values()))
    elif isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            same(*pair)
    elif isinstance(expected, str):
        assert any(panel.has_data() for panel in actual.axes)
    elif expected is None:
        assert actual is None
    else:
        actual = np.squeeze(np.asarray(actual, float))
        np.testing.assert_allclose(actual, np.squeeze(expected), rtol=1e-6, atol=1e-6)

def run_test(function, calls):
    for arguments, expected in calls:
        positional, keywords = pickle.loads(arguments)
        same(function(*positional, **keywords), expected)
"""
PYTEST = """
import pytest, {lesson} as student

@pytest.mark.parametrize("test", range(len(TESTS)))
def test_function(test):
    name, calls = TESTS[test]
    run_test(getattr(student, name), calls)

@pytest.mark.parametrize("test", range(len(ASSERTING)))
def test_asserting(test):
    function, given, fixtures, wanted = pickle.loads(ASSERTING[test])
    given["student"] = student
    for name, fixture, needs in fixtures:
        given[name] = fixture(**{{need: given[need] for need in needs}})
    function(**{{name: given[name] for name in wanted}})
"""


class Peers:
    def __init__(self, course: Course, lesson: str, folder: Path) -> None:
        self.course, self.lesson, self.folder = course, lesson, folder
        folder.mkdir(parents=True)
        exercises = collect(course, lesson, course.seed)
        asserting = [
            _pickled(s)
            for exercise in exercises
            for s in [*exercise.scenarios, *exercise.hidden_scenarios]
        ]
        self.tests = [
            (exercise.name, [self._case(call) for call in calls])
            for exercise in exercises
            for calls in [exercise.public, *(test.calls for test in exercise.tests)]
            if calls
        ]
        (folder / "cases").write_bytes(pickle.dumps((self.tests, asserting)))
        self.compare = COMPARE.format(cases=str(folder / "cases"))

    def _case(self, call: Any) -> tuple[bytes, Any]:
        folder = self.folder / digest(call.packed)
        folder.mkdir(exist_ok=True)
        packed: Any = decoder.decode(call.packed)
        arguments = [materialise(argument, folder) for argument in packed.values]
        positional, keywords = split(arguments)
        expected = "a figure" if call.view else call.expected.value
        plain = (
            materialise(expected, folder).to_numpy() if isinstance(expected, Frame) else expected
        )
        return cloudpickle.dumps((positional, dict(keywords))), plain

    def pytest_seconds(self, submissions: list[Path]) -> float:
        test = self.folder / "test_peer.py"
        test.write_text(self.compare + PYTEST.format(lesson=self.lesson))
        return pytest_seconds([test], submissions)

    def nbgrader_seconds(self, submissions: list[Path]) -> float:
        """Per submission: one `nbgrader autograde` for each core, each with its share."""
        roots = [self.folder / f"nbgrader{share}" for share in range(JOBS)]
        source = roots[0] / "source/lab/lab.ipynb"
        source.parent.mkdir(parents=True)
        nbformat.write(self._notebook(self.course.reference_source(self.lesson)), source)  # type: ignore[no-untyped-call]
        (roots[0] / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'lab'\n")
        python("-m", "nbgrader", "generate_assignment", "lab", cwd=roots[0])
        for root in roots[1:]:
            shutil.copytree(roots[0], root)
        for number, submission in enumerate(submissions):
            path = roots[number % JOBS] / "submitted" / submission.name / "lab/lab.ipynb"
            path.parent.mkdir(parents=True)
            nbformat.write(self._notebook((submission / f"{self.lesson}.py").read_text()), path)  # type: ignore[no-untyped-call]

        def autograde(root: Path) -> str:
            return python("-m", "nbgrader", "autograde", "lab", cwd=root)

        with ThreadPoolExecutor(JOBS) as pool:
            return seconds(lambda: list(pool.map(autograde, roots))) / len(submissions)

    def _notebook(self, code: str) -> Any:
        def cell(text: str, name: str, **role: object) -> Any:
            marks = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
            metadata = {"nbgrader": marks | {"grade_id": name} | role}
            return notebooks.new_code_cell(text, metadata=metadata)

        cells = [cell(code, "answer", solution=True), cell(self.compare, "compare", locked=True)]
        for number, (name, _) in enumerate(self.tests):
            test = f"run_test({name}, TESTS[{number}][1])"
            cells.append(cell(test, f"test{number}", grade=True, locked=True, points=1))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        return notebooks.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _pickled(test: Scenario) -> bytes:
    values = {name: value for name, value in test.values.items() if name != "request"}
    return bytes(
        cloudpickle.dumps((test.function, values, [*map(tuple, test.fixtures)], test.wanted))
    )


def pytest_seconds(tests: list[Path], submissions: list[Path]) -> float:
    """Per submission: one pytest process each."""
    options = ["-q", "--tb=no", "-p", "no:cacheprovider", "-W", "ignore"]

    def check(submission: Path) -> str:
        return python("-m", "pytest", *options, *tests, cwd=submission, statuses=(0, 1))

    check(submissions[0])  # compiles the test file
    outputs: list[str] = []
    with ThreadPoolExecutor(JOBS) as pool:
        elapsed = seconds(lambda: outputs.extend(pool.map(check, submissions)))
    if all("failed" in output or "passed" not in output for output in outputs):
        raise RuntimeError(f"The peer gave nobody full marks:\n{outputs[0]}")
    return elapsed / len(submissions)


def as_notebook(code: str) -> str:
    """One cell for each statement, after the magic that most notebooks start with."""
    texts = ["%matplotlib inline", code.partition("\n")[0], *map(ast.unparse, ast.parse(code).body)]
    return str(
        notebooks.writes(notebooks.new_notebook(cells=[*map(notebooks.new_code_cell, texts)]))
    )
