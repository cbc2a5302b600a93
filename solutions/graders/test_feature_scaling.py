"""Hidden graders: the course's data, then seeded inputs of other shapes and types."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from checks.views import box_plots, scatter_panels
from numpy.random import Generator

from autograder import Check, TextFile

pytestmark = pytest.mark.exercise(forbid=["sklearn", "statsmodels", "tensorflow", "torch"])

Data = tuple[np.ndarray, np.ndarray]

# A square table hides a wrong axis from NumPy's broadcasting, but not from the values.
SHAPES = [(7, 4), (5, 1), (3, 3), (2, 5)]
HUGE = 1e13


def positive(rng: Generator, m: int, n: int) -> np.ndarray:
    """Distinct integers, in columns of different scales."""
    return np.column_stack([(1 + rng.choice(90, m, replace=False)) * 3**j for j in range(n)])


def signed(rng: Generator, m: int, n: int) -> np.ndarray:
    """Integers: column 0 has both signs, and column 1, if there is one, is all negative."""
    X = positive(rng, m, n)
    X[rng.integers(m), 0] *= -1
    X[:, 1:2] *= -1
    return X


def check_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check(housing[0])
    check(parabola[0][1:, None] ** np.arange(1, 4))


@pytest.mark.exercise("load_housing", points=1)
def test_load_the_portland_houses(check: Check, datasets: Path) -> None:
    check(TextFile("portland.txt", (datasets / "ex1data2.txt").read_text(encoding="utf-8")))


@pytest.mark.exercise("load_housing", points=1.5)
def test_load_other_houses(check: Check, rng: Generator) -> None:
    for m in (2, 60):
        rows = rng.integers([500, 1, 90_000], [5000, 7, 900_000], (m, 3))
        rows[m // 2 + 1 :] = rows[: (m - 1) // 2]  # Two sales can be alike, and both count.
        check(TextFile("sales.csv", "".join(",".join(map(str, row)) + "\n" for row in rows)))


@pytest.mark.exercise("load_housing", points=0.5)
def test_load_extreme_houses(check: Check) -> None:
    lines = [f"{1 + i**2},{i % 25},{i**4}\n" for i in range(1030)]
    check(TextFile("many.txt", "".join(lines)))


@pytest.mark.exercise("plot_boxplots", points=4)
def test_box_plots_of_other_columns(check: Check, rng: Generator) -> None:
    scales = {"frontage": 1, "rent": 1e6, "depth": -5, "bathrooms": 0.1, "slope": 0.01, "tax": 90}
    # Skewed, so each column has outliers. They come last, so dropping rows moves the quartiles.
    values = np.geomspace(1, 30, 110)[:, None] * rng.uniform(1, 1.5, (110, len(scales)))
    check(pd.DataFrame(values * list(scales.values()), columns=list(scales)), view=box_plots)


@pytest.mark.exercise("peak_to_peak", points=0.5)
def test_ranges_of_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check_course_data(check, housing, parabola)


@pytest.mark.exercise("peak_to_peak", points=1.25)
def test_ranges_of_other_shapes_and_signs(check: Check, rng: Generator) -> None:
    for m, n in SHAPES:
        check(signed(rng, m, n) / 7)
    check(signed(rng, 6, 3))


@pytest.mark.exercise("peak_to_peak", points=0.25)
def test_ranges_of_extremes(check: Check, table: Data, narrow: np.ndarray) -> None:
    check(table[0] * HUGE)
    check(narrow[:, None] / 1e5)


@pytest.mark.exercise("max_scale", points=1)
def test_max_scale_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check_course_data(check, housing, parabola)


@pytest.mark.exercise("max_scale", points=1.75)
def test_max_scale_other_shapes(check: Check, rng: Generator) -> None:
    for m, n in SHAPES:
        check(positive(rng, m, n) / 7)
    check(positive(rng, 6, 3))


@pytest.mark.exercise("max_scale", points=0.25)
def test_max_scale_extremes(check: Check, table: Data, narrow: np.ndarray) -> None:
    check(np.abs(table[0]) * HUGE)
    check(narrow[:, None] ** 2 * 8)


@pytest.mark.exercise("mean_normalize", points=1.5)
def test_mean_normalize_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check_course_data(check, housing, parabola)


@pytest.mark.exercise("mean_normalize", points=2)
def test_mean_normalize_other_shapes_and_signs(check: Check, rng: Generator) -> None:
    for m, n in SHAPES:
        check(signed(rng, m, n) / 7 + rng.uniform(0.01, 0.02))  # So that no mean is 0.
    check(positive(rng, 6, 3))


@pytest.mark.exercise("mean_normalize", points=0.5)
def test_mean_normalize_extremes(check: Check, table: Data, narrow: np.ndarray) -> None:
    check(table[0] * HUGE)
    check(narrow[:, None] / 3)


@pytest.mark.exercise("plot_normalization", points=4)
def test_scatter_of_extreme_integers(check: Check, rng: Generator) -> None:
    large = (rng.choice(500, 110, replace=False) - 150) * 100_003
    # One -1 among zeros gives integers a deviation under 0.1, and a z-score past -10.
    rare = np.zeros_like(large)
    rare[np.argsort(large)[rng.integers(20, 90)]] = -1
    check(np.column_stack([large, rare]), view=scatter_panels)
