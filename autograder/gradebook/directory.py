"""Finds the students that a row of the adjustments sheet means."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from autograder.errors import Unusable
from autograder.flags import Flag
from autograder.gradebook.matching import names_agree
from autograder.gradebook.roster import MAX_ID
from autograder.gradebook.sheet import IdIndex, key
from autograder.gradebook.students import Student

UNKNOWN = Flag("identity", "Only the adjustments know this id, and nothing was handed in under it.")


class Directory:
    def __init__(self, students: list[Student], has_roster: bool) -> None:
        """Without a roster, an id that nobody has is added to `students`."""
        self.students, self.has_roster = students, has_roster
        self.ids = IdIndex((student.id, student) for student in students)
        self.other_ids = IdIndex((each, s) for s in students if s.person for each in s.person.ids)
        self.lms_ids = IdIndex((s.identity.ids[0], s) for s in students if s.identity)

    def find(self, typed: str, error: Callable[[str], Unusable]) -> list[Student]:
        if not typed:
            raise error("the student is blank. Fill it in or delete the row.")
        found = (
            self.ids.matches(typed) or self.other_ids.matches(typed) or self.lms_ids.matches(typed)
        )
        if not found and typed.startswith("'"):  # our sheets guard an id that is like a formula
            found = self.ids.matches(typed[1:])
        if len({student.id for student in found}) > 1:
            raise error(f"{typed!r} could be {' or '.join(s.id for s in found)}. Write it exactly.")
        if found := found[:1] or [s for s in self.students if key(typed) in _teams(s)]:
            return found
        if meant := self._likely(typed):
            raise error(f"no student has the id {typed!r}. Did you mean {' or '.join(meant[:3])}?")
        if self.has_roster or len(typed.encode()) > MAX_ID:
            raise error(f"no student has the id {typed!r}. Correct it, or add it to the roster.")
        self.students.append(student := Student(typed, flags=[UNKNOWN]))
        self.ids.add(typed, student)
        return [student]

    def _likely(self, typed: str) -> list[str]:
        def names(student: Student) -> list[str]:
            return list(filter(key, [student.name, *(each.who.name for each in student.attempts)]))

        named = [
            f"{student.id} ({names(student)[0]})"
            for student in self.students
            if re.search(r"[^\W\d_]", typed) and any(names_agree(typed, n) for n in names(student))
        ]
        # An id with other digits is another person, however near it is.
        digits = re.findall(r"\d", typed)
        alike = [s.id for s in self.students if s.attempts or s.person]
        alike = [each for each in alike if re.findall(r"\d", each) == digits]
        return named or get_close_matches(typed, alike, n=1, cutoff=0.85)


def _teams(student: Student) -> set[str]:
    return set(filter(None, map(key, student.person.teams if student.person else [])))
