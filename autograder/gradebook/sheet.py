"""A CSV as an LMS, a spreadsheet or a person saved it, and the same form on the way back."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from autograder.errors import Unusable
from autograder.text import text_and_encoding

Owner = TypeVar("Owner")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(
    r"(?P<whole>[+-]?(?:\d{1,3}(?:[.,' ]\d{3})+(?=[.,])|\d+|(?=[.,]\d)))"
    r"(?:[.,](?P<fraction>\d*))?(?P<power>[eE][+-]?\d\d?)?"
)


def key(text: str) -> str:
    """A heading or name without the case, spacing and punctuation that people vary."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def plain_id(cell: str) -> str:
    """A spreadsheet may have made 4021 into 4,021 or 4021.0."""
    number = re.fullmatch(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+)(?:[.,]00?)?", cell)
    return re.sub(r"\D", "", number[1]) if number else cell


def figure(number: float | None, places: int = 2) -> str:
    return "" if number is None else f"{number:.{places}f}".rstrip("0").rstrip(".")


@dataclass
class Row:
    number: int  # as a spreadsheet counts
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None else "".join(self.cells[column : column + 1]).strip()


@dataclass
class Sheet:
    path: Path
    header: list[str]
    rows: list[Row]
    delimiter: str
    decimal: str
    newline: str
    encoding: str
    bom: str

    @cached_property
    def keys(self) -> list[str]:
        return [key(heading) for heading in self.header]

    def column(self, *names: str) -> int | None:
        wanted = {key(name) for name in names}
        found = [index for index, heading in enumerate(self.keys) if heading in wanted]
        if found[1:]:
            raise Unusable(f"{self.path} has two {names[0]!r} columns. Delete one of them.")
        return found[0] if found else None

    def error(self, row: Row, problem: str) -> Unusable:
        return Unusable(f"{self.path}, row {row.number}: {problem}")

    def number(self, row: Row, column: int | None) -> float | None:
        """The cell's value, or None if it is blank. The last point or comma is the decimal mark."""
        if column is None or not (text := unicodedata.normalize("NFKC", row[column])):
            return None
        cell = f"{text!r} under {self.header[column].strip()!r}"
        if not (parts := _NUMBER.fullmatch(text)):
            raise self.error(row, f"{cell} is not a number. Write it like 2 or 1{self.decimal}5.")
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text) and self.decimal not in text:
            raise self.error(row, f"{cell} is ambiguous. Use {self.decimal!r} for decimals only.")
        whole = re.sub("[.,' ]", "", parts["whole"])
        return float(f"{whole}.{parts['fraction'] or 0}{parts['power'] or ''}")

    def write(self, row: Row, column: int, number: float) -> None:
        row.cells += [""] * (len(self.header) - len(row.cells))
        row.cells[column] = figure(number).replace(".", self.decimal)

    def to_bytes(self, columns: list[int], rows: list[Row]) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline)
        for cells in [self.header, *(row.cells for row in rows)]:
            writer.writerow([cells[column] for column in columns])
        return (self.bom + text.getvalue()).encode(self.encoding)


def read_sheet(
    path: Path,
    data: bytes,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    is_certain: Callable[[list[str]], bool] = lambda keys: False,
) -> Sheet:
    """`is_header` is asked about each row's keys; `wanted` tells the user what it looks for.

    The search ends at a header that `is_certain`, so that no student's text below can pass for one.
    """
    if data.startswith(_WORKBOOKS):
        raise Unusable(f"{path} is not a CSV file. Save the sheet as CSV UTF-8.")
    text, encoding = text_and_encoding(data)
    encoding = "utf_8" if encoding == "ascii" else encoding
    if encoding in ("utf_16", "utf_32"):
        encoding += "_be" if data[0] in b"\xfe\0" else "_le"
    text = text.lstrip("\ufeff")

    def table(delimiter: str, end: str = "") -> Iterable[list[str]]:
        lines = io.StringIO(text + end, newline="")
        padded = f'{delimiter} "' in text  # typed by hand; otherwise spaces are kept as they are
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=padded)

    def possible_headers() -> list[tuple[int, int, str]]:
        found, tables = [], {delimiter: iter(table(delimiter)) for delimiter in ",;\t|"}
        for number in range(1, 50):
            for delimiter, rows in tables.items():
                keys = [key(cell) for cell in next(rows, [])]
                if is_certain(keys):
                    return [(number, -len(keys), delimiter)]
                if keys and is_header(keys):
                    found.append((number, -len(keys), delimiter))
        return found

    try:
        if not (headers := possible_headers()):
            raise Unusable(f"{path} has no header row with {wanted}.")
        # A title may pass for a header, but it has fewer cells.
        start, _, delimiter = min(headers, key=lambda found: (found[1], found[0]))
        # An added last row, which goes missing if a quote is left open.
        *rows, last = [Row(*row) for row in enumerate(table(delimiter, "\n\nend"), 1)]
        if last.cells != ["end"]:
            raise Unusable(f"{path}, row {last.number}: a quote is never closed. Close it.")
        header, *rows = rows[start - 1 :]
    except csv.Error as error:
        raise Unusable(f"{path} cannot be read as CSV ({error}). Save it again.") from None

    rows = [row for row in rows if key("".join(row.cells)) and row.cells != header.cells]
    numbers = (re.fullmatch(r"\s*\d+([.,])\d\d?\s*", cell) for row in rows for cell in row.cells)
    decimal = next((number[1] for number in numbers if number), "," if delimiter == ";" else ".")
    newline = "\r\n" if "\r\n" in text else "\n"
    bom = "\ufeff" if data.startswith(_BYTE_ORDER_MARKS) else ""
    sheet = Sheet(path, header.cells, rows, delimiter, decimal, newline, encoding, bom)
    for row in rows:
        if "".join(row.cells[len(header.cells) :]).strip():
            fix = f"Put quotes around a cell that holds {delimiter!r}."
            raise sheet.error(row, f"it has more cells than the header. {fix}")
    return sheet


class IdIndex(Generic[Owner]):
    """Finds the owner of an id that a spreadsheet may have recased or taken for a number."""

    def __init__(self, owners: Iterable[tuple[str, Owner]]) -> None:
        self._alike: dict[str, list[tuple[str, Owner]]] = {}
        for own, owner in owners:
            self.add(own, owner)

    def add(self, own: str, owner: Owner) -> None:
        self._alike.setdefault(self.loose(own), []).append((own, owner))

    def matches(self, typed: str) -> list[Owner]:
        alike = self._alike.get(self.loose(typed), []) if typed else []
        return [owner for own, owner in alike if own == typed] or [owner for _, owner in alike]

    @staticmethod
    def loose(text: str) -> str:
        text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
        text = plain_id(text)
        number = re.fullmatch(r"""(?:'|=")?0*(\d+)"?""", text)
        return number[1] if number else text
