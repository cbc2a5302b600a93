"""The ways a class is laid out. Each lists entries, a student's preferred one first."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from msgspec import Struct, field

from autograder.flags import Flag
from autograder.intake import lms
from autograder.intake.files import ARCHIVE, CODE, File, stem
from autograder.intake.ids import packaged_id
from autograder.text import decode

Tree = dict[str, list[File]]  # each top-level name, and the files whose names start with it


class Entry(Struct):
    student: str
    files: list[File]
    name: str = ""
    submitted_at: datetime | None = None  # naive: in the course's time zone
    marked_late: bool = False
    flags: list[Flag] = field(default_factory=list)
    known_as: str | None = None  # the id that the student would give, so never an LMS's number
    origin: list[str] = field(default_factory=list)  # its top-level names in the download
    lms: str = ""
    other_ids: tuple[str, ...] = ()
    upload: int = 0


def by_top_name(files: list[File]) -> Tree:
    tree = defaultdict(list)
    for file in files:
        tree[file.name.partition("/")[0]].append(file)
    return dict(sorted(tree.items()))


def inside(files: list[File]) -> list[File]:
    return [file.renamed(rest) for file in files if (rest := file.name.partition("/")[2])]


def is_hand_in(files: list[File]) -> bool:
    """A folder or an archive, or a file that a student could have meant as their work."""
    name = files[0].name
    if name.startswith(("/", "../")):
        return False
    return "/" in name or files[0].kind == "link" or stem(name) != name


def stray(name: str) -> str:
    return f"{name or '/'} was not graded: it is not a student's folder, code or archive."


def by_name(tree: Tree, lesson: str, strays: list[str]) -> list[Entry]:
    ranked = []
    for top, files in tree.items():
        if not is_hand_in(files):
            strays.append(stray(top))
            continue
        packaged = packaged_id(top, lesson)
        student = packaged or (top if "/" in files[0].name else stem(top))
        has_code = any(CODE.search(file.name) or ARCHIVE.search(file.name) for file in files)
        entry = Entry(student, files, known_as=student, origin=[top])
        ranked.append(((bool(packaged), not has_code, top), entry))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def download(tree: Tree, lesson: str, strays: list[str]) -> list[Entry]:
    """Nothing unless most of the names are those of one LMS."""
    system, uploads = lms.recognise(tree)
    rest = {top: files for top, files in tree.items() if top not in uploads}
    if len(uploads) <= sum(map(is_hand_in, rest.values())):
        return []
    attempts: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for top, upload in uploads.items():
        attempts[upload.owner, upload.name, upload.time].append(top)
    owners = {upload.owner for upload in uploads.values()}
    shared = os.path.commonprefix(list(owners))  # noqa: RUF071 (these are not paths)
    title = shared.rpartition("_")[0] if len(owners) > 1 else ""
    entries = []
    for tops in attempts.values():
        upload = uploads[tops[0]]
        entry = Entry(upload.student, [], upload.name, origin=tops, lms=system)
        entry.upload = lms.newest(uploads[top] for top in tops)
        entry.other_ids = tuple(dict.fromkeys(i for top in tops for i in uploads[top].other_ids))
        for top in tops:
            prefix = uploads[top].prefix
            entry.files += [f.renamed(f.name[len(prefix) :].removeprefix("/")) for f in tree[top]]
            entry.marked_late |= uploads[top].late
        if upload.time:
            entry.submitted_at = lms.read_time(upload.time)
            if not entry.submitted_at:
                entry.flags.append(Flag("late", f"The time {upload.time!r} cannot be read."))
        if system == "Blackboard":
            _identify(entry, upload.owner, title)
        entries.append(entry)
    entries.sort(key=lambda each: (_wall_clock(each), each.origin), reverse=True)
    for entry in by_name(rest, lesson, strays):
        misnamed = f"{entry.origin[0]} is not named as {system} names its files."
        entry.flags.append(Flag("identity", misnamed))
        entries.append(entry)
    return entries


def _wall_clock(entry: Entry) -> datetime:
    return (entry.submitted_at or datetime.min).replace(tzinfo=None)


def _identify(entry: Entry, owner: str, title: str) -> None:
    """Blackboard's titles and usernames both may hold `_`. The receipt says where they part."""
    if title:
        entry.student = owner.removeprefix(title + "_")
    for file in entry.files:
        if file.name == ".txt" and file.kind == "file":
            person = re.match(r"[^:\n]*: *(.*) \((.+)\)", _head(file))
            if person and owner.endswith("_" + person[2]):
                entry.name, entry.student = person[1], person[2]
    entry.known_as = entry.student


def _head(file: File) -> str:
    with suppress(Exception), file.open() as stream:  # a damaged one counts as absent
        return decode(stream.readline(400))
    return ""


def is_nbgrader(tree: Tree, folder: str, lesson: str) -> bool:
    """One student can make their own folder look like nbgrader's, so that is not enough."""
    students = [files for top, files in tree.items() if "/" in files[0].name]
    if not any(file.name.split("/")[1:-1][:1] == [lesson] for each in students for file in each):
        return False
    stamped = (
        any(re.fullmatch(r"[^/]*/[^/]*/timestamp\.txt", f.name) for f in s) for s in students
    )
    return stem(folder) == "submitted" or (len(students) == len(tree) > 1 and all(stamped))


def nbgrader(tree: Tree, lesson: str, strays: list[str]) -> list[Entry]:
    entries = []
    for student, files in tree.items():
        handed_in = by_top_name(inside(files)).get(lesson)
        if not handed_in:
            strays.append(f"{student} was not graded: there is no {student}/{lesson} folder.")
            continue
        entry = Entry(student, inside(handed_in), known_as=student, lms="nbgrader")
        for file in entry.files:
            if file.name == "timestamp.txt" and file.kind == "file":
                entry.submitted_at = lms.read_time(_head(file))
                if not entry.submitted_at:
                    entry.flags.append(Flag("late", "timestamp.txt cannot be read."))
        entries.append(entry)
    return entries
