"""`import nbgrader`, on a notebook with every kind of cell, and synthetic students' copies."""

import re
import shutil

import nbformat
import pytest
from helpers import autograder, contents, grade, write

LESSON = "shapes"
ROLES = {
    "answer": {"solution": True},
    "test": {"grade": True},
    "manual": {"solution": True, "grade": True},
    "task": {"task": True},
}


def cell(source, role=None, name="", points=0, kind="code"):
    made = getattr(nbformat.v4, f"new_{kind}_cell")(source)
    if role:
        made.metadata["nbgrader"] = ROLES[role] | {"grade_id": name, "points": points}
    if kind == "code":
        made.outputs = [nbformat.v4.new_output("stream", text="SECRET output")]
    return made


def text(source, *marks):
    return cell(source, *marks, kind="markdown")


def region(body, indent="", kind="SOLUTION"):
    return f"{indent}### BEGIN {kind}\n{body}\n{indent}### END {kind}"


def hidden(body):
    return region(body, kind="HIDDEN TESTS")


def document(cells):
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells))


CELLS = [
    text('# Shapes "and" sizes\n![A square](square.png)'),
    cell(
        "%matplotlib inline\nimport numpy as np\nimport absent_library\nfrom nose.tools import *\n"
        "sides = np.loadtxt('data/sides.txt')\nprint('NOISE')\n"
        "def near(a, b):\n    assert abs(a - b) < 1e-9"
    ),
    cell(
        'def area(side):\n    """\n    >>> area(2)\n    5\n    """\n'
        + region("    if side < 0:\n        raise ValueError('SECRET')\n    return side**2"),
        "answer",
        "area",
    ),
    cell("area(3)"),
    cell(
        '"""Squares."""\nsmall = [1, 2]\nassert_equal([area(side) for side in small], [1, 4])\n'
        + hidden("near(area(7.5), 56.25)  # SECRET\nlarge = len('SECRET')"),
        "test",
        "area-values",
        2,
    ),
    cell("import nose.tools as nt\nnt.assert_raises(ValueError, area, -1)", "test", "refuses", 1),
    cell("def total(sides):\n    return sum(map(area, sides))  # SECRET", "answer", "total"),
    cell(hidden("np.testing.assert_allclose(total([*small, large]), 41)"), "test", "sums", 1.5),
    cell(
        "kept = area\ndel area\ntry:\n    with assert_raises(NameError):\n        total([1])\n"
        "finally:\n    area = kept",
        "test",
        "reuses",
        0.5,
    ),
    cell(
        "last = 0\nfor side in sides:\n" + region("    last = side * len('SECRET')", "    "),
        "answer",
        "loop",
    ),
    cell("assert last > 0\n" + hidden("assert last == 6 * sides[-1]"), "test", "last-side", 1),
    cell(region("sides = sides[-1:]  # SECRET"), "answer", "shorten"),
    cell("assert len(sides) == 1", "test", "shortened", 0.5),
    cell("assert area(2) == 5", "test", "untrue", 3),
    cell("### AUTOTEST area(2)", "test", "expanded", 4),
    cell("def spare():\n" + region("    return 'SECRET'", "    "), "answer", "spare"),
    text("Why square?\n" + region("SECRET reason"), "manual", "why-square", 2),
    text("SECRET all through", "manual", "last", 1),
    cell("def SECRET_use():\n    return total([1])", "manual", "use", 2),
    cell("def draw():\n" + region("    return 'SECRET'", "    "), "manual", "drawing", 1),
    text("Tidy up.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===", "task", "tidy", 1),
]
BESIDE = {"data/sides.txt": "1\n2\n3\n", "square.png": b"picture", "notes.txt": "SECRET"}
# Each student's edit of the notebook, and then the marks for area, total and last.
STUDENTS = {
    "right": ("side**2", "side * side", [3, 2, 1.5]),
    "no_error": ("side < 0", "False", [2, 2, 1.5]),
    "only_whole": ("side**2", "int(side) ** 2", [1, 2, 1.5]),
    "cubes": ("side**2", "side**3", [1, 0.5, 1.5]),
    "no_reuse": ("map(area, sides)", "s * s for s in sides", [3, 1.5, 1.5]),
    "other_last": ("side * len", "side + len", [3, 2, 0.5]),
}


def bring_in(notebook, course, lesson=LESSON, **options):
    return autograder("import", "nbgrader", notebook, "--as", lesson, "--course", course, **options)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write(tmp_path_factory.mktemp("source"), BESIDE | {"a.ipynb": document(CELLS)})


