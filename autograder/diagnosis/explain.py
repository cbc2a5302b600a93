"""From a mark and its evidence to the verdict that people read."""

import ast
import contextlib
import inspect
import re
from itertools import takewhile
from typing import NamedTuple

from autograder.course.layout import digest
from autograder.course.plan import Exercise
from autograder.diagnosis import environment, in_the_text
from autograder.diagnosis.example import example
from autograder.diagnosis.general import CAUSES, SYMPTOMS, first_of
from autograder.diagnosis.misses import Diagnosis
from autograder.diagnosis.slip_words import UNEXPLAINED, words_for
from autograder.diagnosis.steps import shape_made, steps
from autograder.diagnosis.verdict import ALL_PASSED, Example, FaultyLine, Verdict
from autograder.diagnosis.wording import SLIPS, describe, explanation, forbidden, lay_out
from autograder.judge.conventions import stray_pattern
from autograder.judge.evidence import Evidence
from autograder.judge.marks import Mark, Outcome
from autograder.search.faults import Fault, Located
from autograder.source.parsing import UNPARSABLE
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import printable, shorten
from autograder.values.display import first_lines
from autograder.worker.protocol import Raised

_ABOUT_COPIES = ("alias", "in_place", "integer_array", "digits_lost", "extra_statement")
MAX_WRITTEN = 30_000  # characters; a spreadsheet's cell holds little more
_ABOUT_SHAPE = (
    *("entrywise_product", "matrix_product", "missing_sum", "missing_axis", "wrong_axis"),
    *("transpose", "shapes_differ", "reshaped", "missing_index"),
)


class Setting(NamedTuple):
    """What is known apart from the function's own answers."""

    syllabus: Syllabus
    failures: list[Raised]  # of top-level statements
    confined: bool = False
    waits_for: str = ""  # a failing exercise that it calls; its mistake is then not guessed at
    stand_ins: tuple[str, ...] = ()  # those of ours that it called


class Clues(NamedTuple):
    """What was found out about a failure. None of it moves the mark."""

    cause: Diagnosis | None = None
    located: Located = Located()
    demonstration: Evidence | None = None  # on a small call, where every visible one passes


def plain_verdict(exercise: Exercise, outcome: Outcome, text: str) -> Verdict:
    score = {"passed": exercise.points, "grader_fault": None, "pending": None}.get(outcome, 0)
    return Verdict(
        score=score, max_score=exercise.points, outcome=outcome, explanation=text, feedback=text
    )


def fault_verdict(exercise: Exercise) -> Verdict:
    text = "The grader failed on this exercise, through no fault of yours. It has no mark yet."
    return plain_verdict(exercise, "grader_fault", text)


def written_verdict(exercise: Exercise, source: Source) -> Verdict:
    """Nothing is run: staff read the text of a string, or else the code."""
    last = source.outline.binding(exercise.name)[-1:]
    written = "" if not last or last[0].is_blank or last[0].is_placeholder else last[0].text
    if last and last[0].kind == "broken":  # prose breaks Python's quoting, perhaps for many lines
        after = (each for each in source.outline.statements if each.line >= last[0].line)
        written = "\n".join(each.text for each in takewhile(lambda s: s.kind == "broken", after))
    with contextlib.suppress(*UNPARSABLE):
        match ast.parse(written).body:
            case [ast.Assign(value=ast.Constant(str(text)))]:
                written = inspect.cleandoc(text)
    said = "Staff mark this answer." if written else "No answer was found. Staff will look."
    verdict = plain_verdict(exercise, "pending", said)
    verdict.written = printable(shorten(written, MAX_WRITTEN))
    return verdict


def explain(evidence: Evidence, mark: Mark, setting: Setting, clues: Clues) -> Verdict:
    exercise = evidence.exercise
    if mark.outcome == "passed":
        return plain_verdict(exercise, "passed", ALL_PASSED + _credit(setting))
    if mark.outcome in ("missing", "not_started"):
        return plain_verdict(exercise, mark.outcome, _unwritten(evidence, mark, setting.syllabus))
    assert evidence.defined
    lesson, place = setting.syllabus.lesson, evidence.defined.place
    if evidence.broken:
        is_variable = exercise.name in setting.syllabus.variables
        failure = ("failed", "script") if is_variable else ("could not be loaded",)
        verdict = plain_verdict(exercise, "error", describe(evidence.broken, *failure))
        verdict.error = evidence.broken.kind
        verdict.faulty_lines = (
            [place[1]] if place and place[0] == lesson and not is_variable else []
        )
        return lay_out(verdict, evidence.modules, place)

    verdict = Verdict(score=mark.score, max_score=exercise.points, outcome=mark.outcome)
    visible = clues.demonstration or evidence
    if faults := _faults(evidence, mark, clues, lesson):
        _add_faults(verdict, visible, evidence.modules[lesson], faults)
    verdict.repaired = clues.located.is_repaired
    remark = in_the_text.defined_again(evidence, setting.syllabus)
    advice = _advice(verdict, evidence, mark, setting, clues.cause)
    account = explanation(evidence, clues.demonstration, advice, is_located=bool(verdict.faults))
    verdict.explanation = "\n".join(filter(None, [remark, account])) + _credit(setting)

    shown = visible.shown
    play = None if visible.example else visible.shown_play
    raised = (shown and shown.raised) or (play and play.raised) or None
    if evidence.used:
        pass  # its values may well be right
    elif play:
        verdict.example = Example("", "", printed=first_lines(play.printed), assertion=play.shown)
    elif visible.example:
        verdict.example = example(exercise, visible.example, shown)
        verdict.steps = steps(visible) if shown else []
    if evidence.wrong and not verdict.mistake and not evidence.errors:
        verdict.answer = digest(*(evidence.answers[call].data for call in evidence.wrong))
    verdict.error = raised.kind if raised else None
    if verdict.faulty_lines:
        place = lesson, verdict.faulty_lines[0]
    else:
        crashed_at = raised.place if raised else None
        place = (clues.cause and clues.cause.place) or crashed_at or place
    return lay_out(verdict, evidence.modules, place)


