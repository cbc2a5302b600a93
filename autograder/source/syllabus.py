"""What a lesson asks for, and how far a file has come with it."""

from collections.abc import Collection

from msgspec import Struct

from autograder.source.outline import Statement
from autograder.source.text import Source


class Syllabus(Struct, frozen=True):
    lesson: str
    exercises: dict[str, list[str]]  # of this lesson and the earlier ones, in teaching order
    starters: list[str] = []  # the drafts of the stubs that come with some code
    variables: list[str] = []  # the exercises that are neither functions nor classes

    @property
    def own(self) -> list[str]:
        return self.exercises[self.lesson]

    @property
    def taught(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.exercises.values() for name in names))

    def before(self, exercise: str) -> list[str]:
        """The exercises that this one of the lesson's may build on."""
        earlier_lessons = [name for name in self.taught if name not in self.own]
        earlier = earlier_lessons + self.own[: self.own.index(exercise)]
        return [name for name in earlier if name not in self.variables]

    def is_stub(self, statement: Statement) -> bool:
        """Whether it is an exercise just as it was handed out."""
        if statement.is_blank:
            return statement.binds[0] in self.variables
        is_untouched = statement.is_placeholder or statement.draft in self.starters
        return bool(statement.todo_line) and is_untouched

    def is_begun(self, statement: Statement) -> bool:
        return not (statement.is_placeholder or self.is_stub(statement))

    def progress(self, source: Source, names: Collection[str] | None = None) -> dict[str, bool]:
        """The exercises that a file itself defines, and whether each is begun."""
        names = self.own if names is None else names
        found: dict[str, bool] = {}
        for statement in source.outline.statements:
            imported = {each.name for each in statement.imports}
            for name in statement.binds:
                if name in names and name not in imported:
                    found[name] = found.get(name, False) or self.is_begun(statement)
        return found
