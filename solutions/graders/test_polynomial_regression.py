"""Hidden graders: the course's data first, then what a solution fitted to that data gets wrong."""

import numpy as np
import pytest
from numpy.random import Generator
from polynomial_regression import fit_polynomial

from autograder import Check

pytestmark = pytest.mark.exercise(forbid=["sklearn", "statsmodels", "tensorflow", "torch"])

Data = tuple[np.ndarray, np.ndarray]
HUGE = 1e13


@pytest.mark.exercise("add_interaction", points=1)
def test_interaction_on_the_houses(check: Check, housing: Data) -> None:
    check(housing[0].astype(np.int64), 0, 1)


@pytest.mark.exercise("add_interaction", points=1.25)
def test_interaction_on_fresh_shapes(check: Check, rng: Generator) -> None:
    for shape, i, j in [((6, 5), 3, 1), ((4, 4), 1, 2), ((5, 1), 0, 0), ((1, 3), 0, 2)]:
        check(rng.normal(0, 5, shape), i, j)


@pytest.mark.exercise("add_interaction", points=0.25)
def test_interaction_on_extremes(check: Check, table: Data) -> None:
    check(table[0] * np.geomspace(1e-6, HUGE, 12), 11, 10)
    check(np.array([[-3, 5], [2, -8], [-1, -4]]) / 7e3, 0, 1)


@pytest.mark.exercise("polynomial_features", points=1)
def test_powers_of_the_course_data(check: Check, parabola: Data) -> None:
    check(parabola[0], 3)


@pytest.mark.exercise("polynomial_features", points=1.5)
def test_powers_of_fresh_values(check: Check, rng: Generator) -> None:
    for m, degree in [(7, 5), (5, 1), (4, 4), (1, 2)]:
        check(rng.uniform(1.2, 3, m) * rng.choice([-1, 1], m), degree)


@pytest.mark.exercise("polynomial_features", points=0.5)
def test_powers_of_extremes(check: Check, table: Data) -> None:
    check(table[0][:, 1], 12)
    check(np.array([-3, 5]) * HUGE, 2)
    check(np.array([-3, 5, -8]) / 7e3, 2)


@pytest.mark.exercise("polynomial_features", points=1)
def test_powers_too_large_for_integers(check: Check, housing: Data) -> None:
    check(housing[0][:8, 0].astype(np.int64), 6)


@pytest.mark.exercise("sqrt_features", points=0.5)
def test_roots_of_the_course_data(check: Check, parabola: Data) -> None:
    check(parabola[0])


@pytest.mark.exercise("sqrt_features", points=1.25)
def test_roots_of_fresh_values(check: Check, rng: Generator) -> None:
    for m in [7, 2, 1]:
        check(rng.uniform(0.1, 50, m))


@pytest.mark.exercise("sqrt_features", points=0.25)
def test_roots_of_extremes(check: Check) -> None:
    check(np.linspace(0, HUGE**2, 260))
    check(np.array([3, 0, 8]) / 7e7)


@pytest.mark.exercise("fit_polynomial", points=1.5)
def test_fit_to_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    check(*parabola, 3, 0.1, 12)
    check(housing[0][:, 0], housing[1], 2, 0.3, 6)
    sizes, prices = housing[0][10:16, 0].astype(np.int64), housing[1][10:16]
    check(sizes, prices, 6, 0.1, 3)  # Their sixth powers overflow an integer.


@pytest.mark.exercise("fit_polynomial", points=2.5)
def test_fit_to_fresh_curves(check: Check, rng: Generator) -> None:
    for m, degree, steps in [(9, 4, 10), (6, 1, 4), (4, 3, 1), (7, 2, 20)]:
        x = rng.uniform(0.5, 3, m)
        check(x, 4 + x**2 + rng.normal(0, 0.3, m), degree, rng.uniform(0.03, 0.12), steps)


@pytest.mark.exercise("fit_polynomial", points=0.5)
def test_fit_to_extremes(check: Check, table: Data, narrow: np.ndarray) -> None:
    check(table[0][:, -2] / 4, table[1] * HUGE, 12, 1e-7, 2)
    check(np.array([-9, 1, 3]) * HUGE, np.array([-300, 500, -800]), 2, 12.0, 12)  # The cost rises.
    # The cost and the gradient look settled from the start, yet theta moves to the last step.
    check(narrow, np.array([-3, 5, -8, 1, -9]) / 7e6, 1, 0.03, 210)


