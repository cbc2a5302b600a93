"""Whole runs of `grade`: repeatable, resumable, and clear about what went wrong."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from helpers import (
    AUTOGRADER,
    LESSON,
    ROOT,
    autograder,
    edit,
    grade,
    grades,
    marks,
    outcomes,
    results,
    solution,
    wait_for,
    write,
)

from autograder.authoring.synthetic import write_class
from autograder.course.layout import Course

GRADERS = f"solutions/graders/test_{LESSON}.py"
MISBEHAVIOUR = [
    "while True: pass",
    "import time; time.sleep(20)",
    "return [np.ones(10**7) for _ in range(25)]",
    "import os; os._exit(1)",
    "import ctypes; ctypes.string_at(0)",
    "np.linalg.solve = np.ones = None; X[:] = 0",
    "open('ex1data2.txt', 'w')",
    "import os\nfor n in range(128):\n    try: os.write(n, b'20/20')\n    except OSError: pass",
    "print('x' * 10**7)",
    "import os; os.remove('ex1data2.txt'); os.kill(os.getppid(), 0)",
]


def make_class(course, folder, size):
    write_class(Course.open(course), LESSON, size, folder)
    return folder


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.long
def test_misbehaviour_changes_nobodys_marks_whatever_the_jobs(course, honest, tmp_path):
    path, alone = make_class(course, tmp_path / "class", 40), honest[1]
    for n in range(10):
        write(path, {f"synthetic-{4 * n:02}x.py": solution(normal_eqn=MISBEHAVIOUR[n % 10])})
    with ThreadPoolExecutor() as pool:  # both wait for the sleeper at once
        runs = [pool.submit(grade, course, path, tmp_path / n, "--jobs", n) for n in ("1", "16")]
    serial, crowded = (marks(each.result()) for each in runs)
    assert len(serial) == 50
    assert serial == crowded
    assert {student: serial[student] for student in alone} == alone


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_killed_run_leaves_nothing_behind_and_the_next_one_finishes(
    course, honest, tmp_path, how
):
    (path, expected), out, temporary = (
        honest,
        tmp_path / "out",
        write(tmp_path / "tmp", {".keep": ""}),
    )
    command = [*AUTOGRADER, "grade", LESSON, path, "--out", out, "--course", course, "--jobs", "2"]
    env = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, process_group=0) as process:
        wait_for(lambda: len(list(out.glob("students/*/result.json"))) > 8)
        family = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        assert b"Traceback" not in process.communicate()[1]
    assert len(family) >= 5
    wait_for(lambda: not any(map(is_running, family)))
    assert [path.name for path in temporary.iterdir()] == [".keep"]
    done = len(results(out))
    assert all(p.read_text().rstrip().endswith("</html>") for p in out.rglob("*.html"))
    again = autograder("grade", LESSON, path, "--out", out, "--course", course)
    assert int(re.search(r"(\d+) kept", again.stdout)[1]) in range(done, done + 3)
    assert marks(results(out)) == expected


def test_a_full_disk_is_reported_and_the_next_run_finishes(course, tmp_path):
    path, out = make_class(course, tmp_path / "class", 4), tmp_path / "out"
    # Past this size a write fails, just as it does on a full disk.
    limited = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (3000, 3000))"
    limited += "; from autograder.cli import main; main()"
    words = ["grade", LESSON, path, "--out", out, "--course", course]
    done = subprocess.run(
        [sys.executable, "-B", "-c", limited, *words], capture_output=True, text=True
    )
    assert done.returncode == 2 and str(out) in done.stderr and "Traceback" not in done.stderr
    assert not list(out.rglob("*.part"))
    assert marks(grade(course, path, out)) == marks(grade(course, path, tmp_path / "clean"))


@pytest.fixture(scope="module")
def three_graded(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    own_course = shutil.copytree(course, folder / "course")
    grade(own_course, make_class(course, folder / "class", 3), folder / "out")
    return folder


@pytest.mark.parametrize(
    ("path", "old", "new", "regraded"),
    [
        ("../class/synthetic-1/linear_regression.py", "#", "##", 1),
        (GRADERS, "points=1)", "points=2)", 3),
        (f"solutions/{LESSON}.py", "Portland", "Portland, Oregon", 3),
        (f"solutions/mistakes/{LESSON}.py", "exactly twice", "twice", 3),
        (f"assignments/checks/test_{LESSON}.py", "70.0", "71.0", 3),
        ("datasets/ex1data2.txt", "2104", "2105", 3),
        ("solutions/seed.txt", "\n", "1\n", 3),
        ("course.toml", "memory_mb = 512", "memory_mb = 600", 3),
        ("course.toml", "percent_per_day = 10", "percent_per_day = 20", 0),
        ("solutions/graders/test_learning_rate.py", "points=", "points=1+", 0),
    ],
)
def test_a_change_invalidates_what_it_should(three_graded, tmp_path, path, old, new, regraded):
    own_course = shutil.copytree(three_graded, tmp_path / "copy") / "course"
    edit(own_course / path, old, new)
    done = autograder("grade", LESSON, "../class", "--out", "../out", cwd=own_course)
    assert f": {regraded} graded" in done.stdout


def test_a_changed_engine_invalidates_everything(course, tmp_path):
    engine = shutil.copytree(ROOT / "autograder", tmp_path / "autograder")
    path = make_class(course, tmp_path / "class", 2)
    words = ["grade", LESSON, path, "--out", "out", "--course", course]
    assert ": 2 graded" in autograder(*words, cwd=tmp_path).stdout
    assert ": 0 graded" in autograder(*words, cwd=tmp_path).stdout
    edit(engine / "judge/marks.py", "SLIP_SHARE = 0.6", "SLIP_SHARE = 0.7")
    assert ": 2 graded" in autograder(*words, cwd=tmp_path).stdout


def test_one_late_submission_joins_the_class(course, tmp_path):
    grade(course, make_class(course, tmp_path / "class", 2), tmp_path / "out")
    grade(course, write(tmp_path, {"late.py": solution()}) / "late.py", tmp_path / "out")
    assert list(grades(tmp_path / "out")) == ["late", "synthetic-1", "synthetic-2"]


def test_work_graded_separately_survives_a_regrade_and_gets_its_fix(own_course, tmp_path):
    def download(second):
        files = {"one_1_11_hw.py": solution(), "two_LATE_2_22_hw.py": second}
        return write(tmp_path / "class", files)

    out, unfinished = tmp_path / "out", solution(normal_eqn="return None")
    grade(own_course, download(unfinished), out)
    for student in ("2", "3"):
        grade(own_course, write(tmp_path, {f"{student}.py": solution()}) / f"{student}.py", out)
    edit(own_course / GRADERS, "points=1)", "points=2)")
    marked = grade(own_course, download(unfinished), out)
    assert [marked[student]["score"] for student in "123"] == [21, 21, 21]
    assert marked["2"]["marked_late"] and "graded separately" in marked["2"]["flags"][0]
    newer = grade(own_course, download(unfinished + "# A new upload"), out)["2"]
    assert (newer["score"], newer["flags"]) == (19, [])


@pytest.mark.parametrize(
    ("path", "old", "new", "faults"),
    [
        (GRADERS, "    check(housing[0])", "    raise KeyError('oops')", 1),
        (f"solutions/{LESSON}.py", "np.linalg.solve", "np.linalg.oops", 1),
        (GRADERS, "import pytest", "import pytest, oops", 7),
        (GRADERS, "import pytest", "import pytest oops", 7),
        ("solutions/graders/conftest.py", "import pytest", "import pytest, oops", 7),
        (f"solutions/mistakes/{LESSON}.py", "import numpy", "import oops, numpy", 7),
    ],
)
def test_a_grader_fault_is_never_a_zero(own_course, tmp_path, path, old, new, faults):
    folder, out = write(tmp_path / "class", {"s1.py": solution()}), tmp_path / "out"
    edit(own_course / path, old, new)
    done = autograder("grade", LESSON, folder, "--out", out, cwd=own_course, status=1)
    assert "oops" in done.stderr or "syntax" in done.stderr
    exercises = results(out)["s1"]["exercises"].values()
    assert [e["score"] for e in exercises if e["outcome"] == "grader_fault"] == [None] * faults
    assert grades(out)["s1"]["score"] == ""
    assert "oops" not in (out / "students/s1/feedback.html").read_text()
    if path == GRADERS:
        edit(own_course / path, new, old)
        assert grade(own_course, folder, out)["s1"]["score"] == 20


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"grade {LESSON} nowhere --out out --course COURSE", "nowhere is not a file or a folder"),
        ("grade logistic s1.py --out out --course COURSE", f"The lessons are: {LESSON}"),
        (f"grade {LESSON} s1.py --out out", "autograder init"),
        (f"grade {LESSON} s1.py --out mine --course COURSE", "would overwrite"),
        (f"grade {LESSON} s1.py --out s1.py --course COURSE", "is a file"),
        (f"grade {LESSON} . --out . --course COURSE", "a folder of its own"),
        ("grade learning_rate . --out out --course COURSE", f"They look like {LESSON}"),
        ("init mine", "already exists"),
        ("release --out mine --course COURSE", "already exists"),
        ("demo --out mine", "would overwrite"),
        (f"new {LESSON} --course COURSE", "already a lesson"),
        ("new numpy --course COURSE", "already has a module"),
        (f"package {LESSON} --student ../x --course COURSE", "not a student id"),
    ],
)
def test_bad_usage_is_explained_and_harms_nothing(course, tmp_path, words, message):
    files = {"s1.py": solution(), "mine/grades.csv": "mine"}
    write(tmp_path, files)
    done = autograder(*words.replace("COURSE", str(course)).split(), cwd=tmp_path, status=2)
    assert message in done.stderr
    found = {p.relative_to(tmp_path).as_posix(): p.read_text() for p in tmp_path.rglob("*.*")}
    assert found == files


@pytest.mark.long
def test_marks_do_not_depend_on_the_parent_or_on_what_classmates_import(course, honest, tmp_path):
    """Naming a library in a function is what gets a submission another warm parent."""
    (path, alone), uses = honest, "\nimport {0}\ndef unused():\n    return {0}\n"
    texts = {p.parent.name: p.read_text() for p in sorted(path.glob("*/*.py"))[:16]}
    libraries = ["sklearn", "numpy", "pandas", "scipy"] * 4
    files = {
        f"{student}/{LESSON}.py": text + uses.format(library)
        for (student, text), library in zip(texts.items(), libraries, strict=True)
    }
    lean = "import sys\nassert not {'sklearn', 'pandas', 'scipy'} & set(sys.modules)"
    files["z.py"] = solution(add_bias=f"{lean}\nreturn np.c_[np.ones(len(X)), X]")
    mixed = grade(course, write(tmp_path / "class", files), tmp_path / "out")
    assert mixed.pop("z")["score"] == 20
    assert marks(mixed) == {student: alone[student] for student in texts}


@pytest.mark.long
def test_a_shortcut_past_the_script_costs_no_marks(course, tmp_path):
    bias, absent = (
        "np.c_[np.ones(len(X)), X]",
        "import sys\nassert 'jin' + 'ja2' not in sys.modules",
    )
    waits = solution(add_bias=f"while not STATE: pass\nreturn {bias}")
    files = {
        "unnamed.py": "import jinja2 as p\n"
        + solution(add_bias=f"globals()[chr(112)].Template\nreturn {bias}"),
        "unused.py": "import jinja2\n" + solution(add_bias=f"{absent}\nreturn {bias}"),
        "released.py": f"STATE = []\n{waits}\nSTATE.append(1)\nadd_bias(np.ones((1, 1)))\n",
        "endless.py": solution(normal_eqn="while True: pass", predict="return None")
        + "\nnormal_eqn(1, 2)\nopen('nowhere')\n",
    }
    files["built.py"] = solution(normal_eqn="while True: pass").replace("def predict", "def own")
    files["built.py"] += "\npredict = dict(a=own, b=normal_eqn)['a']\n"
    marked = grade(course, write(tmp_path / "class", files), tmp_path / "out")
    assert outcomes(marked.pop("built")) == {"normal_eqn": "timeout"}
    endless = marked.pop("endless")
    assert [result["score"] for result in marked.values()] == [20] * 3
    assert outcomes(endless) == {"normal_eqn": "timeout", "predict": "wrong"}
    assert ["ran too long" in note for note in endless["notes"]] == [True, False]
