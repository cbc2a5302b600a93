"""Synthetic wrong functions, graded with no catalogue. A `#!` marks each line that is at fault."""

import re
import shutil

import pytest
from helpers import LESSON, grade, self_check, solution, stub, write

NORM = "mu = X.mean(axis=0)\nsigma = X.std(axis=0)\n"
DESCENT = "J = []\nfor _ in range(num_iters):\n    {}\n    {}\nreturn theta, J"
STEP = "theta = theta - alpha * compute_gradient(X, y, theta)"
COST = "J.append(compute_cost(X, y, theta))"
HELPER = """

def errors_of(X, y, theta):
# A comment at the margin.
    return X @ theta + y  #!
"""
# name: (function, body, the kinds of slip)
LOCATED = {
    "times_for_product": (
        "compute_cost",
        "h = X * theta  #!\ne = h - y\nreturn np.sum(e ** 2) / (2 * len(y))",
        ["entrywise_product"],
    ),
    "divided_by_mean": (
        "feature_norm",
        NORM + "Z = (X - mu) / mu  #!\nreturn Z, mu, sigma",
        ["wrong_variable"],
    ),
    "not_reset": (
        "compute_gradient",
        """
        grad = np.zeros(len(theta))
        total = 0  #!
        for j in range(len(theta)):
            for i in range(len(y)):
                total += (X[i] @ theta - y[i]) * X[i, j]
            grad[j] = total / len(y)
        return grad
        """,
        ["not_reset"],
    ),
    "other_index": (
        "compute_gradient",
        """
        grad = np.zeros(len(theta))
        for i in range(len(y)):
            error = X[i] @ theta - y[i]
            for j in range(len(theta)):
                grad[j] += error * X[i, i]  #!
        return grad / len(y)
        """,
        ["wrong_index"],
    ),
    "sample_deviation_of_two_columns": (
        "feature_norm",
        """
        Z = np.zeros(X.shape)
        mu = X.mean(axis=0)
        sigma = X.std(axis=0, ddof=1)  #!
        for j in range(2):  #!
            Z[:, j] = (X[:, j] - mu[j]) / sigma[j]
        return Z, mu, sigma
        """,
        ["divisor_option", "fixed_size"],
    ),
    "three_bugs": (
        "feature_norm",
        """
        mu = X.mean()  #!
        sigma = X.var(axis=0)  #!
        Z = X - mu / sigma  #!
        return Z, mu, sigma
        """,
        ["missing_axis", "wrong_statistic", "brackets"],
    ),
    "in_a_helper": (
        "compute_cost",
        "return np.mean(errors_of(X, y, theta) ** 2) / 2",
        ["sign"],
    ),
    "cost_too_early": ("gradient_descent", DESCENT.format(COST + "  #!", STEP), ["too_early"]),
    "second_line_of_a_statement": (
        "feature_norm",
        "return (\n(X - X.mean(0)) / X.std(0),\nX.mean(0),\nX.std(axis=0, ddof=1),  #!\n)",
        ["divisor_option"],
    ),
    "columns_of_a_vector": (
        "compute_gradient",
        "n = theta.shape[1]  #!\n"
        "return np.array([(X @ theta - y) @ X[:, j] for j in range(n)]) / len(y)",
        ["wrong_size"],
    ),
    "size_of_a_tuple": (
        "compute_gradient",
        "columns = range(np.size((X, 1)))  #!\n"
        "return np.array([(X @ theta - y) @ X[:, j] for j in columns]) / len(y)",
        None,
    ),
    "unfilled": (
        "compute_gradient",
        """
        np.full(len(theta), 7.5)  # leaves its numbers in the memory that comes next
        grad = np.empty(len(theta))  #!
        for i in range(len(y)):
            grad += (X[i] @ theta - y[i]) * X[i]
        return grad / len(y)
        """,
        ["unfilled_array"],
    ),
    "endless": (
        "compute_cost",
        """
        i, total = 0, 0
        while i < len(y):  #!
            total += (X[i] @ theta - y[i]) ** 2
        return total / (2 * len(y))
        """,
        ["loop_never_ends"],
    ),
}
SQUARES = "np.sum(np.power({}, 2))"
# name: (function, body, the slip, words that its feedback holds)
SLIPS = {
    "script_size": (
        "compute_cost",
        "return np.sum((X @ theta - y) ** 2) / (2 * m)",
        "stray_size",
        "Look at m.",
    ),
    "fixed_shape": (
        "compute_cost",
        "e = X @ theta.reshape(-1, 1) - y.reshape(47, 1)\nreturn np.mean(e ** 2) / 2",
        "stray_size",
        "Look at 47.",
    ),
    "matrices": (
        "compute_cost",
        f"return {SQUARES.format('X * theta.T - y')} / (2 * len(X))",
        "matrix_input_only",
        "np.matrix",
    ),
    "row_theta": (
        "compute_cost",
        f"assert theta.ndim == 2\nreturn {SQUARES.format('X @ theta.T - y')} / (2 * len(X))",
        "row_vectors_only",
        "(1, n)",
    ),
    "features_in_rows": (
        "compute_gradient",
        "return X @ (theta @ X - y) / X.shape[1]",
        "rows_for_columns",
        "transposed",
    ),
    "second_bias": (
        "normal_eqn",
        "X = add_bias(X)\nreturn np.linalg.pinv(X) @ y",
        "adds_ones_again",
        "a second time",
    ),
    "in_place_and_truncating": (
        "feature_norm",
        NORM + "X[:] = (X - mu) / sigma\nreturn X, mu, sigma",
        "integer_input",
        "overwrites an argument",
    ),
}
OTHERS = {
    "garbage_scores": ("feature_norm", NORM + "return np.sin(X), mu, sigma"),
    "mild_deviation": (
        "feature_norm",
        "mu, sigma = X.mean(0), X.std(0, ddof=1)\nreturn (X - mu) / sigma, mu, sigma",
    ),
    "averaged_twice": ("compute_cost", "return np.mean((X @ theta - y) ** 2) / (2 * len(y))"),
    "only_hidden": ("add_bias", "print('saw', X)\nreturn np.c_[np.ones(len(X)), X][:5]"),
    "beyond_repair": (
        "normal_eqn",
        "a = np.ones(X.shape[1])\nb = a\nfor _ in range(2):\n    b = b + a\nreturn b",
    ),
}
CASES = {name: case[:2] for name, case in (LOCATED | SLIPS | OTHERS).items()}


