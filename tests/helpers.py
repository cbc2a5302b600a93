"""Drives the real commands, and builds submissions out of the course's own reference."""

import ast
import csv
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parents[1]
LESSON = "linear_regression"
AUTOGRADER = [sys.executable, "-m", "autograder"]


def run(command, cwd=None, status=0, env=None, stdin="", timeout=600):
    """The finished process, with `.output` holding both streams. `status=None` accepts any."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=inherited | {"COLUMNS": "200"} | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
    done.output = done.stdout + done.stderr
    assert status in (None, done.returncode), done.output
    assert "Traceback (most recent call last)" not in done.output, done.output
    return done


def autograder(*arguments, **options):
    return run([*AUTOGRADER, *arguments], **options)


KILLER = """
import os, signal, sys
from autograder.cli import main
left, replace = [int(sys.argv.pop(1))], os.replace
def counted(*paths):
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
    left[0] -= 1
    replace(*paths)
os.replace = counted
main()
"""


def killed_after(writes, *arguments, **options):
    """Whether `grade` was killed, as it is once it has put this many files in place."""
    command = [sys.executable, "-c", KILLER, writes, *arguments, "--jobs", 1]
    return run(command, status=None, **options).returncode < 0


def self_check(handout, *arguments, **options):
    return run([sys.executable, "-m", "pytest", "assignments", *arguments], handout, **options)


def grade(course, path, out, *arguments, lesson=LESSON, **options):
    """Each student's result.json, by id."""
    autograder("grade", lesson, path, "--out", out, "--course", course, *arguments, **options)
    return results(out)


def results(out):
    records = (json.loads(p.read_bytes()) for p in Path(out).glob("students/*/result.json"))
    return {record["student"]: record for record in records}


def grades(out):
    with Path(out, "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return {row["student"]: row for row in csv.DictReader(sheet)}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def marks(found):
    return {student: result["exercises"] for student, result in found.items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def outcomes(result):
    """The exercises that did not pass."""
    found = {name: exercise["outcome"] for name, exercise in result["exercises"].items()}
    return {name: outcome for name, outcome in found.items() if outcome != "passed"}


def solution(lesson=LESSON, **bodies):
    """A right submission, but for the functions whose new bodies are given."""
    text = (ROOT / "solutions" / f"{lesson}.py").read_text(encoding="utf-8")
    pieces = []
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef):
            body = bodies.pop(node.name, None) or "\n".join(map(ast.unparse, node.body[1:]))
            parameters = ", ".join(argument.arg for argument in node.args.args)
            body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
            pieces.append(f"\ndef {node.name}({parameters}):\n{body}\n")
        elif not isinstance(node, ast.If | ast.Expr):
            pieces.append(ast.unparse(node))
    assert not bodies, f"no such functions: {list(bodies)}"
    return "\n".join(pieces)


def course_of(course, folder, files, seeds):
    """A copy of the course, with the lesson in `files` in place of its own."""
    shutil.copytree(course, folder)
    for other in (folder / "assignments/checks").glob("test_*"):
        other.unlink()
    autograder("verify", "--update", "--seeds", seeds, cwd=write(folder, files))
    return folder


def stub(lesson=LESSON):
    return (ROOT / "assignments" / f"{lesson}.py").read_text(encoding="utf-8")


def write(folder, files):
    """Writes {relative path: text or bytes}, and returns the folder."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text, f"{old!r} is not in {path}"
    Path(path).write_text(text.replace(old, new, 1), encoding="utf-8")


def notebook(*cells):
    """Cells are code, or a pair of type and text."""
    pairs = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    made = [getattr(nbformat.v4, f"new_{kind}_cell")(text) for kind, text in pairs]
    for number, cell in enumerate(made):
        cell.id = f"cell-{number}"
    return nbformat.writes(nbformat.v4.new_notebook(cells=made))
