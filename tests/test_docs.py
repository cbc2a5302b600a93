"""The manual's commands, run as written."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from helpers import (
    LESSON,
    ROOT,
    autograder,
    grade,
    grades,
    results,
    run,
    self_check,
    solution,
    write,
)

from autograder.course.folders import zipped

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
ON_PATH = {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "MPLBACKEND": "Agg",
}
TWICE = solution(compute_cost="return np.mean((X @ theta - y) ** 2)")


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.S)


def shell(script, folder):
    return run(["bash", "-ec", script], folder, env=ON_PATH)


def canvas_week(folder):
    download = {f"synthetic_{n}_{n}_{LESSON}.py": TWICE.encode() for n in (4021, 4022)}
    files = {
        "submissions.zip": zipped(download),
        "gradebook.csv": "Student,ID,Section,Lab 1 (55)\nPoints Possible,,,100\n"
        "Synthetic,4021,S,\nSynthetic,4022,S,\n",
        "worksheet.csv": "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 4021,Synthetic,,20,-\n",
        "adjustments.csv": blocks("docs/instructor.md", "csv")[0],
    }
    return write(folder, files)


def test_the_students_guide(handout):
    write(
        handout,
        {
            f"assignments/{LESSON}.py": solution()
            + text(f"assignments/{LESSON}.py").rpartition("NotImplementedError")[2]
        },
    )
    for later in handout.glob("assignments/checks/test_*.py"):
        if LESSON not in later.name:
            later.unlink()
    done = shell(
        blocks("docs/student.md", "sh")[1], handout
    )  # the first installs: see test_install
    assert "293,081.46" in done.stdout
    assert (handout / f"{LESSON}-student01.zip").is_file()


def test_the_instructors_guide(tmp_path):
    script = "".join(blocks("docs/instructor.md", "sh")).replace(" verify ", " verify --seeds 2 ")
    shell(script, canvas_week(tmp_path))
    assert [row["score"] for row in grades(tmp_path / "results").values()] == ["19.5", "17"]
    assert "4021,S,97.5" in (tmp_path / "upload.csv").read_text()
    assert "4021,Synthetic,19.5,19.5" in (tmp_path / "term.csv").read_text()
    assert (tmp_path / "upload-feedback.zip").is_file() and (
        tmp_path / "upload-moodle.csv"
    ).is_file()


def test_the_results_page(own_course):
    shell(blocks("docs/results.md", "sh")[0], canvas_week(own_course))
    assert "4022,Synthetic,17,17" in (own_course / "term.csv").read_text()


def test_the_authoring_page_goes_from_new_to_a_graded_class(own_course, tmp_path):
    new, rest = blocks("docs/authoring.md", "sh")
    shell(new, own_course)
    assert "logistic: ok" in autograder("verify", "logistic", cwd=own_course).stdout

    files = dict(
        re.findall(r"`(solutions/\S+)`:\n\n```python\n(.*?)```", text("docs/authoring.md"), re.S)
    )
    assert len(files) == 3 and sum(code.count("\n") for code in files.values()) < 60
    right = files["solutions/logistic.py"]
    wrong = right.replace("np.exp(-z)", "np.exp(z)")
    write(tmp_path / "logistic-class", {"right.py": right, "wrong.py": wrong})
    shell(rest, write(own_course, files))
    marked = results(tmp_path / "logistic-results")
    assert (marked["right"]["score"], marked["wrong"]["score"]) == (5, 3)
    assert marked["wrong"]["exercises"]["sigmoid"]["mistake"] == "minus_sign_lost"
    handout = write(tmp_path / "logistic-handout", {"assignments/logistic.py": wrong})
    assert "Your curve falls" in self_check(handout, status=1).stdout


def test_the_readmes_feedback_is_real(course, tmp_path):
    body = "errors = X @ theta - y\ntotal = np.sum(errors) ** 2\nreturn total / (2 * len(y))"
    folder = write(tmp_path / "s1", {f"{LESSON}.py": solution(compute_cost=body)})
    [result] = grade(course, folder, tmp_path / "out").values()
    feedback = re.sub(r"line \d+", "line 12", result["exercises"]["compute_cost"]["feedback"])
    assert blocks("README.md", "text") == [feedback + "\n"], json.dumps(feedback)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    content = text(page)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", content):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", text(path), re.M) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ]
    assert content.startswith("# ")
    assert [
        p for p in re.findall(r"`(autograder/[\w/.]+)`", content) if not (ROOT / p).exists()
    ] == []
