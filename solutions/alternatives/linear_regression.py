"""Right solutions to linear_regression in other styles. Each must get full marks."""

import numpy as np
import pandas as pd
from linear_regression import add_bias, compute_cost, compute_gradient

from autograder import alternative

Array = np.ndarray


@alternative("feature_norm")
def norm_by_column_loop(X: Array) -> object:
    X_norm = np.zeros(X.shape)
    mu, sigma = [], []
    for j in range(X.shape[1]):
        mu.append(sum(X[:, j]) / len(X))
        sigma.append((sum((value - mu[j]) ** 2 for value in X[:, j]) / len(X)) ** 0.5)
        X_norm[:, j] = (X[:, j] - mu[j]) / sigma[j]
    return X_norm, mu, sigma


@alternative("feature_norm")
def norm_with_row_statistics(X: Array) -> object:
    mu = np.mean(X, axis=0, keepdims=True)
    sigma = np.std(X, axis=0, keepdims=True)
    return [(X - mu) / sigma, mu, sigma]


@alternative("feature_norm")
def norm_with_pandas(X: Array) -> object:
    table = pd.DataFrame(X)
    mu, sigma = table.mean(), table.std(ddof=0)
    return (table - mu) / sigma, mu, sigma


@alternative("feature_norm")
def norm_guarding_zero(X: Array) -> object:
    mu, sigma = X.mean(axis=0), np.sqrt(X.var(axis=0))
    return (X - mu) / (sigma + 1e-12), mu, sigma


@alternative("add_bias")
def bias_by_insert(X: Array) -> object:
    return np.insert(X, 0, 1, axis=1)


@alternative("add_bias")
def bias_by_filling(X: Array) -> object:
    design = np.ones((X.shape[0], X.shape[1] + 1))
    design[:, 1:] = X
    return design


@alternative("add_bias")
def bias_as_lists(X: Array) -> object:
    return [[1, *row] for row in X]


@alternative("compute_cost")
def cost_by_loop(X: Array, y: Array, theta: Array) -> object:
    total = 0.0
    for row, target in zip(X, y, strict=True):
        total += (np.dot(row, theta) - target) ** 2
    return total / (2 * len(y))


@alternative("compute_cost")
def cost_as_one_by_one(X: Array, y: Array, theta: Array) -> object:
    errors = X @ theta.reshape(-1, 1) - y.reshape(-1, 1)
    return errors.T @ errors / (2 * len(X))


@alternative("compute_cost")
def cost_with_matrix(X: Array, y: Array, theta: Array) -> object:
    errors = np.matrix(X) * np.matrix(theta).T - np.matrix(y).T
    return np.sum(np.power(errors, 2)) / (2 * len(X))


@alternative("compute_cost")
def cost_with_separate_intercept(X: Array, y: Array, theta: Array) -> object:
    return 0.5 * np.mean(np.square(y - theta[0] - X[:, 1:] @ theta[1:]))


@alternative("compute_gradient")
def gradient_by_loops(X: Array, y: Array, theta: Array) -> object:
    m, n = X.shape
    gradient = np.zeros(n)
    for i in range(m):
        error = np.dot(X[i], theta) - y[i]
        for j in range(n):
            gradient[j] += error * X[i, j] / m
    return gradient


@alternative("compute_gradient")
def gradient_through_columns(X: Array, y: Array, theta: Array) -> object:
    return X.T.dot(X.dot(theta.reshape(-1, 1)) - y.reshape(-1, 1)).ravel() / y.size


@alternative("compute_gradient")
def gradient_as_series(X: Array, y: Array, theta: Array) -> object:
    return pd.DataFrame(X).mul(X @ theta - y, axis=0).mean()


@alternative("gradient_descent")
def descent_with_prints(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    theta, history = theta.copy(), []
    for step in range(num_iters):
        theta -= alpha * np.ravel(compute_gradient(X, y, theta))
        history.append(compute_cost(X, y, theta))
        print(f"step {step}: cost {history[-1]}")
    return theta, history


@alternative("gradient_descent")
def descent_by_parameter_loop(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int
) -> object:
    history = np.zeros(num_iters)
    for step in range(num_iters):
        updated = np.zeros(len(theta))
        for j in range(len(theta)):
            updated[j] = theta[j] - alpha * np.mean((X @ theta - y) * X[:, j])
        theta = updated
        history[step] = np.mean((X @ theta - y) ** 2) / 2
    return theta, tuple(history)


@alternative("gradient_descent")
def descent_with_columns(X: Array, y: Array, theta: Array, alpha: float, num_iters: int) -> object:
    weights, targets = theta.reshape(-1, 1), y.reshape(-1, 1)
    history = []
    for _ in range(num_iters):
        weights = weights - alpha / len(X) * X.T @ (X @ weights - targets)
        errors = X @ weights - targets
        history.append(errors.T @ errors / (2 * len(X)))
    return weights, history


@alternative("predict")
def predict_with_separate_intercept(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    return theta[0] + np.dot((X - mu) / sigma, theta[1:])


@alternative("predict")
def predict_row_by_row(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    return [float(np.append(1, (row - mu) / sigma) @ theta) for row in X]


@alternative("predict")
def predict_with_raw_weights(X: Array, theta: Array, mu: Array, sigma: Array) -> object:
    weights = theta[1:] / sigma
    return add_bias(X) @ np.append(theta[0] - mu @ weights, weights).reshape(-1, 1)


@alternative("normal_eqn")
def equation_by_inv(X: Array, y: Array) -> object:
    return np.linalg.inv(X.T @ X) @ X.T @ y


@alternative("normal_eqn")
def equation_by_pinv(X: Array, y: Array) -> object:
    return np.linalg.pinv(X.T.dot(X)).dot(X.T).dot(y)


@alternative("normal_eqn")
def equation_by_lstsq(X: Array, y: Array) -> object:
    return np.linalg.lstsq(X, y, rcond=None)[0]


@alternative("normal_eqn")
def equation_with_matrix(X: Array, y: Array) -> object:
    design = np.matrix(X)
    return (design.T * design).I * design.T * np.matrix(y).T
