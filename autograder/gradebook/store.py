"""The results folder. Every file in it is whole, or absent."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from autograder.errors import Unusable
from autograder.gradebook.record import FORMAT, Result
from autograder.reports import views
from autograder.reports.grades import grades_sheet
from autograder.text import printable

MARKER = ".autograder.json"
STAGING = ".autograder-staging"  # exists from a run's first write until its class is saved
DRAFTS = ".autograder-*.part"
OURS = ("grades.csv", "report.html", "students")


class Marker(Struct):
    """Says that the folder is ours, and holds what belongs to no single student."""

    lesson: str
    adjustments: str | None = None
    adjusted_at: float = 0  # that sheet's time of change when a run last read it
    students: list[str] = []  # the class, as last saved
    unclaimed: list[str] = []
    exports: list[str] = []  # digests of the files exported, which a later export may replace


class _Format(Struct):
    format: int


class Store:
    def __init__(self, out: Path, lesson: str) -> None:
        self.out = out
        self.lesson = lesson

    @classmethod
    def finished(cls, out: Path) -> "Store":
        """The store of a class whose grading ran to its end."""
        marker = _read_marker(out)
        if not marker:
            raise Unusable(f"{out} holds no results. Name the --out folder of `autograder grade`.")
        if (out / STAGING).exists() or not marker.students:
            raise Unusable(f"Grading into {out} did not finish. Run `autograder grade` again.")
        return cls(out, marker.lesson)

    def claim(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise Unusable(f"{self.out} is a file. Give --out a folder.")
        marker = _read_marker(self.out)
        if marker and marker.lesson != self.lesson:
            raise Unusable(
                f"{self.out} holds the results of {marker.lesson}. Choose another --out."
            )
        if marker:
            for leftover in [*self.out.glob(DRAFTS), *(self.out / STAGING).glob(DRAFTS)]:
                leftover.unlink()
            return
        if theirs := [name for name in OURS if os.path.lexists(self.out / name)]:
            raise Unusable(
                f"{self.out / theirs[0]} was not written by the autograder, and grading would "
                "overwrite it. Choose another --out."
            )
        self.out.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(self.out.iterdir()):
            self.out.chmod(0o700)
        self.remember(Marker(self.lesson))

    @property
    def marker(self) -> Marker:
        return _read_marker(self.out) or Marker(self.lesson)

    def remember(self, marker: Marker) -> None:
        write_whole(self.out / MARKER, msgspec.json.encode(marker))

    @property
    def adjustments(self) -> Path | None:
        path = self.marker.adjustments
        return Path(unquote(path, errors="surrogateescape")) if path else None

    @adjustments.setter
    def adjustments(self, path: Path | None) -> None:
        if path and path.resolve() == (self.out / "grades.csv").resolve():
            raise Unusable(f"Grading rewrites {path}. Keep adjustments in a sheet of their own.")
        marker = self.marker
        marker.adjustments = quote(os.fsencode(path.resolve())) if path else None
        marker.adjusted_at = path.stat().st_mtime if path and path.exists() else 0
        self.remember(marker)

    def adjustments_changed(self) -> bool:
        """Whether the sheet was saved after a run last read it."""
        path = self.adjustments
        return bool(path and path.exists() and path.stat().st_mtime > self.marker.adjusted_at)

    def students(self) -> list[str]:
        records = (self.out / "students").glob("*/result.json")
        return sorted(unquote(record.parent.name) for record in records)

    def folder(self, student: str) -> Path:
        return self.out / "students" / _folder_name(student)

    def load(self, student: str) -> Result | None:
        path = self.folder(student) / "result.json"
        with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
            data = path.read_bytes()
            if msgspec.json.decode(data, type=_Format).format > FORMAT:
                raise Unusable(f"{path} is from a newer autograder. Upgrade, or use a new folder.")
            result = msgspec.json.decode(data, type=Result)
            if (result.student, result.lesson) == (student, self.lesson):
                return result
        return None

    def load_class(self) -> dict[str, Result]:
        results = {}
        for student in self.marker.students:
            if not (result := self.load(student)):
                raise Unusable(f"{self.folder(student)} is damaged. Run `autograder grade` again.")
            results[student] = result
        return results

    def has_views(self, student: str) -> bool:
        return (self.folder(student) / "feedback.html").is_file()

    def save(self, result: Result) -> None:
        folder = self.folder(result.student)
        page = views.feedback_page(result)
        folder.mkdir(parents=True, exist_ok=True)
        # The record goes last, so that a run that finds it up to date can trust the page.
        self._write(folder / "feedback.html", page)
        self._write(folder / "result.json", msgspec.json.format(msgspec.json.encode(result)))

    def save_class(self, results: list[Result], unclaimed: list[str]) -> None:
        results = sorted(results, key=lambda result: result.student)
        self._write(self.out / "grades.csv", grades_sheet(results))
        report = views.report_page(self.lesson, results, unclaimed, _link)
        self._write(self.out / "report.html", report)
        marker = self.marker
        marker.students = [result.student for result in results]
        marker.unclaimed = [printable(line) for line in unclaimed]
        self.remember(marker)
        shutil.rmtree(self.out / STAGING)

    def _write(self, path: Path, data: bytes) -> None:
        (self.out / STAGING).mkdir(exist_ok=True)
        write_whole(path, data, self.out / STAGING)


def write_whole(path: Path, data: bytes, staging: Path | None = None) -> None:
    draft = (staging or path.parent) / DRAFTS.replace("*", os.urandom(8).hex())
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except BaseException as error:
        draft.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename = str(path)
        raise


def _folder_name(student: str) -> str:
    """The id itself, unless it would name some other place."""
    return re.sub(r"[/\\%\0]|^\.(?=\.?$)", lambda match: f"%{ord(match[0]):02X}", student)


def _link(student: str) -> str:
    return f"students/{quote(_folder_name(student))}/feedback.html"


def _read_marker(out: Path) -> Marker | None:
    try:
        return msgspec.json.decode((out / MARKER).read_bytes(), type=Marker)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, msgspec.DecodeError):
        raise Unusable(f"{out / MARKER} is damaged. Grade into a new folder.") from None
