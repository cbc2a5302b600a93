"""The references for linear and polynomial regression reproduce the course's figures."""

import doctest
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
LESSONS = ["linear_regression", "polynomial_regression"]
HOUSES = np.loadtxt(ROOT / "datasets/ex1data2.txt", delimiter=",")
SIZE_AND_BEDROOMS, PRICES = HOUSES[:, :2], HOUSES[:, 2]
SQUARES = np.genfromtxt(ROOT / "datasets/x_squared.csv", delimiter=",", names=True)


@pytest.fixture
def load(monkeypatch):
    """Import a reference, and forget it afterwards: students' files have the same names."""
    monkeypatch.syspath_prepend(ROOT / "solutions")
    yield importlib.import_module
    for lesson in LESSONS:
        sys.modules.pop(lesson, None)


@pytest.fixture
def linear(load):
    return load("linear_regression")


@pytest.fixture
def polynomial(load):
    return load("polynomial_regression")


def assert_rounds_to(values, figures):
    """Each value, rounded to as many digits as its figure has, is that figure."""
    for value, figure in zip(np.ravel(values), figures.split(), strict=True):
        digits, _, exponent = figure.partition("e")
        style = f".{len(digits.partition('.')[2])}{'e' if exponent else 'f'}"
        assert float(format(value, style)) == float(figure)


def test_the_synthetic_data_is_as_described():
    x = np.arange(20)
    assert SQUARES.tolist() == list(zip(x, x**2, 1 + x**2, strict=True))


def test_descent_on_the_houses(linear):
    X_norm, mu, sigma = linear.feature_norm(SIZE_AND_BEDROOMS)
    design = linear.add_bias(X_norm)
    theta, costs = linear.gradient_descent(design, PRICES, np.zeros(3), 0.1, 1000)
    assert_rounds_to([mu, sigma], "2000.680851 3.170213 786.202619 0.752843")
    assert_rounds_to(linear.compute_cost(design, PRICES, np.zeros(3)), "65591548106.46")
    assert_rounds_to([*theta, costs[-1]], "340412.6596 109447.7965 -6578.3549 2043280050.60")
    assert_rounds_to(linear.predict(np.array([[1650, 3]]), theta, mu, sigma), "293081.46")


def test_the_normal_equation_on_the_houses(linear):
    theta = linear.normal_eqn(linear.add_bias(SIZE_AND_BEDROOMS), PRICES)
    assert_rounds_to(theta, "89597.9095 139.210674 -8738.01911")
    assert_rounds_to(theta @ [1, 1650, 3], "293081.46")


@pytest.mark.parametrize(("alpha", "diverges"), [(1.2820, False), (1.2822, True)])
def test_where_descent_on_the_houses_diverges(linear, alpha, diverges):
    design = linear.add_bias(linear.feature_norm(SIZE_AND_BEDROOMS)[0])
    _, costs = linear.gradient_descent(design, PRICES, np.zeros(3), alpha, 200)
    assert (costs[-1] > costs[-2]) == diverges


@pytest.mark.parametrize(
    ("target", "columns", "alpha", "steps", "figures"),
    [
        ("one_plus_x_squared", [0], 1e-2, 1000, "1.65756e3 4.42411e2 -52.0834 18.7"),
        ("one_plus_x_squared", [1], 1e-5, 10_000, "7.32922e3 2.08962e-1 0.0490 1.00"),
        ("x_squared", [0, 1, 2], 1e-7, 10_000, "1.14029e3 9.26132e1 0.0106 0.08 0.54 0.03"),
    ],
)
def test_fits_on_raw_powers(linear, polynomial, target, columns, alpha, steps, figures):
    design = linear.add_bias(polynomial.polynomial_features(SQUARES["x"], 3)[:, columns])
    start = np.zeros(len(columns) + 1)
    theta, costs = linear.gradient_descent(design, SQUARES[target], start, alpha, steps)
    assert_rounds_to([costs[0], costs[steps * 9 // 10], *theta], figures)


def test_the_fit_on_z_scored_powers(polynomial):
    x, y = SQUARES["x"], SQUARES["x_squared"]
    model = polynomial.fit_polynomial(x, y, 3, 0.1, 100_000)
    assert_rounds_to(model[0], "123.5 5.27e-5 113.49 8.43e-5")
    assert_rounds_to(polynomial.predict_polynomial(np.array([25]), *model), "625.00")


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_worked_examples(load, lesson):
    failed, attempted = doctest.testmod(load(lesson))
    assert attempted > 0
    assert failed == 0


@pytest.fixture
def handout(tmp_path):
    """A copy of what a student has, with both lessons finished."""
    for folder in ["assignments", "datasets"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for lesson in LESSONS:
        shutil.copy(ROOT / f"solutions/{lesson}.py", tmp_path / "assignments")
    return tmp_path


def tell(handout, lesson):
    done = subprocess.run(
        [sys.executable, handout / f"assignments/{lesson}.py"],
        cwd=handout / "datasets",  # Any folder will do.
        env=os.environ | {"MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stderr == ""
    return done.stdout


def test_the_house_is_priced_by_both_methods(handout):
    assert tell(handout, "linear_regression").count("$293,081.46") == 2
    assert (handout / "plots/linear_regression_fit.png").is_file()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise NotImplementedError", "once you have written feature_norm in linear_regression.py"),
        ("1 / 0", "feature_norm failed on line"),
        ("return None", "The story could not go on"),
    ],
)
def test_a_story_says_what_stopped_it(handout, body, message):
    earlier = handout / "assignments/linear_regression.py"
    source = earlier.read_text(encoding="utf-8")
    earlier.write_text(source.replace("### BEGIN SOLUTION", body, 1), encoding="utf-8")
    assert message in tell(handout, "polynomial_regression")
