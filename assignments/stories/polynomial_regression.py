"""Fit a parabola four ways, then let validation data choose a degree."""

from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np

from stories import DATASETS, heading, numbers, save, story

# Chosen, not drawn at random, so that everyone sees the same clear picture.
NOISE = [
    0.3,
    -0.1,
    -0.9,
    0.1,
    1.1,
    0.3,
    -0.7,
    0.8,
    0.8,
    -1.0,
    -1.2,
    0.0,
    0.5,
    -0.2,
    0.6,
    -0.6,
    -0.4,
]


@story
def tell(lesson: ModuleType) -> None:
    heading("New features from old")
    lots = np.array([[20.0, 30.0], [15.0, 50.0]])
    for row in np.asarray(lesson.add_interaction(lots, 0, 1)):
        print(f"frontage, depth, area:  {numbers(row, 'g')}")
    print(f"x, x^2, x^3:            {numbers(lesson.polynomial_features(np.array([5]), 3), 'g')}")
    print(f"x and its square root:  {numbers(lesson.sqrt_features(np.array([25])), 'g')}")
    _four_fits(lesson)
    _choose_a_degree(lesson)


def _four_fits(lesson: ModuleType) -> None:
    table = np.loadtxt(DATASETS / "x_squared.csv", delimiter=",", skiprows=1)
    x, squares, squares_plus_one = table.T
    powers = np.asarray(lesson.polynomial_features(x, 3))
    z_scored = lesson.feature_norm(powers.copy())[0]
    runs = [
        ("1 + x² on x", powers[:, :1], squares_plus_one, 1e-2, 1_000),
        ("1 + x² on x²", powers[:, 1:2], squares_plus_one, 1e-5, 10_000),
        ("x² on x, x², x³", powers, squares, 1e-7, 10_000),
        ("x² on z-scored x, x², x³", z_scored, squares, 0.1, 100_000),
    ]
    figure, panels = plt.subplots(2, 2, figsize=(9, 6.4), sharex=True, sharey=True)
    for axes, (name, features, y, alpha, steps) in zip(panels.flat, runs, strict=True):
        settings = f"alpha {alpha:g}, {steps:,} steps"
        # Not every console can print a superscript.
        heading(f"{name}: {settings}".replace("²", "^2").replace("³", "^3"))
        n = np.shape(features)[1]
        design = lesson.add_bias(features)
        theta, costs = lesson.gradient_descent(design, y, np.zeros(n + 1), alpha, steps)
        for step in (0, steps * 9 // 10):
            print(f"cost at step {step:<6,}  {numbers(costs[step], '.5e')}")
        print(f"theta: {numbers(theta, '.6g')}")
        # A mu of 0 and a sigma of 1 leave the features as they are.
        fitted = lesson.predict(features, theta, np.zeros(n), np.ones(n))
        axes.scatter(x, y, s=20, label="synthetic data", zorder=3)
        axes.plot(x, np.ravel(fitted), color="C1", linewidth=2, label="fit")
        axes.set(title=f"{name}\n{settings}", xlabel="x", ylabel="y", xticks=range(0, 20, 5))
        axes.label_outer()
    panels[0, 0].legend()
    save(figure, "polynomial_regression_fits")


def _choose_a_degree(lesson: ModuleType) -> None:
    heading("Choose a degree for a synthetic, noisy parabola")
    x = np.linspace(-3, 3, len(NOISE))
    y = 1 + x**2 + np.array(NOISE)
    train, validation = (x[::2], y[::2]), (x[1::2], y[1::2])
    degrees = list(range(1, 9))
    print("degree  training cost  validation cost")
    for degree in degrees:
        curve = np.polynomial.Polynomial.fit(*train, degree)
        costs = [np.mean((curve(xs) - ys) ** 2) / 2 for xs, ys in (train, validation)]
        print(f"{degree:6}  {costs[0]:13.3f}  {costs[1]:15.3f}")
    best = int(np.asarray(lesson.choose_degree(*train, *validation, degrees)).item())
    print(f"Of the degrees 1 to {degrees[-1]}, the validation examples choose {best}.")
    model = lesson.fit_polynomial(*train, best, 0.1, 1_000)
    prediction = lesson.predict_polynomial(np.array([2.0]), *model)
    print(f"At x = 2 that model predicts {numbers(prediction)}; without noise, y would be 5.")

    figure, panels = plt.subplots(1, 3, figsize=(9.5, 3.4), sharey=True)
    shown = [(1, "the simplest"), (best, "the chosen one"), (degrees[-1], "the most flexible")]
    for axes, (degree, role) in zip(panels, shown, strict=True):
        axes.scatter(*train, s=24, label="training", zorder=3)
        axes.scatter(*validation, s=28, marker="x", color="black", label="validation", zorder=3)
        curve = np.polynomial.Polynomial.fit(*train, degree)
        axes.plot(*curve.linspace(200), color="C1", linewidth=2, label="least-squares fit")
        axes.set(
            title=f"Degree {degree}: {role}",
            xlabel="x",
            ylabel="y",
            ylim=(-3, 14),
            yticks=[0, 5, 10],
        )
        axes.label_outer()
    panels[0].legend(loc="upper center")
    save(figure, "polynomial_regression_degrees")
