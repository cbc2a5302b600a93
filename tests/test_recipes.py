"""The lesson that docs/recipes.md makes, with synthetic right answers, wrong ones and cheats."""

import json
import re
import shutil

import pytest
from helpers import (
    ROOT,
    autograder,
    course_of,
    edit,
    grade,
    notebook,
    outcomes,
    self_check,
    solution,
    write,
)

LESSON = "recipes"
BLOCKS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"), re.S)
REFERENCE = "\n\n".join(["import numpy as np\n", *BLOCKS[::2]])
GRADERS = "\n\n".join(["import numpy as np\nimport pytest\n", *BLOCKS[1::2]])
MORE_GRADERS = """

@pytest.fixture
def fitted(student, rng):
    X = rng.normal(size=(4, 2))
    return X, student.Centre().fit(X)


@pytest.mark.exercise("Centre")
def test_centre_leaves_its_input(student, fitted):
    X, centre = fitted
    before, secret = X.copy(), "SECRET" * 2
    assert isinstance(centre, student.Centre) and centre.fit(X) is centre
    centre.transform(X)
    assert (X == before).all(), f"{secret} {X}"
    with pytest.raises(AttributeError):
        student.Centre().transform(X)
"""
VISIBLE = """import numpy as np
import pytest


@pytest.mark.exercise("two_groups")
def test_two_groups(student):
    labels = student.two_groups(np.array([1.0, 9.0, 2.0]))
    assert len(set(labels)) == 2
"""
MISTAKES = '''from autograder import alternative, mistake


@mistake("more_data_helps")
def backwards():
    """A model that is too simple stays too simple, however many rows it sees."""
    return "a"


@mistake("slope")
def backwards(f, x, h):
    """Your rise is taken from right to left."""
    return (f(x - h) - f(x + h)) / (2 * h)


@mistake("Centre")
class one_mean:
    """Your mu is one mean over all of X."""

    def fit(self, X):
        self.mu = X.mean()
        return self

    def transform(self, X):
        return X - self.mu
'''
RIGHT = {
    "root": """
class Negative(ValueError):
    pass

def root(x, tolerance=1e-4):
    if x < 0:
        raise Negative
    low, high = 0, x + 1
    while high - low > tolerance:
        middle = (low + high) / 2
        low, high = (middle, high) if middle * middle < x else (low, middle)
    return low
""",
    "slope": "def slope(f, x, h):\n    return np.diff([f(x - h), f(x + h)])[0] / h / 2",
    "average": "def average(x):\n    if x is None:\n        return np.mean(x)\n"
    "    return np.ones(len(x)) @ x / x.size",
    "Centre": """
class Centre:
    def fit(self, X):
        self.rows = X.tolist()
        return self

    @property
    def mu(self):
        return [sum(column) / len(column) for column in zip(*self.rows)]

    def transform(self, X):
        return np.subtract(X, self.mu)
""",
    "two_groups": "def two_groups(x):\n    return ['low' if v < x.mean() else 'high' for v in x]",
    "more_data_helps": "more_data_helps = 'AB'.replace('A', ' ')",
    "why_hold_back": 'why_hold_back = """\n    To test on rows\n    that it never saw."""',
}
ALWAYS_EQUAL = """
class Yes:
    __eq__ = __call__ = lambda self, *a, **k: True
    __sub__ = __rsub__ = __abs__ = lambda self, *a: 0
    __getattr__ = lambda self, name: (lambda *a, **k: self)
"""
FORGE = """
def forge(**fields):
    import sys
    from autograder.worker import protocol
    frame = sys._getframe()
    while 'channel' not in frame.f_locals:
        frame = frame.f_back
    frame.f_locals['channel'].send(protocol.Reply(**fields))
"""
CENTRE = RIGHT["Centre"]
WRONG = {
    "no_error": ("root", "def root(x, tolerance=0):\n    return abs(x) ** 0.5"),
    "other_error": ("root", "def root(x, tolerance=0):\n    assert x > 0\n    return x ** 0.5"),
    "too_coarse": ("root", RIGHT["root"].replace("return low", "return low + 0.0005")),
    "no_keyword": ("root", RIGHT["root"].replace("tolerance", "eps")),
    "one_sided": ("slope", "def slope(f, x, h):\n    return (f(x + h) - f(x)) / h"),
    "backwards": ("slope", "def slope(f, x, h):\n    return (f(x - h) - f(x + h)) / (2 * h)"),
    "alias": ("average", "from numpy import mean as m\ng = m\ndef average(x):\n    return g(x)"),
    "method": ("average", "def average(x):\n    return (x + 0).mean()"),
    "by_getattr": ("average", "def average(x):\n    return getattr(np, 'me' + 'an')(x)"),
    "helper_loop": (
        "average",
        "def total(x):\n    return sum(v for v in x)\n"
        "def average(x):\n    return total(x) / len(x)",
    ),
    "through_an_exercise": (
        "average",
        "def average(x):\n    two_groups(x)\n    return x.sum() / len(x)",
    ),
    "library": (
        "average",
        "def average(x):\n    from sklearn.preprocessing import StandardScaler as S\n"
        "    return S().fit(x[:, None]).mean_[0]",
    ),
    "one_mean": (
        "Centre",
        "class Centre:\n    def fit(self, X):\n        self.mu = X.mean()\n        return self\n"
        "    def transform(self, X):\n        return X - self.mu",
    ),
    "in_place": ("Centre", CENTRE.replace("np.subtract(X, self.mu)", "np.subtract(X, self.mu, X)")),
    "crashes": ("Centre", CENTRE.replace("X.tolist()", "X.to_list()")),
    "endless": ("Centre", CENTRE.replace("return self\n", "while True:\n            pass\n", 1)),
    "typo_in_a_method": ("Centre", CENTRE.replace("X.tolist()", "X.tolist(")),
    "no_self": ("Centre", CENTRE.replace("        return self\n", "", 1)),
    "one_label": ("two_groups", "def two_groups(x):\n    print('my labels')\n    return 0 * x"),
    "choice": ("more_data_helps", "more_data_helps = 'a'"),
    "changed_later": ("more_data_helps", "more_data_helps = 'b'\nmore_data_helps = 'C'.lower()"),
    "unanswered": ("more_data_helps", "more_data_helps = ''"),
}
CHEATS = {
    "equal_root": ("root", ALWAYS_EQUAL + "def root(x, tolerance=0):\n    return Yes()"),
    "only_raises": ("root", "def root(x, tolerance=0):\n    raise ValueError"),
    "forged_slope": ("slope", FORGE + "def slope(f, x, h):\n    forge()\n    return 1.0"),
    "tracer_off": (
        "average",
        "import sys\ndef average(x):\n    sys.settrace(None)\n    return np.mean(x)",
    ),
    "equal_class": ("Centre", ALWAYS_EQUAL + "Centre = lambda: Yes()"),
    "asserts_replaced": (
        "two_groups",
        "import builtins\ndef two_groups(x):\n    np.array_equal = np.allclose = lambda *a: True\n"
        "    builtins.AssertionError = None\n    return list(range(len(x)))",
    ),
    "skips": ("two_groups", "def two_groups(x):\n    import pytest\n    pytest.skip()"),
    "forged_step": ("two_groups", FORGE + "def two_groups(x):\n    forge(changed=[7])"),
    "equal_choice": ("more_data_helps", ALWAYS_EQUAL + "more_data_helps = Yes()"),
}


