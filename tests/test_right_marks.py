"""Ordinary work that a grader which predicts, rather than observes, would mark wrongly."""

import json
import os
import shutil
import zipfile

import nbformat
import pytest
from helpers import (
    LESSON,
    autograder,
    edit,
    grade,
    notebook,
    outcomes,
    self_check,
    solution,
    stub,
    write,
)
from nbconvert import PythonExporter

RIGHT = solution()
COST = "return np.mean((X @ theta - y) ** 2) / 2"
TWICE = "return np.mean((X @ theta - y) ** 2)"
FIT = "np.linalg.lstsq(X, y, rcond=None)[0]"
BIAS = "def add_bias(X):\n    return np.c_[np.ones(len(X)), X]"
WITHOUT_BIAS = RIGHT.replace("def add_bias", "def unused")
SIX_DONE = solution(normal_eqn="raise NotImplementedError")
NAMES = [line[4:].partition("(")[0] for line in RIGHT.splitlines() if line.startswith("def ")]
PLACEHOLDERS = "".join(f"def {name}(*arguments):\n    return None\n" for name in NAMES)
TWO_MISTAKES = solution(compute_cost=TWICE, normal_eqn="return y")


def descent_through(call, between=""):
    """A wrong compute_cost, and a right descent that reaches it by `call`."""
    body = f"""
    costs = []
    for _ in range(num_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append({call})
    return theta, costs
    """
    text = solution(compute_cost=TWICE, gradient_descent=body)
    return text.replace("def gradient_descent", f"{between}\ndef gradient_descent")


def in_format_3(*cells):
    code = [nbformat.v3.new_code_cell(input=cell) for cell in cells]
    old = nbformat.v3.new_notebook(worksheets=[nbformat.v3.new_worksheet(cells=code)])
    return nbformat.v3.writes_json(old)


def exported(*cells):
    return PythonExporter().from_notebook_node(nbformat.reads(notebook(*cells), 4))[0]


