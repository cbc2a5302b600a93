"""The three classes of solutions, the general diagnoses, and one mistake costing marks once."""

import pytest
from helpers import LESSON, grade, outcomes, results, solution, stub, write

NORM = "mu, sigma = X.mean(0), X.std(0)\n"
COST = "np.mean((X @ theta - y) ** 2) / 2"
FIT = "np.linalg.lstsq(X, y, rcond=None)[0]"
RIGHT = {
    "matrix": ("normal_eqn", "X = np.matrix(X); return (X.T * X).I * X.T * np.matrix(y).T"),
    "one_by_one": ("compute_cost", f"return np.array([[{COST}]])"),
    "series": ("normal_eqn", f"import pandas as pd; return pd.Series({FIT})"),
    "lists": ("feature_norm", NORM + "return [((X - mu) / sigma).tolist(), list(mu), sigma[None]]"),
    "list_for_its_caller": ("compute_gradient", "return list(X.T @ (X @ theta - y) / len(y))"),
    "epsilon": ("feature_norm", NORM + "return (X - mu) / (sigma + 1e-8), mu, sigma"),
}
SLIPS = {
    "changed_input": ("normal_eqn", f"theta = {FIT}; y[:] = 0; return theta"),
    "column_vectors_only": (
        "compute_cost",
        "e = X @ theta - y; return (e.T @ e)[0, 0] / 2 / len(y)",
    ),
    "integer_input": ("normal_eqn", f"return {FIT}.astype(X.dtype)"),
    "wrong_order": ("feature_norm", NORM + "return sigma, (X - mu) / sigma, mu"),
}
# A known mistake, then kinds of faulty line, then patterns in the answers.
WRONG = {
    "cost_divided_by_m": ("compute_cost", f"return 2 * {COST}"),
    "extra_term": ("normal_eqn", f"return {FIT} + 3"),
    "sign": ("compute_cost", f"return -{COST}"),
    "transpose": ("feature_norm", NORM + "return ((X - mu) / sigma).T, mu, sigma"),
    "digits_lost": ("compute_cost", f"return int({COST})"),
    "several_results": ("normal_eqn", "return np.linalg.lstsq(X, y, rcond=None)"),
    "sign_lost": ("normal_eqn", f"return abs({FIT})"),
    "wrong_shape": ("normal_eqn", f"return np.r_[{FIT}, 1, 2]"),
    "wrong_count": ("feature_norm", NORM + "return X, X, mu, sigma"),
    "rounded": ("normal_eqn", f"return {FIT}.round(5)"),
    "no_return": ("normal_eqn", f"print({FIT})"),
    "undefined_global": ("normal_eqn", f"return {FIT} * scale"),
    "reads_global": ("normal_eqn", f"return {FIT} * len(houses) / len(y) ** 2"),
    "constant_answer": ("normal_eqn", "return np.array([2.5, 1.0])"),
}


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    script = "\nhouses = np.loadtxt('ex1data2.txt', delimiter=',')\n"
    cases = RIGHT | SLIPS | WRONG
    files = {
        f"{case}.py": solution(**{name: body}) + script for case, (name, body) in cases.items()
    }
    files["twice.py"] = solution(
        compute_cost=f"return 2 * {COST}",
        gradient_descent="""
        costs = []
        for _ in range(num_iters):
            costs.append(compute_cost(X, y, theta))
            theta = theta - alpha * compute_gradient(X, y, theta)
        return theta, costs
        """,
    )
    files["columns.py"] = solution(
        compute_cost=f"return 2 * {COST}",
        gradient_descent="""
        y, theta, costs = y.reshape(-1, 1), theta.reshape(-1, 1), []
        for _ in range(num_iters):
            theta = theta - alpha * compute_gradient(X, y, theta)
            costs.append(compute_cost(X, y, theta))
        return theta, costs
        """,
    )
    files["skips.py"] = solution(compute_gradient="raise NotImplementedError")
    folder = tmp_path_factory.mktemp("fair")
    grade(course, write(folder / "class", files), folder / "out")
    return results(folder / "out")


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_style_gets_full_marks(marked, style):
    assert marked[style]["score"] == 20


@pytest.mark.parametrize("slip", SLIPS)
def test_a_broken_contract_keeps_at_least_half_and_is_named(marked, slip):
    exercise = marked[slip]["exercises"][SLIPS[slip][0]]
    assert exercise["mistake"] == slip
    assert exercise["max_score"] / 2 <= exercise["score"] < exercise["max_score"]
    assert list(outcomes(marked[slip])) == [SLIPS[slip][0]]


@pytest.mark.parametrize("mistake", WRONG)
def test_a_mistake_is_named_and_costs_marks_once(marked, mistake):
    result, name = marked[str(mistake)], WRONG[mistake][0]
    assert result["exercises"][name]["mistake"] == mistake
    assert result["exercises"][name]["score"] < result["exercises"][name]["max_score"]
    assert f"Call:     {name}(" in result["exercises"][name]["feedback"]
    assert list(outcomes(result)) == [name]


def test_a_second_mistake_is_found_behind_a_dependencys(marked):
    descent = marked["twice"]["exercises"]["gradient_descent"]
    assert descent["mistake"] == "cost_before_update"
    assert "our compute_cost standing in" in descent["feedback"]


def test_a_stand_in_serves_a_caller_that_works_in_columns(marked):
    assert list(outcomes(marked["columns"])) == ["compute_cost"]


def test_a_skipped_exercise_does_not_cost_the_one_that_calls_it(marked):
    assert outcomes(marked["skips"]) == {"compute_gradient": "not_started"}


@pytest.mark.parametrize("lesson", ["learning_rate", "polynomial_regression"])
def test_an_earlier_lesson_costs_nothing_in_a_later_one(course, tmp_path, lesson):
    earlier = {"wrong": solution(compute_gradient="return -theta"), "untouched": stub()}
    files = {f"{student}/{lesson}.py": solution(lesson) for student in [*earlier, "absent"]}
    files |= {f"{student}/{LESSON}.py": text for student, text in earlier.items()}
    marked = grade(course, write(tmp_path / "class", files), tmp_path / "out", lesson=lesson)
    assert [result["score"] for result in marked.values()] == [20] * 3


def test_a_constant_yes_or_no_gets_nothing(course, tmp_path):
    lesson = "learning_rate"
    files = {
        f"{answer}.py": solution(
            lesson,
            is_diverging=f"return {answer}",
            iterations_to_converge=f"return {answer} or None",
            choose_learning_rate=f"return alphas[-{answer}]",
        )
        for answer in (True, False)
    }
    for result in grade(
        course, write(tmp_path / "class", files), tmp_path / "out", lesson=lesson
    ).values():
        scores = {name: exercise["score"] for name, exercise in result["exercises"].items()}
        assert [scores[name] for name in outcomes(result)] == [0, 0, 0]
