"""The real commands on Windows's Python, under Wine. `.ci/windows` builds what they need."""

import contextlib
import os
import re
import shutil
import subprocess
import zipfile

import nbformat
import psutil
import pytest
from helpers import (
    LESSON,
    ROOT,
    autograder,
    contents,
    edit,
    grade,
    grades,
    outcomes,
    results,
    self_check,
    solution,
    wait_for,
    write,
)
from lms_models import Canvas, Moodle
from test_gradescope import built, installed, submit
from test_import import BESIDE, CELLS, document
from test_notebooks import LESSONS, NO_HALF, filled
from test_student import checklist

from autograder.authoring.synthetic import USUAL_IMPORTS, Parts
from autograder.course.layout import Course

PYTHON = os.environ.get("WINDOWS_PYTHON")
pytestmark = [pytest.mark.long, pytest.mark.skipif(PYTHON is None, reason="see .ci/windows")]
LOGISTIC = "logistic_regression"
AWKWARD = "Zoë's work in Łódź"  # a pipe is in cp1252, which has no Ł
STUDENTS = {str(4020 + n): f"Fämily, Given {letter}" for n, letter in enumerate("ABCDEF", 1)}
COLUMN = "Lab 5 (5510)"


def start(*command, cwd, path="", **streams):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "PYTHON"))}
    env |= {"LC_ALL": "C.UTF-8", "COLUMNS": "200", "MPLBACKEND": "Agg", "PYTHONPATH": path}
    words = ["wine", *map(str, command)]
    return subprocess.Popen(words, cwd=cwd, env=env, stdin=subprocess.PIPE, **streams)


def wine(*command, status=0, **options):
    with start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as process:
        try:
            output = process.communicate(timeout=300)[0].decode("cp1252").replace("\r\n", "\n")
        finally:
            process.kill()
    assert process.returncode == status and "Traceback (most" not in output, output
    return subprocess.CompletedProcess(command, status, output)


def staff(*arguments, **options):
    return wine(PYTHON, "-m", "autograder", *arguments, path=drive(ROOT), **options).stdout


def drive(path):
    return "Z:" + str(path).replace("/", "\\")


def relative(folder):
    return {path.relative_to(folder).as_posix(): data for path, data in contents(folder).items()}


def scores(out):
    return {
        student: {name: (each["outcome"], each["score"]) for name, each in r["exercises"].items()}
        for student, r in results(out).items()
    }


