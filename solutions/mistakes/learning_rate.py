"""Known mistakes in learning_rate. Each docstring is what the student is told."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from learning_rate import is_diverging, sweep_learning_rates
from linear_regression import gradient_descent
from matplotlib.figure import Figure

from autograder import mistake

Array = np.ndarray
Histories = dict[float, Array]


def _falls(J_history: Array) -> Array:
    return -np.diff(J_history)


def _settled(J_history: Array, epsilon: float) -> Array:
    return (_falls(J_history) >= 0) & (_falls(J_history) < epsilon)


def _first(hits: Array, start: int = 1, otherwise: int | None = None) -> int | None:
    return next((i for i, hit in enumerate(hits, start) if hit), otherwise)


def _overflows(J_history: Array) -> bool:
    return not np.isfinite(J_history).all()


def _run(X: Array, y: Array, alpha: float, num_iters: int) -> Array:
    return gradient_descent(X, y, np.zeros(X.shape[1]), alpha, num_iters)[1]


def _stable(X: Array, y: Array, alphas: list[float], num_iters: int) -> Histories:
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return {alpha: costs for alpha, costs in histories.items() if not is_diverging(costs)}


def _lowest(histories: Histories) -> float:
    return min(histories, key=lambda alpha: histories[alpha][-1])


def _curves(curves: Iterable[Any], labels: Iterable[object]) -> Figure:
    figure, panel = plt.subplots()
    for costs in curves:
        panel.plot(costs)
    panel.legend([str(label) for label in labels])
    panel.set(xlabel="step", ylabel="cost")
    return figure


@mistake("iterations_to_converge")
def index_one_too_small(J_history: Array, epsilon: float) -> object:
    """Your code returns the index of the earlier cost of the pair. It should return the index of
    the later one, which is one higher.
    """
    return _first(_settled(J_history, epsilon), start=0)


@mistake("iterations_to_converge")
def any_rise_counts(J_history: Array, epsilon: float) -> object:
    """Your code counts any rise in the cost as converged, because a negative fall is less than
    epsilon. It should also require the fall to be at least 0.
    """
    return _first(_falls(J_history) < epsilon)


@mistake("iterations_to_converge")
def small_rise_counts(J_history: Array, epsilon: float) -> object:
    """Your code counts a small rise in the cost as converged, as happens with an absolute value. It
    should count only a small fall, or no change.
    """
    return _first(np.abs(_falls(J_history)) < epsilon)


@mistake("iterations_to_converge")
def difference_backwards(J_history: Array, epsilon: float) -> object:
    """Your code takes the later cost minus the earlier, so even a large fall is below epsilon. It
    should take the earlier cost minus the later.
    """
    return _first(np.diff(J_history) < epsilon)


@mistake("iterations_to_converge")
def cost_compared_with_epsilon(J_history: Array, epsilon: float) -> object:
    """Your code compares the cost itself with epsilon. It should compare the fall from one cost to
    the next with epsilon.
    """
    return _first(J_history < epsilon, start=0)


@mistake("iterations_to_converge")
def index_wraps_round(J_history: Array, epsilon: float) -> object:
    """Your code starts at index 0, where it compares the first cost with the last, because index -1
    means the last entry. It should start at index 1.
    """
    return _first(_settled(np.r_[J_history[-1], J_history], epsilon), start=0)


@mistake("iterations_to_converge", contract=True)
def minus_one_for_never(J_history: Array, epsilon: float) -> object:
    """Your code returns -1 when the cost never settles. It should return None in that case."""
    return _first(_settled(J_history, epsilon), otherwise=-1)


@mistake("iterations_to_converge")
def one_for_never(J_history: Array, epsilon: float) -> object:
    """Your code returns 1 when the cost never settles, as happens with argmax, which gives 0 when
    nothing is true. It should return None in that case.
    """
    return np.argmax(_settled(J_history, epsilon)) + 1


@mistake("is_diverging")
def overflow_ignored(J_history: Array) -> object:
    """Your code only asks whether the last cost is above the first, which can miss a run that has
    overflowed. It should also return True when the last cost is inf or nan.
    """
    return J_history[-1] > J_history[0]


@mistake("is_diverging")
def nan_missed(J_history: Array) -> object:
    """Your code catches a cost of inf but misses nan, which is never above or equal to anything. It
    should return True when the last cost is nan too.
    """
    return np.isinf(J_history).any() or J_history[-1] > J_history[0]


@mistake("is_diverging")
def only_overflow_counts(J_history: Array) -> object:
    """Your code returns True only when the cost has overflowed to inf or nan. It should also return
    True when the last cost is above the first.
    """
    return _overflows(J_history)


@mistake("is_diverging")
def any_rise_diverges(J_history: Array) -> object:
    """Your code returns True if the cost rises at any step. It should ignore rises on the way, and
    compare only the last cost with the first.
    """
    return _overflows(J_history) or (np.diff(J_history) > 0).any()


@mistake("is_diverging")
def every_step_must_rise(J_history: Array) -> object:
    """Your code calls a run of finite costs diverging only if the cost rises at every step. It
    should compare only the last cost with the first.
    """
    return _overflows(J_history) or (np.diff(J_history) > 0).all()


@mistake("is_diverging")
def last_two_compared(J_history: Array) -> object:
    """Your code compares the last cost with the one just before it. It should compare the last cost
    with the first.
    """
    return _overflows(J_history) or J_history[-1] > J_history[-2]


@mistake("is_diverging")
def answer_inverted(J_history: Array) -> object:
    """Your code returns False for a run that diverges, and True for one that does not. It should
    return True when the run diverges.
    """
    return not _overflows(J_history) and J_history[-1] <= J_history[0]


@mistake("sweep_learning_rates")
def theta_carried_over(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code starts each run from the theta that the previous run ended with. It should start
    every run from a new theta of zeros.
    """
    theta, histories = np.zeros(X.shape[1]), {}
    for alpha in alphas:
        theta, histories[alpha] = gradient_descent(X, y, theta, alpha, num_iters)
    return histories


