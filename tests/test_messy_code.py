"""Ordinary mess keeps full marks, and broken work loses only what is broken."""

import json
import textwrap

import pytest
from helpers import LESSON, grade, grades, outcomes, results, solution, stub, write

RIGHT = solution()
SCRIPTS = {
    "input": "name = input('Name? ')",
    "show": "import matplotlib.pyplot as plt; plt.plot([1]); plt.show()",
    "path": "data = open('C:/Users/me/houses.txt').read()",
    "exit": "__import__('sys').exit(1)",
    "hard_exit": "__import__('os')._exit(0)",
    "loop": "while True: pass",
    "segfault": "__import__('ctypes').string_at(0)",
}
# With this, the functions need the script, so it is really run.
NEEDS_SCRIPT = solution(add_bias="return np.c_[np.full(len(X), ONE), X]") + "\nONE = np.cos(0)\n"
COST = "return np.sum((X @ theta - y) ** 2) / (2 * len(y))"
FULL_MARKS = {
    "loud": solution(add_bias="print('x' * 2 * 10**8)\nreturn np.c_[np.ones(len(X)), X]")
    + "\nimport warnings\nprint('y' * 2 * 10**8)",
    "flood": solution(compute_cost=f"for _ in range(300_000): print('x' * 99)\n{COST}"),
    "dots": solution(compute_cost=f"for _ in range(30_000): print(end='.')\n{COST}"),
    "chatty": solution(compute_cost=f"print(theta); __import__('warnings').warn('hm')\n{COST}"),
    "descriptor": solution(
        add_bias="__import__('os').write(1, b'x' * 10**7)\nreturn np.c_[np.ones(len(X)), X]"
    ),
    "pause": solution(compute_cost=f"input('Press Enter'); breakpoint()\n{COST}"),
    "shadowed": RIGHT + "\nlen = 3\nsum = 0\n",
    "setting_named_as_a_builtin": "max = 2\n" + solution(compute_cost=COST.replace("(2", "(max")),
    "rebound": NEEDS_SCRIPT + "predict = 3.0\n",
    "redefined": "def add_bias(X):\n    return X +\n" + RIGHT,
    "modern": "from __future__ import annotations\nimport dataclasses, functools\n"
    "@dataclasses.dataclass\nclass Fit:\n    errors: Unknown\n"
    "def logged(f):\n    @functools.wraps(f)\n    def inner(*a): return f(*a)\n    return inner\n"
    + solution(
        compute_cost="return np.mean(Fit(X @ theta - y).errors ** 2) / 2",
    ).replace("def predict", "@logged\ndef predict"),
    "setup": "def setup():\n    global HALF\n    HALF = 0.5\nsetup()\n"
    + solution(compute_cost="return HALF * np.mean((X @ theta - y) ** 2)"),
    "aliased": RIGHT.replace("def normal_eqn", "def solve") + "\nnormal_eqn = solve\n",
    "absent_library": "import no_such_library\n" + RIGHT,
    "scratch": solution(
        add_bias="""
        import os, tempfile
        os.makedirs('a/b', exist_ok=True); np.save('a/b/x.npy', X); tempfile.TemporaryFile()
        assert len(np.loadtxt('ex1data2.txt', delimiter=',')) == 47
        assert len(open('datasets/ex1data2.txt').readlines()) == 47
        return np.c_[np.ones(len(X)), np.load('a/b/x.npy')]
        """
    ),
    "threads": solution(
        normal_eqn="from concurrent.futures import ThreadPoolExecutor\n"
        "return ThreadPoolExecutor().submit(np.linalg.lstsq, X, y, None).result()[0]"
    ),
    "shared_import": RIGHT.replace("import numpy", "import no_such_library, numpy"),
    "guarded_import": RIGHT.replace("import numpy", "if __name__ == '__main__':\n    import numpy"),
    "annotated": RIGHT.replace("def add_bias(X)", "def add_bias(X: Tensor) -> Tensor"),
    "stub_after": RIGHT + stub(),
    "broken_method": RIGHT + "class Model:\n    def predict(self:\n        pass\n",
    "pasted": textwrap.indent(RIGHT, "  ").replace("    ", "\xa0" * 4),
    "top_level_print_statement": RIGHT + "\nprint 'done'\n",
}
BROKEN = {
    "spins": ("while True: pass", "timeout"),
    "swallows": ("while True:\n    try:\n        while True: pass\n    except: pass", "timeout"),
    "sleeps": ("import time; time.sleep(30)", "timeout"),
    "recurses": ("return normal_eqn(X, y)", "error"),
    "allocates": ("return [np.ones(10**7) for _ in range(25)] and None", "memory"),
    "segfaults": ("import ctypes; ctypes.string_at(0)", "error"),
    "exits": ("raise SystemExit", "error"),
    "hard_exits": ("import os; os._exit(0)", "error"),
    "huge_reply": ("return np.ones(10**6)", "error"),
    "endless_nesting": ("a = []; a.append(a); return a", "error"),
    "absurd_shape": ("return np.empty((2**62, 0), bool)", "error"),
    "long_list": ("return [1] * 200_000", "wrong"),
    "ragged_text": ("return [''] * 20000 + ['x' * 50000]", "wrong"),
}
SYNTAX = {
    "colon": "if X\n    return X",
    "bracket": "return np.c_[np.ones(len(X), X]",
    "unclosed": "return np.hstack((X,\n    X",
    "quote": '"""Adds ones.\nreturn X',
    "indent": "ones = 1\n  return X",
}


