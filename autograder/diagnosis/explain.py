"""From a mark and its evidence to the verdict that people read."""

from typing import NamedTuple

from autograder.course.layout import digest
from autograder.course.plan import Exercise
from autograder.diagnosis import environment, in_the_text
from autograder.diagnosis.example import example
from autograder.diagnosis.general import diagnose
from autograder.diagnosis.misses import Diagnosis
from autograder.diagnosis.verdict import ALL_PASSED, Verdict
from autograder.diagnosis.wording import SLIPS, describe, explanation, lay_out
from autograder.judge.evidence import Evidence
from autograder.judge.marks import Mark, Outcome
from autograder.source.syllabus import Syllabus
from autograder.worker.protocol import Raised


class Setting(NamedTuple):
    """What is known apart from the function's own answers."""

    syllabus: Syllabus
    failures: list[Raised]  # of top-level statements
    confined: bool = False
    waits_for: str = ""  # a failing exercise that it calls; its mistake is then not guessed at
    stand_ins: tuple[str, ...] = ()  # those of ours that it called


def plain_verdict(exercise: Exercise, outcome: Outcome, text: str) -> Verdict:
    score = {"passed": exercise.points, "grader_fault": None}.get(outcome, 0)
    return Verdict(
        score=score, max_score=exercise.points, outcome=outcome, explanation=text, feedback=text
    )


def fault_verdict(exercise: Exercise) -> Verdict:
    text = "The grader failed on this exercise, through no fault of yours. It has no mark yet."
    return plain_verdict(exercise, "grader_fault", text)


def explain(evidence: Evidence, mark: Mark, setting: Setting) -> Verdict:
    exercise = evidence.exercise
    if mark.outcome == "passed":
        return plain_verdict(exercise, "passed", ALL_PASSED + _credit(setting))
    if mark.outcome in ("missing", "not_started"):
        return plain_verdict(exercise, mark.outcome, _unwritten(evidence, mark, setting.syllabus))
    assert evidence.defined
    if evidence.broken:
        verdict = plain_verdict(exercise, "error", describe(evidence.broken, "could not be loaded"))
        verdict.error = evidence.broken.kind
        return lay_out(verdict, evidence.modules, evidence.defined.place)

    verdict = Verdict(score=mark.score, max_score=exercise.points, outcome=mark.outcome)
    found = None if evidence.stop or setting.waits_for else _cause(evidence, mark, setting)
    advice = []
    if setting.waits_for:
        advice.append(f"It needs {setting.waits_for}, which does not pass yet: fix that first.")
    if found:
        verdict.mistake, verdict.diagnosis = found.id, found.text
        advice += [found.text, found.detail]
        if mark.formula_is_right and exercise.points:
            advice.append("The formula itself is right, so you keep most of the marks.")
    remark = in_the_text.defined_again(evidence, setting.syllabus)
    paragraphs = [remark, explanation(evidence, advice)]
    verdict.explanation = "\n".join(filter(None, paragraphs)) + _credit(setting)

    shown = evidence.shown
    if evidence.example:
        verdict.example = example(exercise, evidence.example, shown)
    if not found and not evidence.errors:
        verdict.answer = digest(*(evidence.answers[call].data for call in evidence.wrong))
    verdict.error = shown.raised.kind if shown and shown.raised else None
    crashed_at = shown.raised.place if shown and shown.raised else None
    place = (found and found.place) or crashed_at or evidence.defined.place
    return lay_out(verdict, evidence.modules, place)


def _cause(evidence: Evidence, mark: Mark, setting: Setting) -> Diagnosis | None:
    """What explains the whole result comes before a pattern that fits it."""
    slips, known = mark.causes
    if slips and not known:
        return Diagnosis(slips[0], SLIPS[slips[0]], " ".join(SLIPS[slip] for slip in slips[1:]))
    found = (
        in_the_text.leftover_raise(evidence)
        or in_the_text.cut_short(evidence, setting.failures)
        or (None if slips else in_the_text.variable_set_again(evidence))
        or (known and Diagnosis(known.id, known.explanation))
        or obstacle(evidence, setting)[0]
        or diagnose(evidence)
    )
    # A detail may quote the worker, so it is kept only where the example may be shown.
    return found._replace(detail="") if found and not evidence.shown else found


def obstacle(evidence: Evidence, setting: Setting) -> tuple[Diagnosis | None, Raised | None]:
    """What about this machine stopped the function, and the error that shows it."""
    errors = [evidence.broken] if evidence.broken else evidence.errors
    if any(error.kind == "NameError" for error in errors):
        errors = errors + setting.failures  # the statement that would have defined the name
    for error in errors:
        if found := environment.stopped_here(error, setting.confined):
            return found, error
    return None, None


def _unwritten(evidence: Evidence, mark: Mark, syllabus: Syllabus) -> str:
    name = evidence.exercise.name
    guess = in_the_text.misspelling(name, evidence.modules[syllabus.lesson], syllabus)
    if mark.outcome == "missing":
        advice = guess or "Check its spelling and its indentation."
        return f"There is no function called {name}. {advice}"
    return guess or "Not started: replace the line `raise NotImplementedError` with your code."


def _credit(setting: Setting) -> str:
    if not setting.stand_ins:
        return ""
    return (
        f" This was marked with our {', '.join(setting.stand_ins)} standing in for yours, "
        "so that one mistake costs marks once."
    )
