"""Linear regression: price a Portland house. The lesson is in linear_regression.md.

Check your work:  pytest assignments -k linear_regression
See it run:       python assignments/linear_regression.py

Write these yourself: model libraries such as scikit-learn and statsmodels earn no marks here.

Throughout, m is the number of examples (rows) and n the number of columns.
"""

import numpy as np


def feature_norm(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Z-score each column, so that it has mean 0 and standard deviation 1.

        X_norm[i, j] = (X[i, j] - mu[j]) / sigma[j]

    mu[j] is the mean of column j. sigma[j] is its population standard deviation, the one that
    divides by m rather than m - 1.

    X is (m, n), for any n from 1 up, and has no constant column. It may hold integers. Leave it
    unchanged. Return (X_norm, mu, sigma): floats of shapes (m, n), (n,) and (n,).

    >>> X_norm, mu, sigma = feature_norm(np.array([[1, 10], [3, 50]]))
    >>> X_norm
    array([[-1., -1.],
           [ 1.,  1.]])
    >>> mu, sigma
    (array([ 2., 30.]), array([ 1., 20.]))
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def add_bias(X: np.ndarray) -> np.ndarray:
    """Put a column of ones in front of X, so that theta[0] acts as the intercept.

    X is (m, n), and may have just one row or one column. It may hold integers. Leave it
    unchanged. Return a new array of shape (m, n + 1).

    >>> add_bias(np.array([[2.0, 3.0], [4.0, 5.0]]))
    array([[1., 2., 3.],
           [1., 4., 5.]])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def compute_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Measure how badly theta fits: the sum of the squared errors, over 2m.

        error[i] = (the dot product of row i of X and theta) - y[i]
        J = (error[0]² + ... + error[m-1]²) / (2m)

    X is (m, n), for any m and n, and already has its bias column. y is (m,) and theta is (n,):
    both are 1-D. X and y may hold integers. Leave the inputs unchanged. Return one number.

    >>> X = np.array([[1.0, 1.0], [1.0, 2.0]])
    >>> print(compute_cost(X, np.array([2.0, 5.0]), np.array([0.0, 1.0])))  # Errors -1 and -3.
    2.5
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def compute_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Find the slope of the cost along each parameter.

        error[i] = (the dot product of row i of X and theta) - y[i]
        gradient[j] = (error[0] · X[0, j] + ... + error[m-1] · X[m-1, j]) / m

    X is (m, n), for any m and n, and already has its bias column. y is (m,) and theta is (n,):
    both are 1-D. X and y may hold integers. Leave the inputs unchanged. Return floats of
    shape (n,).

    >>> X = np.array([[1.0, 1.0], [1.0, 2.0]])
    >>> compute_gradient(X, np.array([2.0, 5.0]), np.array([0.0, 1.0]))
    array([-2. , -3.5])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def gradient_descent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Walk downhill from the given theta, for exactly num_iters steps (1 to over 1,000).

    Each step moves all the parameters at once, and then records the cost:

        new theta = theta - alpha · (the gradient at theta)
        J_history[step] = the cost at the new theta

    X is (m, n), for any m and n, and already has its bias column. y is (m,) and theta is (n,):
    both are 1-D. X and y may hold integers; theta holds floats, not always zeros. Leave the
    inputs unchanged, theta too. Return (theta, J_history), of shapes (n,) and (num_iters,).

    >>> X = np.array([[1.0, -1.0], [1.0, 1.0]])
    >>> theta, J_history = gradient_descent(X, np.array([0.0, 8.0]), np.zeros(2), 0.5, 2)
    >>> theta, J_history
    (array([3., 3.]), array([4., 1.]))
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def predict(X: np.ndarray, theta: np.ndarray, mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Predict y for new, raw rows, with a theta that was learned on z-scored data.

    Prepare the rows just as the training rows were prepared, with the training mu and sigma:

        z[i, j] = (X[i, j] - mu[j]) / sigma[j]
        prediction[i] = theta[0] + theta[1] · z[i, 0] + ... + theta[n] · z[i, n-1]

    X is (m, n), has no bias column, and may have just one row or one column. It may hold
    integers. theta is (n + 1,); mu and sigma are (n,). Leave the inputs unchanged. Return
    floats of shape (m,).

    >>> theta, mu, sigma = np.array([100.0, 10.0]), np.array([4.0]), np.array([2.0])
    >>> predict(np.array([[4], [7]]), theta, mu, sigma)
    array([100., 115.])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def normal_eqn(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the theta with the lowest cost in one go, by solving the normal equation.

        (XᵀX) theta = Xᵀy

    X is (m, n), with m >= n, and already has its bias column. XᵀX is always invertible. y is
    (m,), 1-D. Both may hold integers. Leave them unchanged. Return floats of shape (n,).

    >>> X = np.array([[1, 0], [1, 1], [1, 2]])
    >>> normal_eqn(X, np.array([1, 3, 5])).round(6)  # The line y = 1 + 2x.
    array([1., 2.])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


if __name__ == "__main__":
    import sys

    from stories.linear_regression import tell

    tell(sys.modules[__name__])
