"""The results folder. Every file in it is whole, or absent."""

import os
import re
import shutil
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from autograder.errors import Unusable
from autograder.gradebook.attempts import Attempt, Identity, Marks
from autograder.gradebook.policy import Policy
from autograder.gradebook.record import Result
from autograder.intake.ids import DEVICE, folded
from autograder.intake.submission import Submission

FORMAT = 2
MARKER = ".autograder.json"
LOCK = ".autograder.lock"
STAGING = ".autograder-staging"  # exists from a run's first write until its class is saved
DRAFTS = ".autograder-*.part"
OURS = ("grades.csv", "report.html", "students", "attempts")
Record = TypeVar("Record")
_UNFIT = re.compile(rf'[<>:"/\\|?*%\0-\x1f]|[. ]\Z|^(?={DEVICE}).')
_FIRST_OR_CASED = re.compile(r"^.|[^a-z0-9]", re.S)


class Marker(Struct, kw_only=True):
    """Says that the folder is ours, and holds what belongs to no single student."""

    format: int = 1
    lesson: str
    policy: Policy | None = None
    # Format 1 has these in place of the policy.
    adjustments: str | None = None
    students: list[str] = []


class _Head(Struct):
    attempt: Attempt


class _Whole(_Head):
    submission: Submission


class Store:
    def __init__(self, out: Path, lesson: str) -> None:
        # Where judges are threads, one changes the working folder while another writes.
        self.out, self.lesson = out.absolute(), lesson
        self.unsaved: dict[Path, bytes] = {}  # read as if they were on disk, until `flush`
        self.flushing = threading.Lock()
        self.folders: dict[str, str] = {}  # of the students for whom `folder_name` will not do

    @classmethod
    def finished(cls, out: Path) -> "Store":
        """The store of a class whose grading ran to its end."""
        marker = _read_marker(out)
        if not marker:
            raise Unusable(f"{out} holds no results. Name the --out folder of `autograder grade`.")
        if (out / STAGING).exists() or not (marker.policy or marker.students):
            raise Unusable(
                f"Grading into {out} did not finish. Wait for it, or run `autograder grade` again."
            )
        return cls(out, marker.lesson)

    @contextmanager
    def held(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One run at a time writes to a folder. A second waits."""
        from filelock import FileLock, Timeout

        self._refuse_anothers()
        self.out.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(self.out.iterdir()):
            self.out.chmod(0o700)
        lock = FileLock(self.out / LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            self._refuse_anothers()
            if not _read_marker(self.out):
                marker = Marker(format=FORMAT, lesson=self.lesson)
                write_whole(self.out / MARKER, msgspec.json.encode(marker))
            yield
        finally:
            for draft in [*self.out.glob(DRAFTS), *(self.out / STAGING).glob(DRAFTS)]:
                draft.unlink()
            lock.release()

    def _refuse_anothers(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise Unusable(f"{self.out} is a file. Give --out a folder.")
        marker = _read_marker(self.out)
        if marker and marker.lesson != self.lesson:
            raise Unusable(
                f"{self.out} holds the results of {marker.lesson}. Choose another --out."
            )
        theirs = [name for name in OURS if os.path.lexists(self.out / name)]
        if theirs and not marker and not (self.out / LOCK).exists():
            raise Unusable(
                f"{self.out / theirs[0]} was not written by the autograder, and grading would "
                "overwrite it. Choose another --out."
            )

    @property
    def marker(self) -> Marker:
        return _read_marker(self.out) or Marker(format=FORMAT, lesson=self.lesson)

    def keep(self, policy: Policy) -> None:
        self.flush()  # first, as a marker of format 2 says that nothing is left to migrate
        marker = Marker(format=FORMAT, lesson=self.lesson, policy=policy)
        self.write(self.out / MARKER, msgspec.json.encode(marker))

    def end(self) -> None:
        shutil.rmtree(self.out / STAGING)

    def attempt_file(self, attempt: Attempt) -> Path:
        return self.out / "attempts" / folder_name(attempt.owner) / f"{attempt.arrival}.json"

    def _marks_file(self, attempt: Attempt) -> Path:
        return self.attempt_file(attempt).with_suffix(".marks.json")

    def attempts(self) -> list[Attempt]:
        """In order of arrival, damaged ones too."""
        found = []
        for path in {*self.out.glob("attempts/*/*.json"), *self.unsaved}:
            if path.stem.isdecimal():
                if head := self._read(path, _Head):
                    found.append(head.attempt)
                else:
                    who = Identity((unquote(path.parent.name),))
                    found.append(Attempt(who=who, arrival=int(path.stem), is_damaged=True))
        return sorted(found, key=lambda attempt: (attempt.arrival, attempt.owner))

    def submission(self, attempt: Attempt) -> Submission | None:
        whole = self._read(self.attempt_file(attempt), _Whole)
        return whole.submission if whole else None

    def marks(self, attempt: Attempt) -> Marks | None:
        return self._read(self._marks_file(attempt), Marks)

    def add(self, attempt: Attempt, submission: Submission) -> None:
        self.unsaved[self.attempt_file(attempt)] = msgspec.json.encode(_Whole(attempt, submission))

    def add_marks(self, attempt: Attempt, marks: Marks) -> None:
        path = self._marks_file(attempt)
        self.unsaved[path] = msgspec.json.encode(marks)

    def forget_marks(self, attempt: Attempt) -> None:
        self.unsaved[self._marks_file(attempt)] = b""

    def flush(self) -> None:
        with self.flushing:
            for path in list(self.unsaved):
                self.write(path, self.unsaved[path])
                del self.unsaved[path]

    def name_folders(self, students: Collection[str]) -> None:
        """Ids that differ only in case must not share a folder on Windows or macOS."""
        spellings = Counter(map(folded, students))
        alike = (student for student in students if spellings[folded(student)] > 1)
        self.folders = {student: folder_name(student, _FIRST_OR_CASED) for student in alike}

    def folder(self, student: str) -> Path:
        return self.out / "students" / self.folders.get(student, folder_name(student))

    def shown_results(self) -> dict[str, Result | None]:
        """Each result.json that is there, without its code; None if it is damaged."""
        found = {}
        for path in self.out.glob("students/*/result.json"):
            student = unquote(path.parent.name)
            self.folders[student] = path.parent.name
            if result := self.shown_result(student):
                result.sources = []
            found[student] = result
        return found

    def shown_result(self, student: str) -> Result | None:
        result = self._read(self.folder(student) / "result.json", Result)
        return (
            result if result and (result.student, result.lesson) == (student, self.lesson) else None
        )

    def write(self, path: Path, data: bytes) -> None:
        (self.out / STAGING).mkdir(exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data, self.out / STAGING)

    def _read(self, path: Path, kind: type[Record]) -> Record | None:
        with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
            data = self.unsaved.get(path)
            return msgspec.json.decode(path.read_bytes() if data is None else data, type=kind)
        return None


def write_whole(path: Path, data: bytes, staging: Path | None = None) -> None:
    draft = (staging or path.parent) / DRAFTS.replace("*", os.urandom(8).hex())
    try:
        draft.write_bytes(data)
        _replace(path, draft)
    except BaseException as error:
        draft.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename = str(path)
        raise


def _replace(path: Path, draft: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError:
        raise Unusable(
            f"{path} cannot be replaced. If it is open in Excel or another program, close it and "
            "run the command again."
        ) from None


def folder_name(student: str, escaped: re.Pattern[str] = _UNFIT) -> str:
    """The id itself, unless on some system it would name another place, or none."""
    return escaped.sub(lambda match: "%" + match[0].encode().hex("%").upper(), student)


def _read_marker(out: Path) -> Marker | None:
    try:
        marker = msgspec.json.decode((out / MARKER).read_bytes(), type=Marker)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, msgspec.DecodeError):
        (out / LOCK).touch()  # so that the folder is still known as ours
        raise Unusable(
            f"{out / MARKER} is damaged. Delete it, and grade again with your --roster and "
            "--adjustments, which it remembered. The attempts are safe."
        ) from None
    if marker.format > FORMAT:
        raise Unusable(f"{out} is from a newer autograder. Upgrade, or use a new folder.")
    return marker
