"""Visible checks. Each `check(...)` calls your function with those arguments."""

import numpy as np
import pytest

from autograder import Check


@pytest.mark.exercise("add_interaction")
def test_add_interaction(check: Check) -> None:
    check(np.array([[2.0, 3.0, 4.0], [5.0, 6.0, 7.5]]), 0, 2)
    check(np.array([[1, 2, 3], [4, 5, 6], [7, 8, 9]]), 2, 1)
    check(np.array([[1.5, 4.0]]), 1, 1)
    check(np.array([[-1.25e-5, 0.3], [3.5e-5, -0.7]]), 0, 1)


@pytest.mark.exercise("polynomial_features")
def test_polynomial_features(check: Check) -> None:
    check(np.array([2.0, 3.0]), 3)
    check(np.array([-1.5, 0.5, 4.0]), 1)
    check(np.array([3, 100_000]), 5)
    check(np.array([-0.0012, 0.0035]), 2)


@pytest.mark.exercise("sqrt_features")
def test_sqrt_features(check: Check) -> None:
    check(np.array([1.0, 9.0, 25.0]))
    check(np.array([0, 2, 7, 16]))
    check(np.array([2.5e-6, 5e-7]))


@pytest.mark.exercise("fit_polynomial")
def test_fit_polynomial(check: Check) -> None:
    check(np.array([0.0, 1.0, 2.0, 4.0]), np.array([1.0, 2.0, 5.0, 17.0]), 2, 0.1, 3)
    check(np.array([1, 2, 3, 5, 6]), np.array([4, 1, 0, 7, 9]), 3, 0.2, 5)
    x = np.array([-0.07, 0.02, 0.04])
    check(x, np.array([2e-4, -1e-4, -7e-4]), 1, 2.5, 3)  # The cost rises.


@pytest.mark.exercise("predict_polynomial")
def test_predict_polynomial(check: Check) -> None:
    theta, mu, sigma = np.array([10.0, 2.0, 3.0]), np.array([2.0, 6.0]), np.array([0.5, 4.0])
    check(np.array([1.0, 3.0, 4.0]), theta, mu, sigma)
    theta, mu, sigma = np.array([5.0, 1, -2, 4]), np.array([1.0, 3, 9]), np.array([2.0, 5, 20])
    check(np.array([3]), theta, mu, sigma)
    check(np.array([-0.1, 0.2]), np.array([1e-4, -2e-4]), np.array([-0.05]), np.array([0.07]))


@pytest.mark.exercise("choose_degree")
def test_choose_degree(check: Check) -> None:
    x_train, y_train = np.array([-2, -1, 0, 3, 4, 5]), np.array([5, 3, 6, 17, 23, 35])
    check(x_train, y_train, np.array([-3, 1, 2]), np.array([13, 4, 9]), [1, 2, 3])
    x_train, y_train = np.array([-3, -2, -1, 2, 3, 5]), np.array([6, 9, 6, 6, 7, 2])
    check(x_train, y_train, np.array([0, 1, 4]), np.array([4, 8, 2]), [2, 4, 1])
    x_train, y_train = np.array([-3, -2, -1, 1, 3, 5]), np.array([15, 9, 4, 10, 14, 28])
    check(x_train, y_train, np.array([0, 2, 4]), np.array([-2, 9, 18]), [4, 3, 1])
    x_train, y_train = np.array([-3, -1, 0, 1, 2, 5]), np.array([9, 9, 10, 9, 13, 29])
    check(x_train, y_train, np.array([-2, 3, 4]), np.array([5, 19, 25]), [2, 4, 1])
