"""The handout, `pytest assignments` and `autograder package`, as a student meets them."""

import sys
import zipfile

import pytest
from helpers import LESSON, ROOT, autograder, grade, run, self_check, solution, write

LESSONS = [LESSON, "feature_scaling", "learning_rate", "polynomial_regression"]
TWICE = "return np.mean((X @ theta - y) ** 2)"
RIGHT_BIAS = "return np.c_[np.ones(len(X)), X]"
# Every interpreter that starts with this on its path lacks what Windows lacks.
AS_ON_WINDOWS = """
import os, select, signal, socket, sys
for name in ("resource", "fcntl", "termios", "pwd", "grp", "landlockpy", "pyseccomp"):
    sys.modules[name] = None
missing = {
    os: "fork forkpty killpg sched_getaffinity setsid geteuid getuid chown",
    signal: "SIGALRM SIGKILL SIGCHLD SIGPROF SIGVTALRM SIGXCPU alarm setitimer pthread_sigmask",
    select: "poll epoll",
    socket: "AF_UNIX send_fds recv_fds",
}
for module, names in missing.items():
    for name in names.split():
        delattr(module, name)
"""


@pytest.fixture(params=["here", "as on Windows"])
def env(request, tmp_path):
    if request.param == "here":
        return {}
    folder = write(tmp_path / "windows", {"sitecustomize.py": AS_ON_WINDOWS})
    return {"PYTHONPATH": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def fill_in(handout, lesson=LESSON, **bodies):
    write(handout / "assignments", {f"{lesson}.py": solution(lesson, **bodies)})


def checklist(done):
    rows = (line.split() for line in done.stdout.splitlines() if line.startswith("  "))
    return {
        row[-1]: " ".join(row[:-1])
        for row in rows
        if row[:1] in (["passed"], ["wrong"], ["not"], ["waiting"])
    }


def test_the_handout_holds_nothing_secret(course, released):
    shipped = b"\n".join(path.read_bytes() for path in released.rglob("*") if path.is_file())
    assert (course / "solutions/seed.txt").read_bytes().strip() not in shipped
    for path in (course / "solutions").glob("*.py"):
        for region in path.read_text(encoding="utf-8").split("### BEGIN SOLUTION")[1:]:
            longest = max(region.partition("### END")[0].splitlines(), key=len).strip()
            assert longest.encode() not in shipped
    for path in (course / "solutions").glob("*/*.py"):
        names = [
            line
            for line in path.read_text(encoding="utf-8").splitlines()
            if line.startswith("def ")
        ]
        assert names[-1].encode() not in shipped


def test_one_lessons_handout_holds_no_other(course, tmp_path):
    autograder("release", "learning_rate", "--out", tmp_path, "--course", course)
    names = " ".join(path.name for path in (tmp_path / "assignments").rglob("*"))
    assert [lesson for lesson in LESSONS if lesson in names] == ["learning_rate"]
    fill_in(tmp_path, "learning_rate")
    assert "linear_regression.py, which is not beside" in " ".join(
        self_check(tmp_path, status=1).stdout.split()
    )
    fill_in(tmp_path)
    self_check(tmp_path)


def test_the_stub_is_not_started(handout, env):
    done = self_check(handout, "-k", LESSON, status=1, env=env)
    assert list(checklist(done).values()) == ["not started"] * 7
    assert "Next: write feature_norm" in done.stdout


def test_a_finished_course_passes_packages_and_gets_full_marks(course, handout, env, tmp_path):
    for lesson in LESSONS:
        fill_in(handout, lesson)
    assert (
        list(checklist(self_check(handout, "-k", "not logistic", env=env)).values())
        == ["passed"] * 24
    )
    lesson = LESSONS[-1]
    done = autograder("package", lesson, "--student", "s1", cwd=handout, env=env)
    assert f"Hand in {lesson}-s1.zip" in done.stdout
    result = grade(course, handout / f"{lesson}-s1.zip", tmp_path / "out", lesson=lesson)["s1"]
    assert (result["score"], len(result["sources"])) == (result["max_score"], 2)


def test_a_failure_names_the_mistake_and_shows_the_students_line(handout, env):
    fill_in(handout, compute_cost=f"print('looking', X.shape)\n{TWICE}", normal_eqn="return 1 / 0")
    done = self_check(handout, "-k", LESSON, status=1, env=env)
    text = " ".join(done.stdout.split())
    for words in ("exactly twice", "Call: compute_cost(", "Expected: 2.33", "You gave: 4.66"):
        assert words in text
    assert "looking (3, 2)" in text and "return 1 / 0" in text and "autograder/" not in text
    assert "It needs compute_cost, which does not pass yet" in text


def test_a_later_lesson_waits_for_the_first(handout):
    fill_in(handout, "learning_rate")
    done = self_check(handout, "-k", "learning_rate", status=1)
    assert checklist(done)["sweep_learning_rates"] == "waiting"
    assert f"Next: write gradient_descent in assignments/{LESSON}.py" in done.stdout


def test_small_slips_at_the_command_line_are_explained(handout):
    assert "No check matches" in self_check(handout, "-k", "add_bais", status=5).stdout
    words = ["package", LESSON, "--student"]
    assert "your own" in autograder(*words, "YOUR_ID", cwd=handout, status=2).stderr
    assert "cd .." in autograder(*words, "s1", cwd=handout / "assignments", status=2).stderr


def test_k_narrows_to_one_function(handout):
    fill_in(handout, normal_eqn="return None")
    assert checklist(self_check(handout, "-k", "compute_cost")) == {"compute_cost": "passed"}


@pytest.mark.parametrize("words", ["", ".", f"assignments/{LESSON}.py"])
def test_other_ways_of_calling_pytest_work_too(handout, words):
    done = run([sys.executable, "-m", "pytest", *words.split(), "-k", "add_bias"], handout, 1)
    assert checklist(done) == {"add_bias": "not started"}


def test_nothing_hangs_it(handout, env):
    bodies = {
        "add_bias": f"input('Go on?')\n{RIGHT_BIAS}",
        "feature_norm": "__import__('os')._exit(0)",
    }
    fill_in(handout, normal_eqn="print('before')\nwhile True: pass", **bodies)
    done = self_check(handout, "-k", LESSON, status=1, env=env, timeout=120)
    failed = [name for name, outcome in checklist(done).items() if outcome != "passed"]
    assert failed == ["feature_norm", "normal_eqn"]
    assert "ran out of time" in done.stdout and "Printed:  before" in done.stdout


def test_breakpoint_opens_the_debugger(handout, env):
    fill_in(handout, add_bias=f"breakpoint()\n{RIGHT_BIAS}")
    done = self_check(handout, "-k", "add_bias", stdin="p X.shape, 6 * 7\nc\n", env=env)
    assert "(Pdb) ((3, 2), 42)" in done.stdout


def test_unfinished_work_packages_and_only_its_own_zip_is_replaced(handout, env):
    for _ in range(2):
        done = autograder("package", LESSON, "--student", "s1", cwd=handout, env=env)
    assert "do not pass yet" in done.stdout
    assert f"{LESSON}.py" in zipfile.ZipFile(handout / f"{LESSON}-s1.zip").namelist()
    before = (handout / "README.md").read_bytes()
    autograder("package", LESSON, "--student", "s1", "--out", "README.md", cwd=handout, status=2)
    assert (handout / "README.md").read_bytes() == before


def test_the_demo_runs_anywhere(env, tmp_path):
    for _ in range(2):
        assert "3 graded" in autograder("demo", "--students", 3, cwd=tmp_path, env=env).stdout
    assert (tmp_path / "demo/report.html").is_file()


def test_help_imports_no_heavy_library():
    done = run([sys.executable, "-X", "importtime", "-m", "autograder", "--help"], cwd=ROOT)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "matplotlib", "pytest"}
