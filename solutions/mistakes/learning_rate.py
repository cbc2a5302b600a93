"""Known mistakes in learning_rate. Each docstring is what the student is told."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from learning_rate import is_diverging, sweep_learning_rates
from linear_regression import add_bias, compute_cost, gradient_descent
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


def _curves(
    curves: Iterable[Any], labels: Iterable[object], x_label: str = "step", y_label: str = "cost"
) -> Figure:
    figure, panel = plt.subplots()
    for costs in curves:
        panel.plot(costs)
    panel.legend([str(label) for label in labels])
    panel.set(xlabel=x_label, ylabel=y_label)
    return figure


@mistake("iterations_to_converge")
def index_one_too_small(J_history: Array, epsilon: float) -> object:
    """Your index is one too small: it is that of the earlier cost of the pair. Return the later
    one's.
    """
    return _first(_settled(J_history, epsilon), start=0)


@mistake("iterations_to_converge")
def index_one_too_large(J_history: Array, epsilon: float) -> object:
    """Your index is one too large. Return the index of the later cost of the pair,
    counting from 0.
    """
    return _first(_settled(J_history, epsilon), start=2)


@mistake("iterations_to_converge")
def any_rise_counts(J_history: Array, epsilon: float) -> object:
    """You count any rise as converged, since a negative fall is less than epsilon. The fall must
    also be at least 0.
    """
    return _first(_falls(J_history) < epsilon)


@mistake("iterations_to_converge")
def small_rise_counts(J_history: Array, epsilon: float) -> object:
    """You count a small rise as converged, as an absolute value would. Only a fall, or no change,
    counts.
    """
    return _first(np.abs(_falls(J_history)) < epsilon)


@mistake("iterations_to_converge")
def any_rise_counts_and_index_early(J_history: Array, epsilon: float) -> object:
    """You count any rise as converged, and return the earlier index of the pair. The fall must be
    at least 0, and the index is the later one.
    """
    return _first(_falls(J_history) < epsilon, start=0)


@mistake("iterations_to_converge")
def small_rise_counts_and_index_early(J_history: Array, epsilon: float) -> object:
    """You count a small rise as converged, and return the earlier index of the pair. The fall must
    be at least 0, and the index is the later one.
    """
    return _first(np.abs(_falls(J_history)) < epsilon, start=0)


@mistake("iterations_to_converge")
def holding_still_ignored(J_history: Array, epsilon: float) -> object:
    """You pass over a cost that holds still. A fall of exactly 0 counts too."""
    return _first(_settled(J_history, epsilon) & (_falls(J_history) > 0))


@mistake("iterations_to_converge")
def fall_of_epsilon_counts(J_history: Array, epsilon: float) -> object:
    """You accept a fall of exactly epsilon. It has to be less than epsilon."""
    return _first((_falls(J_history) >= 0) & (_falls(J_history) <= epsilon))


@mistake("iterations_to_converge")
def difference_backwards(J_history: Array, epsilon: float) -> object:
    """You subtract the earlier cost from the later, so any fall, however large, is below epsilon. A
    fall is the earlier cost minus the later.
    """
    return _first(np.diff(J_history) < epsilon)


@mistake("iterations_to_converge")
def small_rise_sought(J_history: Array, epsilon: float) -> object:
    """You find the first small rise, not the first small fall. A fall is the earlier cost minus the
    later.
    """
    return _first(_settled(-J_history, epsilon))


@mistake("iterations_to_converge")
def cost_compared_with_epsilon(J_history: Array, epsilon: float) -> object:
    """You compare the cost itself with epsilon. It is the fall from one cost to the next that has
    to be small.
    """
    return _first(J_history < epsilon, start=0)


@mistake("iterations_to_converge")
def relative_fall(J_history: Array, epsilon: float) -> object:
    """You compare the fall as a fraction of the cost with epsilon. Use the plain difference."""
    fractions = _falls(J_history) / J_history[:-1]
    return _first((fractions >= 0) & (fractions < epsilon))


@mistake("iterations_to_converge")
def epsilon_ignored(J_history: Array, epsilon: float) -> object:
    """You compare with a small fixed number. Use the epsilon you are given."""
    return _first(_settled(J_history, 0.001))


@mistake("iterations_to_converge")
def last_small_fall(J_history: Array, epsilon: float) -> object:
    """You return the last index with a small fall. Stop at the first."""
    hits = np.flatnonzero(_settled(J_history, epsilon))
    return hits[-1] + 1 if len(hits) else None


@mistake("iterations_to_converge")
def only_first_pair(J_history: Array, epsilon: float) -> object:
    """You give up after the first pair of costs. Return None only once the loop has finished."""
    return _first(_settled(J_history, epsilon)[:1])


@mistake("iterations_to_converge")
def first_pair_skipped(J_history: Array, epsilon: float) -> object:
    """You never compare the first two costs. The earliest possible answer is 1."""
    return _first(_settled(J_history, epsilon)[1:], start=2)


@mistake("iterations_to_converge")
def last_pair_skipped(J_history: Array, epsilon: float) -> object:
    """You never compare the last two costs. Check where your loop ends."""
    return _first(_settled(J_history, epsilon)[:-1])


@mistake("iterations_to_converge")
def index_wraps_round(J_history: Array, epsilon: float) -> object:
    """At index 0 you compare the first cost with the last, because index -1 wraps round. Start from
    1.
    """
    return _first(_settled(np.r_[J_history[-1], J_history], epsilon), start=0)


@mistake("iterations_to_converge", contract=True)
def minus_one_for_never(J_history: Array, epsilon: float) -> object:
    """Your indices are right, but you return -1 when the cost never settles. Return None."""
    return _first(_settled(J_history, epsilon), otherwise=-1)


@mistake("iterations_to_converge")
def zero_for_never(J_history: Array, epsilon: float) -> object:
    """Your indices are right, but you return 0 when the cost never settles. Return None."""
    return _first(_settled(J_history, epsilon), otherwise=0)


@mistake("iterations_to_converge")
def one_for_never(J_history: Array, epsilon: float) -> object:
    """You return 1 when the cost never settles, as argmax plus one does when nothing is true.
    Return None then.
    """
    return np.argmax(_settled(J_history, epsilon)) + 1


@mistake("iterations_to_converge")
def length_for_never(J_history: Array, epsilon: float) -> object:
    """You return the history's length when the cost never settles, which looks like a real answer.
    Return None.
    """
    return _first(_settled(J_history, epsilon), otherwise=len(J_history))


@mistake("iterations_to_converge")
def last_index_for_never(J_history: Array, epsilon: float) -> object:
    """You return the last index when the cost never settles, which looks like a real answer. Return
    None.
    """
    return _first(_settled(J_history, epsilon), otherwise=len(J_history) - 1)


@mistake("iterations_to_converge")
def cost_for_index(J_history: Array, epsilon: float) -> object:
    """You find the right place, but return the cost there. Return its index."""
    index = _first(_settled(J_history, epsilon))
    return None if index is None else J_history[index]


@mistake("is_diverging")
def overflow_ignored(J_history: Array) -> object:
    """You miss runs that have overflowed: a comparison with nan is always false, and inf is not
    above inf. Ask separately whether the cost is finite.
    """
    return J_history[-1] > J_history[0]


@mistake("is_diverging")
def nan_missed(J_history: Array) -> object:
    """You catch inf but miss nan, which is not above anything, nor even equal to itself. NumPy has
    one test that covers both.
    """
    return np.isinf(J_history).any() or J_history[-1] > J_history[0]


@mistake("is_diverging")
def infinity_missed(J_history: Array) -> object:
    """You catch nan, but miss a cost that is inf from the start. NumPy has one test that covers
    both.
    """
    return np.isnan(J_history).any() or J_history[-1] > J_history[0]


@mistake("is_diverging")
def only_overflow_counts(J_history: Array) -> object:
    """You report only runs that have overflowed. A finite cost that ends above the first is
    diverging too.
    """
    return _overflows(J_history)


@mistake("is_diverging")
def equal_cost_diverges(J_history: Array) -> object:
    """You call a run diverging when it ends exactly where it began. It has to end above that."""
    return _overflows(J_history) or J_history[-1] >= J_history[0]


@mistake("is_diverging")
def any_rise_diverges(J_history: Array) -> object:
    """You call a run diverging if the cost ever rises. Only the first and the last cost matter."""
    return _overflows(J_history) or (np.diff(J_history) > 0).any()


@mistake("is_diverging")
def any_rise_diverges_overflow_ignored(J_history: Array) -> object:
    """You call a run diverging if the cost ever rises, and never ask whether it is finite. Only the
    first and the last cost matter, and inf or nan always counts.
    """
    return (np.diff(J_history) > 0).any()


@mistake("is_diverging")
def every_step_must_rise(J_history: Array) -> object:
    """You call a run diverging only if the cost rises at every step. Only the first and the last
    cost matter.
    """
    return _overflows(J_history) or (np.diff(J_history) > 0).all()


@mistake("is_diverging")
def last_two_compared(J_history: Array) -> object:
    """You compare the last cost with the one before it. Compare it with the first."""
    return _overflows(J_history) or J_history[-1] > J_history[-2]


@mistake("is_diverging")
def last_two_compared_overflow_ignored(J_history: Array) -> object:
    """You compare the last cost with the one before it, and never ask whether it is finite. Compare
    it with the first, and count inf or nan too.
    """
    return J_history[-1] > J_history[-2]


@mistake("is_diverging")
def first_two_compared(J_history: Array) -> object:
    """You compare the second cost with the first. It is the last cost that matters."""
    return _overflows(J_history) or J_history[1] > J_history[0]


@mistake("is_diverging")
def peak_compared(J_history: Array) -> object:
    """You call a run diverging if the cost is ever above the first. It is where it ends that
    matters.
    """
    return _overflows(J_history) or J_history.max() > J_history[0]


@mistake("is_diverging")
def compared_with_lowest(J_history: Array) -> object:
    """You compare the last cost with the lowest. Compare it with the first."""
    return _overflows(J_history) or J_history[-1] > J_history.min()


@mistake("is_diverging")
def comparison_backwards(J_history: Array) -> object:
    """You call a run diverging when its cost ends below the first. It is the other way round."""
    return _overflows(J_history) or J_history[-1] < J_history[0]


@mistake("is_diverging")
def answer_inverted(J_history: Array) -> object:
    """Each of your answers is the opposite of the expected one. True means that the run
    diverges.
    """
    return not _overflows(J_history) and J_history[-1] <= J_history[0]


@mistake("sweep_learning_rates")
def theta_carried_over(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Only your first run is right: each later one starts where the last one ended. Start every run
    from fresh zeros.
    """
    theta, histories = np.zeros(X.shape[1]), {}
    for alpha in alphas:
        theta, histories[alpha] = gradient_descent(X, y, theta, alpha, num_iters)
    return histories


