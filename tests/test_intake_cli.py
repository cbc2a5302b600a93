"""Messy synthetic classes, graded by the real command."""

import json
import re
from pathlib import Path

import pytest
from helpers import LESSON, grade, grades, solution, stub, write
from test_intake import encrypted, notebook, tarred, zip_link, zipped

FILE = f"{LESSON}.py"
RIGHT, STUB = solution(), stub()
IMPORTS, *CELLS = re.split(r"\n(?=def )", RIGHT)
WRONG = RIGHT + "\ndef add_bias(X):\n    return X\n"
JUNK = {
    f"__MACOSX/work/._{FILE}": b"\0\5\x16\7",
    "work/.ipynb_checkpoints/a-checkpoint.py": WRONG,
    "work/.git/objects/a.py": WRONG,
    "work/env/pyvenv.cfg": "",
    zip_link("work/env/bin/python"): "python3",
    zip_link("work/.venv/lib64"): "lib",
    **{f"work/.venv/lib/site-packages/m{n}.py": "" for n in range(3000)},
}
COLAB = {
    "metadata": {"colab": {"provenance": []}},
    "cells": [
        {"cell_type": "code", "source": text, "outputs": [{"data": {"image/png": "A" * 400_000}}]}
        for text in [IMPORTS, *CELLS]
    ],
}
FULL_MARKS = {
    f"copy/{LESSON} (2).py": RIGHT,
    f"numbered/{LESSON}-1.py": RIGHT,
    "shouted/HW1.PY": RIGHT,
    "notepad/solution.py.txt": RIGHT,
    "junk.zip": zipped({f"work/{FILE}": RIGHT, **JUNK}),
    "nested.zip": zipped({"inner.zip": zipped({FILE: RIGHT})}),
    "tarred.tar.gz": tarred({f"./work/{FILE}": RIGHT}, links=[".venv/bin/python"]),
    "stub_beside.zip": zipped({FILE: STUB, "mine.py": RIGHT}),
    "stub_beside_notebook.zip": zipped({FILE: STUB, "mine.ipynb": notebook(RIGHT)}),
    "helper.zip": zipped(
        {
            FILE: RIGHT + "\nfrom tools.bias import pad\ndef add_bias(X):\n    return pad(X)\n",
            "tools/bias.py": RIGHT.replace("def ", "def _").replace("def _add_bias", "def pad"),
        }
    ),
    "bom.py": RIGHT.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf16.py": RIGHT.encode("utf-16"),
    "cp1252.py": f"# coût “élevé”\n{RIGHT}".encode("cp1252"),
    "gbk.py": f"# -*- coding: gbk -*-\n# 计算代价\n{RIGHT}".encode("gbk"),
    "étudiant [01] 学生/my work (final).py": RIGHT,
    "colab.ipynb": json.dumps(COLAB).encode("utf-8-sig"),
    "messy.ipynb": notebook(
        "%matplotlib inline\n!pip install numpy\nnp.mean?",
        "%%bash\necho it's fine",
        IMPORTS,
        "def add_bias(X):\n    return X",
        *("%%time\n" + cell for cell in reversed(CELLS[1:])),
        ("markdown", CELLS[0]),
        CELLS[2],
        STUB,
    ),
    f"{LESSON}-packaged.zip": zipped({FILE: RIGHT, "submission.json": '{"student": "bom"}'}),
    "rivals.zip": zipped({FILE: RIGHT, "old.py": WRONG}),
    "twice.py": RIGHT,
}
REFUSED = {
    "empty.py": ("", "is empty"),
    "half.ipynb": (notebook(RIGHT)[:900], "half-written"),
    "corrupt.zip": (zipped({FILE: RIGHT})[:-40], "corrupt or"),
    "locked.zip": (encrypted({FILE: RIGHT}), "encrypted"),
    "printed.pdf": ("%PDF-1.7", "PDF"),
    "packed.rar": ("Rar!", "RAR"),
    "unrelated.py": ("print('hello')", "No file defines"),
    "escape.zip": (zipped({FILE: RIGHT, "../escaped.py": ""}), "leads out"),
    "linked.zip": (zipped({FILE: RIGHT, zip_link("data"): ".."}), "a link"),
    "huge.zip": (zipped({FILE: RIGHT, "data.bin": bytes(101 * 2**20)}), "size limit"),
    "long.zip": (zipped({FILE: RIGHT + "#" * 2**20}), "size limit"),
}


def has_full_marks(result):
    return result["score"] == result["max_score"] > 0


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("intake")


