"""Which of a student's files is graded, and which modules go with it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from autograder.course.config import Limits
from autograder.intake.code import MAX_PACKAGE_DEPTH, imports, progress
from autograder.intake.files import list_folder, stem
from autograder.intake.layouts import Entry
from autograder.intake.unpack import Refused, Unpacker, label, unpack
from autograder.text import shorten
from autograder.worker.source import Source

_LIBRARIES = {"numpy", "pandas", "matplotlib", "pytest"}  # a student's file never stands in
_COPY_MARK = re.compile(r"(-\d+| ?\(\d+\)|-[0-9a-f-]{36})\Z")  # added by Canvas or a browser
_MAX_LISTED = 5
_MAX_HELPERS = 50


class Submission(Struct):
    modules: dict[str, Source] = field(default_factory=dict)  # by import name
    notes: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # for staff
    problem: str | None = None  # why nothing can be graded


def read_submission(
    entry: Entry, lesson: str, exercises: dict[str, list[str]], limits: Limits
) -> Submission:
    """Never raises for any content. The entry's own flags are not repeated."""
    try:
        taught = [name for names in exercises.values() for name in names]
        unpacked, sources = unpack(entry.files, limits, exercises[lesson], taught)
    except Refused as refusal:
        return Submission(problem=str(refusal))
    submission = Submission(notes=unpacked.skipped[:_MAX_LISTED])
    claim = unpacked.claimed_student()
    if claim and entry.known_as and claim.casefold() != entry.known_as.casefold():
        submission.flags.append(f"The package names another student, {shorten(claim, 80)}.")

    ranked = _candidates(sources, lesson, exercises[lesson])
    if not ranked:
        problem = _why_nothing(unpacked, sources, exercises[lesson])
        return Submission(flags=submission.flags, problem=problem)
    graded, *others = ranked
    if unpacked.by_content:
        found = f"The answers were found in {shorten(graded, 80)}. Hand in {lesson}.py next time."
        submission.notes.append(found)
    submission.flags += submission.notes
    submission.modules = _modules(sources, graded, lesson, exercises)
    words = sources[graded].text.split() if others else []
    rivals = [
        path
        for path in others
        if _module_name(path) not in exercises.keys() - {lesson}
        and all(sources[path].text != used.text for used in submission.modules.values())
        and sources[path].text.split() != words
        and any(progress(sources[path].text, exercises[lesson]).values())
    ]
    if rivals:
        chosen = f"Several files hold answers: graded {shorten(graded, 80)}, not {_list(rivals)}."
        submission.notes.append(chosen)
        submission.flags.append(chosen)
    return submission


def read_folder(
    folder: Path, lesson: str, exercises: dict[str, list[str]], limits: Limits
) -> Submission:
    try:
        files = list(list_folder(folder))
    except OSError as error:
        return Submission(problem=f"{folder} cannot be read: {error.strerror}.")
    return read_submission(Entry(folder.name, files), lesson, exercises, limits)


def _list(paths: Iterable[str]) -> str:
    return shorten(", ".join(paths), 200)


def _module_name(path: str) -> str:
    return _COPY_MARK.sub("", stem(label(path)))


def _candidates(sources: dict[str, Source], lesson: str, functions: list[str]) -> list[str]:
    """The files that define any of a lesson's functions, the one to grade first."""
    own = {path: progress(source.text, functions) for path, source in sources.items()}
    helpers = {_module_name(path): path for path in sources if _module_name(path) != lesson}
    wanted: dict[str, dict[str, set[str]]] = {path: defaultdict(set) for path in sources}
    for path, source in sources.items():
        for dotted in imports(source.text) if len(sources) > 1 else ():
            *modules, name = dotted.split(".")
            if modules and modules[-1] in helpers:
                wanted[path][helpers[modules[-1]]].update(functions if name == "*" else [name])

    def borrowed(path: str, seen: set[str]) -> dict[str, bool]:
        """The exercises that a file takes from the student's other files with `from`."""
        found: dict[str, bool] = {}
        seen.add(path)
        for helper, names in wanted[path].items():
            if helper not in seen and len(seen) < _MAX_HELPERS:
                offered = borrowed(helper, seen) | own[helper]
                found |= {name: begun for name, begun in offered.items() if name in names}
        return found

    ranks = {}
    for path, source in sources.items():
        name = stem(label(path)).lower()
        taken = borrowed(path, set()) if own[path] or name == lesson else {}
        if found := taken | own[path]:
            named = (name != lesson, not name.startswith(lesson))
            place = (not taken, bool(source.cells), path.count("/"), path)
            ranks[path] = (-sum(found.values()), named, -len(found), place)
    return sorted(ranks, key=ranks.__getitem__)


def _modules(
    sources: dict[str, Source], graded: str, lesson: str, exercises: dict[str, list[str]]
) -> dict[str, Source]:
    modules = {lesson: sources[graded]}
    others = {path: source for path, source in sources.items() if path != graded}
    if not others:
        return modules
    importable = _importable(others, graded.rpartition("/")[0])
    for name in exercises.keys() - {lesson}:
        importable.pop(name, None)
    pending, seen, shown = [(sources[graded], "")], {lesson}, {sources[graded].name}
    while pending:
        source, package = pending.pop()
        for name in imports(source.text, package):
            if name in seen or name.partition(".")[0] in _LIBRARIES:
                continue
            seen.add(name)
            path = importable.get(name)
            if name in exercises:
                path = next(iter(_candidates(others, name, exercises[name])), None)
            if path:
                clashes = sources[path].name in shown  # tracebacks tell files apart by name
                modules[name] = replace(sources[path], name=path) if clashes else sources[path]
                shown.add(sources[path].name)
                is_package = _module_name(path) == "__init__"
                pending.append((sources[path], name if is_package else name.rpartition(".")[0]))
    return modules


def _importable(sources: dict[str, Source], home: str) -> dict[str, str]:
    """Each file under every dotted name that could reach it. Those nearest `home` win."""

    def distance(path: str) -> tuple[bool, int, bool, int, str]:
        outside = not path.startswith(home)
        return outside, path.count("/"), bool(sources[path].cells), len(path), path

    names: dict[str, str] = {}
    for path in sorted(sources, key=distance):
        parts = [*path.split("/")[-MAX_PACKAGE_DEPTH:-1], _module_name(path)]
        if parts[-1] == "__init__":
            parts.pop()
        for start in range(len(parts)):
            names.setdefault(".".join(parts[start:]), path)
    return names


def _why_nothing(unpacked: Unpacker, sources: dict[str, Source], functions: list[str]) -> str:
    if unpacked.skipped:
        return " ".join(unpacked.skipped[:_MAX_LISTED])
    looked_in = _list(source.name for source in sources.values())
    if sources and not any(source.text.strip() for source in sources.values()):
        return f"What was handed in is empty: there is no code in {looked_in}."
    if sources:
        return f"No file defines any of {', '.join(functions)}. Looked in {looked_in}."
    only = f", only {_list(unpacked.others)}" if unpacked.others else ""
    found = _list(unpacked.unsupported) or f"No Python file or notebook was handed in{only}"
    return f"{found}. Hand in a .py file, a notebook, or a zip that holds one."
