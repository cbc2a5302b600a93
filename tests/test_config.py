from datetime import UTC, datetime

import pytest

from autograder.course.config import read_config
from autograder.errors import Unusable


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "course.toml").write_bytes(text.encode(encoding))
        return read_config(tmp_path / "course.toml")

    return read


@pytest.mark.parametrize(
    ("typed", "due"),
    [
        ("2027-03-04 23:59:00", datetime(2027, 3, 4, 23, 59)),
        ("2027-03-04 23:59  # Thursday's", datetime(2027, 3, 4, 23, 59)),
        ("2027-03-04", datetime(2027, 3, 4, 23, 59, 59)),
        ('"2027/3/4"', datetime(2027, 3, 4, 23, 59, 59)),
        ("March 4, 2027", datetime(2027, 3, 4, 23, 59, 59)),
        ('"Thu 4 Mar 2027, 5pm"', datetime(2027, 3, 4, 17)),
        ('"4 March 2027 at noon"', datetime(2027, 3, 4, 12)),
        ('"March 4th 2027 11:59 p.m. EST"', datetime(2027, 3, 4, 23, 59)),
        ('"24.03.2027 17:00"', datetime(2027, 3, 24, 17)),
        ('"3/24/2027 5:00 PM"', datetime(2027, 3, 24, 17)),
        ("2027-03-04T17:00:00Z", datetime(2027, 3, 4, 17, tzinfo=UTC)),
        ('"2027-03-04 17:00 UTC+2"', datetime(2027, 3, 4, 15, tzinfo=UTC)),
    ],
)
def test_a_deadline_is_read_as_people_type_it(read, typed, due):
    course = read(f'timezone = "America/New_York"\n[lessons.lab]\ndue = {typed}\n')
    assert course.lessons["lab"].due == due


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    text = 'title = "Régression"\n[lessons.lab]\ndue = 2027-03-04\n'
    assert read(text.replace("\n", "\r\n"), encoding) == read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('due = "03/04/2027"', "ambiguous"),
        ('due = "March 4"', "ambiguous"),
        ('due = "March 2027"', "ambiguous"),
        ('due = "2027-03-04 17:00 PST"', "cannot be read"),
        ('due = "before 4 March 2027 or so"', "cannot be read"),
        ('due = "midnight 4 March 2027"', "cannot be read"),
        ("due = 2027-02-30", r"\[lessons.lab\] due"),
        ("deu = 2027-03-04", "deu is not a setting. Did you mean due"),
        ("[late]\npercent_per_dya = 5", "Did you mean percent_per_day"),
        ("[late]\npercent_per_day = 150", r"\[late\] percent_per_day: Expected a number <= 100"),
        ("[limits]\ncpu_seconds = 0", "cpu_seconds: Expected a number > 0"),
        ("[limits]\nmemory_mb = nan", "memory_mb"),
        ('timezone = "UTC"', "belongs at the top"),
        ("[limit]", "Did you mean limits"),
        ("[lessons.lab-2]", "a name that Python can import"),
        ("[lessons.class]", "a name that Python can import"),
        ("title = Lab", "line 2"),
    ],
)
def test_a_bad_setting_is_named(read, text, message):
    with pytest.raises(Unusable, match=message):
        read(f"[lessons.lab]\n{text}\n")


@pytest.mark.parametrize("zone", ["America/New York", "america/newyork", "New York", "US/new york"])
def test_a_mistyped_zone_is_offered_its_spelling(read, zone):
    with pytest.raises(Unusable, match="Did you mean America/New_York"):
        read(f'timezone = "{zone}"\n[lessons.lab]')


@pytest.mark.parametrize("table", ["", "[late]", "[limits]", "[lessons]", "[lab]"])
def test_a_deadline_in_the_wrong_table_is_told_its_place(read, table):
    with pytest.raises(Unusable, match=r"due is in the wrong place.*under \[lessons.NAME\]"):
        read(f"{table}\ndue = 2027-03-04\n[lessons.lab]")
