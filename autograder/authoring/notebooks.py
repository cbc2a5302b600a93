"""A lesson as a notebook: its text and its stub, cut into cells that nbgrader understands.

Cells go where the text gives commands. A block of just `pytest assignments -k EXERCISE` places that
exercise. Any other block that starts with `pytest` places the exercises that remain, and the story.
"""

import ast
import base64
import json
import mimetypes
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from autograder.authoring.generated import sound_exercises
from autograder.authoring.templating import fill
from autograder.course.folders import zipped
from autograder.course.layout import Course
from autograder.course.plan import Exercise
from autograder.course.stubs import ANSWER
from autograder.source.outline import bound_by
from autograder.source.parsing import first_line
from autograder.source.reading import HANDED_OUT, NO_ANSWER
from autograder.source.text import Source
from autograder.text import decode

# A zip by another name, so that browsers leave it packed and grading does not open it.
KIT = "selfcheck.kit"
_IN_KIT = re.compile(r"course\.toml|autograder/|datasets/|assignments/(checks|stories)/")
PRIMER = "primer"
_BLOCK = re.compile(
    r"^<details>.*?^</details>$"  # matched first, so that what is folded stays in one cell
    r"|^```\w*\n(?P<commands>pytest .*?)^```$"
    r"|^```python\n(?P<example>.*?)^```$(?:\s*^```text\n(?P<printed>.*?)^```$)?",
    re.M | re.S,
)
_ONE_CHECK = re.compile(r"pytest assignments -k (\w+) *(?:#.*)?\n")
_PICTURE = re.compile(r"^!\[([^]]*)\]\((figures/[^)]+)\)$", re.M)
_CUT = re.compile(
    r"^<details>.*?^</details>$|^```.*?^```$"  # never cut inside these
    r"|^(?P<heading>## )|^(?P<picture>!\[[^]]*\]\(figures/[^)]+\))$",
    re.M | re.S,
)
_HOW_TO_ANSWER = (
    "Double-click the text below, write in place of its capitals, and press Shift+Enter. "
    "Keep its first line."
)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

Cell = dict[str, Any]


class _Part(NamedTuple):
    """Prose, and the block that follows it, if any."""

    prose: str
    commands: str = ""
    example: str = ""

    @property
    def checks(self) -> str:
        """The one name that the commands check, if they do nothing else."""
        found = _ONE_CHECK.fullmatch(self.commands)
        return found[1] if found else ""


class _Piece(NamedTuple):
    """The cells of an exercise, or of code that the stub gives."""

    cells: list[Cell]
    exercise: str = ""


def kit(handout: dict[str, bytes]) -> bytes:
    """All that a notebook needs when it is away from the handout's folder."""
    return zipped({name: handout[name] for name in sorted(handout) if _IN_KIT.match(name)})


def check_id(exercise: str) -> str:
    return f"check-{exercise}"


def primer_path(course: Course) -> Path | None:
    """An ungraded text to read before the first lesson."""
    path = course.assignments / f"{PRIMER}.md"
    return path if path.is_file() and PRIMER not in course.config.lessons else None


def primer_notebook(course: Course) -> bytes:
    cells: list[Cell] = []
    for part in _parts(_text(course, PRIMER), with_examples=True):
        cells += _prose(course, part.prose)
        if part.example:
            cells.append(_code(part.example))
    cells.insert(1, _markdown(fill("notebook_cells.md")))
    return _document(cells)


def notebook(
    course: Course, lesson: str, stub: str, libraries: list[str], hand_in: bool = True
) -> bytes:
    text, pieces = _text(course, lesson), list(_pieces(course, lesson, stub))
    exercises = {piece.exercise for piece in pieces if piece.exercise}
    parts = list(_parts(text, with_examples=False))
    # A text that places no exercise was not written to be run: its code may be mere fragments.
    in_steps = any(part.checks in exercises for part in parts)
    if in_steps:
        parts = list(_parts(text, with_examples=True))
    opening, *sections = _prose(course, parts[0].prose) or [_markdown(f"# {lesson}")]
    parts[0] = parts[0]._replace(prose="")

    start = [_setup(lesson, libraries)]
    while pieces and not pieces[0].exercise:  # the imports
        start += pieces.pop(0).cells
    if in_steps:
        guide = _markdown(fill("notebook_cells.md") + "\n" + fill("notebook_start.md"))
        cells = [opening, guide, *start, *sections]
    else:
        cells = [opening, *sections, *start]

    story = _story(course, lesson, with_heading=not in_steps)
    for part in parts:
        cells += _prose(course, part.prose)
        if part.example:
            # Grading skips a magic's body, and this one leaves no variable behind in the kernel.
            cells.append(_code(f"%%example\n{part.example}"))
        elif part.checks in exercises:
            cells += _take(pieces, up_to=part.checks)
        else:  # other commands, or the end of the text
            cells += _take(pieces) + story
            story = []
    if hand_in:
        cells += [_markdown(fill("notebook_end.md")), _code("%hand_in")]
    else:
        cells.append(_markdown(fill("notebook_end_nbgrader.md")))
    return _document(cells)


def _text(course: Course, name: str) -> str:
    """It names notebooks in place of the files that they stand for."""
    path = course.assignments / f"{name}.md"
    text = decode(path.read_bytes()) if path.exists() else ""
    text = re.sub(rf"\b({'|'.join(course.config.lessons)})\.py\b", r"\1.ipynb", text)
    return text.replace(f"]({PRIMER}.md)", f"]({PRIMER}.ipynb)")