def text_of(name):
    function, body = CASES[name]
    return solution(**{function: body}) + HELPER * (name == "in_a_helper") + "\nm = 97\n"


def marked_lines(text):
    return [n for n, line in enumerate(text.split("\n"), 1) if line.endswith("#!")]


@pytest.fixture(scope="module")
def uncatalogued(course, tmp_path_factory):
    folder = shutil.copytree(course, tmp_path_factory.mktemp("lines") / "course")
    for path in (folder / "solutions/mistakes").glob("*.py"):
        path.write_text("")
    settings = folder / "course.toml"
    settings.write_text(settings.read_text().replace("cpu_seconds = 2 ", "cpu_seconds = 0.5 "))
    return folder


@pytest.fixture(scope="module")
def out(uncatalogued):
    return uncatalogued.parent / "out"


@pytest.fixture(scope="module")
def verdicts(uncatalogued, out):
    folder = write(uncatalogued.parent / "class", {f"{n}.py": text_of(n) for n in CASES})
    found = grade(uncatalogued, folder, out)
    return {name: found[name]["exercises"][CASES[name][0]] for name in CASES}


def page(out, student):
    return (out / "students" / student / "feedback.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", LOCATED)
def test_the_faulty_lines_are_shown_with_their_kinds(verdicts, name):
    verdict, text, kinds = verdicts[name], text_of(name), LOCATED[name][2]
    assert verdict["faulty_lines"] == marked_lines(text)
    assert kinds is None or [fault["kind"] for fault in verdict["faults"]] == kinds
    assert kinds is None or verdict["repaired"]
    for line in verdict["faulty_lines"]:
        assert f"line {line}:\n    {text.splitlines()[line - 1].strip()}\n" in verdict["feedback"]


