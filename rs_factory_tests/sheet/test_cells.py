from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rs_factory.errors import RowError
from rs_factory.sheet import cells
from rs_factory.sheet.table import Row
from rs_factory.sheet.times import parse_time
from rs_factory.sheet.words import status_value, status_word
from rs_factory.values import Status
from rs_factory.videos.pipeline import VIDEOS

BANGKOK = ZoneInfo("Asia/Bangkok")


@given(st.text(st.characters() | st.sampled_from(" \r\n\t\u200b\u200d\u3000\xa0\x1c")))
@settings(derandomize=True, database=None, deadline=None)
def test_tidying_twice_changes_nothing_more(text):
    assert cells.tidy(cells.tidy(text)) == cells.tidy(text)


def test_tidying_takes_out_what_is_unseen_and_keeps_emoji_whole():
    assert cells.tidy("\ufeff ถ้วย\u200bทอง\r\n👨‍👩‍👧 1️⃣\x00\ud800 \u200d") == "ถ้วยทอง\n👨‍👩‍👧 1️⃣"


def test_tidied_text_fits_an_excel_cell():
    capped = cells.tidy("🏆" * 40_000)
    assert len(capped.encode("utf-16-le")) // 2 <= 32_767
    assert cells.tidy(capped) == capped


@pytest.mark.parametrize(
    "text",
    [
        *("2027-02-01", "2570-02-01", "2027/2/1", "20270201", "1/2/2027", "01-02-2570", "1.2.2027", "1/2/70"),
        *("๑/๒/๒๕๗๐", "1 ก.พ. 2570", "1ก.พ.70", "วันจันทร์ที่ 1 กุมภาพันธ์ พ.ศ. 2570", "1-Feb-27", "1.2.27"),
        *("Monday, February 1st, 2027", "1 Feb 2027", "46419", "244746"),
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    assert parse_time(text, BANGKOK) == datetime(2027, 2, 1, tzinfo=BANGKOK)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-12-25 18:00:00", "2026-12-25T11:00:00.123Z", "2026-12-25T13:00+02:00", "46381.75"),
        *("25/12/2569 18:00", "12/25/2026 6:00:00 PM", "25 ธ.ค. 2569 เวลา 18.00 น.", "25.12.2026 18.00"),
        *("2026-12-25T03:00-0800", "2026-12-25 06:00:00-05:00", "25 Dec 2026 06:00 GMT-5"),
    ],
)
def test_a_time_is_in_the_shops_zone_unless_it_names_one(text):
    assert parse_time(text, BANGKOK) == datetime(2026, 12, 25, 11, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["25-31 Dec", "25 - 31 ธ.ค.", "30/31 Dec", "Dec 20-31", "25 Dec 2027 11:30-12:00"]
)
def test_a_span_of_days_or_hours_is_not_taken_for_a_year_or_a_zone(text):
    assert parse_time(text, BANGKOK) is None


def test_a_buddhist_leap_day_exists():
    assert parse_time("29/02/2567", BANGKOK) == datetime(2024, 2, 29, tzinfo=BANGKOK)


@pytest.mark.parametrize(
    "text", ["", "soon", "31/2/2027", "12", "1/2", "2027-13-01", "999999", "1/2/27 25:00"]
)
def test_what_is_no_date_is_none(text):
    assert parse_time(text, BANGKOK) is None


@pytest.mark.parametrize(
    ("text", "platforms"),
    [
        ("", ()),
        ("TikTok, IG Reels", ("tiktok", "reels")),
        ("YouTube Shorts", ("shorts",)),
        ("เว็บไซต์, Web site", ("website",)),
        ("youtube / shorts", ("youtube", "shorts")),
        ("tik tok IG fb and FB", ("tiktok", "instagram", "facebook")),
        ("ติ๊กต็อกและยูทูป\nไลน์", ("tiktok", "youtube", "line")),
    ],
)
def test_platforms_are_read_as_people_write_them(text, platforms):
    assert cells.parse_platforms(text) == platforms


@pytest.mark.parametrize("unknown", ["Myspace", "Телеграм"])
def test_an_unknown_platform_is_named_beside_the_known_ones(unknown):
    with pytest.raises(RowError, match=f'"{unknown}".*tiktok, reels'):
        cells.parse_platforms(f"tiktok, {unknown}")


