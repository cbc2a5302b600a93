"""Whether a folder holds one student's files or a class, judged by who defines the exercises."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from autograder.course.config import Limits
from autograder.intake.code import imports, progress
from autograder.intake.files import CODE, MANIFEST, File, stem
from autograder.intake.ids import says_nothing
from autograder.intake.layouts import Tree, is_hand_in
from autograder.intake.unpack import Refused, unpack

_MOST_VERSIONS = 10  # more than one student keeps, whatever they are called
_COPY_MARKS = re.compile(
    r"\Acopy of |(?:(?:[ _-]++|\b)(?:copy(?: \d+)?|old|new|final|backup|untitled\d*|v\d)"
    r"| ?\(\d+\)){1,6}\Z"
)


@dataclass
class Work:
    """What one file, archive or subfolder holds."""

    top: str
    original: str  # its name without the marks of a copy
    is_generic: bool
    begun: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)

    def rivals(self, other: "Work") -> bool:
        """The same exercises, and neither is the other's copy, helper module or stub."""
        is_stub = not (self.begun and other.begun) and (self.is_generic or other.is_generic)
        is_helper = stem(self.top) in other.imported or stem(other.top) in self.imported
        is_copy = self.original == other.original
        return bool(self.defined & other.defined) and not (is_stub or is_helper or is_copy)


@dataclass
class Authorship:
    lesson: str
    functions: list[str]
    limits: Limits

    def work(self, top: str, files: list[File]) -> Work:
        original = _COPY_MARKS.sub("", stem(top)[:255].lower())
        if re.fullmatch(rf"(?i)|assignments|{self.lesson}(-\d)?", original):
            original = self.lesson
        work = Work(top, original, says_nothing(original, self.lesson))
        with suppress(Refused):  # read_submission reports it
            for source in unpack(files, self.limits, self.functions)[1].values():
                found = progress(source.text, self.functions)
                work.defined.update(found)
                work.begun.update(name for name in found if found[name])
                work.imported.update(imports(source.text) if CODE.search(top) else ())
        return work

    def is_handout(self, tree: Tree) -> bool:
        """Or its assignments folder, or an unzipped package."""
        own = f"{self.lesson}.py"
        if any(file.name == f"assignments/{own}" for file in tree.get("assignments", [])):
            return True
        return own in tree and ("conftest.py" in tree or MANIFEST in tree)

    def one_students(self, tree: Tree) -> list[str] | None:
        """The names that hold a single student's answers, or None for a class."""
        tops = [top for top in tree if is_hand_in(tree[top])]
        is_handout = self.is_handout(tree)
        # A handout may hold the package made from it, and LESSON.py may lie beside a second try.
        is_own_files = f"{self.lesson}.py" in tree and all(map(CODE.search, tops))
        works: list[Work] = []
        defining: list[Work] = []
        rivals = set()
        for top in tops or tree:
            works.append(work := self.work(top, tree[top]))
            if work.defined:
                if any(map(work.rivals, defining)):
                    rivals.add(work.original)
                defining.append(work)
            one_is_allowed = is_handout or (is_own_files and len(defining) == 2)
            if len(rivals) > one_is_allowed or len(defining) > _MOST_VERSIONS:
                return None
        loose = [work for work in works if CODE.search(work.top)]
        modules, answers = {stem(top) for top in tops}, {stem(work.top) for work in defining}
        is_only_code = len(loose) == 1 and not defining
        signs = (
            is_handout,
            defining and not tops,
            len(defining) > 1 and len({work.original for work in defining}) == 1,
            any(work.is_generic and (work.defined or is_only_code) for work in loose),
            any(w.imported & (modules if w.defined else answers) - {stem(w.top)} for w in loose),
        )
        return [work.top for work in defining if work.begun] if any(signs) else None
