"""Right solutions to learning_rate, in styles other than the reference's."""

import math
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from learning_rate import is_diverging, sweep_learning_rates
from linear_regression import gradient_descent

from autograder import alternative

Array = np.ndarray
Histories = dict[float, Array]


@alternative("iterations_to_converge")
def falls_by_diff(J_history: Array, epsilon: float) -> object:
    falls = -np.diff(J_history)
    hits = np.flatnonzero((falls >= 0) & (falls < epsilon))
    return hits[0] + 1 if hits.size else None


@alternative("iterations_to_converge")
def falls_by_pairs(J_history: Array, epsilon: float) -> object:
    pairs = enumerate(pairwise(J_history), 1)
    return next((i for i, (before, after) in pairs if before - epsilon < after <= before), None)


@alternative("iterations_to_converge")
def falls_by_while_loop(J_history: Array, epsilon: float) -> object:
    i = 0
    while i + 1 < len(J_history):
        i += 1
        if J_history[i] <= J_history[i - 1] and abs(J_history[i] - J_history[i - 1]) < epsilon:
            return i
    return None


@alternative("is_diverging")
def any_cost_not_finite(J_history: Array) -> object:
    return np.any(~np.isfinite(J_history)) | (J_history[-1] > J_history[0])


@alternative("is_diverging")
def nan_and_inf_by_math(J_history: Array) -> object:
    first, *_, last = J_history.tolist()
    return math.isnan(last) or math.isinf(last) or last > first


@alternative("is_diverging")
def not_settling(J_history: Array) -> object:
    return not J_history[-1] <= J_history[0] < np.inf


@alternative("sweep_learning_rates")
def sweep_in_sorted_order(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    zeros = np.zeros(X.shape[1])
    return {a: list(gradient_descent(X, y, zeros, a, num_iters)[1]) for a in np.sort(alphas)}


@alternative("sweep_learning_rates")
def sweep_with_own_descent(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    histories = {}
    for alpha in alphas:
        print("Trying", alpha)
        theta, costs = np.zeros(X.shape[1]), []
        for _ in range(num_iters):
            theta -= alpha * X.T @ (X @ theta - y) / len(y)
            costs.append(np.mean((X @ theta - y) ** 2) / 2)
        histories[alpha] = costs
    return histories


@alternative("sweep_learning_rates")
def sweep_all_rates_at_once(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    thetas, costs = np.zeros((X.shape[1], len(alphas))), np.zeros((num_iters, len(alphas)))
    for step in range(num_iters):
        thetas -= X.T @ (X @ thetas - y[:, None]) * np.array(alphas) / len(y)
        costs[step] = np.mean((X @ thetas - y[:, None]) ** 2, axis=0) / 2
    return {alpha: costs[:, [j]] for j, alpha in enumerate(alphas)}


@alternative("choose_learning_rate")
def best_so_far(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    best, lowest = None, math.inf
    for alpha in alphas:
        _, costs = gradient_descent(X, y, np.zeros(X.shape[1]), alpha, num_iters)
        if not is_diverging(costs) and costs[-1] < lowest:
            best, lowest = alpha, costs[-1]
    return best


@alternative("choose_learning_rate")
def diverging_as_infinite(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    finals = [np.inf if is_diverging(histories[a]) else histories[a][-1] for a in alphas]
    return np.array(alphas)[np.argmin(finals)]


@alternative("choose_learning_rate")
def sorted_pairs(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    runs = sweep_learning_rates(X, y, alphas, num_iters).items()
    return sorted((costs[-1], alpha) for alpha, costs in runs if not is_diverging(costs))[0][1]


@alternative("plot_cost_history")
def semilogy_from_one(histories: Histories) -> object:
    for alpha in sorted(histories):
        plt.semilogy(np.arange(len(histories[alpha])) + 1, histories[alpha], "o-")
    plt.legend([f"\N{GREEK SMALL LETTER ALPHA} = {alpha:.0e}" for alpha in sorted(histories)])
    plt.xlabel("Epoch")
    plt.ylabel(r"$J(\theta)$")
    plt.tight_layout()
    return plt.gcf()


@alternative("plot_cost_history")
def curves_in_pandas(histories: Histories) -> object:
    return pd.DataFrame(histories).plot(xlabel="Step", ylabel="Loss", logy=True)


@alternative("plot_cost_history")
def figure_level_labels(histories: Histories) -> object:
    figure, panel = plt.subplots()
    panel.axhline(min(map(min, histories.values())), linestyle=":", label="lowest cost")
    for i, (alpha, costs) in enumerate(histories.items(), 1):
        panel.plot(costs, label=rf"$\alpha_{i}$ = {alpha:.3f}")
        panel.plot(len(costs) - 1, costs[-1], "k.")
    figure.legend()
    figure.supxlabel("iterations")
    figure.supylabel("cost after each iteration")
    return figure


@alternative("plot_cost_history")
def linear_and_log_panels(histories: Histories) -> object:
    figure, (linear, log) = plt.subplots(1, 2)
    for alpha, costs in histories.items():
        linear.plot(costs)
        log.loglog(range(1, len(costs) + 1), costs, label=f"lr={alpha:g} (ends at {costs[-1]:.1f})")
    linear.set(xlabel="iteration", ylabel="cost")
    log.legend()
    return figure, (linear, log)