@pytest.fixture(scope="module", autouse=True)
def booted():
    """Wine shuts down with its last program, and is slow to start again."""
    with start("cmd", cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as prompt:
        prompt.stdout.readline()
        yield


@pytest.fixture(scope="module")
def home(course, tmp_path_factory):
    """An instructor's folder, with a course and a handout that were made on Windows."""
    home = tmp_path_factory.mktemp("windows") / AWKWARD
    home.mkdir()
    staff("init", "my course", cwd=home)
    shutil.copy(course / "solutions/seed.txt", home / "my course/solutions")
    staff("release", "--notebooks", "--out", "handout", "--course", "my course", cwd=home)
    return home


@pytest.fixture
def desk(tmp_path):
    (tmp_path / AWKWARD).mkdir()
    return tmp_path / AWKWARD


@pytest.fixture(scope="module")
def scripts(home):
    """As in the handout's README, but that the libraries are there already."""
    handout = shutil.copytree(home / "handout", home / "installed")
    wine(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", ".venv", cwd=handout)
    scripts, offline = (
        handout / ".venv/Scripts",
        ["--no-index", "--no-deps", "--no-build-isolation"],
    )
    wine(scripts / "python.exe", "-m", "pip", "install", *offline, ".", cwd=handout)
    return scripts


@pytest.fixture
def student(with_notebooks, desk):
    """A Windows student's copy of a handout that was made on Linux."""
    return shutil.copytree(with_notebooks, desk / "handout")


def answer_all(handout):
    for lesson in LESSONS:
        text = Course.open(ROOT).reference_source(lesson).replace("\n", "\r\n")
        write(handout / "assignments", {f"{lesson}.py": text.encode("utf-8-sig")})


def test_right_work_passes_runs_and_is_graded_on_linux(scripts, student, course, tmp_path):
    answer_all(student)
    done = wine(scripts / "python.exe", "-m", "pytest", "assignments", cwd=student)
    assert all(f"\n{lesson}\n  passed" in done.stdout for lesson in LESSONS)

    told = wine(scripts / "python.exe", rf"assignments\{LESSON}.py", cwd=student).stdout
    assert told.count("Saved Z:") == len(list(student.glob("plots/*.png"))) > 0
    assert "could not go on" not in told

    wine(scripts / "autograder.exe", "package", "feature_scaling", "--student", "zoë", cwd=student)
    package = student / "feature_scaling-zoë.zip"
    result = grade(course, package, tmp_path / "out", lesson="feature_scaling")["zoë"]
    assert result["score"] == result["max_score"]


def test_faults_read_as_they_do_on_linux(scripts, student):
    faulty = solution(
        feature_norm="while True:\n    pass",
        compute_cost="print('θ is', theta)\n" + NO_HALF,
        predict="return (1 +",
        normal_eqn="return (X.T @ X) @ X.T @ y",
    )
    write(student / "assignments", {f"{LESSON}.py": faulty})
    words = ["-m", "pytest", rf"assignments\{LESSON}.py"]
    there = wine(scripts / "python.exe", *words, cwd=student, status=1)
    here = self_check(student, "-k", LESSON, status=1)
    assert "XᵀX" in here.stdout and "θ is" in here.stdout
    spelt = here.stdout.replace("ᵀ", "^T").replace("θ", "theta")
    # Not the first line or the last, which are pytest's own.
    lines = [re.sub("-{3,}", "---", text).splitlines()[1:-1] for text in (there.stdout, spelt)]
    assert lines[0] == lines[1]
    wrong = {name for name, label in checklist(there).items() if label == "wrong"}
    assert wrong == {"feature_norm", "compute_cost", "predict", "normal_eqn"}


def test_a_loop_ends_with_the_check_that_started_it(student, tmp_path):
    note = tmp_path / "scratch.txt"
    loop = f"""
        import os, pathlib, time
        pathlib.Path({drive(note)!r}).write_text(pathlib.Path.cwd().parent.name)
        time.sleep(150)
        os._exit(0)
    """
    write(student / "assignments", {f"{LESSON}.py": solution(add_bias=loop)})
    edit(student / "course.toml", "cpu_seconds = 2", "cpu_seconds = 200")

    def workers():
        folders = (each.info["cwd"] or "" for each in psutil.process_iter(["cwd"]))
        return [folder for folder in folders if note.read_text() in folder]

    words = ["-m", "pytest", "assignments", "-k", "add_bias"]
    with start(
        PYTHON, *words, cwd=student, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as check:
        try:
            wait_for(lambda: note.exists() and note.read_text())
            assert workers()
        finally:
            check.kill()
    wait_for(lambda: not workers())


def test_a_notebook_checks_and_hands_in(student, course, tmp_path):
    path = student / f"assignments/{LESSON}.ipynb"
    notebook = filled(path, compute_cost=NO_HALF)
    for cell in notebook.cells:
        is_skipped = cell.source.startswith(("%%example", "%story", "%check"))
        if is_skipped and not cell.source.startswith("%check compute_cost"):
            cell.source = ""
    nbformat.write(notebook, path)
    execute = ["-c", "from nbclient.cli import main; main()", "--output", "run", path.name]
    wine(PYTHON, *execute, cwd=path.parent)
    cells = nbformat.read(path.with_stem("run"), 4).cells
    printed = "".join(o.get("text", "") for cell in cells for o in cell.get("outputs", []))
    assert "compute_cost: wrong" in printed and f"{AWKWARD}\\handout" in printed
    [result] = grade(course, path.with_suffix(".zip"), tmp_path / "out").values()
    assert list(outcomes(result)) == ["compute_cost"]


def test_a_course_and_a_handout_are_those_of_linux(home, course, with_notebooks, desk):
    assert relative(home / "my course") == relative(course)
    made, expected = relative(home / "handout"), relative(with_notebooks)
    assert made.keys() == {name for name in expected if "__pycache__" not in name}
    differing = [name for name in made if made[name] != expected[name]]
    assert all(name.endswith((".recorded", ".kit")) for name in differing)  # in the last digits
    handout = shutil.copytree(home / "handout", desk / "handout")
    answer_all(handout)
    assert set(checklist(self_check(handout)).values()) == {"passed"}


def test_authoring_in_a_checkout_with_windows_line_ends(course, desk):
    there, here = (shutil.copytree(course, desk / name) for name in ("there", "here"))
    for path in there.rglob("*"):
        if path.suffix in (".py", ".md", ".toml", ".txt", ".csv"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write(desk / "source", BESIDE | {"a.ipynb": document(CELLS)})
    for words in (["new", "trees"], ["import", "nbgrader", "../source/a.ipynb", "--as", "shapes"]):
        staff(*words, cwd=there)
        autograder(*words, cwd=here)
    new = relative(here).keys() - relative(course).keys() | {"course.toml"}
    assert [name for name in new if (there / name).read_bytes() != (here / name).read_bytes()] == []

    (there / f"assignments/checks/{LOGISTIC}.recorded").unlink()
    staff("verify", LOGISTIC, "--update", "--seeds", 2, cwd=there)
    autograder("verify", LOGISTIC, "feature_scaling", "--seeds", 1, cwd=there)
    assert "aux.py" in staff("new", "aux", cwd=there, status=2)


@pytest.fixture(scope="module")
def canvas():
    return Canvas(STUDENTS, {COLUMN: 25})


@pytest.fixture(scope="module")
def graded(home, course, canvas):
    """What was said of a class of the fifth lesson. `there` has its results, `here` Linux's."""
    parts = Parts(Course.open(course), LOGISTIC)
    for slow in USUAL_IMPORTS[1:]:
        del parts.imports[slow]
    right = parts.reference["Classifier"]
    hanging = re.sub(r"(def predict\(.*\n)", r"\1        while True: pass\n", right)
    changes = [{"Classifier": text} for text in (right, hanging, right.replace("0.5", "0.6"))]
    changes += [{n: next(iter(parts.wrong[n].values()))} for n in ("sigmoid", "minimize")]
    earlier = {f"{LESSON}.py": solution()}
    written = "\nwhy_overfit = 'It fits the noise, é θ.'\n"
    files = {
        student: earlier | {f"{LOGISTIC}.py": parts.compose(change) + written}
        for student, change in zip(STUDENTS, changes, strict=False)
    }
    with zipfile.ZipFile(home / "submissions.zip", "w") as archive:
        for name, text in canvas.download(files).items():
            archive.writestr(name, text)
    grade(course, home / "submissions.zip", home / "here", lesson=LOGISTIC)
    words = ["grade", LOGISTIC, "submissions.zip", "--out", "there", "--course", "my course"]
    return staff(*words, "--no-sandbox", "--jobs", 2, cwd=home)


def test_marks_and_feedback_are_those_of_linux(home, graded):
    there, here = results(home / "there"), results(home / "here")
    assert scores(home / "there") == scores(home / "here")
    assert outcomes(there["4021"]) == {"why_overfit": "pending"}
    assert [outcomes(there[each])["Classifier"] for each in ("4022", "4023")] == [
        "timeout",
        "wrong",
    ]
    assert [there[each]["exercises"] for each in here] == [here[each]["exercises"] for each in here]
    for sheet in ("grades.csv", "answers.csv"):
        assert (home / "there" / sheet).read_bytes() == (home / "here" / sheet).read_bytes()
    assert not (home / "my course/there").exists()
    assert "--out there --adjustments there\\answers.csv\n" in graded


def test_a_regrade_and_its_exports_on_either_system(home, graded, canvas, desk):
    for name in ("there", "here"):
        shutil.copytree(home / name, desk / name)
    marks = "".join(f"{student};why_overfit;0,5;très bien\r\n" for student in list(STUDENTS)[:5])
    marks = f"student;exercise;score;comment\r\n{marks}".encode("cp1252")
    sheets = {"canvas.csv": canvas.export(), "moodle.csv": Moodle(STUDENTS).export()}
    write(desk, sheets | {"marks é.csv": marks})
    policy = ["--roster", "canvas.csv", "--adjustments", "marks é.csv"]
    there = ["--out", "there", "--course", drive(home / "my course"), "--no-sandbox"]
    assert "0 graded, 5 kept" in staff("grade", LOGISTIC, *there, *policy, cwd=desk)
    autograder(
        "grade", LOGISTIC, "--out", "here", "--course", home / "my course", *policy, cwd=desk
    )
    assert grades(desk / "there") == grades(desk / "here")

    # Each system exports the other's results.
    for export, folder in ((staff, "here"), (autograder, "there")):
        export("gradebook", folder, "--out", f"from {folder}/term.csv", cwd=desk)
        for lms in ("canvas", "moodle"):
            sheet, out = f"{lms}.csv", f"from {folder}/{lms}.csv"
            export("export", lms, folder, "--sheet", sheet, "--out", out, cwd=desk)
    assert relative(desk / "from here") == relative(desk / "from there")
    canvas.import_sheet((desk / "from here/canvas.csv").read_bytes())
    assert len(canvas.grades) == 5


@contextlib.contextmanager
def held_open(path):
    """As Excel holds a sheet: it can be read, but not replaced."""
    code = f"file = open({path.name!r}); print(flush=True); input()"
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with start(PYTHON, "-c", code, cwd=path.parent, **streams) as holder:
        holder.stdout.readline()
        yield


def test_awkward_ids_and_a_sheet_that_is_open(home, desk):
    write(desk, {"Ann.py": solution(), "late/ann.py": solution(compute_cost=NO_HALF)})
    absent = ["CON", "nul.x", "a:b?", "J. Doe Jr."]
    write(desk, {"marks.csv": "student,score\n" + "".join(f"{each},1\n" for each in absent)})
    words = ["grade", LESSON, "--out", "out", "--course", drive(home / "my course"), "--no-sandbox"]
    staff(*words, "Ann.py", "--adjustments", "marks.csv", cwd=desk)
    with held_open(desk / "out/grades.csv"):
        refusal = staff(*words, r"late\ann.py", cwd=desk, status=2)
    assert "grades.csv cannot be replaced. If it is open in Excel" in refusal
    assert "0 graded" in staff(*words, cwd=desk)
    found = results(desk / "out")
    assert set(found) == set(grades(desk / "out")) == {"Ann", "ann", *absent}
    assert found["ann"]["score"] < found["Ann"]["score"]


def test_the_gradescope_zip_works_on_linux(home, desk):
    words = ["export", "gradescope", LESSON, "--out", drive(desk / "autograder.zip")]
    staff(*words, cwd=home / "my course")
    with zipfile.ZipFile(desk / "autograder.zip") as archive:
        script = archive.getinfo("run_autograder")
    assert (script.create_system, script.external_attr >> 16 & 0o777) == (3, 0o700)
    with built(desk / "autograder.zip") as image:
        assert submit(installed(image), {"a.py": solution()})[0]["score"] == 20
        assert not list(image.glob("runtime/venv/lib/*/site-packages/colorama"))


def test_the_demo(desk):
    staff("demo", "--students", 3, cwd=desk)
    assert [result["max_score"] for result in results(desk / "demo").values()] == [20] * 3
    assert "synthetic-3" in (desk / "demo/report.html").read_text("utf-8")
