"""The notebook's side: `%check` in a real kernel, and a source notebook to import."""

import ast
import doctest
import statistics
import time
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.manager import start_new_kernel

from autograder.course.layout import Course
from benchmarks.timing import ENVIRONMENT, autograder, seconds

CHECKS = 7
TYPING_SECONDS = 2  # between two checks

notebooks: Any = nbformat


def check_seconds(course: Course, lesson: str, handout: Path) -> float:
    """The median for the first exercise, edited and run again before each check."""
    autograder("release", "--notebooks", "--out", handout, cwd=course.root)
    name, notebook = course.exercises(lesson)[0], handout / f"assignments/{lesson}.ipynb"
    setup = next(c.source for c in notebooks.read(notebook, 4).cells if c.cell_type == "code")
    imports, functions = _parts(course, lesson)
    manager, client = start_new_kernel(cwd=notebook.parent, env=ENVIRONMENT)
    said: list[Any] = []
    run = partial(client.execute_interactive, output_hook=said.append)
    try:
        run(setup)
        run(imports)
        times = []
        for edit in range(1 + CHECKS):
            run(f"{functions[name]}\n    edit = {edit}")
            time.sleep(TYPING_SECONDS)
            said.clear()
            times.append(seconds(partial(run, f"%check {name}")))
            if "passed" not in str([each["content"] for each in said]).lower():
                raise RuntimeError(f"%check did not pass: {said}")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return statistics.median(times[1:])


def nbgrader_source(course: Course, lesson: str) -> str:
    """Each exercise as an answer cell, and its docstring's examples as a test cell."""

    def cell(text: str, name: str, **role: object) -> Any:
        return notebooks.v4.new_code_cell(text, metadata={"nbgrader": {"grade_id": name} | role})

    imports, functions = _parts(course, lesson)
    cells = [notebooks.v4.new_code_cell(imports)]
    for name, code in functions.items():
        examples = doctest.DocTestParser().get_examples(code)
        lines = [f"assert repr(({e.source}))" if e.want else e.source for e in examples]
        cells.append(cell(code, name, solution=True))
        cells.append(cell("\n".join(lines), f"test_{name}", grade=True, points=1))
    return str(notebooks.writes(notebooks.v4.new_notebook(cells=cells)))


def _parts(course: Course, lesson: str) -> tuple[str, dict[str, str]]:
    """The reference's imports, and each exercise with the marks around its solution."""
    text = course.reference_source(lesson)
    nodes, lines = ast.parse(text).body, text.split("\n")
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    functions = {
        node.name: "\n".join(lines[node.lineno - 1 : (node.end_lineno or 0) + 1])
        for node in nodes
        if isinstance(node, ast.FunctionDef) and node.name in course.exercises(lesson)
    }
    return "\n".join(imports), functions