def _faults(evidence: Evidence, mark: Mark, clues: Clues, lesson: str) -> list[Fault]:
    if clues.cause and clues.cause.place:
        module, line = clues.cause.place
        return [Fault(line, "")] if module == lesson else []
    faults = list(clues.located.faults)
    if set(mark.causes.slips) in ({"changed_input"}, {"integer_input"}):
        # Any arithmetic makes a copy in floats, so only these kinds of edit say what is wrong.
        faults = [f if f.kind in _ABOUT_COPIES else Fault(f.line, "") for f in faults]
    if clues.located.is_repaired:
        return faults
    for stray in mark.causes.strays:
        lines = [each for each in evidence.draft if re.search(stray_pattern(stray), each.text)]
        kind = "fixed_size" if stray.isdigit() else "outside_variable"
        faults = [Fault(line.origin.start, kind, stray) for line in lines[:3] if line.origin]
    return faults


def _add_faults(verdict: Verdict, visible: Evidence, source: Source, faults: list[Fault]) -> None:
    verdict.faulty_lines = sorted({fault.line for fault in faults})
    for line, kind, code in faults:
        if kind:
            shape = shape_made(visible, line) if kind in _ABOUT_SHAPE else ""
            written = shorten(source.line(line), 200)
            text = words_for(kind, code) + f" On the example, {shape}." * bool(shape)
            verdict.faults.append(FaultyLine(line, kind, printable(text), written))


def _advice(
    verdict: Verdict, evidence: Evidence, mark: Mark, setting: Setting, cause: Diagnosis | None
) -> list[str]:
    """Also names the mistake: a cause, or else the kind of a faulty line, or else a symptom."""
    if setting.waits_for:
        return [f"It needs {setting.waits_for}, which does not pass yet: fix that first."]
    kinds = [fault.kind for fault in verdict.faults if fault.kind not in UNEXPLAINED]
    advice = []
    if kinds and (not cause or cause.is_symptom):
        verdict.mistake, verdict.diagnosis = kinds[0], words_for(kinds[0])
    elif cause:
        verdict.mistake, verdict.diagnosis = cause.id, cause.text
        advice += [cause.text, cause.detail]
    if evidence.changed_input and "changed_input" not in mark.causes.slips:
        advice.append(SLIPS["changed_input"])
    if mark.formula_is_right and evidence.exercise.points and not evidence.failed_scenarios:
        advice.append("The formula itself is right, so you keep most of the marks.")
    return advice


def cause_of(evidence: Evidence, mark: Mark, setting: Setting) -> Diagnosis | None:
    """What explains the whole result comes before a pattern that fits it."""
    if evidence.passes or evidence.stop or setting.waits_for:
        return None
    if used := evidence.used:
        place = next(filter(None, used.values()), None)
        return Diagnosis("forbidden", forbidden(used), place=place)
    slips, mistake, strays = mark.causes
    known = Diagnosis(mistake.id, mistake.explanation) if mistake else None
    if slips:
        texts = [SLIPS[slip] for slip in slips]
        if strays:
            texts.append(f"Look at {' and '.join(strays)}.")
        if known:
            return known._replace(detail=" ".join(texts))
        return Diagnosis(slips[0], texts[0], " ".join(texts[1:]))
    if all(call.raises for call in evidence.wrong):  # no values to go by
        return in_the_text.leftover_raise(evidence) or known or obstacle(evidence, setting)[0]
    found = (
        in_the_text.leftover_raise(evidence)
        or in_the_text.cut_short(evidence, setting.failures)
        or in_the_text.variable_set_again(evidence)
        or known
        or obstacle(evidence, setting)[0]
        or first_of(CAUSES, evidence)
    )
    if not found and (found := first_of(SYMPTOMS, evidence)):
        found = found._replace(is_symptom=True)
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
    if name in syllabus.variables:
        return f"Not started: give {name} its value, in a line that is not indented."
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
