"""Hidden graders. Where there are few possible answers, a test mixes many small cases."""

import numpy as np
import pytest
from checks.views import cost_curves
from linear_regression import add_bias, feature_norm
from numpy.random import Generator

from autograder import Check

pytestmark = pytest.mark.exercise(forbid=["sklearn", "statsmodels", "tensorflow", "torch"])

Data = tuple[np.ndarray, np.ndarray]
Cases = list[list[float]]
INF, NAN = np.inf, np.nan
HUGE = 1e13


def check_falls(check: Check, rng: Generator, endings: Cases) -> None:
    """Histories with a few large falls and then an ending, in units of epsilon.

    Every value is a small multiple of a power of two, so each difference is exact.
    """
    for case in rng.permutation(len(endings)):
        epsilon = 2.0 ** rng.integers(-6, 4)
        falls = [0, *rng.integers(2, 9, rng.integers(1, 9)), *endings[case]]
        check((100 - np.cumsum(falls)) * epsilon, float(epsilon))


def check_histories(check: Check, rng: Generator, histories: Cases) -> None:
    for case in rng.permutation(len(histories)):
        scale = int(rng.integers(2, 1000))
        check(np.array(histories[case]) * (scale if case % 3 == 0 else scale / 7))


def two_speed_problem(rng: Generator, bias: float, slope: float) -> tuple[Data, float]:
    """`((X, y), unit)`. A step of alpha = r * unit scales the slope's error by 1 - r, and the
    bias's by 1 - r / 4, so which rate wins does not depend on the seed.
    """
    x = 2 * feature_norm(rng.normal(size=(int(rng.integers(4, 9)), 1)))[0]
    X = add_bias(x)
    stretch = int(rng.integers(1, 4))
    X, y = X * stretch, X @ [bias, slope] * rng.uniform(1, 9)
    return (X, y), 1 / (4 * stretch**2)


def check_ladders(
    check: Check, rng: Generator, cases: list[tuple[float, float, list[float], int]]
) -> None:
    for case in rng.permutation(len(cases)):
        bias, slope, ladder, steps = cases[case]
        (X, y), unit = two_speed_problem(rng, bias, slope)
        unit *= rng.uniform(0.995, 1)
        check(X, y, [float(f"{rate * unit:.4g}") for rate in ladder], steps)


@pytest.mark.exercise("iterations_to_converge", points=1.5)
def test_costs_that_level_off(check: Check, rng: Generator) -> None:
    endings: Cases = [[0.5, 0.25, 0.125], [0.75], [0.25, 4, 0.5], [1.5, 0.5, 0.5], [3], [1.25]]
    check_falls(check, rng, endings)
    check(np.array([9, 8, 2, 1]) * rng.integers(2, 5), 5.0)


@pytest.mark.exercise("iterations_to_converge", points=0.5)
def test_extreme_costs_that_level_off(check: Check) -> None:
    falls = np.full(1200, 2.0)
    falls[[30, 1030]] = -(2**-20), 0.5  # A very small rise, and much later the answer.
    check((2500 - np.cumsum(falls)) * 2**-32, 2**-32)
    check((2**30 - np.cumsum([0, 3, 1, 2, 0.5, 0])) * 2**44, 2.0**44)


@pytest.mark.exercise("iterations_to_converge", points=2)
def test_costs_that_rise_or_hold_still(check: Check, rng: Generator) -> None:
    endings: Cases = [[-3, -0.5, 0.5, 2], [-0.25, 2, 0], [1, 0.5, 2], [0, 3, 0.5], [-2], [-0.5]]
    check_falls(check, rng, endings)
    check(np.full(4, rng.uniform(1, 9)), 0.01)


@pytest.mark.exercise("is_diverging", points=1.25)
def test_where_the_cost_ends(check: Check, rng: Generator) -> None:
    diverging: Cases = [[1, 2], [1, 4, 16, 64], [5, 2, 6], [2, 9, 3], [99, 99, 100], [4, 1, 9, 5]]
    settling: Cases = [[2, 1], [9, 5, 3, 2], [5, 9, 2], [9, 2, 4], [3, 3, 3], [4, 8, 1, 4]]
    check_histories(check, rng, diverging + settling)


@pytest.mark.exercise("is_diverging", points=0.25)
def test_where_extreme_costs_end(check: Check) -> None:
    check(np.append(np.linspace(2, 1, 1030), 2 + 1e-9) * 1e-9)  # Only the last cost is higher.
    check(np.append(9, np.linspace(1, 8, 1030)) * 1e300)  # Only the first is.
    check(np.array([1e300, 2e300]))


@pytest.mark.exercise("is_diverging", points=1.5)
def test_costs_that_overflow(check: Check, rng: Generator) -> None:
    overflowing: Cases = [
        [1, INF],
        [1, NAN],
        [2, 9, NAN, NAN],
        [INF, INF],
        [9, 1e9, INF],
        [1, 1e99],
    ]
    settling: Cases = [[1e200, 1e100], [1e30, 5], [9, 4, 0], [7, 6], [1e-9, 1e-12], [8, 4, 1]]
    check_histories(check, rng, overflowing + settling)


