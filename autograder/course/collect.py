"""Runs a lesson's pytest files once, and keeps what they ask for as the plan for the whole class.

No student code runs while pytest does, so nothing can influence a test.
"""

import functools
import inspect
import re
import traceback
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from autograder.course import trusted
from autograder.course.answers import Answer
from autograder.course.catalogue import Function, Variant, variants_in
from autograder.course.excerpts import Excerpts
from autograder.course.fixtures import ASKED, Fixtures, exercise_of, redefined, run_pytest
from autograder.course.layout import Course
from autograder.course.plan import Call, Exercise, Mistake, Test
from autograder.course.right_solutions import RightSolutions
from autograder.course.stubs import BEGIN
from autograder.text import decode
from autograder.values.compare import equal
from autograder.values.packed import OPAQUE

GENERATED = "# Made from the docstrings' examples. Delete this line to edit the file by hand.\n"


def collect(course: Course, lesson: str, seed: str) -> list[Exercise]:
    """Whatever is wrong with the course's files becomes the `fault` of the exercises it touches."""
    exercises = {name: Exercise(name) for name in course.exercises(lesson)}
    with trusted.importing(course):
        recorder = Recorder(course, lesson, exercises)
        try:
            for path in (course.graders(lesson), course.checks(lesson), course.mistakes(lesson)):
                if names := redefined(path):
                    raise NameError(f"{path.name} defines {names[0]} twice: rename one")
            recorder.reference = trusted.run_file(course.reference(lesson))
            for variant in variants_in(trusted.run_file(course.mistakes(lesson))):
                if variant.exercise not in exercises:
                    raise LookupError(f"{variant.id} is for {_no_exercise(variant.exercise)}")
                answer = functools.cache(functools.partial(_answer, variant.function))
                mistake = Mistake(variant.id, variant.explanation, variant.contract, answer)
                exercises[variant.exercise].mistakes.append(mistake)
        except Exception as error:
            recorder.fail(None, error)
        alternatives, excerpts = _alternatives(course, lesson)
        tests = [course.checks(lesson), course.graders(lesson)]
        run_pytest(course, tests, [Fixtures(course.datasets, seed), recorder])
    checks = course.checks(lesson)
    is_generated = checks.exists() and decode(checks.read_bytes()).startswith(GENERATED)
    for exercise in exercises.values():
        if function := recorder.reference.get(exercise.name):
            exercise.parameters = list(inspect.signature(function).parameters)
            others = [each.function for each in alternatives if each.exercise == exercise.name]
            exercise.right = RightSolutions([function, *others], excerpts)
        if is_generated and (view := exercise.view):  # the file may be older than the view
            exercise.public = [replace(call, view=call.view or view) for call in exercise.public]
        if not exercise.tests:
            exercise.fault = exercise.fault or f"no grader named test_... checks {exercise.name}"
    return list(exercises.values())


def _alternatives(course: Course, lesson: str) -> tuple[list[Variant], Excerpts]:
    """With the code of every right solution. A broken file is left for `verify` to report."""
    files, path = course.reference_sources(lesson), course.alternatives(lesson)
    try:
        code = decode(path.read_bytes())
        return variants_in(trusted.run_file(path)), Excerpts(files | {"": code})
    except Exception:
        return [], Excerpts(files)


def _result_names(function: Function, result: Any) -> tuple[str, ...]:
    """As in a docstring's "Return (mean, spread)"."""
    for listed in re.findall(
        r"(?i)\breturns?\b[^.(]{0,30}\((\w+(?:,\s+\w+)+)\)", function.__doc__ or ""
    ):
        names = tuple(re.findall(r"\w+", listed))
        if isinstance(result, tuple) and len(set(names)) == len(names) == len(result):
            return names
    return ()


def _no_exercise(name: str) -> str:
    return f"no exercise: the reference has no function {name} with a {BEGIN} region"


def _answer(function: Function, call: Call) -> Answer:
    return trusted.answer(function, call.packed)


class Recorder:
    def __init__(self, course: Course, lesson: str, exercises: dict[str, Exercise]) -> None:
        self.course, self.graders, self.exercises = course, course.graders(lesson), exercises
        self.reference: dict[str, Any] = {}

    def fail(self, name: str | None, error: BaseException, test: str = "") -> None:
        while error.__cause__:
            error = error.__cause__
        frames = traceback.extract_tb(error.__traceback__)
        folders = (str(self.course.solutions), str(self.course.assignments))
        places = [(f.filename, f.lineno) for f in frames if f.filename.startswith(folders)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        where = f"{Path(places[-1][0]).name}, line {places[-1][1]}" if places else test
        what = getattr(error, "msg", None) or str(error) or type(error).__name__
        for exercise in [self.exercises[name]] if name else self.exercises.values():
            exercise.fault = exercise.fault or f"{where}: {what}".lstrip(": ")

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config
    ) -> Generator[None, Any, Any]:
        early_config.option.continue_on_collection_errors = True
        try:
            return (yield)
        except Exception as error:
            self.fail(None, error)

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.fail(None, call.excinfo.value)

    def pytest_runtest_makereport(
        self, item: pytest.Function, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        error = call.excinfo.value if call.excinfo else None
        skipped = isinstance(error, pytest.skip.Exception)
        if not skipped and (error or call.when == "call"):
            name, points = exercise_of(item) or (None, 0)
            try:
                self._record(item, name, points, error)
            except BaseException as fault:
                self.fail(name if name in self.exercises else None, fault, item.name)
        # A report of our own spares pytest from formatting a traceback that nobody reads.
        fields: Any = item.nodeid, item.location, {}, "failed" if error else "passed", None
        return pytest.TestReport(*fields, when=call.when)  # type: ignore[misc, arg-type]

    def _record(
        self, item: pytest.Function, name: str | None, points: float, error: BaseException | None
    ) -> None:
        if name is None:
            raise LookupError(f"mark it with one of the exercises: {', '.join(self.exercises)}")
        if name not in self.exercises:
            hint = "" if item.path == self.graders else ". Run: autograder verify --update"
            raise LookupError(f"it is for {_no_exercise(name)}{hint}")
        if not isinstance(points, int | float) or not 0 <= points < float("inf"):
            raise ValueError(f"points must be a number from 0 up, not {points!r}")
        exercise, calls = self.exercises[name], list[Call]()
        if item.path == self.graders:
            exercise.tests.append(Test(points, "rng" in item.fixturenames, calls))
        if isinstance(error, AssertionError) and not error.args:
            error.args = ("an assert failed; note that check(...) needs none, and returns nothing",)
        if error:
            raise error
        for packed, view in item.stash.get(ASKED, []):
            expected = trusted.answer(self.reference[name], packed)
            call = Call(packed, expected, view, _result_names(self.reference[name], expected.value))
            if raised := call.expected.raised:
                raise RuntimeError(f"the reference raised {raised.kind}: {raised.message}")
            if OPAQUE in packed + call.expected.data or not equal(call.parts, call.parts):
                raise ValueError("an argument or the reference's result is not plain data")
            exercise.may_change.update(call.expected.changed)
            calls.append(call)
        if not calls:
            raise ValueError("it never calls check(...)")
        if item.path != self.graders:
            exercise.public += calls
