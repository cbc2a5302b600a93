"""Hidden graders. In a `student` test, the docstring and the assert messages are for students."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from linear_regression import add_bias, feature_norm
from logistic_regression import sigmoid
from numpy.random import Generator, default_rng

from autograder import Check

pytestmark = pytest.mark.exercise(forbid=["sklearn", "statsmodels", "tensorflow", "torch"])

Array = np.ndarray
Data = tuple[Array, Array]
Calls = list[tuple[Any, ...]]
HUGE = 1e13
LARGEST_SCORE = 6  # as the stub promises


@pytest.mark.exercise("sigmoid", points=1, atol=1e-6)
def test_sigmoid_of_fresh_scores(check: Check, rng: Generator) -> None:
    for shape in [(7,), (3, 4), (2, 2, 3), (1,)]:
        check(rng.normal(0, 3, shape))
    check(rng.uniform(0.5, 3))
    check(-rng.uniform(0.5, 3))


@pytest.mark.exercise("sigmoid", points=0.5, atol=1e-6)
def test_sigmoid_of_integers_and_extremes(check: Check) -> None:
    check(np.arange(-130, 130))
    check(-2)
    check(0)
    check(np.array([-1e300, -800, -3e-4, 5e-5, 800, 1e300]))
    check(-1000.0)
    check(1000.0)


def warnings_from(function: Callable[[Any], Any], z: Any) -> list[str]:
    """It is sent to the student's process, where the warnings are. The settings are NumPy's own."""
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="warn", under="ignore"):
        warnings.simplefilter("always", RuntimeWarning)
        function(z)
    return [str(each.message) for each in caught if each.category is RuntimeWarning]


@pytest.mark.exercise("sigmoid", points=0.5)
def test_sigmoid_gives_no_warning(student: Any) -> None:
    """Scores that are far from 0 must give no warning."""
    student.warnings_from = warnings_from
    for z in [np.array([-1e300, -710, 0.3, 710, 1e300]), np.array([[-999, 999]]), -800.0, 800.0]:
        warned = student.warnings_from(student.sigmoid, z)
        assert warned == [], "NumPy warned: np.exp overflows on any number above about 709."


@pytest.fixture
def dear_houses(housing: Data) -> Calls:
    X, y = add_bias(feature_norm(housing[0])[0]), (housing[1] > np.median(housing[1])).astype(int)
    return [(X, y, np.array([0.3, 1.4, -0.6])), (X, y, np.array([-0.8, 0.9, 0.7]), 25.0)]


def fresh_model(rng: Generator, m: int, n: int) -> tuple[Array, Array, Array]:
    """`(X, y, theta)`. No entry of theta is near 0, and the first row is on the wrong side."""
    while True:
        X = add_bias(rng.normal(0, 1, (m, n - 1)))
        theta = rng.uniform(0.6, 1.6, n) * rng.choice([-1, 1], n)
        y = rng.integers(0, 2, m)
        y[0] = X[0] @ theta < 0
        if np.abs(X @ theta).max() < LARGEST_SCORE:
            return X, y, theta


SHAPES = [(9, 4), (3, 3), (2, 5), (1, 2), (4, 1)]


@pytest.fixture
def extremes(table: Data) -> Calls:
    """Integers, a long table, confident errors, huge and tiny weights, and a tiny penalty."""
    whole = np.array([[1, 2, -1], [1, 0, 3], [1, -2, -1]])
    line, labels = np.array([[1, -2.9], [1, 3.0], [1, 0.4]]), np.array([1.0, 0.0, 0.0])
    return [
        (whole, np.array([0, 1, 1]), np.array([2, 1, -1]), 5),
        (add_bias(table[0] / 15), (table[1] > 0).astype(int), np.cos(np.arange(13)), 300.0),
        (line, labels, np.array([-0.1, 2.0])),
        (line * [1, 1e-4], labels, np.array([0.7, -1.3e4]), 3e-8),
        (line * [1, 1e4], labels, np.array([0.7, -1.3e-4]), 2e8),
    ]


@pytest.mark.exercise("logistic_cost", points=1, rtol=1e-3)
def test_cost_with_no_penalty(check: Check, rng: Generator, dear_houses: Calls) -> None:
    check(*dear_houses[0])
    for m, n in SHAPES:
        check(*fresh_model(rng, m, n))


@pytest.mark.exercise("logistic_cost", points=1.5, rtol=1e-3)
def test_cost_with_a_penalty(check: Check, rng: Generator, dear_houses: Calls) -> None:
    check(*dear_houses[1])
    for m, n in SHAPES:
        check(*fresh_model(rng, m, n), rng.uniform(1.5, 6))
    check(*fresh_model(rng, 5, 3), lambda_=0.6)


@pytest.mark.exercise("logistic_cost", points=0.5, rtol=1e-3)
def test_cost_of_extremes(check: Check, rng: Generator, extremes: Calls) -> None:
    # At this tolerance a memorised cost is now and then right by chance, so every test is seeded.
    check(*fresh_model(rng, 6, 3), rng.uniform(200, 900))
    for arguments in extremes:
        check(*arguments)


# The tolerance leaves room for a sigmoid that is only as exact as its docstring asks.
@pytest.mark.exercise("logistic_gradient", points=1, rtol=1e-5, atol=1e-5)
def test_gradient_with_no_penalty(check: Check, rng: Generator, dear_houses: Calls) -> None:
    check(*dear_houses[0])
    for m, n in SHAPES:
        check(*fresh_model(rng, m, n))


@pytest.mark.exercise("logistic_gradient", points=1.5, rtol=1e-5, atol=1e-5)
def test_gradient_with_a_penalty(check: Check, rng: Generator, dear_houses: Calls) -> None:
    check(*dear_houses[1])
    for m, n in SHAPES:
        check(*fresh_model(rng, m, n), rng.uniform(1.5, 6))
    check(*fresh_model(rng, 5, 3), lambda_=0.6)


@pytest.mark.exercise("logistic_gradient", points=0.5, rtol=1e-5, atol=1e-5)
def test_gradient_of_extremes(check: Check, extremes: Calls) -> None:
    for arguments in extremes:
        check(*arguments)


def bowl(centre: Array) -> tuple[Callable[[Array], Any], Callable[[Array], Any]]:
    """A cost and its gradient. Each slope depends on every entry, so the order of updates shows."""
    return (
        lambda theta: (np.sum((theta - centre) ** 2) + np.sum(theta - centre) ** 2) / 2,
        lambda theta: theta - centre + np.sum(theta - centre),
    )


@pytest.mark.exercise("minimize", points=1.5)
def test_descent_on_fresh_costs(check: Check, rng: Generator) -> None:
    for n, steps in [(3, 7), (1, 4), (5, 1), (2, 2)]:
        check(*bowl(rng.normal(0, 3, n)), rng.uniform(4, 9, n), rng.uniform(0.03, 0.12), steps)
    check(lambda t: np.sum(np.cos(t)), lambda t: -np.sin(t), rng.uniform(1.7, 2.5, 4), 0.3, 6)


@pytest.mark.exercise("minimize", points=0.5)
def test_descent_on_extremes(check: Check) -> None:
    check(*bowl(np.array([0.5, -1.25])), np.array([3, -4]), 0.1, 3)
    check(*bowl(np.cos(np.arange(12)) * HUGE), np.full(12, -HUGE), 12.0, 4)  # The cost rises.
    # The cost and the gradient look settled from the start, yet theta moves to the last step.
    check(*bowl(np.array([3, -8]) / 7e9), np.array([-5, 1]) / 7e9, 0.004, 210)
    check(*bowl(np.array([2.0, -1.0])), np.array([2.0, -1.0]), 0.1, 3)  # It starts at the bottom.


def dealt(student: Any, X: Array, y: Array, fraction: float, seed: int) -> list[Array]:
    parts = student.split(X.copy(), y.copy(), fraction, default_rng(seed))
    assert isinstance(parts, tuple | list) and len(parts) == 4, "Return four arrays."
    return [np.asarray(part) for part in parts]


def in_order(parts: list[Array]) -> list[Array]:
    """Both X first is a common habit. It costs the test of sizes, and no other."""
    return [parts[i] for i in (0, 2, 1, 3)] if parts[1].ndim > parts[2].ndim else parts


def examples_in(X: Array, y: Array) -> list[list[float]]:
    return sorted(np.column_stack([X, y]).tolist())


@pytest.mark.exercise("split", points=1)
def test_split_sizes(student: Any, rng: Generator) -> None:
    """The validation set gets fraction times m rows, rounded to the nearest whole number."""
    cases = [(10, 3, 0.2), (7, 2, 0.4), (9, 1, 0.25), (8, 4, 0.85), (100, 2, 0.29), (12, 2, 0.05)]
    for m, n, fraction in cases:
        val = round(fraction * m)
        parts = dealt(student, rng.normal(size=(m, n)), np.arange(m) % 2, fraction, m)
        shapes = [part.shape for part in parts]
        assert shapes == [(m - val, n), (m - val,), (val, n), (val,)], (
            "Check the shapes of X_train, y_train, X_val and y_val, in that order."
        )


@pytest.mark.exercise("split", points=1)
def test_split_keeps_the_examples(student: Any, rng: Generator) -> None:
    """Every row goes into just one of the two sets, with its own label."""
    repeated = rng.integers(0, 2, (14, 2)), rng.integers(0, 2, 14)
    mixed = rng.integers(-99, 99, (11, 1)), rng.normal(size=11)
    for X, y in [(rng.normal(size=(13, 3)), np.arange(13)), repeated, mixed]:
        parts = dealt(student, X, y, 0.3, int(rng.integers(1000)))
        X_train, y_train, X_val, y_val = in_order(parts)
        assert (len(X_train), len(X_val)) == (len(y_train), len(y_val)), (
            "Each set needs as many labels as rows. The order is X_train, y_train, X_val, y_val."
        )
        together = sorted(examples_in(X_train, y_train) + examples_in(X_val, y_val))
        assert together == examples_in(X, y), "A row was lost, repeated or given another's label."


@pytest.mark.exercise("split", points=0.75)
def test_split_is_random(student: Any) -> None:
    """The split is drawn at random, from rng and from nothing else."""
    X, y = np.arange(10.0).reshape(5, 2), np.array([0, 1, 1, 0, 1])
    # A fair split leaves some row on one side in all 36 draws once in 20 million times.
    held = [set(in_order(dealt(student, X, y, 0.4, seed))[2].flat) for seed in range(36)]
    again = [set(in_order(dealt(student, X, y, 0.4, seed))[2].flat) for seed in range(4)]
    assert again == held[:4], "The same seed must give the same split."
    assert set.union(*held) == set(X.flat) and not set.intersection(*held), (
        "Over many seeds, each row should land sometimes in one set and sometimes in the other."
    )


@pytest.mark.exercise("split", points=0.25)
def test_split_leaves_its_inputs(student: Any, rng: Generator) -> None:
    """split leaves X and y unchanged."""
    X, y = rng.normal(size=(12, 2)), np.arange(12)
    given = X.copy(), y.copy()
    assert student.split(*given, 0.25, rng) is not None, "Return four arrays."
    assert np.array_equal(given[0], X) and np.array_equal(given[1], y), "Yours changed one."


def best_theta(X: Array, y: Array, lambda_: float) -> Array:
    """By Newton's method, which owes nothing to the reference's descent."""
    X = add_bias(X)
    theta, penalty = np.zeros(X.shape[1]), np.diag([0] + [lambda_] * (X.shape[1] - 1))
    for _ in range(12):
        p = sigmoid(X @ theta)
        theta -= np.linalg.solve(X.T * p * (1 - p) @ X + penalty, X.T @ (p - y) + penalty @ theta)
    return theta


def vector(value: Any) -> Array:
    """As in `check`, a list, a row or a column passes for a vector."""
    return np.atleast_1d(np.squeeze(np.asarray(value)))


def is_near(value: Any, expected: Any, atol: float) -> bool:
    found = vector(value)
    is_comparable = found.shape == np.shape(expected) and found.dtype.kind in "biuf"
    return is_comparable and np.allclose(found, expected, rtol=0, atol=atol)


def overlapping(rng: Generator, n: int) -> Data:
    """Each point comes with both labels, so no boundary is perfect and descent converges fast."""
    points = np.vstack([np.eye(n), -np.ones(n)]) * 1.5 + rng.uniform(0.1, 0.4, (n + 1, n))
    X = np.vstack([points, points, points[:n]])
    return X, np.array([0] * (n + 1) + [1] * (2 * n + 1))


@pytest.mark.exercise("Classifier", points=0.75)
def test_fit_with_no_penalty(student: Any, rng: Generator) -> None:
    """fit keeps the theta with the lowest cost in self.theta, with the bias first."""
    X, y = overlapping(rng, 2)
    model = student.Classifier(alpha=1.5, num_iters=70)
    model.fit(X.copy(), y.copy())
    assert is_near(model.theta, best_theta(X, y, 0), 1e-3), "Yours is not the best theta."


@pytest.mark.exercise("Classifier", points=1)
def test_fit_with_a_penalty(student: Any, rng: Generator) -> None:
    """fit uses self.lambda_, self.alpha and self.num_iters."""
    X, y = overlapping(rng, 3)
    model = student.Classifier(lambda_=2.5, alpha=1.2, num_iters=70)
    model.fit(X.copy(), y.copy())
    assert is_near(model.theta, best_theta(X, y, 2.5), 1e-3), (
        "With a penalty, yours is not the best theta."
    )
    # The default rate diverges here, and 1,000 steps are too few.
    X, y = np.array([[3], [-2], [1], [-4]]), np.array([1, 1, 1, 0])
    model = student.Classifier(lambda_=40, alpha=0.025, num_iters=2000)
    model.fit(X.copy(), y.copy())
    assert is_near(model.theta, best_theta(X, y, 40), 1e-3), (
        "With integers, a small alpha and many steps, yours is not the best theta."
    )


@pytest.mark.exercise("Classifier", points=0.5)
def test_fit_keeps_its_promises(student: Any, rng: Generator) -> None:
    """fit returns self and starts afresh, and no method changes its inputs."""
    model, other = student.Classifier(1.0, 0.5, 3), student.Classifier(1.0, 0.5, 3)
    for n in (3, 1):
        X, y = overlapping(rng, n)
        given = X.copy(), y.copy()
        assert model.fit(*given) == model, "fit must return self."
        theta = vector(model.theta)
        assert theta.shape == (n + 1,), "self.theta needs the bias and one weight for each column."
        other.fit(-X, y)
        assert is_near(model.theta, theta, 0), "Fitting one Classifier changed another's theta."
        model.predict_proba(given[0])
        model.predict(given[0])
        assert np.array_equal(given[0], X) and np.array_equal(given[1], y), "X or y was changed."


def model_with(student: Any, theta: Array) -> Any:
    model = student.Classifier(1.0, 0.5, 2)
    model.fit(*overlapping(default_rng(0), len(theta) - 1))
    model.theta = theta
    return model


@pytest.mark.exercise("Classifier", points=0.75)
def test_probabilities(student: Any, rng: Generator) -> None:
    """predict_proba gives each new row its probability of the label 1, from self.theta."""
    ones, far = np.array([[1, 2], [1, -1]]), np.array([[-40.0], [-6], [6], [40]])
    for X in [rng.normal(size=(6, 3)), rng.normal(size=(1, 2)), ones, far]:
        theta = rng.uniform(0.5, 1.5, X.shape[1] + 1) * rng.choice([-1, 1], X.shape[1] + 1)
        found = model_with(student, theta).predict_proba(X.copy())
        assert is_near(found, sigmoid(add_bias(X) @ theta), 2e-6), "Yours are not those."


@pytest.mark.exercise("Classifier", points=0.75)
def test_labels(student: Any, rng: Generator) -> None:
    """predict gives 1 where the probability is 0.5 or more, and 0 elsewhere."""
    model = model_with(student, np.array([-1.0, 2.0, 0.5]))
    for X in [rng.normal(size=(12, 2)), np.array([[3, 1]]), np.array([[0.499, 0], [0.501, 0]])]:
        expected = 2 * X[:, 0] + X[:, 1] / 2 >= 1
        assert is_near(model.predict(X.copy()), expected, 0), "Yours are not those labels."
    on_the_boundary = np.array([[0.5, 0], [0, 2], [0, 0]])
    assert is_near(model.predict(on_the_boundary), [1, 1, 0], 0), "Exactly 0.5 counts as 1."


@pytest.mark.exercise("Classifier", points=0.25)
def test_labels_are_integers(student: Any) -> None:
    """predict gives integers."""
    labels = model_with(student, np.array([-1.0, 2.0])).predict(np.array([[-3.0], [4.0]]))
    assert vector(labels).dtype.kind in "iu", "Floats will not do, nor will True and False."


@pytest.mark.exercise("best_lambda", points=1)
def test_best_lambda(student: Any) -> None:
    """best_lambda is the number whose fit has the lowest validation cost, with no penalty."""
    assert is_near(student.best_lambda, [0.1], 1e-6), "The experiment has another winner."


@pytest.mark.exercise("why_overfit", points=2, manual=True)
def test_why_overfit_by_this_rubric() -> None:
    """One point for a model flexible enough to fit the noise of so few rows, and one for small
    weights giving a smoother or less confident model.
    """
