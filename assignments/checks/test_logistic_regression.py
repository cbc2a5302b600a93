"""Visible checks. Each `check(...)` calls your function with those arguments.

Where many answers are right, a test uses your code as `student.NAME`, and each `assert` states
something that must be true of the result.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.random import default_rng

from autograder import Check


@pytest.mark.exercise("sigmoid")
def test_sigmoid(check: Check) -> None:
    check(np.array([-1.3, 0.4, 2.7]))
    check(np.array([[-3, 0, 1], [2, 12, -11]]))
    check(-0.8)
    check(np.array([-900.0, 1.7, 900.0]))


def warnings_from(function: Callable[[Any], Any], z: Any) -> list[str]:
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="warn", under="ignore"):
        warnings.simplefilter("always", RuntimeWarning)
        function(z)
    return [str(each.message) for each in caught if each.category is RuntimeWarning]


@pytest.mark.exercise("sigmoid")
def test_sigmoid_gives_no_warning(student: Any) -> None:
    """Scores that are far from 0 must give no warning."""
    student.warnings_from = warnings_from  # It has to run beside your code to hear them.
    warned = student.warnings_from(student.sigmoid, np.array([-900.0, 1.7, 900.0]))
    assert warned == [], "NumPy warned: np.exp overflows on any number above about 709."


@pytest.mark.exercise("logistic_cost")
def test_logistic_cost(check: Check) -> None:
    X, y = np.array([[1, 0.7], [1, -1.9], [1, 2.3]]), np.array([1, 0, 0])
    check(X, y, np.array([-0.4, 1.3]))
    check(X, y, np.array([-0.4, 1.3]), 2.5)
    check(np.array([[1, 2, -1], [1, -3, 1]]), np.array([0, 1]), np.array([2, 1, -2]), 3)
    check(np.array([[1, 0.6, -0.2]]), np.array([1]), np.array([0.9, -1.7, 2.2]), lambda_=0.7)


@pytest.mark.exercise("logistic_gradient")
def test_logistic_gradient(check: Check) -> None:
    X, y = np.array([[1, 0.7], [1, -1.9], [1, 2.3]]), np.array([1, 0, 0])
    check(X, y, np.array([-0.4, 1.3]))
    check(X, y, np.array([-0.4, 1.3]), 2.5)
    check(np.array([[1, 2, -1], [1, -3, 1]]), np.array([0, 1]), np.array([2, 1, -2]), 3)
    check(np.array([[1, 0.6, -0.2]]), np.array([1]), np.array([0.9, -1.7, 2.2]), lambda_=0.7)


@pytest.mark.exercise("minimize")
def test_minimize(check: Check) -> None:
    check(lambda t: np.sum(t**2), lambda t: 2 * t, np.array([1.7, -0.6]), 0.15, 3)
    check(lambda t: t[0] * t[1], lambda t: np.array([t[1], t[0]]), np.array([3, -2]), 0.3, 4)
    check(lambda t: t[0] ** 2, lambda t: 2 * t, np.array([0.7]), 1.3, 3)  # The cost rises.
    check(lambda t: t[0] ** 2, lambda t: 2 * t, np.array([3e-9]), 0.1, 4)  # It is nearly settled.


def five_examples() -> tuple[np.ndarray, np.ndarray]:
    """Each label is its row's first number, so a row and a label that have parted are seen."""
    return np.array([[3, 0.5], [7, -1.2], [1, 2.6], [9, 0.8], [4, -3.1]]), np.array([3, 7, 1, 9, 4])


@pytest.mark.exercise("split")
def test_split_sizes(student: Any) -> None:
    """Of 5 rows, a fraction of 0.35 or of 0.45 holds back 2, as 1.75 and 2.25 both round to 2."""
    for fraction in (0.35, 0.45):
        parts = student.split(*five_examples(), fraction, default_rng(1))
        shapes = [np.shape(part) for part in parts]
        assert shapes == [(3, 2), (3,), (2, 2), (2,)], "Return X_train, y_train, X_val, y_val."


@pytest.mark.exercise("split")
def test_split_keeps_the_examples(student: Any) -> None:
    """Every row goes into just one of the two sets, with its own label."""
    for seed in range(3):
        X, y = five_examples()
        X_train, y_train, X_val, y_val = student.split(X, y, 0.4, default_rng(seed))
        rows, labels = np.vstack([X_train, X_val]).tolist(), [*y_train, *y_val]
        assert sorted(rows) == sorted(five_examples()[0].tolist()), "A row is lost or repeated."
        assert [row[0] for row in rows] == labels, "A row has another's label."
        assert X[:, 0].tolist() == y.tolist() == [3, 7, 1, 9, 4], "Leave X and y unchanged."


@pytest.mark.exercise("split")
def test_split_is_random(student: Any) -> None:
    """The split is drawn at random, from rng and from nothing else."""

    def held_back(seed: int) -> list[float]:
        return sorted(np.ravel(student.split(*five_examples(), 0.4, default_rng(seed))[3]).tolist())

    first, again = [held_back(seed) for seed in range(7)], [held_back(seed) for seed in range(3)]
    assert again == first[:3], "The same seed must give the same split."
    assert first != [first[0]] * 7, "Other seeds must give other splits."


def four_examples() -> tuple[np.ndarray, np.ndarray]:
    return np.array([[-1.3], [0.4], [1.1], [0.7]]), np.array([0, 1, 1, 1])


@pytest.mark.exercise("Classifier")
def test_classifier_fit(student: Any) -> None:
    """fit keeps the theta with the lowest cost in self.theta, and returns self."""
    model = student.Classifier(lambda_=0.8, alpha=3.5, num_iters=14)
    returned = model.fit(*four_examples())
    theta = np.ravel(model.theta).tolist()
    assert theta == pytest.approx([1.0627, 1.0457], abs=0.0011), "Yours is not the best theta."
    assert returned == model, "fit must return self."


@pytest.mark.exercise("Classifier")
def test_classifier_probabilities(student: Any) -> None:
    """predict_proba gives each new row its probability of the label 1, from self.theta."""
    model = student.Classifier(lambda_=0.8, num_iters=2)
    model.fit(*four_examples())
    model.theta = np.array([-0.6, 1.7])
    found = np.ravel(model.predict_proba(np.array([[0.9], [-0.4], [2.1]]))).tolist()
    assert found == pytest.approx([0.717075, 0.217550, 0.951200], abs=3e-6)


@pytest.mark.exercise("Classifier")
def test_classifier_labels(student: Any) -> None:
    """predict gives the integer 1 where the probability is 0.5 or more, and 0 elsewhere."""
    model = student.Classifier(lambda_=0.8, num_iters=2)
    model.fit(*four_examples())
    model.theta = np.array([-0.75, 1.5])
    labels = np.ravel(model.predict(np.array([[0.6], [-1.3], [0.5], [0.4], [2.2]])))
    assert labels.tolist() == [1, 0, 1, 0, 1], "The third row's probability is exactly 0.5."
    assert labels.dtype.kind in "iu", "Floats will not do, nor will True and False."


@pytest.mark.exercise("best_lambda")
def test_best_lambda(student: Any) -> None:
    """best_lambda is one of the five numbers. Only the graders say whether it is the winner."""
    assert student.best_lambda in (0, 0.01, 0.1, 1, 10)


@pytest.mark.exercise("why_overfit", manual=True)
def test_why_overfit() -> None:
    """Staff mark this."""
