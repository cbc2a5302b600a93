"""A lesson as a notebook: its text and its stub, cut into cells that nbgrader understands."""

import ast
import base64
import json
import mimetypes
import re
from collections.abc import Iterator
from typing import Any

from autograder.authoring.generated import sound_exercises
from autograder.authoring.templating import fill
from autograder.course.folders import zipped
from autograder.course.layout import Course
from autograder.source.text import Source
from autograder.text import decode

# A zip by another name, so that browsers leave it packed and grading does not open it.
KIT = "selfcheck.kit"
_IN_KIT = re.compile(r"course\.toml|autograder/|datasets/|assignments/(checks|stories)/")
_COMMANDS = re.compile(r"^```\w*\npytest .*?^```$", re.M | re.S)
_PICTURE = re.compile(r"^!\[([^]]*)\]\((figures/[^)]+)\)$", re.M)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

Cell = dict[str, Any]


def kit(handout: dict[str, bytes]) -> bytes:
    """All that a notebook needs when it is away from the handout's folder."""
    return zipped({name: handout[name] for name in sorted(handout) if _IN_KIT.match(name)})


def check_id(exercise: str) -> str:
    return f"check-{exercise}"


def notebook(
    course: Course, lesson: str, stub: str, libraries: list[str], hand_in: bool = True
) -> bytes:
    path = course.assignments / f"{lesson}.md"
    text = decode(path.read_bytes()) if path.exists() else f"# {lesson}"
    text = re.sub(rf"\b({'|'.join(course.config.lessons)})\.py\b", r"\1.ipynb", text)
    before, *after = _COMMANDS.split(text)
    wanted = " ".join(f'"{library}"' for library in libraries)
    setup = fill("notebook_setup.py.txt", lesson=lesson, kit=KIT, libraries=wanted)

    cells = [*_prose(course, before), _code(setup, "lesson-setup", locked=True)]
    cells += _exercises(course, lesson, stub)
    if (course.assignments / "stories" / f"{lesson}.py").exists():
        cells += [_markdown("## See it run"), _code("%story", "lesson-story", locked=True)]
    cells += _prose(course, "".join(after))
    if hand_in:
        cells += [_markdown(fill("notebook_end.md")), _code("%hand_in")]
    else:
        cells.append(_markdown(fill("notebook_end_nbgrader.md")))
    document = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)],
        "metadata": {"kernelspec": _KERNEL, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1).encode()


def _prose(course: Course, text: str) -> Iterator[Cell]:
    """Pictures are inlined, as Colab shows neither attachments nor files beside the notebook."""
    done = 0
    for picture in _PICTURE.finditer(text):
        if (path := course.assignments / picture[2]).is_file():
            data = base64.b64encode(path.read_bytes()).decode()
            yield _markdown(text[done : picture.start()])
            yield _markdown(f"![{picture[1]}](data:{mimetypes.guess_type(path)[0]};base64,{data})")
            done = picture.end()
    if text[done:].strip():
        yield _markdown(text[done:])


def _exercises(course: Course, lesson: str, stub: str) -> Iterator[Cell]:
    points = {exercise.name: exercise.points for exercise in sound_exercises(course, lesson)}
    tree, lines, done = ast.parse(stub), stub.split("\n"), 0
    main_guards = [s.line for s in Source(lesson, stub).outline.statements if s.kind == "main"]
    if docstring := ast.get_docstring(tree):
        done = tree.body[0].end_lineno or 0
        paragraphs = docstring.split("\n\n")[1:]
        yield from (_markdown(text) for text in paragraphs if "pytest " not in text)

    def given(end: int) -> list[Cell]:
        code = "\n".join(lines[done:end])
        return [_code(code)] if code.strip() else []

    for node in tree.body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        end = node.end_lineno or 0
        while lines[end:] and lines[end].startswith(" "):  # comments that close the body
            end += 1
        if isinstance(node, ast.FunctionDef) and node.name in points:
            name = node.name
            yield from given(start)
            yield _markdown(f"### `{name}`")
            yield _code("\n".join(lines[start:end]), name, solution=True)
            yield _code(
                f"%check {name}", check_id(name), grade=True, locked=True, points=points[name]
            )
        elif node.lineno in main_guards:
            yield from given(start)
        else:
            continue
        done = end
    yield from given(len(lines))


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip().splitlines(True)}


def _code(text: str, grade_id: str = "", **role: float) -> Cell:
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    metadata = {"nbgrader": plain | role | {"grade_id": grade_id}} if grade_id else {}
    unrun: Cell = {"execution_count": None, "outputs": []}
    return _markdown(text) | {"cell_type": "code", "metadata": metadata} | unrun
