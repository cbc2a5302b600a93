"""`verify` passes the course, and finds each kind of fault in one."""

import re

import pytest
from helpers import LESSON, ROOT, autograder, edit, self_check, solution, write

REFERENCE, GRADERS = f"solutions/{LESSON}.py", f"solutions/graders/test_{LESSON}.py"
MISTAKES, ALTERNATIVES = f"solutions/mistakes/{LESSON}.py", f"solutions/alternatives/{LESSON}.py"
BIAS = "def extra(X):\n    '''Explained.'''\n    return {}\n"
NEW_EXERCISE = '''
def residuals(X, y, theta):
    """Return the errors.

    >>> residuals(np.eye(2), np.ones(2), np.zeros(2))
    array([-1., -1.])
    """
    ### BEGIN SOLUTION
    return X @ theta - y
    ### END SOLUTION
'''
NEW_TEST = '@pytest.mark.exercise("residuals", points=2)\ndef test_new(check{}):\n    check({})\n'


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + "\n" + text, encoding="utf-8")


def test_the_course_passes(course):
    """On two seeds here, to save time. .ci/run tries twenty."""
    lessons = re.findall(
        r"ok .* (\d+) known mistakes, (\d+) alternatives, 2 seeds",
        autograder("verify", "--seeds", 2, cwd=course).stdout,
    )
    mistakes, alternatives = (sum(map(int, counts)) for counts in zip(*lessons, strict=True))
    assert len(lessons) == 5
    assert (
        f"{mistakes} known mistakes and {alternatives} alternative"
        in (ROOT / "docs/marking.md").read_text()
    )


def test_each_course_is_private_and_has_its_own_seed(tmp_path):
    for name in "ab":
        autograder("init", tmp_path / name)
    assert len({path.read_text() for path in tmp_path.glob("*/solutions/seed.txt")}) == 2
    assert (tmp_path / "a").stat().st_mode & 0o077 == 0


def test_the_committed_stubs_have_not_drifted(released):
    stubs = list(released.glob("assignments/*.py"))
    assert len(stubs) > 4
    for stub in stubs:
        assert stub.read_bytes() == (ROOT / "assignments" / stub.name).read_bytes()


@pytest.mark.parametrize(
    ("path", "addition", "message"),
    [
        (
            MISTAKES,
            "@mistake('add_bias')\n" + BIAS.format("np.c_[np.ones(len(X)), X]"),
            "extra passes",
        ),
        (MISTAKES, "@mistake('add_bias')\n" + BIAS.format("X"), "extra is not told from another"),
        (MISTAKES, "@mistake('add_bais')\n" + BIAS.format("X"), "extra is for no exercise"),
        (ALTERNATIVES, "@alternative('add_bias')\n" + BIAS.format("X"), "extra loses marks"),
        (REFERENCE, "# A new remark.", f"{LESSON}.py is out of date"),
        (REFERENCE, "## BEGIN SOLUTION", "expected ### BEGIN SOLUTION"),
        (REFERENCE, "### BEGIN SOLUTION", "has no ### END SOLUTION"),
        (REFERENCE, NEW_EXERCISE, "test_... checks residuals"),
        (GRADERS, "def test_norm_of_integers(check):\n    check(1)", "twice: rename one"),
        (MISTAKES, "@mistake\n" + BIAS.format("X"), "name the exercise"),
        (REFERENCE, "def broken(:", f"{LESSON}.py, line "),
        (GRADERS, "def test_unmarked(check):\n    check(1)", "mark it with one of the exercises"),
    ],
)
def test_a_fault_fails_it_and_is_named(own_course, path, addition, message):
    for other in {MISTAKES, ALTERNATIVES} - {path}:  # they would only take time
        write(own_course, {other: ""})
    append(own_course / path, addition)
    assert message in autograder("verify", LESSON, "--seeds", 1, cwd=own_course, status=1).stdout


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (MISTAKES, "exactly twice", "twice", ".recorded is out of date"),
        (REFERENCE, "    2.5\n", "    3.5\n", "docstring of compute_cost"),
    ],
)
def test_a_changed_file_fails_it(own_course, path, old, new, message):
    edit(own_course / path, old, new)
    assert message in autograder("verify", LESSON, "--seeds", 1, cwd=own_course, status=1).stdout


def test_a_new_exercise_is_one_function_and_one_test(own_course):
    append(own_course / REFERENCE, NEW_EXERCISE)
    write(own_course, {MISTAKES: ""})
    fixed = NEW_TEST.format("", "np.eye(2), np.ones(2), np.ones(2)")
    append(own_course / GRADERS, fixed)
    update = ["verify", LESSON, "--update", "--seeds", 2]
    assert "residuals can be memorised" in autograder(*update, cwd=own_course, status=1).stdout
    edit(own_course / GRADERS, fixed, NEW_TEST.format(", rng", "*problem(rng, 5, 2)"))
    assert "8 exercises" in autograder(*update, cwd=own_course).stdout
    assert "not started residuals" in self_check(own_course, "-k", "residuals", status=1).stdout


def test_updating_never_overwrites_a_filled_in_stub(own_course):
    write(own_course, {f"assignments/{LESSON}.py": solution()})
    done = autograder("verify", LESSON, "--update", cwd=own_course, status=1)
    assert "has been filled in" in done.stdout
    assert (own_course / f"assignments/{LESSON}.py").read_text() == solution()
