"""Whose work is where, and which code is graded: the cases that need no grading run."""

import io
import json
import multiprocessing
import os
import pickle
import stat
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest
from helpers import notebook, write
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.config import Limits
from autograder.errors import Unusable
from autograder.intake import lms
from autograder.intake.entries import find_entries
from autograder.intake.files import list_folder
from autograder.intake.ids import safe_ids
from autograder.intake.layouts import Entry
from autograder.intake.submission import read_submission
from autograder.intake.whose import Whose
from autograder.source.syllabus import Syllabus
from autograder.text import decode

LESSON = "lesson_two"
SYLLABUS = Syllabus(LESSON, {"lesson_one": ["mean"], LESSON: ["cost", "step"]})
STEP = "def step(x):\n    return x + 1\n"
COST = "def cost(x):\n    return x\n"
DONE = f"{COST}\n\n{STEP}"
BODY = """(x: tuple[int, ...] = ()) -> int:
    '''Return: x.'''
    # TODO
    raise NotImplementedError
"""
STUB = f"def cost{BODY}\ndef step{BODY}\nif __name__ == '__main__':\n    import stories.a\n"
LIMITS = Limits()
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def zip_link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def encrypted(files):
    """A zip marked as encrypted, which zipfile cannot write."""
    data = bytearray(zipped(files))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def tarred(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in {**files, **dict.fromkeys(links, "")}.items():
            info = tarfile.TarInfo(name)
            info.size = len(content.encode())
            if name in links:
                info.type, info.linkname = tarfile.SYMTYPE, "elsewhere"
            archive.addfile(info, io.BytesIO(content.encode()))
    return buffer.getvalue()


def find(path, skip=None):
    entries, strays = find_entries(path, Whose(SYLLABUS, LIMITS), skip)
    return {entry.student: entry for entry in entries}, strays


def read(entry):
    return read_submission(pickle.loads(pickle.dumps(entry)), SYLLABUS, LIMITS)


def read_files(folder, files, limits=LIMITS):
    return read_submission(Entry("s1", list(list_folder(write(folder, files)))), SYLLABUS, limits)


def package(student):
    claim = json.dumps({"format": 1, "lesson": LESSON, "student": student})
    return zipped({f"{LESSON}.py": DONE, "mine.py": "", "submission.json": claim})


HANDOUT = {
    f"assignments/{LESSON}.py": DONE,
    "assignments/lesson_one.py": "def mean(x):\n    return x\n",
    "assignments/conftest.py": "",
    "assignments/checks/test_a.py": "def test_cost(check):\n    check(1)\n",
    "assignments/stories/a.py": "def tell():\n    pass\n",
    "datasets/data.txt": "1,2",
}


@pytest.mark.parametrize(
    ("files", "path", "students"),
    [
        ({"s1.py": DONE}, "s1.py", "s1"),
        ({"c/s1.py": DONE}, "c", "s1"),
        ({"c/s1/mywork.py": DONE}, "c", "s1"),
        ({"s1/HW1.PY": DONE, "s1/tools.py": "def f(): ...", "s1/report.pdf": "%PDF"}, "s1", "s1"),
        ({f"s1/{LESSON}.py": STUB, "s1/mine.py": DONE}, "s1", "s1"),
        ({f"s1/{name}": text for name, text in HANDOUT.items()}, "s1", "s1"),
        ({f"s1/{name}": text for name, text in HANDOUT.items()}, "s1/assignments", "s1"),
        ({"s1.zip": zipped({f"a/{name}": text for name, text in HANDOUT.items()})}, "s1.zip", "s1"),
        ({"s1.zip": zipped({"s2.py": DONE})}, "s1.zip", "s1"),
        ({"s1.tar.gz": tarred({"./a.py": DONE})}, "s1.tar.gz", "s1"),
        ({"s1.zip": package("s2")}, "s1.zip", "s1"),
        ({"submission.zip": package("s2")}, "submission.zip", "s2"),
        ({f"{LESSON}.zip": package("s2")}, f"{LESSON}.zip", "s2"),
        ({f"{LESSON}-s1.zip": package("s2")}, f"{LESSON}-s1.zip", "s1"),
        ({"a_41_99_b.zip": zipped({"s1.py": DONE, "s2.py": DONE})}, "a_41_99_b.zip", "41"),
        ({"A B_7_assignsubmission_file/a.py": DONE}, "A B_7_assignsubmission_file", "7"),
        ({"c/submissions.zip": zipped({"a_1_8_x.py": DONE, "b_2_9_x.py": DONE})}, "c", "1 2"),
        ({"c.zip": zipped({"w/s1/a.py": DONE, "w/j.s.py": DONE})}, "c.zip", "j.s s1"),
        ({"c/s1.py": DONE, "c/s2.py": DONE, f"c/{LESSON}.py": STUB}, "c", f"{LESSON} s1 s2"),
        ({f"c/submission{n}/a.py": DONE for n in (1, 2)}, "c", "submission1 submission2"),
        ({f"c/{LESSON}-s{n}.zip": package("s1") for n in (1, 2)}, "c", "s1 s2"),
        ({"c/s1/pyvenv.cfg": "", "c/s1/a.py": DONE, "c/s2.ipynb": notebook(DONE)}, "c", "s1 s2"),
    ],
)
def test_a_class_is_told_from_one_submission(tmp_path, files, path, students):
    entries, _ = find(write(tmp_path, files) / path)
    assert list(entries) == students.split()
    assert all(LESSON in read(entry).versions[0] for entry in entries.values())


@pytest.mark.parametrize(
    "files",
    [
        {"s1.py": DONE, "s2.py": DONE, "solution.py": "def hello():\n    return 1\n"},
        {"lab1.py": DONE, "lab2.py": DONE},
        {"student1/a.py": DONE, "test/a.py": DONE},
        {"hw1.py": DONE, "s1.zip": zipped({"a.ipynb": notebook(COST)})},
        {"s1.py": DONE, "s2.py": STUB, f"{LESSON}.py": STUB},
        {"s1.py": "import tools\n" + DONE, "s2.py": "import tools\n" + DONE, "tools.py": ""},
        {"s-1.py": DONE, "s-2.py": DONE},
        {f"s ({n}).py": DONE for n in range(11)},
        {"given_2027_01_hw.py": DONE, "family_2027_02_hw.py": DONE},
    ],
)
def test_entries_that_answer_the_same_exercises_are_a_class(tmp_path, files):
    entries, _ = find(write(tmp_path, files))
    assert set(entries) == {name.split("/")[0].split(".")[0] for name in files}


@pytest.mark.parametrize(
    ("files", "flagged"),
    [
        ({"mywork.py": "import tools\n" + DONE, "tools.py": ""}, False),
        ({f"{LESSON}.py": DONE, "starter.py": STUB, "data.zip": zipped({"a.csv": ""})}, False),
        ({"mywork": DONE}, False),
        ({f"{LESSON}.py": DONE, f"{LESSON} (2).py": DONE, f"Copy of {LESSON}-1.py": DONE}, True),
        ({f"{LESSON}.py": DONE, f"{LESSON}_final_v2.py": DONE, "old/a.py": DONE}, True),
        ({"mywork.py": DONE, "mywork.ipynb": notebook(DONE)}, True),
        ({"q1.py": COST, "q2.py": "from q1 import *\n" + DONE}, True),
        ({**HANDOUT, f"{LESSON}-s1.zip": package("s1")}, True),
    ],
)
def test_one_students_folder_is_flagged_if_several_entries_hold_answers(tmp_path, files, flagged):
    entries, _ = find(write(tmp_path / "s1", files))
    assert {student: bool(entry.flags) for student, entry in entries.items()} == {"s1": flagged}


@pytest.mark.parametrize("names", [(f"s1/{LESSON}.py", "s1/attempt.py"), ("s1.py", "s1/hw.py")])
def test_a_class_of_one_with_two_candidates_keeps_its_id(tmp_path, names):
    entries, _ = find(write(tmp_path / "class", dict.fromkeys(names, DONE)))
    assert {student: bool(entry.flags) for student, entry in entries.items()} == {"s1": True}


@pytest.mark.parametrize(
    "name", ["work", "a.txt", "main.pyw", "conftest.py", "a.zip", "autograder/a.py", "checks/a.py"]
)
def test_work_under_an_odd_name_is_found_by_its_content(tmp_path, name):
    assert read_files(tmp_path / "a", {name: DONE}).versions[0][LESSON].text == DONE
    assert graded_text(*find(tmp_path / "a" / name)[0].values()) == DONE
    packed = {"a.tar.gz": tarred({name: DONE, "other.py": ""})}
    assert read_files(tmp_path / "b", packed).versions[0][LESSON].text == DONE
    beside = read_files(tmp_path / "a", {f"{LESSON}.py": "def cost(x):\n    return 0\n"})
    assert beside.versions[0][LESSON].text != DONE
    beside_a_stub = read_files(tmp_path / "a", {f"{LESSON}.py": STUB})
    assert beside_a_stub.versions[0][LESSON].text == DONE


def test_files_that_hold_no_code_are_named(tmp_path):
    assert "only notes.txt" in read_files(tmp_path, {"notes.txt": "Sorry"}).problem


def test_unusable_paths(tmp_path):
    write(tmp_path, {"bad.zip": b"PK\3\4", "none.zip": zipped({}), "litter/.DS_Store": ""})
    write(tmp_path, {"gradebook.csv": "Student,ID\n", "a.xlsx": zipped({"a.xml": ""})})
    for name in ["missing", "bad.zip", "none.zip", "litter", "gradebook.csv", "a.xlsx"]:
        with pytest.raises(Unusable, match=name):
            find(tmp_path / name)


def test_everything_is_accounted_for_but_litter_and_the_output(tmp_path):
    names = ["s1.py", "s2.pdf", "s3/.git/x", "notes.txt", ".DS_Store", "out/run/students/s1/x"]
    entries, strays = find(write(tmp_path, dict.fromkeys(names, DONE)), tmp_path / "out/run")
    assert list(entries) == ["s1", "s2", "s3"]
    assert [line.split()[0] for line in strays] == ["notes.txt"]


def test_a_claim_is_flagged_only_against_an_id_that_the_student_knows(tmp_path):
    write(tmp_path, {"a/s1.zip": package("s2"), "a/s2.zip": package("S2")})
    write(tmp_path, {"b/x_41_99_a.zip": package("s2")})
    entries = find(tmp_path / "a")[0] | find(tmp_path / "b")[0]
    assert [student for student, entry in entries.items() if read(entry).flags] == ["s1"]


def test_only_nbgraders_own_timestamp_counts(tmp_path):
    stamp = {f"s1/{LESSON}/timestamp.txt": "2026-03-04 21:07:55.000000 UTC"}
    files = {f"s1/{LESSON}/a.py": DONE, "s2/other/a.py": DONE, **stamp}
    entries, strays = find(write(tmp_path / "submitted", files))
    assert entries["s1"].submitted_at == datetime(2026, 3, 4, 21, 7, 55, tzinfo=UTC)
    assert (list(entries), strays[0].split()[0]) == (["s1"], "s2")
    assert find(write(tmp_path / "plain", files))[0]["s1"].submitted_at is None


@pytest.mark.parametrize("receipt", [True, False])
def test_blackboard_usernames_may_hold_underscores(tmp_path, receipt):
    for user in ["s_01", "s_02" if receipt else "700123"]:
        prefix = f"lab_1_2_{user}_attempt_2026-03-04-21-07-55"
        write(tmp_path, {f"{prefix}_a.py": DONE})
        write(tmp_path, {f"{prefix}.txt": f"Name: Given Family ({user})\n" if receipt else ""})
    entries, _ = find(tmp_path)
    assert list(entries) == (["s_01", "s_02"] if receipt else ["700123", "s_01"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mar 4, 2026 107 PM", datetime(2026, 3, 4, 13, 7)),
        ("March 4, 2026 1207 AM", datetime(2026, 3, 4, 0, 7)),
        ("4 March 2026 21_07", datetime(2026, 3, 4, 21, 7)),
        ("2026-03-04 21:07:55.5", datetime(2026, 3, 4, 21, 7, 55, 500000)),
        ("04.03.2026 2107", None),
        ("4 maart 2026 2107", datetime(2026, 3, 4, 21, 7)),
        ("2026-03-04 21:07:55 EST", datetime(2026, 3, 5, 2, 7, 55, tzinfo=UTC)),
        ("2026-03-04", None),
        ("2026-13-04-21-07-55", None),
    ],
)
def test_times(text, expected):
    assert lms.read_time(text) == expected


PREFIXES = {
    "Canvas": "familygiven_LATE_{}_88317_",
    "Moodle": "Given Family_{}_assignsubmission_file_",
    "Blackboard": "Lab 1_{}_attempt_2026-03-04-21-07-55_",
    "Brightspace": "{}-60214 - Given Family - Mar 4, 2026 907 PM - ",
}
FORGERIES = [prefix.format(666).replace("2026", "2020") for prefix in PREFIXES.values()]
PIECES = [*FORGERIES, "666", "_", " - ", "LATE_", "anon_", "attempt_", ".txt", "text.html"]
file_names = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=4).map("".join)


