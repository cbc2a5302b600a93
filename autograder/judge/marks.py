"""From evidence to a verdict: the mark, the mistake's name and the words for the student."""

import hashlib
import textwrap
from collections.abc import Mapping

from autograder.judge import display
from autograder.judge.answers import STOPS
from autograder.judge.diagnosis.general import diagnose
from autograder.judge.diagnosis.misses import Diagnosis
from autograder.judge.diagnosis.slips import SLIPS, Findings, investigate
from autograder.judge.evidence import Evidence
from autograder.judge.plan import Exercise
from autograder.judge.verdict import ALL_PASSED, Outcome, Verdict
from autograder.text import printable, shorten
from autograder.worker.protocol import Place, Raised
from autograder.worker.source import Source

Sources = Mapping[str, Source]
SLIP_SHARE = 0.6
FAILED_SHARE = 0.9  # the most that an exercise can keep when any check fails
_OUTCOMES: dict[str, Outcome] = {"timeout": "timeout", "MemoryError": "memory"}


def plain_verdict(exercise: Exercise, outcome: Outcome, explanation: str) -> Verdict:
    score = {"passed": exercise.points, "grader_fault": None}.get(outcome, 0)
    return Verdict(
        score=score,
        max_score=exercise.points,
        outcome=outcome,
        explanation=explanation,
        feedback=explanation,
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
        verdict = plain_verdict(exercise, "error", _describe(defined.broken, "could not be loaded"))
        return _finish(verdict, sources, defined.place)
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

    sentences = [blame]
    if found:
        verdict.mistake, verdict.diagnosis = found.id, found.text
        sentences += [found.text, found.detail]
    if formula_is_right and exercise.points:
        sentences.append("The formula itself is right, so you keep most of the marks.")
    happened = _what_happened(evidence, stop, named=bool(found or blame))
    paragraphs = [" ".join(filter(None, sentences)), happened]
    verdict.explanation = printable("\n".join(filter(None, paragraphs)))

    shown = evidence.shown
    if evidence.example:
        verdict.example = display.example(exercise, evidence.example, shown)
    if not found and not errors:
        given = b"".join(evidence.answers[call].data for call in evidence.wrong)
        verdict.answer = hashlib.blake2b(given, digest_size=8).hexdigest()
    place = shown and shown.raised and shown.raised.place
    if found and found.id == defined.flaw:
        place = defined.flaw_place
    return _finish(verdict, sources, place or defined.place)


def _what_happened(evidence: Evidence, stop: str | None, named: bool) -> str:
    shown = evidence.shown
    if shown and shown.raised and not stop:
        return _describe(shown.raised, "failed")
    if stop:
        return f"Your function {STOPS[stop]}"
    if named:
        return ""
    if shown and evidence.example:
        parts, wrong = evidence.example.parts, evidence.wrong[evidence.example]
        where = f" ({'; '.join(wrong)})" if len(wrong) < len(parts) else ""
        advice = "" if evidence.example.view else " Work the example by hand."
        return f"Your result differs from the expected one{where}.{advice}"
    if evidence.example:
        return "Your function fails the example below. `pytest assignments` shows how."
    return (
        "Your function passes the visible checks but not others. Reread the docstring: "
        "it must hold for data of any size, and for every case that it states."
    )


def _describe(raised: Raised, failed: str) -> str:
    if raised.kind in STOPS:
        return f"Your code {STOPS[raised.kind]}"
    what = shorten(f"{raised.kind}: {raised.message}".rstrip(": ."), 600)
    return printable(f"Your function {failed} with {what}.")


def _finish(verdict: Verdict, sources: Sources, place: Place | None) -> Verdict:
    """Point at the student's line, and lay everything out as plain text."""
    lines = [verdict.explanation]
    source = sources.get(place[0]) if place else None
    if place and source and place[1] > 0 and (code := source.line(place[1])):
        verdict.file, verdict.line = source.name, place[1]
        lines += ["", f"{source.where(place[1])}:", f"    {shorten(code, 200)}"]
    if example := verdict.example:
        lines.append("")
        labelled = {"Call": example.call, "Expected": example.expected, "You gave": example.actual}
        for label, text in (labelled | {"Printed": example.printed}).items():
            if text:
                lines.append(f"{label + ':':10}{textwrap.indent(text, ' ' * 10).lstrip()}")
    verdict.feedback = printable("\n".join(lines))
    return verdict
