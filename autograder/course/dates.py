"""Dates as people type them and as an LMS spells them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import partial

END_OF_DAY = time(23, 59, 59)

# English, then German, French, Spanish, Portuguese, Italian and Dutch.
_MONTHS = (
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_ENGLISH = {name: names.split()[0] for names in _MONTHS for name in names.split()}
_RESPELLINGS = (
    (r"([ap])\.\s?m\.", r"\1m"),
    (r"\bnoon\b", "12:00"),
    (r"\bmidnight\b", "00:00 or 24:00"),  # unreadable on purpose: it could be either
    (r"^(?!jan|feb|mar\b|march|apr|may|ju[nl]|aug|sep|oct|nov|dec)[^\d\s]+\s", ""),  # a weekday
    (r"(\d{4})[年년]\s*(\d+)[月월]\s*(\d+)[日일]\D*", r"\1-\2-\3 "),
    (r"\b(de|à|às|um|uhr)\b", ""),
    (r"\b(utc|gmt)(?=[+-])", ""),  # dateutil reads UTC+2 as two hours behind
)


def read_date(text: str, zone: tzinfo | None = None) -> datetime:
    """A date alone is the end of that day. The ValueError says what is wrong with `text`.

    Given a `zone`, the text may name no other, as names such as CST stand for several.
    """
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), END_OF_DAY)
    with suppress(ValueError):
        return datetime.fromisoformat(text)

    from dateutil.parser import parse
    from dateutil.tz import gettz

    plain = re.sub(r"[^\W\d]+", lambda word: _ENGLISH.get(word[0], word[0]), text.lower().strip())
    for pattern, replacement in _RESPELLINGS:
        plain = re.sub(pattern, replacement, plain)
    if not re.search(r"\d:\d|\d\s*(h|[ap]m)", plain):
        plain += f" {END_OF_DAY}"
    year_first = bool(re.match(r"\d{4}", plain))

    def reading(filler: datetime, day_first: bool) -> datetime:
        read = partial(parse, plain.upper(), default=filler, dayfirst=day_first and not year_first)

        def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
            if offset is not None:
                return timezone(timedelta(seconds=offset))
            if name and not zone:
                return gettz(name)
            if name and name != read(ignoretz=True).replace(tzinfo=zone).tzname():
                raise ValueError
            return None

        return read(tzinfos=named_zone)

    # Whatever the text leaves open shows as a difference between these two readings.
    try:
        one, other = reading(datetime(2000, 1, 1), False), reading(datetime(2004, 3, 3), True)
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} cannot be read as a date in the zone {zone}") from None
    if one != other or not re.search(r"\d{4}", plain):
        raise ValueError(f"{text!r} is ambiguous: it could mean more than one day")
    return one
