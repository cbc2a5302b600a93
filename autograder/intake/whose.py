"""Whether a folder holds one student's files or a class. docs/submissions.md has the rule."""

from contextlib import suppress
from dataclasses import dataclass, field

from autograder.course.config import Limits
from autograder.intake.files import CODE, File, is_named_after, module_name, stem
from autograder.intake.ids import says_nothing
from autograder.intake.layouts import Tree, is_hand_in
from autograder.intake.manifest import MANIFEST
from autograder.intake.unpack import Refused, unpack
from autograder.source.syllabus import Syllabus

_ENOUGH = 10  # entries with exercises: more than one student keeps, so no more need be read


@dataclass
class Held:
    """What one file, archive or subfolder holds."""

    top: str
    defines: bool = False
    is_begun: bool = False
    imports: set[str] = field(default_factory=set)  # only of a loose file


@dataclass
class Whose:
    syllabus: Syllabus
    limits: Limits
    is_class: bool | None = None  # if the instructor has said

    def held(self, top: str, files: list[File]) -> Held:
        held = Held(top)
        with suppress(Refused):  # read_submission reports it
            for source in unpack(files, self.limits, self.syllabus)[1].values():
                progress = self.syllabus.progress(source)
                held.defines |= bool(progress)
                held.is_begun |= any(progress.values())
                if CODE.search(top):
                    held.imports |= {
                        each.module.partition(".")[0] for each in source.outline.imports
                    }
        held.imports.discard(stem(top))
        return held

    def is_lessons_own(self, top: str) -> bool:
        return bool(CODE.search(top)) and is_named_after(top, self.syllabus.lesson)

    def is_handout(self, tree: Tree) -> bool:
        """Or its assignments folder, or an unzipped package."""
        if any(self.is_lessons_own(file.name) for file in tree.get("assignments", [])):
            return True
        return any(map(self.is_lessons_own, tree)) and ("conftest.py" in tree or MANIFEST in tree)

    def one_students(self, tree: Tree) -> list[str] | None:
        """The entries that hold a single student's answers, or None for a class."""
        if self.is_class:
            return None
        tops = [top for top in tree if is_hand_in(tree[top])]
        entries: list[Held] = []
        for top in tops or tree:
            entries.append(self.held(top, tree[top]))
            if sum(entry.defines for entry in entries) > _ENOUGH:
                return None
        defining = [entry for entry in entries if entry.defines]
        imported = set().union(*(entry.imports for entry in entries))
        has_own_file = any(map(self.is_lessons_own, tree))
        authors = {
            stem(entry.top)
            for entry in defining
            if stem(entry.top) not in imported
            and not (self._is_nameless(entry) and (has_own_file or not entry.is_begun))
        }
        if len(authors - {"assignments"}) > 1:
            return None
        code = [entry for entry in entries if CODE.search(entry.top)]
        signs = (
            self.is_handout(tree),
            any(map(self._is_nameless, defining or code[:1] * (len(code) == 1))),
            defining and imported & set(map(stem, tops)),
            defining and not tops,
            len(defining) > 1,  # all of one name
        )
        return [entry.top for entry in defining if entry.is_begun] if any(signs) else None

    def _is_nameless(self, entry: Held) -> bool:
        is_code = bool(CODE.search(entry.top))
        return is_code and says_nothing(module_name(entry.top), self.syllabus.lesson)
