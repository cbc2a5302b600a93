"""The cause is in how the file is laid out, around or inside the function."""

import difflib

from autograder.diagnosis.misses import Diagnosis
from autograder.judge.evidence import Evidence
from autograder.source.outline import Statement
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.worker.protocol import Place, Raised

_DEDENTED = ("'return' outside function", "unexpected indent")


def leftover_raise(evidence: Evidence) -> Diagnosis | None:
    raised = {(error.kind, error.function) for error in evidence.errors}
    line = next((statement.todo_line for statement in evidence.statements()[:1]), 0)
    if not line or ("NotImplementedError", evidence.exercise.name) not in raised:
        return None
    return Diagnosis(
        "leftover_raise",
        "The stub's `raise NotImplementedError` is still there, and stops your function. "
        "Delete that line.",
        place=_beside(evidence, line),
    )


def cut_short(evidence: Evidence, failures: list[Raised]) -> Diagnosis | None:
    """The function returns nothing, and what follows it at the margin is a syntax error."""
    following = evidence.statements()[1:2]
    if not following or following[0].function or not _returns_nothing(evidence):
        return None
    lines = range(following[0].line, following[0].last + 1)
    places = [_beside(evidence, line) for line in lines]
    error = next((f for f in failures if f.kind == "SyntaxError" and f.place in places), None)
    if error and error.message in _DEDENTED:
        return Diagnosis(
            "line_outside_function",
            "A line that is not indented ends your function early, so it never reaches its "
            "return. Indent the whole body.",
            place=error.place,
        )
    if error:
        text = "A line inside your function is not Python, and the function ends there."
        return Diagnosis("syntax_error", text, f"SyntaxError: {error.message}.", error.place)
    return None


def _returns_nothing(evidence: Evidence) -> bool:
    answers = [evidence.answers[call] for call in evidence.wrong]
    return bool(answers) and all(answer.value is None and not answer.raised for answer in answers)


def _beside(evidence: Evidence, line: int) -> Place:
    assert evidence.defined and evidence.defined.place
    return evidence.defined.place[0], line


def variable_set_again(evidence: Evidence) -> Diagnosis | None:
    later = evidence.statements()[1:]
    if not later:
        return None
    source = evidence.modules[_beside(evidence, 0)[0]]
    # Asking the worker is dear, so only where some variable is set both before and after.
    last = {name: statement for statement in later for name in statement.binds}
    earlier = source.outline.statements[: -len(later)]
    twice = {name for statement in earlier if not statement.function for name in statement.binds}
    for name in evidence.variables_read if twice & last.keys() else ():
        if name in twice and name in last:
            return Diagnosis(
                "variable_set_again",
                "Your function reads a variable from outside itself, and later code changes that "
                "variable. Set the value inside the function, or give the later one another name.",
                f"{name} is set again at {source.position(last[name].line)}.",
                _beside(evidence, last[name].line),
            )
    return None


def defined_again(evidence: Evidence, syllabus: Syllabus) -> str:
    """A remark on a function that replaces an earlier attempt."""
    if not (statements := evidence.statements()):
        return ""
    name, graded = evidence.exercise.name, statements[0]
    source = evidence.modules[_beside(evidence, 0)[0]]
    earlier = [
        statement
        for statement in source.outline.binding(name)
        if statement.line < graded.line and _is_attempt(statement, syllabus)
    ]
    if not earlier or earlier[-1].text == graded.text:
        return ""
    return (
        f"{name} is defined twice: at {source.position(earlier[-1].line)}, and again at "
        f"{source.position(graded.line)}. The last one counts, so delete the one you do not want."
    )


def _is_attempt(statement: Statement, syllabus: Syllabus) -> bool:
    return bool(statement.function) and statement.kind != "broken" and syllabus.is_begun(statement)


def misspelling(name: str, source: Source, syllabus: Syllabus) -> str:
    functions = {s.function for s in source.outline.statements if s.function}
    spellings = {function.lower(): function for function in functions - set(syllabus.taught)}
    near = difflib.get_close_matches(name.lower(), spellings, 1, 0.8)
    return f"Is {spellings[near[0]]} meant to be called {name}?" if near else ""
