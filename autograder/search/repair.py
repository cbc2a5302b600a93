"""A best-first search for the few edits that make a function pass.

An edit that brings the function nearer, but not all the way, is kept and built upon. The budget
counts trials and their steps, never seconds, so the same work always gets the same result.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.course.answers import Answer
from autograder.course.plan import Call, Exercise
from autograder.judge.bench import Bench
from autograder.search.candidates import Candidates, Turn
from autograder.search.edits.statements import Edit
from autograder.search.trace import Trace, goal_of
from autograder.search.variations import irregular
from autograder.source.draft import Draft
from autograder.values.figures import Figure
from autograder.worker.protocol import Trial

BUDGET = 400  # trials of a short function. The next four are in the same unit.
PER_STEP, PER_FURTHER_CALL, PER_STATE, PER_FIGURE = 0.015, 0.3, 6, 75
SIMPLIFYING = 32  # of the budget, for a simpler repair than the one that was found
UNGUIDED = 4  # times the budget, where the trace does little to rank the lines
PER_SCENARIO = 2
BATCH = 8
LARGE = 8192  # bytes in a call and its result
MAX_LINES, MAX_EDITS = 3, 4
MAX_DETOURS = 3  # edits of one draft that are built upon only because they get past its crash


class Score(NamedTuple):
    """Greater is nearer. The first three are counts of failures, made negative."""

    visible: int
    hidden: int
    parts: int  # of the first failing call
    milestones: float


@dataclass(eq=False)
class State:
    trace: Trace  # of the first failing call
    failing: list[Call]
    score: Score
    edits: tuple[Edit, ...] = ()
    parent: "State | None" = None
    offset: float = 0  # added to the cost of every further edit
    turns: Iterator[Turn] | None = None
    reached: float = 0  # the cost of the last edit that was taken from `turns`
    detours: int = 0


class Outcome(NamedTuple):
    edits: tuple[Edit, ...]  # with these it passes; none if no repair was found
    states: list[State]  # the draft as it was, and then each that came nearer


@dataclass
class Search:
    bench: Bench
    exercise: Exercise
    functions: tuple[str, ...]  # earlier exercises, which an edit may call
    budget: float = BUDGET
    states: list[State] = field(default_factory=list)
    tried: set[Draft] = field(default_factory=set)
    behaviours: set[object] = field(default_factory=set)

    def run(self, draft: Draft, failing: list[Call]) -> Outcome:
        visible = [call for call in self.exercise.public if call in failing]
        failing = visible + sorted((call for call in failing if call not in visible), key=_size)
        # Large calls are slow, and needed only for a fault that nothing smaller shows.
        hidden = sorted(self.exercise.hidden, key=_size)
        small = [call for call in hidden if _size(call) < LARGE]
        large = [] if _size(failing[0]) < LARGE else hidden[len(small) :]
        self.stages = [calls for calls in (self.exercise.public, small, large) if calls]
        # With few checks, several edits could pass them by chance.
        self.most_edits = min(MAX_EDITS, sum(map(len, self.stages)))
        self.tried.add(draft)
        if root := self._state(draft, [call for call in failing if large or _size(call) < LARGE]):
            self.states.append(root)
            goal = root.trace.goal
            self.budget *= 1 if goal.has_arrays and not goal.call.scenario else UNGUIDED
        while self.budget > 0 and (state := self._most_promising()):
            if edits := self._advance(state):
                return Outcome(edits, self.states)
        return Outcome((), self.states)

    def _state(self, draft: Draft, failing: list[Call]) -> State | None:
        """None if it does not fail as it did before, for then nothing can be learnt."""
        nudged = (
            irregular(self.exercise, failing[0]) if failing[0] in self.exercise.public else None
        )
        for call in filter(None, [nudged, failing[0]]):
            for trial in self._trials([draft], call):
                trace = Trace(draft, trial, goal_of(self.exercise, call))
                if (score := self._score(trace, failing)).parts:
                    return State(trace, failing, score)
        return None

    def _score(self, trace: Trace, failing: list[Call]) -> Score:
        parts = trace.count_wrong_parts() + self._overwrites(trace.trial)
        reached = len(trace.hits) + len(trace.bearings) / 2 + trace.has_form + trace.trial.reached
        return Score(*self._failures(failing), -parts, reached)

    def _failures(self, failing: list[Call]) -> tuple[int, int]:
        visible = sum(call in self.exercise.public for call in failing)
        return -visible, 0 if visible else -len(failing)

    def _overwrites(self, trial: Trial) -> bool:
        return not self.exercise.may_change.issuperset(trial.reply.changed)

    def _trials(self, drafts: list[Draft], call: Call, like: State | None = None) -> list[Trial]:
        steps = like.trace.trial.steps if like and like.trace.crash is None else 0
        steps = 1 if like and like.trace.is_endless else steps
        trials = self.bench.run(drafts, [call], "sightings", steps and 500 + 10 * steps)
        self._spend(trials, call, 1 + _size(call) / 2048)
        return trials

    def _spend(self, trials: list[Trial], call: Call, each: float) -> None:
        each = PER_FIGURE if isinstance(call.expected.value, Figure) else each
        each += PER_SCENARIO * bool(call.scenario)
        self.budget -= sum(each + PER_STEP * max(trial.steps, 0) for trial in trials)
        if not trials:  # an edit ended the worker
            self.budget = 0

    def _most_promising(self) -> State | None:
        best = max((state.score for state in self.states), default=None)
        live = (state for state in self.states if state.reached < float("inf"))
        return min(live, key=lambda s: s.offset + s.reached + 1.5 * (s.score != best), default=None)

    def _batch_size(self, state: State) -> int:
        is_figure = isinstance(state.trace.goal.call.expected.value, Figure)
        return 1 if is_figure or state.trace.trial.steps > 1000 else BATCH

    def _next_batch(self, state: State) -> dict[Draft, Edit]:
        batch: dict[Draft, Edit] = {}
        if not state.turns:
            state.turns = Candidates(state.trace, self.exercise, self.functions).in_order()
            self.budget -= PER_STATE
        blamed = {edit.blamed.origin for edit in state.edits}
        while len(batch) < self._batch_size(state):
            state.reached, edit = next(state.turns, (float("inf"), None))
            if state.reached == float("inf"):
                break
            if not edit or len(blamed | {edit.blamed.origin}) > MAX_LINES:
                continue
            new = edit.applied_to(state.trace.draft)
            if new not in self.tried and not _moves_again(edit, state):
                self.tried.add(new)
                batch[new] = edit
        return batch

    def _advance(self, state: State) -> tuple[Edit, ...]:
        """Tries the state's next few edits, and returns a whole repair if one completes it."""
        batch = self._next_batch(state)
        trials = self._trials(list(batch), state.trace.goal.call, state) if batch else []
        for (new, edit), trial in zip(batch.items(), trials, strict=False):
            trace = Trace(new, trial, state.trace.goal)
            if trace.goal.is_choice and _only_loses(trace, state.trace, edit):
                continue
            if (score := self._score(trace, state.failing)).parts:
                self._keep(State(trace, state.failing, score), state, edit)
            elif failing := self._failing(new, passed=state.trace.goal.call):
                self._keep_if_fewer(new, failing, state, edit)
            else:
                edits = (*state.edits, edit)
                return self._simpler(state, edit) or self._needed(edits, new)
        return ()

    def _failing(self, draft: Draft, passed: Call | None = None) -> list[Call]:
        """Of the first stage that it does not pass."""
        for stage in self.stages:
            if not (calls := [call for call in stage if call is not passed]):
                continue
            trials = self.bench.run([draft], calls)
            self._spend(trials, calls[0], PER_FURTHER_CALL)
            failing = [
                call
                for call, trial in zip(calls, trials, strict=False)
                if call.wrong_parts(Answer(trial.reply)) or self._overwrites(trial)
            ]
            if failing or not trials:
                return failing or calls
        return []

    def _keep_if_fewer(self, draft: Draft, failing: list[Call], parent: State, edit: Edit) -> None:
        key = edit.blamed.origin, *failing
        if self._failures(failing) > parent.score[:2] and key not in self.behaviours:
            self.behaviours.add(key)
            if child := self._state(draft, failing):
                self._keep(child, parent, edit)

    def _keep(self, child: State, parent: State, edit: Edit) -> None:
        old, new = parent.trace, child.trace
        gain = child.score.milestones - parent.score.milestones
        if old.goal.is_choice and edit.start != old.first_astray:
            gain = min(gain, 0)  # its many other values are met by chance
        # A borrowed expression is a milestone in itself, wherever it is put.
        is_nearer = child.score[:3] > parent.score[:3] or (
            child.score[:3] == parent.score[:3] and gain > 1.5 * (edit.kind == "expression")
        )
        is_further = old.crash is not None and (new.crash is None or len(new.ran) > len(old.ran))
        is_detour = (
            is_further
            and edit.cost < 4
            and gain >= 0
            and parent.detours < MAX_DETOURS * (1 if old.goal.has_arrays else UNGUIDED)
        )
        if not (is_nearer or is_detour):
            return
        if (
            key := (edit.blamed.origin, Answer(new.trial.reply).signature, new.hits)
        ) in self.behaviours:
            return
        self.behaviours.add(key)
        parent.detours += not is_nearer
        child.edits, child.parent = (*parent.edits, edit), parent
        child.offset = parent.offset + edit.cost / 3 + (0.5 if is_nearer else 1.5)
        child.reached = float("inf") if len(child.edits) >= self.most_edits else 0.5
        self.states.append(child)

    def _needed(self, edits: tuple[Edit, ...], draft: Draft) -> tuple[Edit, ...]:
        """Less any edit that can be undone."""
        last, first = edits[-1], self.states[0].trace.draft
        if last.focus and len(last.lines) == 1 and any(len(edit.lines) > 1 for edit in edits):
            same = [n for n, line in enumerate(first) if line[1:] == last.blamed[1:]]
            for at in same[:1]:
                alone = first[at]._replace(text=last.lines[0].text)
                if not self._failing((*first[:at], alone, *first[at + 1 :])):
                    return (last,)
        for edit in reversed(edits[:-1]):
            if edit.end - edit.start <= len(edit.lines) == 1 and edit.lines[0] in draft:
                at, old = draft.index(edit.lines[0]), (edit.blamed,) * (edit.end - edit.start)
                undone = [edit]
                if old:  # a line that was rewritten twice goes back to how it began
                    undone = [
                        e for e in edits[:-1] if e.focus and e.blamed.origin == edit.blamed.origin
                    ] or undone
                    old = (undone[0].blamed,)
                if not self._failing(back := draft[:at] + old + draft[at + 1 :]):
                    draft, edits = back, tuple(each for each in edits if each not in undone)
        return edits

    def _simpler(self, state: State, last: Edit) -> tuple[Edit, ...]:
        """One small edit in place of a borrowed expression, or of two that offset each other."""
        if last.kind == "expression" and (found := self._single(state, [last])):
            return found
        if state.parent and state.edits[-1].blamed.origin != last.blamed.origin:
            return self._single(state.parent, [state.edits[-1], last])
        return ()

    def _single(self, state: State, instead_of: list[Edit]) -> tuple[Edit, ...]:
        call, draft, origins = (
            state.trace.goal.call,
            state.trace.draft,
            {e.blamed.origin for e in instead_of},
        )
        candidates = Candidates(state.trace, self.exercise, self.functions)
        lines = [index for index, line in enumerate(draft) if line.origin in origins]
        edits = candidates.of_lines(lines, with_omissions=len(instead_of) == 1)
        untried = {new: edit for edit in edits if (new := edit.applied_to(draft)) not in self.tried}
        drafts, size = list(untried), self._batch_size(state)
        self.budget = min(self.budget, SIMPLIFYING / len(instead_of))
        while drafts and self.budget > 0:
            batch, drafts = drafts[:size], drafts[size:]
            for new, trial in zip(batch, self._trials(batch, call, state), strict=False):
                is_right = not self._score(Trace(new, trial, state.trace.goal), state.failing).parts
                if is_right and not self._failing(new, passed=call):
                    return self._needed((*state.edits, untried[new]), new)
        return ()


def _moves_again(edit: Edit, state: State) -> bool:
    return not edit.focus and any(
        not e.focus and e.blamed.origin == edit.blamed.origin for e in state.edits
    )


def _only_loses(new: Trace, old: Trace, edit: Edit) -> bool:
    """Whether it spoils a line that was right, so that a right result could only be luck."""
    is_rewrite = edit.end - edit.start == 1 and old.standings.get(edit.start) == "right"
    return is_rewrite and len(new.hits) < len(old.hits)


def _size(call: Call) -> int:
    return len(call.packed) + len(call.expected.data)
