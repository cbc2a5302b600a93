"""What `@pytest.mark.exercise(...)` says of a test."""

import math
import re
from typing import Any, NamedTuple

import pytest

from autograder.course.config import suggest
from autograder.values.compare import Tolerance

OPTIONS = ("points", "rtol", "atol", "forbid", "manual")


class Marker(NamedTuple):
    name: str
    points: float = 1
    tolerance: Tolerance | None = None
    forbid: tuple[str, ...] = ()
    manual: bool = False


def exercise_named_by(item: pytest.Item) -> str | None:
    return next((marker.args[0] for marker in item.iter_markers("exercise") if marker.args), None)


def marker_of(item: pytest.Item) -> Marker:
    """A file's `pytestmark` gives options to all its tests, and a test's own come first."""
    options: dict[str, Any] = {}
    for marker in item.iter_markers("exercise"):
        options = dict(marker.kwargs) | options
        if marker.args[1:]:
            raise ValueError(
                f"write points={marker.args[1]!r}: only the name goes without its option"
            )
    for option in options.keys() - OPTIONS:
        raise ValueError(f"{option} is not an option of the marker. {suggest(option, OPTIONS)}")
    for option in OPTIONS[:3]:
        value = options.get(option, 0)
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not 0 <= value < math.inf
        ):
            raise ValueError(f"{option} must be a number from 0 up, not {value!r}")
    forbid = options.get("forbid") or ()
    forbid = (forbid,) if isinstance(forbid, str) else tuple(forbid)
    for name in forbid:
        if not isinstance(name, str) or not re.fullmatch(r"\w+(\.\w+)*", name):
            raise ValueError(f'forbid takes names such as "numpy.mean" or "loops", not {name!r}')
    has_tolerance = "rtol" in options or "atol" in options
    tolerance = Tolerance(options.get("rtol", 0), options.get("atol", 0)) if has_tolerance else None
    name, points = exercise_named_by(item) or "", options.get("points", 1)
    return Marker(
        name, points, tolerance, tuple(map(_in_full, forbid)), bool(options.get("manual"))
    )


def _in_full(name: str) -> str:
    """As Python would import it."""
    first, dot, rest = name.partition(".")
    if not dot and isinstance(__builtins__, dict) and callable(__builtins__.get(name)):
        return f"builtins.{name}"
    return (
        {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}.get(first, first) + dot + rest
    )
