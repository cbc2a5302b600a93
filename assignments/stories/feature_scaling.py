"""The story of feature_scaling: features of very different sizes make a narrow valley."""

from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
from linear_regression import compute_cost, feature_norm, gradient_descent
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

    heading(f"{STEPS} steps of gradient descent, before and after scaling")
    # With centred features and prices the best bias is 0, which leaves two weights to draw.
    X_norm, _, sigma = feature_norm(X)
    y = y - y.mean()
    figure, (before, after) = plt.subplots(1, 2, figsize=(10, 4.2))
    _descend(before, "Unscaled", X_norm * sigma, y, 3e-6, (-60, 340, -12_000, 3_000))
    _descend(after, "Z-scored", X_norm, y, 0.5, (-30_000, 220_000, -100_000, 100_000))
    print("Unscaled, a rate that is safe for the size is far too small for the bedrooms.")
    save(figure, "feature_scaling_contours")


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
