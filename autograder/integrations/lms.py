"""What the Canvas and Moodle exports share: match rows, fill them in, and write two files."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.course.folders import zipped
from autograder.course.layout import digest
from autograder.errors import Unusable
from autograder.gradebook.record import Result
from autograder.gradebook.sheet import Roster, Row, Sheet, figure
from autograder.gradebook.store import Store, write_whole
from autograder.reports.views import counted


@dataclass
class Exported:
    lines: list[str]  # for the instructor
    faults: int  # students who have no score to export


class Pair(NamedTuple):
    row: Row
    result: Result


class Export:
    """A graded class on its way into a sheet. Nothing is written before `finish`."""

    def __init__(self, results_dir: Path, sheet: Sheet, out: Path) -> None:
        self.store = Store.finished(results_dir)
        self.results = self.store.load_class()
        self.sheet = sheet
        self.out = out
        self.lines: list[str] = []

    def match(self, rows: list[Row], id_columns: list[list[str]], name: int | None) -> list[Pair]:
        """Pair by the one kind of id that fits best: numbers of two kinds can clash by chance."""
        roster = Roster(self.results)
        fits = ([roster.matches(cell) for cell in column] for column in id_columns)
        best = max(fits, key=lambda fit: len({found[0] for found in fit if found}))
        pairs, absent = [], []
        for row, found, own_id in zip(rows, best, id_columns[0], strict=True):
            if found[1:]:
                raise self.sheet.error(row, f"it fits {' and '.join(found)}. Download it again.")
            if found:
                pairs.append(Pair(row, self.results[found[0]]))
            else:
                absent.append(f"{row[name]} ({own_id})" if row[name] else own_id)
        if not pairs:
            raise Unusable(
                f"No row of {self.sheet.path} has a graded student's id, such as "
                f"{next(iter(self.results))}. Download the sheet of this course and assignment."
            )
        paired = {result.student for _, result in pairs}
        self.tell("In the sheet with no submission, so left alone", absent)
        self.tell(
            "Graded, but with no row in the sheet",
            [who(result) for result in self.results.values() if result.student not in paired],
        )
        return pairs

    def fill(self, pairs: list[Pair], column: int, maximum: float | None) -> list[Pair]:
        """Write each score that there is, and return those pairs."""
        filled, replaced = [], []
        for row, result in pairs:
            if result.score is not None:
                before = row[column]
                scale = maximum / result.max_score if maximum and result.max_score else 1
                self.sheet.write(row, column, result.score * scale)
                filled.append(Pair(row, result))
                if before and _digits(before) != _digits(row[column]):
                    replaced.append(f"{who(result)}: {before} becomes {row[column]}")
        scaled = f"out of {figure(maximum)}" if maximum else "unscaled, as the sheet has no maximum"
        heading = self.sheet.header[column].strip()
        self.lines.insert(0, f"{counted(len(filled), 'grade')} in {heading}, {scaled}.")
        self.tell("Replaces a grade that was in the sheet", replaced)
        self.tell(
            "Lost points for lateness",
            [f"{who(r)}: {counted(r.days_late, 'day')}" for _, r in filled if r.penalty],
        )
        return filled

    def tell(self, heading: str, items: list[str]) -> None:
        if items:
            self.lines += [f"{heading} ({len(items)}):", *(f"  {item}" for item in items)]

    def finish(self, feedback: dict[str, bytes]) -> Exported:
        archive = self.out.parent / f"{self.out.stem}-feedback.zip"
        files = {archive: zipped(feedback), self.out: self.sheet.to_bytes()}
        marker = self.store.marker
        marker.exports = sorted({*marker.exports, *map(digest, files.values())})
        for path in files:
            if path.exists() and not (
                path.is_file() and digest(path.read_bytes()) in marker.exports
            ):
                raise Unusable(
                    f"{path} exists and is not an unedited export of these results. "
                    "Move it, or choose another --out."
                )
        self.store.remember(marker)
        self.out.parent.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            write_whole(path, data)

        faults = [who(result) for result in self.results.values() if result.score is None]
        self.tell("Left out after a grader fault; fix it and grade again", faults)
        if self.store.adjustments_changed():
            self.lines.append(f"{self.store.adjustments} changed after grading: grade again first.")
        self.lines += [f"Grades to upload: {self.out}", f"Feedback to upload: {archive}"]
        return Exported(self.lines, len(faults))


def who(result: Result) -> str:
    return f"{result.name} ({result.student})" if result.name else result.student


def _digits(grade: str) -> str:
    grade = grade.replace(",", ".")
    return grade.rstrip("0").rstrip(".") if "." in grade else grade
