"""What the general diagnoses work from, and what they give."""

from typing import Any, NamedTuple

import numpy as np

from autograder.course.plan import Call
from autograder.judge.evidence import Evidence
from autograder.values.compare import Numbers, aligned
from autograder.worker.protocol import Place


class Diagnosis(NamedTuple):
    id: str
    text: str  # the same for everyone
    detail: str = ""  # drawn from the public example
    place: Place | None = None  # the line at fault, if that is known
    is_symptom: bool = False  # it says how the result is wrong, but not why


class Miss(NamedTuple):
    call: Call
    part: str
    actual: Any
    expected: Any


def misses_in(evidence: Evidence) -> list[Miss]:
    """Every answer's take on each part that was ever wrong; none unless all have those parts."""
    parts = {part for wrong in evidence.wrong.values() for part in wrong}
    misses = []
    for call, answer in ((c, a) for c, a in evidence.answers.items() if not c.raises):
        if (given := call.parts_of(answer)) is None or call.view:
            return []
        misses += [Miss(call, n, given[n], call.parts[n]) for n in call.parts if n in parts]
    return misses


def pairs_in(evidence: Evidence) -> list[tuple[Miss, Numbers, Numbers]]:
    """Those as finite numbers of the right shape, the public example's first; else none."""
    misses = sorted(misses_in(evidence), key=lambda miss: miss.call is not evidence.example)
    pairs = [(m, *pair) for m in misses if (pair := aligned(m.actual, m.expected))]
    usable = len(pairs) == len(misses) and all(
        _is_real(got) and _is_real(wanted) for _, got, wanted in pairs
    )
    informative = sum(wanted.size for _, _, wanted in pairs) > 1
    is_quantity = not any(isinstance(miss.expected, bool) for miss in misses)
    return pairs if usable and informative and is_quantity else []


def _is_real(numbers: Numbers) -> bool:
    return np.isrealobj(numbers) and bool(np.isfinite(numbers).all())


def input_shape(call: Call) -> tuple[int, ...]:
    return getattr(call.arguments[0], "shape", ()) if call.arguments else ()
