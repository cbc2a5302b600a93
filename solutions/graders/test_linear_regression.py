"""Hidden graders: the course's data first, then what a solution fitted to that data gets wrong."""

import numpy as np
import pytest
from linear_regression import add_bias, feature_norm
from numpy.random import Generator

from autograder import Check

pytestmark = pytest.mark.exercise(forbid=["sklearn", "statsmodels", "tensorflow", "torch"])

Data = tuple[np.ndarray, np.ndarray]

# (rows, features). With its bias column the third is square, which hides a wrong axis or transpose.
SHAPES = [(9, 4), (6, 1), (4, 3), (1, 2)]
HUGE = 1e13
SMALL_X = np.array([[1, -1.0], [1, 0.5], [1, 1.0]])
TINY_Y = np.array([-3, 5, -8]) / 7e4
TINY_THETA = np.array([2, -1]) / 9e4


def problem(rng: Generator, m: int, features: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`(X, y, theta)`, with a bias column and a theta well away from the best one."""
    X = add_bias(rng.uniform(-1, 2, (m, features)))
    return X, rng.normal(8, 3, m), rng.uniform(-2, -0.5, features + 1)


def integers(rng: Generator, m: int, n: int) -> np.ndarray:
    """Small integers, distinct within each column."""
    return np.column_stack([rng.choice(12, m, replace=False) for _ in range(n)])


def integer_problem(rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X = add_bias(integers(rng, 7, 3)).astype(np.int64)
    return X, rng.integers(5, 40, 7), rng.uniform(-2, -0.5, 4)


def huge_problem(table: Data) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The long, wide table, with every term of the cost large enough to count."""
    theta = np.append(-HUGE, np.sin(np.arange(1, 13)))
    return add_bias(table[0] * HUGE), table[1] * HUGE, theta


@pytest.mark.exercise("feature_norm", points=1)
def test_norm_of_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check(housing[0])
    check(np.column_stack(parabola).astype(float))


@pytest.mark.exercise("feature_norm", points=1.25)
def test_norm_of_fresh_shapes(check: Check, rng: Generator) -> None:
    for m, n in [(9, 4), (6, 1), (3, 3), (3, 5)]:
        # Values at least 1 apart, so that no seed gives a spread too small for float32.
        X = 2 * integers(rng, m, n) + rng.uniform(1, 2, (m, n))
        check(X * rng.uniform(1, 20, n))


@pytest.mark.exercise("feature_norm", points=0.25)
def test_norm_of_extremes(check: Check, table: Data, narrow: np.ndarray) -> None:
    check(table[0] * HUGE)
    check(narrow[:, None])


@pytest.mark.exercise("feature_norm", points=0.5)
def test_norm_of_integers(check: Check, rng: Generator) -> None:
    check(integers(rng, 7, 3))


@pytest.mark.exercise("add_bias", points=0.5)
def test_bias_on_the_houses(check: Check, housing: Data) -> None:
    check(housing[0].astype(np.int64))


@pytest.mark.exercise("add_bias", points=0.75)
def test_bias_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape in [(7, 4), (5, 1), (3, 3), (1, 2)]:
        check(rng.normal(0, 5, shape))


@pytest.mark.exercise("add_bias", points=0.25)
def test_bias_on_extremes(check: Check, table: Data) -> None:
    check(table[0] * np.geomspace(1e-6, HUGE, 12))


@pytest.mark.exercise("compute_cost", points=1)
def test_cost_on_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    X, y = housing
    check(add_bias(feature_norm(X)[0]), y, np.zeros(3))
    check(add_bias(X), y, np.array([5e4, 120.0, -3e3]))
    check(add_bias(parabola[0]), parabola[1], np.array([-40.0, 15.5]))


@pytest.mark.exercise("compute_cost", points=1.25)
def test_cost_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape in SHAPES:
        check(*problem(rng, *shape))


@pytest.mark.exercise("compute_cost", points=0.25)
def test_cost_on_extremes(check: Check, table: Data) -> None:
    check(*huge_problem(table))
    check(SMALL_X, TINY_Y, TINY_THETA)


@pytest.mark.exercise("compute_cost", points=0.5)
def test_cost_on_integers(check: Check, rng: Generator) -> None:
    check(*integer_problem(rng))


@pytest.mark.exercise("compute_gradient", points=1)
def test_gradient_on_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    X, y = housing
    check(add_bias(feature_norm(X)[0]), y, np.array([2e5, 5e4, -1e4]))
    check(add_bias(parabola[0]), parabola[1], np.array([-40.0, 15.5]))


@pytest.mark.exercise("compute_gradient", points=1.25)
def test_gradient_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape in SHAPES:
        check(*problem(rng, *shape))


@pytest.mark.exercise("compute_gradient", points=0.25)
def test_gradient_on_extremes(check: Check, table: Data) -> None:
    check(*huge_problem(table))
    check(SMALL_X, TINY_Y / 100, TINY_THETA / 100)


@pytest.mark.exercise("compute_gradient", points=0.5)
def test_gradient_on_integers(check: Check, rng: Generator) -> None:
    check(*integer_problem(rng))


@pytest.mark.exercise("gradient_descent", points=1.5)
def test_descent_from_zeros(check: Check, housing: Data, parabola: Data) -> None:
    X, y = housing
    check(add_bias(feature_norm(X)[0]), y, np.zeros(3), 0.1, 30)
    check(add_bias(parabola[0]), parabola[1], np.zeros(2), 0.01, 10)
    # With one z-scored feature the first step lands on the minimum, so stopping early shows.
    check(add_bias(feature_norm(X[:, :1])[0]), y, np.zeros(2), 1.0, 5)


@pytest.mark.exercise("gradient_descent", points=2)
def test_descent_from_a_fresh_start(check: Check, rng: Generator) -> None:
    for shape, steps in zip(SHAPES, [12, 1, 5, 3], strict=True):
        check(*problem(rng, *shape), rng.uniform(0.02, 0.06), steps)


@pytest.mark.exercise("gradient_descent", points=0.5)
def test_descent_on_extremes(check: Check, table: Data) -> None:
    check(*huge_problem(table), 0.01 / HUGE**2, 2)
    y = np.array([-300.0, 500.0, -800.0])
    check(SMALL_X, y, np.zeros(2), 0.001, 1030)  # Still far from the minimum at the end.
    check(SMALL_X, y, np.zeros(2), 12.0, 13)  # The cost rises at every step.
    # The best theta is near 3e-7, so the cost and the gradient look settled from the start.
    check(SMALL_X, np.array([1, -4, 3]) / 3e4 + TINY_Y / 100, np.zeros(2), 0.5, 15)


@pytest.mark.exercise("gradient_descent", points=0.5)
def test_descent_on_integers(check: Check, rng: Generator) -> None:
    check(*integer_problem(rng), 0.002, 4)


@pytest.mark.exercise("predict", points=1)
def test_prices_of_houses(check: Check, housing: Data) -> None:
    _, mu, sigma = feature_norm(housing[0])
    theta = np.array([340412.66, 109447.8, -6578.35])
    check(np.array([[1650.0, 3.0]]), theta, mu, sigma)
    check(housing[0][:6], theta, mu, sigma)


def model(rng: Generator, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`(theta, mu, sigma)` for n features."""
    return rng.uniform(1, 9, n + 1), rng.uniform(2, 6, n), rng.uniform(1.5, 4, n)


@pytest.mark.exercise("predict", points=1.25)
def test_predictions_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for m, n in [(7, 4), (5, 1), (3, 3), (1, 3)]:
        check(rng.normal(8, 3, (m, n)), *model(rng, n))


@pytest.mark.exercise("predict", points=0.25)
def test_predictions_on_extremes(check: Check, table: Data, narrow: np.ndarray) -> None:
    X = table[0] * HUGE
    check(X, np.cos(np.arange(2, 15)) * HUGE, *feature_norm(X)[1:])
    check(narrow[:, None], TINY_THETA, np.array([-0.3 / 7]), np.array([0.3 / 7]))


@pytest.mark.exercise("predict", points=0.5)
def test_predictions_on_integers(check: Check, rng: Generator) -> None:
    check(integers(rng, 5, 2), *model(rng, 2))


@pytest.mark.exercise("normal_eqn", points=0.5)
def test_equation_on_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check(add_bias(housing[0]), housing[1])
    check(add_bias(parabola[0]).astype(np.int64), parabola[1])


@pytest.mark.exercise("normal_eqn", points=1.25)
def test_equation_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for m, features in [(9, 4), (6, 1), (4, 3)]:
        # A strong diagonal keeps the columns independent, whatever the seed.
        X = rng.uniform(-1, 1, (m, features)) + 8 * np.eye(m, features, k=-1)
        check(add_bias(X), rng.normal(8, 3, m))


@pytest.mark.exercise("normal_eqn", points=0.25)
def test_equation_on_extremes(check: Check, table: Data) -> None:
    check(add_bias(table[0] * 100), table[1] * 100 * HUGE)  # A larger X is ill conditioned.
    check(SMALL_X / [1, 30], TINY_Y / 100)
