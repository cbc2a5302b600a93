"""Released notebooks, filled in and run in a real kernel."""

import ast
import shutil
import zipfile

import nbformat
import pytest
from helpers import LESSON, ROOT, grade, outcomes, self_check, solution, write
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbgrader.nbgraderformat import MetadataValidator

from autograder.authoring import notebooks
from autograder.course.layout import Course
from autograder.source.outline import bound_by

LESSONS = [
    LESSON,
    "feature_scaling",
    "learning_rate",
    "polynomial_regression",
    "logistic_regression",
]
NO_HALF = "return float(np.mean((X @ theta - y) ** 2))"


def filled(path, **bodies):
    notebook, lesson = nbformat.read(path, 4), path.stem
    code = solution(lesson, **bodies) if bodies else Course.open(ROOT).reference_source(lesson)
    nodes = ast.parse(code).body
    answers = {name: ast.unparse(node) for node in nodes for name in bound_by(node)}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = answers.get(grade_id(cell), cell.source)
        else:
            cell.source = cell.source.replace("YOUR ANSWER HERE", "It fits the noise.")
    return notebook


def grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def executed(notebook, folder):
    """What each cell printed, by its nbgrader id."""
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return {
        grade_id(cell): "".join(output.get("text", "") for output in cell.get("outputs", []))
        for cell in notebook.cells
    }


def only_checking(notebook, *names):
    kept = [f"%check {name}" for name in names]
    notebook.cells = [c for c in notebook.cells if c.source in kept or c.source[0] != "%"]
    return notebook


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_filled_notebook_runs_and_gets_full_marks(course, work, tmp_path, lesson):
    """The first lesson is finished only in its notebook, and the later ones import it."""
    first, path = work / f"{LESSON}.ipynb", work / f"{lesson}.ipynb"
    released = nbformat.read(path, 4)
    nbformat.validate(released)
    MetadataValidator().validate_nb(released)
    assert any("](data:image/png;base64," in cell.source for cell in released.cells)
    assert not any("pytest assignments" in cell.source for cell in released.cells)

    nbformat.write(filled(first), first)
    notebook = filled(path)
    nbformat.write(notebook, path)
    printed = executed(notebook, work)
    story = next(cell for cell in notebook.cells if cell.source == "%story")
    assert any("image/png" in output.get("data", {}) for output in story.outputs)
    assert "The story" not in printed["lesson-story"]
    for cell in notebook.cells:
        if cell.source.startswith("%%example"):
            assert {output.output_type for output in cell.outputs} in ({"stream"}, {"display_data"})

    package = tmp_path / "class" / "student01.zip"
    write(tmp_path, {package: (work / f"{lesson}.zip").read_bytes()})  # %hand_in made it
    result = grade(course, package.parent, tmp_path / "out", lesson=lesson)["student01"]
    written = {"why_overfit": "pending"} if lesson == "logistic_regression" else {}
    assert (outcomes(result), result["notes"], result["flags"]) == (written, [], [])
    assert result["score"] == (None if written else result["max_score"])
    assert all(source["name"].endswith(".ipynb") for source in result["sources"])
    for name in result["exercises"].keys() - written:
        said = "answered" if name == "best_lambda" else "passed"
        assert printed[f"check-{name}"] == f"{name}: {said}\n"
        [ran] = [cell for cell in notebook.cells if grade_id(cell) == f"check-{name}"]
        assert any("data" in output for output in ran.outputs) == name.startswith("plot_")
        [cell] = [cell for cell in released.cells if grade_id(cell) == f"check-{name}"]
        assert cell.metadata.nbgrader.points == result["exercises"][name]["max_score"]


def test_an_untouched_notebook_runs_and_is_not_started(course, work, tmp_path):
    path = work / f"{LESSON}.ipynb"
    write(work, {f"{LESSON}.py": solution()})  # not what the kernel holds
    printed = executed(only_checking(nbformat.read(path, 4), "add_bias"), work)
    assert printed["check-add_bias"].startswith("add_bias: not started")
    [result] = grade(course, path, tmp_path / "out").values()
    assert (set(outcomes(result).values()), result["notes"]) == ({"not_started"}, [])


def test_checks_diagnose_what_is_in_the_kernel_now(work):
    path = work / f"{LESSON}.ipynb"
    notebook = filled(path, compute_cost=NO_HALF, add_bias="while True: pass")
    nbformat.write(notebook, path)
    only_checking(notebook, "compute_cost", "add_bias")
    fixed = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
    [setup] = [cell.source for cell in notebook.cells if grade_id(cell) == "lesson-setup"]
    notebook.cells += map(nbformat.v4.new_code_cell, [setup, fixed, "%check compute_cost"])
    printed = executed(notebook, work)
    assert printed["check-add_bias"].startswith("add_bias: timeout")
    assert printed[None].startswith("compute_cost: passed\nBut the saved file is graded")

    outcome, explanation, *_ = printed["check-compute_cost"].splitlines()
    in_terminal = self_check(work.parent, "-k", "compute_cost", status=1).output
    assert outcome == "compute_cost: wrong"
    assert "2m" in explanation and explanation in " ".join(in_terminal.split())


