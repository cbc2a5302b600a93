"""Right solutions to polynomial_regression in other styles. Each must get full marks."""

import numpy as np
import pandas as pd
from linear_regression import add_bias, compute_cost, feature_norm, normal_eqn, predict
from polynomial_regression import polynomial_features

from autograder import alternative

Array = np.ndarray


@alternative("add_interaction")
def interaction_by_hstack(X: Array, i: int, j: int) -> object:
    return np.hstack([X, X[:, [i]] * X[:, [j]]])


@alternative("add_interaction")
def interaction_as_lists(X: Array, i: int, j: int) -> object:
    return [[*row, row[i] * row[j]] for row in X]


@alternative("add_interaction")
def interaction_with_pandas(X: Array, i: int, j: int) -> object:
    table = pd.DataFrame(X)
    return table.assign(product=table[i] * table[j])


@alternative("polynomial_features")
def powers_by_vander(x: Array, degree: int) -> object:
    return np.vander(x.astype(float), degree + 1, increasing=True)[:, 1:]


@alternative("polynomial_features")
def powers_by_filling(x: Array, degree: int) -> object:
    X = np.zeros((len(x), degree))
    for i, value in enumerate(x):
        for power in range(1, degree + 1):
            X[i, power - 1] = float(value) ** power
    return X


@alternative("polynomial_features")
def powers_by_running_product(x: Array, degree: int) -> object:
    return np.cumprod(np.tile(x.reshape(-1, 1), degree), axis=1, dtype=float)


@alternative("sqrt_features")
def root_by_transposing(x: Array) -> object:
    return np.array([x, x**0.5]).T


@alternative("sqrt_features")
def root_with_pandas(x: Array) -> object:
    return pd.DataFrame({"x": x, "root": np.sqrt(x)})


@alternative("fit_polynomial")
def fit_with_own_loop(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    X = polynomial_features(x, degree)
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    Z = (X - mu) / sigma
    bias, weights = 0.0, np.zeros(degree)
    for _ in range(num_iters):
        errors = Z @ weights + bias - y
        bias, weights = bias - alpha * errors.mean(), weights - alpha * errors @ Z / len(y)
    return np.append(bias, weights), mu, sigma


@alternative("fit_polynomial")
def fit_with_columns(x: Array, y: Array, degree: int, alpha: float, num_iters: int) -> object:
    X_norm, mu, sigma = feature_norm(polynomial_features(x, degree))
    design, theta = np.asarray(add_bias(X_norm)), np.zeros((degree + 1, 1))
    for _ in range(num_iters):
        theta -= alpha / len(y) * design.T @ (design @ theta - y.reshape(-1, 1))
    return [theta, mu, sigma]


@alternative("predict_polynomial")
def prediction_term_by_term(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    total = np.full(len(x), theta[0])
    for k in range(len(mu)):
        total += theta[k + 1] * (x.astype(float) ** (k + 1) - mu[k]) / sigma[k]
    return total


@alternative("predict_polynomial")
def prediction_by_polyval(x: Array, theta: Array, mu: Array, sigma: Array) -> object:
    weights = theta[1:] / sigma
    return np.polyval([*weights[::-1], theta[0] - weights @ mu], x)


@alternative("choose_degree")
def degree_by_polyfit(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    errors = {d: np.polyval(np.polyfit(x_train, y_train, d), x_val) - y_val for d in degrees}
    return min(errors, key=lambda degree: float(np.linalg.norm(errors[degree])))


@alternative("choose_degree")
def degree_on_z_scores(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    best, lowest = None, np.inf
    for degree in degrees:
        X_norm, mu, sigma = feature_norm(polynomial_features(x_train, degree))
        theta = np.ravel(normal_eqn(add_bias(X_norm), y_train))
        predictions = predict(polynomial_features(x_val, degree), theta, mu, sigma)
        cost = np.mean((np.ravel(predictions) - y_val) ** 2)
        if cost < lowest:
            best, lowest = degree, cost
    return best


@alternative("choose_degree")
def degree_by_inv(
    x_train: Array, y_train: Array, x_val: Array, y_val: Array, degrees: list[int]
) -> object:
    costs = []
    for degree in degrees:
        X = add_bias(polynomial_features(x_train, degree))
        theta = np.linalg.inv(X.T @ X) @ X.T @ y_train
        costs.append(compute_cost(add_bias(polynomial_features(x_val, degree)), y_val, theta))
    return np.array(degrees)[np.argmin(costs)]
