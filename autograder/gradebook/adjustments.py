"""Staff's sheets of marks, bonuses, extensions and comments, merged."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from autograder.course.config import suggest
from autograder.diagnosis.verdict import Verdict
from autograder.errors import Unusable
from autograder.flags import Kind
from autograder.gradebook.directory import Directory
from autograder.gradebook.policy import Policy
from autograder.gradebook.record import Adjustment
from autograder.gradebook.sheet import Row, Sheet, figure, key, read_sheet
from autograder.gradebook.students import Student
from autograder.gradebook.written import answer_id

NUMBERS = ("score", "extension_days", "bonus", "attempt")
COLUMNS = ("student", "mistake", "lesson", "exercise", *NUMBERS, "settled", "comment")
FOR_ANSWERS = ("answer", "max_score", "answer_id")  # the other columns of answers.csv
LONGEST_EXTENSION = 366
LARGEST_BONUS = 1000
KINDS: tuple[str, ...] = get_args(Kind)
_YES, _NO = ("yes", "y", "x", "true", "all", "bonus"), ("", "no", "n", "false")


@dataclass
class Adjustments:
    by_student: dict[str, Adjustment] = field(default_factory=lambda: defaultdict(Adjustment))
    # With the key "" in place of an exercise, a score is for whichever one has the mistake.
    by_mistake: dict[str, Adjustment] = field(default_factory=lambda: defaultdict(Adjustment))
    # By student, then by exercise and answer id. Each holds only while that answer counts.
    by_answer: dict[str, dict[tuple[str, str], Adjustment]] = field(default_factory=dict)

    def of(self, student: str, verdicts: dict[str, Verdict]) -> Adjustment | None:
        """A student's own row beats one for their mistake."""
        own = self.by_student.get(student)
        for name, verdict in verdicts.items():
            if mark := self.by_answer.get(student, {}).get((name, answer_id(verdict))):
                own = _with_rule(own or Adjustment(), mark, name, verdict.max_score)
            rules = (self.by_mistake.get(key(mistake)) for mistake in verdict.mistakes)
            if rule := next(filter(None, rules), None):
                own = _with_rule(own or Adjustment(), rule, name, verdict.max_score)
        return own


def _with_rule(own: Adjustment, rule: Adjustment, exercise: str, most: float) -> Adjustment:
    scores, bonuses = dict(own.scores), dict(own.bonuses)
    if exercise in rule.scores or "" in rule.scores:
        scores.setdefault(exercise, rule.scores.get(exercise, min(rule.scores.get("", 0), most)))
    if exercise in rule.bonuses or "" in rule.bonuses:
        bonuses.setdefault(exercise, rule.bonuses.get(exercise, rule.bonuses.get("", 0)))
    comments = list(dict.fromkeys(own.comments + rule.comments))
    return replace(own, scores=scores, bonuses=bonuses, comments=comments)


class _Origin(NamedTuple):
    value: object
    where: str
    answer: str  # its id, if the row names one


def read_adjustments_sheet(path: Path, data: bytes) -> Sheet:
    return read_sheet(
        path,
        data,
        lambda keys: "student" in keys or "mistake" in keys,
        "the columns student, exercise, score, extension_days and comment",
        is_certain=lambda keys: {"student", "exercise", "answer"} <= set(keys),
    )


def read_adjustments(policy: Policy, directory: Directory) -> Adjustments:
    merged, origins = Adjustments(), defaultdict[tuple[str, str], list[_Origin]](list)
    for kept in policy.adjustments:
        sheet = read_adjustments_sheet(kept.path, kept.data)
        columns = {name: sheet.column(name) for name in (*COLUMNS, "answer_id")}
        _refuse_misnamed(sheet, [name for name in COLUMNS if columns[name] is None])
        for row in sheet.rows:
            _Line(sheet, row, columns, policy, origins).add_to(merged, directory)
    return merged


