"""Student ids that are safe as folder names everywhere, and names that identify nobody."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection

# Windows takes such a name for a device, whatever its extension.
DEVICE = r"(?i:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|\Z)"
_UNSAFE = re.compile(
    r'[<>:"/\\|?*~\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|^[. ]|[. ]\Z|^\Z'
    rf"|^(?={DEVICE})"
)
_MAX_BYTES = 120
_GENERIC_WORDS = (
    "submissions?|submitted|solutions?|assignments?|homework|hw|lab|exercises?|ex|main|final|copy"
    "|of|my|untitled|archive|handout|code|src|project|work|class|students|downloads?|notebook|v"
    "|old|new|backup|scratch|draft|starter|test|temp|tmp"
)


def safe_ids(students: Collection[str]) -> dict[str, str]:
    """An id that must change ends in `~` and its own hash, which no unchanged id can."""
    spellings = Counter(map(folded, students))
    ids = {}
    for student in students:
        safe = _UNSAFE.sub("_", student).encode()[:_MAX_BYTES].decode(errors="ignore")
        clashes = spellings[folded(student)] > 1 and student != folded(student)
        if safe != student or clashes or "~" in student:
            safe += "~" + hashlib.sha256(ascii(student).encode()).hexdigest()[:12]
        ids[student] = safe
    return ids


def folded(student: str) -> str:
    """The same for two names that Windows or macOS takes for one."""
    return unicodedata.normalize("NFC", student.upper().casefold())


def says_nothing(name: str, lesson: str) -> bool:
    """True of names such as `submission`, `HW1` or the lesson's own."""
    word = f"(?:{re.escape(lesson).replace('_', '.?')}|{_GENERIC_WORDS})"
    return bool(re.fullmatch(rf"(?i)(?:{word}[\W_]*+(?:\d\d?[\W_]*+)?){{0,6}}", name))


def packaged_id(filename: str, lesson: str) -> str | None:
    """The id in `<lesson>-<ID>.zip`, less the number that a browser gives a second copy."""
    match = re.fullmatch(rf"(?is){re.escape(lesson)}-(.+?)( \(\d+\))?\.zip", filename)
    return match[1] if match else None
