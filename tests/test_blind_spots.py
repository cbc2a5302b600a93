"""Code that clips, caps, rounds, drops a sign or stops early loses marks.

Each synthetic mutant is a reference function with one such change. They take the place of the
known mistakes in a copy of the course, and `verify` says which of them pass.
"""

import ast
import re

import pytest
from helpers import LESSON, autograder, solution

pytestmark = pytest.mark.long

LESSONS = [LESSON, "feature_scaling", "learning_rate", "polynomial_regression"]


def clips(*limits):
    return [f"np.clip(v, -{limit}, {limit})" for limit in limits]


def floors(*limits):
    return [f"np.maximum(v, {limit})" for limit in limits]


def caps(*limits):
    return [f"min(v, {limit})" for limit in limits]


# Changes to a value v. A value gets only those that an input allowed by its stub can reveal.
SIGN = ["abs(v)", *floors(0)]
ROUND = ["np.round(v, 6)"]
TINY = [*ROUND, "np.where(abs(v) < 1e-4, 0, v)"]
LARGE = clips(10, 1e6, 1e12)
ANY = SIGN + LARGE
RESULT = ANY + TINY
COST = LARGE + TINY + floors(1e-5)
SPREAD = LARGE + floors(0.1, 1)  # no lower: adding 1e-8 to a divisor is allowed
Z_SCORE = SIGN + clips(3, 10)
RATE = clips(0.1, 1) + floors(1e-6, 0.01)
PLOTTED = SIGN + clips(10, 1e6)

