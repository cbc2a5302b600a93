"""A student at a real kernel, who edits, runs and saves in any order."""

import re
import zipfile

import nbformat
import pytest
from helpers import LESSON
from jupyter_client.manager import start_new_kernel
from test_notebooks import filled, grade_id

COST = "def compute_cost(X, y, theta):\n    return {}"
RIGHT, TWICE = (COST.format(f"np.mean((X @ theta - y) ** 2) / {n}") for n in (2, 1))


class Lab:
    """A notebook that is open in an editor."""

    def __init__(self, path, client):
        self.path, self.client, self.notebook = path, client, filled(path)
        self.untouched = {grade_id(cell): cell.source for cell in nbformat.read(path, 4).cells}

    def run(self, code):
        outputs = []
        self.client.execute_interactive(code, timeout=120, output_hook=outputs.append)
        texts = (o["content"].get("text") or o["content"].get("evalue", "") for o in outputs)
        return re.sub(r"\s+", " ", "".join(texts)).strip()

    def run_all(self):
        for cell in self.notebook.cells:
            if cell.cell_type == "code" and not cell.source.startswith("%"):
                self.run(cell.source)

    def edit(self, name, code):
        [cell] = [cell for cell in self.notebook.cells if grade_id(cell) == name]
        cell.source = code
        return code

    def add(self, code):
        self.notebook.cells.append(nbformat.v4.new_code_cell(code))
        return code

    def save(self):
        nbformat.write(self.notebook, self.path)