@seeded
@given(st.sampled_from(list(PREFIXES)), st.lists(file_names, min_size=1, max_size=3))
def test_no_file_name_changes_whose_it_is(system, chosen):
    prefix = PREFIXES[system].format(4021)
    names = {prefix.replace("88317", str(n)) + name + ".py" for n, name in enumerate(chosen)}
    found, uploads = lms.recognise(names)
    honest = lms.parse(system, prefix + "a.py")
    assert (found, set(uploads)) == (system, names)
    assert {(each.student, each.time) for each in uploads.values()} == {("4021", honest.time)}


@seeded
@given(file_names, st.sampled_from(["", "2026-03-04 21:07", "Mar 4, 2026 9:07"]), st.text())
def test_any_name_or_time_is_read_or_declined(name, date, rest):
    for upload in lms.recognise([name])[1].values():
        assert upload.student and name.startswith(upload.prefix)
    assert isinstance(lms.read_time(date + rest), datetime | None)


ODD_IDS = ["a", "A", "con", "NUL.x", "..", "a.", "a/b", "a_b", "é", "e\u0301", "\udc80", "x" * 300]


@seeded
@given(st.sets(st.sampled_from(ODD_IDS) | st.text(max_size=3)))
def test_ids_are_safe_and_distinct(students):
    ids = safe_ids(students | {"student01"})
    assert ids["student01"] == "student01"
    assert len({safe.lower() for safe in ids.values()}) == len(ids)
    for safe in ids.values():
        assert 0 < len(safe.encode()) < 255 and safe == safe.strip(". ")
        assert not set(safe) & set('<>:"/\\|?*\0\n')
        assert safe.split(".")[0].lower() not in ("con", "nul")


