"""Runs candidates. It counts trials and their steps, never seconds, so that results repeat."""

from autograder.course.answers import Answer
from autograder.course.plan import Call, Exercise
from autograder.judge.bench import Bench
from autograder.search.trace import Trace
from autograder.source.draft import Draft
from autograder.values.figures import Figure
from autograder.worker.protocol import Trial

BUDGET = 400  # trials of a short function. The costs below are in the same unit.
PER_STEP, PER_FURTHER_CALL, PER_SCENARIO, PER_FIGURE = 0.015, 0.3, 2, 75
BATCH = 8
LARGE = 8192  # bytes in a call and its result


def size(call: Call) -> int:
    return len(call.packed) + len(call.expected.data)


class Trials:
    def __init__(self, bench: Bench, exercise: Exercise, with_large: bool) -> None:
        """Large calls are slow, and needed only for a fault that nothing smaller shows."""
        self.bench, self.exercise, self.budget = bench, exercise, float(BUDGET)
        hidden = sorted(exercise.hidden, key=size)
        small = [call for call in hidden if size(call) < LARGE]
        large = hidden[len(small) :] if with_large else []
        self.stages = [calls for calls in (exercise.public, small, large) if calls]
        self.tried: set[Draft] = set()

    def watched(self, drafts: list[Draft], call: Call, like: Trace | None = None) -> list[Trial]:
        """Each may run some ten times as long as the draft that it is `like`."""
        steps = 0
        if like and like.crash is None:
            steps = 500 + (0 if like.is_endless else 10 * like.trial.steps)
        trials = self.bench.run(drafts, [call], "sightings", steps)
        self._pay(trials, call, 1 + size(call) / 2048)
        return trials

    def failing(self, draft: Draft, passed: Call | None = None) -> list[Call]:
        """The calls of the first stage that it does not pass."""
        for stage in self.stages:
            if not (calls := [call for call in stage if call is not passed]):
                continue
            trials = self.bench.run([draft], calls)
            self._pay(trials, calls[0], PER_FURTHER_CALL)
            failing = [
                call
                for call, trial in zip(calls, trials, strict=False)
                if call.wrong_parts(Answer(trial.reply)) or self.overwrites(trial)
            ]
            if failing or not trials:
                return failing or calls
        return []

    def overwrites(self, trial: Trial) -> bool:
        return not self.exercise.may_change.issuperset(trial.reply.changed)

    def defects(self, trace: Trace) -> int:
        return trace.count_wrong_parts() + self.overwrites(trace.trial)

    def batch_size(self, like: Trace) -> int:
        is_slow = isinstance(like.goal.call.expected.value, Figure) or like.trial.steps > 1000
        return 1 if is_slow else BATCH

    def _pay(self, trials: list[Trial], call: Call, each: float) -> None:
        each = PER_FIGURE if isinstance(call.expected.value, Figure) else each
        each += PER_SCENARIO * bool(call.scenario)
        self.budget -= sum(each + PER_STEP * max(trial.steps, 0) for trial in trials)
        if not trials:  # an edit ended the worker
            self.budget = 0
