"""General diagnoses, for mistakes that nobody listed. To add one, write it and list it here.

Each may look at every answer, hidden ones too, but may quote only `evidence.shown`.
"""

from collections.abc import Callable

from autograder.diagnosis import behaviour, form, numbers
from autograder.diagnosis.misses import Diagnosis
from autograder.judge.evidence import Evidence

# The first that fits is given, so causes come before symptoms.
PATTERNS: list[Callable[[Evidence], Diagnosis | None]] = [
    form.no_return,
    behaviour.undefined_global,
    form.wrong_count,
    form.extra_values,
    form.text_for_numbers,
    form.wrong_labels,
    form.transposed,
    numbers.constant_factor,
    numbers.constant_offset,
    numbers.rounded,
    numbers.negatives_lost,
    numbers.scrambled,
    behaviour.reads_global,
    behaviour.not_repeatable,
    behaviour.constant_answer,
    behaviour.hard_coded_size,
    behaviour.unused_argument,
    form.incomplete,
    form.wrong_shape,
    numbers.not_finite,
    behaviour.common_error,
]


def diagnose(evidence: Evidence) -> Diagnosis | None:
    for pattern in PATTERNS:
        if found := pattern(evidence):
            return found
    return None
