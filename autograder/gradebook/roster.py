"""The people in a sheet: a plain roster, Canvas's gradebook or groups, or Moodle's worksheet."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Unusable
from autograder.gradebook.sheet import IdIndex, Row, Sheet, key, plain_id, read_sheet

MAX_ID = 120
CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
# The first heading, in English, German, French, Spanish, Portuguese, Italian and Dutch.
MOODLE_ID = ("Identifier", "ID", "Identifiant", "Identificador", "Identificativo", "Identificatie")
_NO_VALUE = re.compile(r"#[A-Z/0]+[!?]|#?[Nn]/[Aa]|NaN")  # as spreadsheets and pandas write it
_PLAIN_IDS = (
    *("student", "student id", "canvas_user_id", "id", "username", "OrgDefinedId"),
    *("user_id", "login_id", "email", "email address"),
)


@dataclass(eq=False)
class Person:
    row: Row
    ids: list[str]  # one for each of the sheet's kinds of id; some may be blank
    name: str
    teams: list[str]
    alias: str = ""  # what Moodle calls everyone under blind marking
    submitted: str = ""  # the time in Moodle's worksheet


@dataclass
class Roster:
    sheet: Sheet
    lms: str
    people: list[Person]

    @property
    def is_for_one_assignment(self) -> bool:
        return self.lms == "Moodle" or any(any(person.teams) for person in self.people)


class MoodleColumns(NamedTuple):
    grade: int
    maximum: int
    changeable: int | None
    submitted: int | None
    comments: list[int]  # the feedback that staff have typed


def is_canvas(keys: list[str]) -> bool:
    return "id" in keys and ("student" in keys or {"lastname", "firstname"} <= {*keys})


def is_moodle(keys: list[str]) -> bool:
    return any(key(heading) in keys for heading in MOODLE_ID)


def read_roster(path: Path, data: bytes) -> Roster:
    def is_header(keys: list[str]) -> bool:
        return is_moodle(keys) or any(key(heading) in keys for heading in _PLAIN_IDS)

    sheet = read_sheet(path, data, is_header, "a student column, nor is it an LMS's own sheet")
    keys = sheet.keys
    if is_canvas(keys) and "section" in keys:
        roster = canvas_roster(sheet)
    elif is_moodle(keys) and "student" not in keys and moodle_columns(sheet):
        roster = moodle_roster(sheet)
    else:
        roster = _plain_roster(sheet)
    if not roster.people:
        raise Unusable(f"{path} lists no students.")
    return roster


def _plain_roster(sheet: Sheet) -> Roster:
    ids = [column for column in map(sheet.column, _PLAIN_IDS) if column is not None]
    ids = ids or [sheet.column(*MOODLE_ID) or 0]
    name = sheet.column("name", "full name", "student name")
    if sheet.column("student") == ids[0] and ids[1:] and any(" " in r[ids[0]] for r in sheet.rows):
        name, *ids = ids  # it holds names, as in Canvas
    team = sheet.column("team", "group", "group_name")
    people = []
    for row in sheet.rows:
        cells = [plain_id(row[column].removeprefix("#")) for column in ids]
        if not key("".join(cells)) or _NO_VALUE.fullmatch(row[ids[0]]):
            raise sheet.error(row, "the student's id is missing. Fill it in or delete the row.")
        people.append(Person(row, cells, _name(sheet, row, name), [row[team]]))
    return _checked(Roster(sheet, "", people))


def _name(sheet: Sheet, row: Row, column: int | None) -> str:
    parts = row[sheet.column("FirstName")], row[sheet.column("LastName", "Surname")]
    return row[column] or " ".join(filter(None, parts))


def canvas_roster(sheet: Sheet) -> Roster:
    ids, name = [sheet.column(heading) for heading in CANVAS_IDS], sheet.column("Student")
    team = sheet.column("team", "group")
    people = [
        Person(row, [plain_id(row[column]) for column in ids], _name(sheet, row, name), [row[team]])
        for row in sheet.rows
        if any(row[column] for column in ids)
    ]
    return _checked(Roster(sheet, "Canvas", people))


def moodle_roster(sheet: Sheet) -> Roster:
    identifier = sheet.column(*MOODLE_ID)
    if not any(row[identifier][-1:].isdigit() for row in sheet.rows):
        raise Unusable(f"{sheet.path} lists no students. Clear Moodle's filters, and download it.")
    if not (columns := moodle_columns(sheet)):
        raise Unusable(
            f"{sheet.path} has no Grade and Maximum Grade columns. Grade the assignment in points, "
            "not on a scale, and download its grading worksheet again."
        )
    name = sheet.column("Full name")
    if sheet.column("Grade") is None and columns.grade > 1:  # it is not in English
        name = 1
    # Headings are translated, so any of these may be an email address, a username or the team.
    known = [identifier, name, *columns[:-1], *columns.comments]
    others = [column for column in range(len(sheet.header)) if column not in known]
    rows = [row for row in sheet.rows if row[identifier][-1:].isdigit()]
    personal = [column for column in others if _tells_apart(sheet, rows, column)]
    people = []
    for row in rows:
        alias, number = re.split(r"(?<!\d)(?=\d+\Z)", row[identifier])
        ids, teams = [number, *(row[c] for c in personal)], [row[c] for c in others]
        people.append(Person(row, ids, row[name], teams, alias, row[columns.submitted]))
    return _checked(Roster(sheet, "Moodle", people))


def _tells_apart(sheet: Sheet, rows: list[Row], column: int) -> bool:
    cells = [row[column] for row in rows if row[column]]
    is_plain = all(key(cell) and " " not in cell for cell in cells)
    is_distinct = len(set(cells)) == len(cells)
    return is_plain and is_distinct and key(sheet.header[column]) not in ("status", "group")


def moodle_columns(sheet: Sheet) -> MoodleColumns | None:
    """By English heading, or else by Moodle's order."""
    grade, most = sheet.column("Grade"), sheet.column("Maximum Grade")
    if grade is not None and most is not None:
        changeable = sheet.column("Grade can be changed")
        submitted = sheet.column("Last modified (submission)")
        comments = [n for n, heading in enumerate(sheet.keys) if heading.startswith("feedback")]
        return MoodleColumns(grade, most, changeable, submitted, comments)
    return _columns_by_order(sheet) if grade is None else None


