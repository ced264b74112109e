import unicodedata
from pathlib import PurePath

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rs_factory.files import file_name

VIDEO = PurePath("cut.mp4")


@pytest.mark.parametrize(
    ("wished", "safe"),
    [
        ("ถ้วยที่ผู้ชนะได้รับ น้ำ.mp4", "ถ้วยที่ผู้ชนะได้รับ น้ำ.mp4"),
        ("Cup 2.5", "Cup 2.5.mp4"),
        ("a/b\\c:\nd\u202e\x00.mp4", "a b c d.mp4"),
        ("...mp4", "file.mp4"),
        ("con.mp4", "_con.mp4"),
    ],
)
def test_a_name_is_changed_only_where_it_must_be(wished, safe):
    assert file_name(wished, VIDEO) == safe


@pytest.mark.parametrize("shift", range(3))
def test_a_long_name_keeps_its_end_and_its_marks_on_their_letters(shift):
    head, tail = file_name("ก" * shift + "ที่" * 100 + "ก" * shift + " cup-1 9x16.mp4", VIDEO).split("…")
    assert head.endswith("ที่")
    assert tail.startswith("ที่")
    assert tail.endswith(" cup-1 9x16.mp4")


@seed(1)
@settings(max_examples=50, deadline=None, database=None)
@given(st.text(max_size=30), st.integers(1, 40))
def test_any_text_gives_one_visible_file_name_that_fits_a_disk(text, times):
    name = file_name(text * times, VIDEO)
    assert len(name.encode()) <= 200
    assert len(name) <= 104
    assert not name.startswith(".")
    assert not any(letter in '<>:"/\\|?*' or unicodedata.category(letter) == "Cc" for letter in name)
