"""One submission's code files, read into memory through any archives and within the limits."""

import io
import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from math import inf
from typing import IO, cast
from zipfile import ZipFile

from autograder.course.config import Limits
from autograder.errors import Unusable
from autograder.intake import files
from autograder.intake.files import ARCHIVE, CODE, UNSUPPORTED, File
from autograder.intake.manifest import MANIFEST, Manifest, read_manifest
from autograder.intake.text_entry import TEXT_ENTRY, typed_text
from autograder.source.reading import check_length, read_source
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import shorten

MB = 2**20
MAX_MEMBERS = 100_000  # a virtual environment with Jupyter and SciPy holds about 30,000
MAX_CODE_FILES = 1_000
MAX_CPU_SECONDS = 20
_BLOCK = 2**14
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZ": "bz2", b"\xfd7": "lzma"}
_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|\Z)")
_NOT_ANSWERS = re.compile(r"(^|/)((checks|stories|autograder)/|conftest\.py\Z)")

_Member = tuple[File, int, Callable[[], IO[bytes]]]


class Refused(Exception):
    """The whole submission is unsafe or past a limit."""


class _Watched:
    """A stream for an archive library, whose reads go through `read` and seeks stop at `end`."""

    def __init__(self, stream: IO[bytes], read: Callable[[int], bytes], end: float) -> None:
        self.stream, self.end = stream, end
        self.read = lambda size=-1: read(size)
        self.tell, self.seekable = stream.tell, stream.seekable

    def seek(self, offset: int, whence: int = 0) -> int:
        if offset > self.end:
            raise Refused("The archive unpacks to far more than the size limit.")
        return self.stream.seek(offset, whence)