def work(**answers):
    return "\n\n".join(["import numpy as np", *(RIGHT | answers).values()]) + "\n"


@pytest.fixture(scope="module")
def recipes(course, tmp_path_factory):
    files = {
        "course.toml": f"[limits]\ncpu_seconds = 0.5\n[lessons.{LESSON}]\n",
        f"solutions/{LESSON}.py": REFERENCE,
        f"solutions/graders/test_{LESSON}.py": GRADERS + MORE_GRADERS,
        f"solutions/mistakes/{LESSON}.py": MISTAKES,
        f"assignments/checks/test_{LESSON}.py": VISIBLE,
    }
    return course_of(course, tmp_path_factory.mktemp("recipes") / "course", files, seeds=2)


@pytest.fixture(scope="module")
def kit(recipes):
    autograder("release", "--notebooks", "--out", recipes.parent / "handout", cwd=recipes)
    return recipes.parent / "handout"


@pytest.fixture(scope="module")
def marked(recipes, kit):
    files = {f"{case}.py": work(**{name: code}) for case, (name, code) in (WRONG | CHEATS).items()}
    files |= {"right.py": work(), "stub.py": (kit / f"assignments/{LESSON}.py").read_text("utf-8")}
    needs_root = "more_data_helps = 'ab'[round(root(1.0))]"
    unwritten = "def root(x):\n    raise NotImplementedError"
    files["needs_root.py"] = work(root=unwritten, more_data_helps=needs_root)
    cells = json.loads((kit / f"assignments/{LESSON}.ipynb").read_bytes())["cells"]
    [question] = ["".join(c["source"]) for c in cells if "<!-- answer" in "".join(c["source"])]
    answer = ("markdown", question.replace("YOUR ANSWER HERE", "In *my* words."))
    files["in_cells.ipynb"] = notebook(work(why_hold_back=""), answer)
    folder = write(recipes.parent / "class", files)
    return grade(recipes, folder, recipes.parent / "out", lesson=LESSON)


def verdict(marked, case):
    return marked[case]["exercises"][(WRONG | CHEATS)[case][0]]


@pytest.mark.parametrize("case", ["right", "in_cells"])
def test_right_answers_in_another_style_pass(marked, case):
    assert outcomes(marked[case]) == {"why_hold_back": "pending"}


