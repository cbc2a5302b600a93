"""A student's file, as the loader takes it and as messages point into it."""

from msgspec import Struct


class Source(Struct, frozen=True):
    """Python text with Unix line ends. A notebook is its code cells, one after another."""

    name: str
    text: str
    cells: tuple[tuple[int, int], ...] = ()  # (first line in `text`, number in the notebook)

    def where(self, line: int) -> str:
        for first, number in reversed(self.cells):
            if first <= line:
                return f"{self.name}, cell {number}, line {line - first + 1}"
        return f"{self.name}, line {line}"

    def line(self, number: int) -> str:
        return "".join(self.text.split("\n")[number - 1 : number]).strip()
