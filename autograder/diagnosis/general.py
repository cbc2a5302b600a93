"""What can be said of any function from its answers alone. The first pattern that fits is given.

Each may look at every answer, hidden ones too, but may quote only `evidence.shown`.
"""

from collections.abc import Callable

from autograder.diagnosis import behaviour, form, numbers
from autograder.diagnosis.misses import Diagnosis
from autograder.judge.evidence import Evidence

Pattern = Callable[[Evidence], Diagnosis | None]

CAUSES: list[Pattern] = [form.no_return, behaviour.undefined_global, behaviour.reads_global]
# These are told only when the search cannot say what kind of slip it is.
SYMPTOMS: list[Pattern] = [
    form.wrong_count,
    form.extra_values,
    form.text_for_numbers,
    form.wrong_labels,
    form.transposed,
    numbers.constant_factor,
    numbers.constant_offset,
    numbers.rounded,
    behaviour.not_repeatable,
    behaviour.constant_answer,
    behaviour.hard_coded_size,
    form.incomplete,
    form.wrong_shape,
    numbers.not_finite,
    behaviour.common_error,
]


def first_of(patterns: list[Pattern], evidence: Evidence) -> Diagnosis | None:
    return next(filter(None, (pattern(evidence) for pattern in patterns)), None)