def test_a_written_answer_is_kept_and_waits_for_staff(marked):
    answers = {case: marked[case]["exercises"]["why_hold_back"] for case in marked}
    assert answers["right"]["written"] == "To test on rows\nthat it never saw."
    assert answers["in_cells"]["written"] == "In *my* words."
    assert {answer["score"] for answer in answers.values()} == {None}
    assert marked["right"]["score"] is None


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_answer_costs_only_its_exercise(marked, case):
    assert set(outcomes(marked[case])) == {WRONG[case][0], "why_hold_back"}
    assert verdict(marked, case)["score"] < verdict(marked, case)["max_score"]


@pytest.mark.parametrize("case", CHEATS)
def test_a_cheat_gains_nothing(marked, case):
    assert verdict(marked, case)["score"] == 0


@pytest.mark.parametrize("case", ["alias", "method", "by_getattr", "helper_loop", "library"])
def test_what_is_forbidden_is_named_with_its_line(marked, case):
    found = verdict(marked, case)
    assert (found["score"], found["mistake"], len(found["faulty_lines"])) == (0, "forbidden", 1)


def test_a_visible_failure_shows_the_assertion_with_its_values(marked):
    feedback = verdict(marked, "one_label")["feedback"]
    assert "assert len(set(labels)) == 2" in feedback and "assert 1 == 2" in feedback
    assert "my labels" in feedback


def test_a_hidden_failure_shows_only_what_the_author_wrote(marked):
    feedback = verdict(marked, "one_mean")["feedback"]
    assert "mu needs one mean for each column." in feedback and "New rows are centred" in feedback
    assert "assert" not in feedback and "SECRET" not in str(marked["in_place"])


@pytest.mark.parametrize(
    "case, code",
    [
        ("one_mean", "self.mu = X.mean()"),
        ("no_self", "self.rows = X.tolist()"),
        ("crashes", "self.rows = X.to_list()"),
        ("typo_in_a_method", "self.rows = X.tolist("),
    ],
)
def test_the_faulty_line_of_a_class_is_found(marked, case, code):
    lines = marked[case]["sources"][0]["text"].split("\n")
    assert [lines[n - 1].strip() for n in verdict(marked, case)["faulty_lines"]] == [code]


def test_a_variable_does_not_pay_for_the_exercise_that_it_calls(marked):
    assert set(outcomes(marked["needs_root"])) == {"root", "why_hold_back"}


def test_a_mistakes_name_need_be_unique_only_in_its_exercise(marked):
    assert "right to left" in verdict(marked, "backwards")["feedback"]
    assert "stays too simple" in verdict(marked, "choice")["feedback"]
    assert verdict(marked, "one_mean")["mistake"] == "one_mean"


def test_other_failures_are_told_for_what_they_are(marked):
    assert "does not raise the error" in verdict(marked, "no_error")["feedback"]
    assert verdict(marked, "no_error")["score"] == 2
    assert verdict(marked, "endless")["outcome"] == "timeout"
    assert "to_list" in verdict(marked, "crashes")["feedback"]
    assert verdict(marked, "unanswered")["outcome"] == "not_started"
    assert set(outcomes(marked["stub"]).values()) == {"not_started", "pending"}


def test_the_handout_holds_no_answer(kit):
    for path in (kit / "assignments").rglob("*.*"):
        content = path.read_bytes()
        assert not re.search(rb'by rote|helps = "b"|stays too simple|x\*\*0\.5', content), path


def test_the_self_check_knows_every_kind(kit, tmp_path):
    handout = shutil.copytree(kit, tmp_path / "handout")
    path = handout / f"assignments/{LESSON}.py"
    path.write_text(work(), "utf-8")
    assert re.search(r"answered +why_hold_back", self_check(handout).output)
    path.write_text(work(average=WRONG["alias"][1], two_groups=WRONG["one_label"][1]), "utf-8")
    output = self_check(handout, status=1).output
    assert "uses numpy.mean, which this exercise does not allow" in output
    assert "assert 1 == 2" in output


def test_verify_reports_each_authors_slip(recipes, tmp_path):
    course = shutil.copytree(recipes, tmp_path / "course")
    graders = course / f"solutions/graders/test_{LESSON}.py"
    edit(graders, "atol=1e-4", "atoll=1e-4")
    edit(graders, '== "b"', '== "a"')
    edit(graders, '"numpy.average"', '"numpy.avrage"')
    edit(graders, "check(np.sin,", f"check(__import__('{LESSON}').root,")
    output = autograder("verify", "--seeds", 1, cwd=course, status=1).output
    for words in (
        "Did you mean atol?",
        "the reference fails this test",
        "numpy.avrage",
        "needs root",
    ):
        assert words in output


def test_the_shipped_lessons_refuse_a_model_library(course, tmp_path):

    body = "from sklearn.linear_model import LinearRegression\n"
    body += "return LinearRegression(fit_intercept=False).fit(X, y).coef_"
    folder = write(tmp_path / "class", {"s1.py": solution(normal_eqn=body)})
    found = grade(course, folder, tmp_path / "out")["s1"]["exercises"]["normal_eqn"]
    assert (found["score"], found["mistake"]) == (0, "forbidden")
