"""The data and the pictures that a notebook takes from beside it."""

import ast
import base64
import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from autograder.authoring.importing.cells import Cell
from autograder.course.folders import files_in

_PICTURE = re.compile(r"""(!\[[^]]*\]\(|<img\b[^>]*?\bsrc=["'])([^)"']+?)(?=[)"']| ")""")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_CODE = (".ipynb", ".py")  # either may hold the answers
MAX_LISTED = 10


@dataclass
class Files:
    folder: Path
    lesson: str
    taken: dict[str, bytes] = field(default_factory=dict)  # by their place in the course
    sources: set[Path] = field(default_factory=set)

    def take_data(self, cell: Cell) -> None:
        """A string that names a file is made to name its copy in datasets/."""
        literals = {
            node.value
            for statement in cell.statements
            for node in ast.walk(statement)
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        }
        for name in sorted(literals):
            if not (path := self._beside(name)) or path.suffix in _CODE:
                continue
            place = f"datasets/{path.relative_to(self.folder).as_posix()}"
            if place not in self.taken and name not in cell.public:
                cell.notes.append(f"its hidden part reads {place}, which students will get")
            self._take(place, path)
            pattern = re.compile(rf"""(["']){re.escape(name)}\1""")
            for n, line in enumerate(cell.lines):
                pieces = pattern.split(line.text)[::2]
                cell.lines[n] = line._replace(text=repr(place).join(pieces))

    def with_pictures(self, text: str, cell: Cell) -> str:
        def moved(found: re.Match[str]) -> str:
            address = unquote(found[2])
            name = re.sub(r"[^\w.-]", "_", address.removeprefix("attachment:"))
            place = f"figures/{self.lesson}_{cell.number}_{name}"
            if (path := self._beside(address)) and path.suffix.lower() in _PICTURES:
                self._take(f"assignments/{place}", path)
            elif data := _attached(cell, address.removeprefix("attachment:")):
                self.taken[f"assignments/{place}"] = data
            else:
                if not re.match("https?:|data:", address):
                    cell.notes.append(f"its picture {address} was not found beside the notebook")
                return found[0]
            return found[1] + place

        return _PICTURE.sub(moved, text)

    def left_behind(self) -> list[str]:
        paths = [p for p in files_in(self.folder) if p.suffix != ".ipynb" and p not in self.sources]
        names = [path.relative_to(self.folder).as_posix() for path in paths]
        more = f" and {len(names) - MAX_LISTED} more" * (len(names) > MAX_LISTED)
        return [f"not copied: {', '.join(names[:MAX_LISTED])}{more}"] if names else []

    def _take(self, place: str, path: Path) -> None:
        self.taken[place] = path.read_bytes()
        self.sources.add(path)

    def _beside(self, name: str) -> Path | None:
        """Never a file outside the notebook's folder, since students get the copy."""
        with contextlib.suppress(OSError, ValueError):  # most strings are no path at all
            path = (self.folder / name).resolve()
            if path.is_file() and path.is_relative_to(self.folder):
                is_hidden = any(p.startswith(".") for p in path.relative_to(self.folder).parts)
                return None if is_hidden else path
        return None


def _attached(cell: Cell, name: str) -> bytes:
    for kind, data in cell.attachments.get(name, {}).items():
        with contextlib.suppress(ValueError, TypeError):
            text = "".join(data)
            return text.encode() if "svg" in kind and "<" in text else base64.b64decode(text)
    return b""
