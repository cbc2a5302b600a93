"""Right solutions to logistic_regression in other styles. Each must get full marks."""

import math
from typing import Any

import numpy as np
from linear_regression import add_bias
from logistic_regression import logistic_cost, logistic_gradient, minimize, sigmoid
from numpy.random import Generator

from autograder import alternative

Array = np.ndarray


@alternative("sigmoid")
def sigmoid_by_sign(z: Any) -> object:
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))


@alternative("sigmoid")
def sigmoid_by_masks(z: Any) -> object:
    z = np.asarray(z, dtype=float)
    result = np.empty_like(z)
    positive = z >= 0
    result[positive] = 1 / (1 + np.exp(-z[positive]))
    grown = np.exp(z[~positive])
    result[~positive] = grown / (1 + grown)
    return result


@alternative("sigmoid")
def sigmoid_in_a_loop(z: Any) -> object:
    values = []
    for score in np.ravel(z):
        if score >= 0:
            values.append(1 / (1 + math.exp(-score)))
        else:
            values.append(math.exp(score) / (1 + math.exp(score)))
    return np.array(values).reshape(np.shape(z))


@alternative("sigmoid")
def sigmoid_by_tanh(z: Any) -> object:
    return 0.5 * (1 + np.tanh(z / 2))


@alternative("sigmoid")
def sigmoid_by_logaddexp(z: Any) -> object:
    return np.exp(-np.logaddexp(0, -z))


@alternative("sigmoid")
def sigmoid_hushed_and_clipped(z: Any) -> object:
    with np.errstate(over="ignore"):
        return np.clip(1 / (1 + np.exp(-z)), 1e-7, 1 - 1e-7)


