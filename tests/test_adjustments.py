import pytest
from records import policy

from autograder.errors import Unusable
from autograder.gradebook.adjustments import read_adjustments
from autograder.gradebook.attempts import Attempt, Identity
from autograder.gradebook.directory import Directory
from autograder.gradebook.policy import KeptSheet
from autograder.gradebook.record import Adjustment
from autograder.gradebook.students import Student

HEADER = "student,exercise,score,extension_days,comment\n"
CLEAN = HEADER + "007,cost,1.5,,Très bien\nstudent02,,8,2,\n"


@pytest.fixture
def read():
    def read(text, encoding="utf-8", has_roster=False):
        under = policy()
        under.adjustments = [KeptSheet("sheet.csv", text.encode(encoding))]
        students = [
            Student(each, attempts=[Attempt(who=Identity((each,), name), arrival=1)])
            for each, name in {"007": "Given Family", "student02": "", "01": "", "001": ""}.items()
        ]
        return read_adjustments(under, Directory(students, has_roster)).by_student

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace(",", ";").replace("1.5", "1,5").replace("\n", "\r\n"), "utf-8-sig"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", ", ").replace("1.5", '"1,5"'), "utf-8"),
        (CLEAN.replace("1.5", "1.5E+00"), "utf-8"),
        ("Student\n\n" + CLEAN.replace("\n", "\n,,,,\n"), "utf-8"),
        (
            CLEAN.replace("007", "7").replace("cost", "Cost()").replace("student", "Student"),
            "utf-8",
        ),
        (CLEAN.replace("extension_days", " Extension Days").replace("2,\n", "2\n"), "utf-8"),
        (CLEAN + CLEAN, "utf-8"),
        (f"```csv\n{CLEAN}```\n", "utf-8"),
        (CLEAN.replace("comment\n", "comment,reason\n"), "utf-8"),
        ("".join(f"name,{line}\n" for line in CLEAN.splitlines()), "utf-8"),
    ],
)
def test_every_way_of_saving_reads_the_same(read, text, encoding):
    assert read(text, encoding) == {
        "007": Adjustment({"cost": 1.5}, comments=["cost: Très bien"]),
        "student02": Adjustment(total=8, extension_days=2),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLEAN + "studnet02,,1",
            "row 4: no student has the id 'studnet02'.*Did you mean student02",
        ),
        (CLEAN + '"Family, Given",,1', r"row 4: .* Did you mean 007 \(Given Family\)"),
        ("student,lesson,score\n007,lba,1", "there is no lesson 'lba'"),
        ("student,attempt\n007,2", "attempt must be from 0 to 1"),
        ("student,settled\n007,blockd", "no kind of flag 'blockd'. Did you mean blocked"),
        ("student,mistake,score\n007,no_half,1", "beside a mistake"),
        (CLEAN + "\n007,cots,1", "row 5: there is no exercise 'cots'. Did you mean cost"),
        (CLEAN + "007,fit,5.5", "row 4: the score of fit must be from 0 to 5.*bonus"),
        (CLEAN + "007,,-1", "row 4: the final score must be from 0 to 10"),
        (CLEAN + "007,,,1e9", "row 4: extension_days must be"),
        (CLEAN + "007,cost,2", "row 4: sheet.csv, row 2 sets the score of cost"),
        (CLEAN + "student02,,,0", "row 4: sheet.csv, row 3 sets extension_days"),
        (CLEAN + "007,fit,nan", "row 4: 'nan' under 'score' is not a number"),
        (CLEAN + '007,fit,"1,000"', "row 4: .* ambiguous"),
        (CLEAN + "007,fit,1,5,,", "row 4: it has more cells"),
        (CLEAN + "007,fit,1,,good, mostly", "row 4: it has more cells"),
        (HEADER + '007,fit,1,,"good\nstudent02,,8,2,\n', "quote"),
        (CLEAN + ",fit,1", "row 4: the student is blank"),
        (CLEAN + "1,,1", "row 4: '1' could be 01 or 001"),
        ("student,extention\n007,", "'extention' would be ignored. Rename it to extension_days"),
        ("student,points\n007,3", "'points' would be ignored. Rename it to score"),
        ("student,score,Score\n007,3,4", "two 'score' columns"),
        ("PK\3\4", "not a CSV"),
        ("", "no header row"),
    ],
)
def test_a_bad_sheet_names_the_row_and_the_cause(read, text, message):
    with pytest.raises(Unusable, match=message):
        read(text)


def test_someone_who_handed_in_nothing_must_be_on_the_roster_if_there_is_one(read):
    assert read(HEADER + "student03,,,2") == {"student03": Adjustment(extension_days=2)}
    with pytest.raises(Unusable, match="add it to the roster"):
        read(HEADER + "student03,,,2", has_roster=True)
