"""A file's bytes as a Source, be it a script or a notebook."""

import re
from itertools import takewhile
from typing import Any

import msgspec

from autograder.errors import Unusable
from autograder.source.magics import uncomment_colab
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import decode, unix_lines

NO_ANSWER = "YOUR ANSWER HERE"
WRITTEN = "_written"  # ends a written answer's name, where the code already uses the plain one
HANDED_OUT = "cell-"  # begins the id of each cell of a released notebook
_ANSWER = re.compile(r"<!-- answer: (\w+) -->")
_DISGUISES = {
    "%pdf": "a PDF",
    "pk\3\4": "a zip or a Word document",
    "{\\rtf": "rich text (RTF), as TextEdit and WordPad save it,",
    "<!doctype html": "a web page",
    "<html": "a web page",
}


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] | None = None
    metadata: Any = None
    id: Any = None

    @property
    def body(self) -> str:
        return unix_lines("".join(self.source or ""))

    @property
    def is_handed_out(self) -> bool:
        return str(self.id).startswith(HANDED_OUT)


class _Notebook(msgspec.Struct):
    cells: list[_Cell] | None = None


def read_source(name: str, data: bytes, syllabus: Syllabus, limit: float) -> Source:
    """`limit` caps the characters of code. What cannot be read raises Unusable."""
    text = decode(data)
    start = text[:1000].lstrip().lower()
    for signature, kind in _DISGUISES.items():
        if start.startswith(signature):
            raise Unusable(f"is {kind} under the name of a code file. Save the code as plain text")
    is_json = start.startswith("{")
    if is_json and ('"cells"' in text or ".ipynb" in name.lower()):
        source = _read_notebook(name, text, syllabus, limit)
    else:
        check_length(len(text), limit)
        source = Source(name, uncomment_colab(text))
    _ = source.outline
    return source


def check_length(length: int, limit: float) -> None:
    if length > limit:
        raise Unusable(f"holds more code than the size limit of {limit / 2**20:g} MB")


def _read_notebook(name: str, text: str, syllabus: Syllabus, limit: float) -> Source:
    code, prose, cells = {}, {}, _cells(text)
    for number, cell in enumerate(cells, 1):
        body = cell.body
        if cell.cell_type == "code" and body:
            code[number] = body
            if answer := _marked_by_staff(cell, syllabus):  # they read the whole cell
                code[number] += f"\n{answer} = {body!r}"
        elif (answer := _answered_in(cell, body, syllabus)) in syllabus.variables:
            written = _ANSWER.sub("", body).replace(NO_ANSWER, "").strip()
            written = written or _added_below(cell, cells[number:])
            code[number] = f"{answer} = {written!r}"
        elif any(f"def {exercise}" in body for exercise in syllabus.taught):
            prose[number] = re.sub(r"```\s*\Z|\A```\w*", "", body)
    check_length(sum(len(body) + 1 for body in [*code.values(), *prose.values()]), limit)
    source = Source.of_cells(name, code)
    # One stray key press turns a code cell into text.
    answered = syllabus.progress(source, syllabus.taught) if prose else {}
    wanted = [exercise for exercise in syllabus.taught if not answered.get(exercise)]
    retyped = {n: body for n, body in prose.items() if _answers(body, syllabus, wanted)}
    return Source.of_cells(name, dict(sorted((code | retyped).items()))) if retyped else source


def _added_below(cell: _Cell, later: list[_Cell]) -> str:
    """The text cells that the student put right under one of the handout's."""
    added = takewhile(lambda each: each.id and not each.is_handed_out, later)
    texts = [each.body for each in added if each.cell_type != "code"]
    return "\n\n".join(texts).strip() if cell.is_handed_out else ""


def variable_for(grade_id: str) -> str:
    """The exercise that an nbgrader cell answers."""
    return re.sub(r"\W|^(?=\d)", "_", grade_id)


def _answered_in(cell: _Cell, body: str, syllabus: Syllabus) -> str:
    """A text cell is a written answer by its first line, or else by nbgrader's marks on it."""
    found = _ANSWER.search(body)
    return found[1] if found else _marked_by_staff(cell, syllabus)


def _marked_by_staff(cell: _Cell, syllabus: Syllabus) -> str:
    """The variable that takes the text of an nbgrader answer cell, if there is one."""
    match cell.metadata:
        case {"nbgrader": {"solution": True, "grade_id": str(grade_id), **marks}}:
            if marks.get("grade") or cell.cell_type != "code":
                names = (variable_for(grade_id) + suffix for suffix in (WRITTEN, ""))
                return next((name for name in names if name in syllabus.variables), "")
    return ""


def _answers(body: str, syllabus: Syllabus, wanted: list[str]) -> bool:
    source = Source("", body)
    is_code = all(statement.kind != "broken" for statement in source.outline.statements)
    return is_code and any(syllabus.progress(source, wanted).values())


def _cells(text: str) -> list[_Cell]:
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
        return _upgraded(text) if cells is None else cells
    except Exception:  # nbformat raises errors of many unrelated types
        raise Unusable("is a damaged or half-written notebook. Save it again") from None


def _upgraded(text: str) -> list[_Cell]:
    """nbformat takes most of a second to import, so it reads only the older formats."""
    import nbformat

    notebook = nbformat.reads(text, 4)  # type: ignore[no-untyped-call]
    return msgspec.convert(notebook.cells, list[_Cell])
