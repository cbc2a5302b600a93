"""Reads and writes folders of files, never over anybody's own."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from autograder.errors import Unusable

UNIX = 3


def refuse_occupied(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Unusable(f"{folder} already exists and is not an empty folder. Choose a new one.")


def files_in(folder: Path) -> list[Path]:
    """Without hidden files and bytecode."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.is_file())


def read_files(root: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def zipped(
    files: Mapping[str, bytes], mode: Callable[[str], int] = lambda name: 0o644, note: bytes = b""
) -> bytes:
    """The same files always give the same bytes, as a ZipInfo carries no current time."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = note
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = UNIX  # or the modes of a zip made on Windows would be ignored
            member.external_attr = (0o100000 | mode(name)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