COLAB = "\n# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
MODEL = "class Model:\n    cost = staticmethod(compute_cost)\nmodel = Model()"
FULL_MARKS = {
    "prompts.ipynb": notebook(WITHOUT_BIAS, ">>> " + BIAS.replace("\n", "\n... ")),
    "display.ipynb": notebook(solution(compute_cost=f"display(theta)\n{COST}")),
    "writefile.ipynb": notebook(
        RIGHT, "%%writefile old_attempt.py\ndef add_bias(X):\n    return X"
    ),
    "own_module.ipynb": notebook(
        f"%%writefile tools.py\nimport numpy as np\n{BIAS}", WITHOUT_BIAS, "from tools import *"
    ),
    "nbconvert.py": exported(WITHOUT_BIAS, f"%%time\n{BIAS}"),
    "colab.py": WITHOUT_BIAS + COLAB + "# " + BIAS.replace("\n", "\n# ") + "\n",
    "pylab.ipynb": notebook("%pylab inline", RIGHT.replace("import numpy as np", "")),
    "format_3.ipynb": in_format_3("%matplotlib inline", RIGHT),
    "pool.py": solution(
        normal_eqn=f"""
        import time
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(8) as pool:
            return [*pool.map(lambda n: time.sleep(0.01) or {FIT}, range(16))][-1]
        """
    ),
    "float32.py": solution(
        feature_norm="X = X.astype('float32')\nmu, sigma = X.mean(0), X.std(0)\n"
        "return (X - mu) / sigma, mu, sigma"
    ),
    "slow_on_long_runs.py": RIGHT.replace(
        "def predict",
        "quick = gradient_descent\ndef gradient_descent(*given):\n"
        "    __import__('time').sleep(2.5 * (given[-1] > 1000))\n"
        "    return quick(*given)\ndef predict",
    ),
    "scipy.py": "import scipy.linalg\n" + solution(normal_eqn="return scipy.linalg.lstsq(X, y)[0]"),
    # The exercises forbid model libraries, but the rest of the file may use them.
    "sklearn_fit.py": "from sklearn.linear_model import LinearRegression\n"
    "ONE = round(LinearRegression(n_jobs=-1).fit([[0], [1]], [0, 1]).coef_[0])\n"
    + solution(add_bias="return np.c_[np.full(len(X), ONE), X]"),
    "statsmodels_fit.py": "import statsmodels.api as sm\n"
    "ONE = round(sm.OLS([1, 2], [1, 2]).fit().params[0])\n"
    + solution(add_bias="return np.c_[np.full(len(X), ONE), X]"),
}
COSTS_ONCE = {
    "table.py": descent_through("LOSS['mse'](X, y, theta)", "LOSS = {'mse': compute_cost}"),
    "method.py": descent_through("model.cost(X, y, theta)", MODEL),
    "partial.py": descent_through(
        "cost(X, y)(theta)",
        "import functools\ncost = lambda *data, f=compute_cost: functools.partial(f, *data)",
    ),
    "keyword.py": descent_through("compute_cost(X, y, theta, verbose=False)").replace(
        "def compute_cost(X, y, theta)", "def compute_cost(X, y, theta, verbose=True)"
    ),
}
OTHERS = {
    f"scratch/{LESSON}.py": SIX_DONE,
    "scratch/scratch.py": PLACEHOLDERS,
    f"both/{LESSON}.py": TWO_MISTAKES,
    f"both/{LESSON}.ipynb": notebook(RIGHT),
    f"settings/{LESSON}.py": "import cfg; cfg.setup()\n"
    + solution(compute_cost="return cfg.HALF * np.mean((X @ theta - y) ** 2)"),
    "settings/cfg.py": "HALF = 1\ndef setup():\n    global HALF\n    HALF = 0.5\n",
    f"as_text/{LESSON}.txt": notebook(("markdown", "Read this. " * 3000), RIGHT),
    f"run/{LESSON}.ipynb": notebook(
        WITHOUT_BIAS, '%run -i "my tools.py"', "%run other-tools.py", "add_bias = _bias"
    ),
    "run/my tools.py": BIAS,
    "run/other-tools.py": "import numpy as np\n" + BIAS.replace("add_bias", "_bias"),
    "copies/hw1 - Copy.py": TWO_MISTAKES,
    "copies/hw1_final.py": RIGHT,
    f"folders/old/{LESSON}.py": TWO_MISTAKES,
    f"folders/week1/assignments/{LESSON}.py": RIGHT,
    "slow.py": RIGHT.replace(
        "def predict",
        "quick = gradient_descent\ndef gradient_descent(*given):\n"
        "    while given[-1] > 1000: pass\n    return quick(*given)\ndef predict",
    ),
    "conflict.py": solution(compute_cost=f"pass\nMARK\n{COST}").replace("    MARK", "<<<<<<< HEAD"),
    "set_again.ipynb": notebook(
        "n = 2", solution(compute_cost="return np.mean((X @ theta - y) ** 2) / n"), "n = 4"
    ),
    "rich_text.py": "{\\rtf1\\ansi\\cocoartf2709\n" + RIGHT.replace("\n", "\\\n") + "}",
    "asynchronous.py": solution(
        normal_eqn=f"import asyncio\nasync def fit(): return {FIT}\nreturn asyncio.run(fit())"
    ),
    "older_numpy.py": solution(
        compute_cost="e = np.matrix(X @ theta - y)\nreturn float(e * e.T) / 2 / len(y)"
    ),
    "rounded.py": solution(normal_eqn=f"return {FIT}.round(6)"),
}


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("right")
    return grade(course, write(folder / "class", FULL_MARKS | COSTS_ONCE | OTHERS), folder / "out")


@pytest.mark.parametrize("file", [*FULL_MARKS, "settings", "run"])
def test_whatever_python_or_ipython_runs_gets_full_marks(marked, file):
    result = marked[file.partition(".")[0]]
    assert (outcomes(result), result["score"], result["flags"]) == ({}, 20, [])


@pytest.mark.parametrize("file", COSTS_ONCE)
def test_one_mistake_costs_marks_once_however_it_is_reached(marked, file):
    assert marked[file.partition(".")[0]]["score"] == 17


def test_a_notebook_saved_as_text_is_found(marked):
    assert marked["as_text"]["score"] == 20


