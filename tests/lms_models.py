"""Canvas and Moodle in miniature: English sites, point grades, default settings.

Both follow a reading of the source. Neither has been compared with a live site.
"""

import csv
import io
import re
import zipfile
from datetime import datetime, timedelta

SCORES = ["Current Score", "Unposted Current Score", "Final Score", "Unposted Final Score"]
COMPUTED = r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)"
IDENTITY = (
    r"([^|]*Student[^|]*|LastName\|FirstName)\|[^|]*ID[^|]*\|"
    r"(SIS Login ID\||SIS User ID\|SIS Login ID\|(Integration ID\|)?(Root Account\|)?)?Section\|"
)
DATE = "%A, %d %B %Y, %I:%M %p"
PLUGINS = r"assign(?:submission_(?:file|onlinetext|comments)|feedback_(?:file|comments))"


def _write(rows):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def _read(data, delimiter=","):
    text = io.StringIO(data.decode("utf-8-sig"), newline=None)
    rows = [row for row in csv.reader(text, delimiter=delimiter) if row]
    assert rows, "the sheet is empty"
    return rows


def _unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [(n, archive.read(n)) for n in archive.namelist() if not n.endswith("/")]


def _score(cell):
    """A Canvas cell in the form the export shows. Its last dot or comma is the decimal mark."""
    cell = str(cell).strip()
    if re.fullmatch(r"-?[\d.,]*\d", cell):
        return f"{float(re.sub(r'[.,](?=.*[.,])', '', cell).replace(',', '.')):.2f}"
    return "EX" if cell.upper() in ("EX", "EXCUSED") else cell


def _squash(name):
    return re.sub(r"\W", "", re.sub(r"_(\d+)_", r"\1", name)).lower()


def _date(when):
    return re.sub(r", 0", ", ", when.strftime(DATE)) if when else "-"


