"""Which entries of a download are attempts that the results folder does not have yet."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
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

    def add(
        self, entry: Entry, download: Path, limits: Limits, read: Callable[[Entry], Submission]
    ) -> None:
        earlier = self.by_owner[entry.student]
        found = Attempt(
            who=Identity((entry.student, *entry.other_ids), printable(entry.name), entry.lms),
            arrival=max(self.first_arrival, 1 + earlier[-1].arrival if earlier else 0),
            digest=_digest(entry, limits),
            download=printable(str(download.resolve())),
            origin=list(map(printable, entry.origin)),
            submitted_at=entry.submitted_at,
            upload=entry.upload,
            marked_late=entry.marked_late,
        )
        attempt = same_as(found, earlier)
        if not attempt and (
            attempt := as_migrated(self.store, found, earlier, partial(read, entry))
        ):
            attempt.digest, attempt.download = found.digest, found.download
            self.store.add(attempt, read(entry))
        if not attempt:
            earlier.append(attempt := found)
            self.attempts.append(attempt)
            self.new.add(self.store.attempt_file(attempt))
        self.entries[self.store.attempt_file(attempt)] = entry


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