@pytest.fixture(scope="module")
def imported(course, source, tmp_path_factory):
    folder = shutil.copytree(course, tmp_path_factory.mktemp("import") / "course")
    return folder, bring_in(source / "a.ipynb", folder).output


@pytest.fixture(scope="module")
def marked(imported):
    course, whole = imported[0], document(CELLS)
    files = {f"{name}.ipynb": whole.replace(*edit[:2]) for name, edit in STUDENTS.items()}
    files["own_helper.ipynb"] = whole.replace("side**2", "int(side) ** 2").replace("1e-9", "1e9")
    folder = write(course.parent / "class", files)
    found = grade(course, folder, course.parent / "out", lesson=LESSON)
    return {student: result["exercises"] for student, result in found.items()}


def test_the_lesson_passes_verify_and_prints_nothing_of_its_own(imported):
    output = autograder("verify", LESSON, "--seeds", 1, "--course", imported[0]).output
    assert "ok (9 exercises, 13.5 points" in output and "NOISE" not in output + imported[1]


@pytest.mark.parametrize(
    "words",
    [
        "Not converted: 7 points",
        "(untrue): NOT CONVERTED, 3 points: it fails on the reference",
        "(expanded): NOT CONVERTED, 4 points",
        "%matplotlib inline",
        "No module named 'absent_library'",
        "docstring of area",
        "spare has no test",
        "its points count under last",
        "MARK SCHEME",
        "not copied: notes.txt",
    ],
)
def test_what_is_not_converted_is_listed(imported, words):
    assert words in imported[1]


def test_the_handout_has_the_text_and_the_data_but_no_answer(imported, tmp_path):
    course = imported[0]
    autograder("release", LESSON, "--notebooks", "--out", tmp_path, "--course", course)
    for path, data in (contents(tmp_path / "assignments") | contents(course / "datasets")).items():
        assert not re.search(rb"SECRET|56\.25|side\*\*2", data), path
    lesson = (tmp_path / f"assignments/{LESSON}.md").read_text("utf-8")
    assert all(words in lesson for words in ("Why square?", "Tidy up.", "area(3)", "in sides:"))
    assert (tmp_path / "assignments" / re.search(r"figures/[^)]+", lesson)[0]).is_file()
    assert "small = [1, 2]" in (tmp_path / f"assignments/checks/test_{LESSON}.py").read_text()
    assert "# assert area(2) == 5" in (course / f"solutions/graders/test_{LESSON}.py").read_text()


@pytest.mark.parametrize("student", STUDENTS)
def test_each_test_cell_earns_its_points(marked, student):
    scores = [marked[student][name]["score"] for name in ("area", "total", "last")]
    assert scores == STUDENTS[student][2]


def test_a_helper_that_asserts_is_not_the_students_to_change(marked):
    assert marked["own_helper"]["area"]["score"] == 1


def test_staff_get_the_manual_cells_of_an_nbgrader_notebook(marked):
    pending = {n: e.get("written") for n, e in marked["right"].items() if e["outcome"] == "pending"}
    assert "SECRET reason" in pending.pop("why_square")
    assert pending.pop("last_written") == "SECRET all through"
    assert pending.pop("use").startswith("def SECRET_use")
    assert pending.pop("draw").startswith("def draw")
    assert list(pending) == ["tidy"] and not pending["tidy"]


ANSWER = cell("def f():\n" + region("    return 1", "    "), "answer", "f")
REFUSED = {
    "is not a notebook": "{}",
    "no nbgrader answer cell": document([cell("x = 1")]),
    "has no END SOLUTION": document([cell("### BEGIN SOLUTION\nx = 1", "answer", "x")]),
    "students' version": document(
        [cell("# YOUR CODE HERE\nraise NotImplementedError()", "answer", "x")]
    ),
    "points must be": document([ANSWER, cell("assert f()", "test", "t", "many")]),
    "a different datasets/README.md": document([cell("open('README.md')"), ANSWER]),
    "would not pass verify": document([cell("x = 1", "answer", "x")]),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_refusal_leaves_the_course_as_it_was(own_course, tmp_path, words):
    folder = write(tmp_path / "source", {"a.ipynb": REFUSED[words], "README.md": "Mine"})
    before = contents(own_course)
    assert words in bring_in(folder / "a.ipynb", own_course, status=2).output
    assert contents(own_course) == before


def test_nothing_is_overwritten(own_course, source):
    before = contents(write(own_course, {f"assignments/{LESSON}.md": "Mine"}))
    assert "already exists" in bring_in(source / "a.ipynb", own_course, status=2).output
    assert contents(own_course) == before
