"""course.toml."""

import tomllib
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.errors import Unusable
from autograder.text import decode


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: float = 2
    load_seconds: float = 4
    memory_mb: float = 512
    output_kb: float = 16
    reply_mb: float = 2
    scratch_mb: float = 64
    source_mb: float = 1
    unpacked_mb: float = 100
    archive_depth: int = 4


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    percent_per_day: float = 10
    max_percent: float = 100
    grace_minutes: float = 0


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    due: datetime | None = None


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    lessons: dict[str, Lesson]
    title: str = "Course"
    timezone: str = "UTC"
    late: LatePolicy = LatePolicy()
    limits: Limits = Limits()


def read_config(path: Path) -> Config:
    try:
        return msgspec.convert(tomllib.loads(decode(path.read_bytes())), Config)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise Unusable(f"{path}: {error}") from None
