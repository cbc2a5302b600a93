"""The whole term in one sheet: a row for each student, and a column for each lesson."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import Unusable
from autograder.gradebook.book import Gradebook
from autograder.gradebook.matching import names_agree, words
from autograder.gradebook.record import Result
from autograder.gradebook.sheet import IdIndex, figure
from autograder.reports.grades import as_csv, inert
from autograder.reports.outputs import write_outputs
from autograder.reports.views import counted, who
from autograder.text import shorten


@dataclass(eq=False)
class TermRow:
    student: str
    name: str
    has_lasting_id: bool
    results: dict[str, Result] = field(default_factory=dict)


class Term:
    def __init__(self) -> None:
        self.rows: list[TermRow] = []
        self.by_id: IdIndex[TermRow] = IdIndex([])
        self.by_word: dict[str, set[TermRow]] = defaultdict(set)
        self.doubts: list[str] = []
        self.lacks_ids = False

    def add(self, folder: Path, results: list[Result], is_alone: bool) -> None:
        is_moodle = any(result.identity and result.identity.lms == "Moodle" for result in results)
        namesakes = Counter(frozenset(words(result.name)) for result in results)
        found = []
        for result in results:
            ids = [result.student] * (not _is_renumbered(result, is_moodle)) + result.other_ids
            name = frozenset(words(result.name))
            if not (ids or is_alone) and (not name or namesakes[name] > 1):
                raise Unusable(
                    f"In {folder}, {who(result)} has no name of their own, and Moodle's numbers "
                    "change with each assignment. Grade each lesson with its worksheet as --roster."
                )
            row = self._with_id(result, ids)
            if not row and namesakes[name] == 1 and (self.lacks_ids or not ids):
                row = self._with_name(name, ids, namesakes)
            found.append((result, ids, name, row))
        for result, ids, name, row in found:
            if not row:
                self.rows.append(row := TermRow([*ids, result.student][0], result.name, bool(ids)))
            elif ids and not row.has_lasting_id:
                row.student, row.has_lasting_id = ids[0], True
            self._enter(folder, result, row)
            self.lacks_ids |= not ids
            for each in ids:
                self.by_id.add(each, row)
            for word in name:
                self.by_word[word].add(row)

    def name_the_renumbered(self) -> None:
        """Where Moodle's numbers are all that is known, and they differ, names stand for ids."""
        rows = [row for row in self.rows if not row.has_lasting_id]
        numbers = [number for row in rows for number in {r.student for r in row.results.values()}]
        if not len(rows) == len(numbers) == len(set(numbers)):
            for row in rows:
                row.student = row.name

    def perhaps_twice(self) -> list[str]:
        """The names of those who have two rows, with no lesson in both."""
        by_name: dict[frozenset[str], list[TermRow]] = defaultdict(list)
        for row in filter(lambda row: row.name, self.rows):
            by_name[frozenset(words(row.name))].append(row)
        return sorted(
            one.name
            for one, *others in by_name.values()
            if any(one.results.keys().isdisjoint(other.results) for other in others)
        )

    def _with_id(self, result: Result, ids: list[str]) -> TermRow | None:
        for each in ids:
            rows = self.by_id.matches(each)
            # A roster's other numbers can clash by chance with ids of another kind.
            is_sure = each == result.student or not each.isdecimal()
            for row in rows:
                if (is_sure and row.student == each) or names_agree(row.name, result.name):
                    return row
        return None

    def _with_name(
        self, name: frozenset[str], ids: list[str], classmates: Collection[frozenset[str]]
    ) -> TermRow | None:
        """Only where one side has no id to go by. Either may lack a middle name."""
        rarest = sorted((self.by_word[word] for word in name if self.by_word[word]), key=len)
        rows = {row: frozenset(words(row.name)) for each in rarest[:2] for row in each}
        rows = {row: own for row, own in rows.items() if not (ids and row.has_lasting_id)}
        found = [row for row, own in rows.items() if own == name] or [
            row
            for row, own in rows.items()
            if len(own & name) > 1 and (own < name or name < own) and own not in classmates
        ]
        return found[0] if len(found) == 1 else None

    def _enter(self, folder: Path, result: Result, row: TermRow) -> None:
        earlier = row.results.get(result.lesson)
        if earlier and earlier.has_work and result.has_work:
            raise Unusable(
                f"{who(result)} has a mark for {result.lesson} in {folder} and in another folder."
            )
        if not names_agree(row.name, result.name):
            self.doubts.append(f"{row.student} is {row.name}, but {result.name} in {folder}.")
        row.name = row.name or result.name
        if not earlier or result.has_work:
            row.results[result.lesson] = result


def _is_renumbered(result: Result, is_moodle: bool) -> bool:
    """Moodle numbers the students anew for each assignment."""
    number, identity = result.student.rstrip("~"), result.identity
    is_moodles = bool(identity and (identity.lms, identity.ids[0]) == ("Moodle", number))
    return number.isdecimal() and (is_moodles or (is_moodle and not result.name))


def write_term(folders: list[Path], out: Path) -> tuple[list[str], int]:
    """What to tell the instructor, and how many students have no total yet."""
    books = [
        Gradebook.open(folder, as_graded=True)
        for folder in dict.fromkeys(map(Path.resolve, folders))
    ]
    order = max((book.policy.lessons for book in books), key=len)
    graded = [book.policy.lesson for book in books]
    lessons = [lesson for lesson in dict.fromkeys([*order, *graded]) if lesson in graded]
    term = Term()
    for book in books:
        term.add(book.store.out, book.results(), len(books) == 1)
    term.name_the_renumbered()

    table, pending = [["student", "name", *lessons, "total"]], []
    for row in sorted(term.rows, key=lambda row: row.student):
        scores = [result.score if (result := row.results.get(name)) else None for name in lessons]
        is_pending = any(r.is_pending for r in row.results.values())
        total = None if is_pending else sum(filter(None, scores))
        pending += [row.student] * is_pending
        marks = [figure(number, 6) for number in [*scores, total]]
        table.append([inert(row.student), inert(row.name), *marks])
    write_outputs({out: as_csv(table)})

    most = sum({book.policy.lesson: sum(book.policy.points.values()) for book in books}.values())
    lines = [f"{out} has {counted(len(term.rows), 'student')}, with totals out of {figure(most)}."]
    lines += ["A lesson that was not handed in is blank, and adds nothing.", *term.doubts]
    lines += [
        f"{path} changed after {book.policy.lesson} was graded. To apply it, grade that again."
        for book in books
        for path in book.changed_sheets
    ]
    if twice := term.perhaps_twice():
        lines.append(
            f"These names have two rows, as their ids differ between lessons: "
            f"{shorten('; '.join(twice), 300)}. If each is one person, grade every lesson with "
            "the same --roster."
        )
    if pending:
        lines.append(f"No total yet, as a mark is pending: {', '.join(pending)}")
    for lesson in lessons:
        results = [row.results[lesson] for row in term.rows if lesson in row.results]
        if waiting := sum(len(result.unmarked) for result in results):
            lines.append(f"{lesson} has {counted(waiting, 'written answer')} still to mark.")
        if faults := sum(result.has_fault for result in results):
            cause = "a grader fault or a damaged record"
            lines.append(f"{lesson} has {counted(faults, 'mark')} held back by {cause}.")
    return lines, len(pending)
