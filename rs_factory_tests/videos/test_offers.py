from datetime import date
from zoneinfo import ZoneInfo

import pytest

from rs_factory.sheet.offers import offer_end, reduction
from rs_factory.videos import directions


@pytest.mark.parametrize(
    ("typed", "price", "shown"),
    [
        ("599", "299 baht", ("599 baht", "300 baht", 50)),
        ("฿๑,๕๐๐.-", "1,001 บาท", ("1,500 บาท", "499 บาท", 33)),
        ("ราคาปกติ 500 บ.", "350 บาท/ชิ้น", ("500 บาท/ชิ้น", "150 บาท", 30)),
        ("50", "$35.01", ("$50", "$14.99", 29)),
        ("~~$50.00~~", "$35", ("$50", "$15", 30)),
        ("50 MYR", "35 MYR", ("50 MYR", "15 MYR", 30)),
        ("¥1,500", "¥1,200", ("¥1,500", "¥300", 20)),
        ("1000", "999 baht", ("1,000 baht", "1 baht", 0)),
    ],
)
def test_the_saving_is_in_the_prices_form_and_never_rounded_up(typed, price, shown):
    found = reduction(typed, price, "th" if "บาท" in price else "en")
    assert (found.old_price, found.saving, found.percent, found.notes) == (*shown, ())


@pytest.mark.parametrize(
    ("typed", "price"),
    [
        *(
            (typed, "299 baht")
            for typed in ("299", "100", "-500", "ask", "$500", "500 MYR", "400-500", "50%", "500/dozen")
        ),
        *(("500", price) for price in ("", "0 baht", "from $20", "450 NET", "100-200 baht")),
    ],
)
def test_an_old_price_that_is_not_a_higher_amount_is_left_out_with_a_note(typed, price):
    found = reduction(typed, price, "en")
    assert (found.old_price, found.saving, found.percent) == ("", "", 0)
    assert typed in found.notes[0].en


@pytest.mark.parametrize(
    "typed",
    [
        *("31/12/2027", "2027-12-31 00:00:00", "31 ธ.ค. 2570", "Dec 31, 2027", "46752", "31-Dec-27"),
        *("until 31 Dec 2027", "ถึงวันที่ 31 ธ.ค. 70", "หมดเขต 31/12/2570"),
    ],
)
def test_an_offers_end_is_read_as_offices_type_it(typed):
    assert offer_end(typed, ZoneInfo("Asia/Bangkok")) == (date(2027, 12, 31), ())


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("15", 15), ("15.0", 15), ("๑๕ วินาที", 15), ("15s", 15), ("0:45", 45), ("1 min", 60), ("15-20", 20)],
)
def test_a_length_is_read_as_people_type_it(typed, seconds):
    assert directions.video_seconds(typed) == (seconds, ())


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        *(
            (lambda typed: offer_end(typed, ZoneInfo("UTC")), typed)
            for typed in ("soon", "31/12", "12345", "31/2/2027")
        ),
        *((directions.video_seconds, typed) for typed in ("long", "0", "3", "900", "-15", "nan", "1e3")),
        *((directions.hook, typed) for typed in ("yes", "2", "🏆", "https://example.com/hook", "word " * 40)),
    ],
)
def test_nonsense_earns_a_note_and_a_dash_does_not(read, typed):
    value, (note,) = read(typed)
    assert not value
    assert typed[:10] in note.th
    assert read("-")[1] == ()
