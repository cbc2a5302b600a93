"""What the class report says about the class as a whole."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.judge.verdict import Verdict
from autograder.results.record import Result

MOST_ANSWERS = 20


@dataclass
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
        self.concerns = self._ranked("concern")
        self.mistakes = self._ranked("mistake")
        answers = self._ranked("answer")
        self.answers, self.rarer_answers = answers[:MOST_ANSWERS], len(answers[MOST_ANSWERS:])
        middle = self.scores[(len(self.scores) - 1) // 2 : len(self.scores) // 2 + 1]
        self.figures = {
            "Students": len(results),
            "Mean": _mean(self.scores),
            "Median": _mean(middle),
            "Full marks": sum(result.score == round(result.max_score, 6) for result in results),
            "Late": sum(r.days_late > 0 if r.deadline else r.marked_late for r in results),
            "To review": len({r.student for group in self.concerns for r in group.members}),
        }

    def _add(self, result: Result) -> None:
        concerns = [result.problem, *result.flags]
        for name, verdict in result.exercises.items():
            self.outcomes[name][verdict.outcome] += 1
            if verdict.score is None and result.score is None:
                concerns.append(f"Grader fault in {name}: no score until it is fixed or adjusted.")
            if verdict.mistake:
                self._join(result, "mistake", name, verdict.mistake, verdict)
            elif verdict.answer and verdict.outcome != "passed":
                self._join(result, "answer", name, verdict.answer, verdict)
        for concern in dict.fromkeys(filter(None, concerns)):
            self._join(result, "concern", concern)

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


def _mean(numbers: list[float]) -> float | None:
    return sum(numbers) / len(numbers) if numbers else None
