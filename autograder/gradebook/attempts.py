"""What was handed in, by whom and when, and the one rule that picks the attempt that counts."""

from collections.abc import Collection
from datetime import datetime
from pathlib import PurePath

from msgspec import Struct

from autograder.course.zones import in_zone
from autograder.diagnosis.verdict import Verdict
from autograder.flags import Flag


class Identity(Struct, frozen=True, omit_defaults=True):
    ids: tuple[str, ...]  # the likeliest first
    name: str = ""
    lms: str = ""  # the one that gave these ids


class Attempt(Struct, kw_only=True, omit_defaults=True):
    """Its code is stored beside these fields, and read only when needed."""

    who: Identity
    arrival: int  # higher for those that a later run first saw
    digest: str = ""  # of its files and its time
    download: str = ""  # the path that it was found in
    origin: list[str] = []  # its names there
    submitted_at: datetime | None = None
    upload: int = 0  # Canvas gives no time, but numbers its files in order
    marked_late: bool = False
    is_damaged: bool = False

    @property
    def owner(self) -> str:
        return self.who.ids[0]

    @property
    def label(self) -> str:
        if self.is_damaged:
            return "damaged"
        names = dict.fromkeys([*self.origin[:1], PurePath(self.download).name])
        return " in ".join(filter(None, names)) or "graded earlier"

    @property
    def is_timed(self) -> bool:
        return bool(self.submitted_at or self.upload)


class Marks(Struct, kw_only=True):
    """What the grader made of one attempt."""

    course_digest: str  # of all that decides marks, apart from the attempt
    exercises: dict[str, Verdict]
    problem: str | None = None
    notes: list[str] = []
    flags: list[Flag] = []
    version: int = 0  # which of the attempt's versions was graded
    code_digest: str = ""  # of the graded file, if it is begun
    copies_reference: bool = False

    @property
    def has_fault(self) -> bool:
        return any(verdict.outcome == "grader_fault" for verdict in self.exercises.values())


def latest(attempts: Collection[Attempt], timezone: str) -> Attempt:
    """By the LMS's times. One without a time is as late as the run that first saw it."""

    def by_time(attempt: Attempt) -> tuple[float, int, int]:
        moment = attempt.submitted_at
        return (
            in_zone(moment, timezone).timestamp() if moment else 0,
            attempt.upload,
            attempt.arrival,
        )

    timed = sorted((attempt for attempt in attempts if attempt.is_timed), key=by_time)
    untimed = [attempt for attempt in attempts if not attempt.is_timed]
    return max(timed[-1:] + untimed, key=lambda attempt: attempt.arrival)


def same_as(found: Attempt, earlier: list[Attempt], is_rerun: bool) -> Attempt | None:
    """The stored attempt that this one is. Work that was changed and changed back is new."""
    same = next((each for each in reversed(earlier) if each.digest == found.digest), None)
    if not same or found.is_timed:
        return same

    def is_from_same_source(other: Attempt) -> bool:
        is_same_lms = bool(other.who.lms) and other.who.lms == found.who.lms
        return other.download == found.download or (is_same_lms and not is_rerun)

    since = [each for each in earlier if each.arrival > same.arrival]
    return None if any(map(is_from_same_source, since)) else same
