"""How the cells that a kernel has run differ from the saved file, which is what gets graded."""

from collections.abc import Collection
from dataclasses import dataclass

from autograder.source.outline import Statement
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import shorten

SAVE = "Save the notebook (Ctrl+S, or Cmd+S)"


@dataclass
class Drift:
    live: Source
    saved: Source
    syllabus: Syllabus
    unsaved_cells: Collection[int]  # those that ran after the file was last saved

    def only_live(self) -> list[Statement]:
        return _lacking(self.live, self.saved)

    def only_saved(self) -> list[Statement]:
        return _lacking(self.saved, self.live)

    def is_unsaved(self, statement: Statement) -> bool:
        return self.live.cell_at(statement.line) in self.unsaved_cells

    def of_function(self, name: str) -> str:
        """What to do if the function itself differs."""
        ran, kept = self.live.outline.binding(name), self.saved.outline.binding(name)
        kept = [each for each in kept if self.syllabus.is_begun(each)] or kept
        if not ran or (kept and _words(kept[-1]) == _words(ran[-1])):
            return ""
        if not self.saved.cells:
            if not any(self.syllabus.progress(self.saved).values()):
                return f"{name} is not saved yet. {SAVE}."
            return f"{self.saved.name} is handed in, not this notebook. {SAVE} to change that."
        if _words(ran[-1]) in map(_words, kept):
            return self.defined_twice(name)
        if self.is_unsaved(ran[-1]):
            return f"The cell that defines {name} differs from the saved notebook. {SAVE}."
        return self._not_run(kept[-1]) if kept else self._not_saved(ran[-1])

    def defined_twice(self, name: str) -> str:
        attempts = self.saved.outline.binding(name)
        attempts = [each for each in attempts if each.function and self.syllabus.is_begun(each)]
        if len(set(map(_words, attempts))) < 2:
            return ""
        return (
            f"{name} is defined twice in the saved file: at {self._at(attempts[-2])}, and again "
            f"at {self._at(attempts[-1])}. The last one is graded, so delete the one you do not "
            "want, and save."
        )

    def of_the_rest(self, name: str) -> str:
        """What to do if something else differs that the function may need."""
        unrelated = set(self.syllabus.own) - {*self.syllabus.before(name)}
        ran = [each for each in self.only_live() if each.function not in unrelated]
        kept = [each for each in self.only_saved() if each.function not in unrelated]
        edited = {bound for each in kept for bound in each.binds}
        advice = [
            self._not_saved(each)
            for each in sorted(ran, key=lambda each: (not each.function, not each.binds))
            if self.is_unsaved(each) or edited.isdisjoint(each.binds)
        ]
        return " ".join(advice[:1] + [self._not_run(each) for each in kept[:1]])

    def _not_saved(self, statement: Statement) -> str:
        what = f"The cell with `{_opening(statement)}` was run here, but is not in the saved file."
        if self.is_unsaved(statement):
            return f"{what} {SAVE}."
        return f"{what} Put it back and save, or restart the kernel to do without it."

    def _not_run(self, statement: Statement) -> str:
        return (
            f"In the saved file, `{_opening(statement)}` ({self._at(statement)}) differs from "
            "what was run here. Run that cell, then check again."
        )

    def _at(self, statement: Statement) -> str:
        cell = self.saved.cell_at(statement.line)
        return f"cell {cell} from the top" if cell else self.saved.where(statement.line)


def _lacking(source: Source, other: Source) -> list[Statement]:
    held = set(map(_words, other.outline.statements))
    return [each for each in source.outline.statements if _words(each) not in held]


def _words(statement: Statement) -> str:
    return "\n".join(line.rstrip() for line in statement.text.rstrip().split("\n"))


def _opening(statement: Statement) -> str:
    return shorten(statement.text.strip().partition("\n")[0], 60)
