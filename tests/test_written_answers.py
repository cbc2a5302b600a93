"""The staff's side of written answers: the report, the sheet to fill in, and the exports."""

import contextlib
import csv
import json
import shutil
import sys
from html import unescape

import pytest
from helpers import autograder, course_of, grade, grades, results, run, write
from test_cluster import Cluster

LESSON = "essay"
REFERENCE = '''def double(x):
    """Twice x.

    >>> double(2)
    4
    """
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION


# Why?
### BEGIN SOLUTION
why = "Because."
### END SOLUTION

# How?
### BEGIN SOLUTION
how = "Like so."
### END SOLUTION
'''
GRADERS = """import pytest


@pytest.mark.exercise("double", points=4)
def test_double(student):
    assert student.double(21) == 42


@pytest.mark.exercise("why", points=3, manual=True)
def test_why():
    pass


@pytest.mark.exercise("how", points=3, manual=True)
def test_how():
    pass
"""
# Its second line is wider than the real header, and would pass for one.
AWKWARD = '=1+1, "so" <b>θ 过拟合</b>\nx;student;exercise;answer;score;a;b;c;d;e\n@last'
CANVAS = "Student,ID,Section,Lab (55)\nPoints Possible,,,10\n" + "".join(
    f"Synthetic,{n},S,\n" for n in (11, 12, 13, 14)
)
MOODLE = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n" + "".join(
    f"Participant {n},Synthetic,,10,-\n" for n in (11, 12, 13, 14)
)


def work(why="It generalises.", how="1/2", factor=2):
    return f"def double(x):\n    return {factor} * x\n\nwhy = {why!r}\nhow = {how!r}\n"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


