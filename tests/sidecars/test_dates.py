import random
from datetime import date, timedelta

import pytest

from shelflist_media.dates import read_date


@pytest.mark.parametrize(
    "text",
    [
        "2015-04-19", " 2015/4/19 ", "2015.04.19", "20150419", "2015-04-19T23:30:00-07:00",
        "2015-04-19 00:00:00", "2015年4月19日", "2015. 4. 19.", "19.04.2015", "19/4/2015",
        "04/19/2015", "4/19/2015 12:00:00 AM", "19 April 2015", "April 19th, 2015", "19-Apr-2015",
        "Sun, 19 Apr 2015 10:00:00 GMT", "19 April 2015 (USA)", "2015-Apr-19", "19. April 2015",
        "19 avril 2015", "19 de abril de 2015", "19 апреля 2015 г.", "２０１５－０４－１９",
        "2015–04–19",
    ],
)  # fmt: skip
def test_spellings_of_one_day(text):
    assert read_date(text) == (2015, "2015-04-19")


@pytest.mark.parametrize(
    "text",
    [
        "2015", "2015.0", "2015-04", "2015-00-00", "2015-02-30", "03/04/2015", "3-4-2015 10:00",
        "April 2015", "Sunday, April 2015", "Dublin, Ireland (2015)", "2015-2018", "℗ 2015 Label",
        "2015-04 10:30", "2015/16",
    ],
)  # fmt: skip
def test_doubt_leaves_the_year_alone(text):
    assert read_date(text) == (2015, None)


@pytest.mark.parametrize(
    "text",
    ["", "0", "unknown", "0000-00-00", "0101-01-01T00:00:00+00:00", "1601-01-01", "9999", "3/4/15"],
)
def test_no_date(text):
    assert read_date(text) == (None, None)


def test_equal_day_and_month_leave_no_doubt():
    assert read_date("04/04/2015") == (2015, "2015-04-04")


def test_a_date_is_right_or_absent():
    rng = random.Random(1)
    formats = ["%d/%m/%Y", "%m/%d/%Y", "%Y%m%d", "%d %b %Y", "%B %d, %Y", "%a %d.%m.%Y %H:%M"]
    for _ in range(1000):
        day = date(1900, 1, 1) + timedelta(rng.randrange(50_000))
        assert read_date(day.strftime(rng.choice(formats))) in [
            (day.year, day.isoformat()),
            (day.year, None),
        ]
