"""Users' bytes in, harmless text out."""

import codecs
import io
import re
import shlex
import subprocess
import sys
import unicodedata

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "gb18030", "latin_1"]
_SPELLINGS = {"ᵀ": "^T", "²": "^2", "³": "^3", "·": "*", "√": "sqrt ", "≤": "<=", "≥": ">="}


def text_and_encoding(data: bytes) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # Left to itself it reads short cp1252 files as UTF-16, gives up on symbol-heavy code, and
    # can rank another reading above valid UTF-8, which would break a variable called θ.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = min(matches, key=lambda match: match.encoding != "utf_8")
    return str(best), best.encoding


def decode(data: bytes) -> str:
    """The text of a file in any common encoding, with Unix line ends."""
    return unix_lines(text_and_encoding(data)[0])


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def spell_out(*streams: object) -> None:
    """These will write Xᵀ as X^T if they cannot encode it, as a pipe on Windows cannot."""
    codecs.register_error("spell_out", _spelling)
    for stream in streams:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")


def _spelling(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    greek = re.fullmatch(r"GREEK SMALL LETTER (\w+)", unicodedata.name(letter, ""))
    spelling = greek[1].lower() if greek else _SPELLINGS.get(letter, ascii(letter)[1:-1])
    return spelling, error.start + 1


def as_typed(*words: object) -> str:
    """A command, quoted for this system's terminal."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(map(str, words))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."
