"""Runs a lesson's pytest files once, and keeps what they ask for as the plan for the whole class.

No student code runs while pytest does, so nothing can influence a test.
"""

import functools
import importlib.util
import inspect
import pkgutil
import re
import traceback
from collections.abc import Generator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from autograder.course import trusted
from autograder.course.answers import Answer
from autograder.course.catalogue import Function, Variant, variants_in
from autograder.course.excerpts import Excerpts
from autograder.course.fixtures import ASKED, SCENARIO, Fixtures, View, redefined, run_pytest
from autograder.course.layout import Course
from autograder.course.marker import Marker, exercise_named_by, marker_of
from autograder.course.plan import Call, Exercise, Mistake, Test
from autograder.course.right_solutions import RightSolutions
from autograder.course.scenarios import Play, Scenario
from autograder.course.stubs import BEGIN
from autograder.text import decode
from autograder.values.compare import Tolerance, equal
from autograder.values.packed import OPAQUE
from autograder.worker.protocol import LOOPS

GENERATED = "# Made from the docstrings' examples. Delete this line to edit the file by hand.\n"


def collect(course: Course, lesson: str, seed: str) -> list[Exercise]:
    """Whatever is wrong with the course's files becomes the `fault` of the exercises it touches."""
    exercises = {name: Exercise(name) for name in course.exercises(lesson)}
    variables = course.syllabus(lesson).variables
    with trusted.importing(course) as modules:
        recorder = Recorder(course, lesson, exercises, modules)
        try:
            for path in (course.graders(lesson), course.checks(lesson)):
                if names := redefined(path):
                    raise NameError(f"{path.name} defines {names[0]} twice: rename one")
            recorder.reference = trusted.run_file(course.reference(lesson))
            for variant in variants_in(trusted.run_file(course.mistakes(lesson))):
                if variant.exercise not in exercises:
                    raise LookupError(f"{variant.id} is for {_no_exercise(variant.exercise)}")
                known = as_mistake(variant, recorder.reference, variant.exercise in variables)
                exercises[variant.exercise].mistakes.append(known)
        except Exception as error:
            recorder.fail(None, error)
        alternatives, excerpts = _alternatives(course, lesson)
        tests = [course.checks(lesson), course.graders(lesson)]
        run_pytest(course, tests, [Fixtures(course.datasets, recorder.expected, seed), recorder])
    checks = course.checks(lesson)
    is_generated = checks.exists() and decode(checks.read_bytes()).startswith(GENERATED)
    for name, exercise in exercises.items():
        if name not in variables and (function := recorder.reference.get(name)):
            exercise.parameters = list(inspect.signature(function).parameters)
            others = [each.function for each in alternatives if each.exercise == name]
            exercise.right = RightSolutions([function, *others], excerpts, recorder.reference)
        # A generated file may be older than the view.
        is_class = isinstance(recorder.reference.get(name), type)
        _hold_to_graders(exercise, exercise.view if is_generated else None, is_class)
        if not exercise.tests:
            exercise.fault = exercise.fault or f"no grader named test_... checks {name}"
        if exercise.manual and (exercise.hidden or exercise.hidden_scenarios):
            exercise.fault = exercise.fault or f"{name} is manual, so no other test may mark it"
    return list(exercises.values())


def _hold_to_graders(exercise: Exercise, view: View | None, is_class: bool) -> None:
    """The visible checks forbid what the graders do, and are no stricter about digits.

    A class may have one method without loops and another with, so there all graders must agree.
    """
    hidden: list[Call | Scenario] = [*exercise.hidden, *exercise.hidden_scenarios]
    agree = all if is_class else any
    forbid = tuple(
        n for n in exercise.forbid if hidden and agree(n in each.forbid for each in hidden)
    )
    exercise.shared_forbid = forbid
    tolerances = [call.tolerance for call in exercise.hidden if call.tolerance]
    loosest = Tolerance(*map(max, zip(*tolerances, strict=True))) if tolerances else None
    exercise.public = [
        replace(call, view=call.view or view, tolerance=call.tolerance or loosest, forbid=forbid)
        for call in exercise.public
    ]
    for scenario in exercise.scenarios:
        scenario.forbid += forbid


def as_mistake(variant: Variant, reference: dict[str, Any], is_variable: bool) -> Mistake:
    """Its answers are worked out when they are first needed."""

    def play(scenario: Scenario) -> Play:
        value = variant.function() if is_variable else variant.function
        return scenario.play_on(reference | {variant.exercise: value})

    answer = functools.cache(functools.partial(_answer, variant.function))
    return Mistake(variant.id, variant.explanation, variant.contract, answer, functools.cache(play))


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
    return f"no exercise: in the reference, {name} neither has a {BEGIN} region nor is set in one"