def test_only_imported_modules_come_along(tmp_path):
    files = {
        f"{LESSON}.py": f"import numpy, tools.a as a\nfrom lesson_one import mean\n{STUB}{DONE}",
        "week1 (2).py": "import extra\ndef mean(x):\n    return x\n",
        "lesson_one.py": f"def mean{BODY}",
        "extra-1.py": "",
        "tools/a.py": "from . import (\n    b,  # c\n)\n",
        **dict.fromkeys(["tools/b.py", "tools/c.py", "numpy.py", "stories/a.py", "unused.py"], ""),
    }
    modules = read_files(tmp_path, files).versions[0]
    assert set(modules) == {LESSON, "lesson_one", "extra", "tools.a", "tools.b"}
    assert modules["lesson_one"].name == "week1 (2).py"


@pytest.mark.parametrize(
    ("files", "graded", "flagged"),
    [
        ({f"{LESSON}.py": STUB, "a.ipynb": notebook(DONE)}, "a.ipynb", False),
        ({f"{LESSON}.ipynb": notebook(STUB), "z.py": "def cost(x:\n  return x\n"}, "z.py", False),
        ({f"{LESSON}.py": DONE, "a.ipynb": notebook(DONE)}, f"{LESSON}.py", False),
        ({f"{LESSON}.py": DONE, "a.py": DONE + "x = 1"}, f"{LESSON}.py", True),
        ({f"{LESSON}.py": COST, "z.py": DONE}, f"{LESSON}.py", True),
        ({f"{LESSON}-1.py": COST, f"old/{LESSON}.py": DONE}, f"{LESSON}-1.py", True),
        ({f"{LESSON}.py": "from mine import *", "mine.py": DONE}, f"{LESSON}.py", False),
        ({"q1.py": COST, "q2.py": f"from q1 import *\n{STEP}"}, "q2.py", False),
        (
            {"a.py": COST, "b.py": "from a import *", "c.py": f"from b import cost\n{STEP}"},
            "c.py",
            False,
        ),
        ({"a.py": DONE, "b.py": f"from a import *\n{STEP}"}, "b.py", False),
        ({"a.py": f"import z\n{STEP}", "b.py": "from z import *", "z.py": DONE}, "z.py", True),
        ({"a.py": DONE, "data.zip": "damaged"}, "a.py", True),
        ({"a.py": notebook(DONE)}, "a.py", False),
    ],
)
def test_which_file_is_graded(tmp_path, files, graded, flagged):
    submission = read_files(tmp_path, files)
    assert (submission.versions[0][LESSON].name, bool(submission.flags)) == (graded, flagged)


