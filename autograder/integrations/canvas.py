"""Canvas: the gradebook CSV, and the zip for "Re-Upload Submissions"."""

import re
from itertools import takewhile
from pathlib import Path, PurePosixPath

import msgspec

from autograder.course.folders import zipped
from autograder.errors import Unusable
from autograder.gradebook.record import Result
from autograder.gradebook.sheet import Sheet, key, read_sheet
from autograder.integrations.lms import Export, Exported, who
from autograder.reports.views import feedback_page, feedback_text

ID_COLUMNS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
_ASSIGNMENT = re.compile(r"(.*)[(\uff08](\d+)[)\uff09]\s*", re.DOTALL)
_NUMBERING = re.compile(r"^(lab|assignment|homework|hw|exercise)?\d*|lab$")


class AmbiguousColumn(Unusable):
    def __init__(self, problem: str, choices: list[str]) -> None:
        super().__init__(f"{problem} Choose with --column: {'; '.join(choices)}")
        self.choices = choices


def export_canvas(results_dir: Path, sheet: Path, out: Path, column: str | None) -> Exported:
    book = read_sheet(
        sheet,
        lambda keys: {"student", "id"} <= {*keys},
        "Student and ID. Download it from Canvas: Grades, Export",
    )
    export = Export(results_dir, book, out)
    target = _assignment(book, column, next(iter(export.results.values())))
    name, ids = book.column("Student"), [book.column(heading) for heading in ID_COLUMNS]
    people = [row for row in book.rows if any(row[index] for index in ids)]
    settings = list(takewhile(lambda row: row not in people[:1], book.rows))
    points = [row for row in book.rows if key(row[name]) == "pointspossible"]
    points += [row for row in settings if row[target][:1].isdigit()]  # under a translated label
    maximum = book.number(points[0], target) if points else None

    pairs = export.match(people, [[row[index] for row in people] for index in ids], name)
    export.tell("Excused, so left alone", [who(r) for row, r in pairs if key(row[target]) == "ex"])
    filled = export.fill([pair for pair in pairs if key(pair.row[target]) != "ex"], target, maximum)
    # Canvas takes a blank as an order to erase, even of a grade entered after the download.
    book.rows = settings + [row for row in people if row[target]]

    uploads = [(_upload_name(result), result) for _, result in filled]
    export.tell(
        "No feedback in the archive, as the work came from no Canvas file upload",
        [who(result) for upload, result in uploads if not upload],
    )
    return export.finish({upload: _feedback(upload, r) for upload, r in uploads if upload})


def _assignment(book: Sheet, asked: str | None, result: Result) -> int:
    headings = {index: _ASSIGNMENT.fullmatch(text) for index, text in enumerate(book.header)}
    columns = {index: heading for index, heading in headings.items() if heading}
    if not columns:
        raise Unusable(
            f"{book.path} has no assignment column, such as 'Lab 1 (5510)'. "
            "Publish the assignment in Canvas, then export the gradebook again."
        )
    if asked:
        found = [i for i, h in columns.items() if asked.strip() == h[0].strip()] or [
            i for i, h in columns.items() if key(asked) in map(key, (h[0], *h.groups()))
        ]
    elif len(columns) == 1:
        found = list(columns)
    else:
        lesson = {key(result.lesson), key(result.title or result.lesson)}
        found = [
            i for i, h in columns.items() if {key(h[1]), _NUMBERING.sub("", key(h[1]))} & lesson
        ]
    if len(found) == 1:
        return found[0]
    problem = f"{book.path} has no single column for {asked or result.lesson}."
    raise AmbiguousColumn(problem, [book.header[index].strip() for index in found or columns])


def _upload_name(result: Result) -> str | None:
    """Canvas finds the student by the user and attachment ids in the name it gave the file."""
    names = (PurePosixPath(name).name for name in result.origin)
    return next((name for name in names if re.search(r"(^|_)\d+_\d+_", name)), None)


def _feedback(name: str, result: Result) -> bytes:
    """Canvas hands it back under the submitted file's name, so it must open as that kind."""
    if name.lower().endswith(".zip"):
        return zipped({"feedback.html": feedback_page(result)})
    text = feedback_text(result)
    if name.lower().endswith(".ipynb"):
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return msgspec.json.encode(notebook)
    # Plain text for an editor, then the page for a browser. The mark gives both the encoding.
    comment = re.sub("(--!?)>", r"\1 >", text)
    start = f"\ufeff<!--\n{comment}\n\nRename this file to feedback.html for the full page.\n-->\n"
    return start.encode() + feedback_page(result)
