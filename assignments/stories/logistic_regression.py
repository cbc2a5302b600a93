"""Sort the Portland houses into dear and cheap, then draw curved boundaries round the rings."""

from types import ModuleType
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from stories import heading, housing, numbers, save, story

Array = np.ndarray


@story
def tell(lesson: ModuleType) -> None:
    _three_houses(lesson)
    _portland(lesson)
    _rings(lesson)


def _accuracy(model: Any, X: Array, y: Array) -> float:
    return float(np.mean(np.ravel(model.predict(X)) == y))


def _scatter(axes: Axes, X: Array, y: Array, names: tuple[str, str]) -> None:
    axes.scatter(X[y == 1, 0], X[y == 1, 1], s=26, color="C0", label=names[0], zorder=3)
    axes.scatter(X[y == 0, 0], X[y == 0, 1], s=30, color="C5", marker="x", label=names[1], zorder=3)


def _three_houses(lesson: ModuleType) -> None:
    heading("Three houses, as worked by hand")
    X, y, theta = np.array([[1, 1], [1, 2], [1, 3]]), np.array([0, 1, 1]), np.array([-4.0, 2.0])
    scores = X @ theta
    chances = np.ravel(lesson.sigmoid(scores))
    print("size  label  score  probability   loss   error")
    for i, p in enumerate(chances):
        loss = numbers(lesson.logistic_cost(X[[i]], y[[i]], theta), ".3f")
        print(f"{X[i, 1]:4g}  {y[i]:5}  {scores[i]:5g}  {p:11.3f}  {loss}  {p - y[i]:6.3f}")
    for lambda_ in (0, 3):
        cost = numbers(lesson.logistic_cost(X, y, theta, lambda_), ".3f")
        gradient = numbers(lesson.logistic_gradient(X, y, theta, lambda_), ".3f")
        print(f"lambda {lambda_}: cost {cost}, gradient {gradient}")

    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4))
    z = np.linspace(-6, 6, 121)
    left.plot(z, np.ravel(lesson.sigmoid(z)), color="C1", linewidth=2)
    left.scatter(scores, chances, color="black", zorder=3, label="the three houses")
    left.set(title="A score becomes a probability", xlabel="score z", ylabel="probability p")
    left.legend()
    p = np.linspace(0.01, 0.99, 99)
    right.plot(p, -np.log(p), color="C0", linewidth=2, label="if the label is 1")
    right.plot(p, -np.log(1 - p), "--", color="C5", linewidth=2, label="if the label is 0")
    right.set(title="Sure and wrong costs the most", xlabel="probability p", ylabel="loss")
    right.legend(loc="upper center")
    save(figure, "logistic_regression_sigmoid")


def _portland(lesson: ModuleType) -> None:
    X, prices = housing()
    y = (prices > np.median(prices)).astype(int)
    heading(f"Will a Portland house sell above the median, {np.median(prices):,.0f} dollars?")
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    scaled = (X - mu) / sigma
    model = lesson.Classifier(lambda_=1.0).fit(scaled, y)
    chance = model.predict_proba((np.array([[1650, 3]]) - mu) / sigma)
    print(f"theta, on z-scores, with lambda 1:  {numbers(model.theta)}")
    print(f"accuracy on all {len(y)} houses:          {_accuracy(model, scaled, y):.2f}")
    print(f"1,650 square feet and 3 bedrooms:   probability {numbers(chance)}")

    figure, axes = plt.subplots(figsize=(7, 3.8))
    _scatter(axes, X, y, ("above the median", "not above it"))
    bias, by_size, by_bedrooms = np.ravel(model.theta)
    bedrooms = np.array([0.5, 5.5])
    sizes = mu[0] - sigma[0] * (bias + by_bedrooms * (bedrooms - mu[1]) / sigma[1]) / by_size
    axes.plot(sizes, bedrooms, color="black", label="boundary: p = 0.5")
    axes.set(title="Portland houses", xlabel="size in square feet", ylabel="bedrooms")
    axes.legend(loc="lower right")
    save(figure, "logistic_regression_houses")

    heading("The same question, on houses that the model has not seen")
    for seed in range(3):
        parts = lesson.split(X.copy(), y.copy(), 0.25, np.random.default_rng(seed))
        X_train, y_train, X_val, y_val = map(np.asarray, parts)
        mu, sigma = X_train.mean(axis=0), X_train.std(axis=0)
        model = lesson.Classifier(lambda_=1.0).fit((X_train - mu) / sigma, y_train)
        accuracy = _accuracy(model, (X_val - mu) / sigma, y_val)
        print(f"seed {seed}: accuracy {accuracy:.2f} on the {len(y_val)} held back")


def _rings(lesson: ModuleType) -> None:
    heading("The synthetic rings, with 27 features")
    print("lambda  training cost  validation cost  training accuracy  validation accuracy")
    figure, panels = plt.subplots(1, 2, figsize=(8, 4.6), sharey=True)
    for axes, lambda_ in zip(panels, (0, 3), strict=True):
        _fit_the_rings(lesson, lambda_, axes)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    save(figure, "logistic_regression_rings")

    if lesson.best_lambda is None:
        print("Set best_lambda, and the story will draw that boundary too.")
        return
    print("With your best_lambda:")
    figure, axes = plt.subplots(figsize=(4.2, 4))
    _fit_the_rings(lesson, lesson.best_lambda, axes)
    save(figure, "logistic_regression_best")


def _fit_the_rings(lesson: ModuleType, lambda_: float, axes: Axes) -> None:
    points, y_train, other_points, y_val = lesson.rings()
    sets = [(lesson.curve_features(points), y_train), (lesson.curve_features(other_points), y_val)]
    model = lesson.Classifier(lambda_, alpha=2.0, num_iters=1000).fit(*sets[0])
    theta = np.ravel(model.theta)
    designs = [(np.asarray(lesson.add_bias(X)), y) for X, y in sets]
    costs = [numbers(lesson.logistic_cost(X, y, theta), ".3f") for X, y in designs]
    right = [_accuracy(model, X, y) for X, y in sets]
    print(f"{lambda_:6g}  {costs[0]:>13}  {costs[1]:>15}  {right[0]:17.3f}  {right[1]:19.3f}")

    across, up = np.meshgrid(*[np.linspace(-1.3, 1.3, 120)] * 2)
    grid = lesson.curve_features(np.column_stack([across.ravel(), up.ravel()]))
    scores = (theta[0] + grid @ theta[1:]).reshape(across.shape)
    axes.contourf(across, up, scores, levels=[0, np.inf], colors="C0", alpha=0.15)
    axes.contour(across, up, scores, levels=[0], colors="black", linewidths=1.2)
    sure = np.log(0.9 / 0.1)  # the score at which p is 0.9
    if np.abs(scores).max() > sure:
        axes.contour(across, up, scores, [-sure, sure], colors="gray", linestyles="dotted")
    for label, colour, marker in [(1, "C0", "o"), (0, "C5", "x")]:
        a, b = other_points[y_val == label].T
        axes.scatter(a, b, s=8, color=colour, marker=marker, alpha=0.3)
    _scatter(axes, points, y_train, ("inner ring: label 1", "outer ring: label 0"))
    axes.set(title=f"lambda = {lambda_:g}", xlabel="a", ylabel="b", aspect="equal")
    axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.label_outer()
