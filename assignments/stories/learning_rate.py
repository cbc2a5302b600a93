"""The story of learning_rate: small steps crawl, and large ones overshoot."""

from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
from linear_regression import (
    add_bias,
    compute_cost,
    compute_gradient,
    feature_norm,
    gradient_descent,
)

from stories import heading, housing, numbers, save, story

LADDERS = {"x10": [0.001, 0.01, 0.1, 1.0], "x3": [0.01, 0.03, 0.1, 0.3, 1.0, 1.32]}
STEPS = 50
EPSILON = 1e6
TOO_LARGE = 1.6


@story
def tell(lesson: ModuleType) -> None:
    houses, y = housing()
    X = np.asarray(add_bias(feature_norm(houses)[0]))
    for name, alphas in LADDERS.items():
        heading(f"A {name} ladder of rates, {STEPS} steps each, on the z-scored houses")
        _compare(lesson, X, y, name, alphas)
    heading(f"A diverging run: alpha = {TOO_LARGE}")
    limit = 2 / np.linalg.eigvalsh(X.T @ X / len(X)).max()  # Set by the steepest direction.
    print(f"On these houses, every rate above {limit:.4f} diverges.")
    _print_steps(X, y)
    heading("Overshoot, with the size weight alone")
    _draw_overshoot(X[:, 1:2], (y - y.mean()) / 1000)


def _compare(
    lesson: ModuleType, X: np.ndarray, y: np.ndarray, name: str, alphas: list[float]
) -> None:
    histories = lesson.sweep_learning_rates(X, y, alphas, STEPS)
    print(f"{'alpha':>6}  {'final cost':>10}  verdict (epsilon = {EPSILON:,.0f})")
    for alpha, costs in histories.items():
        step = lesson.iterations_to_converge(costs, EPSILON)
        verdict = "still falling" if step is None else f"converged at index {step}"
        if lesson.is_diverging(costs):
            verdict = "diverging"
        print(f"{alpha:>6}  {numbers(costs[-1], '10.3e')}  {verdict}")
    print(f"Chosen: alpha = {lesson.choose_learning_rate(X, y, alphas, STEPS)}")
    curves = lesson.plot_cost_history(histories)
    curves.axes[0].set_yscale("log")  # Otherwise one diverging run flattens all the others.
    save(curves, f"learning_rate_{name}")


def _path(X: np.ndarray, y: np.ndarray, alpha: float, steps: int) -> list[np.ndarray]:
    path = [np.zeros(X.shape[1])]
    for _ in range(steps):
        path.append(np.ravel(gradient_descent(X, y, path[-1].copy(), alpha, 1)[0]))
    return path


def _print_steps(X: np.ndarray, y: np.ndarray) -> None:
    columns = ["cost", *(f"{kind}[{j}]" for kind in ("theta", "grad") for j in range(3))]
    print("step", "  ".join(f"{column:>9}" for column in columns))
    for step, theta in enumerate(_path(X, y, TOO_LARGE, 10)[1:]):
        row = [compute_cost(X, y, theta), theta, compute_gradient(X, y, theta)]
        print(f"{step:>4}", "  ".join(numbers(values, "9.2e") for values in row))
    print("grad[1] and grad[2] change sign at every step, and grow: each step overshoots further.")


def _draw_overshoot(X: np.ndarray, y: np.ndarray) -> None:
    def costs(weights: np.ndarray) -> np.ndarray:
        return np.ravel([compute_cost(X, y, np.array([weight])) for weight in weights])

    rates = {"Too small": 0.05, "About right": 0.6, "Too large": 2.1}
    figure, panels = plt.subplots(1, 3, figsize=(10, 3.5), sharey=True)
    curve = np.linspace(-100, 310, 100)
    for panel, (verdict, alpha) in zip(panels, rates.items(), strict=True):
        weights = np.ravel(_path(X, y, alpha, 6))
        print(f"alpha {alpha:<4}: {numbers(weights, '5.0f')}")
        panel.plot(curve, costs(curve), color="0.65")
        panel.plot(weights, costs(weights), "o-", markersize=4, linewidth=1, label="6 steps")
        panel.plot(weights[:1], costs(weights[:1]), "o", label="start")
        panel.set(title=f"{verdict}: alpha = {alpha}", xlabel="size weight (thousands of dollars)")
    panels[0].set_ylabel("cost J")
    panels[0].legend(loc="upper center")
    save(figure, "learning_rate_overshoot")
