"""From an LMS download to the files to upload, through the real commands."""

import csv
import os
import pty
import subprocess
import zipfile

import pytest
from helpers import AUTOGRADER, LESSON, autograder, edit, grade, grades, solution, write

WRONG_COST = solution(compute_cost="return 0.0")
CANVAS = {
    "familygiven_4021_88317_linear_regression.py": solution(),
    "familyother_LATE_4022_88318_linear_regression-1.py": WRONG_COST,
    "familythird_4023_88319_linear_regression.py": solution(),
}
GRADEBOOK = """Student,ID,Section,Lab 1 (5510)
    Points Possible,,,10.00
"Family, Given",4021,A,
"Family, Other",4022,A,2.00
"Family, Absent",4024,A,7.50
"Family, Blank",4025,A,
"""
WORKSHEET = """Identifier,Full name,Grade,Maximum Grade,Last modified (submission)
Participant 71,Given Family,,100.00,"Monday, 15 March 2027, 12:30 AM"
Participant 72,Other Family,55.00,100.00,-
"""


def set_deadline(course, due):
    edit(course / "course.toml", 'timezone = "UTC"', 'timezone = "America/New_York"')
    edit(course / "course.toml", f"[lessons.{LESSON}]", f"[lessons.{LESSON}]\ndue = {due}")


def adjust(folder, *rows):
    write(folder, {"adjust.csv": "\n".join(["student,exercise,score,extension_days", *rows])})
    return "--adjustments", folder / "adjust.csv"


def export(system, out, text, folder, **options):
    """What the command printed, and the sheet that it wrote."""
    sheet, upload = write(folder, {"sheet.csv": text}) / "sheet.csv", folder / "upload.csv"
    done = autograder("export", system, out, "--sheet", sheet, "--out", upload, **options)
    return done.output, upload.read_bytes().decode() if upload.exists() else None


@pytest.fixture(scope="module")
def graded(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    grade(course, write(folder / "download", CANVAS), folder / "out")
    return folder / "out"


def test_an_extension_after_grading_recomputes_the_penalty(own_course, tmp_path):
    # The clocks go forward on the 14th, so this is the second late day after under 24 hours.
    set_deadline(own_course, "2027-03-13 23:59")
    entry = "Given Family_71_assignsubmission_file/linear_regression.py"
    download, out = write(tmp_path / "download", {entry: solution()}), tmp_path / "out"
    grade(own_course, download, out)
    _, sheet = export("moodle", out, WORKSHEET, tmp_path)
    assert sheet.splitlines() == WORKSHEET.replace("Family,,", "Family,80,").splitlines()[:2]
    assert grades(out)["71"]["lateness"] == "0"  # an export changes no results
    grade(own_course, download, out, "--roster", tmp_path / "sheet.csv")
    assert grades(out)["71"]["lateness"] == "2"

    assert grade(own_course, download, out, *adjust(tmp_path, "71,,,1"))["71"]["score"] == 18
    assert "Family,90," in export("moodle", out, WORKSHEET, tmp_path)[1]
    adjust(tmp_path, "71,,,2")
    output, sheet = export("moodle", out, WORKSHEET, tmp_path)
    assert "changed after grading" in output and "Family,100," in sheet
    assert grade(own_course, download, out)["71"]["score"] == 20
    assert "changed after grading" not in export("moodle", out, WORKSHEET, tmp_path)[0]


def test_adjustments_hold_when_points_change_and_can_be_undone(own_course, tmp_path):
    set_deadline(own_course, "2027-03-04")
    download, out = write(tmp_path / "download", CANVAS), tmp_path / "out"
    results = grade(own_course, download, out, *adjust(tmp_path, "4022,compute_cost,2"))
    assert [results[student]["score"] for student in ("4021", "4022")] == [20, 17.1]

    graders = next(own_course.glob(f"solutions/graders/*{LESSON}.py"))
    edit(graders, '"feature_norm", points=1)', '"feature_norm", points=2)')
    results = grade(own_course, download, out)
    assert [results[student]["score"] for student in ("4021", "4022")] == [21, 18]
    assert results["4022"]["exercises"]["compute_cost"]["score"] == 2

    assert grade(own_course, download, out, *adjust(tmp_path))["4022"]["score"] == 16.2


def test_a_grader_fault_exports_no_zero(own_course, tmp_path):
    graders = next(own_course.glob(f"solutions/graders/*{LESSON}.py"))
    broken = '\n@pytest.mark.exercise("predict", points=1)\ndef test_broken(check):\n    1 / 0\n'
    graders.write_text(graders.read_text(encoding="utf-8") + broken, encoding="utf-8")
    download, out = write(tmp_path / "download", CANVAS), tmp_path / "out"
    grade(own_course, download, out, *adjust(tmp_path, "4021,predict,4"), status=1)
    assert [row["score"] for row in grades(out).values()] == ["21", "", ""]

    output, sheet = export("canvas", out, GRADEBOOK, tmp_path, status=1)
    assert [row[3] for row in csv.reader(sheet.splitlines()[1:])] == ["10"]
    assert "Left out after a grader fault" in output
    assert zipfile.ZipFile(tmp_path / "upload-feedback.zip").namelist() == [*CANVAS][:1]


def test_a_sheet_saved_by_excel_gets_the_same_grades_in_its_own_form(graded, tmp_path):
    def excel(text):
        text = text.replace(",", ";").replace("; ", ", ").replace('"', "").replace(".", ",")
        return "\ufeff" + text.replace("\n", "\r\n")

    _, clean = export("canvas", graded, GRADEBOOK, tmp_path)
    assert '"Family, Other",4022,A,8.5\n' in clean
    assert export("canvas", graded, excel(GRADEBOOK), tmp_path)[1] == excel(clean)


def test_unmatched_students_are_listed_and_no_grade_is_blanked(graded, tmp_path):
    output, sheet = export("canvas", graded, GRADEBOOK, tmp_path)
    assert "left alone (2):\n  Family, Absent (4024)\n  Family, Blank (4025)\n" in output
    assert "4023" in output.partition("no row in the sheet (1):\n")[2].splitlines()[0]
    assert "4024" not in sheet and "4025" not in sheet


def test_feedback_explains_only_what_needs_it(graded):
    assert "<section id=" not in (graded / "students/4021/feedback.html").read_text("utf-8")
    assert '<section id="compute_cost"' in (graded / "students/4022/feedback.html").read_text(
        "utf-8"
    )


def test_an_ambiguous_column_is_asked_for_at_a_terminal_and_named_otherwise(graded, tmp_path):
    book = "Student,ID,Section,Quiz (1),Week 3 (2)\nFamily,4021,A,,\n"
    output, sheet = export("canvas", graded, book, tmp_path, status=2)
    assert "--column: Quiz (1); Week 3 (2)" in output
    assert sheet is None

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"9\n2\n")
    command = [*AUTOGRADER, "export", "canvas", graded, "--sheet", "sheet.csv", "--out", "up.csv"]
    subprocess.run(command, cwd=tmp_path, stdin=terminal, check=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert (tmp_path / "up.csv").read_text().endswith("Family,4021,A,20\n")
