import csv
import subprocess
import sys
from pathlib import Path

import pytest
from records import record, stored

from autograder.errors import Unusable
from autograder.gradebook.store import MARKER, STAGING, Store


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_new_folder_is_private(tmp_path):
    assert stored(tmp_path / "out", [record()]).out.stat().st_mode & 0o777 == 0o700


def test_other_files_other_lessons_and_newer_formats_are_not_overwritten(tmp_path):
    (tmp_path / "grades.csv").write_text("mine")
    with pytest.raises(Unusable, match="not written by the autograder"):
        stored(tmp_path, [record()])
    out = stored(tmp_path / "out", [record()]).out
    with pytest.raises(Unusable, match="results of lab"), Store(out, "other").held():
        pass
    (out / MARKER).write_text('{"format": 3, "lesson": "lab"}')
    with pytest.raises(Unusable, match="newer"):
        stored(out, [record()])


def test_every_id_stays_inside_its_own_folder(tmp_path):
    students = sorted(["..", ".", "../x", "a/b", "a%2Fb", "é #?", "CON", "x.", "Ann", "ann"])
    store = stored(tmp_path / "out", map(record, students))
    assert sorted(attempt.owner for attempt in store.attempts()) == students
    assert [store.shown_result(student).student for student in students] == students
    folders = {page.parent.name.lower() for page in tmp_path.glob("out/students/*/feedback.html")}
    assert len(folders) == len(students) and not folders & {"con", "x.", "é #?"}


@pytest.mark.parametrize("signal_action", ["SIG_IGN", "SIG_DFL"], ids=["disk full", "killed"])
def test_a_write_cut_short_leaves_the_earlier_result_whole(tmp_path, signal_action):
    store = stored(tmp_path, [record()])
    before = {path: path.read_bytes() for path in store.folder("student01").iterdir()}
    script = f"""
import pathlib, resource, signal
from records import Store, publish, record
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
signal.signal(signal.SIGXFSZ, signal.{signal_action})
publish.save_student(Store(pathlib.Path({str(tmp_path)!r}), "lab"), record(cost=0))
"""
    command = [sys.executable, "-B", "-c", script]
    assert subprocess.run(command, cwd=Path(__file__).parent, capture_output=True).returncode
    assert {path: path.read_bytes() for path in store.folder("student01").iterdir()} == before
    with pytest.raises(Unusable, match="did not finish"):
        Store.finished(tmp_path)
    with store.held():
        pass
    assert not list((tmp_path / STAGING).iterdir())


def test_the_grades_sheet_keeps_text_inert_and_a_fault_blank(tmp_path):
    hostile = record("=1+1", name=" @SUM(1)", problem="-2;=3\x1b[31m\r\n+4")
    stored(tmp_path, [hostile, record("student02", cost=None, fit=2.5)])
    first, second = grades(tmp_path)
    assert (first["student"], first["name"]) == ("'=1+1", "' @SUM(1)")
    assert first["notes"] == r"'-2;'=3\x1b[31m\r +4"
    assert [second[name] for name in ("score", "max_score", "cost", "fit")] == ["", "10", "", "2.5"]
