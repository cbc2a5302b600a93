"""What the Canvas and Moodle exports share. They only read the results folder."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Unusable
from autograder.gradebook.attempts import Identity
from autograder.gradebook.book import Gradebook
from autograder.gradebook.matching import Match, Matcher
from autograder.gradebook.record import Result
from autograder.gradebook.roster import Person, Roster
from autograder.gradebook.settle import extended_due
from autograder.gradebook.sheet import Row, figure
from autograder.reports.outputs import write_outputs
from autograder.reports.views import counted, who

UNMARKED = "Left out as pending, until staff mark their written answers"


@dataclass
class Exported:
    lines: list[str]  # for the instructor
    pending: int  # students whose work has no score to export


class Pair(NamedTuple):
    person: Person
    result: Result


class Export:
    """A graded class on its way into a sheet. Nothing is written before `finish`."""

    def __init__(self, results_dir: Path, roster: Roster, out: Path) -> None:
        self.book = Gradebook.open(results_dir)
        self.results = self.book.results()
        self.roster, self.sheet, self.out = roster, roster.sheet, out
        self.archive = out.parent / f"{out.stem}-feedback.zip"
        self.lines: list[str] = []
        self.absent: list[tuple[Person, Result | None]] = []
        self.unplaced: list[str] = []  # work that is somebody's in the sheet, but not clearly whose
        self.doubted: list[str] = []
        self.strays: list[str] = []
        self.changed: list[Row] = []

    def match(self) -> list[Pair]:
        """The people who have work or a mark."""
        found, rowless = self._results_by_person()
        pairs = []
        for person in self.roster.people:
            work = [result for result in found[person] if result.has_work]
            if work[1:]:
                self.unplaced.append(f"{named(person)} fits {' and '.join(map(who, work))}.")
            elif work:
                pairs.append(Pair(person, work[0]))
            else:
                self.absent.append((person, next(iter(found[person]), None)))
        if not pairs:
            raise Unusable(
                f"No row of {self.sheet.path} has a graded student's id, such as "
                f"{self.results[0].student}. Download the sheet of this course and assignment."
                + "".join(f"\n{line}" for line in self.unplaced[:3])
            )
        self.tell("Left out, as it is not clear whose work it is", self.unplaced)
        self.tell("Filled in, but check the name", self.doubted)
        self.tell("Graded, but with no row in the sheet", rowless)
        return pairs

    def _results_by_person(self) -> tuple[dict[Person, list[Result]], list[str]]:
        """With those who have no row in the sheet. Doubtful matches are noted on the way."""
        identities = [result.identity or Identity((result.student,)) for result in self.results]
        matcher = Matcher(self.roster, identities)
        found, rowless = defaultdict(list), []
        for result, identity in zip(self.results, identities, strict=True):
            match = matcher.match(identity)
            # An id that no LMS gave may be from a roster of another kind.
            if not (match.people or identity.lms) and (namesake := matcher.by_name(identity)):
                match = Match(namesake)
            for person in match.people:
                found[person].append(result)
            is_settled = bool(result.adjustment and "identity" in result.adjustment.settled)
            if result.has_work and match.doubt and not match.people:
                self.unplaced.append(f"{who(result)}: {match.doubt}")
            elif result.has_work and match.doubt and not is_settled:
                self.doubted.append(f"{who(result)}: {match.doubt}")
            elif (result.has_work or result.adjustment) and not match.people:
                rowless.append(who(result))
                if not is_settled:
                    self.strays.append(f"{who(result)} has no row in the sheet.")
        return found, rowless

    def fill(self, pairs: list[Pair], column: int, maximum: float | None, cap: bool) -> list[Pair]:
        """Returns those with a score. Only a grade that differs from the sheet's is uploaded."""
        scored = [pair for pair in pairs if pair.result.score is not None]
        replaced, capped = [], []
        for person, result in scored:
            scale = maximum / result.max_score if maximum and result.max_score else 1
            grade, before = (result.score or 0) * scale, person.row[column]
            if cap and maximum and round(grade, 2) > maximum:
                grade = maximum
                capped.append(named(person))
            self.sheet.write(person.row, column, grade)
            if _digits(before) != _digits(person.row[column]):
                self.changed.append(person.row)
                if before:
                    replaced.append(f"{named(person)}: {before} becomes {person.row[column]}")
        scaled = f"out of {figure(maximum)}" if maximum else "unscaled, as the sheet has no maximum"
        heading, same = self.sheet.header[column].strip(), len(scored) - len(self.changed)
        also = f" The sheet already has {same} more." * bool(same)
        self.lines.insert(0, f"{counted(len(self.changed), 'grade')} in {heading}, {scaled}.{also}")
        self.tell("Replaces a grade that was in the sheet", replaced)
        self.tell("Cut to the maximum, since this LMS takes no bonus", capped)
        late = [f"{named(p)}: {counted(r.days_late, 'day')}" for p, r in scored if r.penalty]
        self.tell("Lost points for lateness", late)
        return scored

    def fill_absent(self, column: int, zero: bool, locked: list[Person]) -> None:
        """A zero never replaces a grade, and waits for the end of an extension."""
        if zero and (unclear := self.unplaced + self.doubted + self.strays):
            raise Unusable(
                "No zeros are given while it is not clear whose some of the work is. Grade with a "
                "--roster that has the LMS's names and any teams. For someone who has left, put "
                f"identity in the adjustments' settled column.\n{unclear[0]}"
            )
        zeroed, left = [], []
        for person, result in self.absent:
            has_uploaded = person.submitted not in ("", "-")  # since the download, perhaps
            is_extended = result and _has_open_extension(result)
            is_open = person.row[column] or person in locked or has_uploaded or is_extended
            if zero and not is_open:
                self.sheet.write(person.row, column, 0)
                self.changed.append(person.row)
                zeroed.append(named(person))
            else:
                left.append(named(person))
        self.tell("Given 0 for handing in nothing", zeroed)
        self.tell("In the sheet with no submission, so left alone", left)
        if left and not zero:
            self.lines.append("To give them 0, add --zero-missing.")

    def tell(self, heading: str, items: list[str]) -> None:
        if items:
            self.lines += [f"{heading} ({len(items)}):", *(f"  {item}" for item in items)]

    def upload(self, columns: list[int]) -> bytes:
        """Any other cell would undo what has been entered in the LMS since the download."""
        return self.sheet.to_bytes(columns, sorted(self.changed, key=lambda row: row.number))

    def finish(self, files: dict[Path, bytes], steps: list[str]) -> Exported:
        write_outputs(files)
        faults = [who(result) for result in self.results if result.has_fault]
        self.tell(
            "Left out after a grader fault or a damaged record; fix it and grade again", faults
        )
        self.tell(UNMARKED, unmarked(self.results))
        for path in self.book.changed_sheets:
            self.lines.append(
                f"{path} changed after grading. The upload follows it; grade again for the report."
            )
        self.lines += ["Next, in this order:", *(f"  {n}. {s}" for n, s in enumerate(steps, 1))]
        return Exported(self.lines, sum(result.is_pending for result in self.results))


def shared(members: list[Result]) -> bool:
    """Whether one page will do for a team. What staff said of one member is not for the others."""
    first = members[0]
    return all((r.adjustment, r.attempt) == (first.adjustment, first.attempt) for r in members)


def unmarked(results: list[Result]) -> list[str]:
    return [f"{who(result)}: {', '.join(result.unmarked)}" for result in results if result.unmarked]


def named(person: Person) -> str:
    own = next(filter(None, person.ids))
    return f"{person.name} ({own})" if person.name else own


def _has_open_extension(result: Result) -> bool:
    if not (result.adjustment and result.adjustment.extension_days):
        return False
    if not result.deadline:
        return True
    return extended_due(result.deadline, result.adjustment) > datetime.now(UTC)


def _digits(grade: str) -> str:
    grade = grade.replace(",", ".")
    return grade.rstrip("0").rstrip(".") if "." in grade else grade
