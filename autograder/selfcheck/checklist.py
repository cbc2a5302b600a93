"""What `pytest assignments` prints: the failures, a checklist, and what to do next."""

import textwrap
from typing import Any

from autograder.judge.display import first_lines
from autograder.selfcheck.checker import Checked

Lessons = dict[str, list[tuple[str, Checked]]]
PRINTED_LINES = 6
_LABELS = {"passed": "passed", "not_started": "not started", "missing": "missing"}
_COLOURS = {"passed": "green", "not started": "yellow"}


def write_checklist(
    terminal: Any, lessons: Lessons, notes: dict[str, list[str]], complete: dict[str, bool]
) -> None:
    width = min(100, terminal._screen_width)
    for name, (verdict, printed) in (row for rows in lessons.values() for row in rows):
        if verdict.outcome not in ("passed", "not_started"):
            terminal.line("")
            terminal.write_sep("-", name, red=True)
            for position, paragraph in enumerate(verdict.explanation.split("\n")):
                terminal.line(textwrap.fill(paragraph, width), bold=not position)
            terminal.line(verdict.feedback.removeprefix(verdict.explanation)[1:])
        elif printed.strip():
            terminal.line(f"\n{name} printed:")
            terminal.line(textwrap.indent(first_lines(printed, PRINTED_LINES), "    "))

    for position, (lesson, rows) in enumerate(lessons.items()):
        terminal.line(f"\n{lesson}", bold=True)
        if position and len(rows) > 1 and all(c.verdict.outcome == "not_started" for _, c in rows):
            rows = [(f"all {len(rows)} exercises", rows[0][1])]
        for name, checked in rows:
            label = _LABELS.get(checked.verdict.outcome, "wrong")
            terminal.write(f"  {label:<12}", **{_COLOURS.get(label, "red"): True})
            terminal.line(name)
        for note in notes[lesson]:
            terminal.line(textwrap.fill(f"  Note: {note}", width, subsequent_indent="  "))
    terminal.line(f"\nNext: {_next_step(lessons, complete)}\n", bold=True)


def _next_step(lessons: Lessons, complete: dict[str, bool]) -> str:
    def hand_in(lesson: str) -> str:
        return f"hand in with: autograder package {lesson} --student YOUR_ID"

    finished = None
    for lesson, rows in lessons.items():
        for name, (verdict, _) in rows:
            if verdict.outcome != "passed":
                verb = "write" if verdict.outcome in ("not_started", "missing") else "fix"
                step = (
                    f"{verb} {name} in assignments/{lesson}.py, then: pytest assignments -k {name}"
                )
                return f"{hand_in(finished)}\nThen: {step}" if finished else step
        if not complete[lesson]:
            return f"check the whole lesson with: pytest assignments -k {lesson}"
        finished = lesson
    return f"run python assignments/{finished}.py, then {hand_in(str(finished))}"
