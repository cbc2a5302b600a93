"""The words of a verdict. Of what the student's code said, they quote only `evidence.shown`."""

import textwrap
from collections.abc import Mapping

from autograder.judge.answers import STOPS
from autograder.judge.evidence import Evidence
from autograder.judge.verdict import Verdict
from autograder.text import printable, shorten
from autograder.worker.protocol import Place, Raised
from autograder.worker.source import Source

Sources = Mapping[str, Source]


def explanation(evidence: Evidence, advice: list[str], stop: str | None) -> str:
    """First what to change, then what happened."""
    paragraphs = [" ".join(filter(None, advice)), _what_happened(evidence, stop, any(advice))]
    return printable("\n".join(filter(None, paragraphs)))


def _what_happened(evidence: Evidence, stop: str | None, named: bool) -> str:
    shown = evidence.shown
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


def lay_out(verdict: Verdict, sources: Sources, place: Place | None) -> Verdict:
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
