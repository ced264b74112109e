from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from rs_factory.text import numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("฿๑,๒๕๐ or 1250.00 or 1,250.-", ["1250"]),
        ("sizes 10,20,30 and 2.5x15 cm", ["10", "20", "30", "2.5", "15"]),
        ("081-234-5678, 0812345678, +66 81 234 5678", ["812345678"]),
        ("Twenty-one years, two hundred and fifty cups", ["21", "250"]),
        ("ประสบการณ์มากกว่ายี่สิบปี", ["20"]),
        ("the one that someone often wants", []),
        ("สามารถวางบนเก้าอี้สี่เหลี่ยมแสนสวยในห้าง", []),
    ],
)
def test_a_number_is_the_same_however_it_is_written(text, expected):
    assert numbers(text) == set(map(Decimal, expected))


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(2, 9_999_999), st.sampled_from(["th", "en"]))
def test_a_number_spelled_out_is_read_back(number, language):
    assert numbers(num2words(number, lang=language).replace(",", "")) == {number}


def test_a_loanwords_last_letter_does_not_hide_the_number_after_it():
    assert numbers("กางเกงยีนสเก้าร้อยบาท") == numbers("900 บาท")
