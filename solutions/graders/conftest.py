"""Fixtures for the hidden graders: the course's data, and inputs for the tests of extremes.

Those tests catch code that clips, caps, rounds, drops a sign or stops early. They take no seed, so
their verdict is the same in every course. Tiny values get a call of their own, because a result is
compared at the scale of its column.
"""

from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def housing(datasets: Path) -> tuple[np.ndarray, np.ndarray]:
    """`(X, y)` as raw floats: the size and bedrooms of 47 houses, and their prices."""
    table = np.loadtxt(datasets / "ex1data2.txt", delimiter=",")
    return table[:, :2], table[:, 2]


@pytest.fixture
def parabola(datasets: Path) -> tuple[np.ndarray, np.ndarray]:
    """`(x, y)` as integers: x = 0, 1, ..., 19 and y = 1 + x²."""
    table = np.loadtxt(datasets / "x_squared.csv", delimiter=",", skiprows=1, dtype=np.int64)
    return table[:, 0], table[:, 2]


@pytest.fixture
def table() -> tuple[np.ndarray, np.ndarray]:
    """`(X, y)`, long, wide and well conditioned. The columns are mixed, negative and positive in
    turn, and the last two end in outliers, at z-scores of about -16 and 16.
    """
    rows = np.arange(1, 261)
    X = np.sin(np.outer(rows, np.arange(1, 13))) + np.tile([0.5, -2, 2], 4)
    X[-2, -2], X[-1, -1] = -60, 60
    return X, X @ np.cos(np.arange(12)) + np.cos(rows / 3)


@pytest.fixture
def narrow() -> np.ndarray:
    """Values whose mean, and most of whose z-scores, are tiny. Their deviation, 0.045, is still
    large enough that adding 1e-8 to it does no harm.
    """
    return np.asarray(np.array([-0.5, -0.002, 0.001, -0.004, 0.492]) / 7)