def _answer(function: Function, call: Call) -> Answer:
    return trusted.answer(function, call.packed)


class Recorder:
    def __init__(
        self,
        course: Course,
        lesson: str,
        exercises: dict[str, Exercise],
        modules: dict[str, ModuleType],
    ) -> None:
        self.modules = modules
        self.course, self.graders, self.exercises = course, course.graders(lesson), exercises
        self.reference: dict[str, Any] = {}

    def expected(self, item: pytest.Item, packed: bytes) -> Answer:
        return trusted.answer(self.reference[exercise_named_by(item) or ""], packed)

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
            name = exercise_named_by(item)
            try:
                self._record(item, name, error)
            except BaseException as fault:
                self.fail(name if name in self.exercises else None, fault, item.name)
        # A report of our own spares pytest from formatting a traceback that nobody reads.
        fields: Any = item.nodeid, item.location, {}, "failed" if error else "passed", None
        return pytest.TestReport(*fields, when=call.when)  # type: ignore[misc, arg-type]

    def _record(self, item: pytest.Function, name: str | None, error: BaseException | None) -> None:
        if name is None:
            raise LookupError(f"mark it with one of the exercises: {', '.join(self.exercises)}")
        is_hidden = item.path == self.graders
        if name not in self.exercises:
            hint = "" if is_hidden else ". Run: autograder verify --update"
            raise LookupError(f"it is for {_no_exercise(name)}{hint}")
        exercise, marker = self.exercises[name], marker_of(item)
        test = Test(marker.points, "rng" in item.fixturenames, [])
        exercise.tests += [test] * is_hidden
        if isinstance(error, AssertionError) and not error.args:
            error.args = ("an assert failed; note that check(...) needs none, and returns nothing",)
        if error:
            raise error
        _refuse_unknown(marker.forbid)
        if marker.manual:
            exercise.manual = exercise.manual or is_hidden
        elif scenario := item.stash.get(SCENARIO, None):
            if self._rehearse(scenario, marker):
                test.scenario = scenario
                exercise.scenarios += [scenario] * (not is_hidden)
            elif is_hidden:
                exercise.tests.pop()
        else:
            test.calls = self._calls(item, exercise, marker)
            exercise.public += [] if is_hidden else test.calls

    def _rehearse(self, scenario: Scenario, marker: Marker) -> bool:
        """False if it skips itself."""
        if marker.tolerance:
            raise ValueError("rtol and atol are for check(...). With student, assert np.allclose")
        scenario.modules = self.modules
        play = scenario.rehearse(self.reference)
        if play.error and not isinstance(play.error, pytest.skip.Exception):
            why = f"{play.raised.kind}: {play.raised.message}" if play.raised else play.shown
            fault = RuntimeError(f"the reference fails this test: {' '.join(why.split())}")
            raise fault.with_traceback(play.error.__traceback__)
        if not play.error and not play.answers:
            raise ValueError("it never uses student")
        return play.passed

    def _calls(self, item: pytest.Function, exercise: Exercise, marker: Marker) -> list[Call]:
        calls, function = [], self.reference[exercise.name]
        for packed, view, raises in item.stash.get(ASKED, []):
            expected = trusted.answer(function, packed)
            call = Call(packed, expected, view, _result_names(function, expected.value))
            call.raises, call.tolerance, call.forbid = raises, marker.tolerance, marker.forbid
            if (raised := expected.raised) and not raises:
                raise RuntimeError(f"the reference raised {raised.kind}: {raised.message}")
            if OPAQUE in packed + expected.data or not equal(call.parts, call.parts):
                hint = "Test objects through the student fixture."
                raise ValueError(f"an argument or the reference's result is not plain data. {hint}")
            exercise.may_change.update(expected.changed)
            calls.append(call)
        if not calls:
            raise ValueError("it never calls check(...), and does not take student")
        return calls


@functools.cache
def _refuse_unknown(forbid: tuple[str, ...]) -> None:
    """A misspelt name would forbid nothing. A package that is not installed here may be there."""
    for name in forbid:
        if name != LOOPS and get_close_matches(name, [LOOPS], cutoff=0.8):
            raise LookupError(f'forbid names {name}. Did you mean "{LOOPS}"?')
        if "." in name and importlib.util.find_spec(name.partition(".")[0]):
            try:
                pkgutil.resolve_name(name)
            except (ImportError, AttributeError):
                raise LookupError(f"forbid names {name}, which does not exist") from None
