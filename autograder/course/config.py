"""course.toml."""

import re
import tomllib
from collections.abc import Iterable
from datetime import datetime
from keyword import iskeyword
from pathlib import Path
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from autograder.course.dates import read_date
from autograder.errors import Unusable
from autograder.text import decode

Positive = Annotated[float, Meta(gt=0, le=1_000_000)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Table = TypeVar("Table", bound=Struct)

# TOML itself refuses `due = 2027-03-04 23:59`, for want of seconds.
_UNQUOTED_DUE = re.compile(r"(?m)^([ \t]*due[ \t]*=[ \t]*)(\w[^#\n'\"]*)")


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: Positive = 2
    load_seconds: Positive = 4
    memory_mb: Positive = 512
    output_kb: Positive = 16
    reply_mb: Positive = 2
    scratch_mb: Positive = 64
    source_mb: Positive = 1
    unpacked_mb: Positive = 100
    archive_depth: Annotated[int, Meta(gt=0, le=100)] = 4


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    percent_per_day: Percent = 10
    max_percent: Percent = 100
    grace_minutes: Annotated[float, Meta(ge=0, le=1_000_000)] = 0


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    due: datetime | None = None  # in the course's zone, unless it has an offset
    stand_ins: bool = True  # whether the reference may take the place of a failed earlier exercise


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    lessons: dict[str, Lesson]
    title: str = "Course"
    timezone: str = "UTC"
    late: LatePolicy = LatePolicy()
    limits: Limits = Limits()


_HOMES: dict[type[Struct], str] = {
    Config: "at the top of the file, above every [table]",
    Lesson: "under [lessons.NAME]",
    LatePolicy: "under [late]",
    Limits: "under [limits]",
}


def read_config(path: Path) -> Config:
    try:
        table = tomllib.loads(_UNQUOTED_DUE.sub(r"\1'\2'", decode(path.read_bytes())))
        lessons = table.get("lessons")
        if not isinstance(lessons, dict):
            raise ValueError(
                "it has no lessons. Give each one a table, such as [lessons.my_lesson]"
            )
        late = _convert(table.get("late", {}), LatePolicy, "[late] ")
        limits = _convert(table.get("limits", {}), Limits, "[limits] ")
        config = _convert(table | {"lessons": {}, "late": late, "limits": limits}, Config, "")
        zone = _zone(config.timezone)
        return replace(
            config, lessons={name: _lesson(name, lessons[name], zone) for name in lessons}
        )
    except tomllib.TOMLDecodeError as error:
        raise Unusable(
            f'{path} is not valid TOML: {error}. Write name = 1.5 or name = "text", once each.'
        ) from None
    except ValueError as error:
        raise Unusable(f"{path}: {error}") from None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else the first few."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in known}
    if nearest := get_close_matches(word.lower(), spellings, n=1):
        return f"Did you mean {spellings[nearest[0]]}?"
    names = list(spellings.values())
    return f"Use one of: {', '.join(names[:10])}{', ...' if names[10:] else '.'}"


def _convert(table: Any, kind: type[Table], heading: str) -> Table:
    for key, value in table.items() if isinstance(table, dict) else ():
        if key not in kind.__struct_fields__:
            _refuse_misplaced(heading, key, value)
            raise ValueError(
                f"{heading}{key} is not a setting. {suggest(key, kind.__struct_fields__)}"
            )
    try:
        return msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as error:
        expected, _, key = str(error).partition(" - at `$.")
        expected = re.sub("`(float|int)`", "a number", expected).replace("`str`", "text")
        raise ValueError(f"{heading}{key.rstrip('`')}: {expected}") from None


def _refuse_misplaced(heading: str, key: str, value: Any) -> None:
    if isinstance(value, dict) and "due" in value:
        heading, key = f"[{key}] ", "due"
    for kind, home in _HOMES.items():
        if key in kind.__struct_fields__:
            raise ValueError(f"{heading}{key} is in the wrong place. It belongs {home}.")


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zones = sorted(available_timezones())
        city = "/" + name.rpartition("/")[2].strip().replace(" ", "_").lower()
        nearest = next((zone for zone in zones if zone.lower().endswith(city)), name)
        hint = suggest(nearest, zones)
        raise ValueError(f"timezone {name!r} is not a known zone. {hint}") from None


def _lesson(name: str, table: Any, zone: ZoneInfo) -> Lesson:
    heading = f"[lessons.{name}] "
    if not isinstance(table, dict):
        _refuse_misplaced("[lessons] ", name, table)
    if not name.isidentifier() or iskeyword(name):
        raise ValueError(f"{heading}must be a name that Python can import, such as my_lesson")
    if isinstance(table, dict) and "due" in table:
        try:
            table["due"] = read_date(str(table["due"]).strip(), zone)
        except ValueError as error:
            raise ValueError(f"{heading}due: {error}. Write it like 2027-03-04 23:59") from None
    return _convert(table, Lesson, heading)
