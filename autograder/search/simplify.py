"""A repair that passes may still blame a line too many, or say where without saying why."""

from autograder.search.budget import Trials
from autograder.search.candidates import Candidates
from autograder.search.edits.statements import Edit
from autograder.search.trace import Trace
from autograder.source.draft import Draft

BUDGET = 32
Edits = tuple[Edit, ...]


def needed(edits: Edits, original: Draft, repaired: Draft, trials: Trials) -> Edits:
    """Less any edit that can be undone."""
    *earlier, last = edits
    if last.is_rewrite and any(len(edit.lines) > 1 for edit in earlier):  # moves cannot be undone
        alone = tuple(
            line._replace(text=last.lines[0].text) if line[1:] == last.blamed[1:] else line
            for line in original
        )
        if alone != original and not trials.failing(alone):
            return (last,)
    for edit in reversed(earlier):
        if len(edit.lines) > 1 or edit.lines[0] not in repaired:
            continue
        # A line that was rewritten twice goes back to how it began.
        twins = [e for e in earlier if e.is_rewrite and e.blamed.origin == edit.blamed.origin]
        undone, old = (twins, (twins[0].blamed,)) if edit.is_rewrite else ([edit], ())
        at = repaired.index(edit.lines[0])
        if not trials.failing(back := repaired[:at] + old + repaired[at + 1 :]):
            repaired, edits = back, tuple(each for each in edits if each not in undone)
    return edits


def single(candidates: Candidates, instead_of: list[Edit], trials: Trials) -> Edit | None:
    """One small edit of the same lines that does the work of these."""
    trace, origins = candidates.trace, {edit.blamed.origin for edit in instead_of}
    lines = [index for index, line in enumerate(trace.draft) if line.origin in origins]
    edits = candidates.of_lines(lines, with_omissions=len(instead_of) == 1)
    options = {edit.applied_to(trace.draft): edit for edit in edits}
    drafts, count = [each for each in options if each not in trials.tried], trials.batch_size(trace)
    trials.budget = min(trials.budget, BUDGET / len(instead_of))
    while drafts and trials.budget > 0:
        batch, drafts = drafts[:count], drafts[count:]
        for draft, trial in zip(batch, trials.watched(batch, trace.goal.call, trace), strict=False):
            is_right = not trials.defects(Trace(draft, trial, trace.goal))
            if is_right and not trials.failing(draft, passed=trace.goal.call):
                return options[draft]
    return None