# A key is an argument, an expression in the reference, "result", or a position in the result.
VALUES = {
    "feature_norm": {
        "X": ANY,
        "X.mean(axis=0)": ANY,
        "X.std(axis=0)": SPREAD,
        0: Z_SCORE + ROUND,
        1: ANY + ROUND,
        2: SPREAD + ROUND,
    },
    "add_bias": {"X": RESULT, "result": RESULT},
    "compute_cost": {
        **dict.fromkeys(["X", "y", "theta"], ANY),
        "X @ theta": RESULT,
        "X @ theta - y": LARGE + TINY + floors(0),
        "result": COST,
    },
    "compute_gradient": {
        **dict.fromkeys(["X", "y", "theta"], ANY),
        **dict.fromkeys(["X @ theta", "X @ theta - y", "result"], RESULT),
    },
    "gradient_descent": {
        **dict.fromkeys(["X", "y", "theta"], ANY),
        "alpha": RATE + clips(10),
        "num_iters": caps(100, 1000),
        "compute_gradient(X, y, theta)": RESULT,
        "alpha * compute_gradient(X, y, theta)": clips(1, 1e12),
        0: RESULT,
        1: [*COST, "v[:1000]", "v[-1000:]", "np.minimum.accumulate(v)"],
    },
    "predict": {
        **dict.fromkeys(["X", "theta", "mu"], ANY),
        "sigma": SPREAD,
        "(X - mu) / sigma": Z_SCORE,
        "result": RESULT,
    },
    "normal_eqn": {"X": SIGN + clips(10, 1e3), "y": RESULT, "X.T @ y": ANY, "result": RESULT},
    "load_housing": {"result": [*LARGE, *floors(1), "v[:100]", "v[:1000]"]},
    "plot_boxplots": {
        "data": [*PLOTTED, *floors(0.1), "v[:50]", "v[:100]", "v.iloc[:, :5]"],
        "data[name]": ["v[abs(v - v.mean()) < 2 * v.std()]"],
    },
    "peak_to_peak": {
        **dict.fromkeys(["X", "X.max(axis=0)", "X.min(axis=0)"], RESULT),
        "result": COST,
    },
    "max_scale": {
        "X": LARGE + floors(1e-4),
        "X.max(axis=0)": SPREAD,
        0: TINY + floors(1e-3),
        1: SPREAD + ROUND,
    },
    "mean_normalize": {
        "X": ANY,
        "X.mean(axis=0)": ANY,
        "peak_to_peak(X)": SPREAD,
        0: SIGN + ROUND + clips(0.5, 0.9),
        1: ANY + ROUND,
        2: SPREAD + ROUND,
    },
    "plot_normalization": {
        "X": [*PLOTTED, "v[:50]", "v[:100]"],
        "X - mu": PLOTTED,
        "feature_norm(X)": [
            "(np.clip(v[0], -10, 10), *v[1:])",
            "(abs(v[0]), *v[1:])",
            "((X - v[1]) / np.maximum(v[2], 0.1), *v[1:])",
        ],
    },
    "iterations_to_converge": {
        "J_history": [*COST, "v[:20]", "v[:1000]", "v[-100:]", "np.minimum.accumulate(v)"],
        "epsilon": LARGE + floors(1e-9, 1e-3),
        "J_history[i - 1] - J_history[i]": SIGN + LARGE + ROUND,
        "result": ["v and min(v, 1000)"],
    },
    "is_diverging": {
        "J_history": [*COST, *clips(1e100), "v[:20]", "v[:1000]", "v[-100:]"],
        "J_history[0]": ["v + 1e-12", "v * 1.000001", "min(v, 1e100)"],
    },
    "sweep_learning_rates": {
        **dict.fromkeys(["X", "y"], ANY),
        "alphas": ["v[:5]", "v[:10]", "[a for a in v if a <= 10]", "[a for a in v if a > 1e-9]"],
        "num_iters": caps(100, 200),
        "result": [f"{{a: (lambda v: {change})(J) for a, J in v.items()}}" for change in COST],
    },
    "choose_learning_rate": {
        "X": SIGN + clips(10, 1e3),  # a larger X needs rates too small to tell apart
        "y": ANY,
        "alphas": ["v[:5]", "v[:10]", "[a for a in v if a <= 1] or [1.0]"],
        "num_iters": caps(100, 200),
        "histories[alpha][-1]": COST,
        "[alpha for alpha in alphas if not is_diverging(histories[alpha])]": [
            "list(takewhile(v.__contains__, alphas)) or v"
        ],
        "result": RATE + ROUND,
    },
    "plot_cost_history": {
        "histories": [
            "dict(list(v.items())[:10])",
            "{min(a, 1): J for a, J in v.items()}",
            "{a: J for a, J in v.items() if J[-1] < J[0]}",
        ],
        "panel.plot(J_history": [*COST, "v[:100]", "v[:1000]", "np.minimum.accumulate(v)"],
    },
    "add_interaction": {
        **dict.fromkeys(["X", "X[:, i] * X[:, j]", "result"], RESULT),
        **dict.fromkeys(["i", "j"], caps(4, 9)),
    },
    "polynomial_features": {
        "x": ANY + ROUND,
        "degree": caps(6, 10),
        "x ** power": RESULT,
        "result": RESULT,
    },
    "sqrt_features": {"x": COST, "np.sqrt(x)": LARGE + ROUND + floors(1e-5), "result": COST},
    "fit_polynomial": {
        **dict.fromkeys(["x", "y", "polynomial_features(x, degree)"], ANY),
        "degree": caps(6, 10),
        "alpha": RATE + clips(10),
        "num_iters": caps(100, 200),
        "add_bias(X_norm)": Z_SCORE,
        0: RESULT,
        1: ANY + ROUND,
        2: SPREAD + ROUND,
    },
    "predict_polynomial": {
        **dict.fromkeys(["x", "theta", "mu", "polynomial_features(x, len(mu))"], ANY),
        "sigma": SPREAD,
        "result": RESULT,
    },
    "choose_degree": {
        # A larger x would be ill conditioned.
        **dict.fromkeys(["x_train", "x_val"], SIGN + clips(1)),
        **dict.fromkeys(["y_train", "y_val"], ANY),
        "degrees": ["v[:3]", "v[:10]", *(f"[d for d in v if d < {n}] or v" for n in (5, 11))],
        "normal_eqn(add_bias(polynomial_features(x_train, degree)), y_train)": ANY,
        "compute_cost(add_bias(polynomial_features(x_val, degree)), y_val, theta)": COST,
        "np.argmin(costs)": ["next((i for i in range(v) if costs[i + 1] > costs[i]), v)"],
        "result": caps(4, 10),
    },
}

