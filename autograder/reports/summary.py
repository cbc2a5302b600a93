"""What the report and the terminal say about the class as a whole."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal, get_args

from autograder.diagnosis.slip_words import words_for
from autograder.diagnosis.verdict import Verdict
from autograder.flags import Flag, Kind
from autograder.gradebook.record import Result

MOST_ANSWERS = 20  # each with its example; the rarer ones are pooled by exercise
Section = Literal["concern", "mistake", "answer", "other", "copy", "absent"]
_FAILURES = {
    "wrong": "Other wrong answers, each given by few.",
    "error": "It raises an exception on the hidden inputs.",
    "timeout": "It runs out of time.",
    "memory": "It runs out of memory.",
    "not_started": "Not started.",
    "missing": "There is no function of this name.",
}


def _mistakes(verdict: Verdict) -> dict[str, tuple[str, str]]:
    """The words and a sample line of each."""
    samples = {fault.kind: fault.code for fault in verdict.faults}
    first = samples.get(verdict.mistake or "", next(iter(samples.values()), ""))
    return {
        mistake: (verdict.diagnosis, first)
        if mistake == verdict.mistake
        else (words_for(mistake), samples[mistake])
        for mistake in verdict.mistakes
    }


def _is_short(verdict: Verdict) -> bool:
    return verdict.score is not None and verdict.score < round(verdict.max_score, 6)


@dataclass(eq=False)
class Group:
    """Students with something in common. `id` tags their rows in the report's table."""

    id: str
    label: str
    exercise: str = ""
    verdict: Verdict | None = None  # of one member, to show
    flag: Flag | None = None
    name: str = ""  # of a mistake
    sample: str = ""  # one member's faulty line
    members: list[Result] = field(default_factory=list)


@dataclass
class Question:
    """An exercise that staff mark, with everyone who has an answer to it."""

    name: str
    max_score: float
    members: list[Result] = field(default_factory=list)

    @property
    def waiting(self) -> int:
        return sum(self.name in result.unmarked for result in self.members)


def _questions(results: list[Result]) -> dict[str, Question]:
    found: dict[str, Question] = {}
    for result in results:
        for name in result.written:
            question = found.setdefault(name, Question(name, result.exercises[name].max_score))
            question.members.append(result)
    return found


class Summary:
    def __init__(self, results: list[Result]) -> None:
        self.questions = _questions(results)
        self.waiting = sum(question.waiting for question in self.questions.values())
        # Until all are marked, the final scores are only those of whoever was marked first.
        self.is_automatic = any(result.unmarked and result.automatic for result in results)
        marks = list(map(self._mark, results))
        self.scores = sorted(score for score, _ in marks if score is not None)
        self.max_score = max((most for _, most in marks), default=0)
        self.outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        self.tags = {result.student: "" for result in results}
        self._groups: dict[tuple[Section, str, str, str], Group] = {}
        self.handed_in = [result for result in results if result.handed_in]
        answers = Counter(
            (name, verdict.answer)
            for result in self.handed_in
            for name, verdict in result.exercises.items()
            if verdict.answer and not verdict.mistake
        )
        self._common_answers = dict(answers.most_common(MOST_ANSWERS))
        for result in results:
            self._add(result)
        self._add_copies()

        kinds = get_args(Kind)
        self.concerns = self.ranked("concern")
        self.concerns.sort(key=lambda group: kinds.index(group.flag.kind) if group.flag else 0)
        self.faults = [
            group for group in self.concerns if group.flag and group.flag.kind == "fault"
        ]
        self.mean = statistics.fmean(self.scores) if self.scores else None
        self.median = statistics.median(self.scores) if self.scores else None
        full = sum((score or 0) >= round(most, 6) > 0 for score, most in marks)
        kind = " (automatic)" * self.is_automatic
        self.figures = {
            "Students": len(results),
            f"Mean{kind}": self.mean,
            f"Median{kind}": self.median,
            f"Full marks{kind}": full,
            "Late": sum(r.days_late > 0 if r.deadline else r.marked_late for r in results),
            "To review": len({r.student for group in self.concerns for r in group.members}),
        }
        if self.questions:
            self.figures["Answers to mark"] = self.waiting

    def _mark(self, result: Result) -> tuple[float | None, float]:
        """The score that the class's figures use, and the most that it can be."""
        if not self.is_automatic:
            return result.score, result.max_score
        verdicts = [v for name, v in result.exercises.items() if name not in self.questions]
        is_known = result.handed_in and all(verdict.score is not None for verdict in verdicts)
        score = round(sum(verdict.score or 0 for verdict in verdicts), 6)
        return score if is_known else None, sum(verdict.max_score for verdict in verdicts)

    def ranked(self, section: Section) -> list[Group]:
        groups = (group for key, group in self._groups.items() if key[0] == section)
        return sorted(groups, key=lambda group: -len(group.members))

    def _add(self, result: Result) -> None:
        for flag in result.concerns:
            self._join(result, "concern", flag.text, flag.exercise).flag = flag
        if not result.handed_in:
            label = "Nothing was handed in." if result.score is None else "Marked by staff alone."
            self._join(result, "absent", label)
            return
        for name, verdict in result.exercises.items():
            if name not in self.questions:
                self.outcomes[name][verdict.outcome] += 1
            elif name in result.written and _is_short(verdict):
                self._join(result, "other", "Staff gave the answer less than full marks.", name)
            if verdict.outcome in _FAILURES and not result.problem:
                self._add_failure(result, name, verdict)
        if result.problem and result.score is not None:
            self._join(result, "other", "Nothing in the work could be graded.")
        if result.penalty:
            self._join(result, "other", "Handed in late.")
        if result.is_overruled:
            self._join(result, "other", "Marks set by staff.")

    def _add_failure(self, result: Result, name: str, verdict: Verdict) -> None:
        if verdict.mistake:
            for mistake, (label, sample) in _mistakes(verdict).items():
                group = self._join(result, "mistake", label, name, mistake)
                group.name, group.sample = mistake, group.sample or sample
            return
        if verdict.answer and (name, verdict.answer) in self._common_answers:
            group = self._join(result, "answer", "", name, verdict.answer)
        else:
            raises = verdict.outcome == "error" and verdict.error
            label = f"It fails with {verdict.error}." if raises else _FAILURES[verdict.outcome]
            self._join(result, "other", label, name)
            return
        group.verdict = group.verdict or verdict

    def _add_copies(self) -> None:
        alike = defaultdict(list)
        for result in self.handed_in:
            if result.copies_reference:
                self._join(result, "copy", "Every function is the reference solution's own code.")
            elif result.code_digest:
                alike[result.code_digest].append(result)
        for code, members in alike.items():
            owners = {result.attempt.owner for result in members if result.attempt}  # a team is one
            for result in members if len(owners) > 1 else ():
                self._join(result, "copy", "The same code, character for character.", which=code)

    def _join(
        self, result: Result, section: Section, label: str, exercise: str = "", which: str = ""
    ) -> Group:
        new = Group(f"g{len(self._groups)}", label, exercise)
        group = self._groups.setdefault((section, label, exercise, which), new)
        group.members.append(result)
        self.tags[result.student] += f"{group.id} "
        return group