def _parts(text: str, with_examples: bool) -> Iterator[_Part]:
    """What an example prints is left out, as its cell will print it."""
    done = 0
    for block in _BLOCK.finditer(text):
        if block["commands"] or (with_examples and block["example"]):
            yield _Part(text[done : block.start()], block["commands"] or "", block["example"] or "")
            done = block.end()
    yield _Part(text[done:])


def _prose(course: Course, text: str) -> list[Cell]:
    """A cell for each section and each picture.

    Pictures are inlined, as Colab shows neither attachments nor files beside the notebook.
    """

    def inlined(picture: re.Match[str]) -> str:
        if not (path := course.assignments / picture[2]).is_file():
            return picture[0]
        data = base64.b64encode(path.read_bytes()).decode()
        return f"![{picture[1]}](data:{mimetypes.guess_type(path)[0]};base64,{data})"

    cuts = [0]
    for found in _CUT.finditer(text):
        if found["heading"]:
            cuts.append(found.start())
        elif found["picture"]:
            cuts += found.span()
    texts = (text[start:end] for start, end in pairwise([*cuts, len(text)]))
    return [_markdown(_PICTURE.sub(inlined, each)) for each in texts if each.strip()]


def _setup(lesson: str, libraries: list[str]) -> Cell:
    wanted = " ".join(f'"{library}"' for library in libraries)
    code = fill("notebook_setup.py.txt", lesson=lesson, kit=KIT, libraries=wanted)
    return _code(code, "lesson-setup", locked=True)


def _story(course: Course, lesson: str, with_heading: bool) -> list[Cell]:
    if not (course.assignments / "stories" / f"{lesson}.py").exists():
        return []
    heading = [_markdown("## See it run")] if with_heading else []
    return [*heading, _code("%story", "lesson-story", locked=True)]


def _take(pieces: list[_Piece], up_to: str | None = None) -> list[Cell]:
    """Always in the stub's order, so that no cell comes before one that it needs."""
    cells: list[Cell] = []
    while any(up_to in (None, piece.exercise) for piece in pieces):
        piece = pieces.pop(0)
        if piece.exercise and piece.exercise != up_to:  # the text has not introduced it
            cells.append(_markdown(f"### `{piece.exercise}`"))
        cells += piece.cells
    return cells


def _pieces(course: Course, lesson: str, stub: str) -> Iterator[_Piece]:
    exercises = {exercise.name: exercise for exercise in sound_exercises(course, lesson)}
    tree, lines, done = ast.parse(stub), stub.split("\n"), 0
    main_guards = [s.line for s in Source(lesson, stub).outline.statements if s.kind == "main"]
    if docstring := ast.get_docstring(tree):
        done = tree.body[0].end_lineno or 0
        paragraphs = docstring.split("\n\n")[1:]
        yield _Piece([_markdown(text) for text in paragraphs if "pytest " not in text])

    def given(end: int) -> _Piece:
        code = "\n".join(lines[done:end])
        return _Piece([_code(code)] if code.strip() else [])

    for node in tree.body:
        start = first_line(node) - 1
        end = node.end_lineno or 0
        while lines[end:] and lines[end].startswith(" "):  # comments that close the body
            end += 1
        if exercise := _exercise_set_by(node, exercises, lines[start - 1]):
            while start > done and lines[start - 1].startswith("#"):  # a variable's question
                start -= 1
            yield given(start)
            yield _Piece(_exercise_cells(exercise, "\n".join(lines[start:end])), exercise.name)
        elif node.lineno in main_guards:
            yield given(start)
        else:
            continue
        done = end
    yield given(len(lines))


def _exercise_set_by(node: ast.stmt, exercises: dict[str, Exercise], above: str) -> Exercise | None:
    if isinstance(node, ast.FunctionDef | ast.ClassDef) or above == ANSWER:
        return next((exercises[name] for name in bound_by(node) if name in exercises), None)
    return None


def _exercise_cells(exercise: Exercise, code: str) -> list[Cell]:
    name, points = exercise.name, exercise.points
    if not exercise.manual:
        check = _code(f"%check {name}", check_id(name), grade=True, locked=True, points=points)
        return [_code(code, name, solution=True), check]
    cell = _code(code, name, solution=True, grade=True, points=points)
    comments, is_written, _ = code.partition(ANSWER)
    if not is_written:
        return [cell]
    question = re.sub(r"^# ?", "", comments, flags=re.M)
    answer = _markdown(f"<!-- answer: {name} -->\n{NO_ANSWER}") | {"metadata": cell["metadata"]}
    return [_markdown(f"{question}\n{_HOW_TO_ANSWER}"), answer]


def _document(cells: list[Cell]) -> bytes:
    document = {
        "cells": [cell | {"id": f"{HANDED_OUT}{number}"} for number, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1).encode()


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip().splitlines(True)}


def _code(text: str, grade_id: str = "", **role: float) -> Cell:
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    metadata = {"nbgrader": plain | role | {"grade_id": grade_id}} if grade_id else {}
    unrun: Cell = {"execution_count": None, "outputs": []}
    return _markdown(text) | {"cell_type": "code", "metadata": metadata} | unrun
