"""An nbgrader source notebook, as cells whose lines know whether students may see them."""

import ast
import math
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from autograder.errors import Unusable
from autograder.source.parsing import first_line
from autograder.text import decode, unix_lines

SOLUTION, HIDDEN, SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
# nbgrader finds the capitals anywhere in a line. A marker that is nearly right counts too.
_MARKER = re.compile(
    r"(?:[#=]+\s*)?(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)"
    r"|(?i:[#=]+\s*(BEGIN|END)[\s_]+(SOLUTION|HIDDEN|MARK(?:ING)?\s+SCHEME))"
)
_REGIONS = {region[0]: region for region in (SOLUTION, HIDDEN, SCHEME)}
_RELEASED = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError|\AYOUR ANSWER HERE\Z")

Role = Literal["given", "answer", "test", "task"]


class Line(NamedTuple):
    text: str
    region: str = ""  # none if students see it


@dataclass(eq=False)
class Cell:
    number: int
    is_code: bool
    role: Role
    lines: list[Line]
    id: str = ""
    points: float = 0
    is_manual: bool = False
    attachments: dict[str, dict[str, Any]] = field(default_factory=dict)
    withheld: list[Line] = field(default_factory=list)  # for staff alone, and never run
    failed_imports: list[ast.stmt] = field(default_factory=list)  # a test may still need nose's
    notes: list[str] = field(default_factory=list)  # what the instructor must be told

    @property
    def label(self) -> str:
        return f"cell {self.number}" + f" ({self.id})" * bool(self.id)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def public(self) -> str:
        return "\n".join(line.text for line in self.lines if not line.region)

    @property
    def statements(self) -> list[ast.stmt]:
        return statements_in(self.text) or []

    def comment_out(self, numbers: range) -> None:
        for n in numbers:
            self.lines[n] = self.lines[n]._replace(text=f"# {self.lines[n].text}".rstrip())


def statements_in(code: str) -> list[ast.stmt] | None:
    """None if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except (SyntaxError, ValueError):
        return None


def span(node: ast.stmt) -> range:
    """Its lines, counted from 0."""
    first = first_line(node)
    return range(first - 1, node.end_lineno or first)


def read_cells(path: Path) -> list[Cell]:
    """Outputs are never read, as they show the answers."""
    import nbformat

    text = decode(path.read_bytes())
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(text, 4)  # type: ignore[no-untyped-call]
        language = str(notebook.metadata.get("kernelspec", {}).get("language", "python"))
        cells = [_cell(number, raw) for number, raw in enumerate(notebook.cells, 1)]
    except Unusable as error:
        raise Unusable(f"{path}, {error}") from None
    except Exception:  # nbformat raises errors of many unrelated types
        raise Unusable(f"{path} is not a notebook, or is damaged.") from None
    if not language.lower().startswith("python"):
        raise Unusable(f"{path} is in {language}. Only Python notebooks can be imported.")
    answers = [cell for cell in cells if cell.role in ("answer", "task")]
    if not answers:
        raise Unusable(f"{path} has no nbgrader answer cell or task. Name the notebook in source/.")
    if all(
        _RELEASED.search(cell.text.strip()) for cell in answers if cell.role == "answer"
    ) and any(cell.role == "answer" and not cell.public.strip() for cell in answers):
        raise Unusable(f"{path} is the students' version. Name the notebook in source/.")
    return cells


def _cell(number: int, raw: Any) -> Cell:
    marks, is_code = raw.metadata.get("nbgrader", {}), raw.cell_type == "code"
    cell = Cell(number, is_code, "given", [], str(marks.get("grade_id", "")))
    cell.attachments = raw.get("attachments") or {}
    lines = _lines(unix_lines(raw.source), cell)
    has_region = any(line.region == SOLUTION for line in lines)
    if marks.get("task"):
        cell.role, cell.is_manual = "task", True
    elif marks.get("grade") and is_code and not marks.get("solution"):
        cell.role = "test"
    elif marks.get("solution") or marks.get("grade"):
        cell.role, cell.is_manual = "answer", bool(marks.get("grade")) or not is_code
        if not has_region:  # nbgrader takes the whole cell for the answer
            lines = [Line(line.text, line.region or SOLUTION) for line in lines]
    elif has_region and is_code:
        cell.role = "answer"
    if marks.get("grade") or marks.get("task"):
        cell.points = _points(marks.get("points", 0), cell)

    kept = {"test": ("", SOLUTION, HIDDEN), "answer": ("", SOLUTION)}.get(cell.role, ("",))
    cell.lines = [line for line in lines if line.region in kept]
    cell.withheld = [line for line in lines if line.region not in kept]
    for region in sorted({line.region for line in cell.withheld}):
        cell.notes.append(f"its {region} region is only a comment in the graders")
    return cell


def _points(value: Any, cell: Cell) -> float:
    try:
        if 0 <= float(value) < math.inf:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise Unusable(f"{cell.label}: points must be a number from 0 up, not {value!r}.")


def _lines(source: str, cell: Cell) -> list[Line]:
    lines, inside = list[Line](), list[str]()
    for text in source.split("\n"):
        markers = list(_MARKER.finditer(text))
        if not markers:
            lines.append(Line(text, inside[-1] if inside else ""))
        for found in markers:
            edge, kind = (word.upper() for word in found.groups() if word)
            region = _REGIONS[kind[0]]
            if edge == "BEGIN" and region not in inside:
                inside.append(region)
            elif edge == "END" and inside[-1:] == [region]:
                inside.pop()
            else:
                raise Unusable(f"{cell.label}: {edge} {region} is out of place. Pair the markers.")
            # What shares a line with a marker is never shown. A blank line marks an empty region.
            beside = text.partition("#")[0] if cell.is_code else _MARKER.sub("", text)
            is_content = re.search(r"\w", beside) and not _MARKER.search(beside)
            if found is markers[0] and (is_content or edge == "BEGIN"):
                lines.append(Line(beside.rstrip() if is_content else "", region))
    if inside:
        raise Unusable(f"{cell.label}: BEGIN {inside[-1]} has no END {inside[-1]}.")
    return lines