def fill(path, scores, delimiter=",", encoding="utf-8"):
    """As a spreadsheet would save it. `scores` is by student and exercise."""
    table = rows(path)
    for row in table:
        if score := scores.get((row["student"], row["exercise"])):
            row |= {"score": score, "comment": f"Worth {score}."}
    with path.open("w", encoding=encoding, errors="replace", newline="") as sheet:
        writer = csv.DictWriter(sheet, list(table[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(table)


def regrade(essay, out, *arguments, **options):
    return autograder("grade", LESSON, *arguments, "--out", out, cwd=essay, **options).output


def page(out, student):
    return (out / f"students/{student}/feedback.html").read_text("utf-8")


@pytest.fixture(scope="module")
def essay(course, tmp_path_factory):
    files = {
        "course.toml": f"[lessons.{LESSON}]\n",
        f"solutions/{LESSON}.py": REFERENCE,
        f"solutions/graders/test_{LESSON}.py": GRADERS,
    }
    return course_of(course, tmp_path_factory.mktemp("written") / "course", files, seeds=1)


@pytest.fixture(scope="module")
def waiting(essay):
    """The results folder before any marking, and what `grade` said."""
    files = {"11.py": work(AWKWARD), "12.py": work(), "13.py": work("", factor=3)}
    out = essay.parent / "waiting"
    return out, regrade(essay, out, write(essay.parent / "class", files))


@pytest.fixture(scope="module")
def half_marked(essay, waiting):
    """11 is marked, 12 in part, and 13 not at all. The sheet has lost the Chinese."""
    out = shutil.copytree(waiting[0], essay.parent / "half")
    scores = {("11", "why"): "2,5", ("11", "how"): "3", ("12", "why"): "0"}
    fill(out / "answers.csv", scores, ";", "cp1252")
    return out, regrade(essay, out, "--adjustments", out / "answers.csv")


def test_the_sheet_has_the_answers_by_question_as_text(waiting):
    out, said = waiting
    table = rows(out / "answers.csv")
    assert [(row["exercise"], row["student"]) for row in table] == [
        (name, student) for name in ("why", "how") for student in ("11", "12", "13")
    ]
    assert table[0]["answer"] == "'" + AWKWARD.replace("@", "'@")
    assert (table[2]["answer"], table[3]["answer"]) == ("", "'1/2")
    assert {(row["max_score"], row["score"], row["comment"]) for row in table} == {("3", "", "")}
    assert "6 written answers to mark" in said and str(out / "answers.csv") in said


def test_waiting_is_neither_a_zero_nor_a_fault(waiting):
    out, said = waiting
    assert "Automatic marks: mean 2.7, median 4, out of 4" in said
    row, own = grades(out)["11"], page(out, "11")
    assert (row["score"], row["double"], row["why"]) == ("", "4", "")
    assert "staff have yet to mark the answers to why, how" in row["notes"]
    assert "Automatic marks so far: 4 / 4" in own and "failed" not in own
    report = (out / "report.html").read_text("utf-8")
    assert "0 of 3 marked" in report and "<b>66%</b>" in report and "<b>0%</b>" not in report
    for html in (own, report):
        assert AWKWARD in unescape(html) and "<b>θ" not in html
    assert [flag["kind"] for flag in results(out)["13"]["concerns"]] == ["zero"]


def test_the_filled_sheet_goes_back_and_blank_rows_wait(half_marked):
    out, said = half_marked
    assert [row["score"] for row in grades(out).values()] == ["9.5", "", ""]
    assert "0 graded, 3 kept" in said and "3 written answers to mark" in said
    assert [path.name for path in out.glob("answers*")] == ["answers.csv"]
    own = page(out, "11")
    assert "Worth 2,5." in own and "yet" not in own and "Set by staff" not in own


def test_a_changed_answer_waits_again_and_no_typed_mark_is_lost(essay, half_marked, tmp_path):
    out = shutil.copytree(half_marked[0], tmp_path / "out")
    first, second = out / "answers.csv", out / "answers-2.csv"
    typed = first.read_bytes()
    later = write(tmp_path / "later", {"11.py": work("New words."), "-14.py": work()})
    said = regrade(essay, out, later, "--adjustments", first)
    assert "11: A written answer changed after it was marked" in said
    assert first.read_bytes() == typed and f"--adjustments {second}" in said
    assert [row["student"] for row in rows(second)] == ["'-14", "11", "'-14"]
    assert [grades(out)["11"][name] for name in ("score", "why", "how")] == ["", "", "3"]

    fill(second, {("11", "why"): "1", ("'-14", "why"): "1", ("'-14", "how"): "2"})
    regrade(essay, out, "--adjustments", first, "--adjustments", second)
    found = results(out)
    assert (found["11"]["score"], found["11"]["flags"], found["-14"]["score"]) == (8, [], 7)

    second.unlink()  # its kept copy applies, so a blank sheet must not take its place
    regrade(essay, out, write(tmp_path / "last", {"15.py": work(), "16.py": work()}))
    assert not second.exists() and len(rows(out / "answers-3.csv")) == 4
    assert results(out)["11"]["score"] == 8


def test_a_score_from_staffs_own_sheet_stands_with_a_flag(essay, waiting, tmp_path):
    out = shutil.copytree(waiting[0], tmp_path / "out")
    write(tmp_path, {"own.csv": "student,exercise,score\n12,why,1\n12,how,1\n", "12.py": work("?")})
    said = regrade(essay, out, tmp_path / "12.py", "--adjustments", tmp_path / "own.csv")
    assert "The answer to why changed between attempts" in said
    assert results(out)["12"]["score"] == 6


@pytest.mark.parametrize(("lms", "sheet"), [("canvas", CANVAS), ("moodle", MOODLE)], ids=["c", "m"])
def test_an_upload_leaves_out_those_who_wait(half_marked, tmp_path, lms, sheet):
    write(tmp_path, {"sheet.csv": sheet})
    arguments = ["--sheet", "sheet.csv", "--out", "up.csv", "--zero-missing"]
    said = autograder("export", lms, half_marked[0], *arguments, cwd=tmp_path, status=1).output
    assert "written answers (2):\n  12: how\n  13: why, how" in said and "fault" not in said
    who, mark = ("ID", "Lab (55)") if lms == "canvas" else ("Identifier", "Grade")
    uploaded = {row[who][-2:]: row[mark] for row in rows(tmp_path / "up.csv")}
    assert uploaded == {"11": "9.5", "14": "0"}


def test_the_term_has_no_total_for_those_who_wait(half_marked, tmp_path):
    said = autograder("gradebook", half_marked[0], "--out", tmp_path / "term.csv", status=1).output
    assert [row["total"] for row in rows(tmp_path / "term.csv")] == ["9.5", "", ""]
    assert "3 written answers still to mark" in said


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_nbgrader_gets_the_marked_and_the_primer(essay, half_marked, tmp_path):
    from nbgrader.api import Gradebook

    arguments = ["--out", tmp_path, "--results", half_marked[0]]
    said = autograder("export", "nbgrader", *arguments, cwd=essay, status=1).output
    assert "12: how" in said and "fault" not in said
    assert (tmp_path / "source/primer/primer.ipynb").is_file()
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        [only] = book.assignment_submissions(LESSON)
        assert (only.student_id, only.score, only.needs_manual_grade) == ("11", 9.5, False)


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_gradescope_gives_the_automatic_marks_and_leaves_the_rest(essay, tmp_path):
    said = autograder("export", "gradescope", LESSON, "--out", tmp_path / "a.zip", cwd=essay).output
    assert "autograder's points to 4" in said and "why: 3 points" in said
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "source")
    write(tmp_path, {f"submission/{LESSON}.py": work(), "results/results.json": ""})
    engine = [sys.executable, "-m", "autograder.integrations.gradescope"]
    run([*engine, tmp_path, LESSON], tmp_path / "source")
    found = json.loads((tmp_path / "results/results.json").read_bytes())
    assert found["score"] == 4 and "not the final score" in found["output"]
    double, why, _ = found["tests"]
    assert double["score"] == 4 and set(why) == {"name", "output"}
    assert "Pending" in why["output"] and "It generalises." in why["output"]


def test_a_cluster_gives_the_same_marks_and_sheet(essay, waiting, tmp_path):
    out = tmp_path / "out"
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        cluster.worker()
        grade(essay, essay.parent / "class", out, *cluster.option, lesson=LESSON)
    for name in ("grades.csv", "answers.csv"):
        assert (out / name).read_bytes() == (waiting[0] / name).read_bytes()


def test_an_answer_that_breaks_its_quotes_still_reaches_staff(essay, tmp_path):
    text = work().replace("It generalises.", "It's the widest\nthat decides.")
    regrade(essay, tmp_path / "out", write(tmp_path / "class", {"11.py": text, "12.py": work()}))
    answers = {
        (r["student"], r["exercise"]): r["answer"] for r in rows(tmp_path / "out/answers.csv")
    }
    assert "It's the widest" in answers["11", "why"] and "that decides." in answers["11", "why"]
    assert answers["11", "how"] == answers["12", "how"]
