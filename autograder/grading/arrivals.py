"""Which entries of a download are attempts that the results folder does not have yet."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from autograder.course.config import Limits
from autograder.course.layout import digest
from autograder.gradebook.attempts import Attempt, Identity, same_as
from autograder.gradebook.recovery import as_migrated
from autograder.gradebook.store import Store
from autograder.intake.files import CODE
from autograder.intake.layouts import Entry
from autograder.intake.submission import Submission
from autograder.text import printable


class Arrivals:
    def __init__(self, store: Store, attempts: list[Attempt]) -> None:
        self.store, self.attempts = store, attempts
        self.entries: dict[Path, Entry] = {}  # by the file of their attempt
        self.new: set[Path] = set()
        self.first_arrival = 1 + max((attempt.arrival for attempt in attempts), default=0)
        self.by_owner: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in attempts:
            self.by_owner[attempt.owner].append(attempt)

    def take(
        self,
        entries: list[Entry],
        download: Path,
        seen: list[str],
        limits: Limits,
        read: Callable[[Entry], Submission],
    ) -> str:
        """Returns the download's digest. `seen` holds those of the earlier ones."""
        place = printable(str(download.resolve()))
        found = [_as_attempt(entry, place, limits) for entry in entries]
        whole = digest(place.encode(), *((each.owner + each.digest).encode() for each in found))
        for entry, attempt in zip(entries, found, strict=True):
            known = same_as(attempt, self.by_owner[attempt.owner], is_rerun=whole in seen)
            known = known or self._migrated(attempt, cache(partial(read, entry)))
            known = known or self._new(attempt)
            self.entries[self.store.attempt_file(known)] = entry
        return whole

    def _migrated(self, found: Attempt, read: Callable[[], Submission]) -> Attempt | None:
        if old := as_migrated(self.store, found, self.by_owner[found.owner], read):
            old.digest, old.download = found.digest, found.download
            self.store.forget_marks(old)
            self.store.add(old, read())
        return old

    def _new(self, found: Attempt) -> Attempt:
        earlier = self.by_owner[found.owner]
        found.arrival = max([self.first_arrival, *(each.arrival + 1 for each in earlier)])
        earlier.append(found)
        self.attempts.append(found)
        self.new.add(self.store.attempt_file(found))
        return found


def _as_attempt(entry: Entry, download: str, limits: Limits) -> Attempt:
    return Attempt(
        who=Identity((entry.student, *entry.other_ids), printable(entry.name), entry.lms),
        arrival=0,
        digest=_digest(entry, limits),
        download=download,
        origin=list(map(printable, entry.origin)),
        submitted_at=entry.submitted_at,
        upload=entry.upload,
        marked_late=entry.marked_late,
    )


def _digest(entry: Entry, limits: Limits) -> str:
    """Of the files as they came, so that a release that reads them differently still knows them."""
    pieces = [ascii([entry.lms, entry.submitted_at, entry.upload, entry.marked_late]).encode()]
    room = int(limits.unpacked_mb * 2**20)
    # Code first, since whatever lies past the limit on size is not read.
    for file in sorted(entry.files, key=lambda file: (not CODE.search(file.name), file.name)):
        if file.kind != "folder":
            pieces.append(ascii(file.name.rpartition("/")[2]).encode())
        if file.kind == "file":
            with suppress(Exception), file.open() as stream:  # reading the entry says what is wrong
                data = stream.read(max(room, 0))
                pieces.append(digest(data).encode())
                room -= len(data)
    return digest(*pieces)