def test_finding_a_repair_earns_nothing(verdicts):
    assert verdicts["three_bugs"]["repaired"] and verdicts["three_bugs"]["score"] == 0


def test_no_hint_is_false(verdicts):
    assert "runs past the end" not in verdicts["columns_of_a_vector"]["feedback"]
    assert "runs past the end" not in verdicts["size_of_a_tuple"]["feedback"]
    assert "random" not in verdicts["unfilled"]["feedback"]


def test_the_fix_is_never_printed(verdicts):
    feedback = verdicts["times_for_product"]["feedback"]
    assert "entry by entry" in feedback and "h has shape (3, 2)" in feedback
    assert "@" not in feedback.replace("gufunc", "")


def test_when_unsure_nothing_is_red(verdicts, out):
    assert verdicts["beyond_repair"]["faulty_lines"] == []
    assert "<mark" not in page(out, "beyond_repair")


def test_the_page_marks_just_the_faulty_line_even_in_a_helper(verdicts, out):
    marked = set(re.findall(r"<mark[^>]*>(.*)", page(out, "in_a_helper")))
    assert marked == {"    return X @ theta + y  #!"}


def test_the_students_own_steps_stand_beside_their_code(verdicts, out):
    steps = [step["text"] for step in verdicts["divided_by_mean"]["steps"]]
    assert steps[0] == "mu = [3.0, 40.0], shape (2,)"
    assert f"mu = X.mean(axis=0)\n</span><samp>{steps[0]}</samp>" in page(out, "divided_by_mean")


def test_results_have_their_names(verdicts):
    assert "in X_norm." in verdicts["divided_by_mean"]["feedback"]


@pytest.mark.parametrize("name", SLIPS)
def test_right_mathematics_in_another_convention_is_a_slip(verdicts, name):
    verdict, (_, _, slip, words) = verdicts[name], SLIPS[name]
    assert 0.6 <= round(verdict["score"] / verdict["max_score"], 6) <= 0.9
    assert verdict["mistake"] == slip
    assert words in verdict["feedback"]


def test_a_convention_that_fits_by_chance_is_no_slip(verdicts):
    assert verdicts["averaged_twice"]["score"] == 0


def test_the_milder_mistake_scores_no_less(verdicts):
    assert verdicts["mild_deviation"]["score"] >= verdicts["garbage_scores"]["score"] > 0


def test_a_hidden_failure_gets_a_small_example_that_gives_nothing_away(verdicts, out):
    verdict = verdicts["only_hidden"]
    example = verdict["example"]
    assert example["call"].count("], ") + example["call"].count("],\n") == 5  # six rows
    assert example["printed"].count("saw") == 1
    for hidden in ("2104", "1600", "2400"):
        assert hidden not in page(out, "only_hidden")


def test_the_report_groups_by_the_edit_that_repairs(verdicts, out):
    report = (out / "report.html").read_text(encoding="utf-8")
    group = re.search(r"<li id.{0,200}<small>divisor_option</small>.*?</li>", report, re.S)[0]
    assert {"mild_deviation", "sample_deviation_of_two_columns"} <= set(re.findall(r"\w+", group))


def test_feedback_is_the_same_on_every_run(uncatalogued, verdicts, tmp_path):
    names = ["three_bugs", "only_hidden", "beyond_repair", "not_reset"]
    folder = write(tmp_path / "class", {f"{name}.py": text_of(name) for name in names})
    again = grade(uncatalogued, folder, tmp_path / "out", "--jobs", 1)
    assert all(again[name]["exercises"][CASES[name][0]] == verdicts[name] for name in names)