@pytest.mark.exercise("predict_polynomial", points=1)
def test_predictions_along_the_parabola(check: Check, parabola: Data) -> None:
    model = fit_polynomial(*parabola, 3, 0.1, 30)
    check(np.array([2, 11, 20, 25]), *model)
    check(np.array([7.5]), *model)
    sizes = np.array([852, 1650, 3000, 4478])  # Their sixth powers overflow an integer.
    check(sizes, *fit_polynomial(sizes, np.array([180, 293, 540, 700]), 6, 0.1, 5))


@pytest.mark.exercise("predict_polynomial", points=2)
def test_predictions_of_fresh_models(check: Check, rng: Generator) -> None:
    for m, degree in [(7, 4), (5, 1), (3, 3), (1, 2)]:
        mu, sigma = rng.uniform(0.5, 2, degree), rng.uniform(1.5, 4, degree)
        check(rng.uniform(2.5, 4, m), rng.uniform(1, 9, degree + 1), mu, sigma)


@pytest.mark.exercise("predict_polynomial", points=0.5)
def test_predictions_of_extreme_models(check: Check, table: Data, narrow: np.ndarray) -> None:
    check(table[0][:, 0], np.cos(np.arange(2, 15)) * HUGE, np.sin(np.arange(12)), np.full(12, 3.0))
    check(np.array([-90, 1, 30]) * HUGE, np.array([1.0, 2.0]), np.array([-HUGE]), np.array([HUGE]))
    check(narrow, np.array([2, -1]) / 7e4, np.array([-0.3 / 7]), np.array([0.3 / 7]))


@pytest.mark.exercise("choose_degree", points=1)
def test_degree_where_shortcuts_fail(check: Check, parabola: Data) -> None:
    x, y = parabola
    check(x[::2], y[::2], x[1::2], y[1::2], [1, 2])
    check(x[:14], y[:14], x[14:], y[14:], [3])
    # Between them, these two tell the right method from every known wrong one.
    x_train, y_train = np.array([-2, 1, 2, 3, 4, 5]), np.array([4, 6, 7, 3, 2, 1])
    check(x_train, y_train, np.array([-3, -1, 0]), np.array([1, 3, 6]), [4, 3, 1])
    x_train, y_train = np.array([-3, -2, 0, 1, 2, 4]), np.array([10, 6, 5, 4, 6, 10])
    check(x_train, y_train, np.array([-1, 3, 5]), np.array([8, 9, 15]), [4, 3, 2])


def contest_won_by(winner: int, rng: Generator) -> tuple[object, ...]:
    """Noisy examples and three degrees, of which `winner` validates best by a clear margin."""
    rivals = [degree for degree in range(1, 6) if degree != winner]
    while True:
        x = rng.permutation(np.linspace(-2, 2, 12)) + 0.5
        y = np.polyval(rng.normal(size=winner + 1), x) + rng.normal(5, 1, len(x))
        degrees = rng.permutation([winner, *rng.choice(rivals, 2, replace=False)]).tolist()
        miss = {
            degree: np.linalg.norm(np.polyval(np.polyfit(x[:8], y[:8], degree), x[8:]) - y[8:])
            for degree in degrees
        }
        if 1.1 * miss.pop(winner) < min(miss.values()):
            return x[:8], y[:8], x[8:], y[8:], degrees


@pytest.mark.exercise("choose_degree", points=2)
def test_degree_of_fresh_curves(check: Check, rng: Generator) -> None:
    for winner in rng.permutation([1, 2, 3, 4] * 3).tolist():
        check(*contest_won_by(winner, rng))


@pytest.mark.exercise("choose_degree", points=0.5)
def test_degree_on_extremes(check: Check) -> None:
    # Tiny costs, and only the last and highest degree fits: cos(11a) is a polynomial in cos(a).
    # Points that crowd towards -1 and 1 keep so high a degree well conditioned.
    train, val = np.linspace(0, np.pi, 24), np.linspace(0.1, 3, 9)
    degrees = list(range(1, 12))
    check(np.cos(train), np.cos(11 * train) / 1e4, np.cos(val), np.cos(11 * val) / 1e4, degrees)
    # Huge costs, and only the last four rows of each set show that the curve bends down.
    x = np.append(np.sin(np.arange(256)), [-4, -3, 3, 4])
    y_train = np.where(np.abs(x) > 1, -(x**2), x**2)
    y_val = np.where(np.abs(x) > 1, -(x**2), -x)
    check(x, y_train * HUGE, x + 0.1, y_val * HUGE, [1, 2])
    # Clipping either y or theta changes the winner.
    x_train, y_train = np.array([-2, 1, 2, 3, 4, 5]), np.array([5, 1, -5, -2, 7, 9])
    check(x_train, y_train * HUGE, np.array([-3, -1, 0]), np.array([7, 9, -8]) * HUGE, [4, 3, 1])