class Canvas:
    """A course. With `groups`, each assignment is a group assignment with one grade per group.

    After instructure/canvas-lms: lib/gradebook_importer.rb, lib/gradebook_exporter.rb,
    lib/content_zipper.rb, app/models/abstract_assignment.rb and
    ui/features/gradebook_uploads/jquery/process_gradebook_upload.js.
    """

    def __init__(self, students, assignments, groups=None):
        self.students, self.assignments = dict(students), dict(assignments)
        self.groups = dict(groups or {})
        self.grades, self.comments, self.attachments = {}, {}, {}

    def _group(self, student):
        return next(((g, ids) for g, ids in self.groups.items() if student in ids), ("", [student]))

    def _natural(self, student):
        return " ".join(reversed(self.students[student].split(", ", 1)))

    def export(self, split_names=False):
        head = ["LastName", "FirstName"] if split_names else ["Student"]
        head += ["ID", "SIS User ID", "SIS Login ID", "Section"]
        totals = [f"Assignments {score}" for score in SCORES] + SCORES
        points = ["    Points Possible"] + [""] * (len(head) - 1)
        points += [*map(_score, self.assignments.values()), *["(read only)"] * len(totals)]
        rows = [[*head, *self.assignments, *totals], points]
        for who, name in sorted(self.students.items(), key=lambda item: item[1].casefold()):
            row = list(name.partition(", ")[::2]) if split_names else [name]
            row += [who, f"S{who}", f"login{who}", "Section 1"]
            row += [_score(self.grades.get((who, title), "")) for title in self.assignments]
            rows.append(row + ["", "", "0.00", "0.00"] * 2)  # Totals are not modelled.
        return _write(rows)

    def download(self, files):
        """Name each file as the zip would. "text.html" is a text entry, with no attachment id."""
        entries = {}
        for who, texts in files.items():
            name = (self._group(who)[0] or self._natural(who)) if self.groups else None
            for filename, text in texts.items():
                if filename != "text.html":
                    attachment = str(88317 + len(self.attachments))
                    self.attachments[str(who), attachment] = who, filename
                    filename = attachment + "_" + re.sub(r'[\0/\\:*?"<>|]+', "_", filename)
                entries[f"{_squash(name or self.students[who])}_{who}_{filename}"] = text
        return entries

    def _student(self, cells, name):
        keys = {"ID": "", "SIS User ID": "S", "SIS Login ID": "login"}
        found = [s for k, p in keys.items() for s in self.students if cells.get(k) == f"{p}{s}"]
        found += [s for s, known in self.students.items() if name in (known, self._natural(s))]
        assert found, f"Canvas would invent the student {name!r}"
        return found[0]

    def _assignment(self, heading):
        number = re.search(r"\s\(\d+\)$", heading)
        found = [a for a in self.assignments if number and a.endswith(number[0])]
        found += [a for a in self.assignments if a.rpartition(" (")[0] == heading]
        assert found, f"Canvas would invent the assignment {heading!r}"
        return found[0]

    def import_sheet(self, data):
        """Post the grades. A Points Possible row leaves existing assignments as they are."""
        head, *rows = max(_read(data), _read(data, ";"), key=lambda rows: len(rows[0]))
        identity, split = re.match(IDENTITY, "|".join(head) + "|"), head[0] == "LastName"
        assert identity and len(head) > 3 + split, f"Canvas would reject the header {head}"
        start = identity[0].count("|")
        columns = {h: self._assignment(h) for h in head[start:] if not re.search(COMPUTED, h)}
        sheet = {}
        for row in rows:
            cells = dict(zip(head, row + [""] * len(head), strict=False))
            if "Points Possible" in row[0]:
                columns = {h: a for h, a in columns.items() if "read only" not in cells[h]}
            elif not all(re.fullmatch(r"(?i)(muted|manual posting.*)?", c.strip()) for c in row):
                sheet[self._student(cells, f"{row[1]} {row[0]}" if split else row[0])] = cells
        for heading, title in columns.items():
            new = {who: cells[heading].strip() for who, cells in sheet.items()}
            if all(_score(new[s]) == _score(self.grades.get((s, title), "")) for s in new):
                continue
            # One change sends the column, in order of id, so a group's last member prevails.
            for who in sorted(new, key=int):
                grade = _score(new[who])
                for member in [who] if grade == "EX" else self._group(who)[1]:
                    live = _score(self.grades.get((member, title), ""))
                    if live != grade and (member == who or live != "EX"):
                        self.grades[member, title] = new[who]
        self.grades = {key: grade for key, grade in self.grades.items() if grade != ""}

    def reupload(self, data):
        """Attach each recognised file, under the student's own file name, for the whole group."""
        for path, content in _unzip(data):
            name = path.rpartition("/")[2]
            prefixes = [f"{_squash(group)}_" for group in self.groups]
            name = name.removeprefix(next(filter(name.startswith, prefixes), ""))
            fields = [field for field in name.split("_") if field != "LATE"]
            ids = tuple(field for field in fields if re.fullmatch("[0-9]+", field))[:2]
            ignored = fields[0] == "anon" or fields[-1].startswith("link") or name[:2] == "._"
            if ids in self.attachments and not ignored:
                who, filename = self.attachments[ids]
                for member in self._group(who)[1]:
                    self.comments.setdefault(member, []).append((filename, content))


