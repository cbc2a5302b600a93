"""What the search lets us say for sure about a student's lines."""

import re
from typing import NamedTuple

from autograder.search.edits.statements import Edit
from autograder.search.repair import Outcome, State
from autograder.search.trace import Trace
from autograder.source.draft import Draft, Line, read_by, written_by
from autograder.source.text import Source

# Errors that a line brings on itself, whatever the lines before it made.
_OWN_ERRORS = ("NameError", "ImportError", "ModuleNotFoundError")


class Fault(NamedTuple):
    line: int
    kind: str
    code: str = ""  # the student's own words


class Located(NamedTuple):
    faults: list[Fault] = []  # noqa: RUF012
    is_repaired: bool = False  # whether editing just these lines made every check pass


def locate(outcome: Outcome, source: Source) -> Located:
    if not outcome.states:
        return Located()
    root = outcome.states[0].trace
    if edits := outcome.edits or _first_steps(outcome.states):
        return Located(_faults(edits, root.draft, source), bool(outcome.edits))
    if (index := _only_suspect(root)) is not None and (line := root.draft[index]).origin:
        kind = "crash" if index == root.crash else "expression"
        return Located([Fault(line.origin.start, kind)])
    return Located()


def _first_steps(states: list[State]) -> tuple[Edit, ...]:
    """An edit that plainly helps, where more is wrong than could be repaired."""
    children = [state for state in states[1:] if len(state.edits) == 1]
    for state in sorted(children, key=lambda state: state.score, reverse=True):
        if _plainly_helps(state, states[0]):
            [edit] = state.edits
            return (edit,) if edit.cost <= 3 else (edit._replace(kind="expression"),)
    return ()


def _plainly_helps(state: State, root: State) -> bool:
    [edit] = state.edits
    old, new = root.trace, state.trace
    passes_more = state.score[:3] > root.score[:3]
    gained = len(new.hits - old.hits) if old.hits <= new.hits else 0
    if not old.goal.has_arrays:
        return passes_more and edit.cost <= 1.5
    if old.goal.is_choice and not gained:  # luck can pass a check, but not gain milestones
        passes_more = False
    if old.goal.call.scenario:
        return passes_more and edit.cost <= 3
    if old.first_astray is not None and edit.blamed == old.draft[old.first_astray]:
        return passes_more or gained >= (2 if edit.cost > 2 else 1)
    is_shaped = new.has_form and not old.has_form and old.crash is None
    return edit.cost <= 3 and (passes_more or gained > 1 or (is_shaped and edit.cost < 2))


def _only_suspect(trace: Trace) -> int | None:
    """A line that went wrong although all that it was given is known to be right."""
    raised, line = trace.trial.reply.raised, trace.first_astray
    if raised and raised.kind in _OWN_ERRORS:
        return trace.crash
    if trace.goal.call.scenario and line != trace.crash:
        # Any right answer may stray.
        return trace.crash if raised and raised.kind == "AttributeError" else None
    if line is None or not (trace.goal.has_arrays or raised):
        return trace.ran[0] if len(trace.ran) == 1 else None
    if not trace.goal.has_arrays:
        return trace.crash if raised and raised.kind in ("TypeError", "AttributeError") else None
    text, scope = trace.draft[line].text, trace.scope(line, ())
    if line < trace.start or read_by(text) & trace.helpers:
        return None  # the fault may be in the helper, or in what is passed to it
    if not re.search(r"\w\(| [-+*/@]+ ", text.partition(" = ")[2] or text) and line != trace.crash:
        return None  # it only passes a value on
    for name in read_by(text) & {name for name, kind in scope.variables if kind != "count"}:
        for source in (n for n in trace.ran if name in written_by(trace.draft[n].text)):
            is_earlier = trace.ran.index(source) < trace.ran.index(line)
            is_item = trace.draft[source].text.startswith("for ")
            if is_earlier and trace.standings[source] != "right" and not is_item:
                is_own_error = raised and raised.kind == "AttributeError" and line == trace.crash
                return line if is_own_error else None
    return line


def _faults(edits: tuple[Edit, ...], original: Draft, source: Source) -> list[Fault]:
    faults = []
    for origin in sorted({edit.blamed.origin for edit in edits if edit.blamed.origin}, key=min):
        [line] = [line for line in original if line.origin == origin][-1:]
        own = [edit for edit in edits if edit.blamed.origin == origin]
        if any(edit.kind == "expression" for edit in own):
            faults.append(Fault(origin.start, "expression"))
            continue
        for edit in own:
            # A second edit of a line may be about what the first put there, which stays unsaid.
            code = edit.focus if edit.focus in line.text else ""
            faults.append(Fault(_line_holding(code, line, source), edit.kind, code))
    return list(dict.fromkeys(faults))


def _line_holding(code: str, line: Line, source: Source) -> int:
    start = "".join(code.split())[:16]
    holding = (n for n in line.origin if start in "".join(source.line(n).split()))
    return next(holding, line.origin.start)
