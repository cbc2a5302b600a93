"""A lesson of an instructor's own, whose values are not all arrays of floats."""

import shutil

import pytest
from helpers import autograder, edit, grade, outcomes, self_check, write

LESSON = "assorted"
HEAD = '''import numpy as np
import pandas as pd
from sklearn.cluster import KMeans


def example_sales():
    """A helper that students are given."""
    return pd.Series([3, 1, 2], index=["pear", "fig", "plum"])
'''
# Each exercise's parameter, example, starter code, solution and the grader's arguments.
EXERCISES = {
    "factorial": ("n", "4", "", "return int(np.prod(np.arange(1, n + 1)))", "10"),
    "doubled": ("sales", "example_sales()", "", "return sales * 2", "series(rng)"),
    "kinds": (
        "table",
        "pd.DataFrame({'a': [1], 'b': [0.5]})",
        "",
        "return [str(kind) for kind in table.dtypes] + list(table.index)",
        "series(rng).to_frame('a').astype('int8').assign(b=0.5)",
    ),
    "letters": ("text", "'ab'", "", "return set(text)", "f'Opaque glass\\r\\n{rng.random()}'"),
    "roots": ("x", "np.array([4.0, -1.0])", "", "return x**0.5", "np.r_[rng.random(3), -1]"),
    "ends": ("x", "[3, 1, 2]", "", "return min(x), max(x)", "rng.random(4).tolist(), view=width"),
    "smallest": ("x", "[2, 1]", "", "x.sort()\n    return x[0]", "rng.random(4).tolist()"),
    "average": ("x", "[1, 3]", "m = len(x)", "J = sum(x) / m", "rng.random(4).tolist()"),
    "tail": ("z", "1.0", "", "return float(np.exp(-z))", "rng.uniform(50, 60)"),
    "centres": (
        "X",
        "np.array([[0.0], [1], [9], [10]])",
        "",
        "return np.sort(KMeans(2, random_state=0).fit(X).cluster_centers_.ravel())",
        "rng.random((8, 1)) + np.arange(8)[:, None] // 4 * 9",
    ),
}
GRADERS = """import numpy as np
import pandas as pd
import pytest


def series(rng):
    return pd.Series(rng.integers(1, 9, 3) * [1, 10, 100] // 9 + 1, index=["c", "a", "b"])


def width(result, x):
    return {"width": abs(result[1] - result[0])}


@pytest.mark.exercise("factorial")
def test_other_factorials(check, rng):
    check(int(rng.integers(5, 9)))


@pytest.mark.exercise("tail")
def test_a_nearer_tail(check, rng):
    check(rng.uniform(2, 3))


@pytest.mark.exercise("smallest")
def test_one_item(check):
    check([5])
"""
RIGHT = {
    "in_another_order": {"doubled": "return (sales * 2).sort_index()"},
    "list_for_tuple": {"ends": "return [min(x), max(x)]"},
    "same_under_the_view": {"ends": "return max(x), min(x)"},
    "emptied": {"smallest": "found = min(x)\n    x.clear()\n    return found"},
    "as_the_reference": {},
}
WRONG = {
    "off_by_one": {"factorial": "return int(np.prod(np.arange(1, n + 1))) + (n == 10)"},
    "wrong_labels": {"doubled": "return pd.Series(sales.values * 2, sorted(sales.index))"},
    "without_return": {"letters": "return set(text.replace('\\r', ''))"},
    "nought": {"tail": "return 0.0"},
    "nan_everywhere": {"roots": "return x * np.nan"},
    "nan_nowhere": {"roots": "return np.nan_to_num(x**0.5)"},
    "small_integers": {"kinds": "return ['int64', 'float64'] + list(table.index)"},
}


def source(**bodies):
    text = HEAD
    for name, (parameter, example, starter, body, _) in EXERCISES.items():
        lines = [f'"""Do it.\n\n    >>> _ = {name}({example})\n    """', starter]
        lines += ["### BEGIN SOLUTION", bodies.get(name, body), "### END SOLUTION"]
        lines += ["return J"] * bool(starter)
        text += f"\n\ndef {name}({parameter}):\n" + "".join(f"    {x}\n" for x in lines if x)
    return text


@pytest.fixture(scope="module")
def authored(course, tmp_path_factory):
    own = shutil.copytree(course, tmp_path_factory.mktemp("authored") / "course")
    autograder("new", LESSON, cwd=own)
    graders = GRADERS + "".join(
        f'\n\n@pytest.mark.exercise("{name}")\ndef test_{name}(check, rng):\n    check({row[4]})\n'
        for name, row in EXERCISES.items()
    )
    files = {f"{LESSON}.py": source(), f"graders/test_{LESSON}.py": graders}
    write(own / "solutions", files | {f"mistakes/{LESSON}.py": ""})
    edit(
        own / f"solutions/graders/test_{LESSON}.py", "test_factorial(check, rng)", "test_ten(check)"
    )
    assert (
        "ok (10 exercises" in autograder("verify", LESSON, "--update", "--seeds", 2, cwd=own).stdout
    )
    return own


@pytest.fixture(scope="module")
def marked(authored, tmp_path_factory):
    folder = tmp_path_factory.mktemp("assorted")
    files = {f"{student}.py": source(**bodies) for student, bodies in (RIGHT | WRONG).items()}
    files["untouched.py"] = (authored / f"assignments/{LESSON}.py").read_text()
    return grade(authored, write(folder / "class", files), folder / "out", lesson=LESSON)


@pytest.mark.parametrize("student", RIGHT)
def test_right_values_pass(marked, student):
    assert (outcomes(marked[student]), marked[student]["flags"]) == ({}, [])


@pytest.mark.parametrize("student", WRONG)
def test_wrong_values_fail(marked, student):
    assert outcomes(marked[student]) == dict.fromkeys(WRONG[student], "wrong")


def test_a_constant_zero_earns_nothing_where_the_answers_are_tiny(marked):
    assert marked["nought"]["exercises"]["tail"]["score"] == 0


def test_starter_code_is_not_work(authored, marked):
    assert outcomes(marked["untouched"]) == dict.fromkeys(EXERCISES, "not_started")
    own = shutil.copytree(authored, authored.parent / "edited")
    edit(own / f"solutions/{LESSON}.py", "m = len(x)", "m = max(len(x), 1)")
    autograder("verify", LESSON, "--update", "--seeds", 1, cwd=own)
    assert "max(len(x), 1)" in (own / f"assignments/{LESSON}.py").read_text()


def test_the_self_check_agrees(authored, tmp_path):
    autograder("release", LESSON, "--out", tmp_path, "--course", authored)
    bodies = RIGHT["same_under_the_view"] | RIGHT["emptied"] | RIGHT["in_another_order"]
    write(tmp_path, {f"assignments/{LESSON}.py": source(**bodies)})
    assert "10 passed" in self_check(tmp_path).stdout


@pytest.mark.parametrize(("option", "status"), [("", 1), (", raises=NameError", 0)])
def test_a_known_mistake_may_not_crash_on_a_typo(own_course, option, status):
    autograder("new", "squares", cwd=own_course)
    mistake = (
        f'@mistake("total_of_squares"{option})\ndef cubes(x):\n    "Cubed."\n    return z**3\n'
    )
    write(
        own_course, {"solutions/mistakes/squares.py": f"from autograder import mistake\n{mistake}"}
    )
    done = autograder("verify", "squares", "--update", "--seeds", 1, cwd=own_course, status=status)
    assert ("crashes with NameError" in done.stdout) == bool(status)