class Moodle:
    """One assignment, with float grades. With `teams`, students submit in groups.

    After moodle/moodle, under mod/assign: gradingtable.php, classes/downloader.php,
    feedback/offline/importgradeslib.php, feedback/offline/locallib.php (070d431) and
    feedback/file/importziplib.php (3769c65, and the later one in mattporritt/moodle, where
    a feedback file moves the grade's modified time).
    """

    def __init__(self, students, maximum=100, teams=None):
        self.students, self.maximum, self.teams = dict(students), maximum, dict(teams or {})
        self.grades, self.comments, self.feedback = {}, {}, {}
        self.locked, self.submitted, self.modified, self.originals = set(), {}, {}, {}
        self.now = datetime(2026, 3, 9, 9, 0, 30)

    def _touch(self, who):
        self.modified[who] = self.now = self.now + timedelta(minutes=5)

    def set_grade(self, who, grade, comment=None):
        self.grades[who] = float(grade)
        if comment is not None:
            self.comments[who] = comment
        self._touch(who)

    def export(self):
        head = ["Identifier", "Full name", "Email address", "Status"] + ["Group"] * bool(self.teams)
        head += ["Grade", "Maximum grade", "Grade can be changed", "Last modified (submission)"]
        rows = [[*head, "Last modified (grade)", "Feedback comments"]]
        team = {who: name for name, (_, ids) in self.teams.items() for who in ids}
        for who, name in self.students.items():
            status = "Submitted for grading" if who in self.submitted else "No submission"
            row = [f"Participant {who}", name, f"p{who}@example.org", status]
            row += [team.get(who, "Default group")] * bool(self.teams)
            row += [_score(self.grades.get(who, "")), _score(self.maximum)]
            row += ["No" if who in self.locked else "Yes", _date(self.submitted.get(who))]
            rows.append([*row, _date(self.modified.get(who)), self.comments.get(who, "")])
        return _write(rows)

    def download(self, files):
        """Lay files out in folders. "Default group" has no id; "onlinetext.html" is typed text."""
        entries = {}
        for key, texts in files.items():
            assert not self.teams or key in (*self.teams, "Default group"), "teams submit as one"
            number, members = self.teams.get(key, ("", [])) if self.teams else (key, [key])
            name = (key if self.teams else self.students[key]).replace("_", " ")
            prefix = re.sub(r"""[&<>"`|':\\/]""", "", f"{name}_{number}" if number else name)
            for who in members:
                self.submitted.setdefault(who, datetime(2026, 3, 4, 21, 7))
            for filename, text in texts.items():
                plugin = "onlinetext" if filename == "onlinetext.html" else "file"
                path = f"{prefix}_assignsubmission_{plugin}/{filename}"
                entries[path] = self.originals[str(number), filename] = text
        return entries

    def import_sheet(self, data, override_modified=False):
        head, *rows = _read(data)
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(head), "a column is missing"
        assert all(len(row) == len(head) for row in rows), "the rows differ in length"
        known = {str(who): who for who in self.students}
        for cells in (dict(zip(head, row, strict=True)) for row in rows):
            who = known.get(cells["Identifier"][len("Participant ") :])
            try:
                seen = datetime.strptime(cells["Last modified (grade)"], DATE)
            except ValueError:
                seen = datetime.min
            stale = self.modified.get(who, seen) > seen + timedelta(minutes=1)
            if who is None or (stale and not override_modified):
                continue
            if cells["Grade"].strip() and who not in self.locked:
                # PHP reads the numeric prefix, and text without one as zero.
                number = re.match(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", cells["Grade"])
                grade = float(number[0]) if number else 0.0
                if 0 <= grade <= self.maximum and grade != self.grades.get(who):
                    self.set_grade(who, grade)
            old = self.comments.get(who, "")
            if cells.get("Feedback comments", old) != old:  # A lock does not protect comments.
                self.comments[who] = cells["Feedback comments"]
                self._touch(who)

    def import_feedback(self, data):
        """Deliver files by participant id or, when there are teams, by group id alone."""
        owners = {str(number): ids for number, ids in self.teams.values()}
        owners = owners or {str(who): [who] for who in self.students}
        pattern = rf"(?:^|/)[^_/]*_({'|'.join(owners)})_{PLUGINS}(?:_/?|/)(.+)"
        for path, content in _unzip(data):
            match = re.search(pattern, path)
            if match and not path.rpartition("/")[2].startswith((".", "~")):
                original = self.originals.get(match.groups())
                if original is None or original.encode() != content:
                    for who in owners[match[1]]:
                        self.feedback.setdefault(who, {})[match[2]] = content
                        self._touch(who)
