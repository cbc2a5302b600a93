"""What the report and the terminal say about the class as a whole."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.diagnosis.verdict import Verdict
from autograder.gradebook.record import Result

MOST_ANSWERS = 20


@dataclass(eq=False)
class Group:
    """Students with something in common. `id` tags their rows in the report's table."""

    id: str
    label: str
    verdict: Verdict | None
    members: list[Result] = field(default_factory=list)


class Summary:
    def __init__(self, results: list[Result]) -> None:
        self.scores = sorted(result.score for result in results if result.score is not None)
        self.max_score = max((result.max_score for result in results), default=0)
        self.outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        self.tags = {result.student: "" for result in results}
        self._groups: dict[tuple[str, str, str], Group] = {}
        for result in results:
            self._add(result)
        self.faults = self._ranked("fault")
        self.concerns = self._ranked("refusal") + self.faults + self._ranked("flag")
        self.mistakes = self._ranked("mistake")
        answers = self._ranked("answer")
        self.answers, self.rarer_answers = answers[:MOST_ANSWERS], len(answers[MOST_ANSWERS:])
        self.mean = statistics.fmean(self.scores) if self.scores else None
        self.median = statistics.median(self.scores) if self.scores else None
        self.figures = {
            "Students": len(results),
            "Mean": self.mean,
            "Median": self.median,
            "Full marks": sum(result.score == round(result.max_score, 6) for result in results),
            "Late": sum(r.days_late > 0 if r.deadline else r.marked_late for r in results),
            "To review": len({r.student for group in self.concerns for r in group.members}),
        }

    def _add(self, result: Result) -> None:
        if result.problem:
            self._join(result, "refusal", result.problem)
        for flag in dict.fromkeys(result.flags):
            self._join(result, "fault" if flag.startswith("Grader fault") else "flag", flag)
        for name, verdict in result.exercises.items():
            self.outcomes[name][verdict.outcome] += 1
            if verdict.mistake:
                self._join(
                    result, "mistake", name, f"{verdict.mistake} {verdict.diagnosis}", verdict
                )
            elif verdict.answer and verdict.outcome != "passed":
                self._join(result, "answer", name, verdict.answer, verdict)

    def _join(
        self, result: Result, kind: str, label: str, which: str = "", verdict: Verdict | None = None
    ) -> None:
        new = Group(f"g{len(self._groups)}", label, verdict)
        group = self._groups.setdefault((kind, label, which), new)
        group.members.append(result)
        self.tags[result.student] += f"{group.id} "

    def _ranked(self, kind: str) -> list[Group]:
        groups = (group for key, group in self._groups.items() if key[0] == kind)
        return sorted(groups, key=lambda group: -len(group.members))
