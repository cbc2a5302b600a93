"""The pytest side of graders and visible checks: the marker and the fixtures."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import pytest

from autograder.course.layout import digest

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
        from autograder.worker.protocol import encode
        from autograder.worker.values import pack

        asked = request.node.stash[ASKED] = []

        def check(*arguments: Any, view: View | None = None) -> None:
            asked.append(Asked(encode(pack(list(arguments))), view))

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
