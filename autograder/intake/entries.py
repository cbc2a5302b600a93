"""Whose work is where in the path given to `grade`."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from zipfile import is_zipfile

from autograder.course.config import Limits
from autograder.errors import Unusable
from autograder.flags import Flag
from autograder.intake import layouts, lms
from autograder.intake.files import File, list_folder, list_zip, shared_zip, stem
from autograder.intake.ids import packaged_id, safe_ids, says_nothing
from autograder.intake.layouts import Entry
from autograder.intake.manifest import MANIFEST
from autograder.intake.unpack import Refused, Unpacker
from autograder.intake.whose import Whose
from autograder.text import shorten

__all__ = ["Entry", "find_entries"]

_MAX_WRAPPERS = 8
_NAMED_AFTER_THE_LESSON = Flag(
    "identity",
    "This entry is named after the lesson, not a student. If the whole folder is one student's, "
    "grade it into a new folder with --one-student.",
)


def find_entries(
    path: Path, whose: Whose, skip: Path | None = None
) -> tuple[list[Entry], list[str]]:
    """Each student's entries, and a line about each thing that belongs to nobody."""
    name = path.resolve().name if path.name in ("", "..") else path.name
    itself = File(name, str(path.resolve()))
    upload = None if _is_download(itself) else lms.recognise([name])[1].get(name)
    lesson, limits = whose.syllabus.lesson, whose.limits
    is_code = path.is_file() and not is_zipfile(path) and whose.held(name, [itself]).defines
    is_one_file = bool(is_code or upload or packaged_id(name, lesson) or whose.is_class is False)
    files = _list(path, skip, is_one_file)
    if files and len(files) == 1 and files[0].member is None and _is_download(files[0]):
        return find_entries(Path(files[0].path), whose)
    strays: list[str] = []
    entries: list[Entry] | None
    if files is None:
        entries = layouts.download({name: [itself]}, lesson, strays)
        if not entries and (is_code or layouts.is_hand_in([itself])):
            entries = [_lone([itself], [name], lesson, limits)]
    elif upload and upload.prefix == name:  # one student's folder out of a download
        tree = {name: [file.renamed(f"{name}/{file.name}") for file in files]}
        entries = layouts.download(tree, lesson, strays)
    else:
        entries, wrappers, answers = _find_class(files, name, whose, strays, path.is_file())
        if entries is None:
            parent = [path.resolve().parent.name] if name == "assignments" else []
            names = [name, *wrappers] if path.is_file() else [*wrappers, name, *parent]
            names += [stem(answers[0])] if len({*map(stem, answers)}) == 1 < len(answers) else []
            lone = _lone([itself] if path.is_file() else files, names, lesson, limits)
            if len(answers) > 1:
                doubt = (
                    f"Read as one student's work, though {shorten(', '.join(answers), 200)} each "
                    "hold answers. If they are a class, grade again with --class."
                )
                lone.flags.append(Flag("identity", doubt))
            entries, strays = [lone], []
    if not entries:
        raise Unusable(
            f"{path} holds no submissions to {lesson}. Give an LMS download, a folder with "
            "one entry for each student, or one submission."
        )
    return _one_each(entries), sorted(strays)


def _is_download(file: File) -> bool:
    named = file.name.startswith("gradebook_") or file.name.lower() == "submissions.zip"
    return named and file.kind == "file" and file.name.lower().endswith(".zip")


def _list(path: Path, skip: Path | None, is_one_file: bool) -> list[File] | None:
    """What is in a folder, or in a zip that could hold a class."""
    try:
        if path.is_dir():
            return list(list_folder(path, skip))
        if path.is_file():
            path.open("rb").close()
            if is_one_file or path.suffix.lower() != ".zip":
                return None
            shared_zip.cache_clear()
            return list_zip(shared_zip(str(path.resolve()), os.getpid()), str(path.resolve()))
    except Exception as error:  # a damaged zip raises errors of many unrelated types
        raise Unusable(f"{path} is corrupt or unreadable ({error}). Get a fresh copy.") from None
    raise Unusable(f"{path} is not a file or a folder. Check the path.")


def _find_class(
    files: list[File], name: str, whose: Whose, strays: list[str], is_zip: bool
) -> tuple[list[Entry] | None, list[str], list[str]]:
    """The class, and the wrapper folders above it. For one student: None, and where answers are."""
    lesson = whose.syllabus.lesson
    tree, wrappers = layouts.by_top_name(files), list[str]()
    if whose.is_class is False:
        return None, [], []
    while len(wrappers) < _MAX_WRAPPERS and not (is_zip and MANIFEST in tree):
        if entries := layouts.download(tree, lesson, strays):
            return entries, wrappers, []
        if layouts.is_nbgrader(tree, [name, *wrappers][-1], lesson):
            return layouts.nbgrader(tree, lesson, strays), wrappers, []
        work = [top for top in tree if layouts.is_hand_in(tree[top])]
        if "submitted" in tree and "nbgrader_config.py" in tree:
            work = ["submitted"]
        is_wrapper = len(work) == 1 and work[0] not in ("", "..") and "/" in tree[work[0]][0].name
        if is_wrapper and not whose.is_handout(tree):
            strays += [layouts.stray(top) for top in tree if top not in work]
            wrappers += work
            tree = layouts.by_top_name(layouts.inside(tree[work[0]]))
            continue
        if (answers := whose.one_students(tree)) is not None:
            return None, wrappers, answers
        owners = [stem(name), *wrappers] if is_zip and tree else wrappers
        if len(work) < 2 and not all(says_nothing(owner, lesson) for owner in owners):
            break
        entries = layouts.by_name(tree, lesson, strays)
        for entry in entries:
            if whose.is_lessons_own(entry.origin[0]) and len(entries) > 1:
                entry.flags.append(_NAMED_AFTER_THE_LESSON)
        return entries, wrappers, []
    return None, wrappers, []


def _lone(files: list[File], names: list[str], lesson: str, limits: Limits) -> Entry:
    """One submission. It goes by the first of `names` that says anything, or else by its claim."""
    for name in names:
        student = packaged_id(name, lesson) or stem(name)
        if student != stem(name) or not says_nothing(student, lesson):
            return Entry(student, files, known_as=student)
    with suppress(Refused):
        if claim := Unpacker(limits, files).manifest.student:
            claimed = Flag("identity", "The id is the one that the package claims.")
            return Entry(claim, files, flags=[claimed])
    return Entry(stem(names[0]), files)


def _one_each(entries: list[Entry]) -> list[Entry]:
    """Each student's first entry, which the layout prefers, after any earlier attempts."""
    by_student = defaultdict(list)
    for entry in entries:
        by_student[entry.student].append(entry)
    chosen = []
    for student, safe_id in safe_ids(by_student).items():
        entry, *others = by_student[student]
        if others:
            passed_over = ", ".join(other.origin[0] for other in others)
            text = f"Several entries: graded {entry.origin[0]}, not {passed_over}."
            entry.flags.append(Flag("attempt", text))
        for each in [*(other for other in reversed(others) if other.submitted_at), entry]:
            if safe_id != student:
                text = f"The id {student[:80]!r} is not a safe, unique folder name."
                each.flags.append(Flag("identity", text))
            each.student = safe_id
            chosen.append(each)
    return sorted(chosen, key=lambda entry: entry.student)
