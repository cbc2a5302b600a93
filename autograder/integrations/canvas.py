"""Canvas: the gradebook CSV, and the zip for "Re-Upload Submissions"."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

import msgspec

from autograder.course.folders import zipped
from autograder.errors import Unusable
from autograder.gradebook.policy import Policy
from autograder.gradebook.record import Result
from autograder.gradebook.roster import CANVAS_IDS, Roster, canvas_roster, is_canvas
from autograder.gradebook.sheet import IdIndex, Sheet, key, read_sheet
from autograder.intake import lms
from autograder.intake.files import ARCHIVE, CODE
from autograder.integrations.lms import Export, Exported, Pair, shared
from autograder.reports.views import feedback_page, feedback_text, who

IDENTITY = ("Student", "LastName", "FirstName", *CANVAS_IDS, "Root Account", "Section")
ANONYMOUS = (
    "This download is anonymous, and Canvas's gradebook holds no anonymous ids, so no sheet can be "
    "filled in. Type the marks from grades.csv into SpeedGrader. Or post the grades to end the "
    "anonymity, then download the submissions again and grade them into a new folder."
)
_ASSIGNMENT = re.compile(r"(.*)[(\uff08](\d+)[)\uff09]\s*", re.DOTALL)
_NUMBERING = re.compile(r"^(lab|assignment|homework|hw|exercise)?\d*|lab$")


class AmbiguousColumn(Unusable):
    def __init__(self, problem: str, choices: list[str]) -> None:
        super().__init__(f"{problem} Choose with --column: {'; '.join(choices)}")
        self.choices = choices


def export_canvas(
    results_dir: Path, sheet: Path, out: Path, column: str | None, zero_missing: bool = False
) -> Exported:
    wanted = "Student and ID. Download it from Canvas: Grades, Export"
    roster = canvas_roster(book := read_sheet(sheet, sheet.read_bytes(), is_canvas, wanted))
    export = Export(results_dir, roster, out)
    re_upload = (
        f"On the assignment's page, choose Re-Upload Submissions, and give it {export.archive}."
    )
    if any(re.match("(LATE_)?anon_", name) for r in export.results for name in r.origin):
        export.lines.append(ANONYMOUS)
        scored = [result for result in export.results if result.score is not None]
        return export.finish({export.archive: _feedback_zip(export, scored)}, [re_upload])

    target, pairs = _assignment(book, column, export.book.policy), export.match()
    excused = [pair for pair in pairs if key(pair.person.row[target]) == "ex"]
    export.tell("Excused, so left alone", [who(result) for _, result in excused])
    pairs = [pair for pair in pairs if key(pair.person.row[target]) != "ex"]
    filled = export.fill(pairs, target, _maximum(roster, target), cap=False)
    export.fill_absent(target, zero_missing, [])
    for person in roster.people:  # Canvas would not know an id that a spreadsheet reformatted
        if (number := IdIndex.loose(person.ids[0])).isdecimal():
            person.row.cells[book.keys.index("id")] = number
    identity = sorted(index for index in map(book.column, IDENTITY) if index is not None)
    steps = [f"In Grades, choose Import, give it {out}, and save the changes.", re_upload]
    if _has_split_group(filled):
        individually = "Edit the assignment, and tick Assign Grades to Each Student Individually."
        steps.insert(0, f"{individually} Otherwise one member's mark replaces the whole group's.")
    feedback = _feedback_zip(export, [result for _, result in filled])
    return export.finish({export.archive: feedback, out: export.upload([*identity, target])}, steps)


def _maximum(roster: Roster, column: int) -> float | None:
    book, first = roster.sheet, roster.people[0].row.number
    rows = [row for row in book.rows if "pointspossible" in map(key, row.cells[:2])]
    # Under a translated label, it is the row with a number above the first student.
    rows += [row for row in book.rows if row.number < first and row[column][:1].isdigit()]
    return book.number(rows[0], column) if rows else None


def _assignment(book: Sheet, asked: str | None, policy: Policy) -> int:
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
        lesson = {key(policy.lesson), key(policy.title or policy.lesson)}
        found = [
            i for i, h in columns.items() if {key(h[1]), _NUMBERING.sub("", key(h[1]))} & lesson
        ]
    if len(found) == 1:
        return found[0]
    problem = f"{book.path} has no single column for {asked or policy.lesson}."
    raise AmbiguousColumn(problem, [book.header[index].strip() for index in found or columns])


def _feedback_zip(export: Export, results: list[Result]) -> bytes:
    """A group's one file serves all its members."""
    owners, without = defaultdict(list), []
    for result in map(export.book.with_code, results):
        if name := _upload_name(result):
            owners[name].append(result)
        else:
            without.append(who(result))
    apart = [" and ".join(map(who, members)) for members in owners.values() if not shared(members)]
    export.tell("No feedback in the zip, as the work came from no Canvas file upload", without)
    export.tell("Not in the zip, as the whole group would read it; send each feedback.html", apart)
    return zipped({name: _feedback(name, each[0]) for name, each in owners.items() if shared(each)})


def _has_split_group(pairs: list[Pair]) -> bool:
    scores = defaultdict(set)
    for _, result in pairs:
        scores[tuple(result.origin) or result.student].add(result.score)
    return any(len(each) > 1 for each in scores.values())


def _upload_name(result: Result) -> str | None:
    """Canvas finds the student by the ids in a name that it gave. Best is the graded file's."""
    names = [PurePosixPath(name).name for name in result.origin]
    uploads = [name for name in names if (found := lms.parse("Canvas", name)) and found.upload]
    graded = result.sources[0].name if result.sources else "/"

    def fitness(name: str) -> tuple[bool, bool, bool]:
        return name.endswith(f"_{graded}"), bool(ARCHIVE.search(name)), bool(CODE.search(name))

    return max(uploads, key=fitness, default=None)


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