def _columns_by_order(sheet: Sheet) -> MoodleColumns | None:
    """The maximum is the last column of numbers before a time, whose heading has a bracket."""
    bracketed = [n for n, heading in enumerate(sheet.header) if re.search("[(\uff08]", heading)]
    for most in reversed(range(2, len(sheet.header))):
        times = [column for column in bracketed if column > most]
        if times and all(re.fullmatch(r"\d[\d.,]*", row[most]) for row in sheet.rows):
            changeable = times[0] - 1 if times[0] - 1 > most else None
            submitted, graded = times[:2] if len(times) > 1 else (None, times[0])
            comments = list(range(graded + 1, len(sheet.header)))
            return MoodleColumns(most - 1, most, changeable, submitted, comments)
    return None


def _checked(roster: Roster) -> Roster:
    """Without the rows that repeat another. Two people cannot share an id."""
    firsts: dict[str, Person] = {}
    for person in roster.people:
        own = next(filter(None, person.ids))
        if len(own.encode()) > MAX_ID:
            raise roster.sheet.error(person.row, f"an id is longer than {MAX_ID} bytes.")
        if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", own):
            problem = f"a spreadsheet has rounded an id to {own}. Save the ids as text."
            raise roster.sheet.error(person.row, problem)
        first = firsts.setdefault(IdIndex.loose(own) if roster.lms else own, person)
        if (first.name, first.teams) != (person.name, person.teams):
            problem = f"row {first.row.number} has the id {own} too. Keep one of them."
            raise roster.sheet.error(person.row, problem)
    return Roster(roster.sheet, roster.lms, list(firsts.values()))