# First lines that keep the first N rows, or the first N columns.
ROWS = {
    "X = X[:N]": "feature_norm add_bias predict peak_to_peak max_scale mean_normalize "
    "add_interaction",
    "x = x[:N]": "polynomial_features sqrt_features predict_polynomial",
    "X, y = X[:N], y[:N]": "compute_cost compute_gradient gradient_descent normal_eqn "
    "sweep_learning_rates choose_learning_rate",
    "x, y = x[:N], y[:N]": "fit_polynomial",
    "x_train, y_train = x_train[:N], y_train[:N]": "choose_degree",
    "x_val, y_val = x_val[:N], y_val[:N]": "choose_degree",
    "x_train, y_train, x_val, y_val = x_train[:N], y_train[:N], x_val[:N], y_val[:N]": (
        "choose_degree"
    ),
}
COLUMNS = {
    "X = X[:, :N]": "feature_norm add_bias normal_eqn peak_to_peak max_scale mean_normalize",
    "X = X * (np.arange(X.shape[1]) < N)": "compute_cost compute_gradient gradient_descent "
    "sweep_learning_rates choose_learning_rate add_interaction",
    "theta = theta * (np.arange(len(theta)) <= N)": "predict predict_polynomial",
}

# Reasons for descent to stand still. Its history keeps the right length, which is harder to see.
STOPS = [
    "step >= 100",
    "step >= 200",
    "step and J[-1] > J[-2]",
    "step and J[-1] > 1e12",
    "step and abs(J[-1] - J[-2]) < 1e-3",
    "step and abs(J[-1] - J[-2]) < 1e-9",
    "J[-1] < 1e-5",
    "abs(gradient).max() < 1e-3",
]
# These show in theta, which a sweep does not return.
FINE_STOPS = [
    "step > 10 and J[-1] > J[-2]",
    "step and abs(J[-1] - J[-2]) < 1e-15",
    "step and abs(J[-1] - J[-2]) < 1e-4 * J[-1]",
    "abs(gradient).max() < 1e-8",
    "abs(alpha * gradient).max() < 1e-9",
]
DESCENTS = {
    "gradient_descent": [*STOPS, *FINE_STOPS, "step >= 500", "step >= 1000"],
    "sweep_learning_rates": STOPS,
    "choose_learning_rate": STOPS,
    "fit_polynomial": STOPS + FINE_STOPS,
}
LIKELIEST = r"step and J\[-1\] > J|num_iters: min\(v, 100\)|if d < 5|v\[:20\]"
PREAMBLE = """
from itertools import takewhile
from autograder import mistake
from linear_regression import *
from {lesson} import *

def descent_until(stop):
    def descend(X, y, theta, alpha, num_iters):
        J = [compute_cost(X, y, theta)]
        for step in range(num_iters):
            gradient = compute_gradient(X, y, theta)
            if stop(step, J, gradient, alpha):
                break
            theta = theta - alpha * gradient
            J.append(compute_cost(X, y, theta))
        return theta, np.array(J[1:] + J[-1:] * (num_iters + 1 - len(J)))
    return descend
"""
FIXED_ONLY = """
@pytest.fixture(autouse=True)
def fixed_only(request):
    is_figure = request.node.get_closest_marker("exercise").args[0].startswith("plot_")
    if "rng" in request.fixturenames and not is_figure:
        pytest.skip()
"""


def changed(function, body, where, change):
    """The body, with the change made to one value."""
    parameters = [argument.arg for argument in function.args.args]
    apply, call = f"(lambda v: {change})", f"{function.name}({', '.join(parameters)})"
    if where == "result":
        return f"return {apply}({call})"
    if isinstance(where, int):
        return f"parts = list({call})\nparts[{where}] = {apply}(parts[{where}])\nreturn (*parts,)"
    if where in parameters:
        return f"{where} = {apply}({where})\n{body}"
    assert where in body
    opening = "panel.plot(" if where.startswith("panel.plot(") else ""
    return body.replace(where, f"{opening}{apply}({where.removeprefix(opening)})")


