"""Logistic regression: answer yes or no. The lesson is in logistic_regression.md.

Check your work:  pytest assignments -k logistic_regression
See it run:       python assignments/logistic_regression.py

Write these yourself: model libraries such as scikit-learn and statsmodels earn no marks here.

Throughout, m is the number of examples (rows) and n the number of columns. A label is 1 for yes
and 0 for no, and log is the natural logarithm.
"""

from collections.abc import Callable

import numpy as np
from linear_regression import add_bias


def rings() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Written for you: made-up points in two overlapping rings, the same at every call.

    The inner ring has the label 1. Return (X_train, y_train, X_val, y_val), with 30 rows for
    training and 200 for validation. Each X has two columns: the point's place across and up.
    """
    rng = np.random.RandomState(2)  # NumPy promises never to change this generator's numbers.
    y = np.arange(230) % 2
    radius = np.where(y == 1, 0.5, 0.9) + rng.uniform(-0.35, 0.35, 230)
    angle = rng.uniform(0, 2 * np.pi, 230)
    X = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return X[:30], y[:30], X[30:], y[30:]


def curve_features(X: np.ndarray) -> np.ndarray:
    """Written for you: turn two columns, a and b, into 27 that let a boundary bend.

    They are the products up to degree 6: a, b, a², ab, b², a³, ... There is no bias column.
    """
    a, b = X[:, 0], X[:, 1]
    powers = [(degree - k, k) for degree in range(1, 7) for k in range(degree + 1)]
    return np.column_stack([a**i * b**j for i, j in powers])


def sigmoid(z: float | np.ndarray) -> float | np.ndarray:
    """Squash each score in z into a probability, from 0 to 1.

        sigmoid(z) = 1 / (1 + e^(-z))

    z is one number, or an array of any shape, and may hold integers. Leave it unchanged. Return
    floats in the shape of z, each within 0.000001 of the true value. For any finite z, even
    -1e300 or 1e300, the result must be finite and NumPy must give no warning, such as "overflow".

    >>> sigmoid(np.array([-1000, 0, 2])).round(3)
    array([0.   , 0.5  , 0.881])
    """
    ### BEGIN SOLUTION
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))  # type: ignore[no-any-return]
    ### END SOLUTION


def logistic_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float = 0.0) -> float:
    """Measure how badly the probabilities fit the labels, plus a penalty for large weights.

        p[i]    = sigmoid(X[i, 0] · theta[0] + ... + X[i, n-1] · theta[n-1])
        loss[i] = -y[i] · log(p[i]) - (1 - y[i]) · log(1 - p[i])
        J       = (sum of the losses) / m + lambda_ / (2m) · (theta[1]² + ... + theta[n-1]²)

    The penalty spares the bias, theta[0]. X is (m, n) and already has its bias column; m and n
    may be 1. y is (m,), of labels, and theta is (n,), both 1-D. All may hold integers. Leave them
    unchanged. lambda_ is 0 or more. Return one number, right to within 0.1%. Every score given to
    sigmoid here is between -6 and 6, so a guard against log(0) is allowed but not needed.

    >>> X, y = np.array([[1, 0], [1, 2]]), np.array([0, 1])
    >>> print(round(logistic_cost(X, y, np.array([1.0, 0.5]), 4.0), 3))
    0.97
    """
    ### BEGIN SOLUTION
    m = len(y)
    p = sigmoid(X @ theta)
    losses = -y * np.log(p) - (1 - y) * np.log(1 - p)
    penalty = lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    return float(np.sum(losses) / m + penalty)
    ### END SOLUTION


def logistic_gradient(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, lambda_: float = 0.0
) -> np.ndarray:
    """Give the slope of logistic_cost along each entry of theta. With p as it is there:

        gradient[0] = (sum over i of (p[i] - y[i]) · X[i, 0]) / m
        gradient[j] = (sum over i of (p[i] - y[i]) · X[i, j]) / m + lambda_ / m · theta[j]

    The second line is for j from 1 up: the penalty spares the bias. The arguments are as for
    logistic_cost, and may hold integers. Leave them unchanged. Return floats of shape (n,).

    >>> X, y = np.array([[1, 0], [1, 2]]), np.array([0, 1])
    >>> logistic_gradient(X, y, np.array([1.0, 0.5]), 4.0).round(3)
    array([0.306, 0.881])
    """
    ### BEGIN SOLUTION
    m = len(y)
    gradient = X.T @ (sigmoid(X @ theta) - y) / m
    gradient[1:] += lambda_ / m * theta[1:]
    return np.asarray(gradient)
    ### END SOLUTION


def minimize(
    cost: Callable[[np.ndarray], float],
    gradient: Callable[[np.ndarray], np.ndarray],
    theta: np.ndarray,
    alpha: float,
    num_iters: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Run gradient descent on any cost. cost and gradient are functions of theta alone.

    cost(theta) gives a number, and gradient(theta) an array in the shape of theta. Start from the
    theta given, and take exactly num_iters steps (1 or more), even if the cost rises or settles:

        new theta = theta - alpha · gradient(theta)

    theta is (n,), 1-D, and may hold integers. Leave it unchanged. Return (theta, J_history): the
    last theta, as floats of shape (n,), and the cost after each step, of shape (num_iters,).

    >>> minimize(lambda t: t[0] ** 2, lambda t: 2 * t, np.array([8]), 0.25, 3)
    (array([1.]), array([16.,  4.,  1.]))
    """
    ### BEGIN SOLUTION
    J_history = np.zeros(num_iters)
    for step in range(num_iters):
        theta = theta - alpha * gradient(theta)
        J_history[step] = cost(theta)
    return theta, J_history
    ### END SOLUTION