@dataclass
class _Line:
    sheet: Sheet
    row: Row
    columns: dict[str, int | None]
    policy: Policy
    origins: dict[tuple[str, str], list[_Origin]]  # each number so far, and where it was set

    def __getitem__(self, column: str) -> str:
        return self.row[self.columns[column]]

    def error(self, problem: str) -> Unusable:
        return self.sheet.error(self.row, problem)

    def add_to(self, merged: Adjustments, directory: Directory) -> None:
        if self._choice("lesson", self.policy.lessons) not in ("", self.policy.lesson):
            return
        if self["answer_id"]:
            if not any(self[name] for name in (*NUMBERS, "settled", "comment")):
                return  # not marked yet
            if not self["exercise"]:
                raise self.error("the exercise is blank. Fill it in, or clear the answer_id.")
        if self.row.cells[len(self.sheet.header) :] and self["score"] and self["extension_days"]:
            raise self.error("it has more cells than the header. Write 1.5, not 1,5.")
        if mistake := self["mistake"]:
            if any(self[name] for name in ("student", "extension_days", "attempt", "settled")):
                raise self.error("beside a mistake, give only an exercise, marks and a comment.")
            rule = merged.by_mistake[key(mistake)]
            self._fill_marks(rule, f"the mistake {mistake}", is_mistake=True)
            return
        for student in directory.find(self["student"], self.error):
            own = merged.by_student[student.id]
            if answer := key(self["answer_id"]):
                exercise = self._choice("exercise", list(self.policy.points))
                answers = merged.by_answer.setdefault(student.id, {})
                self._fill_marks(answers.setdefault((exercise, answer), Adjustment()), student.id)
            else:
                self._fill_marks(own, student.id)
            self._fill_decisions(own, student)

    def _fill_decisions(self, adjustment: Adjustment, student: Student) -> None:
        """The extension, the attempt that counts, and the flags that are settled."""
        if days := self._number("extension_days", student.id, LONGEST_EXTENSION):
            adjustment.extension_days = days
        if self["attempt"]:
            number = self._number("attempt", student.id, len(student.attempts))
            if not number or not number.is_integer():
                raise self.error(f"the attempts of {student.id} are numbered from 1.")
            adjustment.attempt = int(number)
        if key(self["settled"]) in _YES:
            adjustment.settled += KINDS
        elif key(self["settled"]) not in _NO:
            adjustment.settled.append(self._choice("settled", list(KINDS)))

    def _fill_marks(self, adjustment: Adjustment, whose: str, is_mistake: bool = False) -> None:
        points, exercise = self.policy.points, self._choice("exercise", list(self.policy.points))
        most = points[exercise] if exercise else (max if is_mistake else sum)(points.values())
        if key(self["bonus"]) in _YES:
            most += LARGEST_BONUS
        elif key(self["bonus"]) not in _NO:
            what = f"the bonus of {exercise}" if exercise else "the bonus"
            # Two bonuses with different reasons may be meant to add up, so they conflict too.
            bonus = self._number("bonus", whose, LARGEST_BONUS, what, self["comment"])
            adjustment.bonuses[exercise] = bonus or 0
        what = f"the score of {exercise}" if exercise else f"the {'final ' * (not is_mistake)}score"
        if (score := self._number("score", whose, most, what)) is not None:
            if exercise or is_mistake:
                adjustment.scores[exercise] = score
            else:
                adjustment.total = score
        if comment := re.sub("\r\n?", "\n", self["comment"]):
            comment = f"{exercise}: {comment}" if exercise else comment
            adjustment.comments += [comment] * (comment not in adjustment.comments)

    def _choice(self, column: str, known: list[str]) -> str:
        typed = self[column]
        found = [typed] if typed in known else [name for name in known if key(name) == key(typed)]
        if typed and not found:
            noun = "kind of flag" if column == "settled" else column
            raise self.error(f"there is no {noun} {typed!r}. {suggest(typed, known)}")
        return found[0] if typed else ""

    def _number(
        self, column: str, whose: str, most: float, what: str = "", reason: str = ""
    ) -> float | None:
        if (number := self.sheet.number(self.row, self.columns[column])) is None:
            return None
        what = what or column
        if not 0 <= number <= round(most, 6):
            problem = f"{what} must be from 0 to {most:g}, not {figure(number, 6)}."
            if column == "score" and number > 0:
                problem += " For more, put yes in a column called bonus."
            raise self.error(problem)
        here = f"{self.sheet.path}, row {self.row.number}"
        answer = key(self["answer_id"]) if column in ("score", "bonus") else ""
        for other in self.origins[whose, what]:
            is_for_another_answer = answer and other.answer and answer != other.answer
            if other.value != (number, reason) and not is_for_another_answer:
                raise self.error(f"{other.where} sets {what} for {whose} too. Keep one of them.")
        self.origins[whose, what].append(_Origin((number, reason), here, answer))
        return number


def _refuse_misnamed(sheet: Sheet, absent: list[str]) -> None:
    """Columns of the instructor's own are welcome, unless one may stand for one of ours."""
    numeric = [name for name in absent if name in ("score", "extension_days")]
    has_answers = "answer" in sheet.keys or "answerid" in sheet.keys
    for index, heading in enumerate(sheet.header):
        if key(heading) in map(key, COLUMNS + FOR_ANSWERS * has_answers):
            continue
        meant = get_close_matches(heading.lower(), absent, n=1, cutoff=0.8)
        meant = meant or [name for name in absent if key(heading).startswith(name[:4])]
        if not meant and any(re.fullmatch(r"\d\d?([.,]\d+)?", row[index]) for row in sheet.rows):
            meant = numeric
        if meant:
            raise Unusable(
                f"{sheet.path}: the column {heading!r} would be ignored. "
                f"Rename it to {' or '.join(meant)}, or delete it."
            )