@pytest.fixture(scope="module")
def out(course, tmp_path_factory):
    files = {f"{name}.py": text for name, text in FULL_MARKS.items()}
    for name, line in SCRIPTS.items():
        files[f"skipped_{name}.py"] = f"# A script.\n\n{line}\n{RIGHT}"
        files[f"run_{name}.py"] = f"# A script.\n\n{line}\n{NEEDS_SCRIPT}"
    files |= {f"{name}.py": solution(normal_eqn=body) for name, (body, _) in BROKEN.items()}
    for name, body in SYNTAX.items():
        text = solution(add_bias=body)
        files[f"syntax_{name}.py"] = text.replace("(X, y):\n", '(X, y):\n    """Solves."""\n')
    files["first_spins.py"] = solution(feature_norm="while True: pass")
    cells = [{"cell_type": "code", "source": text} for text in (RIGHT, "def add_bias(X:")]
    files["half_retyped.ipynb"] = json.dumps({"cells": cells})
    files["untouched.py"] = stub()
    files["misspelt.py"] = RIGHT.replace("def normal_eqn", "def normal_equation")
    files[f"helped/{LESSON}.py"] = "from maths.tools import half\n" + solution(
        compute_cost="return half(np.mean((X @ theta - y) ** 2))"
    )
    files[f"shadows/{LESSON}.py"] = "import statistics\nfrom .two import TWO\n" + solution(
        compute_cost="return statistics.mean_square(X @ theta - y) / TWO"
    )
    files["shadows/statistics.py"] = "def mean_square(e):\n    return (e * e).mean()\n"
    files["shadows/two.py"] = "TWO = 1 + 1\n"
    files["kept_raise.py"] = solution(compute_cost=f"raise NotImplementedError\n{COST}")
    files["dedented.py"] = solution(compute_cost=f"pass\n{COST}").replace(f"    {COST}", COST)
    files["needs_library.py"] = solution(normal_eqn="import no_such_library")
    files["helped/maths/tools.py"] = "input()\nTWO = 1 + 1\ndef half(x):\n    return x / TWO\n"
    folder = tmp_path_factory.mktemp("messy")
    grade(course, write(folder / "class", files), folder / "out", "--jobs", 4)
    return folder / "out"


@pytest.fixture(scope="module")
def marked(out):
    return results(out)


@pytest.mark.parametrize("student", [*FULL_MARKS, "helped", "shadows", "half_retyped"])
def test_ordinary_python_keeps_its_meaning(marked, student):
    assert outcomes(marked[student]) == {}
    assert marked[student]["score"] == 20
    assert marked[student]["flags"] == []


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("how", ["skipped", "run"])
def test_functions_after_a_script_count_and_a_note_names_its_line(marked, out, how, script):
    assert marked[f"{how}_{script}"]["score"] == 20
    if (how, script) != ("run", "show"):  # which runs without trouble
        assert "line 3" in grades(out)[f"{how}_{script}"]["notes"]


@pytest.mark.parametrize("student", BROKEN)
def test_a_runaway_function_costs_only_itself(marked, student):
    assert outcomes(marked[student]) == {"normal_eqn": BROKEN[student][1]}


def test_functions_after_a_timeout_are_still_graded(marked):
    assert outcomes(marked["first_spins"]) == {"feature_norm": "timeout"}


@pytest.mark.parametrize("kind", SYNTAX)
def test_a_syntax_error_costs_one_function_and_names_its_line(marked, kind):
    result = marked[f"syntax_{kind}"]
    assert outcomes(result) == {"add_bias": "error"}
    first = RIGHT.split("\n").index("def add_bias(X):") + 2
    feedback = result["exercises"]["add_bias"]["feedback"]
    assert f"syntax_{kind}.py, line {first + (kind == 'indent')}:" in feedback


def test_the_untouched_stub_gets_nothing(marked):
    assert marked["untouched"]["score"] == 0
    assert list(outcomes(marked["untouched"]).values()) == ["not_started"] * 7


def test_a_misspelt_function_is_missing(marked):
    assert outcomes(marked["misspelt"]) == {"normal_eqn": "missing"}
    assert marked["misspelt"]["notes"] == ["Is normal_equation meant to be called normal_eqn?"]


@pytest.mark.parametrize(
    ("student", "mistake", "line"),
    [("kept_raise", "leftover_raise", "raise Not"), ("dedented", "line_outside_function", COST)],
)
def test_a_slip_in_the_text_is_named_with_its_line(marked, student, mistake, line):
    exercise = marked[student]["exercises"]["compute_cost"]
    assert exercise["mistake"] == mistake
    assert f":\n    {line}" in exercise["feedback"]


def test_staff_hear_of_marks_lost_to_an_absent_library(marked):
    [flag] = marked["needs_library"]["flags"]
    assert "no_such_library" in flag
