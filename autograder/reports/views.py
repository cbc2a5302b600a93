"""The records as people read them: feedback.html, report.html and plain text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from autograder.course.zones import in_zone
from autograder.diagnosis.verdict import ALL_PASSED, Example
from autograder.flags import Kind
from autograder.gradebook.record import Result
from autograder.gradebook.settle import extended_due
from autograder.gradebook.sheet import figure
from autograder.reports import drawing
from autograder.reports.summary import Summary
from autograder.text import printable
from autograder.values.sketch import sketch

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
    "pending": "Not marked yet",
}
HOW_TO_SETTLE: dict[Kind, str] = {
    "fault": "Fix the grader, or give this exercise a `score`.",
    "damaged": "Grade the work again, and put `damaged` in `settled`. Or give a `score`.",
    "identity": "Correct the file's name or the roster. Or put `identity` in `settled`.",
    "unreadable": "Grade a new file, give a `score`, or put `unreadable` in `settled`.",
    "zero": "Read the work and give a `score`. To keep the 0, put `zero` in `settled`.",
    "machine": "Install what it needs, give a `score`, or put `machine` in `settled`.",
    "attempt": "Put the number of the one that should count under `attempt`. The table lists them.",
    "files": "Grade the right file by itself. If this one is right, put `files` in `settled`.",
    "late": "Give `extension_days`, or a final `score`. If it is right, put `late` in `settled`.",
    "blocked": "Read the work. Then give a final `score`, or put `blocked` in `settled`.",
    "other": "Give a final `score`, or put `other` in `settled`.",
}
HOW_TO_MARK_AGAIN = "Mark the new answer in the sheet. Or choose the earlier `attempt`."
_NOTHING_TO_ADD = ("", ALL_PASSED)


def feedback_page(result: Result) -> bytes:
    explained = {
        name: verdict
        for name, verdict in result.exercises.items()
        if not result.problem
        and (verdict.outcome != "passed" or verdict.explanation not in _NOTHING_TO_ADD)
    }
    failing: dict[str | None, set[int]] = defaultdict(set)
    for verdict in explained.values():
        failing[verdict.file].update(verdict.faulty_lines)
    beside_answers = {
        f"From staff: {name}: {text}"
        for name in result.written
        for text in comments_on(result, name)
    }
    page = template("feedback").render(
        result=result,
        notes=[line for line in remarks(result) if line not in beside_answers] + result.notes,
        explained=explained,
        sources={source.name: source for source in result.sources},
        failing=failing,
    )
    return page.encode()


def feedback_text(result: Result) -> str:
    """The feedback for places that cannot show a page."""
    total = f"{result.title or result.lesson}: {figure(result.score)} / {figure(result.max_score)}"
    marks = [
        f"{name}: {figure(v.score) or '-'} / {figure(v.max_score)}, {status(result, name)}\n"
        + v.feedback
        for name, v in result.exercises.items()
        if not result.problem
    ]
    parts = [total, result.open_problem, *remarks(result), *result.notes, *marks]
    return printable("\n\n".join(part.strip() for part in parts if part))


def report_page(
    lesson: str,
    results: list[Result],
    notices: list[str],
    link: Callable[[str], str],
    answer_sheets: Sequence[str] = (),
) -> bytes:
    """`link` gives the address of a student's page."""
    title = next((result.title for result in results), "") or lesson
    page = template("report").render(
        lesson=lesson,
        title=title,
        results=results,
        notices=notices,
        exercises=list(dict.fromkeys(name for result in results for name in result.exercises)),
        summary=Summary(results),
        how_to_settle=HOW_TO_SETTLE,
        how_to_mark_again=HOW_TO_MARK_AGAIN,
        answer_sheets=answer_sheets,
        link=link,
    )
    return page.encode()


def remarks(result: Result) -> list[str]:
    """Why the score is not just the sum of the judge's marks, in words fit for the student."""
    lines = [*_on_waiting(result), *_on_staff_marks(result), *_on_lateness(result)]
    if result.adjustment:
        lines += [f"From staff: {comment}" for comment in result.adjustment.comments]
    return lines


def _on_waiting(result: Result) -> Iterator[str]:
    if result.has_fault and not result.problem:
        yield "There is no score yet: the grader itself failed, and staff will put it right."
    if result.unmarked:
        answers = f"the answer{'s' * (len(result.unmarked) > 1)} to {', '.join(result.unmarked)}"
        yield f"The score is pending: staff have yet to mark {answers}."
        if result.automatic and not result.has_fault:
            earned = sum(verdict.score or 0 for verdict in result.automatic.values())
            most = sum(verdict.max_score for verdict in result.automatic.values())
            yield f"Automatic marks so far: {figure(earned)} / {figure(most)}."


