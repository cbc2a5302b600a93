"""The exported course, driven by the real nbgrader."""

import csv
import os
import shutil
import sys
import sysconfig

import nbformat
import pytest
from helpers import LESSON, autograder, edit, grade, run, solution, write
from nbgrader.api import Gradebook
from test_notebooks import NO_HALF, assert_holds_no_secret, filled

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")


def export(course, out, *arguments, **options):
    return autograder(
        "export", "nbgrader", LESSON, "--out", out, "--course", course, *arguments, **options
    )


def nbgrader(folder, *arguments):
    activated = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])}
    return run([sys.executable, "-m", "nbgrader", *arguments], folder, env=activated)


def scores(folder):
    nbgrader(folder, "export")
    with (folder / "grades.csv").open() as sheet:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(sheet)}


def test_a_whole_round(own_course, tmp_path):
    course, out, marks = own_course, tmp_path / "nbgrader", tmp_path / "marks"
    edit(course / "course.toml", f"[lessons.{LESSON}]", f"[lessons.{LESSON}]\ndue = 2027-03-04")
    export(course, out)
    nbgrader(out, "generate_assignment", LESSON)
    exchange = write(tmp_path / "exchange", {".keep": ""})
    nbgrader(out, "release_assignment", LESSON, f"--Exchange.root={exchange}")
    assert list(exchange.glob(f"*/outbound/{LESSON}/{LESSON}.ipynb"))
    released = out / "release" / LESSON / f"{LESSON}.ipynb"
    assert "Z-score each column" in released.read_text("utf-8")
    hostile = "raise ValueError('\\n\\n<script>alert(1)</script>')"
    wrong = {"compute_cost": NO_HALF, "normal_eqn": hostile}
    for student, day, bodies in [("student01", 4, {}), ("student02", 5, wrong)]:
        folder = shutil.copytree(released.parent, out / "submitted" / student / LESSON)
        nbformat.write(filled(released, **bodies), folder / released.name)
        write(folder, {"timestamp.txt": f"2027-03-0{day} 12:00:00.000000 UTC"})

    nbgrader(out, "autograde", LESSON)
    stock, ours = scores(out), grade(course, out / "submitted", marks)
    full = ours["student01"]["max_score"]
    assert stock["student01"] == ours["student01"]["score"] == full
    assert ours["student01"]["notes"] == ours["student01"]["flags"] == []
    assert ours["student02"]["days_late"] == 1
    assert 0 < stock["student02"] < full and stock["student02"] != ours["student02"]["score"]

    export(course, out, "--results", marks)
    assert scores(out) == pytest.approx({name: result["score"] for name, result in ours.items()})
    with Gradebook(f"sqlite:///{out}/gradebook.db") as book:
        book.find_grade("check-add_bias", LESSON, LESSON, "student01").manual_score = 0
        book.find_comment("add_bias", LESSON, LESSON, "student01").manual_comment = "See me."
        book.db.commit()
    assert "Kept" not in export(course, out, "--results", marks).output
    assert scores(out)["student01"] == full - ours["student01"]["exercises"]["add_bias"]["score"]

    nbgrader(out, "generate_feedback", LESSON)
    pages = [(out / "feedback" / s / LESSON / f"{LESSON}.html").read_text("utf-8") for s in ours]
    assert "See me." in pages[0]
    assert "1 day late" in pages[1] and "<script>alert" not in pages[1]
    for reaches_students in ("source", "release"):
        assert_holds_no_secret(out / reaches_students, course)


def test_marks_go_into_a_new_course_beside_the_users_files(course, tmp_path):
    marks = tmp_path / "marks"
    ours = grade(course, write(tmp_path / "class", {"student01.py": solution()}), marks)
    config = "c = get_config()\nc.CourseDirectory.db_url = 'sqlite:///mine.db'\n"
    out = write(tmp_path / "nbgrader", {"nbgrader_config.py": config})
    export(course, out, "--results", marks, env={"PATH": os.defpath})  # not activated
    nbgrader(out, "generate_assignment", LESSON)
    assert scores(out) == {"student01": ours["student01"]["max_score"]}

    source = out / "source" / LESSON / f"{LESSON}.ipynb"
    edit(source, "Price a Portland house", "My own title")
    assert f"Kept {source}" in export(course, out, "--results", marks).output
    assert "My own title" in source.read_text("utf-8")
    assert (out / "nbgrader_config.py").read_text() == config
    assert not (out / "gradebook.db").exists()


def test_a_grader_fault_is_not_exported(own_course, tmp_path):
    out, marks = tmp_path / "nbgrader", tmp_path / "marks"
    graders = own_course / "solutions" / "graders" / f"test_{LESSON}.py"
    sound = graders.read_bytes()
    graders.write_bytes(
        sound + b'\n@pytest.mark.exercise("add_bias")\ndef test_faulty(check):\n    1 / 0\n'
    )
    grade(own_course, write(tmp_path / "class", {"student01.py": solution()}), marks, status=1)
    graders.write_bytes(sound)
    done = export(own_course, out, "--results", marks, status=1)
    assert "grader fault" in done.output and "student01" in done.output
    assert scores(out) == {}


def test_only_marks_need_nbgrader(course, tmp_path):
    absent = "import sys; sys.modules['nbgrader'] = None; from autograder.cli import main; main()"
    command = [sys.executable, "-c", absent, "export", "nbgrader", LESSON, "--out", tmp_path / "n"]
    run(command, course)
    assert "pip install nbgrader" in run([*command, "--results", tmp_path], course, 2).output
