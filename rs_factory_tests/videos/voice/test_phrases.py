import pytest

from rs_factory.videos.voice.transcript import phrases


@pytest.mark.parametrize(("language", "words"), [("en", "a fine gold cup "), ("th", "โล่รางวัลพร้อมสลักชื่อ")])
def test_a_line_with_no_full_stop_is_cut_to_fit_and_loses_nothing(language, words):
    text = f"Short line.\n\n{words * 30}\nThe end"
    parts = phrases(text, language, 100)
    assert "".join(parts) == text
    assert max(map(len, parts)) <= 100
    assert (parts[0], parts[-1]) == ("Short line.\n", "The end")
