"""submission.json, which `autograder package` writes. A student is free to make all of it up."""

import msgspec
from msgspec import Struct

MANIFEST = "submission.json"
FORMAT = 1


class SelfCheck(Struct):
    passed: list[str] = []  # exercises
    versions: dict[str, str] = {}  # of Python and the libraries


class Manifest(Struct, kw_only=True):
    format: int = FORMAT
    lesson: str = ""
    student: str = ""
    self_check: SelfCheck | None = None


def read_manifest(data: bytes) -> Manifest:
    try:
        return msgspec.json.decode(data, type=Manifest)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return Manifest()
