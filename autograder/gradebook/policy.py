"""What staff have decided for a results folder, as the last run of `grade` was told it."""

import os
from datetime import UTC
from pathlib import Path
from urllib.parse import quote, unquote

from msgspec import Struct

from autograder.course.config import Config
from autograder.course.zones import in_zone
from autograder.gradebook.record import Deadline
from autograder.gradebook.roster import read_roster


class KeptSheet(Struct):
    """Where a sheet is, and a copy for the day that it is moved."""

    quoted_path: str
    data: bytes

    @classmethod
    def of(cls, path: Path) -> "KeptSheet":
        return cls(quote(os.fsencode(path.resolve())), path.read_bytes())

    @property
    def path(self) -> Path:
        return Path(unquote(self.quoted_path, errors="surrogateescape"))

    def now(self) -> "KeptSheet":
        return KeptSheet(self.quoted_path, self.path.read_bytes()) if self.path.exists() else self


class Policy(Struct, kw_only=True):
    lesson: str
    title: str = ""
    lessons: list[str] = []  # all of the course's, in order
    points: dict[str, float] = {}
    course_digest: str = ""  # of the course that these points are from
    timezone: str = "UTC"
    deadline: Deadline | None = None
    roster: KeptSheet | None = None
    roster_covers: int | None = None  # the last arrival that had come when this roster was given
    adjustments: list[KeptSheet] = []
    downloads: list[str] = []  # a digest of each that has been graded
    blank_sheets: dict[str, str] = {}  # by name, the digest of each answers sheet as it was written

    @property
    def sheets(self) -> list[KeptSheet]:
        return [self.roster, *self.adjustments] if self.roster else self.adjustments

    @property
    def changed_adjustments(self) -> list[Path]:
        return [sheet.path for sheet in self.adjustments if sheet.now() != sheet]

    def read_adjustments_again(self) -> None:
        self.adjustments = [sheet.now() for sheet in self.adjustments]

    def read_roster_again(self) -> None:
        """Unless it has times or teams: the next assignment's may be saved under the same name."""
        if self.roster and (now := self.roster.now()) != self.roster:
            rosters = [read_roster(sheet.path, sheet.data) for sheet in (self.roster, now)]
            if not any(roster.is_for_one_assignment for roster in rosters):
                self.roster = now

    def follow(self, config: Config) -> None:
        lesson, self.deadline = config.lessons[self.lesson], None
        self.title, self.lessons, self.timezone = lesson.title, [*config.lessons], config.timezone
        if lesson.due:
            due = in_zone(lesson.due, config.timezone).astimezone(UTC)
            self.deadline = Deadline(due, config.timezone, config.late)