@alternative("logistic_cost")
def cost_in_loops(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    m, n = X.shape
    total = 0.0
    for i in range(m):
        score = 0.0
        for j in range(n):
            score += X[i, j] * theta[j]
        p = float(sigmoid(score))
        if y[i] == 1:
            total -= math.log(p)
        else:
            total -= math.log(1 - p)
    squares = 0.0
    for j in range(1, n):
        squares += theta[j] ** 2
    return total / m + lambda_ * squares / (2 * m)


@alternative("logistic_cost")
def cost_with_an_epsilon(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    m = X.shape[0]
    h = sigmoid(X.dot(theta))
    fit = -(y @ np.log(h + 1e-5) + (1 - y) @ np.log(1 - h + 1e-5))
    return (fit + lambda_ / 2 * (theta[1:] @ theta[1:])) / m


@alternative("logistic_cost")
def cost_of_clipped(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    p = np.clip(sigmoid(X @ theta), 1e-15, 1 - 1e-15)
    loss = -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    return loss + lambda_ * np.sum(np.square(theta[1:])) / (2 * len(y))


@alternative("logistic_cost")
def cost_by_logaddexp(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    z = X @ theta
    return np.mean(np.logaddexp(0, z) - y * z) + 0.5 * lambda_ / len(y) * sum(theta[1:] ** 2)


@alternative("logistic_gradient")
def gradient_in_loops(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    m, n = X.shape
    slopes = np.zeros(n)
    for i in range(m):
        error = sigmoid(np.dot(X[i], theta)) - y[i]
        for j in range(n):
            slopes[j] += error * X[i, j]
    slopes = slopes / m
    for j in range(1, n):
        slopes[j] += lambda_ / m * theta[j]
    return slopes


@alternative("logistic_gradient")
def gradient_with_bias_zeroed(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    weights = theta.astype(float)
    weights[0] = 0
    errors = sigmoid(X @ theta) - y
    return (errors @ X + lambda_ * weights) / len(y)


@alternative("logistic_gradient")
def gradient_by_column(X: Array, y: Array, theta: Array, lambda_: float = 0.0) -> object:
    errors = sigmoid(X @ theta) - y
    slopes = [np.mean(errors)]
    for j in range(1, len(theta)):
        slopes.append(np.mean(errors * X[:, j]) + lambda_ * theta[j] / len(y))
    return slopes


@alternative("minimize")
def descent_in_place(cost: Any, gradient: Any, theta: Any, alpha: float, num_iters: int) -> object:
    theta = np.array(theta, dtype=float)
    history = []
    for _ in range(num_iters):
        theta -= alpha * gradient(theta)
        history.append(cost(theta))
    return theta, np.array(history)


@alternative("minimize")
def descent_by_entry(cost: Any, gradient: Any, theta: Any, alpha: float, num_iters: int) -> object:
    current = theta.astype(float)
    history: list[float] = []
    while len(history) < num_iters:
        slopes = gradient(current)
        for j in range(len(current)):
            current[j] = current[j] - alpha * slopes[j]
        history.append(float(cost(current)))
    return current, history


@alternative("minimize")
def descent_as_a_path(cost: Any, gradient: Any, theta: Any, alpha: float, num_iters: int) -> object:
    path = [theta]
    for _ in range(num_iters):
        path.append(path[-1] - alpha * gradient(path[-1]))
    return path[-1], [cost(point) for point in path[1:]]


@alternative("split")
def split_by_mask(X: Array, y: Array, fraction: float, rng: Generator) -> object:
    is_held = np.zeros(len(X), dtype=bool)
    is_held[rng.choice(len(X), int(fraction * len(X) + 0.5), replace=False)] = True
    return X[~is_held], y[~is_held], X[is_held], y[is_held]


@alternative("split")
def split_a_shuffled_table(X: Array, y: Array, fraction: float, rng: Generator) -> object:
    table = np.column_stack([X, y])
    rng.shuffle(table)
    cut = len(table) - int(np.rint(fraction * len(table)))
    return table[:cut, :-1], table[:cut, -1], table[cut:, :-1], table[cut:, -1]


@alternative("split")
def split_in_a_loop(X: Array, y: Array, fraction: float, rng: Generator) -> object:
    train, val = list(range(len(y))), []
    for _ in range(round(len(y) * fraction)):
        val.append(train.pop(rng.integers(len(train))))
    return [[X[i] for i in train], [y[i] for i in train], [X[i] for i in val], [y[i] for i in val]]


@alternative("Classifier")
class WithItsOwnLoop:
    def __init__(self, lambda_: float = 0.0, alpha: float = 0.5, num_iters: int = 500) -> None:
        self.lambda_, self.alpha, self.num_iters = lambda_, alpha, num_iters

    def fit(self, X: Array, y: Array) -> object:
        design = np.hstack([np.ones((len(X), 1)), X])
        self.theta = np.zeros(design.shape[1])
        for _ in range(self.num_iters):
            self.theta -= self.alpha * logistic_gradient(design, y, self.theta, self.lambda_)
        return self

    def predict_proba(self, X: Array) -> object:
        return sigmoid(self.theta[0] + X @ self.theta[1:])

    def predict(self, X: Array) -> object:
        return np.where(self.theta[0] + X @ self.theta[1:] >= 0, 1, 0)


@alternative("Classifier")
class RowByRow:
    def __init__(self, lambda_: float = 0.0, alpha: float = 0.5, num_iters: int = 500) -> None:
        self.lambda_, self.alpha, self.num_iters = lambda_, alpha, num_iters

    def fit(self, X: Array, y: Array) -> object:
        design = add_bias(X)

        def cost(theta: Array) -> float:
            return logistic_cost(design, y, theta, self.lambda_)

        def gradient(theta: Array) -> Array:
            return logistic_gradient(design, y, theta, self.lambda_)

        start = np.zeros(X.shape[1] + 1)
        self.theta, self.history = minimize(cost, gradient, start, self.alpha, self.num_iters)
        return self

    def predict_proba(self, X: Array) -> list[Any]:
        return [sigmoid(np.dot(row, self.theta)) for row in add_bias(X)]

    def predict(self, X: Array) -> object:
        return [1 if p >= 0.5 else 0 for p in self.predict_proba(X)]


@alternative("Classifier")
class ByNewtonsMethod:
    def __init__(self, lambda_: float = 0.0, alpha: float = 0.5, num_iters: int = 500) -> None:
        self.lambda_ = lambda_

    def fit(self, X: Array, y: Array) -> object:
        X = add_bias(X)
        m, n = X.shape
        self.theta = np.zeros(n)
        for _ in range(10):
            p = sigmoid(X @ self.theta)
            curvature = (X.T * p * (1 - p) @ X + np.diag([0] + [self.lambda_] * (n - 1))) / m
            slopes = logistic_gradient(X, y, self.theta, self.lambda_)
            self.theta = self.theta - np.linalg.solve(curvature, slopes)
        return self

    def predict_proba(self, X: Array) -> Any:
        return sigmoid(np.insert(X, 0, 1, axis=1) @ self.theta)

    def predict(self, X: Array) -> object:
        return 1 * (self.predict_proba(X) >= 0.5)
