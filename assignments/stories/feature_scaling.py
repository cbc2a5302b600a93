"""The story of feature_scaling: features of very different sizes make a narrow valley."""

from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
from linear_regression import add_bias, compute_cost, feature_norm, gradient_descent
from matplotlib.axes import Axes

from stories import DATASETS, heading, numbers, save, story

FEATURES = ["size", "bedrooms"]
STEPS = 40


@story
def tell(lesson: ModuleType) -> None:
    heading("The houses")
    data = lesson.load_housing(str(DATASETS / "ex1data2.txt"))
    print(f"{data.head()}\n... {len(data)} houses in all.")
    save(lesson.plot_boxplots(data), "feature_scaling_boxplots")

    heading("Each feature's range")
    X, y = data[FEATURES].to_numpy(dtype=float), data["price"].to_numpy(dtype=float)
    print(f"{'':16}{FEATURES[0]:>10}  {FEATURES[1]:>10}")
    print(f"{'raw':16}{numbers(lesson.peak_to_peak(X), '10,.2f')}")
    for scale in (lesson.max_scale, lesson.mean_normalize, feature_norm):
        print(f"{scale.__name__:16}{numbers(lesson.peak_to_peak(scale(X)[0]), '10,.2f')}")
    scatter = lesson.plot_normalization(X)
    for panel in scatter.axes:  # Only on equal scales does a panel show which feature dominates.
        if not (panel.get_shared_x_axes().get_siblings(panel)[1:] or hasattr(panel, "_colorbar")):
            panel.set_aspect("equal", adjustable="datalim")
    save(scatter, "feature_scaling_scatter")

    heading("Gradient descent from zeros, on raw features and on z-scores")
    _compare_rates(X, y)

    heading(f"{STEPS} steps of gradient descent, before and after scaling")
    # With centred features and prices the best bias is 0, which leaves two weights to draw.
    X_norm, _, sigma = feature_norm(X)
    y = y - y.mean()
    figure, (before, after) = plt.subplots(1, 2, figsize=(10, 4.2))
    _descend(before, "Unscaled", X_norm * sigma, y, 3e-6, (-60, 340, -12_000, 3_000))
    _descend(after, "Z-scored", X_norm, y, 0.5, (-30_000, 220_000, -100_000, 100_000))
    print("Unscaled, a rate that is safe for the size is far too small for the bedrooms.")
    save(figure, "feature_scaling_contours")


def _compare_rates(X: np.ndarray, y: np.ndarray) -> None:
    raw, scaled = add_bias(X), add_bias(feature_norm(X.copy())[0])
    runs = [
        ("Raw", "just too large", raw, 4.4e-7),
        ("Raw", "just small enough", raw, 4.3e-7),
        ("Z-scored", "about right", scaled, 0.1),
    ]
    best = np.linalg.lstsq(raw, y, rcond=None)[0]
    start, lowest = (np.ravel(compute_cost(raw, y, t))[0] / 1e9 for t in (np.zeros(3), best))
    print(f"Costs are in billions. They start at {start:.1f}, and the lowest is {lowest:.3f}.")
    marks = np.array([1, 10, 100, 1000])
    print(f"{'':10}{'alpha':>8}", "  ".join(f"{f'step {step}':>9}" for step in marks))

    figure, panel = plt.subplots(figsize=(8, 4))
    thetas = []
    for name, verdict, design, alpha in runs:
        theta, history = gradient_descent(design, y, np.zeros(3), alpha, 1000)
        thetas.append(theta)
        costs = np.ravel(history) / 1e9
        print(f"{name:10}{alpha:8g} {numbers(costs[marks - 1], '9.4g')}")
        panel.plot(costs[:300], linewidth=2, label=f"{name}, alpha = {alpha:g}: {verdict}")
    print(f"The second run's theta: {numbers(thetas[1])} (the best is {numbers(best)})")
    panel.axhline(lowest, color="black", linestyle=":", label="the lowest cost")
    panel.set(xlabel="step", ylabel="cost J (billions; each gridline doubles it)")
    panel.set(yscale="log", ylim=(1.6, 300))
    panel.set_yticks(2 ** np.arange(1, 9), [str(2**power) for power in range(1, 9)])
    panel.minorticks_off()
    panel.legend(loc="upper right")
    save(figure, "feature_scaling_rates")


def _descend(
    panel: Axes,
    name: str,
    X: np.ndarray,
    y: np.ndarray,
    alpha: float,
    window: tuple[float, float, float, float],
) -> None:
    """Draw the cost's contours, with the path that descent takes from zeros."""
    path = [np.zeros(2)]
    for _ in range(STEPS):
        path.append(np.ravel(gradient_descent(X, y, path[-1].copy(), alpha, 1)[0]))
    best = np.linalg.lstsq(X, y, rcond=None)[0]
    print(f"{name}, alpha {alpha:g}: weights {numbers(path[-1])} (the best are {numbers(best)})")

    across, up = np.linspace(*window[:2], 60), np.linspace(*window[2:], 60)
    costs = np.reshape([compute_cost(X, y, np.array([a, u])) for u in up for a in across], (60, 60))
    # Contours of the root are evenly spaced on a bowl.
    panel.contour(across, up, np.sqrt(costs - costs.min()), 12, colors="0.65", linewidths=0.8)
    panel.plot(*np.transpose(path), "o-", markersize=3, linewidth=1, label="descent from zeros")
    panel.plot(*best, "*", markersize=14, label="lowest cost", zorder=1.9)
    panel.set(title=f"{name}, alpha = {alpha:g}", xlabel="size weight", ylabel="bedrooms weight")
    panel.grid(False)
    panel.legend(loc="lower right", framealpha=1)
