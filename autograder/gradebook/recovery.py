"""Attempts made from result.json: for a folder of format 1, and for one that is damaged.

Nothing here writes to disk. No result.json changes until what it holds is stored, so a run that is
killed meanwhile starts again from the same place.
"""

import csv
import io
from collections.abc import Callable
from urllib.parse import quote

from msgspec.structs import replace

from autograder.flags import Flag
from autograder.gradebook.attempts import Attempt, Identity, Marks
from autograder.gradebook.policy import KeptSheet, Policy
from autograder.gradebook.record import Result
from autograder.gradebook.store import Marker, Store
from autograder.intake import lms
from autograder.intake.submission import Submission

OLD_DIGEST = "format-1"  # it was of the code as then read, so cannot be worked out again
NOT_KEPT = "The code of this attempt was not kept. Grade its download again."
# Format 1's flags have no kinds. These three are worked out afresh.
_DERIVED = ("The submission that was graded separately", "Marked late with no time", "Grader fault")


def recover(store: Store, shown: dict[str, Result | None]) -> tuple[Policy, list[Attempt]]:
    marker, attempts = store.marker, store.attempts()
    sound = {store.attempt_file(attempt) for attempt in attempts if not attempt.is_damaged}
    for student, result in shown.items():
        if result and result.attempt:
            if store.attempt_file(result.attempt) not in sound and not result.attempt.is_damaged:
                store.add(result.attempt, _submission(store, student))
        elif result and result.handed_in:
            _migrate(store, result, lambda attempt: store.attempt_file(attempt) not in sound)
    for student in {*marker.students, *shown} if marker.format == 1 else ():
        lost = store.attempt_file(Attempt(who=Identity((student,)), arrival=2))
        if not shown.get(student) and lost not in sound:
            store.unsaved[lost] = b""
    policy = marker.policy or _old_policy(marker, [result for result in shown.values() if result])
    return policy, store.attempts() if store.unsaved else attempts


def _submission(store: Store, student: str) -> Submission:
    result = store.shown_result(student)
    assert result
    received = result.received
    modules = dict(zip(received.modules, result.sources, strict=False))
    flags = [Flag("files", text) for text in received.flags]
    return Submission([modules] if modules else [], received.notes, flags, result.problem)


def _migrate(store: Store, result: Result, is_absent: Callable[[Attempt], bool]) -> None:
    system, uploads = lms.recognise(result.origin)
    first = next(iter(uploads.values()), None)
    system = system if first else "nbgrader" if result.submitted_at else ""
    attempt = Attempt(
        who=Identity((result.student, *(first.other_ids if first else ())), result.name, system),
        arrival=2,
        digest=OLD_DIGEST,
        origin=result.origin,
        submitted_at=result.submitted_at,
        upload=lms.newest(uploads.values()),
        marked_late=result.marked_late,
    )
    if result.received.replaces:
        if is_absent(replaced := replace(attempt, arrival=1)):
            store.add(replaced, Submission(problem=NOT_KEPT))
        attempt = Attempt(who=Identity((result.student,)), arrival=2, digest=OLD_DIGEST)
    if is_absent(attempt):
        judged = {
            name: replace(verdict, score=result.judged.get(name, verdict.score))
            for name, verdict in result.exercises.items()
        }
        flags = [Flag("other", text) for text in result.flags if not text.startswith(_DERIVED)]
        marks = Marks(
            course_digest=result.course_digest,
            exercises=judged,
            problem=result.problem,
            notes=result.notes,
            flags=flags,
        )
        store.add_marks(attempt, marks)
        store.add(attempt, _submission(store, result.student))


def _old_policy(marker: Marker, results: list[Result]) -> Policy:
    policy = Policy(lesson=marker.lesson, lessons=[marker.lesson])
    for result in results[:1]:
        policy.title, policy.deadline = result.title, result.deadline
        policy.timezone = result.deadline.timezone if result.deadline else "UTC"
        policy.points = {name: verdict.max_score for name, verdict in result.exercises.items()}
    if marker.format == 1 and marker.adjustments:
        policy.adjustments = [KeptSheet(quote(marker.adjustments, "/%"), _as_sheet(results))]
    return policy


def _as_sheet(results: list[Result]) -> bytes:
    """Format 1 kept no copy of the adjustments sheet, but each result holds its rows."""
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["student", "exercise", "score", "extension_days", "comment"])
    for result in results:
        if kept := result.adjustment:
            sheet.writerow([result.student, "", kept.total, kept.extension_days or "", ""])
            sheet.writerows([result.student, name, kept.scores[name]] for name in kept.scores)
            sheet.writerows([result.student, "", "", "", comment] for comment in kept.comments)
    return text.getvalue().encode()


def as_migrated(
    store: Store, found: Attempt, earlier: list[Attempt], read: Callable[[], Submission]
) -> Attempt | None:
    """The attempt of format 1 that this entry is: under the same names, the same code."""

    def code(submission: Submission) -> set[frozenset[str]]:
        """Each version's statements. Format 1 rewrote a notebook's magics, so not its script."""
        return {
            frozenset(
                statement.text
                for source in modules.values()
                for statement in source.outline.statements
                if statement.kind == "definition" or not source.cells
            )
            for modules in submission.versions
        }

    for old in reversed(earlier):
        stored = old.digest == OLD_DIGEST and store.submission(old)
        if stored and (old.origin, old.who.lms) == (found.origin, found.who.lms):
            if found.submitted_at and found.submitted_at != old.submitted_at:
                continue
            then, now = code(stored), code(read())
            if stored.problem == NOT_KEPT or then & now or not (then or now):
                return old
    return None
