"""The function fails, or depends on something other than its arguments."""

import re

from autograder.diagnosis.exceptions import meaning_of
from autograder.diagnosis.misses import Diagnosis, input_shape
from autograder.judge.evidence import Evidence
from autograder.text import shorten


def undefined_global(evidence: Evidence) -> Diagnosis | None:
    errors = [evidence.answers[call].raised for call in evidence.wrong]
    if not all(error and error.kind == "NameError" for error in errors):
        return None
    name = errors[0] and re.match(r"name '(\w+)'", errors[0].message)
    return Diagnosis(
        "undefined_global",
        "Your function uses a name that is not defined. It can rely only on its arguments, "
        "its own variables and the file's imports: check the spelling, and that no import is gone.",
        f"The name is {name[1]}." if name else "",
    )


def reads_global(evidence: Evidence) -> Diagnosis | None:
    names = [name for name, is_data in evidence.variables_read.items() if is_data]
    if not names:
        return None
    return Diagnosis(
        "reads_global",
        "Your function uses a variable from outside itself, which does not belong to the data "
        "that it is given. Work only from its arguments and its own variables.",
        f"It reads {shorten(', '.join(names), 100)}.",
    )


def not_repeatable(evidence: Evidence) -> Diagnosis | None:
    call = next(iter(evidence.wrong))
    [again] = evidence.ask([(evidence.exercise.name, call.packed)])
    if again.raised or evidence.answers[call].raised or call.alike(again, evidence.answers[call]):
        return None
    return Diagnosis(
        "not_repeatable",
        "Your function gives different results for the same arguments. Look for random numbers, "
        "an np.empty that is read before it is filled, or something kept between calls, such as "
        "a list as a default argument.",
    )


def constant_answer(evidence: Evidence) -> Diagnosis | None:
    answers = list(evidence.answers.values())
    if len(answers) > 2 and all(a.data == answers[0].data and not a.raised for a in answers):
        return Diagnosis("constant_answer", "Your function returns the same thing for every input.")
    return None


def hard_coded_size(evidence: Evidence) -> Diagnosis | None:
    passed = [input_shape(call) for call in evidence.answers if call not in evidence.wrong]
    failed = [input_shape(call) for call in evidence.wrong]
    for axis, noun in enumerate(("rows", "columns")):
        sizes = {shape[axis : axis + 1] for shape in passed}
        # One row or column is a special case, in which many other mistakes vanish too.
        is_one_size = len(passed) > 1 and len(sizes) == 1 and min(sizes) > (1,)
        others = {shape[axis : axis + 1] for shape in failed}
        if is_one_size and len(others) > 1 and not sizes & others:
            text = f"Your function is right for only one number of {noun}."
            return Diagnosis("hard_coded_size", f"{text} Take sizes from the arguments' shapes.")
    return None


def common_error(evidence: Evidence) -> Diagnosis | None:
    raised = evidence.answers[evidence.example or next(iter(evidence.wrong))].raised
    meaning = raised and meaning_of(raised.kind, raised.message)
    return Diagnosis(*meaning) if meaning else None
