"""The instructor's sheet of changed scores, extensions and comments."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from autograder.course.config import suggest
from autograder.errors import Unusable
from autograder.gradebook.record import Adjustment
from autograder.gradebook.sheet import Roster, Row, Sheet, figure, key, read_sheet

COLUMNS = ("student", "exercise", "score", "extension_days", "comment")
LONGEST_EXTENSION = 366


def read_adjustments(
    path: Path, students: Collection[str], points: dict[str, float]
) -> dict[str, Adjustment]:
    sheet = read_sheet(path, lambda keys: "student" in keys, f"the columns {', '.join(COLUMNS)}")
    columns = {name: sheet.column(name) for name in COLUMNS}
    _refuse_misnamed(sheet, [name for name in COLUMNS if columns[name] is None])
    roster = Roster(students)
    exercises = {key(name): name for name in points} | {name: name for name in points}
    earlier: dict[tuple[str, str], tuple[float, int]] = {}

    def value(row: Row, student: str, column: str, what: str, most: float) -> float | None:
        if (number := sheet.number(row, columns[column])) is None:
            return None
        if not 0 <= number <= round(most, 6):
            raise sheet.error(row, f"{what} must be from 0 to {most:g}, not {figure(number, 6)}.")
        first, where = earlier.setdefault((student, what), (number, row.number))
        if first != number:
            raise sheet.error(row, f"row {where} sets {what} for {student} too. Keep one of them.")
        return number

    adjustments: dict[str, Adjustment] = {}
    for row in sheet.rows:
        student = _student(sheet, row, row[columns["student"]], roster, students)
        typed = row[columns["exercise"]]
        exercise = exercises.get(typed) or exercises.get(key(typed))
        if typed and not exercise:
            raise sheet.error(row, f"there is no exercise {typed!r}. {suggest(typed, points)}")
        if (
            row.cells[len(sheet.header) :]
            and row[columns["score"]]
            and row[columns["extension_days"]]
        ):
            raise sheet.error(row, "it has more cells than the header. Write 1.5, not 1,5.")

        adjustment = adjustments.setdefault(student, Adjustment())
        what = f"the score of {exercise}" if exercise else "the final score"
        score = value(
            row, student, "score", what, points[exercise] if exercise else sum(points.values())
        )
        if score is not None and exercise:
            adjustment.scores[exercise] = score
        elif score is not None:
            adjustment.total = score
        if days := value(row, student, "extension_days", "extension_days", LONGEST_EXTENSION):
            adjustment.extension_days = days
        if comment := row[columns["comment"]].replace("\r\n", "\n").replace("\r", "\n"):
            comment = f"{exercise}: {comment}" if exercise else comment
            if comment not in adjustment.comments:
                adjustment.comments.append(comment)
    return adjustments


def _student(sheet: Sheet, row: Row, typed: str, roster: Roster, students: Collection[str]) -> str:
    match roster.matches(typed):
        case [student]:
            return student
        case [] if not typed:
            raise sheet.error(row, "the student is blank. Fill it in or delete the row.")
        case []:
            # An id with other digits is another person, however near it is.
            digits = re.findall(r"\d", typed)
            alike = [student for student in students if re.findall(r"\d", student) == digits]
            hint = "".join(f"Did you mean {s}? " for s in get_close_matches(typed, alike, n=1))
            raise sheet.error(
                row,
                f"no student {typed!r} handed in. {hint}If the id is right, delete the row: enter "
                "that mark in the LMS, or add the row again once the work arrives.",
            )
        case several:
            raise sheet.error(row, f"{typed!r} could be {' or '.join(several)}. Write it exactly.")


def _refuse_misnamed(sheet: Sheet, absent: list[str]) -> None:
    """Columns of the instructor's own are welcome, unless one may stand for one of ours."""
    numeric = [name for name in absent if name in ("score", "extension_days")]
    for index, heading in enumerate(sheet.header):
        if key(heading) in map(key, COLUMNS):
            continue
        meant = get_close_matches(heading.lower(), absent, n=1)
        if not meant and any(re.fullmatch(r"\d\d?([.,]\d+)?", row[index]) for row in sheet.rows):
            meant = numeric
        if meant:
            raise Unusable(
                f"{sheet.path}: the column {heading!r} would be ignored. "
                f"Rename it to {' or '.join(meant)}, or delete it."
            )
