"""What users stored with an earlier release opens whole."""

import shutil
import zipfile

import pytest
from helpers import (
    ROOT,
    autograder,
    contents,
    edit,
    grade,
    grades,
    killed_after,
    results,
    self_check,
    write,
)

LESSON = "tallies"
SCORES = {"11": 8, "12": 9, "13": 10, "14": 9}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/format1", tmp_path / "stored")


def regrade(stored):
    return grade("course", "download", stored / "results", lesson=LESSON, cwd=stored)


def test_a_course_verifies_and_releases_unchanged(stored):
    course, before = stored / "course", contents(stored / "course")
    assert "ok (3 exercises, 10 points, 1 known" in autograder("verify", cwd=course).stdout
    autograder("release", "--out", stored / "handout", cwd=course)
    assert contents(course) == before

    wrong = (stored / "download/synthetic_11_901_tallies.py").read_text()
    for folder in (course, stored / "handout"):  # with the old recording, and with a new one
        write(folder, {"assignments/tallies.py": wrong})
        printed = self_check(folder, status=1).stdout
        assert "You add the count and the price" in printed and "2 passed" in printed


def test_a_package_gets_its_marks(stored):
    package = shutil.copy(stored / "tallies-s1.zip", stored / "submission.zip")
    result = grade(stored / "course", package, stored / "out", lesson=LESSON)["s1"]
    assert (result["score"], len(result["sources"])) == (10, 2)


def test_results_export_as_they_are(stored):
    rows = "".join(f"Synthetic,{student},A,\n" for student in SCORES)
    write(stored, {"sheet.csv": f"Student,ID,Section,Lab (1)\n{rows}"})
    autograder("export", "canvas", "results", "--sheet", "sheet.csv", "--out", "up.csv", cwd=stored)
    uploaded = [line.split(",") for line in (stored / "up.csv").read_text().splitlines()[1:]]
    assert {row[1]: float(row[-1]) for row in uploaded} == SCORES
    assert len(zipfile.ZipFile(stored / "up-feedback.zip").namelist()) == 3


def test_results_keep_adjustments_lateness_and_separate_work_through_regrades(stored):
    before = results(stored / "results")
    for _ in range(2):
        after = regrade(stored)
        assert {student: result["score"] for student, result in after.items()} == SCORES
        for field in ("name", "days_late", "adjustment", "origin"):
            assert [after[s][field] for s in SCORES] == [before[s][field] for s in SCORES]
        edit(stored / "course/solutions/tallies.py", "stock.", "stock..")
    assert list(grades(stored / "results")) == list(SCORES)


def test_an_export_changes_nothing_and_needs_no_sheet_of_adjustments(stored):
    before = contents(stored / "results")
    (stored / "adjustments.csv").unlink()
    autograder("gradebook", "results", "--out", "term.csv", cwd=stored)
    rows = [line.split(",") for line in (stored / "term.csv").read_text().splitlines()[1:]]
    assert {row[0]: float(row[-1]) for row in rows} == SCORES
    assert contents(stored / "results") == before


@pytest.mark.parametrize("writes", [1, 4, 9, 10, 14])
def test_a_kill_during_migration_loses_nothing(stored, writes):
    words = ["grade", LESSON, "download", "--out", "results", "--course", "course"]
    assert killed_after(writes, *words, cwd=stored)
    assert {student: result["score"] for student, result in regrade(stored).items()} == SCORES
    assert [
        len(result["attempts"]) for _, result in sorted(results(stored / "results").items())
    ] == [1, 1, 2, 1]


def test_a_damaged_result_of_format_1_is_reported(stored):
    write(stored, {"results/students/14/result.json": '{"format": 1, "stud'})
    for _ in range(2):
        result = regrade(stored)["14"]
        assert result["score"] is None and result["concerns"][0]["kind"] == "damaged"


def test_the_upload_that_separate_work_replaced_can_be_chosen_again(stored):
    write(stored, {"adjustments.csv": "student,attempt\n13,1\n"})
    autograder("grade", LESSON, "--out", "results", "--course", "course", cwd=stored)
    assert "Grade its download again" in results(stored / "results")["13"]["problem"]
    assert regrade(stored)["13"]["sources"][0]["name"] == "tallies.ipynb"


def test_a_new_upload_replaces_separate_work_of_old_results(stored):
    download = stored / "download"
    (download / "synthetic_13_903_tallies.ipynb").unlink()
    shutil.copy(download / "synthetic_11_901_tallies.py", download / "synthetic_13_904_tallies.py")
    assert regrade(stored)["13"]["score"] == 7