@pytest.mark.parametrize(
    "typed", ["Facebook photo", "carousel", "IG Carousel", "tiktok, poster", "เฟซบุ๊กรูปภาพ"]
)
def test_pictures_asked_for_in_platform_are_sent_to_the_format_column(typed):
    with pytest.raises(RowError, match="carousel or poster in the format column") as caught:
        cells.parse_platforms(typed)
    assert "format" in caught.value.text.th


def test_a_picture_format_is_read_as_people_write_it():
    typed = (" Carousel ", "อัลบั้ม", "Photo album", "POSTER", "โปสเตอร์", "reel", "A4", "")
    assert [cells.picture_format({"format": text}) for text in typed] == [
        *["carousel"] * 3,
        *["poster"] * 2,
        "",
        "",
        "",
    ]


def test_a_language_is_known_blank_or_an_error():
    assert [cells.parse_language(text) for text in ("TH", "ภาษาอังกฤษ", " ")] == ["th", "en", None]
    with pytest.raises(RowError, match="French"):
        cells.parse_language("French")


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("", ()),
        ("Video, new voice", ("voiceover", "video")),
        ("ทำเสียงใหม่และภาพ", ("voiceover", "footage")),
        ("script please", None),
        ("redo", None),
    ],
)
def test_redo_names_steps_in_the_order_they_are_made(text, steps):
    assert cells.parse_redo(text, VIDEOS.redo_words) == steps


def test_a_path_keeps_its_spaces_and_commas_and_links_may_share_a_line():
    text = '"photos/cup, gold 1.jpg"\n\nhttps://a.example/w_1,h_2/x, https://b.example/?u=https://c.example'
    assert cells.references(text) == (
        "photos/cup, gold 1.jpg",
        "https://a.example/w_1,h_2/x",
        "https://b.example/?u=https://c.example",
    )


@pytest.mark.parametrize(
    "form", ["{}|{}", "{} | {}", "{} | {}|", "|{}|{} |", '["{}","{}"]', "['{}', '{}']", '[\n "{}",\n "{}"\n]']
)
@pytest.mark.parametrize("folder", ["photos/cup, gold", "https://a.example/w_1,h_2"])
def test_a_list_is_split_as_feeds_write_it(form, folder):
    listed = f"{folder}/a.jpg", f"{folder}/b.jpg"
    assert cells.references(form.format(*listed)) == listed


def test_a_bar_or_bracket_that_is_part_of_a_name_stays():
    for one in ("https://a.example/x?fit=1|2", "[new] cup.jpg"):
        assert cells.references(one) == (one,)
    assert cells.references('["https:\\/\\/a.example\\/x"]') == ("https://a.example/x",)
    assert cells.references("[]") == ()


def test_files_may_be_listed_with_commas():
    assert cells.references('a.jpg, "b, c.JPEG";d.png') == ("a.jpg", "b, c.JPEG", "d.png")
    assert cells.references("https://a.example/l_x.png,w_1/y") == ("https://a.example/l_x.png,w_1/y",)


@pytest.mark.parametrize("shown", ["#N/A", "#DIV/0!", "#REF!", "#NAME?"])
def test_a_formulas_error_never_reaches_a_video(shown):
    with pytest.raises(RowError, match="price cell shows"):
        cells.check_cells(Row(2, {"product": "#1 Cup", "price": shown}), VIDEOS.columns)


def test_no_music_is_told_from_a_blank_and_from_a_file():
    assert all(map(cells.means_none, ("None", "ไม่มี", "ไม่ใส่เพลง", "no music", "-")))
    assert not any(map(cells.means_none, ("", "none.mp3", "เพลง")))


@pytest.mark.parametrize("language", ["th", "en"])
def test_every_status_word_that_is_written_is_read_back(language):
    assert [status_value(status_word(status, language)) for status in Status] == list(Status)


@pytest.mark.parametrize("typed", ["done?", "ยังไม่เสร็จ", "✅", "готово"])
def test_a_word_that_is_not_quite_a_status_stays_as_typed(typed):
    assert status_value(typed) == typed


def test_no_header_means_two_columns():
    keys = [cells.key(word) for each in VIDEOS.columns.all for word in (each.name, *each.headers.split())]
    assert len(keys) == len(set(keys))
