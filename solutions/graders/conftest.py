"""The course's data, as fixtures for the hidden graders."""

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
