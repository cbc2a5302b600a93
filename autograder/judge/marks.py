"""From evidence to a verdict: the outcome, the mark and the mistake's name."""

from autograder.course.layout import digest
from autograder.judge import display
from autograder.judge.answers import STOPS
from autograder.judge.diagnosis.general import diagnose
from autograder.judge.diagnosis.misses import Diagnosis
from autograder.judge.diagnosis.slips import SLIPS, Findings, investigate
from autograder.judge.evidence import Evidence
from autograder.judge.plan import Exercise
from autograder.judge.verdict import ALL_PASSED, Outcome, Verdict
from autograder.judge.wording import Sources, describe, explanation, lay_out

SLIP_SHARE = 0.6
FAILED_SHARE = 0.9  # the most that an exercise can keep when any check fails
_OUTCOMES: dict[str, Outcome] = {"timeout": "timeout", "MemoryError": "memory"}


def plain_verdict(exercise: Exercise, outcome: Outcome, text: str) -> Verdict:
    score = {"passed": exercise.points, "grader_fault": None}.get(outcome, 0)
    return Verdict(
        score=score,
        max_score=exercise.points,
        outcome=outcome,
        explanation=text,
        feedback=text,
    )


def fault_verdict(exercise: Exercise) -> Verdict:
    text = "The grader failed on this exercise, through no fault of yours. It has no mark yet."
    return plain_verdict(exercise, "grader_fault", text)


def is_unstarted(evidence: Evidence) -> bool:
    errors = (answer.reply.raised for answer in evidence.answers.values())
    return bool(evidence.answers and not evidence.defined.flaw) and all(
        error and (error.kind, error.function) == ("NotImplementedError", evidence.exercise.name)
        for error in errors
    )


def conclude(evidence: Evidence, sources: Sources, blame: str = "") -> Verdict:
    """`blame` says which failing function this one calls; its mistake is then not guessed at."""
    exercise, defined = evidence.exercise, evidence.defined
    if defined.broken:
        verdict = plain_verdict(exercise, "error", describe(defined.broken, "could not be loaded"))
        return lay_out(verdict, sources, defined.place)
    if is_unstarted(evidence):
        text = "Not started: replace the line `raise NotImplementedError` with your code."
        return plain_verdict(exercise, "not_started", text)
    if not evidence.wrong and not evidence.changed_input:
        return plain_verdict(exercise, "passed", ALL_PASSED)

    errors = [error for answer in evidence.answers.values() if (error := answer.raised)]
    stop = next((error.kind for error in errors if error.kind in STOPS), None)
    verdict = plain_verdict(exercise, "error" if errors else "wrong", "")
    verdict.outcome = _OUTCOMES.get(stop or "", verdict.outcome)
    slips, known = Findings([]) if stop or blame else investigate(evidence)
    found = None
    if known:
        found = Diagnosis(known.id, known.explanation)
    elif slips:
        found = Diagnosis(slips[0], SLIPS[slips[0]], " ".join(SLIPS[slip] for slip in slips[1:]))
    elif not (stop or blame):
        found = diagnose(evidence)

    score = evidence.earned() if evidence.wrong else 0
    formula_is_right = bool(slips or (known and known.contract))
    if formula_is_right:
        score = max(score, SLIP_SHARE * exercise.points)
    verdict.score = round(min(score, FAILED_SHARE * exercise.points), 4)

    advice = [blame]
    if found:
        verdict.mistake, verdict.diagnosis = found.id, found.text
        advice += [found.text, found.detail]
    if formula_is_right and exercise.points:
        advice.append("The formula itself is right, so you keep most of the marks.")
    verdict.explanation = explanation(evidence, advice, stop)

    shown = evidence.shown
    if evidence.example:
        verdict.example = display.example(exercise, evidence.example, shown)
    if not found and not errors:
        verdict.answer = digest(*(evidence.answers[call].data for call in evidence.wrong))
    place = shown and shown.raised and shown.raised.place
    if found and found.id == defined.flaw:
        place = defined.flaw_place
    return lay_out(verdict, sources, place or defined.place)