@pytest.mark.parametrize(
    ("content", "limits", "cause"),
    [
        (zipped({"a.zip": zipped({"a.py": DONE})}), Limits(archive_depth=1), "nested"),
        (zipped({f"{n}.py": "#" * 600 for n in range(9)}), Limits(unpacked_mb=0.004), "size limit"),
        (zipped({"a.py": DONE + "#" * 2000}), Limits(source_mb=0.001), "size limit"),
        (zipped({f"{n}.py": "#" * 999 for n in range(20)}), Limits(source_mb=0.001), "in all"),
        (tarred({".git/a": "0" * 200_000, "a.py": DONE}), Limits(unpacked_mb=0.01), "size limit"),
        (tarred({"a.py": DONE}, links=["b"]), LIMITS, "link"),
        (tarred({"a.py": DONE, "/b.py": ""}), LIMITS, "leads out"),
        (zipped({"a.py": DONE, "..\\b.py": ""}), LIMITS, "leads out"),
        (zipped({f"{n}.py": DONE for n in range(1001)}), LIMITS, "more code files"),
        (zipped({"a.ipynb": '{"x":' + "[" * 100_000}), LIMITS, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, content, limits, cause):
    assert cause in read_files(tmp_path, {"work.zip": content}, limits).problem


def test_member_count_is_capped(tmp_path, monkeypatch):
    monkeypatch.setattr("autograder.intake.unpack.MAX_MEMBERS", 2)
    files = {"a.py": DONE, "b": "", "c": ""}
    for archive in (zipped(files), tarred(files)):
        assert "more files" in read_files(tmp_path, {"work.zip": archive}).problem


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_links_in_folders_are_not_followed(tmp_path):
    write(tmp_path, {"secret/a.py": DONE, "s1/notes.txt": ""})
    (tmp_path / "s1/a.py").symlink_to(tmp_path / "secret/a.py")
    (tmp_path / "s1/folder").symlink_to(tmp_path / "secret")
    assert "link" in read_files(tmp_path / "s1", {}).problem


def graded_text(entry):
    return read(entry).versions[0][LESSON].text


@pytest.mark.skipif(os.name == "nt", reason="needs fork")
def test_forked_readers_of_one_zip_keep_their_own_place(tmp_path):
    texts = {f"s{n:04}.py": f"{DONE}# {n}\n" for n in range(200)}
    entries, _ = find(write(tmp_path, {"class.zip": zipped(texts)}) / "class.zip")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for name, text in texts.items():  # in turns, so that a shared offset would always be wrong
            assert graded_text(entries[name[:-3]]) == text
            assert pool.apply(graded_text, [entries[name[:-3]]]) == text


def test_a_notebook_is_read_as_ipython_reads_it(tmp_path):
    cells = [
        "%matplotlib inline\n!pip install \\\n  a(\nlen?\nt = 7",
        "%%bash\nit's not Python",
        ("markdown", "def cost is the next exercise"),
        '%%capture out\nr = (7\n  % 4)\ns = """\n%d?\n"""\nu = 7 \\\n  % 5',
        f"\n%%time\n{COST}",
        ("raw", "def step(x):\n    return 2"),
        ("markdown", "def cost(x):\n    return 'an example'"),
    ]
    source = read_files(tmp_path, {"a.ipynb": notebook(*cells)}).versions[0][LESSON]
    exec("\n".join(statement.text for statement in source.outline.statements), names := {})
    assert [names[name] for name in "trsu"] == [7, 3, "\n%d?\n", 2]
    assert (names["cost"](1), names["step"](1)) == (1, 2)
    assert source.where(source.outline.binding("cost")[0].line) == "a.ipynb, cell 5, line 3"


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        *((name, "θ ← θ 🎉 " + "─" * 70) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
        *(("cp1252", text) for text in ["é", "año €", "“x²” ±5°", "coût élevé, à vérifier"]),
        *(("gbk", text) for text in ["好", "计算代价", "學習率 alpha 太大。"]),
        ("cp1251", "Стоимость"),
        ("shift_jis", "コスト関数の表"),
    ],
)
def test_a_comment_in_any_encoding_leaves_the_code_alone(encoding, comment):
    for code in ("x=1\n", DONE * 100):
        text = decode(f"# {comment}\n{code}".replace("\n", "\r\n").encode(encoding))
        assert text.startswith("# ") and text.partition("\n")[2] == code


SAMPLES = {
    "a.py": DONE.encode(),
    "a.ipynb": notebook("%time x = 1", DONE, STUB).encode(),
    "a.zip": zipped({"a.py": DONE, "b.zip": package("s1")}),
    "a.tar.gz": tarred({"a.py": DONE}),
}


@seeded
@given(st.sampled_from(list(SAMPLES)), st.integers(0, 500), st.integers(0, 9), st.binary())
def test_any_damage_gives_code_or_a_cause(tmp_path_factory, name, at, lost, noise):
    data = SAMPLES[name][:at] + noise + SAMPLES[name][at + lost :]
    submission = read_files(tmp_path_factory.mktemp("damaged"), {name: data})
    assert bool(submission.problem) != bool(submission.versions)