@pytest.mark.exercise("sweep_learning_rates", points=2)
def test_sweep_the_course_data(check: Check, housing: Data, parabola: Data) -> None:
    houses, prices = housing
    check(add_bias(feature_norm(houses)[0]), prices, [0.03, 0.1, 0.3, 1.0, 3.0], 8)
    x, y = parabola
    check(np.column_stack([np.ones_like(x), x]), y, [1e-4, 1e-3, 1e-2], 10)


@pytest.mark.exercise("sweep_learning_rates", points=2.5)
def test_sweep_other_shapes(check: Check, rng: Generator) -> None:
    for m, features, alphas in [(8, 4, [0.1, 3.0, 0.01]), (4, 3, [0.03, 0.01]), (5, 0, [0.05])]:
        X = add_bias(rng.uniform(-1, 2, (m, features)))
        check(X, rng.normal(8, 2, m), alphas, int(rng.integers(4, 9)))


@pytest.mark.exercise("sweep_learning_rates", points=0.5)
def test_sweep_extremes(check: Check, table: Data) -> None:
    check(add_bias(table[0] * HUGE), table[1] * HUGE, [0.01 / HUGE**2], 2)
    X, y = np.array([[1, -1.0], [1, 0.5], [1, 1.0]]), np.array([-3, 5, -8]) / 7
    check(X, y, [0.1, 30.0, 3.0, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.3, 1.0], 3)
    check(X, y / 1000, [0.002], 210)  # Tiny costs, which are still falling at the end.


@pytest.mark.exercise("choose_learning_rate", points=1.5)
def test_choose_from_ladders(check: Check, rng: Generator, housing: Data) -> None:
    houses, prices = housing
    check(add_bias(feature_norm(houses)[0]), prices, [0.03, 0.1, 0.3, 1.25, 3.0], 8)
    check(add_bias(feature_norm(houses)[0]), prices, [1.25, 0.3], 5)  # Overtaken at the last step.
    cases = [
        (5.0, 2.0, [0.04, 0.4, 4.0], 5),
        (5.0, 2.0, [1.96, 1.2, 0.4], 5),
        (5.0, 2.0, [0.012, 0.12, 0.04], 3),
        (5.0, 2.0, [4.0, 0.4, 1.96, 1.2], 5),
        (8.0, 0.5, [1.96, 1.2, 0.4], 15),  # The fastest start does not end lowest.
        (8.0, 0.5, [1.2, 1.96], 2),
    ]
    check_ladders(check, rng, cases)


@pytest.mark.exercise("choose_learning_rate", points=0.5)
def test_choose_on_extremes(check: Check, table: Data) -> None:
    # The larger rate diverges only because of the outliers in the last rows and columns.
    X, y = table
    check(add_bias(X * np.repeat([100, 1000], [10, 2])), y, [1.2e-7, 5e-8], 2)
    # Huge costs. The best rate comes last, after diverging ones and between close rivals.
    X, y = np.array([[1.0, -2.0], [1.0, 2.0]]), np.array([-9.0, 2.0]) * HUGE
    check(X, y, [0.1, 0.03, 3.0, 0.01, 1.0, 0.003, 0.2, 0.25, 0.4, 0.45, 0.33], 2)
    check(X, np.array([-9, -11]), [0.003, 0.6, 0.01], 6)  # With 0.6 the cost falls, then rises.
    # Tiny costs. 1.99 overshoots, and takes the lead only after 200 steps.
    check(np.array([[1, -0.01], [1, 0.01]]), np.array([-2.073e-5, -0.073e-5]), [1.5, 1.99], 210)


@pytest.mark.exercise("choose_learning_rate", points=2)
def test_choose_among_diverging_rates(check: Check, rng: Generator) -> None:
    cases = [
        (5.0, 2.0, [1e40, 0.12, 0.4], 10),  # 1e40 overflows to nan, and 1e20 to inf.
        (5.0, 2.0, [0.4, 1e40, 0.04], 10),
        (5.0, 2.0, [0.12, 1e20, 1e40], 10),
        (10.0, 0.5, [2.4, 0.04, 0.012], 6),  # 2.4 diverges slowly, yet ends lowest.
        (10.0, 0.5, [0.012, 2.4], 6),
        (5.0, 2.0, [12.0, 4.0, 1.2], 4),
    ]
    check_ladders(check, rng, cases)


@pytest.mark.exercise("plot_cost_history", points=4)
def test_plot_other_histories(check: Check, rng: Generator) -> None:
    alphas = [0.1, 0.001, 20.0, 0.01, 0.3, 0.003, 0.03, 0.7, 0.005, 0.05, 0.5]
    # The curves start tiny. One grows huge, one rises a little, and the others fall.
    growths = [0.2, 0.9, 1e20, 0.6, 0.1, 0.8, 0.4, 3, 0.7, 0.3, 0.05]
    progress, start = np.linspace(0.01, 1, rng.integers(1010, 1030)), rng.uniform(2e-6, 9e-6)
    histories = {a: start * growth**progress for a, growth in zip(alphas, growths, strict=True)}
    check(histories, view=cost_curves)
