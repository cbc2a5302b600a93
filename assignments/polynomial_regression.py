"""Polynomial regression: engineer your features. The lesson is in polynomial_regression.md.

Check your work:  pytest assignments -k polynomial_regression
See it run:       python assignments/polynomial_regression.py

Write these yourself: model libraries such as scikit-learn and statsmodels earn no marks here.

Throughout, m is the number of examples (rows) and n the number of columns.
"""

import numpy as np
from linear_regression import (
    add_bias,
    compute_cost,
    feature_norm,
    gradient_descent,
    normal_eqn,
    predict,
)


def add_interaction(X: np.ndarray, i: int, j: int) -> np.ndarray:
    """Add a last column that is column i times column j, as frontage times depth gives area.

        result[row, n] = X[row, i] · X[row, j]

    X is (m, n), and may have just one row or one column. It may hold integers. Leave it
    unchanged. i and j count from 0, and may be equal. Return a new array of shape (m, n + 1).

    >>> add_interaction(np.array([[2.0, 3.0], [4.0, 5.0]]), 0, 1)
    array([[ 2.,  3.,  6.],
           [ 4.,  5., 20.]])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    """Turn one feature into its powers, from 1 up to degree, with no bias column.

        row i = x[i], x[i]², ..., x[i] to the power of degree

    x is (m,), 1-D, with one value or more, and degree is at least 1. x may hold integers whose
    powers are too large for a 64-bit integer, so work in floats from the start. Leave x
    unchanged. Return floats of shape (m, degree).

    >>> polynomial_features(np.array([2, 3]), 3)
    array([[ 2.,  4.,  8.],
           [ 3.,  9., 27.]])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def sqrt_features(x: np.ndarray) -> np.ndarray:
    """Give a feature and its square root, for a curve that keeps rising but flattens.

        row i = x[i], √x[i]

    x is (m,), 1-D, with one value or more and none below 0. It may hold integers. Leave it
    unchanged. Return floats of shape (m, 2).

    >>> sqrt_features(np.array([0, 4, 9]))
    array([[0., 0.],
           [4., 2.],
           [9., 3.]])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def fit_polynomial(
    x: np.ndarray, y: np.ndarray, degree: int, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit a polynomial by gradient descent, with the functions you already have.

    Make the powers 1 to degree of x, z-score each of them (population standard deviation), and
    add the bias column. Then take exactly num_iters steps with the learning rate alpha, from a
    theta of zeros.

    x and y are (m,), 1-D, and may hold integers. Leave them unchanged. Return (theta, mu, sigma).
    theta is (degree + 1,), with the bias first. mu and sigma are (degree,): the mean and
    deviation of each raw power.

    >>> fit_polynomial(np.array([1, 3]), np.array([0, 8]), 1, 0.5, 2)
    (array([3., 3.]), array([2.]), array([1.]))
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def predict_polynomial(
    x: np.ndarray, theta: np.ndarray, mu: np.ndarray, sigma: np.ndarray
) -> np.ndarray:
    """Predict y at new x, from the theta, mu and sigma that fit_polynomial returned.

    Make the same powers as in training, and z-score them with the training mu and sigma:

        prediction = theta[0] + theta[1] · (x - mu[0]) / sigma[0]
                              + theta[2] · (x² - mu[1]) / sigma[1] + ...

    x is (m,), 1-D, with one value or more, and may hold integers. theta is (degree + 1,); mu and
    sigma are (degree,), for any degree from 1 up. Leave the inputs unchanged. Return floats of
    shape (m,).

    >>> theta, mu, sigma = np.array([10.0, 0.0, 1.0]), np.array([2.0, 5.0]), np.array([1.0, 4.0])
    >>> predict_polynomial(np.array([1, 5]), theta, mu, sigma)
    array([ 9., 15.])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def choose_degree(
    x_train: np.ndarray,
    y_train: np.ndarray,
    x_val: np.ndarray,
    y_val: np.ndarray,
    degrees: list[int],
) -> int:
    """Pick the degree that does best on examples that it was not fitted to.

    For each degree, fit a bias and the powers 1 to degree to the training examples, by exact
    least squares (the normal equation, not gradient descent). Then measure that fit's cost, the
    sum of the squared errors over 2m, on the validation examples.

    The four arrays are 1-D and may hold integers; the two sets can differ in size. degrees is a
    list of one or more integers from 1 up, in any order and perhaps with gaps. There are always
    enough training examples, and no two degrees tie. Leave the inputs unchanged. Return the
    degree itself with the lowest validation cost.

    >>> x_train, x_val = np.array([0, 1, 2, 3]), np.array([4, 5])
    >>> choose_degree(x_train, x_train**2, x_val, x_val**2, [1, 2])
    2
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


if __name__ == "__main__":
    import sys

    from stories.polynomial_regression import tell

    tell(sys.modules[__name__])
