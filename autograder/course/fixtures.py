"""The pytest side of graders and visible checks: the fixtures and a quiet run."""

import ast
import contextlib
import copy
import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, Protocol

import numpy as np
import pytest

from autograder.course.answers import Answer
from autograder.course.handles import as_exception
from autograder.course.layout import Course, digest, parse
from autograder.course.marker import marker_of
from autograder.course.recipes import portable
from autograder.course.scenarios import Fixture, Scenario
from autograder.text import decode
from autograder.values.codec import Keywords, to_bytes

View = Callable[..., dict[str, Any]]


class Check(Protocol):
    def __call__(self, *arguments: Any, view: View | None = None, **keywords: Any) -> None:
        """The student's function must return what the reference returns for these arguments.

        With a `view`, what `view(result, *arguments)` makes of each is compared instead.
        """


class Asked(NamedTuple):
    packed: bytes
    view: View | None
    raises: tuple[str, ...] = ()  # the types that a `pytest.raises` around it allows


ASKED = pytest.StashKey[list[Asked]]()
SCENARIO = pytest.StashKey[Scenario]()
_FIXTURES = pytest.StashKey[list[Fixture]]()
_UNUSED_PLUGINS = """
    selfcheck cacheprovider stepwise doctest junitxml pastebin faulthandler
    unittest logging unraisableexception threadexception terminal terminalprogress subtests
"""


def redefined(path: Path) -> list[str]:
    """Top-level functions that hide an earlier one, which pytest would drop without a word."""
    names = re.findall(rb"^def (\w+)", path.read_bytes(), re.M) if path.exists() else []
    return [name.decode() for name, count in Counter(names).items() if count > 1]


def run_pytest(course: Course, tests: list[Path], plugins: list[object]) -> None:
    """Runs tests in this process, silently, and apart from any outside settings."""
    # Relative paths, since pytest takes a [ anywhere in one for the start of a test's parameters.
    paths = [str(path.relative_to(course.root)) for path in tests if path.exists()]
    # Rewriting is slow, and only a visible test's assertions are ever shown.
    is_shown = tests[0].exists() and re.search(rb"\bstudent\b", tests[0].read_bytes())
    options = ["-c", os.devnull, f"--assert={'rewrite' if is_shown else 'plain'}", "--capture=sys"]
    options += ["--import-mode=importlib", "--rootdir=.", "--confcutdir=."]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    with contextlib.chdir(course.root):
        if paths and pytest.main([*options, *paths], plugins) == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt


class Fixtures:
    """No test is really run here: `check` notes its calls, and a `student` test is kept whole."""

    def __init__(
        self, datasets: Path, expected: Callable[[pytest.Item, bytes], Answer], seed: str = ""
    ) -> None:
        """`expected` gives the reference's answer to a test's call."""
        self.folder, self.expected, self.seed = datasets, expected, seed

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "exercise(name, points=1): what the test checks")

    @pytest.fixture
    def check(self, request: pytest.FixtureRequest) -> Check:
        asked = request.node.stash[ASKED] = []

        def check(*arguments: Any, view: View | None = None, **keywords: Any) -> None:
            named = [Keywords(keywords)] if keywords else []
            packed, types = to_bytes(portable([*arguments, *named])), _allowed(sys._getframe(1))
            asked.append(Asked(packed, view, tuple(each.__name__ for each in types)))
            if types and (raised := self.expected(request.node, packed).raised):
                allowed = (each(raised.message) for each in types if each.__name__ in raised.types)
                raise next(allowed, None) or as_exception(raised)

        return check

    @pytest.fixture
    def student(self) -> None:
        """The student's module. Its place is filled when the scenario is played."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> object:
        """A fixture that needs `student` waits too."""
        waiting = request.node.stash.setdefault(_FIXTURES, [])
        if not {"student", *(each.name for each in waiting)} & set(fixturedef.argnames):
            return None
        waiting.append(Fixture(fixturedef.argname, fixturedef.func, fixturedef.argnames))
        fixturedef.cached_result = waiting[-1], fixturedef.cache_key(request), None
        return waiting[-1]

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if "student" not in pyfuncitem.fixturenames:
            return None
        if "check" in pyfuncitem.fixturenames:
            raise ValueError("a test takes either check or student: make it two tests")
        values, waiting = copy.copy(pyfuncitem.funcargs), pyfuncitem.stash.get(_FIXTURES, [])
        pyfuncitem.stash[SCENARIO] = Scenario(
            pyfuncitem.obj, values, waiting, marker_of(pyfuncitem).forbid
        )
        return True

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        """Inputs that no student can know, and that adding or moving other tests leaves alone."""
        hidden = request.path.parent.name == "graders"
        key = digest(self.seed.encode() if hidden else b"", request.node.name.encode())
        return np.random.default_rng(int(key, 16))

    @pytest.fixture(scope="session")
    def datasets(self) -> Path:
        return self.folder


def _allowed(frame: FrameType) -> tuple[type[BaseException], ...]:
    """The types in a `with pytest.raises(...)` around the line that is running."""
    if "raises" not in frame.f_code.co_names:
        return ()
    for node in ast.walk(parse(decode(Path(frame.f_code.co_filename).read_bytes()))):
        match node:
            case ast.With([ast.withitem(ast.Call(function, [types, *_]))]):
                is_around = node.lineno <= frame.f_lineno <= (node.end_lineno or 0)
                if is_around and ast.unparse(function).endswith("raises"):
                    found = eval(ast.unparse(types), frame.f_globals, frame.f_locals)
                    return found if isinstance(found, tuple) else (found,)
    return ()