@mistake("sweep_learning_rates")
def pair_for_history(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code stores both results of gradient_descent, theta and J_history, for each alpha. It
    should store only J_history.
    """
    return {a: gradient_descent(X, y, np.zeros(X.shape[1]), a, num_iters) for a in alphas}


@mistake("sweep_learning_rates")
def only_first_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code returns a dict with only the first alpha, as when return is inside the loop. The
    dict should have an entry for every alpha.
    """
    return {alphas[0]: _run(X, y, alphas[0], num_iters)}


@mistake("sweep_learning_rates")
def only_last_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code returns a dict with only the last alpha. It should make the dict once, before the
    loop, and add an entry on every pass.
    """
    return {alphas[-1]: _run(X, y, alphas[-1], num_iters)}


@mistake("sweep_learning_rates")
def last_history_for_every_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code gives every alpha the J_history of the last run, as when one array is filled again
    and again. Each alpha should have a separate array, from its own run.
    """
    return {alpha: _run(X, y, alphas[-1], num_iters) for alpha in alphas}


@mistake("sweep_learning_rates")
def diverging_rates_dropped(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code leaves out the alphas that diverge. The dict should hold every alpha, diverging or
    not.
    """
    histories = {alpha: _run(X, y, alpha, num_iters) for alpha in alphas}
    return {alpha: costs for alpha, costs in histories.items() if not is_diverging(costs)}


@mistake("sweep_learning_rates", contract=True)
def list_for_dict(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code returns the right histories in a list. It should return a dict that maps each alpha
    to its J_history.
    """
    return [_run(X, y, alpha, num_iters) for alpha in alphas]


@mistake("sweep_learning_rates", contract=True)
def keys_are_text(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code uses strings as the dict's keys. Each key should be the alpha, as a number."""
    return {str(alpha): _run(X, y, alpha, num_iters) for alpha in alphas}


@mistake("sweep_learning_rates", contract=True)
def keys_are_positions(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code uses the positions 0, 1, 2 and so on as the dict's keys. Each key should be the
    alpha itself.
    """
    return {i: _run(X, y, alpha, num_iters) for i, alpha in enumerate(alphas)}


@mistake("choose_learning_rate")
def diverging_kept_by_min(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code picks the lowest final cost among all the runs, so a diverging run can win. It
    should first set aside the runs that is_diverging reports.
    """
    return _lowest(sweep_learning_rates(X, y, alphas, num_iters))


@mistake("choose_learning_rate")
def diverging_kept_by_argmin(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code can pick a run whose final cost is nan, because argmin treats nan as the lowest
    value. It should first set aside the runs that is_diverging reports.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return alphas[np.argmin([costs[-1] for costs in histories.values()])]


@mistake("choose_learning_rate")
def slow_divergence_kept(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code avoids runs that overflow, but can still pick one whose last cost is above its
    first. It should set aside every run that is_diverging reports.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return alphas[np.nanargmin([costs[-1] for costs in histories.values()])]


@mistake("choose_learning_rate")
def nan_passes_the_filter(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code sets aside runs whose cost rose, but lets through one that ends in nan, because nan
    is never above anything. It should set aside both kinds, which is_diverging reports.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return _lowest({a: costs for a, costs in histories.items() if not costs[-1] > costs[0]})


@mistake("choose_learning_rate")
def largest_stable_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code picks the largest alpha that does not diverge. It should pick the one with the
    lowest final cost, as a large alpha can zigzag and be slow.
    """
    return max(_stable(X, y, alphas, num_iters))


@mistake("choose_learning_rate")
def last_stable_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code picks the last alpha in the list that does not diverge, as when the best cost so
    far is never updated. It should pick the one with the lowest final cost.
    """
    return list(_stable(X, y, alphas, num_iters))[-1]


@mistake("choose_learning_rate")
def position_in_filtered_list(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code finds the best run's position among the runs that do not diverge, and then uses
    that position in the full list of alphas. It should keep each alpha together with its own cost.
    """
    stable = _stable(X, y, alphas, num_iters)
    return alphas[list(stable).index(_lowest(stable))]


@mistake("choose_learning_rate")
def cost_for_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code returns the final cost of the best run. It should return that run's alpha."""
    return min(costs[-1] for costs in _stable(X, y, alphas, num_iters).values())


@mistake("choose_learning_rate", contract=True)
def rate_with_its_cost(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your code returns the best alpha together with its cost. It should return the alpha alone."""
    stable = _stable(X, y, alphas, num_iters)
    return _lowest(stable), stable[_lowest(stable)][-1]


@mistake("plot_cost_history")
def no_legend(histories: Histories) -> object:
    """Your code draws the curves with no legend. It should label each curve with its alpha, and add
    the legend after they are all drawn.
    """
    return _curves(histories.values(), [])


@mistake("plot_cost_history")
def labels_without_rates(histories: Histories) -> object:
    """Your code writes legend labels that lack the alphas, as when a string with braces has no f in
    front. Each label should show its curve's alpha.
    """
    return _curves(histories.values(), ["alpha = {alpha}"] * len(histories))


@mistake("plot_cost_history")
def only_last_curve(histories: Histories) -> object:
    """Your code returns a figure that shows only the last curve. It should make one figure before
    the loop, and draw every curve in it.
    """
    return _curves(list(histories.values())[-1:], list(histories)[-1:])


@mistake("plot_cost_history")
def labels_rounded(histories: Histories) -> object:
    """Your code rounds the alphas in the legend, so the smallest shows as 0.00. It should show each
    alpha in full.
    """
    return _curves(histories.values(), [f"{alpha:.2f}" for alpha in histories])


@mistake("plot_cost_history")
def natural_logarithms_drawn(histories: Histories) -> object:
    """Your code draws the logarithms of the costs. It should draw the costs themselves; for a log
    scale, set the scale of the axis.
    """
    return _curves(map(np.log, histories.values()), histories)


@mistake("plot_cost_history")
def cost_on_horizontal_axis(histories: Histories) -> object:
    """Your code puts the cost on the horizontal axis and the iteration on the vertical. The
    iteration should be horizontal, and plot takes the horizontal values first.
    """
    figure, panel = plt.subplots()
    for alpha, costs in histories.items():
        panel.plot(costs, range(len(costs)), label=str(alpha))
    panel.set(xlabel="step", ylabel="cost")
    panel.legend()
    return figure


@mistake("plot_cost_history")
def no_curves_in_figure(histories: Histories) -> object:
    """Your code returns an empty figure. It should draw the curves, and return the same figure that
    it drew them on.
    """
    return plt.figure()
