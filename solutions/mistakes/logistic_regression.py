"""Known mistakes in logistic_regression. Each docstring is what the student is told."""

from typing import Any

import numpy as np
from logistic_regression import sigmoid

from autograder import mistake

Array = np.ndarray


# In a synthetic submission a mistake takes its exercise's name, so it cannot call that exercise.
def _right_cost(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> Any:
    z = X @ theta
    return np.mean(np.logaddexp(0, z) - y * z) + lambda_ / (2 * len(y)) * np.sum(theta[1:] ** 2)


def _right_gradient(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> Any:
    return (X.T @ (sigmoid(X @ theta) - y) + lambda_ * np.append(0, theta[1:])) / len(y)


@mistake("sigmoid")
def overflows(z: Any) -> object:
    """Your values are right, but for a very negative z, e^(-z) is too large for a float and NumPy
    warns of an overflow. Keep what you give to np.exp within bounds.
    """
    return 1 / (1 + np.exp(-z))


@mistake("sigmoid")
def infinity_over_infinity(z: Any) -> object:
    """For a large z, e^z overflows to infinity, and infinity divided by infinity is nan. Keep what
    you give to np.exp within bounds.
    """
    return np.exp(z) / (1 + np.exp(z))


@mistake("sigmoid")
def curve_falls(z: Any) -> object:
    """Your curve falls where it should rise: it gives the probability of 0. A large score should
    give nearly 1, so look at the sign of the exponent.
    """
    return 1 / (1 + np.exp(np.clip(z, -500, 500)))


@mistake("logistic_cost")
def bias_penalised(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your penalty includes the bias, theta[0]. It should add up the squares from theta[1] on."""
    return _right_cost(X, y, theta) + lambda_ / (2 * len(y)) * np.sum(theta**2)


@mistake("logistic_cost")
def penalty_not_halved(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your penalty is twice what it should be. Divide lambda_ by 2m, not by m."""
    return _right_cost(X, y, theta, 2 * lambda_)


@mistake("logistic_cost")
def penalty_times_m(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your penalty is multiplied by m where it should be divided by it. Python reads a / 2 * m as
    (a / 2) * m, so 2m needs brackets.
    """
    return _right_cost(X, y, theta, lambda_ * len(y) ** 2)


@mistake("logistic_cost")
def losses_halved(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your code divides the losses by 2m, as for squared errors. Here they are divided by m, and
    only the penalty by 2m.
    """
    return _right_cost(X, y, theta, 2 * lambda_) / 2


@mistake("logistic_cost")
def penalty_left_out(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your cost is the average loss alone, whatever lambda_ is. Add the penalty to it."""
    return _right_cost(X, y, theta)


@mistake("logistic_gradient")
def bias_pulled(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your code adds the penalty's slope to gradient[0] too. The penalty spares the bias, so only
    the entries from 1 on get it.
    """
    return _right_gradient(X, y, theta) + lambda_ / len(y) * theta


@mistake("logistic_gradient")
def pull_halved(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """The penalty's part of your gradient is half what it should be. The slope of a square brings
    a 2 that cancels the 2 of 2m, so divide lambda_ by m.
    """
    return _right_gradient(X, y, theta, lambda_ / 2)


@mistake("logistic_gradient")
def scores_for_probabilities(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    """Your errors are the scores minus the labels, as in linear regression. Pass the scores through
    sigmoid first.
    """
    return (X.T @ (X @ theta - y) + lambda_ * np.append(0, theta[1:])) / len(y)


@mistake("minimize")
def cost_too_soon(cost: Any, gradient: Any, theta: Any, alpha: float, num_iters: int) -> object:
    """Your history holds the cost before each step. Move theta first, and then record its cost."""
    history = []
    for _ in range(num_iters):
        history.append(cost(theta))
        theta = theta - alpha * gradient(theta)
    return theta, history


@mistake("minimize")
def slope_found_once(cost: Any, gradient: Any, theta: Any, alpha: float, num_iters: int) -> object:
    """Every step of yours uses the gradient at the starting theta. Call gradient again in each
    step, on the theta that you have reached.
    """
    path = [theta - step * alpha * gradient(theta) for step in range(1, num_iters + 1)]
    return path[-1], [cost(point) for point in path]


@mistake("best_lambda")
def chosen_by_training_cost() -> object:
    """A lambda_ of 0 has the lowest cost on the training set, as it always will. Compare the costs
    on the validation set.
    """
    return 0
