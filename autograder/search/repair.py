"""A best-first search for the few edits that make a function pass.

An edit that brings the function nearer, but not all the way, is kept and built upon.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autograder.course.answers import Answer
from autograder.course.plan import Call, Exercise
from autograder.judge.bench import Bench
from autograder.search import simplify
from autograder.search.budget import LARGE, Trials, size
from autograder.search.candidates import Candidates, Turn
from autograder.search.edits.statements import Edit
from autograder.search.simplify import Edits
from autograder.search.trace import Trace, goal_of
from autograder.search.variations import irregular
from autograder.source.draft import Draft

MAX_LINES, MAX_EDITS = 3, 4
MAX_DETOURS = 3  # edits of one draft that are built upon only because they get past its crash
UNGUIDED = 4  # times as many of those, and of trials, where the trace does little to rank lines
PER_STATE = 6  # of the budget, for listing a draft's edits
BEHIND = 1.5  # added to the costs of a draft that another has come nearer than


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
    edits: Edits = ()
    parent: "State | None" = None
    offset: float = 0  # added to the cost of every further edit
    turns: Iterator[Turn] | None = None
    reached: float = 0  # the cost of the last edit that was taken from `turns`
    detours: int = 0


class Outcome(NamedTuple):
    edits: Edits  # with these it passes; none if no repair was found
    states: list[State]  # the draft as it was, and then each that came nearer


class Search:
    def __init__(
        self, bench: Bench, exercise: Exercise, failing: list[Call], functions: tuple[str, ...]
    ) -> None:
        """`functions` are earlier exercises, which an edit may call."""
        self.exercise, self.functions = exercise, functions
        visible = [call for call in exercise.public if call in failing]
        failing = visible + sorted((call for call in failing if call not in visible), key=size)
        self.failing = [call for call in failing if size(call) < LARGE] or failing
        self.trials = Trials(bench, exercise, with_large=size(self.failing[0]) >= LARGE)
        # With few checks, several edits could pass them by chance.
        self.most_edits = min(MAX_EDITS, sum(map(len, self.trials.stages)))
        self.states: list[State] = []
        self.behaviours: set[object] = set()

    def run(self, draft: Draft) -> Outcome:
        self.trials.tried.add(draft)
        if root := self._state(draft, self.failing):
            self.states.append(root)
            goal = root.trace.goal
            self.trials.budget *= 1 if goal.has_arrays and not goal.call.scenario else UNGUIDED
        while self.trials.budget > 0 and (state := self._most_promising()):
            if edits := self._advance(state):
                return Outcome(edits, self.states)
        return Outcome((), self.states)

    def _state(self, draft: Draft, failing: list[Call]) -> State | None:
        """None if it does not fail as it did before, for then nothing can be learnt."""
        first = failing[0]
        nudged = irregular(self.exercise, first) if first in self.exercise.public else None
        for call in filter(None, [nudged, first]):
            for trial in self.trials.watched([draft], call):
                trace = Trace(draft, trial, goal_of(self.exercise, call))
                if (score := self._score(trace, failing)).parts:
                    return State(trace, failing, score)
        return None

    def _score(self, trace: Trace, failing: list[Call]) -> Score:
        reached = len(trace.hits) + len(trace.bearings) / 2 + trace.has_form + trace.trial.reached
        return Score(*self._failures(failing), -self.trials.defects(trace), reached)

    def _failures(self, failing: list[Call]) -> tuple[int, int]:
        visible = sum(call in self.exercise.public for call in failing)
        return -visible, 0 if visible else -len(failing)

    def _most_promising(self) -> State | None:
        best = max((state.score for state in self.states), default=None)

        def next_cost(state: State) -> float:
            return state.offset + state.reached + BEHIND * (state.score != best)

        return min((s for s in self.states if s.reached < math.inf), key=next_cost, default=None)

    def _candidates(self, state: State) -> Candidates:
        return Candidates(state.trace, self.exercise, self.functions)

    def _next_batch(self, state: State) -> dict[Draft, Edit]:
        if not state.turns:
            state.turns = self._candidates(state).in_order()
            self.trials.budget -= PER_STATE
        batch: dict[Draft, Edit] = {}
        while len(batch) < self.trials.batch_size(state.trace) and state.reached < math.inf:
            state.reached, edit = next(state.turns, (math.inf, None))
            if edit and _may_follow(edit, state.edits):
                draft = edit.applied_to(state.trace.draft)
                if draft not in self.trials.tried:
                    self.trials.tried.add(draft)
                    batch[draft] = edit
        return batch

    def _advance(self, state: State) -> Edits:
        """Tries the state's next few edits, and returns a whole repair if one completes it."""
        batch, goal = self._next_batch(state), state.trace.goal
        trials = self.trials.watched(list(batch), goal.call, state.trace) if batch else []
        for (draft, edit), trial in zip(batch.items(), trials, strict=False):
            trace = Trace(draft, trial, goal)
            if goal.is_choice and _only_loses(trace, state.trace, edit):
                continue
            if (score := self._score(trace, state.failing)).parts:
                self._keep(State(trace, state.failing, score), state, edit)
            elif failing := self.trials.failing(draft, passed=goal.call):
                self._keep_if_fewer(draft, failing, state, edit)
            else:
                return self._simplest(state, edit)
        return ()

    def _keep_if_fewer(self, draft: Draft, failing: list[Call], parent: State, edit: Edit) -> None:
        behaviour = edit.blamed.origin, *failing
        if self._failures(failing) > parent.score[:2] and behaviour not in self.behaviours:
            self.behaviours.add(behaviour)
            if child := self._state(draft, failing):
                self._keep(child, parent, edit)

    def _keep(self, child: State, parent: State, edit: Edit) -> None:
        is_nearer = _is_nearer(child, parent, edit)
        if not is_nearer and not _is_detour(child, parent, edit):
            return
        behaviour = edit.blamed.origin, Answer(child.trace.trial.reply).signature, child.trace.hits
        if behaviour in self.behaviours:
            return
        self.behaviours.add(behaviour)
        parent.detours += not is_nearer
        child.edits, child.parent = (*parent.edits, edit), parent
        child.offset = parent.offset + edit.cost / 3 + (0.5 if is_nearer else 1.5)
        child.reached = math.inf if len(child.edits) >= self.most_edits else 0.5
        self.states.append(child)

    def _simplest(self, state: State, last: Edit) -> Edits:
        """A small edit may do for a borrowed expression, or for two that offset each other."""
        options = [(state, [last])] if last.kind == "expression" else []
        if state.parent and state.edits[-1].blamed.origin != last.blamed.origin:
            options.append((state.parent, [state.edits[-1], last]))
        for base, instead_of in options:
            if found := simplify.single(self._candidates(base), instead_of, self.trials):
                state, last = base, found
                break
        original, repaired = self.states[0].trace.draft, last.applied_to(state.trace.draft)
        return simplify.needed((*state.edits, last), original, repaired, self.trials)


