"""Dates as people type them and as an LMS spells them.

Text in another language is put into English by the Unicode CLDR's names, and then read as English.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache, partial

END_OF_DAY = time(23, 59, 59)
LONGEST = 200
# Not all of CLDR's hundreds: they take seconds to load, and claim each other's abbreviations.
LANGUAGES = """
    af ar bg bs ca cs cy da de de_AT el es es_MX es_PE et fi fr gl he hi hr hu id is it ja ko
    lt lv mk ms nb nl nn pl pt pt_PT ro ru sk sl sq sr sr_Latn sv tr uk vi zh zh_Hant
"""

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_FILLERS = "a à às de den del er kl klo las le o om ore u uhr um v в о"  # noqa: RUF001
# Except those of Hebrew, Chinese, Japanese and Korean, which join words without a space.
_LETTER = r"[^\W\d\u0590-\u05ff\u2e80-\ud7ff]"
_ZONE = r"(?:[a-z]{1,4}t|utc|z|msk|wib|wita)\b"
_RESPELLINGS = (
    (r"(?<![a-z])([ap]) m\b", r"\1m"),
    (r"(^|[^\d\s] )am (?=\d\d?\.)", r"\1"),  # German for "on", not the morning
    (r"\b(tues|weds|thurs?)\b", ""),  # weekdays that dateutil lacks
    (r"\bnoon\b", "12:00"),
    (r"\b(utc|gmt)(?=[+-])", ""),  # dateutil reads UTC+2 as two hours behind
    (r"(\d{4})\s*[年년]\s*(\d+)\s*[月월]\s*(\d+)\s*[日일]", r"\1-\2-\3 "),
    (r"(\d+)\s*[时時点시]\s*(\d+)\s*[分분]", r"\1:\2"),
    (r"(\d+) tháng (\d+),? (?:năm )?(\d{4})", r"\3-\2-\1"),
    (r"(\d{4}[^:]*\s\d\d?)\.(\d\d)(?![\d.]|.*:)", r"\1:\2"),  # 21.07, after the year
)


def read_date(text: str, zone: tzinfo | None = None) -> datetime:
    """A date alone is the end of that day. The ValueError says what is wrong with `text`.

    Given a `zone`, the text may name no other, as names such as CST stand for several.
    """
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), END_OF_DAY)
    with suppress(ValueError):
        return datetime.fromisoformat(text)

    plain = _plain(text) if len(text) <= LONGEST else "?"
    for pattern, replacement in _RESPELLINGS:
        plain = re.sub(pattern, replacement, plain)
    # A class's dates differ mostly in their numbers, so the words are translated without them.
    numbers, shapes = re.findall(r"\d+", plain), _in_english(re.sub(r"\d+", "0", plain))
    if len({month for shape in shapes for month in _months_in(shape)}) > 1:
        raise ValueError(f"{text!r} is ambiguous: its month differs from language to language")
    readings: set[datetime] = set()
    for shape in shapes:
        with suppress(ValueError, OverflowError):
            readings |= _readings(shape.replace("0", "{}").format(*numbers), zone)
    if not readings:
        where = f" in the zone {zone}" if zone else ""
        raise ValueError(f"{text!r} cannot be read as a date{where}")
    if not re.search(r"\d{4}", plain):
        raise ValueError(f"{text!r} is ambiguous: it has no year of four digits")
    if len(readings) > 1:
        raise ValueError(f"{text!r} is ambiguous: it could mean more than one day")
    return readings.pop()


def _readings(english: str, zone: tzinfo | None) -> set[datetime]:
    """Whatever the text leaves open shows as a difference between two readings."""
    from dateutil.parser import parse
    from dateutil.tz import gettz

    if not re.search(r"\d:\d|\d\s*(h|[ap]m)", english):
        if len(re.findall(r"\d+", english)) + len(_months_in(english)) > 3:
            raise ValueError  # dateutil would pass over the spare number, which may be an hour
        english += f" {END_OF_DAY}"
    year_first = bool(re.match(r"[^a-z\d]*\d{4}", english))

    def reading(filler: datetime, day_first: bool) -> datetime:
        read = partial(parse, english.upper(), default=filler, dayfirst=day_first)

        def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
            if offset is not None:
                return timezone(timedelta(seconds=offset))
            if name and not zone:
                return gettz(name)
            if name and name != read(ignoretz=True).replace(tzinfo=zone).tzname():
                raise ValueError
            return None

        return read(tzinfos=named_zone)

    return {reading(datetime(2000, 1, 1), False), reading(datetime(2004, 3, 3), not year_first)}


def _plain(text: str) -> str:
    """Without the differences of case, width, spacing and punctuation that mean nothing."""
    text = unicodedata.normalize("NFKC", text).upper().casefold()  # upper() merges Turkish's i's
    text = re.sub("[\u0307\u200e\u200f]", "", text).replace("\u2019", "'").replace("\u060c", ",")
    return " ".join(re.sub(r"(?<=[^\d.])\.", " ", text).split())


@lru_cache(maxsize=4096)
def _in_english(shape: str) -> set[str]:
    """The text by each language that knows all of its words. So a weekday can settle a month."""
    if english := _as_english(shape):
        return {english}
    translations = {_translated(shape, language) for language in LANGUAGES.split()}
    shapes = set(filter(None, map(_as_english, translations)))
    return set(filter(_months_in, shapes)) or shapes  # one's month may be another's weekday


def _as_english(shape: str) -> str | None:
    """Without its weekday, from which dateutil would guess a missing day."""
    from dateutil.parser import parserinfo

    info = parserinfo()
    shape = re.sub(r"\b([ap]m) *(0:0(:0)?)", r"\2 \1", shape)
    shape = re.sub(r"[a-z]+", lambda word: word[0] * (info.weekday(word[0]) is None), shape)
    shape = re.sub(r"\( *\)", " ", shape)
    # dateutil takes any short word for a zone, be it another language's month or its "pm".
    rest = re.sub(rf"(:0|[ap]m) *{_ZONE}|\b{_ZONE}\)?$", " ", shape)
    for word in re.findall(r"[a-z]+|[^0 ,.:/()+'-]", rest):
        if not info.jump(word) and {info.month(word), info.hms(word), info.ampm(word)} == {None}:
            return None
    return " ".join(shape.split()) if len(_months_in(shape)) < 2 else None


def _months_in(english: str) -> list[str]:
    from dateutil.parser import parserinfo

    names = {name.lower() for names in parserinfo.MONTHS for name in names}
    return [word[:3] for word in re.findall("[a-z]+", english) if word in names]


def _translated(shape: str, language: str) -> str:
    pattern, english, weekdays = _vocabulary(language)
    months = [name for name in pattern.findall(shape) if english[name] in _MONTHS]
    if months[1:] and months[0] in weekdays:  # as in the Spanish "mar 2 mar 2027"
        shape = shape.replace(months[0], "", 1)
    return pattern.sub(lambda name: f" {english[name[0]]} ", shape)


@cache
def _vocabulary(language: str) -> tuple[re.Pattern[str], dict[str, str], set[str]]:
    """A pattern for the language's words, the English for each, and which can be weekdays."""
    from babel import Locale

    locale = Locale.parse(language)
    fillers, weekdays, meanings = _FILLERS.split(), set[str](), dict[str, str]()
    for width in ("full", "long"):  # the words in its dates, such as the "r." after a Polish year
        layout = locale.date_formats[width].format
        fillers += re.findall(r"[^\W\d]+'?", _plain(re.sub(r"%\(\w+\)s", " ", layout)))
    widths = ["wide", "abbreviated"]
    for context in ("format", "stand-alone"):
        for width in widths + ["short"] + ["narrow"] * language.startswith("zh"):
            weekdays |= {_plain(name) for name in locale.days[context][width].values()}
        for width in widths:
            for half in ("am", "pm"):
                if name := locale.day_periods[context][width].get(half):
                    meanings[_plain(name)] = half
            for number, name in locale.months[context][width].items():
                meanings[_plain(name)] = _MONTHS[number - 1]
    english = dict.fromkeys([*map(_plain, fillers), *weekdays], "") | meanings
    names = "|".join(map(re.escape, sorted(english, key=len, reverse=True)))
    return re.compile(f"(?<!{_LETTER})(?:{names})(?!{_LETTER})"), english, weekdays
