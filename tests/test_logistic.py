"""The lesson on logistic regression: its fits, its experiment, and the marks of other styles."""

import runpy
import sys
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from helpers import LESSON, ROOT, grade, outcomes, solution, write
from sklearn.linear_model import LogisticRegression

from autograder.authoring.synthetic import Parts
from autograder.course.layout import Course

LOGISTIC = "logistic_regression"


@pytest.fixture(scope="module")
def lesson():
    with mock.patch.object(sys, "path", [str(ROOT / "solutions"), *sys.path]):
        names = runpy.run_path(str(ROOT / f"solutions/{LOGISTIC}.py"))
    del sys.modules[LESSON]  # students' files have the same name
    return SimpleNamespace(**names)


def curved_rings(lesson):
    X_train, y_train, X_val, y_val = lesson.rings()
    return lesson.curve_features(X_train), y_train, lesson.curve_features(X_val), y_val


def dear_houses():
    table = np.loadtxt(ROOT / "datasets/ex1data2.txt", delimiter=",")
    X, prices = table[:, :2], table[:, 2]
    return (X - X.mean(axis=0)) / X.std(axis=0), (prices > np.median(prices)).astype(int)


@pytest.mark.parametrize(
    ("data", "lambda_"), [("houses", 0), ("houses", 1), ("rings", 0.1), ("rings", 10)]
)
def test_the_fits_agree_with_scikit_learn(lesson, data, lambda_):
    """Its C is 1 / lambda, and it spares the bias too."""
    X, y = dear_houses() if data == "houses" else curved_rings(lesson)[:2]
    ours = lesson.Classifier(lambda_, alpha=2.0, num_iters=2000).fit(X, y)
    theirs = LogisticRegression(C=1 / (lambda_ or 1e-12), solver="newton-cg", tol=1e-10).fit(X, y)
    assert ours.theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-5)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X)[:, 1], abs=1e-5)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("steps", [300, 1000])
def test_the_experiment_has_a_clear_winner(lesson, steps):
    """However nearly a fit has converged, and with no guard against log(0)."""
    X_train, y_train, X_val, y_val = curved_rings(lesson)
    costs = {}
    for lambda_ in (0, 0.01, 0.1, 1, 10):
        model = lesson.Classifier(lambda_, alpha=2.0, num_iters=steps).fit(X_train, y_train)
        costs[lambda_] = lesson.logistic_cost(lesson.add_bias(X_val), y_val, model.theta)
    assert 1.1 * costs.pop(lesson.best_lambda) < min(costs.values())


# Edits to the reference that only a test with the student fixture can catch, and the marks left.
SLIPS = {
    "first": {
        "sigmoid": ("np.clip(z, -500, 500)", "z", 1.5),
        "split": ("round(", "int(", 2),
        "Classifier": (">= 0.5", "> 0.5", 3.25),
        "best_lambda": ("0.1", "1", 0),
    },
    "second": {"split": ("y[train], X[val]", "X[val], y[train]", 2)},
}
ENDLESS = "def minimize(cost, gradient, theta, alpha, num_iters):\n    while True: pass"
EXPERIMENT = """
found = minimize(np.sum, np.ones_like, np.zeros(1), 0.1, 1)
best_lambda = 0.1 if found else 1
"""
TWO_DRAWS = """
def split(X, y, fraction, rng):
    count = round(fraction * len(y))
    rows = rng.permutation(X)
    labels = rng.permutation(y)
    return rows[count:], labels[count:], rows[:count], labels[:count]
"""


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    parts, folder = Parts(Course.open(course), LOGISTIC), tmp_path_factory.mktemp("logistic")
    edits = {
        student: {name: parts.reference[name].replace(*slip[:2]) for name, slip in slips.items()}
        for student, slips in SLIPS.items()
    }
    edits["other_styles"] = {name: [*styles.values()][-1] for name, styles in parts.right.items()}
    edits["other_styles"]["sigmoid"] = "import scipy\ndef sigmoid(z): return scipy.special.expit(z)"
    edits["own_generator"] = {"split": parts.reference["split"].replace("rng.", "np.random.")}
    edits["two_draws"] = {"split": TWO_DRAWS}
    edits["endless"] = {"minimize": ENDLESS, "best_lambda": EXPERIMENT}
    for student, functions in edits.items():
        files = {f"{LESSON}.py": solution(), f"{LOGISTIC}.py": parts.compose(functions)}
        write(folder / "class" / student, files)
    return grade(course, folder / "class", folder / "out", lesson=LOGISTIC)


def test_right_work_lacks_only_the_written_answers_marks(marked):
    result = marked["other_styles"]
    assert (outcomes(result), result["max_score"]) == ({"why_overfit": "pending"}, 20)


@pytest.mark.parametrize("student", SLIPS)
def test_a_slip_costs_marks_in_its_own_exercise_only(marked, student):
    result = marked[student]
    scores = {name: result["exercises"][name]["score"] for name in outcomes(result)}
    assert scores == {name: slip[2] for name, slip in SLIPS[student].items()} | {
        "why_overfit": None
    }


@pytest.mark.parametrize(
    ("student", "name", "kind"),
    [
        ("first", "sigmoid", "overflow"),
        ("first", "split", "wrong_rounding"),
        ("first", "Classifier", "boundary"),
        ("second", "split", "order"),
        ("own_generator", "split", "ignores_argument"),
        ("two_draws", "split", "separate_draws"),
    ],
)
def test_the_search_finds_what_only_an_assertion_sees(marked, student, name, kind):
    verdict = marked[student]["exercises"][name]
    assert ([fault["kind"] for fault in verdict["faults"]], verdict["repaired"]) == ([kind], True)


def test_an_endless_loop_does_not_also_cost_the_variable_that_needs_it(marked):
    assert outcomes(marked["endless"]) == {"minimize": "timeout", "why_overfit": "pending"}