def _may_follow(edit: Edit, earlier: Edits) -> bool:
    """On few enough lines, and with no statement moved twice."""
    lines = {each.blamed.origin for each in (*earlier, edit)}
    moved = {each.blamed.origin for each in earlier if not each.focus}
    return len(lines) <= MAX_LINES and (bool(edit.focus) or edit.blamed.origin not in moved)


def _is_nearer(child: State, parent: State, edit: Edit) -> bool:
    if child.score[:3] != parent.score[:3]:
        return child.score > parent.score
    if parent.trace.goal.is_choice and edit.start != parent.trace.first_astray:
        return False  # its many other values are met by chance
    # A borrowed expression is a milestone in itself, wherever it is put.
    return child.score.milestones - parent.score.milestones > 1.5 * (edit.kind == "expression")


def _is_detour(child: State, parent: State, edit: Edit) -> bool:
    old, new = parent.trace, child.trace
    is_further = old.crash is not None and (new.crash is None or len(new.ran) > len(old.ran))
    has_room = parent.detours < MAX_DETOURS * (1 if old.goal.has_arrays else UNGUIDED)
    loses_nothing = child.score.milestones >= parent.score.milestones
    return is_further and has_room and loses_nothing and edit.cost < 4


def _only_loses(new: Trace, old: Trace, edit: Edit) -> bool:
    """Whether it spoils a line that was right, so that a right result could only be luck."""
    was_right = edit.is_rewrite and old.standings.get(edit.start) == "right"
    return was_right and len(new.hits) < len(old.hits)
