"""General diagnoses, for mistakes that nobody listed. To add one, write it and list it here.

Each may look at every answer, hidden ones too, but may quote only `evidence.shown`.
"""

from collections.abc import Callable

from autograder.judge.diagnosis import conduct, form, numbers
from autograder.judge.diagnosis.misses import Diagnosis
from autograder.judge.evidence import Evidence

# The first that fits is given, so causes come before symptoms.
PATTERNS: list[Callable[[Evidence], Diagnosis | None]] = [
    conduct.flaw_in_text,
    form.no_return,
    conduct.undefined_global,
    form.wrong_count,
    form.extra_values,
    form.text_for_numbers,
    form.transposed,
    numbers.constant_factor,
    numbers.constant_offset,
    numbers.rounded,
    numbers.negatives_lost,
    numbers.scrambled,
    conduct.reads_global,
    conduct.not_repeatable,
    conduct.constant_answer,
    conduct.hard_coded_size,
    conduct.unused_argument,
    form.incomplete,
    form.wrong_shape,
    numbers.not_finite,
    conduct.common_error,
]


def diagnose(evidence: Evidence) -> Diagnosis | None:
    for pattern in PATTERNS:
        if found := pattern(evidence):
            return found if evidence.shown else found._replace(detail="")
    return None