def stopping(name, body, stop):
    descend = f"descent_until(lambda step, J, gradient, alpha: {stop})"
    if name == "gradient_descent":
        return f"return {descend}(X, y, theta, alpha, num_iters)"
    sweep = "{a: gradient_descent(X, y, np.zeros(X.shape[1]), a, num_iters)[1] for a in alphas}"
    body = body.replace("sweep_learning_rates(X, y, alphas, num_iters)", sweep)
    return body.replace("gradient_descent", descend)


def mutants(lesson):
    """(function, what was changed, body). Each function comes first unchanged, as a control."""
    for function in ast.parse(solution(lesson)).body:
        if not isinstance(function, ast.FunctionDef):
            continue
        name, body = function.name, "\n".join(map(ast.unparse, function.body))
        yield function, "unchanged", body
        for where, changes in VALUES[name].items():
            for change in changes:
                yield function, f"{where}: {change}", changed(function, body, where, change)
        for lines, limits in ((ROWS, (50, 100, 250)), (COLUMNS, (5, 10))):
            for line in (line for line, names in lines.items() if name in names.split()):
                for limit in limits:
                    yield function, f"{line}, N = {limit}", f"N = {limit}\n{line}\n{body}"
        for stop in DESCENTS.get(name, []):
            yield function, f"stops if {stop}", stopping(name, body, stop)


def survivors(course, lesson, made, seeds, where=""):
    """The mutants that pass on any seed. The controls must, or the report has been misread."""
    text = PREAMBLE.format(lesson=lesson)
    for n, (function, _, body) in enumerate(made):
        text += f'\n@mistake("{function.name}")\ndef mutant_{n}({ast.unparse(function.args)}):\n'
        text += "".join(f"    {line}\n" for line in ['"""Synthetic."""', *body.split("\n")])
    (course / f"solutions/mistakes/{lesson}.py").write_text(text, encoding="utf-8")
    (course / f"solutions/alternatives/{lesson}.py").unlink()
    report = autograder("verify", lesson, "--seeds", seeds, "--course", course, status=1).output
    passing = {int(n) for n in re.findall(rf"mutant_(\d+) passes(?:{where})?:", report)}
    controls = {n for n, (_, change, _) in enumerate(made) if change == "unchanged"}
    assert controls and controls <= passing, report
    return [(made[n][0].name, made[n][1]) for n in sorted(passing - controls)]


def hide_visible_checks(course, lesson):
    """Failing one costs marks too, which would mask a gap in the hidden graders."""
    (course / f"assignments/checks/test_{lesson}.py").write_text("", encoding="utf-8")


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_mutant_fails_without_help_from_the_seed(own_course, lesson):
    """Seeded graders are skipped, so this holds on every seed. Figures have no other kind."""
    hide_visible_checks(own_course, lesson)
    with (own_course / "solutions/graders/conftest.py").open("a", encoding="utf-8") as file:
        file.write(FIXED_ONLY)
    assert survivors(own_course, lesson, list(mutants(lesson)), seeds=1) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_mutants_of_each_exercise_fail_on_twenty_seeds(own_course, lesson):
    hide_visible_checks(own_course, lesson)
    control, *made = mutants(lesson)
    made = [mutant for mutant in made if mutant[1] != "unchanged"]
    # To save time, those that the test above settles for every seed are only sampled.
    sample = [m for n, m in enumerate(made) if n % 8 == 0 or re.search(LIKELIEST, m[1])]
    assert survivors(own_course, lesson, [control, *sample], seeds=20) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_self_check_sees_a_rounded_result(own_course, lesson):
    made = [
        (function, change, body)
        for function, change, body in mutants(lesson)
        if re.match(r"unchanged|(result|\d):.*np\.round", change)
    ]
    assert survivors(own_course, lesson, made, seeds=1, where=" on the visible checks") == []