class Unpacker:
    def __init__(self, limits: Limits, handed_in: list[File], wanted: Collection[str] = ()) -> None:
        """Files that mention a `wanted` function are kept too, under any name, in any folder."""
        self.limits, self.wanted = limits, [name.encode() for name in wanted]
        self.manifest = Manifest()
        self.contents: dict[str, bytes] = {}
        self.skipped: list[str] = []  # a sentence for each file that may have held the work
        self.unsupported: list[str] = []
        self.others: list[str] = []
        self.bytes_left = int(limits.unpacked_mb * MB)
        self.code_left = 10 * limits.source_mb * MB
        self.members_left = MAX_MEMBERS
        self.deadline = time.thread_time() + MAX_CPU_SECONDS
        self.read: dict[str, Source | None] = {}
        self.add(handed_in)

    def add(self, handed_in: list[File]) -> None:
        for file in sorted(handed_in, key=lambda file: file.name):
            self._add(file, file.open, 0)

    def sources(self, syllabus: Syllabus) -> dict[str, Source]:
        limit = self.limits.source_mb * MB
        for name, data in self.contents.items():
            if name not in self.read:
                self.read[name] = None
                with self._skipping_on_error(name):
                    source = self.read[name] = read_source(label(name), data, syllabus, limit)
                    self.code_left -= len(source.text)
            if self.code_left < 0:
                most = f"{10 * self.limits.source_mb:g} MB"
                raise Refused(f"There is more code in all than the size limit of {most}.")
            self._check_time()
        return {name: source for name, source in self.read.items() if source}

    def _add(self, file: File, open_file: Callable[[], IO[bytes]], depth: int) -> None:
        name = file.name
        if (depth or file.member is not None) and file.kind == "link":
            raise Refused(f"The archive holds a link, {label(name)}. Hand in ordinary files.")
        if _ESCAPES.search(name):
            raise Refused(f"The archive holds a path that leads out of it, {shorten(name, 80)}.")
        if file.kind == "folder" or (_NOT_ANSWERS.search(name) and not self.wanted):
            return
        with self._skipping_on_error(name):
            if file.kind == "link":
                raise Unusable("is a link, or not a readable file or folder, so it was not opened")
            if label(name) == MANIFEST:
                self.manifest = read_manifest(self._read_code(name, open_file))
            elif CODE.search(name):
                self._keep(name, self._read_code(name, open_file))
            elif code := self._code_in_disguise(name, open_file):
                self._keep(name, code)
            elif ARCHIVE.search(name):
                with open_file() as stream:
                    on_disk = file.member is None and not depth
                    archive = stream if on_disk else io.BytesIO(self._read_all(stream, name))
                    self._add_archive(name, archive, depth + 1)
            elif kind := UNSUPPORTED.search(name):
                self.unsupported.append(f"{label(name)} is a {kind[1].upper()} file")
            else:
                self.others.append(label(name))

    def _read_code(self, name: str, open_file: Callable[[], IO[bytes]]) -> bytes:
        with open_file() as stream:
            return self._read_all(stream, name, self.limits.source_mb * MB)

    def _code_in_disguise(self, name: str, open_file: Callable[[], IO[bytes]]) -> bytes:
        if not self.wanted or UNSUPPORTED.search(name):
            return b""
        with open_file() as stream:
            if b"\0\0" in stream.read(_BLOCK):  # it is not text, though UTF-16 has single zeros
                return b""
        with suppress(Unusable):  # it is too long
            data = self._read_code(name, open_file)
            data = typed_text(data) if TEXT_ENTRY.search(name) else data
            letters = data.replace(b"\0", b"")
            return data if any(b"def " + function in letters for function in self.wanted) else b""
        return b""

    def _keep(self, name: str, data: bytes) -> None:
        while name in self.contents:  # an archive or an LMS can hold one name twice
            name = "another/" + name
        self.contents[name] = data
        if len(self.contents) > MAX_CODE_FILES:
            raise Refused(f"There are more code files than the limit of {MAX_CODE_FILES:,}.")

    @contextmanager
    def _skipping_on_error(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refused:
            raise
        except Unusable as error:
            self.skipped.append(f"{label(name)} {error}.")
        except Exception:  # damaged archives raise errors of a dozen unrelated types
            self.skipped.append(f"{label(name)} is corrupt or unreadable. Hand it in again.")

    def _check_size(self, name: str, size: int, limit: float) -> None:
        if size > limit:
            most = f"{self.limits.unpacked_mb:g} MB"
            raise Refused(f"{label(name)} takes the submission past the size limit of {most}.")
        self._check_time()

    def _check_time(self) -> None:
        if time.thread_time() > self.deadline:
            raise Refused(f"Reading it took longer than the limit of {MAX_CPU_SECONDS} s.")

    def _read_all(self, stream: IO[bytes], name: str, code_limit: float = inf) -> bytes:
        data = io.BytesIO()
        while chunk := stream.read(_BLOCK):
            if not data.tell() and b"{" in chunk[:8]:
                code_limit = inf  # a notebook's outputs do not count
            check_length(data.tell() + len(chunk), code_limit)
            self._check_size(name, len(chunk), self.bytes_left)
            self.bytes_left -= data.write(chunk)
        return data.getvalue()

    def _count(self, members: int) -> None:
        self.members_left -= members
        if self.members_left < 0:
            raise Refused(f"The archive holds more files than the limit of {MAX_MEMBERS:,}.")

    def _add_archive(self, name: str, stream: IO[bytes], depth: int) -> None:
        if depth > self.limits.archive_depth:
            raise Refused(f"Archives are nested past the limit of {self.limits.archive_depth}.")
        magic = stream.read(2)
        stream.seek(0)
        if not magic:
            raise Unusable("is empty")
        if magic in _COMPRESSORS:
            stream = import_module(_COMPRESSORS[magic]).open(stream)
        for file, size, open_file in (self._zip if magic == b"PK" else self._tar)(name, stream):
            self._check_size(file.name, size, self.limits.unpacked_mb * MB)
            inside = file.name if _ESCAPES.search(file.name) else f"{name}/{file.name}"
            self._add(file.renamed(inside), open_file, depth)

    def _zip(self, name: str, stream: IO[bytes]) -> Iterator[_Member]:
        def read_directory(size: int) -> bytes:
            self._check_size(name, size, self.limits.unpacked_mb * MB)
            data = stream.read(size)
            if data.startswith(b"PK\1\2"):  # counted before zipfile builds an object for each
                self._count(data.count(b"PK\1\2"))
            return data

        archive = ZipFile(cast(IO[bytes], _Watched(stream, read_directory, inf)))
        for file in files.list_zip(archive, ""):
            info = archive.infolist()[file.member or 0]
            size = info.file_size if file.kind == "file" else 0
            yield file, size, partial(files.open_member, archive, info)

    def _tar(self, name: str, stream: IO[bytes]) -> Iterator[_Member]:
        import tarfile

        def read_block(size: int) -> bytes:  # tarfile would read a header of any stated size
            self._check_size(name, size, 4 * _BLOCK)
            return stream.read(size)

        # A tar has no index, so even its junk has to be decompressed to get past it.
        watched = _Watched(stream, read_block, 10 * self.limits.unpacked_mb * MB)
        with tarfile.open(fileobj=cast(IO[bytes], watched), mode="r:") as archive:
            infos: list[tarfile.TarInfo] = []
            listed = []
            for info in archive:
                self._count(1)
                path = files.tidy(info.name + "/" * info.isdir())
                kind: files.Kind = "file" if info.isreg() else "folder" if info.isdir() else "link"
                listed.append(File(path, "", len(infos), kind))
                infos.append(info)
            for file in files.without_junk(listed):
                info = infos[file.member or 0]
                size = info.size if file.kind == "file" else 0
                yield file, size, cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))


def unpack(
    handed_in: list[File], limits: Limits, syllabus: Syllabus
) -> tuple[Unpacker, dict[str, Source]]:
    """The files named as code. If none has begun an exercise, those under other names too."""

    def furthest(sources: dict[str, Source]) -> tuple[bool, bool]:
        """Whether any exercise is begun, and whether any is defined."""
        progress = [syllabus.progress(source) for source in sources.values()]
        return any(any(each.values()) for each in progress), any(progress)

    unpacked = Unpacker(limits, handed_in)
    sources = unpacked.sources(syllabus)
    if not all(furthest(sources)):
        with suppress(Refused):
            widely = Unpacker(limits, handed_in, syllabus.own)
            if widely.contents.keys() != unpacked.contents.keys():
                more = widely.sources(syllabus)
                return (widely, more) if furthest(more) > furthest(sources) else (unpacked, sources)
    return unpacked, sources


def label(name: str) -> str:
    return shorten(name.rpartition("/")[2], 80)
