"""Decides what becomes of each cell, and writes the lesson's files in a copy of the course."""

import ast
import builtins
import keyword
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.authoring.importing import reference
from autograder.authoring.importing.cells import SOLUTION, Cell, Line, span
from autograder.authoring.importing.files import Files
from autograder.authoring.importing.graders import Graders, comment, file_of
from autograder.authoring.importing.names import sets
from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.source.outline import IMPORTS, bound_by
from autograder.source.reading import WRITTEN, variable_for


class Draft(NamedTuple):
    texts: dict[Path, str]
    lost: float  # the points of the tests that were not converted


def title_of(cells: list[Cell], lesson: str) -> str:
    for cell in (each for each in cells if not each.is_code):
        if heading := re.match(r"\s*# +(.*\w.*)", cell.public):
            return heading[1].strip()
    return lesson.replace("_", " ").capitalize()


def draft(course: Course, lesson: str, cells: list[Cell], files: Files) -> Draft:
    """It runs the notebook's code, so the data must be in the course already."""
    code = [cell for cell in cells if cell.is_code and cell.role != "task"]
    try_outs = reference.try_outs(code)
    code = [cell for cell in code if cell not in try_outs]
    kept = [cell for cell in code if cell.role != "test"]
    start = reference.preamble(kept)
    namespace = reference.run(kept, start, course.root)
    shown = {cell: cell.public for cell in cells if cell.role == "task" or cell in try_outs}
    for cell in (each for each in kept if each.role == "answer"):
        reference.disarm_untrue_examples(cell, namespace)
        starter = _starter(cell)
        if reference.widen_regions(cell):
            shown[cell] = starter
            cell.notes.append("its region had to grow, so the starter code is in the text")

    exercises, required = _exercises(kept)
    graders = Graders(code, exercises, namespace, course.root)
    for cell in (each for each in code if each.role == "test"):
        graders.add_test(cell)

    answers = set[str]()  # those that staff mark
    pieces, text = ["\n".join(start)], []
    for cell in cells:
        own = [name for name in exercises if exercises[name] is cell]
        own = [name for name in own if name in required | graders.used | graders.marked]
        manual = _manual_name(cell, own, graders, answers) if cell.is_manual else ""
        for name in (name for name in own if name != manual):
            graders.add_presence(name)
            if name not in graders.marked:
                cell.notes.append(f"{name} has no test of its own, so it is worth 0 points")
        if cell.role == "answer" and not (own or manual):
            cell.notes.append("it is no exercise of its own, but its answer stays hidden")
        if manual:
            graders.add_manual(cell, manual)
            answers.add(manual)
        if manual and manual not in own:
            pieces.append(_with_written_answer(cell, manual, cell in kept))
            own.append(manual)
        elif cell in kept:
            pieces.append(reference.with_markers(cell))
        if cell.withheld:
            withheld = "\n".join(line.text for line in cell.withheld).strip("\n")
            graders.hidden.append(comment(f"For staff, from {cell.label}:\n{withheld}"))
        if not cell.is_code:
            text.append(files.with_pictures(cell.public, cell))
        elif cell in shown:
            text.append(f"```{'python' if cell in try_outs else 'py'}\n{shown[cell].strip()}\n```")
        text += [f"```sh\npytest assignments -k {name}\n```" for name in own]

    texts = {
        course.reference(lesson): _joined(pieces, "\n\n\n"),
        course.graders(lesson): file_of(graders.hidden),
        course.checks(lesson): file_of(graders.visible),
        course.stub(lesson).with_suffix(".md"): _joined(text, "\n\n"),
    }
    return Draft(texts, graders.lost)


def _joined(pieces: list[str], gap: str) -> str:
    return gap.join(piece.strip("\n") for piece in pieces if piece.strip()) + "\n"


def _starter(cell: Cell) -> str:
    lines = ["\0" if line.region else line.text for line in cell.lines]
    return re.sub("\0(\n\0)*", "# YOUR CODE HERE", "\n".join(lines))


def _exercises(cells: list[Cell]) -> tuple[dict[str, Cell], set[str]]:
    """The names that only answers set, and those of them that the stub shows in any case."""
    found, required, given = dict[str, Cell](), set[str](), set[str]()
    for cell in cells:
        for node in cell.statements:
            secret = [bool(cell.lines[n].region) for n in span(node)]
            if any(secret) and not isinstance(node, IMPORTS):
                for name in sorted(bound_by(node)):
                    found.pop(name, None)  # so that they are in the order of their last answers
                    found[name] = cell
            else:
                given |= sets([node])
            if any(secret) and not all(secret) and isinstance(node, ast.FunctionDef | ast.ClassDef):
                required |= sets([node])
    return {name: found[name] for name in found if name not in given - required}, required


def _manual_name(cell: Cell, own: list[str], graders: Graders, answers: set[str]) -> str:
    """The one function that the cell asks for, or else a string that holds the whole answer."""
    is_defined = len(own) == 1 and re.search(rf"^(def|class) {own[0]}\b", cell.public, re.M)
    if is_defined and own[0] not in graders.marked:
        return own[0]
    taken = {*graders.namespace, *dir(builtins), *keyword.kwlist}
    name = usual = variable_for(cell.id or f"cell_{cell.number}")
    name += WRITTEN * (usual in taken)
    if name in taken or {usual + WRITTEN, name} & answers:
        raise Unusable(f"{cell.label}: its id is too like another name. Give the cell another id.")
    if cell.role == "task":
        cell.notes.append(f"the task is the written answer {name}; its work may be in any cell")
    elif cell.is_code:
        cell.notes.append(f"staff mark its code as the written answer {name}")
    return name


def _with_written_answer(cell: Cell, name: str, has_code: bool) -> str:
    answer = "\n".join(line.text for line in cell.lines if line.region).strip()
    if cell.is_code or not answer:
        answer = "Staff mark this."
    what = "your code" if has_code else "your answer"
    question = Line(f"# Staff mark this. Give {what} as text.")
    lines = [question, *cell.lines] if has_code else [question]
    lines += [Line("")] * (has_code and bool(cell.public.strip()))  # or it would join a region
    lines.append(Line(f"{name} = {answer!r}", SOLUTION))
    return reference.with_markers(replace(cell, lines=lines))