@mistake("sweep_learning_rates")
def started_from_ones(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your runs start from a theta of ones. Start from zeros."""
    return {a: gradient_descent(X, y, np.ones(X.shape[1]), a, num_iters)[1] for a in alphas}


@mistake("sweep_learning_rates")
def theta_sized_by_rows(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your theta has one entry per row of X. It needs one per column."""
    return {a: gradient_descent(X, y, np.zeros(len(X)), a, num_iters)[1] for a in alphas}


@mistake("sweep_learning_rates")
def theta_sized_for_housing(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your theta always has three entries, which suits only the housing data. Take its length from
    X.
    """
    return {a: gradient_descent(X, y, np.zeros(3), a, num_iters)[1] for a in alphas}


@mistake("sweep_learning_rates")
def theta_sized_for_a_line(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your theta always has two entries, which suits only one feature. Take its length from X."""
    return {a: gradient_descent(X, y, np.zeros(2), a, num_iters)[1] for a in alphas}


@mistake("sweep_learning_rates")
def theta_one_too_long(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your theta has one entry more than X has columns. The bias column is already among them."""
    theta = np.zeros(X.shape[1] + 1)
    return {a: gradient_descent(X, y, theta, a, num_iters)[1] for a in alphas}


@mistake("sweep_learning_rates")
def bias_added_again(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your costs are those of a design with two bias columns. X already has one."""
    return {alpha: _run(add_bias(X), y, alpha, num_iters) for alpha in alphas}


@mistake("sweep_learning_rates")
def theta_for_history(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You store each run's final theta. gradient_descent returns two things, and the history is the
    second.
    """
    return {a: gradient_descent(X, y, np.zeros(X.shape[1]), a, num_iters)[0] for a in alphas}


@mistake("sweep_learning_rates")
def pair_for_history(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You store both things that gradient_descent returns. Keep only the history."""
    return {a: gradient_descent(X, y, np.zeros(X.shape[1]), a, num_iters) for a in alphas}


@mistake("sweep_learning_rates")
def final_cost_for_history(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You store only each run's final cost. Keep its whole history."""
    return {alpha: _run(X, y, alpha, num_iters)[-1] for alpha in alphas}


@mistake("sweep_learning_rates", contract=True)
def list_for_dict(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your histories are right, but nothing says which rate each belongs to. Return a dict, with
    the alphas as keys.
    """
    return [_run(X, y, alpha, num_iters) for alpha in alphas]


@mistake("sweep_learning_rates", contract=True)
def keys_are_text(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your histories are right, but your keys are strings. Use each alpha itself, as a number."""
    return {str(alpha): _run(X, y, alpha, num_iters) for alpha in alphas}


@mistake("sweep_learning_rates", contract=True)
def keys_are_positions(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your histories are right, but your keys are 0, 1, 2 and so on. Use each alpha itself."""
    return {i: _run(X, y, alpha, num_iters) for i, alpha in enumerate(alphas)}


@mistake("sweep_learning_rates")
def only_first_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your dict holds only the first alpha. Is your return inside the loop?"""
    return {alphas[0]: _run(X, y, alphas[0], num_iters)}


@mistake("sweep_learning_rates")
def only_last_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Your dict holds only the last alpha. Make the dict before the loop, and add to it inside the
    loop.
    """
    return {alphas[-1]: _run(X, y, alphas[-1], num_iters)}


@mistake("sweep_learning_rates")
def first_rate_for_every_run(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Every one of your runs uses the first alpha. Pass each run its own."""
    return {alpha: _run(X, y, alphas[0], num_iters) for alpha in alphas}


@mistake("sweep_learning_rates")
def last_history_for_every_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Every alpha in your dict has the last run's history. If you fill one array again and again,
    all the keys share it.
    """
    return {alpha: _run(X, y, alphas[-1], num_iters) for alpha in alphas}


@mistake("sweep_learning_rates")
def fixed_rate_for_every_run(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Every one of your runs uses a rate of 0.01. Pass each run its own alpha."""
    return {alpha: _run(X, y, 0.01, num_iters) for alpha in alphas}


@mistake("sweep_learning_rates")
def diverging_rates_dropped(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You leave out the rates that diverge. A sweep reports them all; choosing comes later."""
    histories = {alpha: _run(X, y, alpha, num_iters) for alpha in alphas}
    return {alpha: costs for alpha, costs in histories.items() if not is_diverging(costs)}


@mistake("sweep_learning_rates")
def runs_a_step_short(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Each of your histories is one cost short. Run all num_iters steps."""
    return {alpha: _run(X, y, alpha, num_iters - 1) for alpha in alphas}


@mistake("sweep_learning_rates")
def runs_a_step_long(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Each of your histories has one cost too many at the end. Run exactly num_iters steps."""
    return {alpha: _run(X, y, alpha, num_iters + 1) for alpha in alphas}


@mistake("sweep_learning_rates")
def costs_before_updates(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Each of your histories is a step behind: it starts with the cost at zeros. Record the cost
    after each update.
    """
    start = compute_cost(X, y, np.zeros(X.shape[1]))
    return {alpha: np.r_[start, _run(X, y, alpha, num_iters - 1)] for alpha in alphas}


@mistake("sweep_learning_rates")
def starting_cost_included(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """Each of your histories has an extra cost in front, the one at zeros. Keep only the costs
    after each update.
    """
    start = compute_cost(X, y, np.zeros(X.shape[1]))
    return {alpha: np.r_[start, _run(X, y, alpha, num_iters)] for alpha in alphas}


@mistake("choose_learning_rate")
def diverging_kept_by_min(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You take the lowest final cost without setting the diverging runs aside, so a slowly
    diverging run, or a nan that comes first, can win. Ask is_diverging first.
    """
    return _lowest(sweep_learning_rates(X, y, alphas, num_iters))


@mistake("choose_learning_rate")
def diverging_kept_by_argmin(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You choose a run that overflowed: argmin takes nan for the lowest value. Set the diverging
    runs aside first.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return alphas[np.argmin([costs[-1] for costs in histories.values()])]


@mistake("choose_learning_rate")
def slow_divergence_kept(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You avoid runs that overflow, but choose one that ends lowest although its cost has risen.
    Set aside every run that is_diverging reports.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return alphas[np.nanargmin([costs[-1] for costs in histories.values()])]


@mistake("choose_learning_rate")
def nan_passes_the_filter(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You set aside runs whose cost rose, but one that overflowed to nan gets through and wins, as
    every comparison with nan is false. is_diverging catches both.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    return _lowest({a: costs for a, costs in histories.items() if not costs[-1] > costs[0]})


@mistake("choose_learning_rate")
def largest_stable_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You choose the largest rate that does not diverge. Close to the limit a run zigzags and is
    slow: compare the final costs.
    """
    return max(_stable(X, y, alphas, num_iters))


@mistake("choose_learning_rate")
def smallest_or_slowest_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You choose the smallest rate, which here ends with the highest cost of the stable runs.
    Compare the final costs, not the alphas, and take the lowest.
    """
    return min(_stable(X, y, alphas, num_iters))


@mistake("choose_learning_rate")
def first_stable_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You choose the first rate in the list that does not diverge. Compare all their final costs;
    is your return inside the loop?
    """
    return next(iter(_stable(X, y, alphas, num_iters)))


@mistake("choose_learning_rate")
def last_stable_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You choose the last rate in the list that does not diverge. If you keep a best cost so far,
    update it along with the best alpha.
    """
    return list(_stable(X, y, alphas, num_iters))[-1]


@mistake("choose_learning_rate")
def lowest_first_cost(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You choose the run with the lowest first cost. Compare the last costs."""
    stable = _stable(X, y, alphas, num_iters)
    return min(stable, key=lambda alpha: stable[alpha][0])


@mistake("choose_learning_rate")
def diverging_rate_chosen(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You always choose a rate that diverges. Check which way round your test is: those are the
    runs to set aside.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    diverging = {a: costs for a, costs in histories.items() if is_diverging(costs)}
    return _lowest(diverging) if diverging else None


@mistake("choose_learning_rate")
def position_in_filtered_list(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You find the best run's position among the stable runs, then look that position up among all
    the alphas. Keep each alpha with its cost.
    """
    stable = _stable(X, y, alphas, num_iters)
    return alphas[list(stable).index(_lowest(stable))]


@mistake("choose_learning_rate")
def stops_at_first_divergence(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You stop looking at the first rate that diverges. The alphas come in any order: skip it and
    go on.
    """
    stable = _stable(X, y, alphas, num_iters)
    early = alphas[: next((i for i, a in enumerate(alphas) if a not in stable), len(alphas))]
    return _lowest({alpha: stable[alpha] for alpha in early}) if early else None


@mistake("choose_learning_rate")
def cost_for_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You find the best run, but return its final cost. Return its alpha."""
    return min(costs[-1] for costs in _stable(X, y, alphas, num_iters).values())


@mistake("choose_learning_rate")
def position_for_rate(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You find the best run, but return its position in the list. Return the alpha itself."""
    return alphas.index(_lowest(_stable(X, y, alphas, num_iters)))


@mistake("choose_learning_rate", contract=True)
def rate_with_its_cost(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """You find the best alpha, but return its cost along with it. Return the alpha alone."""
    stable = _stable(X, y, alphas, num_iters)
    return _lowest(stable), stable[_lowest(stable)][-1]


@mistake("choose_learning_rate")
def best_cost_starts_too_low(X: Array, y: Array, alphas: list[float], num_iters: int) -> object:
    """When all the costs are very large you keep the first alpha. Your best cost so far starts at
    a big number, but costs can be bigger: start it at infinity.
    """
    histories = sweep_learning_rates(X, y, alphas, num_iters)
    low = [alpha for alpha in _stable(X, y, alphas, num_iters) if histories[alpha][-1] < 1e7]
    return min(low, key=lambda alpha: histories[alpha][-1], default=alphas[0])


@mistake("plot_cost_history")
def no_legend(histories: Histories) -> object:
    """Your curves are right, but no legend says which is which. Give each curve a label, and ask
    for the legend once they are all drawn.
    """
    return _curves(histories.values(), [])


@mistake("plot_cost_history")
def labels_without_rates(histories: Histories) -> object:
    """Your legend does not give the curves' alphas. Build each label from its alpha; if that is in
    braces, the string needs an f in front.
    """
    return _curves(histories.values(), ["alpha = {alpha}"] * len(histories))


@mistake("plot_cost_history")
def labels_rounded(histories: Histories) -> object:
    """Your legend rounds the smallest alpha to 0.00. Show each rate in full."""
    return _curves(histories.values(), [f"{alpha:.2f}" for alpha in histories])


@mistake("plot_cost_history")
def labels_rounded_to_tenths(histories: Histories) -> object:
    """Your legend rounds the small alphas to 0.0. Show each rate in full."""
    return _curves(histories.values(), [f"{alpha:.1f}" for alpha in histories])


@mistake("plot_cost_history")
def labels_sorted_apart_from_curves(histories: Histories) -> object:
    """Your legend lists the alphas in sorted order, but the curves are drawn in the dict's order,
    so they do not match. Label each curve as you draw it.
    """
    return _curves(histories.values(), sorted(histories))


@mistake("plot_cost_history")
def first_label_on_every_curve(histories: Histories) -> object:
    """Every curve in your legend has the first alpha. Label each with its own."""
    return _curves(histories.values(), list(histories)[:1] * len(histories))


@mistake("plot_cost_history")
def axes_unlabelled(histories: Histories) -> object:
    """Your curves and legend are right, but neither axis has a label. Say what each one
    measures.
    """
    return _curves(histories.values(), histories, "", "")


@mistake("plot_cost_history")
def vertical_axis_unlabelled(histories: Histories) -> object:
    """Your vertical axis has no label. Did you set the horizontal one twice?"""
    return _curves(histories.values(), histories, y_label="")


@mistake("plot_cost_history")
def horizontal_axis_unlabelled(histories: Histories) -> object:
    """Your horizontal axis has no label. Did you set the vertical one twice?"""
    return _curves(histories.values(), histories, x_label="")


@mistake("plot_cost_history")
def axis_labels_swapped(histories: Histories) -> object:
    """Your axis labels are the wrong way round: the iterations run along the horizontal axis, and
    the cost up the vertical.
    """
    return _curves(histories.values(), histories, "cost", "step")


@mistake("plot_cost_history")
def nothing_labelled(histories: Histories) -> object:
    """Your curves are right, but there is no legend and neither axis has a label. A reader needs
    both.
    """
    return _curves(histories.values(), [], "", "")


@mistake("plot_cost_history")
def only_first_curve(histories: Histories) -> object:
    """Your figure shows only the first curve. Is your return inside the loop?"""
    return _curves(list(histories.values())[:1], list(histories)[:1])


@mistake("plot_cost_history")
def only_last_curve(histories: Histories) -> object:
    """Your figure shows only the last curve. Make one figure, before the loop, and draw every curve
    inside the loop.
    """
    return _curves(list(histories.values())[-1:], list(histories)[-1:])


@mistake("plot_cost_history")
def first_cost_left_out(histories: Histories) -> object:
    """Each of your curves lacks its first cost. Draw the whole history."""
    return _curves([costs[1:] for costs in histories.values()], histories)


@mistake("plot_cost_history")
def last_cost_left_out(histories: Histories) -> object:
    """Each of your curves lacks its last cost. Draw the whole history."""
    return _curves([costs[:-1] for costs in histories.values()], histories)


@mistake("plot_cost_history")
def natural_logarithms_drawn(histories: Histories) -> object:
    """You draw the logarithms of the costs. Draw the costs themselves, and set the axis's scale if
    you want it logarithmic.
    """
    return _curves(map(np.log, histories.values()), histories)


@mistake("plot_cost_history")
def common_logarithms_drawn(histories: Histories) -> object:
    """You draw the base-10 logarithms of the costs. Draw the costs themselves, and set the axis's
    scale if you want it logarithmic.
    """
    return _curves(map(np.log10, histories.values()), histories)


@mistake("plot_cost_history")
def cost_on_horizontal_axis(histories: Histories) -> object:
    """Your curves have the cost on the horizontal axis and the iteration on the vertical. plot
    takes the horizontal values first.
    """
    figure, panel = plt.subplots()
    for alpha, costs in histories.items():
        panel.plot(costs, range(len(costs)), label=str(alpha))
    panel.set(xlabel="step", ylabel="cost")
    panel.legend()
    return figure


@mistake("plot_cost_history")
def one_panel_per_curve(histories: Histories) -> object:
    """Each of your curves has a panel of its own, which makes them hard to compare. Draw them all
    in one.
    """
    figure, panels = plt.subplots(len(histories))
    for panel, (alpha, costs) in zip(panels, histories.items(), strict=True):
        panel.plot(costs, label=str(alpha))
        panel.set(xlabel="step", ylabel="cost")
        panel.legend()
    return figure


@mistake("plot_cost_history")
def no_curves_in_figure(histories: Histories) -> object:
    """The figure you return is empty. Return the figure you drew on, not a new one."""
    return plt.figure()
