"""A lesson as it lies on the student's own disk."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.course.config import Limits
from autograder.intake.choice import Choice
from autograder.intake.files import CODE, File, is_junk
from autograder.intake.submission import listed, why_nothing
from autograder.intake.unpack import Refused, Unpacker
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules, Source


class OwnWork(NamedTuple):
    modules: Modules
    files: dict[str, bytes]  # as they are handed in
    notes: list[str]
    problem: str | None = None
    saved_at: float = 0  # of the lesson's file
    rival: str = ""  # the file that `autograder package` would take, if it is another


def read_own_work(
    folders: list[Path],
    syllabus: Syllabus,
    limits: Limits,
    instead: Source | None = None,
    has_run: Source | None = None,
) -> OwnWork:
    """`instead` is taken for the lesson's file, whatever the folders hold.

    With `has_run`, the work is the notebook in which those cells were run, if that is saved.
    """
    given = {instead.name: instead} if instead else {}
    files, unpacked, sources = dict[str, Path](), Unpacker(limits, []), given
    try:
        while more := [f for f in _code(folders, sources.values()) if f.name not in files]:
            files |= {file.name: Path(file.path) for file in more}
            unpacked.add(more)
            sources = unpacked.sources(syllabus) | given
        saved_at = {name: path.stat().st_mtime for name, path in files.items()}
    except (OSError, Refused) as error:
        return OwnWork({}, {}, [], f"{folders[-1]} cannot be read. {error}")

    choice = Choice(sources, syllabus, saved_at)
    graded = next(iter(given or choice.versions(syllabus.lesson)), None)
    if not graded:
        return OwnWork({}, {}, [], why_nothing(unpacked, sources, syllabus))
    packaged, graded = graded, (has_run and _open_notebook(choice, has_run)) or graded
    paths = choice.imported(graded)
    handed_in = {
        _file_name(name, choice.sources[path]): unpacked.contents.get(path)
        or choice.sources[path].text.encode()
        for name, path in paths.items()
    }
    notes = [*unpacked.skipped, *(_on_versions(choice, paths) if packaged == graded else ())]
    is_rival = packaged != graded and any(syllabus.progress(choice.sources[packaged]).values())
    rival = packaged if is_rival else ""
    return OwnWork(choice.modules(paths), handed_in, notes, None, saved_at.get(graded, 0), rival)


def _open_notebook(choice: Choice, has_run: Source) -> str | None:
    """A kernel is not told its notebook's name, and the student may be working in a copy."""
    run = {statement.text for statement in has_run.outline.statements if statement.function}

    def shared(path: str) -> int:
        statements = choice.sources[path].outline.statements
        return sum(s.text in run and choice.syllabus.is_begun(s) for s in statements)

    notebooks = [path for path, source in choice.sources.items() if source.cells]
    own = [path for path in choice.versions(choice.syllabus.lesson) if path in notebooks][:1]
    since = choice.saved_at[own[0]] if own else 0
    later = [path for path in notebooks if choice.saved_at[path] > since and shared(path)]
    return max(own + later, key=shared, default=None)


def _code(folders: list[Path], sources: Iterable[Source]) -> list[File]:
    """Subfolders only for what is imported, as a notebook may lie in a huge folder."""
    names = {each.module.split(".")[0] for source in sources for each in source.outline.imports}
    patterns = ["*"]
    for name in filter(str.isidentifier, names):
        patterns += [f"{name}/**/*.py", f"*/{name}.py"]
    found = {
        path.relative_to(folder).as_posix(): path
        for folder in folders
        for pattern in patterns
        for path in folder.glob(pattern)
        if CODE.search(path.name) and path.is_file()
    }
    return [File(name, str(path)) for name, path in found.items() if not is_junk(name)]


def _on_versions(choice: Choice, paths: dict[str, str]) -> Iterator[str]:
    mentioned = list(paths.values())
    for lesson in choice.syllabus.exercises:
        if lesson in paths and (older := choice.versions(lesson)[1:]):
            mentioned += older
            yield f"Using {paths[lesson]}, which was saved after {listed(older)}."
    if rivals := choice.rivals(mentioned):
        yield f"Using {mentioned[0]}. The answers in {listed(rivals)} do not count."


def _file_name(module: str, source: Source) -> str:
    path = module.replace(".", "/") + "/__init__" * source.name.endswith("__init__.py")
    return path + (".ipynb" if source.cells else ".py")
