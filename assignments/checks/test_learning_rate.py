"""Visible checks. Each `check(...)` calls your function with those arguments."""

import numpy as np
import pytest

from autograder import Check
from checks.views import cost_curves


@pytest.mark.exercise("iterations_to_converge")
def test_iterations_to_converge(check: Check) -> None:
    check(np.array([10.0, 6.0, 5.0, 4.75, 4.7, 4.69]), 0.5)
    check(np.array([8.0, 4.0, 6.0, 6.25, 5.75, 5.75]), 0.5)
    check(np.array([9, 5, 2, 0]), 0.5)
    check(np.array([3.0, 3.0, 3.0]), 0.001)


@pytest.mark.exercise("is_diverging")
def test_is_diverging(check: Check) -> None:
    check(np.array([1.0, 2.0, 4.0]))
    check(np.array([1.0, 9.0, 4.0]))
    check(np.array([5.0, 6.0, 3.0, 1.0]))
    check(np.array([5, 2, 3]))
    check(np.array([3.0, 1.0, 4.0]))
    check(np.array([2.0, 2.0]))
    check(np.array([1.0, 1e200, np.nan]))
    check(np.array([np.inf, np.inf]))


@pytest.mark.exercise("sweep_learning_rates")
def test_sweep_learning_rates(check: Check) -> None:
    X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    check(X, np.array([2.0, 3.0, 7.0]), [0.1, 0.3, 1.0], 3)
    X = np.array([[1, 2, 0], [1, 0, 3], [1, 1, 1], [1, 3, 2], [1, 0, 0]])
    check(X, np.array([4, 5, 1, 8, 2]), [0.1, 0.01], 2)
    check(np.array([[1.0, -1.0], [1.0, 2.0]]), np.array([0.002, -0.003]), [0.1, 1.0], 3)


@pytest.mark.exercise("choose_learning_rate")
def test_choose_learning_rate(check: Check) -> None:
    X = np.array([[1.0, -2.0], [1.0, 2.0]])
    check(X, np.array([1.0, 9.0]), [0.01, 0.1, 0.3, 0.49, 1.0], 5)
    check(X, np.array([9.0, 11.0]), [0.6, 0.01, 0.003], 6)
    check(X, np.array([1.0, 9.0]), [1e30, 0.03, 0.1, 0.01], 15)
    check(X, np.array([7.0, 9.0]), [0.1, 0.3, 0.49, 1e30], 15)
    check(X, np.array([200_000.0, 900_000.0]), [0.01, 0.1, 0.03], 3)
    check(np.array([[1, -2000], [1, 2000]]), np.array([9, -1]), [1e-8, 1e-7, 1e-6], 3)


@pytest.mark.exercise("plot_cost_history")
def test_plot_cost_history(check: Check) -> None:
    histories = {
        0.03: np.array([8.0, 6.0, 5.0, 4.5]),
        0.003: np.array([9.0, 8.8, 8.6, 8.4]),
        0.3: np.array([5.0, 3.0, 2.0, 1.5]),
    }
    check(histories, view=cost_curves)
