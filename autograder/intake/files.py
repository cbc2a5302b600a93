"""References to the files in a folder or a zip, and what their names say."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from msgspec import Struct

from autograder.errors import Unusable
from autograder.source.magics import import_name

CODE = re.compile(r"(\.pyw?|\.ipynb)+(\.txt|\.json)?\Z", re.I)
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz)\Z", re.I)
UNSUPPORTED = re.compile(r"\.(pdf|docx?|odt|rtf|pages|rar|7z|gz|png|jpe?g|pyc|m|r)\Z", re.I)
_COPY_MARK = re.compile(r"(-\d+| ?\(\d+\)|-[0-9a-f-]{36})\Z")  # added by Canvas or a browser
_JUNK = re.compile(
    r"(?:^|/)(?:\.(?!\.?(?:/|\Z))[^/]*|(?:__MACOSX|__pycache__|site-packages|node_modules)(?=/)"
    r"|(?:Thumbs\.db|desktop\.ini)\Z)"
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")

Kind = Literal["file", "folder", "link"]


class File(Struct, frozen=True):
    """A folder is listed only to show that it exists. A link is anything unsafe to open."""

    name: str  # relative, with forward slashes
    path: str
    member: int | None = None  # its position in the zip at `path`
    kind: Kind = "file"

    def renamed(self, name: str) -> "File":
        return File(name, self.path, self.member, self.kind)

    def open(self) -> IO[bytes]:
        if self.member is None:
            return open(self.path, "rb")  # noqa: PTH123 (a Path costs more than the read)
        archive = shared_zip(self.path, os.getpid())
        return open_member(archive, archive.infolist()[self.member])


@lru_cache(maxsize=1)
def shared_zip(path: str, process: int) -> ZipFile:
    """Opened once in each process, because a forked one shares its parent's file offset."""
    return ZipFile(path)


def open_member(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unusable("is encrypted. Zip it again without a password")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile cannot bound the others
        raise Unusable("uses an unusual compression method. Hand in an ordinary zip")
    return archive.open(info)


def stem(name: str) -> str:
    suffix = CODE.search(name) or ARCHIVE.search(name) or UNSUPPORTED.search(name)
    return name[: suffix.start()] if suffix else name


def module_name(path: str) -> str:
    return import_name(_COPY_MARK.sub("", stem(path.rpartition("/")[2])))


def is_named_after(path: str, lesson: str) -> bool:
    return module_name(path).lower() == lesson.lower()


def is_junk(name: str) -> bool:
    return bool(_JUNK.search(name))


def tidy(name: str) -> str:
    """An archive member's name without Windows' separators or a leading `./`."""
    return re.sub(r"^(\.(/|\Z))+", "", name.replace("\\", "/"))


def without_junk(files: list[File]) -> list[File]:
    """Drop litter and Python environments, but keep a trace of the folders that held them."""
    parts = (file.name.rstrip("/").rpartition("/") for file in files)
    environments = {folder for folder, _, name in parts if folder and name in _ENVIRONMENT_MARKS}
    kept: dict[File, None] = {}
    for file in files:
        junk = _JUNK.search(file.name)
        cut = junk.start() if junk else None
        if environments:
            slashes = [slash.start() for slash in re.finditer("/", file.name[:cut][:300])]
            if file.kind == "file" and CODE.search(file.name) and not junk:
                slashes = slashes[:-1]  # `python -m venv .` puts the work beside pyvenv.cfg
            cut = next((at for at in slashes if file.name[:at] in environments), cut)
        if cut is None and file.name:
            kept[file] = None
        elif cut:
            kept[File(file.name[:cut] + "/", "", kind="folder")] = None
    return list(kept)


def list_zip(archive: ZipFile, path: str) -> list[File]:
    files = []
    for position, info in enumerate(archive.infolist()):
        name = tidy(info.filename)
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        is_link = stat.S_ISLNK(info.external_attr >> 16)
        kind: Kind = "link" if is_link else "folder" if name.endswith("/") else "file"
        files.append(File(name, path, position, kind))
    return without_junk(files)


def list_folder(root: Path, skip: Path | None = None) -> Iterator[File]:
    skipped = str(skip.resolve()) if skip else ""
    pending = [("", str(root.resolve()))]
    while pending:
        prefix, folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                children = [child for child in listing if child.path != skipped]
        except OSError:
            if not prefix:
                raise
            yield File(prefix[:-1], folder, kind="link")
            continue
        if prefix and not skipped.startswith(folder + os.sep):
            yield File(prefix, folder, kind="folder")
        if prefix and any(child.name in _ENVIRONMENT_MARKS for child in children):
            children = [child for child in children if CODE.search(child.name)]
        for child in children:
            name = prefix + child.name
            if child.is_dir(follow_symlinks=False):
                if not is_junk(child.name + "/"):
                    pending.append((name + "/", child.path))
            elif not is_junk(child.name):
                is_file = child.is_file(follow_symlinks=False)
                yield File(name, child.path, kind="file" if is_file else "link")