def test_the_lessons_own_file_wins_once_begun(marked, course, handout, tmp_path):
    assert marked["scratch"]["score"] == 18
    files = {f"{LESSON}.py": SIX_DONE, "scratch.py": PLACEHOLDERS}
    assert grade(course, write(tmp_path / "s1", files), tmp_path / "out")["s1"]["score"] == 18
    write(handout / "assignments", files)
    autograder("package", LESSON, "--student", "s1", cwd=handout)
    assert zipfile.ZipFile(handout / f"{LESSON}-s1.zip").read(f"{LESSON}.py").decode() == SIX_DONE


def test_of_two_versions_grade_keeps_the_better(marked):
    assert marked["both"]["score"] == 20
    assert f"Graded {LESSON}.ipynb" in marked["both"]["notes"][0]


@pytest.mark.parametrize("student", ["copies", "folders"])
def test_an_old_copy_costs_nothing_and_is_flagged(marked, student):
    assert (marked[student]["score"], len(marked[student]["flags"])) == (20, 1)


def test_one_slow_input_costs_only_its_own_test(marked):
    assert marked["slow"]["score"] == 19.5


def test_of_two_versions_the_student_gets_the_one_saved_last(handout):
    later = "learning_rate"
    older = solution(gradient_descent="return theta, np.zeros(num_iters)")
    files = {f"{LESSON}.py": older, f"{LESSON}.ipynb": notebook(RIGHT)}
    work = write(handout / "assignments", files | {f"{later}.py": solution(later)})
    os.utime(work / f"{LESSON}.py", (0, 10**9))
    said = f"Using {LESSON}.ipynb, which was saved after {LESSON}.py"
    for lesson in (LESSON, later):
        done = autograder("package", lesson, "--student", "s1", cwd=handout)
        assert said in done.stdout and "do not pass" not in done.stdout
        assert f"{LESSON}.ipynb" in zipfile.ZipFile(handout / f"{lesson}-s1.zip").namelist()
    os.utime(work / f"{LESSON}.ipynb", (0, 10**8))
    assert f"Using {LESSON}.py" in self_check(handout, "-k", LESSON, status=1).stdout


@pytest.mark.parametrize(
    ("student", "words"),
    [("conflict", ["SyntaxError", "<<<<<<< HEAD"]), ("set_again", ["n is set again at cell 3"])],
)
def test_a_cause_outside_the_function_is_pointed_at(marked, student, words):
    assert list(outcomes(marked[student])) == ["compute_cost"]
    assert all(word in marked[student]["exercises"]["compute_cost"]["feedback"] for word in words)


def test_rich_text_gets_one_refusal_and_a_flag(marked):
    result = marked["rich_text"]
    assert "rich text" in result["problem"] and result["notes"] == []
    assert result["concerns"] == [{"kind": "unreadable", "text": result["problem"]}]


@pytest.mark.parametrize(
    ("student", "name", "cause"),
    [("asynchronous", "normal_eqn", "sandbox"), ("older_numpy", "compute_cost", "older")],
)
def test_what_this_machine_stops_is_named_and_flagged(marked, student, name, cause):
    assert cause in marked[student]["exercises"][name]["feedback"]
    assert any(cause in flag for flag in marked[student]["flags"])


def test_lost_precision_gets_one_verdict_on_every_seed(marked, own_course, tmp_path):
    files = {"rounded.py": OTHERS["rounded.py"], "float32.py": FULL_MARKS["float32.py"]}
    folder = write(tmp_path / "class", files)
    assert marked["rounded"]["exercises"]["normal_eqn"]["mistake"] == "rounded"
    for seed in range(3):
        write(own_course, {"solutions/seed.txt": str(seed)})
        for student, result in grade(own_course, folder, tmp_path / "out").items():
            assert result["score"] == marked[student]["score"]


