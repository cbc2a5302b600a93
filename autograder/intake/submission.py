"""From one student's files to the code that is marked."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from autograder.course.config import Limits
from autograder.flags import Flag
from autograder.intake.choice import Choice
from autograder.intake.files import is_named_after
from autograder.intake.layouts import Entry
from autograder.intake.manifest import SelfCheck
from autograder.intake.unpack import Refused, Unpacker, unpack
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules, Source
from autograder.text import shorten

_MAX_LISTED = 5


class Submission(Struct):
    versions: list[Modules] = []  # more than one if several files could be the work
    notes: list[str] = []  # for the student
    flags: list[Flag] = []  # for staff
    problem: str | None = None  # why nothing can be graded
    self_check: SelfCheck | None = None


def read_submission(entry: Entry, syllabus: Syllabus, limits: Limits) -> Submission:
    """Never raises for any content. The entry's own flags are not repeated."""
    try:
        unpacked, sources = unpack(entry.files, limits, syllabus)
    except Refused as refusal:
        return Submission(problem=str(refusal))
    flags, claim = [], unpacked.manifest.student
    if claim and entry.known_as and claim.casefold() != entry.known_as.casefold():
        flags.append(Flag("identity", f"The package names another student, {shorten(claim, 80)}."))

    choice, notes = Choice(sources, syllabus, {}), unpacked.skipped[:_MAX_LISTED]
    graded = choice.versions(syllabus.lesson)
    if not graded:
        return Submission(flags=flags, problem=why_nothing(unpacked, sources, syllabus))
    if unpacked.wanted:
        found = shorten(graded[0], 80)
        notes.append(f"The answers were found in {found}. Hand in {syllabus.lesson}.py next time.")
    paths = [choice.imported(path) for path in graded]
    if rivals := choice.rivals([path for each in paths for path in each.values()]):
        notes.append(f"Several files hold answers: graded {listed(graded)}, not {listed(rivals)}.")
    flags += [Flag("files", note) for note in notes]
    are_twins = len({path.rpartition("/")[0] for path in graded}) == 1
    if graded[1:] and not (are_twins and is_named_after(graded[0], syllabus.lesson)):
        flags.append(
            Flag("files", f"Several files hold answers, and the best counts: {listed(graded)}.")
        )
    versions = [choice.modules(each) for each in paths]
    for path, modules in zip(graded, versions, strict=True):
        if not are_twins:  # their own names may be the same
            modules[syllabus.lesson] = replace(modules[syllabus.lesson], name=shorten(path, 80))
    return Submission(versions, notes, flags, self_check=unpacked.manifest.self_check)


def listed(paths: Iterable[str]) -> str:
    return shorten(", ".join(paths), 200)


def why_nothing(unpacked: Unpacker, sources: dict[str, Source], syllabus: Syllabus) -> str:
    if unpacked.skipped:
        return " ".join(unpacked.skipped[:_MAX_LISTED])
    looked_in = listed(source.name for source in sources.values())
    if sources and not any(source.text.strip() for source in sources.values()):
        return f"What was handed in is empty: there is no code in {looked_in}."
    if sources:
        return f"No file defines any of {', '.join(syllabus.own)}. Looked in {looked_in}."
    only = f", only {listed(unpacked.others)}" if unpacked.others else ""
    found = listed(unpacked.unsupported) or f"No Python file or notebook was handed in{only}"
    return f"{found}. Hand in a .py file, a notebook, or a zip that holds one."
