"""Visible checks. Each `check(...)` calls your function with those arguments."""

import numpy as np
import pytest

from autograder import Check


@pytest.mark.exercise("feature_norm")
def test_feature_norm(check: Check) -> None:
    check(np.array([[1.0, 10.0], [2.0, 40.0], [6.0, 70.0]]))
    check(np.array([[1, 7, 7], [8, 2, 1], [8, 1, 5]]))
    check(np.array([[2.0], [4.0], [4.0], [9.0]]))
    check(np.array([[-0.07], [-0.0002], [0.0001], [-0.0005], [0.0003], [0.069]]))


@pytest.mark.exercise("add_bias")
def test_add_bias(check: Check) -> None:
    check(np.array([[2.0, 3.5], [4.0, 5.5], [6.0, 7.5]]))
    check(np.array([[7, 8, 9]]))
    check(np.array([[-1.25e-5], [3.75e-5]]))


@pytest.mark.exercise("compute_cost")
def test_compute_cost(check: Check) -> None:
    X = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]])
    check(X, np.array([2.0, 7.0, 6.0]), np.array([1.0, 2.0]))
    check(np.array([[1, 2, 0], [1, 3, 5], [1, 1, 4]]), np.array([4, 5, 1]), np.array([0.5, 1, -2]))
    check(np.array([[1.0, 2.0], [1.0, 5.0]]), np.array([4.0, 3.0]), np.array([0.5, 1.0]))
    check(X, np.array([-0.002, 0.001, -0.004]), np.array([0.001, -0.002]))


@pytest.mark.exercise("compute_gradient")
def test_compute_gradient(check: Check) -> None:
    X = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]])
    check(X, np.array([2.0, 7.0, 6.0]), np.array([1.0, 2.0]))
    check(np.array([[1, 2, 0], [1, 3, 5], [1, 1, 4]]), np.array([4, 5, 1]), np.array([0.5, 1, -2]))
    check(np.array([[1.0, 2.0], [1.0, 5.0]]), np.array([4.0, 3.0]), np.array([0.5, 1.0]))
    check(X, np.array([-0.002, 0.001, -0.004]), np.array([0.001, -0.002]))


@pytest.mark.exercise("gradient_descent")
def test_gradient_descent(check: Check) -> None:
    X = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]])
    check(X, np.array([2.0, 7.0, 6.0]), np.array([1.0, 2.0]), 0.1, 6)
    X = np.array([[1, 2, 0], [1, 3, 5], [1, 1, 4], [1, 0, 2]])
    check(X, np.array([4, 5, 1, 2]), np.zeros(3), 0.05, 4)
    X = np.array([[1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [1.0, 1.0]])
    check(X, np.array([1.0, 3.0, 4.0, 8.0]), np.array([1.0, 1.0]), 1.0, 4)
    X = np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 1.0]])
    check(X, np.array([2.0, -1.0, -7.0]), np.zeros(2), 2.5, 3)  # The cost rises.
    check(X, np.array([1e-4, -2e-4, 0.99e-4]), np.zeros(2), 0.5, 4)  # It hardly changes.


@pytest.mark.exercise("predict")
def test_predict(check: Check) -> None:
    theta, mu, sigma = np.array([100.0, 10.0, -5.0]), np.array([3.0, 20.0]), np.array([2.0, 10.0])
    check(np.array([[5.0, 10.0], [2.0, 40.0], [9.0, 25.0]]), theta, mu, sigma)
    check(np.array([[4, 35]]), theta, mu, sigma)
    check(np.array([[1.0], [8.0]]), np.array([2.0, 3.0]), np.array([4.0]), np.array([0.5]))
    check(np.array([[-0.1], [0.2]]), np.array([1e-4, -2e-4]), np.array([-0.05]), np.array([0.07]))


@pytest.mark.exercise("normal_eqn")
def test_normal_eqn(check: Check) -> None:
    check(np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 4.0]]), np.array([2.0, 7.0, 6.0]))
    check(np.array([[1, 2, 0], [1, 3, 5], [1, 1, 4]]), np.array([4, 5, 1]))
    check(np.array([[1.0, -1.0], [1.0, 2.0], [1.0, 4.0]]), np.array([2e-4, -7e-4, -6e-4]))
