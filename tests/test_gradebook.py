"""A term's work through the real commands: attempts, rosters, teams, sheets and uploads."""

import csv
import shutil
import subprocess
import zipfile
from datetime import datetime

import pytest
from helpers import AUTOGRADER, ROOT, autograder, contents, edit, grade, grades, results, write
from lms_models import Canvas, Moodle

LESSON, COLUMN, QUIZ = "tallies", "Count the stock (55)", "Quiz (56)"
REFERENCE = (ROOT / "tests/format1/course/solutions/tallies.py").read_text()
WRONG = {10: "", 8: "def spread(x): return -1", 5: "def tally(x): return -1"}
MISTAKEN = (ROOT / "tests/format1/download/synthetic_11_901_tallies.py").read_text()
NAMES = {n: f"Given{'abcdefgh'[n]} Family" for n in range(1, 8)}
SORTABLE = {4020 + n: ", ".join(reversed(name.split())) for n, name in NAMES.items()}


def code(score, remark=""):
    return f"{REFERENCE}\n{WRONG[score]}\n# {remark}\n"


class Desk:
    """An instructor's folder, with a small course."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.course = shutil.copytree(ROOT / "tests/format1/course", folder / "course")

    def write(self, **sheets):
        write(self.folder, {f"{name}.csv": text for name, text in sheets.items()})

    def run(self, *words, **options):
        return autograder(*words, cwd=self.folder, **options).output

    def regrade(self, *words, **options):
        return self.run("grade", LESSON, "--out", "out", "--course", "course", *words, **options)

    def grade(self, name, files, *words):
        path = write(self.folder / name, files)
        return grade(self.course, path, self.out, *words, lesson=LESSON, cwd=self.folder)

    def scores(self):
        return {student: result["score"] for student, result in results(self.out).items()}

    def export(self, lms, *words, sheet=None, **options):
        self.write(sheet=sheet or lms.export())
        before, system = contents(self.out), type(lms).__name__.lower()
        words = ["--sheet", "sheet.csv", "--out", "up.csv", *words]
        said = self.run("export", system, "out", *words, **options)
        assert contents(self.out) == before
        return said

    def read(self, name):
        return (self.folder / name).read_bytes()


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def handed_in(lms, scores):
    return lms.download({who: {"hw.py": code(score, who)} for who, score in scores.items()})


@pytest.mark.parametrize("split_names", [False, True])
def test_canvas_changes_only_the_intended_cells(desk, split_names):
    canvas = Canvas(SORTABLE, {QUIZ: 5, COLUMN: 20})
    canvas.grades = {(4021, QUIZ): "1", (4023, COLUMN): "10", (4024, COLUMN): "EX"}
    desk.grade("download", handed_in(canvas, {4021: 10, 4022: 8, 4023: 5, 4024: 10}))
    said = desk.export(canvas, sheet=canvas.export(split_names))
    assert said.index("up.csv") < said.index("Re-Upload Submissions")

    since = {(4021, QUIZ): "4", (4022, QUIZ): "3", (4023, COLUMN): "12", (4025, COLUMN): "7"}
    expected = canvas.grades | since | {(4021, COLUMN): "20", (4022, COLUMN): "16"}
    canvas.grades |= since
    canvas.import_sheet(desk.read("up.csv"))
    assert canvas.grades == expected
    canvas.reupload(desk.read("up-feedback.zip"))
    assert list(canvas.comments) == [4021, 4022, 4023]


@pytest.mark.parametrize("override", [False, True])
def test_moodle_changes_only_the_intended_cells(desk, override):
    moodle = Moodle(NAMES)
    moodle.set_grade(3, 50, "Old")
    moodle.set_grade(5, 20)
    moodle.locked.add(4)
    desk.grade("download", handed_in(moodle, {1: 10, 2: 8, 3: 5, 4: 10}))
    said = desk.export(moodle)
    assert f"Locked in Moodle, so left out; unlock them and export again (1):\n  {NAMES[4]}" in said
    assert said.startswith("2 grades") and said.index("up.csv") < said.index("up-feedback.zip")

    for who, new in {3: 55, 5: 25, 6: 70}.items():
        moodle.set_grade(who, new, "Since")
    moodle.comments[1] = "Since"
    moodle.import_sheet(desk.read("up.csv"), override)
    assert moodle.grades == {1: 100, 2: 80, 3: 55, 5: 25, 6: 70}
    assert moodle.comments == dict.fromkeys([1, 3, 5, 6], "Since")
    moodle.import_feedback(desk.read("up-feedback.zip"))
    assert list(moodle.feedback) == [1, 2, 3]


@pytest.mark.parametrize("with_roster", [False, True])
def test_each_member_of_a_moodle_team_gets_its_mark_and_feedback(desk, with_roster):
    moodle = Moodle(NAMES, teams={"Team A": (7, [1, 2]), "Team_B": (1, [7, 3])})
    download = handed_in(moodle, {"Team A": 10, "Team_B": 5, "Default group": 8})
    desk.write(roster=moodle.export())
    desk.grade("download", download, *["--roster", "roster.csv"] * with_roster)
    expected = {1: 100, 2: 100, 3: 50, 7: 50, 4: 80, 5: 80, 6: 80}
    if with_roster:
        assert desk.scores() == {str(who): grade / 10 for who, grade in expected.items()}
    desk.export(moodle)
    moodle.import_sheet(desk.read("up.csv"))
    assert moodle.grades == expected

    older = Moodle(NAMES)  # which knows feedback only by the student's number
    older.import_feedback(desk.read("up-feedback.zip"))
    moodle.import_feedback(desk.read("up-team-feedback.zip"))
    for site in (older, moodle):
        for who, team in {1: b"# Team A", 2: b"# Team A", 3: b"# Team_B", 7: b"# Team_B"}.items():
            assert team in site.feedback[who]["feedback.html"]


def test_an_id_whose_names_disagree_is_not_matched(desk):
    download = handed_in(Moodle(NAMES), {1: 8}) | {"Team A_7_assignsubmission_file/a.py": code(10)}
    desk.grade("download", download)
    said = desk.export(moodle := Moodle(NAMES))
    assert f"It is named Team A, but its id is that of {NAMES[7]}" in said
    moodle.import_sheet(desk.read("up.csv"))
    assert moodle.grades == {1: 80}
    assert "No zeros" in desk.export(moodle, "--zero-missing", status=2)
    desk.regrade("--roster", "sheet.csv")
    marked = results(desk.out)
    assert not marked["7"]["handed_in"] and marked["7~"]["concerns"][0]["kind"] == "identity"


def test_a_canvas_group_whose_name_ends_in_a_number(desk):
    groups = {"team_1": [4021, 4022], "team_2": [4023, 4024]}
    canvas = Canvas(SORTABLE, {COLUMN: 10}, groups)
    marked = desk.grade("download", handed_in(canvas, {4021: 8, 4023: 5}))
    assert "could mean the id 1 or 4021" in marked["1"]["flags"][0]
    desk.export(canvas)
    assert b",4021,S4021,login4021,Section 1,8" in desk.read("up.csv")

    rows = [f'"{SORTABLE[who]}",{who},x,{name}' for name in groups for who in groups[name]]
    desk.write(roster="\n".join(["name,canvas_user_id,sections,group_name", *rows]))
    desk.regrade("--roster", "roster.csv")
    assert desk.scores() == {"4021": 8, "4022": 8, "4023": 5, "4024": 5}
    assert not any(result["flags"] for result in results(desk.out).values())
    desk.export(canvas)
    canvas.import_sheet(desk.read("up.csv"))
    canvas.reupload(desk.read("up-feedback.zip"))
    assert [canvas.grades[who, COLUMN] for who in range(4021, 4025)] == ["8", "8", "5", "5"]
    assert sorted(canvas.comments) == [4021, 4022, 4023, 4024]


def test_anonymous_grading_gets_the_feedback_and_the_truth(desk):
    names = ["anon_aB3x_88317_hw.py", "LATE_anon_Zq9_88318_hw.py"]
    desk.grade("download", dict.fromkeys(names, code(10)))
    assert "holds no anonymous ids" in desk.export(Canvas(SORTABLE, {COLUMN: 10}))
    assert set(zipfile.ZipFile(desk.folder / "up-feedback.zip").namelist()) == set(names)
    assert not (desk.folder / "up.csv").exists()


def test_feedback_returns_under_the_graded_file_and_typed_code_is_graded(desk):
    canvas = Canvas(SORTABLE, {COLUMN: 10})
    lines = [line.replace("<", "&lt;").replace("  ", "&nbsp; ") for line in code(8).split("\n")]
    typed = "<html><head><title>A</title></head><body><h1>Lab: A</h1><div>{}</div></body></html>"
    files = {
        4021: {"report.pdf": "%PDF", "hw.py": code(10)},
        4022: {"text.html": typed.format("\n".join(f"<p>{line}</p>" for line in lines))},
        4023: {"text.html": typed.format(f"<p>{'<br>'.join(lines)}</p>")},
    }
    desk.grade("download", canvas.download(files))
    assert desk.scores() == {"4021": 10, "4022": 8, "4023": 8}
    desk.export(canvas)
    canvas.reupload(desk.read("up-feedback.zip"))
    assert [name for name, _ in canvas.comments[4021]] == ["hw.py"]


def test_mailed_work_stands_with_its_lateness_until_staff_choose_another(desk):
    download = {f"family_LATE_{n}_{n + 900}_hw.py": code(5, n) for n in (1, 2, 3)}
    desk.grade("download", download)
    desk.grade("mail", {"1.py": code(10), "2.py": code(8)})
    marked = desk.grade("download", {})
    assert desk.scores() == {"1": 9, "2": 7.2, "3": 4.5}
    assert {(result["name"], result["days_late"]) for result in marked.values()} == {("family", 1)}
    desk.write(a="student,attempt,settled\n1,1,late\n")
    chosen = desk.grade("mail", {}, "--adjustments", "a.csv")["1"]
    assert (chosen["score"], chosen["flags"], len(chosen["attempts"])) == (4.5, [], 2)


@pytest.mark.parametrize("name", ["Lab_s{}_attempt_2027-03-0{}-10-00-00_hw.py", "x_{}_90{}_hw.py"])
def test_an_older_download_never_replaces_a_newer(desk, name):
    for day, score in ((3, 10), (2, 5)):
        desk.grade(f"day{day}", {name.format(n, day): code(score, n) for n in (1, 2)})
    assert set(desk.scores().values()) == {10}
    assert "A later attempt counts" in (desk.out / "report.html").read_text()


@pytest.mark.parametrize(
    ("folders", "name"), [("aaa", "{}.py"), ("abc", "Given_{}_assignsubmission_file/hw.py")]
)
def test_work_that_is_changed_and_changed_back_counts(desk, folders, name):
    for folder, score in zip(folders, (5, 10, 5), strict=True):
        desk.grade(folder, {name.format(1): code(score), name.format(2): code(8)})
        assert desk.scores() == {"1": score, "2": 8}


def test_a_damaged_record_is_rebuilt_or_reported(desk):
    desk.grade("first", {f"s{n}.py": code(8, n) for n in range(1, 6)})
    damaged = ["students/s1/result.json", "attempts/s2/1.json", "attempts/s3/1.marks.json"]
    for name in [*damaged, "students/s4/result.json", "attempts/s4/1.json"]:
        (desk.out / name).write_bytes((desk.out / name).read_bytes()[:90])
    shutil.rmtree(desk.out / "students/s5")
    marked = desk.grade("second", {"s6.py": code(10), "s7.py": code(5)})
    assert [desk.scores()[f"s{n}"] for n in range(1, 6)] == [8, 8, 8, None, 8]
    assert marked["s4"]["flags"] == ["The record attempts/s4/1.json cannot be read."]

    write(desk.out, {".autograder.json": "{"})
    assert "Delete it" in desk.regrade(status=2)
    (desk.out / ".autograder.json").unlink()
    assert desk.grade("first", {})["s4"]["score"] == 8


def test_two_runs_at_once_both_count(desk):
    runs = []
    for name in "ab":
        path = write(desk.folder / name, {f"{name}{n}.py": code(8, n) for n in range(20)})
        words = ["grade", LESSON, path, "--out", desk.out, "--course", desk.course]
        runs.append(subprocess.Popen([*AUTOGRADER, *words], stdout=subprocess.DEVNULL))
    assert [run.wait(300) for run in runs] == [0, 0]
    assert len(grades(desk.out)) == 40


def test_sheets_merge_and_a_conflict_names_both_rows(desk):
    autograder("new", "squares", cwd=desk.course)
    desk.write(
        a="student,lesson,score,bonus\ns1,tallies,7,\ns2,squares,1,\ns3,,12,yes\n",
        b="Student;Exercise;Score;Bonus\ns2;spread;0,5;\ns4;;;1,5\n",
        c="student,score\n\ns1,6\n",
    )
    both = ["--adjustments", "a.csv", "--adjustments", "b.csv"]
    desk.grade("class", {f"s{n}.py": code(10) for n in range(1, 5)}, *both)
    expected = {"s1": 7, "s2": 8.5, "s3": 12, "s4": 11.5}
    assert desk.scores() == expected
    said = desk.regrade(*both, "--adjustments", "c.csv", status=2)
    assert "c.csv, row 3" in said and "a.csv, row 2" in said
    (desk.folder / "b.csv").unlink()
    assert "b.csv is gone" in desk.regrade() and desk.scores() == expected
    assert "b.csv no longer applies" in desk.regrade("--adjustments", "a.csv")


def test_one_row_marks_everyone_who_made_a_mistake(desk):
    files = {"s1.py": MISTAKEN, "s2.py": MISTAKEN, "s3.py": MISTAKEN + "\n", "s4.py": code(8)}
    mistake = desk.grade("class", files)["s1"]["exercises"]["with_value"]["mistake"]
    desk.write(a=f"student,mistake,exercise,score\n,{mistake},,2\ns2,,with_value,1\n,absent,,1\n")
    assert "a mistake that nobody made, absent" in desk.regrade("--adjustments", "a.csv")
    assert desk.scores() == {"s1": 9, "s2": 8, "s3": 9, "s4": 8}


def test_those_who_handed_in_nothing_appear_and_get_a_zero_only_if_asked(desk):
    canvas = Canvas(SORTABLE, {COLUMN: 10})
    canvas.grades[4025, COLUMN] = "3"
    edit(desk.course / "course.toml", "2027-03-04", "2127-03-04")
    desk.write(roster=canvas.export(), a="student,score,extension_days\n4022,6,\nlogin4023,,2\n")
    words = ["--roster", "roster.csv", "--adjustments", "a.csv"]
    desk.grade("download", handed_in(canvas, {4021: 8}), *words)
    desk.write(roster=canvas.export() + "Joined Later,4028\n")
    desk.regrade()
    assert [row["score"] for row in grades(desk.out).values()] == ["8", "6", *[""] * 6]
    assert SORTABLE[4027] in (desk.out / "report.html").read_text()
    for words, zeros in (([], []), (["--zero-missing"], [4024, 4026, 4027])):
        desk.export(canvas, *words)
        canvas.import_sheet(desk.read("up.csv"))
        live = {who: grade for (who, _), grade in canvas.grades.items()}
        assert live == {4021: "8", 4022: "6", 4025: "3"} | dict.fromkeys(zeros, "0")


def test_a_mark_by_hand_settles_work_that_could_not_be_graded(desk):
    files = {"s1.pdf": "%PDF", "s2.py": code(8), "Grader fault example.ipynb": "{"}
    assert desk.grade("class", files)["s1"]["concerns"][0]["kind"] == "unreadable"
    desk.write(a="student,score\ns1,7\n")
    assert desk.grade("class", {}, "--adjustments", "a.csv")["s1"]["flags"] == []
    page = (desk.out / "students/s1/feedback.html").read_text()
    assert "could not be graded" not in page and "Staff set the final score to 7" in page
    assert "7*" in (desk.out / "report.html").read_text()


def test_an_attachments_name_is_no_grader_fault(desk):
    files = {"s1/tallies.py": code(10), "s1/Grader fault example.ipynb": "{", "s2.py": code(8)}
    assert [flag["kind"] for flag in desk.grade("class", files)["s1"]["concerns"]] == ["files"]


def test_identical_work_and_copies_of_the_reference_are_listed(desk):
    stub = (desk.course / "assignments/tallies.py").read_text()
    files = {"s1.py": MISTAKEN, "s2.py": MISTAKEN, "s3.py": code(10), "s4.py": code(8)}
    desk.grade("class", files | {"s5.py": stub, "s6.py": stub})
    listed = (desk.out / "report.html").read_text().partition("Identical work")[2]
    listed = listed.partition("</section>")[0]
    assert [n for n in range(1, 7) if f"students/s{n}/" in listed] == [1, 2, 3]


@pytest.mark.parametrize("with_roster", [False, True])
def test_the_terms_gradebook_follows_people_though_moodle_renumbers_them(desk, with_roster):
    autograder("new", "squares", cwd=desk.course)
    squares = (desk.course / "solutions/squares.py").read_text()
    first, second = (
        Moodle({1: NAMES[1], 2: NAMES[2]}),
        Moodle({1: NAMES[2].replace(" ", " J. "), 2: NAMES[3]}),
    )
    desk.write(
        first=first.export(),
        second=second.export().replace("p2@", "p3@").replace("p1@", "p2@"),
    )
    desk.grade("one", handed_in(first, {1: 10, 2: 5}), *["--roster", "first.csv"] * with_roster)
    download = write(desk.folder / "two", second.download({n: {"a.py": squares} for n in (1, 2)}))
    words = ["--roster", desk.folder / "second.csv"] * with_roster
    grade(desk.course, download, desk.folder / "later", *words, lesson="squares")
    for _ in range(2):
        desk.run("gradebook", "later", "out", "--out", "term.csv")
    header, *rows = csv.reader(desk.read("term.csv").decode().splitlines())
    assert header == ["student", "name", "tallies", "squares", "total"]
    expected = {NAMES[1]: ["10", "", "10"], NAMES[2]: ["5", "2", "7"], NAMES[3]: ["", "2", "2"]}
    assert {row[1].replace(" J.", ""): row[2:] for row in rows} == expected
    assert len({row[0] for row in rows}) == 3
    desk.write(term="mine")
    assert "not an unedited" in desk.run("gradebook", "out", "--out", "term.csv", status=2)


def test_work_that_is_newer_than_the_worksheet_is_flagged_until_a_new_one_comes(desk):
    moodle = Moodle({1: NAMES[1], 2: NAMES[2]})
    first = handed_in(moodle, {1: 5, 2: 10})
    desk.write(old=moodle.export())
    desk.grade("first", first, "--roster", "old.csv")
    moodle.submitted[1] = datetime(2027, 3, 6, 12)
    for words in ([], ["--roster", "old.csv"]):
        marked = desk.grade("second", handed_in(moodle, {1: 10, 2: 10}), *words)
        assert ["newer than the worksheet" in str(marked[n]["flags"]) for n in "12"] == [
            True,
            False,
        ]
    desk.write(new=moodle.export())
    desk.regrade("--roster", "new.csv")
    late = results(desk.out)["1"]
    assert late["days_late"] == 2 and "worksheet" not in str(late["flags"])


def test_the_terms_gradebook_names_those_whose_ids_differ_between_lessons(desk):
    autograder("new", "squares", cwd=desk.course)
    desk.write(a=f"student,name\na1,{NAMES[1]}\n", b=f"student,name\nb1,{NAMES[1]}\n")
    desk.grade("one", {"a1.py": code(10)}, "--roster", "a.csv", "--class")
    work = write(desk.folder, {"b1.py": (desk.course / "solutions/squares.py").read_text()})
    words = ["--roster", work / "b.csv"]
    grade(desk.course, work / "b1.py", work / "later", *words, lesson="squares")
    said = desk.run("gradebook", "out", "later", "--out", "term.csv")
    assert f"ids differ between lessons: {NAMES[1]}." in said


def test_a_plain_roster_finds_moodles_students_by_name(desk):
    moodle = Moodle({1: NAMES[1], 2: "Given O'Family", 3: NAMES[3], 4: NAMES[4], 5: NAMES[5]})
    rows = [
        f"{n + 1},{name}" for n, name in moodle.students.items()
    ]  # its numbers are not Moodle's
    desk.write(roster="\n".join(["student,name", *rows]), a="student,score\n4,9\n")
    download = handed_in(moodle, {1: 10, 2: 5})
    desk.grade("download", download, "--roster", "roster.csv", "--adjustments", "a.csv")
    assert desk.scores() == {"2": 10, "3": 5, "4": 9, "5": None, "6": None}
    handed_in(moodle, {4: 10})  # after the download
    desk.export(moodle, "--zero-missing")
    moodle.import_sheet(desk.read("up.csv"))
    assert moodle.grades == {1: 100, 2: 50, 3: 90, 5: 0}

    desk.write(roster="student,name,team\n9,Other Family,A\n")  # the next assignment's, say
    assert "give it as --roster again" in desk.regrade() and desk.scores()["2"] == 10
    desk.grade("mail", {"given_e.py": code(10), "6.py": code(5)})
    assert "given_e has no row" in desk.export(moodle, "--zero-missing", status=2)


def test_what_staff_say_of_one_member_reaches_no_other(desk):
    canvas = Canvas(SORTABLE, {COLUMN: 10}, {"A": [4021, 4022], "B": [4023], "C": [4024]})
    desk.grade("download", handed_in(canvas, {4021: 8, 4023: 5}))
    assert "No zeros" in desk.export(canvas, "--zero-missing", status=2)
    desk.write(
        roster="student,team\n4021,A\n4022,A\n4023,B\n4024,C\n",
        a="student,score,extension_days,comment\n4022,1,,Private\nC,,2,\n",
    )
    desk.regrade("--roster", "roster.csv", "--adjustments", "a.csv")
    assert "1. Edit the assignment" in desk.export(canvas)
    canvas.reupload(desk.read("up-feedback.zip"))
    assert list(canvas.comments) == [4023]
