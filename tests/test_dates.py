"""Dates in other languages: read rightly or refused, and never misread."""

import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from babel import Locale
from babel.dates import format_datetime
from helpers import run

from autograder.course.dates import LANGUAGES, read_date


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 5 March 2027, 9:07 PM",
        "5 March 2027 21.07",
        "Freitag, am 5. März 2027, 21:07",
        "Fri Mar 5 21:07:00 EST 2027",
        "Freitag, 5. März 2027, 21:07",
        "Freitag, 5. Ma\u0308rz 2027 um 21:07 Uhr",
        "vendredi 5 mars 2027 à 21h07",
        "viernes, 5 de marzo de 2027, 9:07\u202fp.\xa0m.",
        "divendres, 5 de març 2027, 21:07",
        "sexta-feira, 5 mar. 2027, 21:07 EST",
        "piątek, 5 marca 2027, 21:07",
        "Piątek, 5 marzec 2027, 9:07 PM",
        "Pátek, 5. března 2027, 21.07",
        "пятница, 5 марта 2027, 21:07",
        "5 Mart 2027, Cuma, 9:07 ÖS",
        "fredag, 5 mars 2027, 21:07",
        "5 mar 2027 9:07 em",
        "perjantaina 5. maaliskuuta 2027, 21.07",
        "2027. március 5., péntek, 21:07",
        "Παρασκευή, 5 Μαρτίου 2027, 9:07 μ.μ.",
        "الجمعة، 5 مارس 2027، 9:07 م",
        "Thứ Sáu, 5 tháng 3 2027, 9:07 PM",
        "2027年03月5日 星期五 下午9:07",
        "2027年03月5日星期五下午9:07",
        "2027年 03月 5日(週五) 21:07",
        "2027년 3월 5일 금요일 오후 9:07",
        "2027년 3월 5일 (금) 오후 9시 7분",
        "2027年 03月 5日(金曜日) 午後9:07",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert read_date(text, ZoneInfo("America/New_York")) == datetime(2027, 3, 5, 21, 7)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("quinta-feira, 2 set. 2027, 21:07", "2027-09-02 21:07"),
        ("martes, 2 de marzo de 2027, 21:07", "2027-03-02 21:07"),
        ("mar. 2 févr. 2027", "2027-02-02 23:59:59"),
        ("mar 2 feb 2027", "2027-02-02 23:59:59"),
        ("mar 2 mar 2027", "2027-03-02 23:59:59"),
        ("2 KASIM 2027 SALI", "2027-11-02 23:59:59"),
        ("piątek, 5 listopada 2027, 21:07", "2027-11-05 21:07"),
        ("utorak, 5. listopada 2027., 21:07", "2027-10-05 21:07"),
        ("2027년 3월 5일 오전 12:07", "2027-03-05 00:07"),
        ("2027年3月5日 午後0:07", "2027-03-05 12:07"),
        ("2027年3月5日", "2027-03-05 23:59:59"),
        ("Thurs. 4 March 2027", "2027-03-04 23:59:59"),
        ("sábado, 2 enero 2027, 12:07 a. m.", "2027-01-02 00:07"),
        ("2027.03.05", "2027-03-05 23:59:59"),
    ],
)
def test_words_with_several_meanings_and_the_ends_of_the_day(text, expected):
    assert read_date(text) == datetime.fromisoformat(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2027", "ambiguous.*more than one day"),
        ("Freitag, 03.04.2027", "ambiguous.*more than one day"),
        ("Friday, March 2027", "ambiguous.*more than one day"),
        ("5. März, 21:07", "ambiguous.*no year"),
        ("5 listopada 2027", "ambiguous.*language"),
        ("31 listopada 2027", "ambiguous.*language"),
        ("before 5 March 2027", "cannot be read"),
        ("5 March 2027 9:07 xy", "cannot be read"),
        ("2027年3月5日 晚上9:07", "cannot be read"),
        ("5 März avril 2027", "cannot be read"),
        ("30. Februar 2027", "cannot be read"),
        ("5. März 2027 21 Uhr", "cannot be read"),
        ("5. März 2027 21.07.30", "cannot be read"),
        ("5 March 2027 {0}", "cannot be read"),
        ("", "cannot be read"),
    ],
)
def test_doubt_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_date(text)


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_every_month_is_read_and_no_abbreviation_is_misread(language):
    numeric = language[:2] in ("ja", "ko", "zh")
    for month in range(1, 13):
        moment = datetime(2027, month, month, 21 if month % 2 else 0, 7)

        def read(layout, moment=moment):
            return read_date(format_datetime(moment, layout, locale=language))

        full = Locale.parse(language).date_formats["full"].pattern
        layouts = [f"{full} h:mm a"]
        if not numeric:
            layouts += ["d MMM y HH:mm", "EEE d LLL y HH:mm", "d LLLL y h:mm a"]
        assert read(f"{full} HH:mm") == moment
        for layout in layouts:
            try:
                found = read(layout)
            except ValueError:
                continue
            assert found == moment


def test_english_and_iso_dates_do_not_load_the_library():
    script = """
import contextlib, sys
from autograder.course.dates import read_date
for text in ("2027-03-05", "Friday, 5 March 2027, 9:07 p.m. EST", "03/04/2027", "March 4th"):
    with contextlib.suppress(ValueError):
        read_date(text)
assert "babel" not in sys.modules
"""
    run([sys.executable, "-c", script])