def _on_staff_marks(result: Result) -> Iterator[str]:
    for name, before in result.judged.items():
        if name not in result.written:
            was = "" if before is None or result.problem else f" (the grader gave {figure(before)})"
            yield f"Staff set {name} to {figure(result.exercises[name].score)}{was}."
    if not (adjustment := result.adjustment):
        return
    if adjustment.total is not None:
        yield f"Staff set the final score to {figure(adjustment.total)}."
    for name, points in adjustment.bonuses.items():
        exercise = f" for {name}" if name else ""
        yield f"Staff gave a bonus of {counted(points, 'point')}{exercise}."


def _on_lateness(result: Result) -> Iterator[str]:
    deadline, adjustment = result.deadline, result.adjustment
    if not deadline:
        if result.marked_late:
            yield "Marked late: no penalty, as the lesson has no deadline."
        return
    due = _moment(extended_due(deadline, adjustment))
    if adjustment and adjustment.extension_days:
        yield f"Extended by {counted(adjustment.extension_days, 'day')}, to {due}."
    if not result.days_late:
        return
    if result.submitted_at:
        when = f"Handed in {_moment(in_zone(result.submitted_at, deadline.timezone))},"
    else:
        when = "Marked late, which counts as"
    if result.is_pending:
        cost = "any penalty comes off once there is a score"
    elif result.penalty:
        cost = f"{counted(result.penalty, 'point')} off"
    else:
        cost = "no penalty"
    yield f"{when} {counted(result.days_late, 'day')} late (due {due}): {cost}."


def status(result: Result, name: str) -> str:
    """An exercise's outcome in a word or two."""
    if name not in result.written or name in result.unmarked:
        return OUTCOMES[result.exercises[name].outcome]
    return "Marked" if name in result.judged else "In the final score"


def comments_on(result: Result, name: str) -> list[str]:
    comments, start = result.adjustment.comments if result.adjustment else [], f"{name}: "
    return [comment.removeprefix(start) for comment in comments if comment.startswith(start)]


def who(result: Result) -> str:
    return f"{result.name} ({result.student})" if result.name else result.student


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
        breakable=lambda name: Markup("_<wbr>").join(name.split("_")),
        who=who,
        status=status,
        comments_on=comments_on,
        cells=_cells,
        rows=_rows,
        counted=counted,
        figure=figure,
        prose=drawing.prose,
        paragraphs=_paragraphs,
        outcome=OUTCOMES.get,
        listing=drawing.listing,
        excerpt=drawing.excerpt,
        sketch=lambda figure: Markup(sketch(figure)),
        plot=drawing.plot,
        histogram=drawing.histogram,
    )
    environment.globals.update(asset=cache(asset), outcomes=OUTCOMES)
    return environment.from_string(str(asset(f"{name}.html")))


def _cells(result: Result, exercises: Iterable[str]) -> Markup:
    """The numbers in a student's row of the report. A template takes several times as long."""
    by_staff = "*" * result.is_overruled
    blank = "pending" if result.handed_in else "no work"
    cells = [f"<td>{figure(result.score) or blank}{by_staff}"]
    for name in exercises:
        verdict = result.exercises.get(name)
        if name in result.judged and verdict:
            cells.append(f'<td class="staff" title="Set by staff">{figure(verdict.score)}*')
        elif verdict and result.handed_in:
            kind = f'class="{verdict.outcome}" title="{OUTCOMES[verdict.outcome]}"'
            cells.append(
                f"<td {kind}>{figure(verdict.score) or 'to mark' * (name in result.unmarked)}"
            )
        else:
            cells.append("<td>")
    return Markup(f"{''.join(cells)}<td>{result.days_late or ''}")


def _rows(example: Example, whose: str) -> list[tuple[str, str]]:
    texts = (example.call, example.expected, example.actual, example.assertion, example.printed)
    return [
        row
        for row in zip(("Call", "Expected", whose, "Check", "Printed"), texts, strict=True)
        if row[1]
    ]


def _harmless(value: Any) -> Any:
    return printable(value) if type(value) is str else value


def _paragraphs(text: str) -> Markup:
    lines = filter(str.strip, text.split("\n"))
    return Markup("".join(f'<p class="prose">{drawing.prose(line)}</p>' for line in lines))


def _moment(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y %H:%M %Z}"