def test_code_that_sees_the_candidates_cannot_pass_them_on(uncatalogued, tmp_path):
    """It raises, prints and keeps in its variables every piece of code that it can find."""
    spy = """
        import sys
        frame, found = sys._getframe(), []
        while frame:
            found += [str(getattr(v, 'drafts', '')) for v in list(frame.f_locals.values())]
            frame = frame.f_back
        seen = [text for text in found if 'linalg' + '.solve' in text or 'lst' + 'sq' in text]
        print(seen)
        theta = X.T @ y
        if seen:
            raise ValueError(seen)
        return theta
    """
    folder = write(tmp_path / "class", {"spy.py": solution(normal_eqn=spy)})
    verdict = grade(uncatalogued, folder, tmp_path / "out")["spy"]["exercises"]["normal_eqn"]
    assert verdict["steps"] and not re.search(r"linalg\.solve|lstsq", str(verdict))


def test_the_self_check_finds_the_lines_too(handout):
    text = text_of("three_bugs")
    write(handout, {f"assignments/{LESSON}.py": text})
    output = self_check(handout, "-k", "feature_norm", status=1).output
    assert [int(n) for n in re.findall(r"\.py, line (\d+):", output)] == marked_lines(text)
    assert "Your steps on this call:" in output


CURVES = """
figure, panel = plt.subplots()
for alpha, J in list(histories.items()){}:
    panel.plot(J, label=str(alpha))
{}
return figure
"""
FINISH = "panel.legend(); panel.set(xlabel='step', ylabel='cost')"
ZOOM = "\nzoom = figure.add_subplot(2, 2, 2)\nfor J in histories.values():\n    zoom.plot(J[:3])"
BOXES = """
figure, panels = plt.subplots(1, len(data.columns))
for panel, name in zip(panels, {}):
    panel.boxplot(data[{}])
    panel.set_title(name)
return figure
"""
ROW_BY_ROW = """
figure, panels = plt.subplots(1, 3)
for panel, points in zip(panels, [X, X - X.mean(0), feature_norm(X)[0]]):
    for row in [*points, points.mean(0)]:
        panel.plot(*row, 'o')
return figure
"""


def figures(course, folder, lesson, cases):
    files = {f"{name}/{lesson}.py": solution(lesson, **body) for name, body in cases.items()}
    files |= {f"{name}/{LESSON}.py": stub() for name in cases}
    found = grade(course, write(folder / "class", files), folder / "out", lesson=lesson)
    return {name: found[name]["exercises"][next(iter(cases[name]))] for name in cases}


def test_more_right_curves_never_score_less(course, tmp_path):
    bodies = {
        "one": CURVES.format("[:1]", FINISH),
        "all_but_one": CURVES.format("[:-1]", FINISH),
        "bare": CURVES.format("", ""),
        "zoomed": CURVES.format("", FINISH + ZOOM),
    }
    cases = {name: {"plot_cost_history": body} for name, body in bodies.items()}
    found = figures(course, tmp_path, "learning_rate", cases)
    assert 0 < found["one"]["score"] <= found["all_but_one"]["score"]
    assert found["zoomed"]["outcome"] == "passed"
    assert "The curve for alpha = 0.3: missing." in found["all_but_one"]["feedback"]
    assert "The legend: missing" in found["bare"]["feedback"]
    assert "Axis labels: none" in found["bare"]["feedback"]
    assert "8.8" not in found["one"]["example"]["expected"]
    assert page(tmp_path / "out", "one").count('class="sketch"') == 2


def test_right_boxes_in_another_order_beat_a_wrong_column(course, tmp_path):
    cases = {
        "reordered": {"plot_boxplots": BOXES.format("data.columns[::-1]", "name")},
        "one_column": {"plot_boxplots": BOXES.format("data.columns", "data.columns[0]")},
        "row_by_row": {"plot_normalization": ROW_BY_ROW},
    }
    found = figures(course, tmp_path, "feature_scaling", cases)
    assert found["reordered"]["score"] >= found["one_column"]["score"]
    assert found["reordered"]["score"] > 0 and "out of order" in found["reordered"]["feedback"]
    assert "The box of bedrooms: other values" in found["one_column"]["feedback"]
    assert found["row_by_row"]["outcome"] == "passed"
