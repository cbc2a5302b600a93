import csv
import io
import json
import re
import zipfile
from datetime import datetime

import pytest
from records import record, stored

from autograder.errors import Unusable
from autograder.flags import Flag
from autograder.integrations.canvas import AmbiguousColumn, export_canvas
from autograder.integrations.moodle import export_moodle

DUE = datetime(2027, 3, 4, 23, 59)
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5510),Current Score
    Points Possible,,,,,25.00,(read only)
"Fämily, Given",4021,4022,student01,A,,
"Family, Other",4022,71,student02,A,3.00,12.00
"""
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
    'Participant 4021,../Given_Family,a@example.org,Submitted,,50.00,Yes,"{when}",-,\n'
)
GERMAN = (
    "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert "
    "werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\r\n"
    "Teilnehmer/in4021;Given Family;a@example.org;Abgegeben;{grade};50,00;Ja;"
    "Freitag, 5. März 2027, 21:07;-;\r\n"
)


@pytest.fixture
def export(tmp_path):
    def export(text, records=None, *, encoding="utf-8", due=None, column=None, out="up.csv"):
        sheet, out = tmp_path / "sheet.csv", tmp_path / out
        sheet.write_bytes(text.encode(encoding))
        store = stored(tmp_path / "results", records or [record("4021", fit=2.5)], due)
        if text.startswith("Student"):
            return export_canvas(store.out, sheet, out, column)
        return export_moodle(store.out, sheet, out)

    return export


def column(tmp_path, heading):
    with (tmp_path / "up.csv").open(encoding="utf-8", newline="") as file:
        return [row[heading] for row in csv.DictReader(file)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_upload_holds_only_the_new_grade(export, tmp_path, encoding):
    export(GRADEBOOK, encoding=encoding)
    expected = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5510)
"Fämily, Given",4021,4022,student01,A,18.75
"""
    assert (tmp_path / "up.csv").read_bytes() == expected.encode(encoding)


def test_canvas_matches_by_one_kind_of_id(export, tmp_path):
    lines = export(GRADEBOOK, [record("Student01"), record("student02"), record("71", 0)]).lines
    assert column(tmp_path, "Lab 1 (5510)") == ["25", "25"]
    assert lines[lines.index("Graded, but with no row in the sheet (1):") + 1] == "  71"
    assert "  Family, Other (4022): 3.00 becomes 25" in lines


@pytest.mark.parametrize("typed", ['"4,021"', "4021.0", "04021"])
def test_an_id_that_a_spreadsheet_reformatted_is_put_right(export, tmp_path, typed):
    export(GRADEBOOK.replace(",4021,", f",{typed},"))
    assert column(tmp_path, "ID") == ["4021"]


def test_an_excused_student_stays_excused(export, tmp_path):
    export(GRADEBOOK.replace("3.00", "EX"), [record("4021"), record("4022")])
    assert column(tmp_path, "Lab 1 (5510)") == ["25"]


def test_the_canvas_column_is_asked_for_only_when_ambiguous(export, tmp_path):
    book = "Student,ID,Section,Quiz (1),{} (2)\nFamily,4021,A,,\n"
    with pytest.raises(AmbiguousColumn, match="--column") as error:
        export(book.format("Price a house quiz"))
    assert error.value.choices == ["Quiz (1)", "Price a house quiz (2)"]
    for title, asked in [("Lab 1: Price a House", None), ("Week 3", "week 3"), ("Quiz", "2")]:
        export(book.format(title), column=asked)
        assert column(tmp_path, f"{title} (2)") == ["7.5"]


@pytest.mark.parametrize(
    ("kind", "text_of"),
    [
        ("py", lambda data: data.decode().partition("-->")[0]),
        ("ipynb", lambda data: json.loads(data)["cells"][0]["source"]),
        ("zip", lambda data: zipfile.ZipFile(io.BytesIO(data)).read("feedback.html").decode()),
    ],
)
def test_canvas_feedback_opens_as_the_file_it_is_named_after(export, tmp_path, kind, text_of):
    name = f"familygiven_LATE_4021_88317_lab-1.{kind}"
    export(
        GRADEBOOK,
        [
            record(
                "4021", origin=[name], notes=["--> a note"], concerns=[Flag("other", "for staff")]
            )
        ],
    )
    text = text_of(zipfile.ZipFile(tmp_path / "up-feedback.zip").read(name))
    assert "a note" in text
    assert "for staff" not in text


def test_only_an_unedited_export_is_overwritten(export, tmp_path):
    export(GRADEBOOK)
    export(GRADEBOOK, [record("4021")])
    assert column(tmp_path, "Lab 1 (5510)") == ["25"]
    for name in ("up.csv", "mine-feedback.zip"):
        (tmp_path / name).write_text("mine")
    for out in ("up.csv", "mine.csv", "sheet.csv", "results/grades.csv", "results"):
        with pytest.raises(Unusable, match="choose another --out"):
            export(GRADEBOOK, out=out)
    assert (tmp_path / "up.csv").read_text() == "mine"
    assert not (tmp_path / "mine.csv").exists()


@pytest.mark.parametrize(
    "when",
    [
        "Friday, 5 March 2027, 9:07 PM",
        "Friday, March 5, 2027, 9:07 PM",
        "vendredi 5 mars 2027, 21:07",
        "viernes, 5 de marzo de 2027, 21:07",
        "sexta-feira, 5 mar. 2027, 21:07",
        "2027年 03月 5日(金曜日) 21:07",
        "2027年03月5日 星期五 下午9:07",
        "2027년 3월 5일 금요일 오후 9:07",
    ],
)
def test_moodle_takes_lateness_from_the_sheet(export, tmp_path, when):
    export(WORKSHEET.format(when=when), due=DUE)
    assert column(tmp_path, "Grade") == ["33.75"]
    archive = zipfile.ZipFile(tmp_path / "up-feedback.zip")
    page = archive.read("Given Family_4021_assignsubmission_file_/feedback.html")
    assert b"5 Mar 2027 21:07 EST, 1 day late" in page


def test_a_german_worksheet_is_written_back_in_its_own_form(export, tmp_path):
    export(GERMAN.format(grade=""), encoding="cp1252", due=DUE)
    expected = re.sub(";[^;]*\r", "\r", GERMAN.format(grade="33,75"))  # without the comments
    assert (tmp_path / "up.csv").read_bytes() == expected.encode("cp1252")


def test_an_unreadable_time_matters_only_with_a_deadline(export, tmp_path):
    with pytest.raises(Unusable, match="row 2: the submission time '3/5/2027 21:07' is ambiguous"):
        export(WORKSHEET.format(when="3/5/2027 21:07"), due=DUE)
    export(WORKSHEET.format(when="3/5/2027 21:07"))
    assert column(tmp_path, "Grade") == ["37.5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRADEBOOK.replace("402", "999"), "No row .* has a graded student's id"),
        (GRADEBOOK.replace(" (5510)", ""), "no assignment column"),
        (WORKSHEET.replace("Maximum Grade", "Scale"), "not on a scale"),
        ("name,mark\n", "no header row"),
    ],
)
def test_the_wrong_sheet_is_refused(export, tmp_path, text, message):
    with pytest.raises(Unusable, match=message):
        export(text)
    assert not list(tmp_path.glob("up*"))
