"""Ties staff's mark to the written answer that they read."""

from collections.abc import Iterator

from autograder.course.layout import digest
from autograder.diagnosis.verdict import Verdict
from autograder.flags import Flag
from autograder.gradebook.attempts import Marks

CHANGED = "A written answer changed after it was marked, so it needs a new mark."


def answer_id(verdict: Verdict) -> str:
    """The text itself may not survive a spreadsheet. The letters keep this from being a number."""
    if verdict.written is None:
        return ""
    return "id" + digest(" ".join(verdict.written.split()).encode())[:10]


def changed_answers(
    now: Marks, earlier: list[Marks], marked: set[str], scored_by_hand: set[str]
) -> Iterator[Flag]:
    """The exercises in `marked` have a score for some answer's id, and the others for no id."""
    for name, verdict in now.exercises.items():
        if not (current := answer_id(verdict)):
            continue
        if name in marked:  # a score for the current answer settles this
            yield Flag("attempt", CHANGED, name)
        before = {answer_id(each.exercises[name]) for each in earlier if name in each.exercises}
        if name in scored_by_hand and before - {"", current}:
            doubt = "Its score stands: check that it is for the answer that counts."
            yield Flag("attempt", f"The answer to {name} changed between attempts. {doubt}")
