"""Downloads, mail, sheets, exports, kills and reruns in a seeded order, against a simple model."""

import random

import pytest
from helpers import killed_after, results, write
from lms_models import Canvas, Moodle
from test_gradebook import COLUMN, LESSON, Desk, code

pytestmark = pytest.mark.long

STEPS = 12
STUDENTS = [11, 12, 13, 14]
NAMES = {
    "Canvas": "given_{student}_{number}_hw.py",
    "Blackboard": "Lab_{student}_attempt_2027-01-01-10-{minute:02}-00_hw.py",
    "Moodle": "Given_{student}_assignsubmission_file/hw.py",
}


class Term:
    def __init__(self, desk, system, rng):
        self.desk, self.system, self.rng = desk, system, rng
        self.made = 0  # pieces of work; a later one has a higher number
        self.uploads, self.batches = {}, []
        self.seen = {student: [] for student in STUDENTS}  # (number, score, is_upload)
        self.sheets = {"a": {}, "b": {}}
        self.is_finished, self.graded = False, set()
        desk.write(a="student\n", b="student\n")

    def work(self, is_upload):
        self.made += 1
        return self.made, self.rng.choice([5, 8, 10]), is_upload

    def batch(self, works):
        files = {}
        for student, (number, score, is_upload) in works.items():
            name = NAMES[self.system].format(student=student, number=900 + number, minute=number)
            files[name if is_upload else f"{student}.py"] = code(score, f"work {number}.")
        self.batches.append((write(self.desk.folder / f"batch{len(self.batches)}", files), works))
        return self.batches[-1]

    def download(self):
        self.uploads |= {student: self.work(True) for student in self.rng.sample(STUDENTS, 2)}
        batch = self.batch(dict(self.uploads))
        if self.rng.random() < 0.7:  # or else it is graded later, out of order
            self.grade(*batch)

    def mail(self):
        self.grade(*self.batch({s: self.work(False) for s in self.rng.sample(STUDENTS, 2)}))

    def rerun(self):
        self.grade(*self.rng.choice(self.batches))

    def adjust(self):
        sheet = self.rng.choice("ab")
        student = self.rng.choice(STUDENTS[:2] if sheet == "a" else STUDENTS[2:])
        if not self.sheets[sheet].pop(student, None):
            self.sheets[sheet][student] = self.rng.randint(1, 4)
        rows = "".join(f"{who},{score}\n" for who, score in self.sheets[sheet].items())
        self.desk.write(**{sheet: f"student,score\n{rows}"})

    def grade(self, path, works):
        words = ["grade", LESSON, path, "--out", "out", "--course", "course"]
        if not self.is_finished:  # after that, the sheets are remembered
            words += ["--adjustments", "a.csv", "--adjustments", "b.csv"]
        writes = self.rng.randint(2, 9) if self.rng.random() < 0.3 else 10**6
        self.is_finished = not killed_after(writes, *words, cwd=self.desk.folder)
        stored = "".join(path.read_text() for path in self.desk.out.glob("attempts/*/*[0-9].json"))
        for student, work in works.items():
            seen = self.seen[student]
            is_kept = self.is_finished or stored.count(f"work {work[0]}.") > seen.count(work)
            # Moodle gives no times, so a download that is new here holds the last uploads.
            goes_back = self.system == "Moodle" and work[2] and path not in self.graded
            is_new = work not in ([each for each in seen if each[2]][-1:] if goes_back else seen)
            seen += [work] * (is_kept and is_new)
        self.graded |= {path} if self.is_finished else set()
        assert all(f"work {work[0]}." in stored for each in self.seen.values() for work in each)
        if self.is_finished:
            marked = results(self.desk.out)
            assert {int(who): result["score"] for who, result in marked.items()} == self.expected()
            assert all(len(r["attempts"]) == len(self.seen[int(s)]) for s, r in marked.items())

    def export(self):
        lms = Canvas(dict.fromkeys(STUDENTS, "Given"), {COLUMN: 10})
        lms = Moodle(lms.students, 10) if self.system == "Moodle" else lms
        self.desk.export(lms, status=0 if self.is_finished else 2)
        if self.is_finished:
            lms.import_sheet(self.desk.read("up.csv"))
            ids = [key if self.system == "Moodle" else key[0] for key in lms.grades]
            assert dict(zip(ids, map(float, lms.grades.values()), strict=True)) == self.expected()

    def expected(self):
        scores = {}
        for student, works in self.seen.items():
            uploads = [work for work in works if work[2] and self.system != "Moodle"]
            rivals = [work for work in works if work not in uploads or work == max(uploads)]
            scores |= {student: rivals[-1][1]} if rivals else {}
        return scores | self.sheets["a"] | self.sheets["b"]


@pytest.mark.parametrize(("seed", "system"), list(enumerate(NAMES)))
def test_nothing_is_lost_and_the_marks_match_the_model(tmp_path, seed, system):
    term = Term(Desk(tmp_path), system, rng := random.Random(seed))
    term.mail()
    for _ in range(STEPS):
        rng.choice([term.download] * 2 + [term.mail, term.rerun, term.adjust, term.export])()
    for batch in term.batches[-3:]:
        term.grade(*batch)
