"""The records as people read them: feedback.html, report.html and plain text."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from autograder.diagnosis.verdict import ALL_PASSED, Example
from autograder.gradebook.record import Result
from autograder.gradebook.settle import extended_due, in_zone
from autograder.gradebook.sheet import figure
from autograder.reports import drawing
from autograder.reports.summary import Summary
from autograder.text import printable

if TYPE_CHECKING:
    from jinja2 import Template

TEMPLATES = Path(__file__).with_name("templates")
OUTCOMES = {
    "passed": "Passed",
    "wrong": "Wrong",
    "error": "Error",
    "timeout": "Out of time",
    "memory": "Out of memory",
    "not_started": "Not started",
    "missing": "Missing",
    "grader_fault": "Grader fault",
}
_NOTHING_TO_ADD = ("", ALL_PASSED)
_NO_LINE_AT_FAULT = ("passed", "not_started", "grader_fault")


def feedback_page(result: Result) -> bytes:
    explained = {
        name: verdict
        for name, verdict in result.exercises.items()
        if not result.problem
        and (verdict.outcome != "passed" or verdict.explanation not in _NOTHING_TO_ADD)
    }
    failed = [v for v in explained.values() if v.outcome not in _NO_LINE_AT_FAULT]
    page = template("feedback").render(
        result=result,
        notes=remarks(result) + result.notes,
        explained=explained,
        sources={source.name: source for source in result.sources},
        failing={s.name: {v.line for v in failed if v.file == s.name} for s in result.sources},
    )
    return page.encode()


def feedback_text(result: Result) -> str:
    """The feedback for places that cannot show a page."""
    total = f"{result.title or result.lesson}: {figure(result.score)} / {figure(result.max_score)}"
    marks = [
        f"{name}: {figure(v.score)} / {figure(v.max_score)}, {OUTCOMES[v.outcome]}\n{v.feedback}"
        for name, v in result.exercises.items()
    ]
    parts = [total, result.problem, *remarks(result), *result.notes, *marks]
    return printable("\n\n".join(part.strip() for part in parts if part))


def report_page(
    lesson: str, results: list[Result], unclaimed: list[str], link: Callable[[str], str]
) -> bytes:
    """`link` gives the address of a student's page."""
    title = next((result.title for result in results), "") or lesson
    page = template("report").render(
        lesson=lesson,
        title=title,
        results=results,
        unclaimed=unclaimed,
        summary=Summary(results),
        link=link,
    )
    return page.encode()


def remarks(result: Result) -> list[str]:
    """Why the score is not just the sum of the judge's marks, in words fit for the student."""
    lines = []
    if result.score is None:
        lines.append(
            "There is no score yet: the grader itself failed, and staff will put it right."
        )
    for name, before in result.judged.items():
        was = "" if before is None else f" (the grader gave {figure(before)})"
        lines.append(f"Staff set {name} to {figure(result.exercises[name].score)}{was}.")
    adjustment = result.adjustment
    if adjustment and adjustment.total is not None:
        lines.append(f"Staff set the final score to {figure(adjustment.total)}.")
    if deadline := result.deadline:
        due = _moment(extended_due(deadline, adjustment))
        if adjustment and adjustment.extension_days:
            lines.append(f"Extended by {counted(adjustment.extension_days, 'day')}, to {due}.")
        if result.days_late:
            late = counted(result.days_late, "day") + " late"
            when = f"Marked late, which counts as {late}"
            if result.submitted_at:
                when = (
                    f"Handed in {_moment(in_zone(result.submitted_at, deadline.timezone))}, {late}"
                )
            cost = f"{counted(result.penalty, 'point')} off" if result.penalty else "no penalty"
            lines.append(f"{when} (due {due}): {cost}.")
    elif result.marked_late:
        lines.append("Marked late: no penalty, as the lesson has no deadline.")
    return (
        lines + [f"From staff: {comment}" for comment in adjustment.comments]
        if adjustment
        else lines
    )


def counted(number: float, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


@cache
def template(name: str) -> "Template":
    """Compiled once in a process. Call it early to compile while waiting for something else."""
    from jinja2 import Environment, StrictUndefined

    def asset(file: str) -> Markup:
        return Markup((TEMPLATES / file).read_text("utf-8"))

    environment = Environment(
        autoescape=True,
        finalize=_harmless,
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.filters.update(
        cells=_cells,
        rows=_rows,
        counted=counted,
        figure=figure,
        prose=_prose,
        paragraphs=_paragraphs,
        outcome=OUTCOMES.get,
        listing=drawing.listing,
        plot=drawing.plot,
        histogram=drawing.histogram,
    )
    environment.globals.update(asset=cache(asset), outcomes=OUTCOMES)
    return environment.from_string(str(asset(f"{name}.html")))


def _cells(result: Result, exercises: Iterable[str]) -> Markup:
    """The numbers in a student's row of the report. A template takes several times as long."""
    cells = [f"<td>{figure(result.score) or 'pending'}"]
    for verdict in map(result.exercises.get, exercises):
        kind = f' class="{verdict.outcome}" title="{OUTCOMES[verdict.outcome]}"' if verdict else ""
        cells.append(f"<td{kind}>{figure(verdict.score if verdict else None)}")
    return Markup(f"{''.join(cells)}<td>{result.days_late or ''}")


def _rows(example: Example, whose: str) -> list[tuple[str, str]]:
    texts = (example.call, example.expected, example.actual, example.printed)
    return [
        row for row in zip(("Call", "Expected", whose, "Printed"), texts, strict=True) if row[1]
    ]


def _harmless(value: Any) -> Any:
    return printable(value) if type(value) is str else value


def _prose(text: str) -> Markup:
    return Markup(re.sub("`([^`\n]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _paragraphs(text: str) -> Markup:
    lines = filter(str.strip, text.split("\n"))
    return Markup("".join(f'<p class="prose">{_prose(line)}</p>' for line in lines))


def _moment(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y %H:%M %Z}"
