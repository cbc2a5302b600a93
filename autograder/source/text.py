"""A student's file, and the way messages point into it."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from autograder.source.outline import Outline, read_outline


class Source(Struct, frozen=True, dict=True):
    """Text with Unix line ends. A notebook is its code cells, one after another."""

    name: str
    text: str
    cells: tuple[tuple[int, int], ...] = ()  # (first line in `text`, number in the notebook)

    @classmethod
    def of_cells(cls, name: str, cells: Mapping[int, str]) -> "Source":
        starts, line = [], 1
        for number, cell in cells.items():
            starts.append((line, number))
            line += cell.count("\n") + 1
        return cls(name, "".join(f"{cell}\n" for cell in cells.values()), tuple(starts))

    @cached_property
    def outline(self) -> Outline:
        return read_outline(self.text, [first for first, _ in self.cells])

    def cell_at(self, line: int) -> int | None:
        return next((number for first, number in reversed(self.cells) if first <= line), None)

    def position(self, line: int) -> str:
        for first, number in reversed(self.cells):
            if first <= line:
                return f"cell {number}, line {line - first + 1}"
        return f"line {line}"

    def where(self, line: int) -> str:
        return f"{self.name}, {self.position(line)}"

    def line(self, number: int) -> str:
        return "".join(self.text.split("\n")[number - 1 : number]).strip()


Modules = dict[str, Source]  # a lesson's file and those that it imports, by import name
