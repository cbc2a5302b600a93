"""The words of a verdict. Of what the student's code said, they quote only `evidence.shown`."""

import textwrap

from autograder.course.answers import STOPS
from autograder.diagnosis.verdict import Verdict
from autograder.judge.evidence import Evidence
from autograder.source.text import Modules
from autograder.text import printable, shorten
from autograder.worker.protocol import Place, Raised

SLIPS = {
    "column_vectors_only": "Your function is right only when its 1-D arguments are turned into "
    "columns. It is given shape (m,), not (m, 1): check each reshape, transpose and index.",
    "changed_input": "Your function overwrites an argument, so the caller's data changes. "
    "Operators such as -= and assignments such as a[i] = ... work in place: use a copy.",
    "integer_input": "Your function is right on floats but not on integers. An integer array "
    "cannot hold fractions or very large values: convert to float first.",
    "wrong_order": "Your values are right, but not in the order that the docstring gives.",
    "rounded": "Your values are rounded. Return them at full precision.",
    "imprecise": "Your values are right to only a few digits. Look for rounding on the way, "
    "float32, a small constant that you add, or a loop that stops early.",
}


def explanation(evidence: Evidence, advice: list[str]) -> str:
    """First what to change, then what happened."""
    paragraphs = [" ".join(filter(None, advice)), _what_happened(evidence, any(advice))]
    return printable("\n".join(filter(None, paragraphs)))


def _what_happened(evidence: Evidence, named: bool) -> str:
    shown, stop = evidence.shown, evidence.stop
    if shown and shown.raised and not stop:
        return describe(shown.raised, "failed")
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


def describe(raised: Raised, failed: str) -> str:
    if raised.kind in STOPS:
        return f"Your code {STOPS[raised.kind]}"
    what = shorten(f"{raised.kind}: {raised.message}".rstrip(": ."), 600)
    return printable(f"Your function {failed} with {what}.")


def lay_out(verdict: Verdict, sources: Modules, place: Place | None) -> Verdict:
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
