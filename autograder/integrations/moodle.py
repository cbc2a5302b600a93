"""Moodle: the offline grading worksheet, and the zip of feedback files."""

import re
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from autograder.course.folders import zipped
from autograder.errors import Unusable
from autograder.gradebook.roster import is_moodle, moodle_columns, moodle_roster
from autograder.gradebook.sheet import key, read_sheet
from autograder.intake import lms
from autograder.integrations.lms import Export, Exported, Pair, named, shared
from autograder.reports.views import feedback_page, who
from autograder.text import as_typed

_NO = "no nein non não nee nie ne nej nei ei hay\u0131r нет ні いいえ 否 아니오 아니요"


def export_moodle(
    results_dir: Path, sheet: Path, out: Path, zero_missing: bool = False
) -> Exported:
    wanted = (
        "Identifier and Grade. Use Moodle's 'Download grading worksheet', in English if need be"
    )
    worksheet = read_sheet(sheet, sheet.read_bytes(), is_moodle, wanted)
    roster, columns = moodle_roster(worksheet), moodle_columns(worksheet)
    assert columns
    export = Export(results_dir, roster, out)
    pairs = _with_times(export, export.match())
    maxima = {worksheet.number(person.row, columns.maximum) for person, _ in pairs}
    if len(maxima) > 1 or not all(maxima):
        raise Unusable(f"{sheet}: the rows need one maximum grade above 0. Download it again.")

    locked = [p for p in roster.people if key(p.row[columns.changeable]) in _NO.split()]
    left_out = [named(person) for person, _ in pairs if person in locked]
    export.tell("Locked in Moodle, so left out; unlock them and export again", left_out)
    pairs = [pair for pair in pairs if pair.person not in locked]
    scored = export.fill(pairs, columns.grade, maxima.pop(), cap=True)
    export.fill_absent(columns.grade, zero_missing, locked)

    kept = [column for column in range(len(worksheet.header)) if column not in columns.comments]
    archives = _feedback_zips(export, scored)
    steps = [
        f"Choose Upload grading worksheet, and give it {out}.",
        f"Then choose Upload multiple feedback files in a zip, and give it {[*archives][-1]}.",
        "For any correction, download a fresh worksheet: Moodle skips rows changed since this one.",
    ]
    if len(archives) > 1:
        steps[1] += (
            " Read the list that Moodle shows before you confirm. If it does not give each file to "
            f"its own team, your Moodle is older: cancel, and give it {export.archive}."
        )
    return export.finish(archives | {out: export.upload(kept)}, steps)


def _feedback_zips(export: Export, scored: list[Pair]) -> dict[Path, bytes]:
    """Newer Moodles deliver a team's feedback by the team's number, older ones by its members'."""
    by_student, members = {}, defaultdict(list)
    for person, result in scored:
        page = feedback_page(export.book.with_code(result))
        by_student[_feedback_name(person.name, person.ids[0])] = page
        upload = lms.parse("Moodle", "".join(result.origin[:1]))
        if upload and key(upload.name) in map(key, person.teams):
            members[upload.name, upload.student].append(result)
    by_team, apart = {}, []
    for (team, number), results in members.items():
        if shared(results) and number.isdecimal():
            page = feedback_page(export.book.with_code(replace(results[0], name=team)))
            by_team[_feedback_name(team, number)] = page
        else:
            apart.append(team)
    export.tell("Not in the teams' zip, so give each member their own feedback.html", apart)
    teams = export.out.parent / f"{export.out.stem}-team-feedback.zip"
    return {export.archive: zipped(by_student)} | ({teams: zipped(by_team)} if members else {})


def _with_times(export: Export, pairs: list[Pair]) -> list[Pair]:
    book, timed = export.book, []
    for person, result in pairs:
        if time := book.time_in(export.sheet, person):
            result = book.stored_result(book.students[result.student], time)
        timed.append(Pair(person, result))
    results = [result for _, result in timed if result.handed_in and result.deadline]
    export.tell(
        "No submission time in the sheet, so counted as on time",
        [who(result) for result in results if not (result.submitted_at or result.marked_late)],
    )
    if any(new.result.score != old.result.score for new, old in zip(timed, pairs, strict=True)):
        export.lines.append(
            "The upload takes lateness from this worksheet. For the report and the term's "
            f"gradebook to agree, run: autograder grade {book.policy.lesson} "
            + as_typed("--out", book.store.out, "--roster", export.sheet.path)
        )
    return timed


def _feedback_name(name: str, number: str) -> str:
    """Moodle splits at underscores, and skips names that start with a dot or a tilde."""
    name = re.sub(r"[\W_]+", " ", name).strip()[:100] or "Participant"
    return f"{name}_{number}_assignsubmission_file_/feedback.html"
