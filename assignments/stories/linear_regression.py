"""Price a 1,650 sq ft house twice: by gradient descent, and by the normal equation."""

from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from stories import heading, housing, numbers, save, story

HOUSE = (1650, 3)
ALPHA, STEPS = 0.1, 1000


@story
def tell(lesson: ModuleType) -> None:
    X, y = housing()
    heading(f"{len(y)} houses sold in Portland, Oregon")
    print("sq ft  bedrooms     price")
    for (size, bedrooms), price in zip(X[:3], y[:3], strict=True):
        print(f"{size:5,.0f}  {bedrooms:8.0f}  ${price:7,.0f}")

    heading("Z-score size and bedrooms")
    X_norm, mu, sigma = lesson.feature_norm(X.copy())
    print(f"mu:     {numbers(mu)}\nsigma:  {numbers(sigma)}")

    heading(f"Gradient descent: alpha {ALPHA}, {STEPS:,} steps from zeros")
    design = lesson.add_bias(X_norm)
    print(f"cost at the start:      {numbers(lesson.compute_cost(design, y, np.zeros(3)))}")
    print(f"gradient at the start:  {numbers(lesson.compute_gradient(design, y, np.zeros(3)))}")
    theta, costs = lesson.gradient_descent(design, y, np.zeros(3), ALPHA, STEPS)
    print(f"cost at the end:        {numbers(costs[-1])}")
    print(f"theta:                  {numbers(theta)}")
    print(f"a typical error:        {numbers(np.sqrt(2 * costs[-1]), ',.0f')}")
    by_descent = lesson.predict(np.array([HOUSE], dtype=float), theta, mu, sigma)

    sizes = np.array([700.0, 4600.0])
    line = lesson.predict(np.column_stack([sizes, [HOUSE[1]] * 2]), theta, mu, sigma)
    figure, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.8))
    _draw_costs(left, np.ravel(costs)[:60])
    right.scatter(X[:, 0], y, s=18, label="houses sold")
    _draw_prediction(right, sizes, np.ravel(line), np.asarray(by_descent).item())
    save(figure, "linear_regression_fit")

    heading("The normal equation, on the raw features")
    exact = lesson.normal_eqn(lesson.add_bias(X), y)
    print(f"theta:  {numbers(exact)}")
    # A mu of 0 and a sigma of 1 leave the features raw.
    by_equation = lesson.predict(np.array([HOUSE], dtype=float), exact, np.zeros(2), np.ones(2))

    heading(f"The price of {HOUSE[0]:,} sq ft with {HOUSE[1]} bedrooms")
    print(f"by gradient descent:     ${numbers(by_descent)}")
    print(f"by the normal equation:  ${numbers(by_equation)}")
    _three_houses(lesson)


def _three_houses(lesson: ModuleType) -> None:
    heading("The three houses that you worked by hand")
    sizes, y = np.array([1.0, 2.0, 3.0]), np.array([220.0, 360.0, 440.0])
    X, guess = np.column_stack([np.ones(3), sizes]), np.array([200.0, 50.0])
    stepped = lesson.gradient_descent(X, y, guess.copy(), ALPHA, 1)[0]
    best = np.ravel(lesson.normal_eqn(X, y))
    for name, theta in {"the guess": guess, "one step on": stepped, "the best": best}.items():
        cost = lesson.compute_cost(X, y, np.ravel(theta))
        print(f"{name:12} b, w: {numbers(theta, '3.0f')}   cost: {numbers(cost, ',.0f')}")
    gradient = np.ravel(lesson.compute_gradient(X, y, guess))
    print(f"slopes at the guess, along b and w: {numbers(gradient, '.0f')}")

    figure, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6))
    left.scatter(sizes, y, color="black", label="houses", zorder=3)
    left.plot(sizes, X @ guess, linewidth=2, label="the guess: w = 50, b = 200")
    left.vlines(sizes, y, X @ guess, color="C0", linestyle=":", label="its errors")
    left.plot(sizes, X @ best, color="C1", linewidth=2, label="the best line")
    left.set(title="Two lines", xlabel="size x", ylabel="price y", xticks=sizes)
    left.legend()

    weights, near = np.linspace(30, 120, 46), np.array([36, 64])
    costs = np.ravel([lesson.compute_cost(X, y, np.array([guess[0], w])) for w in weights])
    here = np.interp(guess[1], weights, costs)
    right.plot(weights, costs, color="0.55", linewidth=2)
    right.plot(guess[1], here, "o", label="the guess", zorder=3)
    right.plot(near, here + gradient[1] * (near - guess[1]), "C0--", label="the slope there")
    right.set(title="The cost, with b held at 200", xlabel="weight w", ylabel="cost J")
    right.legend(loc="upper center")
    save(figure, "linear_regression_three_houses")


def _draw_costs(axes: Axes, costs: np.ndarray) -> None:
    axes.plot(costs / 1e9, linewidth=2)
    axes.set(title=f"The cost over the first {len(costs)} steps", xlabel="step")
    axes.set(ylabel="cost J (billions)", ylim=(0, None))


def _draw_prediction(axes: Axes, sizes: np.ndarray, prices: np.ndarray, price: float) -> None:
    axes.plot(sizes, prices, color="C1", linewidth=2, label=f"model, for {HOUSE[1]} bedrooms")
    axes.plot(HOUSE[0], price, "k*", markersize=14, label=f"{HOUSE[0]:,} sq ft: {price:,.0f}")
    axes.set(title="The model it finds", xlabel="size (sq ft)", ylabel="price (dollars)")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.legend(loc="upper left")