def test_an_example_leaves_nothing_behind(work):
    """Neither in the kernel nor in the checks, where it could hide a name that is missing."""
    path = work / f"{LESSON}.ipynb"
    notebook = only_checking(filled(path, add_bias="return np.c_[ones, X]"), "add_bias")
    example = "%%example\nmine, ones = 2, np.ones(2)\ndef add_bias(X): pass\nprint(mine)"
    cells = ["mine = 1", example, "print(mine, 'ones' in globals())", "%check add_bias"]
    notebook.cells += map(nbformat.v4.new_code_cell, cells)
    nbformat.write(notebook, path)
    checked = executed(notebook, work)[None]
    assert [cell.outputs[0].text for cell in notebook.cells[-3:-1]] == ["2\n", "1 False\n"]
    assert checked.startswith("add_bias: error") and "NameError" in checked


def test_each_exercise_follows_its_own_text(with_notebooks):
    for path in with_notebooks.glob("assignments/*.ipynb"):
        cells = nbformat.read(path, 4).cells
        for number, cell in enumerate(cells):
            if cell.metadata.get("nbgrader", {}).get("solution"):
                is_written = cell.cell_type == "markdown"  # then its question comes between
                before = cells[number - 1 - is_written]
                assert f"### Exercise: `{grade_id(cell)}`" in before.source
        assert all(c.source.count("<details>") == c.source.count("</details>") for c in cells)


def test_the_primer_is_in_every_handout(with_notebooks, released):
    assert (released / "assignments/primer.md").is_file()
    assert "](assignments/primer.md)" in (released / "README.md").read_text("utf-8")
    primer = nbformat.read(with_notebooks / "assignments/primer.ipynb", 4)
    nbformat.validate(primer)
    code = [cell.source for cell in primer.cells if cell.cell_type == "code"]
    assert len(code) > 10
    exec("\n".join(code), {})  # it needs no magic and no kit


FRAGMENT = "# Stock\n\n```python\ndef total(...)\n```\n\n"
CHECK = "```sh\npytest assignments -k {}\n```\n\n"


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (None, "setup 0 1 2"),
        (FRAGMENT, "setup 0 1 2"),
        (FRAGMENT + CHECK.format("tallies") + "After.", "setup 0 1 2 After."),
        (FRAGMENT + CHECK.format("{1}") * 2 + "After.", "setup example 0 1 After. 2"),
        (CHECK.format("{2}") + "After.\n" + CHECK.format("{0}"), "setup 0 1 2 After."),
    ],
)
def test_any_text_gives_each_exercise_once_and_in_order(tmp_path, text, layout):
    course = Course.open(shutil.copytree(ROOT / "tests/format1/course", tmp_path / "course"))
    names, page = course.exercises("tallies"), course.assignments / "tallies.md"
    page.write_text(text.format(*names)) if text else page.unlink()
    made = notebooks.notebook(course, "tallies", course.stub_source("tallies"), [])
    notebook = nbformat.reads(made.decode(), 4)
    nbformat.validate(notebook)
    labels = {"lesson-setup": "setup", "%%example": "example", "After.": "After."}
    labels |= {name: str(number) for number, name in enumerate(names)}
    found = [labels.get(grade_id(c) or c.source.split("\n")[0]) for c in notebook.cells]
    assert " ".join(filter(None, found)) == layout


def test_on_colab_the_first_cell_asks_for_the_kit(work, tmp_path):
    """Colab is a stand-in here, whose upload puts two files beside the kernel."""
    lesson, content = "learning_rate", tmp_path / "content"
    content.mkdir()
    nbformat.write(filled(work / f"{LESSON}.ipynb"), tmp_path / "earlier")
    colab = f"""
import shutil, sys, types
def upload():
    shutil.copy({str(work.parent / "selfcheck.kit")!r}, ".")
    shutil.copy({str(tmp_path / "earlier")!r}, "{LESSON} (1).ipynb")
sys.modules["google.colab"] = sys.modules["google.colab.files"] = types.SimpleNamespace(upload=upload)
get_ipython().register_magic_function(lambda line: print("pip", line), magic_name="pip")
"""  # noqa: E501
    notebook = only_checking(filled(work / f"{lesson}.ipynb"), "sweep_learning_rates")
    with pytest.raises(CellExecutionError, match=r"Put selfcheck\.kit from the handout beside"):
        executed(notebook, content)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(colab))
    printed = executed(notebook, content)
    assert "msgspec" in printed["lesson-setup"] and "Upload selfcheck" in printed["lesson-setup"]
    assert printed["check-sweep_learning_rates"] == "sweep_learning_rates: passed\n"


def assert_holds_no_secret(folder, course):
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for path in folder.rglob("*.kit"):
        with zipfile.ZipFile(path) as kit:
            assert not [name for name in kit.namelist() if name.startswith("solutions")]
            contents += map(kit.read, kit.namelist())
    regions = (ROOT / "solutions" / f"{LESSON}.py").read_text("utf-8").split("### BEGIN SOLUTION")
    secrets = [max(r.split("### END")[0].splitlines(), key=len).strip() for r in regions[1:]]
    secrets += [(course / "solutions" / "seed.txt").read_text().strip()]
    assert contents and not [s for s in secrets if any(s.encode() in data for data in contents)]


def test_the_handout_holds_no_secret(with_notebooks, course):
    assert_holds_no_secret(with_notebooks, course)
