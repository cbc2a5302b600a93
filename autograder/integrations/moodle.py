"""Moodle: the offline grading worksheet, and the zip of feedback files."""

import re
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from autograder.course.dates import read_date
from autograder.errors import Unusable
from autograder.gradebook.record import Result
from autograder.gradebook.settle import in_zone, resettle
from autograder.gradebook.sheet import Row, Sheet, key, read_sheet
from autograder.integrations.lms import Export, Exported, Pair, who
from autograder.reports.views import feedback_page

# The first heading, in English, German, French, Spanish, Portuguese, Italian and Dutch.
IDENTIFIER = ("Identifier", "ID", "Identifiant", "Identificador", "Identificativo", "Identificatie")


def export_moodle(results_dir: Path, sheet: Path, out: Path) -> Exported:
    worksheet = read_sheet(
        sheet,
        lambda keys: any(key(heading) in keys for heading in IDENTIFIER),
        "Identifier and Grade. Use Moodle's 'Download grading worksheet', in English if need be",
    )
    export = Export(results_dir, worksheet, out)
    identifier = worksheet.column(*IDENTIFIER)
    rows = worksheet.rows = [row for row in worksheet.rows if row[identifier][-1:].isdigit()]
    if not rows:
        raise Unusable(f"{sheet} lists no students. Clear Moodle's filters and download it again.")
    grade, most, modified = _columns(worksheet)
    name = worksheet.column("Full name") or 1

    def participant(row: Row) -> str:
        return re.sub(r"^\D+", "", row[identifier])

    # Email, username and the like, for work that was not downloaded from Moodle.
    others = [[row[index] for row in rows] for index in range(grade)]
    pairs = export.match(rows, [[participant(row) for row in rows], *others], name)
    pairs = [Pair(row, _timed(worksheet, row, modified, result)) for row, result in pairs]
    export.tell(
        "No submission time in the sheet, so counted as on time",
        [who(r) for _, r in pairs if r.deadline and not (r.submitted_at or r.marked_late)],
    )
    maxima = {worksheet.number(row, most) for row, _ in pairs}
    if len(maxima) > 1 or not all(maxima):
        raise Unusable(f"{sheet}: the rows need one maximum grade above 0. Download it again.")
    filled = export.fill(pairs, grade, maxima.pop())
    exported = export.finish(
        {_feedback_name(row[name], participant(row)): feedback_page(r) for row, r in filled}
    )

    changed = {r.student: r for _, r in pairs if r != export.results[r.student]}
    for result in changed.values():
        export.store.save(result)
    if changed:
        everyone = [*(export.results | changed).values()]
        export.store.save_class(everyone, export.store.marker.unclaimed)
    return exported


def _columns(sheet: Sheet) -> tuple[int, int, int | None]:
    """Grade, maximum grade and submission time: by English heading, or else by Moodle's order."""
    grade, most = sheet.column("Grade"), sheet.column("Maximum Grade")
    if grade is not None and most is not None:
        return grade, most, sheet.column("Last modified (submission)")
    for most in reversed(range(2, len(sheet.header))):
        times = [i for i in range(most + 1, len(sheet.header)) if "(" in sheet.header[i]]
        if times and grade is None and all(re.fullmatch(r"\d[\d.,]*", r[most]) for r in sheet.rows):
            return most - 1, most, times[0] if times[1:] else None
    raise Unusable(
        f"{sheet.path} has no Grade and Maximum Grade columns. Grade the assignment in points, "
        "not on a scale, and download its grading worksheet again."
    )


def _timed(sheet: Sheet, row: Row, column: int | None, result: Result) -> Result:
    if not result.deadline or row[column] in ("", "-"):
        return result
    zone = result.deadline.timezone
    try:
        moment = read_date(row[column], ZoneInfo(zone))
    except ValueError as error:
        fix = "Download the worksheet again with Moodle in English, and do not save over it."
        raise sheet.error(row, f"the submission time {error}. {fix}") from None
    return resettle(replace(result, submitted_at=in_zone(moment, zone)))


def _feedback_name(name: str, participant: str) -> str:
    """Moodle splits at underscores, and skips names that start with a dot or a tilde."""
    name = re.sub(r"[\W_]+", " ", name).strip()[:100] or "Participant"
    return f"{name}_{participant}_assignsubmission_file_/feedback.html"
