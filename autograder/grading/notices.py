"""What a run tells staff that is about no single student."""

from collections.abc import Collection, Iterator
from pathlib import Path

from autograder.course.config import suggest
from autograder.gradebook.book import Gradebook
from autograder.gradebook.policy import KeptSheet, Policy
from autograder.gradebook.record import Result
from autograder.gradebook.sheet import key
from autograder.text import shorten


def on_sheets(before: list[KeptSheet], policy: Policy) -> Iterator[str]:
    for sheet in before:
        if all(sheet.path != each.path for each in policy.adjustments):
            yield f"{sheet.path.name} no longer applies. To merge sheets, give --adjustments each."
    if policy.roster and policy.roster.now() != policy.roster:
        yield f"{policy.roster.path} has changed. To use the new one, give it as --roster again."
    for sheet in policy.adjustments:
        if not sheet.path.exists():
            yield f"{sheet.path} is gone, so the copy from the last run applies."


def after_grading(book: Gradebook, results: list[Result], seen: Collection[Path]) -> Iterator[str]:
    """`seen` holds the attempts that are in this run's download."""
    made = {(name, each) for r in results for name, v in r.exercises.items() for each in v.mistakes}
    for mistake, rule in book.adjustments.by_mistake.items():
        places = {exercise for exercise, each in made if key(each) == mistake}
        if not places:
            hint = suggest(mistake, {each for _, each in made}) if made else ""
            yield f"The adjustments name a mistake that nobody made, {mistake}. {hint}"
        elif elsewhere := {*rule.scores, *rule.bonuses} - {"", *places}:
            yield f"The adjustments look for {mistake} in {min(elsewhere)}, where nobody made it."

    file, passed_over = book.store.attempt_file, []
    for result in results:
        attempts = book.students[result.student].attempts
        is_explained = result.adjustment and result.adjustment.attempt
        is_explained = is_explained or any(flag.kind == "attempt" for flag in result.concerns)
        if attempts[1:] and result.attempt and result.attempt.who.lms and not is_explained:
            here = [each for each in attempts if each.who.lms and file(each) in seen]
            passed_over += [result.student] * bool(here and result.attempt not in here)
    if passed_over:
        whom = shorten(", ".join(passed_over), 300)
        yield f"A later attempt counts, not the one in this download, for {whom}."
