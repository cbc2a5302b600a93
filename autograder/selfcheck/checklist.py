"""What `pytest assignments` prints: the failures, a checklist, and what to do next."""

import shutil
import textwrap
from pathlib import Path
from typing import Any

from autograder.selfcheck.checker import Checked, LessonChecker
from autograder.text import printable
from autograder.values.display import first_lines
from autograder.values.figures import Figure
from autograder.values.sketch import side_by_side

Lessons = list[tuple[LessonChecker, list[Checked]]]
PRINTED_LINES = 6
_COLOURS = {"passed": "green", "answered": "green", "not started": "yellow", "waiting": "yellow"}


def write_checklist(terminal: Any, lessons: Lessons, folder: Path) -> None:
    """Figures that differ are drawn in `folder`."""
    lessons = [(checker, _one_for_each(rows)) for checker, rows in lessons]
    width = min(100, shutil.get_terminal_size().columns)
    for name, _, verdict, printed, *_ in (row for _, rows in lessons for row in rows):
        if verdict.outcome not in ("passed", "not_started", "pending"):
            terminal.line("")
            terminal.write_sep("-", name, red=True)
            for position, paragraph in enumerate(verdict.explanation.split("\n")):
                terminal.line(textwrap.fill(paragraph, width), bold=not position)
            terminal.line(verdict.feedback.removeprefix(verdict.explanation)[1:])
            if verdict.example and verdict.example.figures:
                terminal.line(_saved_figures(folder / f"{name}.svg", *verdict.example.figures))
        elif printed.strip():
            terminal.line(f"\n{name} printed:")
            terminal.line(textwrap.indent(first_lines(printed, PRINTED_LINES), "    "))

    for position, (checker, rows) in enumerate(lessons):
        terminal.line(f"\n{checker.lesson}", bold=True)
        if position and len(rows) > 1 and all(r.verdict.outcome == "not_started" for r in rows):
            rows = [rows[0]._replace(name=f"all {len(rows)} exercises")]
        for row in rows:
            label = row.label if row.label in (*_COLOURS, "missing") else "wrong"
            terminal.write(f"  {label:<12}", **{_COLOURS.get(label, "red"): True})
            terminal.line(row.name)
        for note in checker.notes:
            terminal.line(textwrap.fill(f"  Note: {note}", width, subsequent_indent="  "))
    terminal.line(f"\nNext: {_next_step(lessons)}\n", bold=True)


def _one_for_each(rows: list[Checked]) -> list[Checked]:
    """Of an exercise's several tests, the first that fails."""
    found: dict[str, Checked] = {}
    for row in rows:
        if found.get(row.name, row).passed or row.name not in found:
            found[row.name] = row
    return list(found.values())


def _saved_figures(path: Path, expected: Figure, actual: Figure) -> str:
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(side_by_side(expected, actual), "utf-8")
    except OSError:
        return ""
    return printable(f"\nYour figure and the expected one: {path}")


def _next_step(lessons: Lessons) -> str:
    finished = ""
    for checker, rows in lessons:
        if failed := next((row for row in rows if not row.passed), None):
            name, file, verdict, *_ = failed.waits_for or failed
            verb = "write" if verdict.outcome in ("not_started", "missing") else "fix"
            step = f"{verb} {name} in assignments/{file}, then: pytest assignments -k {name}"
            return f"{finished}\nThen: {step}" if finished else step
        if len(checker.checked) < len(checker.recording.exercises):
            return f"check the whole lesson with: pytest assignments -k {checker.lesson}"
        is_notebook = checker.file.endswith(".ipynb")
        story = (
            "the notebook's %story cell" if is_notebook else f"python assignments/{checker.file}"
        )
        finished = (
            f"run {story}, and hand in with: autograder package {checker.lesson} --student YOUR_ID"
        )
    return finished