@pytest.fixture
def open_lab(work):
    manager, client = start_new_kernel(cwd=work)
    yield lambda lesson=LESSON: Lab(work / f"{lesson}.ipynb", client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def lab(open_lab):
    """Finished, saved and run."""
    lab = open_lab()
    lab.edit("compute_cost", RIGHT)
    lab.save()
    lab.run_all()
    return lab


def test_check_shows_a_syntax_error_and_a_stub_put_back(lab):
    assert lab.run("%check compute_cost") == "compute_cost: passed"
    lab.run(lab.edit("compute_cost", COST.format("(")))
    said = lab.run("%check compute_cost")
    assert said.startswith("compute_cost: error") and "SyntaxError" in said
    lab.run(lab.edit("compute_cost", lab.untouched["compute_cost"]))
    assert lab.run("%check compute_cost").startswith("compute_cost: not started")


def test_check_says_how_the_saved_file_differs(lab):
    for code in (TWICE, lab.untouched["compute_cost"]):
        lab.edit("compute_cost", code)
        lab.save()
        said = lab.run("%check compute_cost")
        assert re.search(r"But the saved file .* `def compute_cost.*\(cell \d+ .* Run that", said)

    lab.run(lab.edit("compute_cost", RIGHT + " + 0"))
    assert "differs from the saved notebook. Save" in lab.run("%check compute_cost")

    lab.run(lab.add("def half(x):\n    return x / 2"))
    lab.run(lab.edit("compute_cost", COST.format("half(np.mean((X @ theta - y) ** 2))")))
    lab.save()
    assert lab.run("%check compute_cost") == "compute_cost: passed"
    lab.notebook.cells.pop()
    lab.save()
    said = lab.run("%check compute_cost")
    assert "there it is: error" in said and "`def half(x):`" in said and "Put it back" in said


def test_an_old_attempt_below_the_checks_is_pointed_out(lab):
    lab.add(TWICE)
    lab.save()
    assert "compute_cost is defined twice" in lab.run("%check compute_cost")
    lab.run(TWICE)
    assert "compute_cost is defined twice" in lab.run("%hand_in")


def test_check_before_the_function_exists(open_lab):
    lab = open_lab()
    lab.run(lab.untouched["lesson-setup"])
    said = lab.run("%check add_bias")
    assert "run the cell first" in said and "Looked in" not in said
    lab.run(lab.untouched["add_bias"])
    lab.run("def add_bais(X):\n    return X")
    assert "Is add_bais meant to be called add_bias?" in lab.run("%check add_bias")


def test_the_story_uses_the_first_lesson_as_it_is_saved_now(open_lab, work):
    first = work / f"{LESSON}.ipynb"
    nbformat.write(filled(first, feature_norm="raise ValueError('old code')"), first)
    lab = open_lab("feature_scaling")
    lab.run_all()
    said = lab.run("%story")
    assert "feature_norm raised ValueError: old code" in said and f"{LESSON}.ipynb, cell" in said
    nbformat.write(filled(first), first)
    assert "The story" not in lab.run("%story")
    assert lab.run("print(load_housing('datasets/ex1data2.txt').shape)") == "(47, 3)"


def test_an_endless_story_is_stopped_and_named(lab):
    lab.run("import autograder.selfcheck.story as story; story.SECONDS = 2")
    lab.run("def feature_norm(X):\n    while True: pass")
    said = lab.run("%story")
    assert "feature_norm ran out of time" in said and "line 2: while True: pass" in said


def test_hand_in_zips_only_what_is_saved(lab, work):
    lab.run(lab.edit("compute_cost", TWICE))
    assert lab.run("%hand_in s1").startswith("No zip was made: compute_cost changed")
    assert not list(work.glob("*.zip"))
    lab.save()
    assert "wrong compute_cost" in lab.run("%hand_in s1")
    package = zipfile.ZipFile(work / f"{LESSON}-s1.zip")
    assert package.read(f"{LESSON}.ipynb") == lab.path.read_bytes()


def test_hand_in_zips_the_copy_that_is_being_worked_in(lab, work):
    lab.path = work / f"{LESSON}-Copy1.ipynb"
    lab.run(lab.edit("compute_cost", RIGHT + " + 0"))
    lab.save()
    assert f"`autograder package` would take {LESSON}.ipynb" in lab.run("%check compute_cost")
    assert f"The saved {lab.path.name}" in lab.run("%hand_in")
    assert zipfile.ZipFile(work / f"{LESSON}.zip").read(f"{LESSON}.ipynb") == lab.path.read_bytes()


@pytest.mark.long
def test_the_story_names_the_loop_and_not_what_it_calls(lab):
    lab.run("import autograder.selfcheck.story as story; story.SECONDS = 2")
    lab.run("def busy():\n    for _ in range(10**5): pass")
    lab.run("def feature_norm(X):\n    while True: busy()")
    assert "feature_norm ran out of time" in lab.run("%story")


def test_a_check_of_everything_says_that_the_saved_file_differs(lab):
    lab.edit("compute_cost", TWICE)
    lab.save()
    assert "But the saved file is graded" in lab.run("%check")


@pytest.mark.long
def test_a_variable_and_a_written_answer_are_not_lost(open_lab):
    first = open_lab()
    first.add("while True: pass")
    first.save()
    lab = open_lab("logistic_regression")
    below = 1 + [grade_id(cell) for cell in lab.notebook.cells].index("why_overfit")
    lab.edit("why_overfit", lab.untouched["why_overfit"])
    lab.notebook.cells.insert(below, nbformat.v4.new_markdown_cell("It learnt the noise."))
    lab.edit("best_lambda", "best_lambda = 1")
    lab.save()
    lab.run_all()
    assert lab.run("%check why_overfit").startswith("why_overfit: answered")
    lab.run("best_lambda = 0.1")
    assert lab.run("%hand_in s1").startswith("No zip was made: best_lambda changed")


def test_a_variable_of_an_earlier_notebook_can_be_imported(open_lab):
    first = open_lab()
    first.add("trained = float(np.sum([1, 2]))")
    first.save()
    lab = open_lab("logistic_regression")
    lab.run_all()
    assert lab.run(f"from {LESSON} import trained; print(trained)") == "3.0"
