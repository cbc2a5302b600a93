"""grades.csv."""

import csv
import io
import re

from autograder.gradebook.record import Result
from autograder.gradebook.sheet import figure
from autograder.reports.views import remarks
from autograder.text import printable


def grades_sheet(results: list[Result]) -> bytes:
    names = list(dict.fromkeys(name for result in results for name in result.exercises))
    table = [["student", "score", "max_score", *names, "lateness", "notes", "name"]]
    for result in results:
        scores = {
            name: verdict.score for name, verdict in result.exercises.items() if result.has_work
        }
        marks = [result.score, result.max_score, *map(scores.get, names), result.days_late]
        notes = [result.open_problem, *result.flags, *remarks(result), *result.notes]
        table.append(
            [
                inert(result.student),
                *(figure(mark, 6) for mark in marks),
                inert(" | ".join(filter(None, dict.fromkeys(notes)))),
                inert(result.name),
            ]
        )
    return as_csv(table)


def as_csv(table: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()


def inert(text: str) -> str:
    """One line that no spreadsheet takes for a formula, even one that splits at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", re.sub("[\n\t]", " ", printable(text)))
