"""The words of a verdict. Of what the student's code said, they quote only `evidence.shown`."""

import textwrap
from collections.abc import Iterable
from typing import Any

from autograder.course.answers import STOPS
from autograder.diagnosis.verdict import Verdict
from autograder.judge.evidence import Evidence
from autograder.source.text import Modules
from autograder.text import printable, shorten
from autograder.values.figures import Figure
from autograder.worker.protocol import LOOPS, Place, Raised

SLIPS = {
    "column_vectors_only": "Your function is right only when its 1-D arguments are turned into "
    "columns. It is given shape (m,), not (m, 1): check each reshape, transpose and index.",
    "row_vectors_only": "Your function is right only when a 1-D argument is turned into a row. It "
    "is given shape (n,), not (1, n): check each reshape, transpose and index.",
    "matrix_input_only": "Your function is right only for np.matrix arguments, for which * is a "
    "matrix product. It is given plain arrays, for which * multiplies entry by entry.",
    "list_input_only": "Your function is right only for Python lists. It is given NumPy arrays, "
    "for which + adds numbers and does not join.",
    "pandas_input_only": "Your function is right only for pandas tables. It is given NumPy arrays.",
    "rows_for_columns": "Your function is right only when its table is transposed: it treats the "
    "rows as the docstring's columns. Check each axis, index and transpose.",
    "adds_ones_again": "Your function is right only for a table without its first column of ones: "
    "it adds that column, or makes up for it, a second time.",
    "stray_size": "Your function is right only for data of one size, as it takes a size from a "
    "fixed number or from a variable outside it. Take sizes from the arguments' shapes.",
    "changed_input": "Your function overwrites an argument, so the caller's data changes. "
    "Operators such as -= and assignments such as a[i] = ... work in place: use a copy.",
    "integer_input": "Your function is right on floats but not on integers. An integer array "
    "cannot hold fractions or very large values: convert to float first.",
    "wrong_order": "Your values are right, but not in the order that the docstring gives.",
    "rounded": "Your values are rounded. Return them at full precision.",
    "imprecise": "Your values are right to only a few digits. Look for rounding on the way, "
    "float32, a small constant that you add, or a loop that stops early.",
}


def explanation(
    evidence: Evidence, demonstration: Evidence | None, advice: list[str], is_located: bool
) -> str:
    """First what to change, then what happened."""
    paragraphs = [" ".join(filter(None, advice))]
    if demonstration:
        paragraphs.append(
            "It passes the visible checks, but fails on others, such as the one below."
        )
    is_said = any(advice) or bool(demonstration)
    paragraphs.append(_what_happened(demonstration or evidence, is_said, is_located))
    return printable("\n".join(filter(None, paragraphs)))


def _what_happened(evidence: Evidence, is_said: bool, is_located: bool) -> str:
    shown, stop, call = evidence.shown, evidence.stop, evidence.example
    if evidence.used:
        return "\n".join(
            dict.fromkeys(evidence.plays[each].said for each in evidence.failed_scenarios)
        )
    if evidence.failed_scenarios and not call and not stop:
        return _of_scenarios(evidence)
    if shown and call and call.raises and not stop:
        happened = describe(shown.raised, "failed") if shown.raised else "Yours returns."
        return f"On this input your function must raise {' or '.join(call.raises)}. {happened}"
    if evidence.wrong and not call and not stop and all(each.raises for each in evidence.wrong):
        return "Your function does not raise the error that the docstring asks for."
    if shown and shown.raised and not stop:
        return describe(shown.raised, "failed")
    if stop:
        return f"Your function {STOPS[stop]}"
    if shown and call and isinstance(shown.value, Figure) and (given := call.parts_of(shown)):
        differences = [_difference(n, given.get(n), call.parts[n]) for n in evidence.wrong[call]]
        return "Your figure differs from the expected one. " + " ".join(differences[:8])
    if is_said:
        return ""
    if shown and call:
        wrong = evidence.wrong[call]
        where = f" in {' and '.join(wrong)}" if len(wrong) < len(call.parts) else ""
        advice = "" if call.view or is_located else " Work the example by hand."
        return f"Your result differs from the expected one{where}.{advice}"
    if call:
        return "Your function fails the example below. `pytest assignments` shows how."
    return (
        "Your function passes the visible checks but not others. Reread the docstring: "
        "it must hold for data of any size, and for every case that it states."
    )


def _of_scenarios(evidence: Evidence) -> str:
    """Of a hidden test, only what its author wrote."""
    failed, lines = evidence.failed_scenarios, []
    if play := evidence.shown_play:
        lines.append(
            describe(play.raised, "failed", "code") if play.raised else "It fails this check."
        )
    elif failed[0] in evidence.exercise.scenarios:
        lines.append("It fails a visible check. `pytest assignments` shows how.")
    else:
        lines.append(
            "It fails a hidden test." if len(failed) == 1 else "It fails several hidden tests."
        )
    said = dict.fromkeys(evidence.plays[each].said for each in failed[: 1 if play else None])
    return "\n".join(filter(None, [*lines, *said]))


def forbidden(names: Iterable[str]) -> str:
    listed = " and ".join(
        "a loop" if name == LOOPS else name.removeprefix("builtins.") for name in names
    )
    return f"Your code uses {listed}, which this exercise does not allow."


def _difference(part: str, actual: Any, expected: Any) -> str:
    part = part[:1].upper() + part[1:]
    is_missing = actual is None or (isinstance(actual, list) and not actual)
    if isinstance(expected, str | int) and isinstance(actual, str | int):
        return f"{part}: {shorten(str(actual), 80)}; expected: {expected}."
    return f"{part}: {'missing' if is_missing else 'other values than expected'}."


def describe(raised: Raised, failed: str, noun: str = "function") -> str:
    if raised.kind in STOPS:
        return f"Your code {STOPS[raised.kind]}"
    what = shorten(f"{raised.kind}: {raised.message}".rstrip(": ."), 600)
    return printable(f"Your {noun} {failed} with {what}.")


def lay_out(verdict: Verdict, sources: Modules, place: Place | None) -> Verdict:
    """Point at the student's lines, and lay everything out as plain text."""
    lines = [verdict.explanation]
    source = sources.get(place[0]) if place else None
    if place and source and place[1] > 0 and source.line(place[1]):
        verdict.file, verdict.line = source.name, place[1]
        for number in verdict.faulty_lines or [place[1]]:
            lines += ["", f"{source.where(number)}:", f"    {shorten(source.line(number), 200)}"]
            lines += [fault.text for fault in verdict.faults if fault.line == number]
    if example := verdict.example:
        lines.append("")
        labelled = {"Call": example.call, "Expected": example.expected, "You gave": example.actual}
        labelled["Check"] = example.assertion
        for label, text in (labelled | {"Printed": example.printed}).items():
            if text:
                lines.append(f"{label + ':':10}{textwrap.indent(text, ' ' * 10).lstrip()}")
    if source and verdict.steps:
        lines += ["", "Your steps on this call:"]
        for step in verdict.steps:
            lines += [f"    {shorten(source.line(step.line), 90)}", f"        -> {step.text}"]
    verdict.feedback = printable("\n".join(lines))
    return verdict
