"""The names in each learning management system's download. To add one, add a pattern."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from autograder.course.dates import read_date

# A pattern matches the part that the LMS writes, and leaves the student's own file name. It must
# stop at the first place it can, so that nothing in that file name is read as an id.
# Groups: student, and if known: name, late, time, upload (a number that no two files share).
FORMATS = {
    "Canvas": re.compile(
        r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)"
        r"|(?P<sortable>[^\sA-Z.-]*?)(?P<late>_LATE)?_(?P<student>\d+))"
        r"_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html\Z))"
    ),
    "Moodle": re.compile(r"(?P<name>[^_]*)(?:_(?P<student>\d+))?_assignsubmission_[a-z]+(?:_|\Z)"),
    "Blackboard": re.compile(
        r"(?P<titled>.+?_(?P<student>[^_]+))_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_|(?=\.txt\Z))"
    ),
    "Brightspace": re.compile(
        r"(?P<student>\d+)-\d+ - (?:\d+ - )?(?P<name>\D+?|(?:(?! - ).)+)(?: - \w*\d)?"
        r" - (?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)+)(?: - |\Z)"
    ),
}
_MAX_NAME = 255  # no file system allows more, and it bounds the patterns' backtracking


class Upload(Struct, frozen=True):
    student: str
    prefix: str  # what the LMS put before the student's file name
    name: str = ""
    time: str = ""  # as written: it tells attempts apart even when it cannot be read
    late: bool = False
    owner: str = ""  # all that identifies the person; Blackboard's starts with the title
    upload: str = ""
    other_ids: tuple[str, ...] = ()  # if the digits before them end a group's name


def parse(system: str, filename: str) -> Upload | None:
    filename = filename[:_MAX_NAME]
    match = FORMATS[system].match(filename)
    if not match:
        return None
    found = {group: text for group, text in match.groupdict().items() if text}
    student = found.get("student") or found.get("anon") or found.get("name", "")
    other_ids: tuple[str, ...] = ()
    if "upload" in found and "student" in found:
        other_ids = _other_ids(student, filename[match.start("upload") :])
    return Upload(
        student,
        match[0],
        name=found.get("name") or found.get("sortable", ""),
        time=found.get("time", ""),
        late="late" in found or "late_anon" in found,
        owner=found.get("titled", student),
        upload=found.get("upload", ""),
        other_ids=other_ids,
    )


def _other_ids(student: str, rest: str) -> tuple[str, ...]:
    """In `team_1_4021_88317_hw.py`, 4021 may be the id. Files are numbered higher than teams."""
    numbers = list(takewhile(str.isdecimal, rest.split("_")[:-1]))
    is_plausible = numbers[1:] and numbers[-1][0] != "0" and int(numbers[-1]) > int(student)
    return tuple(numbers[:-1]) if is_plausible else ()


def newest(uploads: Iterable[Upload]) -> int:
    """The highest number that Canvas gave to any of these files, if that is beyond doubt."""
    uploads = list(uploads)
    is_sure = not any(upload.other_ids for upload in uploads)
    return max((int(upload.upload or 0) for upload in uploads if is_sure), default=0)


def recognise(filenames: Collection[str]) -> tuple[str, dict[str, Upload]]:
    """The one system that explains most names, so that no file can pass as another system's."""

    def fit(system: str) -> tuple[int, int]:
        uploads = readings[system].items()
        distinct = {(each.student, each.upload or name) for name, each in uploads}
        return len(distinct), -sum(len(each.prefix) for _, each in uploads)

    readings = {
        system: {name: upload for name in filenames if (upload := parse(system, name))}
        for system in FORMATS
    }
    readings["Canvas"] = _one_person_each(readings["Canvas"])
    system = max(readings, key=fit)
    return system, readings[system]


def _one_person_each(uploads: dict[str, Upload]) -> dict[str, Upload]:
    """Ordinary names such as `given_2027_01_hw.py` fit Canvas's pattern, but share an "id"."""
    names_by_id = defaultdict(set)
    for upload in uploads.values():
        names_by_id[upload.student].add(upload.name)
    kept = {}
    for filename, upload in uploads.items():
        if len(names_by_id[upload.student]) == 1:
            kept[filename] = upload
        elif upload.other_ids:
            kept[filename] = _as_a_group(upload)
    return kept


def _as_a_group(upload: Upload) -> Upload:
    """Groups such as `red_1` and `blue_1` share the number that ends their names."""
    student, *others = upload.other_ids
    name = f"{upload.name}_{upload.student}"
    return replace(
        upload, student=student, owner=student, name=name, upload="", other_ids=(*others,)
    )


def read_time(text: str) -> datetime | None:
    """None unless the text gives a date, in an order that is beyond doubt, and a time of day."""
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-", r"\1 \2:\3:", text.strip()[:80])
    text = re.sub(r"(?i)\s(\d\d?)[_.]?(\d\d)(?=(\s?[AP]M)?\Z)", r" \1:\2", text)
    try:
        return read_date(text) if ":" in text else None
    except ValueError:
        return None
