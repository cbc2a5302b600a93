"""Hidden graders: the course's data first, then what a solution fitted to that data gets wrong."""

import numpy as np
import pytest
from linear_regression import add_bias, feature_norm
from numpy.random import Generator

from autograder import Check

Data = tuple[np.ndarray, np.ndarray]

# (rows, features). With its bias column the third is square, which hides a wrong axis or transpose.
SHAPES = [(9, 4), (6, 1), (4, 3), (1, 2)]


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


@pytest.mark.exercise("feature_norm", points=1)
def test_norm_of_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check(housing[0])
    check(np.column_stack(parabola).astype(float))


@pytest.mark.exercise("feature_norm", points=1.5)
def test_norm_of_fresh_shapes(check: Check, rng: Generator) -> None:
    for m, n in [(9, 4), (6, 1), (3, 3), (3, 5)]:
        check(rng.normal(5, 2, (m, n)) * rng.uniform(1, 20, n))


@pytest.mark.exercise("feature_norm", points=0.5)
def test_norm_of_integers(check: Check, rng: Generator) -> None:
    check(integers(rng, 7, 3))


@pytest.mark.exercise("add_bias", points=0.5)
def test_bias_on_the_houses(check: Check, housing: Data) -> None:
    check(housing[0].astype(np.int64))


@pytest.mark.exercise("add_bias", points=1)
def test_bias_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape in [(7, 4), (5, 1), (3, 3), (1, 2)]:
        check(rng.normal(0, 5, shape))


@pytest.mark.exercise("compute_cost", points=1)
def test_cost_on_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    X, y = housing
    check(add_bias(feature_norm(X)[0]), y, np.zeros(3))
    check(add_bias(X), y, np.array([5e4, 120.0, -3e3]))
    check(add_bias(parabola[0]), parabola[1], np.array([-40.0, 15.5]))


@pytest.mark.exercise("compute_cost", points=1.5)
def test_cost_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape in SHAPES:
        check(*problem(rng, *shape))


@pytest.mark.exercise("compute_cost", points=0.5)
def test_cost_on_integers(check: Check, rng: Generator) -> None:
    check(*integer_problem(rng))


@pytest.mark.exercise("compute_gradient", points=1)
def test_gradient_on_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    X, y = housing
    check(add_bias(feature_norm(X)[0]), y, np.array([2e5, 5e4, -1e4]))
    check(add_bias(parabola[0]), parabola[1], np.array([-40.0, 15.5]))


@pytest.mark.exercise("compute_gradient", points=1.5)
def test_gradient_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape in SHAPES:
        check(*problem(rng, *shape))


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


@pytest.mark.exercise("gradient_descent", points=2.5)
def test_descent_from_a_fresh_start(check: Check, rng: Generator) -> None:
    for shape, steps in zip(SHAPES, [12, 1, 5, 3], strict=True):
        check(*problem(rng, *shape), rng.uniform(0.02, 0.06), steps)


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


@pytest.mark.exercise("predict", points=1.5)
def test_predictions_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for m, n in [(7, 4), (5, 1), (3, 3), (1, 3)]:
        check(rng.normal(8, 3, (m, n)), *model(rng, n))


@pytest.mark.exercise("predict", points=0.5)
def test_predictions_on_integers(check: Check, rng: Generator) -> None:
    check(integers(rng, 5, 2), *model(rng, 2))


@pytest.mark.exercise("normal_eqn", points=0.5)
def test_equation_on_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check(add_bias(housing[0]), housing[1])
    check(add_bias(parabola[0]).astype(np.int64), parabola[1])


@pytest.mark.exercise("normal_eqn", points=1.5)
def test_equation_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for m, features in [(9, 4), (6, 1), (4, 3)]:
        # A strong diagonal keeps the columns independent, whatever the seed.
        X = rng.uniform(-1, 1, (m, features)) + 8 * np.eye(m, features, k=-1)
        check(add_bias(X), rng.normal(8, 3, m))
