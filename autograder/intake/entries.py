"""Whose work is where in the path given to `grade`."""

import os
from collections import defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path

from autograder.course.config import Limits
from autograder.errors import Unusable
from autograder.intake import layouts, lms
from autograder.intake.code import function_names
from autograder.intake.files import (
    ARCHIVE,
    CODE,
    MANIFEST,
    File,
    list_folder,
    list_zip,
    shared_zip,
    stem,
)
from autograder.intake.ids import packaged_id, safe_ids, says_nothing
from autograder.intake.layouts import Entry, Tree
from autograder.intake.unpack import Refused, Unpacker
from autograder.text import decode

__all__ = ["Entry", "find_entries"]

_MAX_WRAPPERS = 8


def find_entries(
    path: Path, lesson: str, functions: list[str], limits: Limits, skip: Path | None = None
) -> tuple[list[Entry], list[str]]:
    """One entry for each student, and a line about each thing that belongs to nobody."""
    name = path.resolve().name if path.name in ("", "..") else path.name
    itself = File(name, str(path.resolve()))
    upload = None if _is_download(itself) else lms.recognise([name])[1].get(name)
    files = _list(path, skip, is_one_file=bool(upload or packaged_id(name, lesson)))
    if files and len(files) == 1 and files[0].member is None and _is_download(files[0]):
        return find_entries(Path(files[0].path), lesson, functions, limits)
    strays: list[str] = []
    entries: list[Entry] | None
    if files is None:
        entries = layouts.download({name: [itself]}, lesson, strays)
        entries = entries or [_lone([itself], [name], lesson, limits)]
    elif upload and upload.prefix == name:  # one student's folder out of a download
        tree = {name: [file.renamed(f"{name}/{file.name}") for file in files]}
        entries = layouts.download(tree, lesson, strays)
    else:
        entries, wrappers = _find_class(files, name, lesson, strays, is_zip=path.is_file())
        if entries is None and path.is_file():
            entries, strays = [_lone([itself], [name, *wrappers], lesson, limits)], []
        elif entries is None:
            parent = [path.resolve().parent.name] if name == "assignments" else []
            entries, strays = [_lone(files, [*wrappers, name, *parent], lesson, limits)], []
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
    files: list[File], name: str, lesson: str, strays: list[str], is_zip: bool
) -> tuple[list[Entry] | None, list[str]]:
    """Go down through wrapper folders. Gives their names, and None for one student's work."""
    tree, wrappers = layouts.by_top_name(files), list[str]()
    while len(wrappers) < _MAX_WRAPPERS and not (is_zip and MANIFEST in tree):
        if entries := layouts.download(tree, lesson, strays):
            return entries, wrappers
        if layouts.is_nbgrader(tree, [name, *wrappers][-1], lesson):
            return layouts.nbgrader(tree, lesson, strays), wrappers
        work = [top for top in tree if layouts.is_hand_in(tree[top])]
        if "submitted" in tree and "nbgrader_config.py" in tree:
            work = ["submitted"]
        elif _is_one_students(tree, lesson):
            break
        if len(work) == 1 and work[0] not in ("", "..") and "/" in tree[work[0]][0].name:
            strays += [layouts.stray(top) for top in tree if top not in work]
            wrappers += work
            tree = layouts.by_top_name(layouts.inside(tree[work[0]]))
            continue
        owners = [stem(name), *wrappers] if is_zip and tree else wrappers
        if len(work) < 2 and not all(says_nothing(owner, lesson) for owner in owners):
            break
        return layouts.by_name(tree, lesson, strays), wrappers
    return None, wrappers


def _is_one_students(tree: Tree, lesson: str) -> bool:
    """Is there a file such as `<lesson>.py`, with no class of other answers beside it?"""
    generic = [top for top in sorted(tree) if says_nothing(stem(top), lesson)]
    own = [file for top in generic if CODE.search(top) for file in tree[top]]
    own += [file for file in tree.get("assignments", []) if file.name == f"assignments/{lesson}.py"]
    if not own:
        return False
    main = min(own, key=lambda file: lesson not in file.name.lower())
    functions = _functions(main)

    def is_rival(file: File) -> bool:
        if "/" not in file.name and ARCHIVE.search(file.name):
            return True
        theirs = _functions(file)
        return bool(theirs & functions if functions else theirs)

    others = (top for top in tree if top not in generic or not top.lower().startswith(lesson))
    rivals = (top for top in others if main not in tree[top] and any(map(is_rival, tree[top])))
    found = list(islice(rivals, 3))
    named = [top for top in found if top not in generic]
    return len(found) < 3 and len(named) < (2 if lesson in main.name.lower() else 1)


def _functions(file: File) -> set[str]:
    if file.kind == "file" and CODE.search(file.name):
        with suppress(Exception), file.open() as stream:  # read_submission reports any damage
            text = decode(stream.read(2**20))
            return function_names(text.replace('"def ', "\ndef ").replace("\\n", "\n")) - {"main"}
    return set()


def _lone(files: list[File], names: list[str], lesson: str, limits: Limits) -> Entry:
    """One submission. It goes by the first of `names` that says anything, or else by its claim."""
    for name in names:
        student = packaged_id(name, lesson) or stem(name)
        if student != stem(name) or not says_nothing(student, lesson):
            return Entry(student, files, known_as=student)
    with suppress(Refused):
        if claim := Unpacker(limits, files).claimed_student():
            return Entry(claim, files, flags=["The id is the one that the package claims."])
    return Entry(stem(names[0]), files)


def _one_each(entries: list[Entry]) -> list[Entry]:
    """Keep each student's first entry: a layout lists them in its order of preference."""
    by_student = defaultdict(list)
    for entry in entries:
        by_student[entry.student].append(entry)
    chosen = []
    for student, safe_id in safe_ids(by_student).items():
        entry, *others = by_student[student]
        if others:
            passed_over = ", ".join(other.origin[0] for other in others)
            entry.flags.append(f"Several entries: graded {entry.origin[0]}, not {passed_over}.")
        if safe_id != student:
            entry.flags.append(f"The id {student[:80]!r} is not a safe, unique folder name.")
        entry.student = safe_id
        chosen.append(entry)
    return sorted(chosen, key=lambda entry: entry.student)