def test_a_setting_at_the_top_holds_in_the_functions(course, tmp_path):
    lesson = "learning_rate"
    body = """
    finals = {}
    for alpha in alphas:
        try:
            costs = sweep_learning_rates(X, y, [alpha], num_iters)[alpha]
        except FloatingPointError:
            continue
        if not costs[-1] > costs[0]:
            finals[alpha] = costs[-1]
    return min(finals, key=finals.get)
    """
    text = "import numpy as np\nnp.seterr(over='raise')\n"
    files = {f"{lesson}.py": text + solution(lesson, choose_learning_rate=body)}
    folder = write(tmp_path / "s1", files | {f"{LESSON}.py": RIGHT})
    assert outcomes(grade(course, folder, tmp_path / "out", lesson=lesson)["s1"]) == {}


BOXES = """
figure, panels = plt.subplots(1, len(data.columns), layout='constrained')
for panel, name in zip(panels, data):
    {}
    panel.set_title(name)
{}
return figure
"""
PLOTS = {
    "engine": ("panel.boxplot(data[name])", "figure.get_layout_engine().set(w_pad=0.1)"),
    "saved": (
        "panel.boxplot(data[name])",
        "import os; figure.savefig('a.png', dpi=20); assert os.path.getsize('a.png')",
    ),
    "seaborn_boxes": ("import seaborn; seaborn.boxplot(y=data[name], ax=panel)", ""),
}


def test_matplotlib_is_itself(course, tmp_path):
    lesson = "feature_scaling"
    files = {f"{n}.py": solution(lesson, plot_boxplots=BOXES.format(*PLOTS[n])) for n in PLOTS}
    marked = grade(course, write(tmp_path / "class", files), tmp_path / "out", lesson=lesson)
    assert {n: (outcomes(r), r["flags"]) for n, r in marked.items()} == dict.fromkeys(
        PLOTS, ({}, [])
    )


def test_staff_are_told_if_a_check_passed_for_the_student_and_fails_here(course, handout, tmp_path):
    body = f"open({str(handout / 'README.md')!r}).close()\nreturn {FIT}"
    write(handout / "assignments", {f"{LESSON}.py": solution(normal_eqn=body)})
    autograder("package", LESSON, "--student", "s1", cwd=handout)
    package = handout / f"{LESSON}-s1.zip"
    claim = json.loads(zipfile.ZipFile(package).read("submission.json"))["self_check"]
    assert claim["passed"] == NAMES
    flags = grade(course, package, tmp_path / "out")["s1"]["flags"]
    assert any("normal_eqn passed the student's self-check" in flag for flag in flags)


def test_brackets_in_a_path_do_no_harm(course, tmp_path):
    home = tmp_path / "ML [2027]"
    own, handout = shutil.copytree(course, home / "course"), home / "handout"
    autograder("verify", LESSON, "--seeds", 1, "--course", own)
    autograder("release", LESSON, "--out", handout, "--course", own)
    write(handout / "assignments", {f"{LESSON}.py": RIGHT})
    assert "do not pass" not in autograder("package", LESSON, "--student", "s1", cwd=handout).stdout
    assert grade(own, handout / f"{LESSON}-s1.zip", home / "out")["s1"]["score"] == 20


def test_a_flag_says_whether_a_folder_is_a_class(course, tmp_path):
    two = write(tmp_path / "two", {"first.py": stub(), "second.py": RIGHT})
    assert grade(course, two, tmp_path / "a", "--one-student")["two"]["score"] == 20
    one = write(tmp_path / "one", {f"{LESSON}.py": RIGHT, "s1.py": SIX_DONE})
    assert set(grade(course, one, tmp_path / "b", "--class")) == {LESSON, "s1"}


def test_both_versions_are_kept_for_a_regrade(own_course, tmp_path):
    files = {f"s1/{LESSON}.py": solution(compute_cost=TWICE), f"s1/{LESSON}.ipynb": notebook(RIGHT)}
    grade(own_course, write(tmp_path / "first", files), tmp_path / "out")
    edit(own_course / f"solutions/{LESSON}.py", "(2 * len(y))", "len(y)")
    marked = grade(own_course, write(tmp_path, {"s2.py": RIGHT}) / "s2.py", tmp_path / "out")
    assert (marked["s1"]["score"], marked["s1"]["sources"][0]["name"]) == (20, f"{LESSON}.py")