def split(
    X: np.ndarray, y: np.ndarray, fraction: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Deal the examples at random into a training set and a validation set.

    fraction is the share for validation. That set gets fraction · m rows, rounded to the nearest
    whole number (it is never halfway), and the training set gets the rest. Neither is ever empty.
    Every row goes into just one set, with its own label, and any row may land in either.

    rng is a NumPy random generator. Draw from it and from nothing else, so that the same seed
    gives the same split and other seeds give others. Any such split passes, in any order of rows.

    X is (m, n) and y is (m,), 1-D, of any numbers. Leave them unchanged. Return the four arrays
    (X_train, y_train, X_val, y_val), in that order. Each X is 2-D and each y is 1-D.

    >>> parts = split(np.ones((7, 2)), np.ones(7), 0.4, np.random.default_rng(0))
    >>> [part.shape for part in parts]
    [(4, 2), (4,), (3, 2), (3,)]
    """
    ### BEGIN SOLUTION
    order = rng.permutation(len(y))
    held_back = round(fraction * len(y))
    val, train = order[:held_back], order[held_back:]
    return X[train], y[train], X[val], y[val]
    ### END SOLUTION


class Classifier:
    """Logistic regression in one object: fit it to examples, then ask it about new rows.

    In every method X is (m, n), with NO bias column: the method adds that itself, and does not
    scale the features. X may have one column, and new rows may come one at a time, as (1, n).
    y is (m,), 1-D, of labels. Both may hold integers. Leave them unchanged.

    >>> model = Classifier(lambda_=1.0).fit(np.array([[-2], [-1], [3]]), np.array([0, 0, 1]))
    >>> model.predict(np.array([[-1], [4]]))
    array([0, 1])
    """

    def __init__(self, lambda_: float = 0.0, alpha: float = 0.5, num_iters: int = 500) -> None:
        """Keep the settings for fit. This method is written for you."""
        self.lambda_ = lambda_
        self.alpha = alpha
        self.num_iters = num_iters

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Classifier":
        """Find the theta with the lowest logistic_cost under self.lambda_, and return self.

        Keep it in self.theta, of shape (n + 1,), with the bias first. Each call starts afresh.
        Descend from zeros, for self.num_iters steps at the learning rate self.alpha. The graders
        choose those two so that this converges, and pass any theta within 0.001 of the best one
        in every entry, however it was found.
        """
        ### BEGIN SOLUTION
        X = add_bias(X)
        self.theta, _ = minimize(
            lambda theta: logistic_cost(X, y, theta, self.lambda_),
            lambda theta: logistic_gradient(X, y, theta, self.lambda_),
            np.zeros(X.shape[1]),
            self.alpha,
            self.num_iters,
        )
        return self
        ### END SOLUTION

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Return each row's probability of the label 1, as floats of shape (m,).

        Work from self.theta as it is now: the graders may set it by hand after a fit.
        """
        ### BEGIN SOLUTION
        return np.asarray(sigmoid(add_bias(X) @ self.theta))
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return each row's label: 1 where predict_proba gives 0.5 or more, and 0 elsewhere.

        The shape is (m,), and the labels are integers, not floats or True and False.
        """
        ### BEGIN SOLUTION
        return (self.predict_proba(X) >= 0.5).astype(int)
        ### END SOLUTION


# Which lambda_ suits the rings best: 0, 0.01, 0.1, 1 or 10? Run an experiment to find out.
# Take the four arrays from rings(), and pass each X through curve_features, with no scaling.
# For each lambda_, fit Classifier(lambda_, alpha=2.0, num_iters=1000) to the training set. Then
# measure logistic_cost on the validation set, with no penalty. The lowest cost wins.
# Type the winning number here. Keep the experiment elsewhere, so that this file loads quickly.
### BEGIN SOLUTION
best_lambda = 0.1
### END SOLUTION

# In two or three sentences: with lambda_ = 0, why does the model do so much better on the training
# set of the rings than on the validation set, and how does the penalty help? Staff mark this.
### BEGIN SOLUTION
why_overfit = (
    "With 28 parameters and only 30 rows, the boundary can bend around the chance position of each"
    " training point, and those accidents do not repeat in new points. Sharp bends and confident"
    " answers need large weights, so the penalty keeps the boundary smooth and the model modest."
)
### END SOLUTION


if __name__ == "__main__":
    import sys

    from stories.logistic_regression import tell

    tell(sys.modules[__name__])
