"""answers.csv: the written answers that wait for a mark. An edited sheet is never written to."""

import codecs
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from autograder.course.layout import digest
from autograder.errors import Unusable
from autograder.gradebook.adjustments import read_adjustments_sheet
from autograder.gradebook.policy import KeptSheet, Policy
from autograder.gradebook.record import Result
from autograder.gradebook.sheet import IdIndex, figure, key
from autograder.gradebook.store import Store
from autograder.gradebook.written import answer_id
from autograder.reports.grades import as_csv, inert

HEADER = ["student", "exercise", "answer", "max_score", "score", "comment", "answer_id"]
Which = tuple[str, str, str]  # student, exercise and answer, as a spreadsheet leaves them


def save_answers(store: Store, policy: Policy, results: list[Result]) -> list[Path]:
    """Returns the sheets that hold the waiting answers. Notes in the policy what it wrote."""
    rows = [_row(r, name) for name in policy.points for r in results if name in r.unmarked]
    if not rows:
        return []
    edited, sheets = _edited_sheets(store.out, policy), []
    for path, data in edited.items():
        listed = _listed(path, data)
        unlisted = [row for row in rows if _which(row[0], row[1], row[-1]) not in listed]
        if unlisted != rows:
            sheets.append(path)
        rows = unlisted
    if rows:
        names = (f"answers-{number}.csv" if number > 1 else "answers.csv" for number in count(1))
        path = next(store.out / name for name in names if store.out / name not in edited)
        data = codecs.BOM_UTF8 + as_csv([HEADER, *rows])  # without it, Excel misreads UTF-8
        policy.blank_sheets[path.name] = digest(data)
        store.write(path, data)
        sheets.append(path)
        # If it was given as adjustments while blank, this is no change of staff's to warn about.
        policy.adjustments = [
            KeptSheet(kept.quoted_path, data) if kept.path == path.resolve() else kept
            for kept in policy.adjustments
        ]
    return sheets


def _row(result: Result, name: str) -> list[str]:
    verdict = result.exercises[name]
    answer, most = _as_text(verdict.written or ""), figure(verdict.max_score, 6)
    return [inert(result.student), name, answer, most, "", "", answer_id(verdict)]


def _as_text(answer: str) -> str:
    """Each line is guarded, as a spreadsheet that expects semicolons makes a row of each."""
    if re.fullmatch(r"[(.$]?\d[\d\WeE]*", answer):  # or 1/2 would be shown as a date
        answer = f"'{answer}"
    return "\n".join(map(inert, answer.expandtabs(4).split("\n")))


def _which(student: str, exercise: str, answer: str) -> Which:
    return IdIndex.loose(student.removeprefix("'")), key(exercise), key(answer)


def _edited_sheets(out: Path, policy: Policy) -> dict[Path, bytes]:
    """Every file under one of our names that is not, byte for byte, what we last put there."""
    edited = {}
    for path in sorted(out.glob("answers*.csv")):
        data = b""
        with suppress(OSError):
            data = path.read_bytes()
        if digest(data) != policy.blank_sheets.get(path.name):
            edited[path] = data
    # The copy of a sheet that is gone still applies. A blank one in its place would undo that.
    for kept in policy.adjustments:
        if kept.path.parent == out.resolve() and not os.path.lexists(kept.path):
            edited[out / kept.path.name] = b""
    return edited


def _listed(path: Path, data: bytes) -> set[Which]:
    try:
        sheet = read_adjustments_sheet(path, data)
        student, exercise, answer = map(sheet.column, ("student", "exercise", "answer_id"))
    except Unusable:
        return set()
    return {_which(row[student], row[exercise], row[answer]) for row in sheet.rows}
