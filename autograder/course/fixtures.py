"""The pytest side of graders and visible checks: the marker, the fixtures and a quiet run."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import pytest

from autograder.course.layout import Course, digest
from autograder.values.codec import to_bytes

View = Callable[..., dict[str, Any]]


class Check(Protocol):
    def __call__(self, *arguments: Any, view: View | None = None) -> None:
        """The student's function must return what the reference returns for these arguments.

        With a `view`, what `view(result, *arguments)` makes of each is compared instead.
        """


class Asked(NamedTuple):
    packed: bytes
    view: View | None


ASKED = pytest.StashKey[list[Asked]]()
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
    options = ["-c", os.devnull, "--assert=plain", "--import-mode=importlib", "--capture=sys"]
    options += ["--rootdir=.", "--confcutdir=."]
    options += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    with contextlib.chdir(course.root):
        if paths and pytest.main([*options, *paths], plugins) == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt


def exercise_of(item: pytest.Item) -> tuple[str, float] | None:
    """The function that a test is about, and the test's points."""
    marker = item.get_closest_marker("exercise")
    return (marker.args[0], marker.kwargs.get("points", 1)) if marker and marker.args else None


class Fixtures:
    def __init__(self, datasets: Path, seed: str = "") -> None:
        self.folder, self.seed = datasets, seed

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "exercise(name, points=1): the function that it checks")

    @pytest.fixture
    def check(self, request: pytest.FixtureRequest) -> Check:
        asked = request.node.stash[ASKED] = []

        def check(*arguments: Any, view: View | None = None) -> None:
            asked.append(Asked(to_bytes(list(arguments)), view))

        return check

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        """Inputs that no student can know, and that adding or moving other tests leaves alone."""
        hidden = request.path.parent.name == "graders"
        key = digest(self.seed.encode() if hidden else b"", request.node.name.encode())
        return np.random.default_rng(int(key, 16))

    @pytest.fixture(scope="session")
    def datasets(self) -> Path:
        return self.folder
