"""The shape is right, and the numbers are off in a regular way."""

from fractions import Fraction

import numpy as np

from autograder.diagnosis.misses import Diagnosis, input_shape, misses_in, pairs_in
from autograder.diagnosis.wording import SLIPS
from autograder.judge.evidence import Evidence
from autograder.judge.slips import FINE_DECIMALS
from autograder.values.compare import as_numbers, close


def constant_factor(evidence: Evidence) -> Diagnosis | None:
    pairs = pairs_in(evidence)
    lead = next(((m, got, wanted) for m, got, wanted in pairs if wanted.any()), None)
    if not lead:
        return None
    peak = np.abs(lead[2]).argmax()
    ratio = float(lead[1].flat[peak] / lead[2].flat[peak])
    if abs(ratio) < 1e-9 or abs(ratio) > 1e9 or abs(ratio - 1) < 1e-4:
        return None
    quotable = lead[0].call is evidence.example
    if all(close(got, ratio * wanted) for _, got, wanted in pairs):
        if abs(ratio + 1) < 1e-6:
            text = "Your values have the right size but the opposite sign. Check each subtraction."
            return Diagnosis("wrong_sign", text)
        return Diagnosis(
            "constant_factor",
            "Your values are off by one constant factor. Check the constants in the formula.",
            f"{_subject(evidence)} {_number(ratio)} times the expected." if quotable else "",
        )
    rows = [input_shape(miss.call)[:1] for miss, _, _ in pairs]
    if not all(row and row[0] for row in rows):
        return None
    for power, verb in ((1, "grows"), (-1, "shrinks")):
        unit = ratio / input_shape(lead[0].call)[0] ** power
        scaled = zip(pairs, rows, strict=True)
        if all(close(got, unit * m**power * wanted) for (_, got, wanted), (m,) in scaled):
            text = f"Your values are off by a factor that {verb} with the number of rows."
            return Diagnosis("factor_of_rows", f"{text} Check what you divide by.")
    return None


def constant_offset(evidence: Evidence) -> Diagnosis | None:
    pairs = [pair for pair in pairs_in(evidence) if pair[2].size]
    if not pairs:
        return None
    miss, got, wanted = pairs[0]
    offset = float(got.flat[0] - wanted.flat[0])
    if all(close(got - offset, wanted) for _, got, wanted in pairs):
        detail = f"{_subject(evidence)} off by {offset:+.6g}."
        text = "Your values are all off by the same amount. Look for an extra or a missing term."
        return Diagnosis("constant_offset", text, detail if miss.call is evidence.example else "")
    return None


def rounded(evidence: Evidence) -> Diagnosis | None:
    pairs = pairs_in(evidence)
    if not any(got.any() for _, got, _ in pairs):
        return None  # any small value rounds to 0
    for digits in range(FINE_DECIMALS.start):
        if all(close(got, wanted.round(digits)) for _, got, wanted in pairs):
            return Diagnosis("rounded", SLIPS["rounded"])
    for cut in (np.trunc, np.floor):
        # A value within rounding error of a whole number may fall to either side of it.
        if all(((got == cut(w - 1e-9)) | (got == cut(w + 1e-9))).all() for _, got, w in pairs):
            text = "Your values have lost their decimals. Look for //, int() or an integer array."
            return Diagnosis("truncated", text)
    return None


def not_finite(evidence: Evidence) -> Diagnosis | None:
    for miss in misses_in(evidence):
        got, wanted = as_numbers(miss.actual), as_numbers(miss.expected)
        if wanted is not None and not np.isfinite(wanted).all():
            continue
        is_example = miss.call is (evidence.example or miss.call)
        if is_example and got is not None and not np.isfinite(got).all():
            text = "Your result holds NaN or infinity. Look for a division by zero or an overflow."
            return Diagnosis("not_finite", text)
    return None


def _subject(evidence: Evidence) -> str:
    parts = evidence.wrong[evidence.example] if evidence.example else ["result"]
    return "Your " + " and ".join(parts) + (" is" if len(parts) == 1 else " are")


def _number(value: float) -> str:
    fraction = Fraction(value).limit_denominator(20)
    return str(fraction) if abs(fraction - value) < 1e-6 * abs(value) else f"{value:.6g}"