@pytest.fixture(scope="module")
def results(course, folder):
    files = FULL_MARKS | {name: content for name, (content, _) in REFUSED.items()}
    files[f"{LESSON}-twice.zip"] = zipped({FILE: WRONG})
    files["untouched.py"] = STUB
    others = [cell for cell in CELLS if not cell.startswith("def add_bias")]
    files["typo/a.ipynb"] = notebook(IMPORTS, *others, "%time 1\ndef add_bias(X)\n    return X")
    files["notes for staff.txt"] = ""
    return grade(course, write(folder / "class", files), folder / "out")


def test_ordinary_mess_earns_full_marks(results):
    students = {re.split(r"[./]", name)[0].removeprefix(f"{LESSON}-") for name in FULL_MARKS}
    assert {student for student in results if has_full_marks(results[student])} == students


def test_staff_are_told_of_each_choice(results, folder):
    assert "old.py" in results["rivals"]["flags"][0]
    assert f"{LESSON}-twice.zip" in results["twice"]["flags"][0]
    assert "bom" in results["packaged"]["flags"][0]
    assert not any(results[name]["flags"] for name in ["junk", "stub_beside", "helper", "messy"])
    assert "notes for staff.txt" in (folder / "out/report.html").read_text("utf-8")


def test_each_refusal_has_a_row_that_names_the_cause(results, folder):
    rows = grades(folder / "out")
    for name, (_, cause) in REFUSED.items():
        row = rows[Path(name).stem]
        assert cause in row["notes"] and float(row["score"]) == 0
    assert not list(folder.rglob("escaped.py"))


def test_a_stub_is_not_started(results):
    exercises = results["untouched"]["exercises"].values()
    assert {(each["outcome"], each["score"]) for each in exercises} == {("not_started", 0)}


def test_a_syntax_error_is_placed_in_its_cell(results):
    exercises = results["typo"]["exercises"]
    assert exercises["add_bias"]["outcome"] == "error"
    assert f"cell {len(CELLS) + 1}, line 2" in exercises["add_bias"]["feedback"]
    assert exercises["compute_cost"]["outcome"] == "passed"


BRIGHTSPACE = "{}-60214 - Given Family - Mar 4, 2026 {} PM"
DOWNLOADS = {
    "canvas": (
        {
            f"familygiven_LATE_11_88317_{LESSON}-1.py": "from part import *",
            "familygiven_LATE_11_88318_part-2.py": RIGHT,
            "familygiven_22_88319_Lab_11_attempt_2026-03-04-21-07-55_a.py": WRONG,
        },
        {"marked_late": True, "origin": "['familygiven_LATE_11_88317_"},
    ),
    "moodle": (
        {
            "Given Family_11_assignsubmission_file/a.zip": zipped({FILE: RIGHT}),
            "Given Family_11_assignsubmission_onlinetext_/onlinetext.html": "",
            "Given Family_22_assignsubmission_file_x_11_assignsubmission_file_a.py": WRONG,
        },
        {"name": "Given Family"},
    ),
    "blackboard": (
        {
            "Lab_1_11_attempt_2026-03-04-09-07-55_a.py": WRONG,
            "Lab_1_11_attempt_2026-03-04-21-07-00_a.py": RIGHT,
            "Lab_1_11_attempt_2026-03-04-21-07-00.txt": "Name: Given Family (11)\r\n",
            "Lab_1_22_attempt_2026-03-04-21-07-55_11_attempt_2027-01-01-00-00-00_a.py": WRONG,
        },
        {"name": "Given Family", "submitted_at": "2026-03-04T21:07:00"},
    ),
    "brightspace": (
        {
            BRIGHTSPACE.format(11, "1207") + "/a.py": WRONG,
            BRIGHTSPACE.format(11, "907") + " - a - b.ipynb": notebook(RIGHT),
            BRIGHTSPACE.format(22, "907") + "/" + BRIGHTSPACE.format(11, "1007") + " - a.py": WRONG,
            "index.html": "",
        },
        {"name": "Given Family", "submitted_at": "2026-03-04T21:07:00"},
    ),
    "submitted": (
        {
            f"11/{LESSON}/a.ipynb": notebook(RIGHT),
            f"11/{LESSON}/timestamp.txt": "2026-03-04 21:07:00.000000 UTC",
            "11/other/a.py": WRONG,
            f"22/{LESSON}/a.py": WRONG,
        },
        {"submitted_at": "2026-03-04T21:07:00"},
    ),
}


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_lms_downloads(course, tmp_path, layout):
    files, expected = DOWNLOADS[layout]
    wrapped = zipped({f"{layout}/{name}": content for name, content in files.items()})
    results = grade(course, write(tmp_path, {"week.zip": wrapped}) / "week.zip", tmp_path / "out")
    marks = {student: has_full_marks(result) for student, result in results.items()}
    assert marks == {"11": True, "22": False}
    for field, value in expected.items():
        assert str(results["11"][field]).startswith(str(value))
    assert bool(results["11"]["flags"]) == (layout in ("blackboard", "brightspace"))
