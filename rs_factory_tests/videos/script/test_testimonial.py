import pytest

from rs_factory.catalogue.testimonials import read_testimonial
from rs_factory.videos.script import writer_for
from rs_factory.videos.snapshot import read_product
from rs_factory_tests.support import MemoryTakes, make_product, make_settings

LONG = (
    "We ordered forty of them for sports day, at short notice. They came on Monday. The children loved them!"
)


def quoted(script):
    return [line for line, cue in zip(script.lines, script.cues, strict=True) if cue.role == "quote"]


@pytest.mark.parametrize(
    ("language", "words", "name", "said"),
    [("en", LONG, "Ann", "Says Ann."), ("th", "สวยมาก ส่งไว", "ครูอ้อย", "รีวิวจาก ครูอ้อย")],
)
def test_a_testimonial_is_said_and_posted_word_for_word_however_short_the_video(
    write, language, words, name, said
):
    told, _ = read_testimonial(f"{words} - {name} ★★★★")
    script = write(testimonial=told, language=language, video_seconds=6)
    assert " ".join(quoted(script)) == f"{words} {said}"
    assert script.post_text.startswith(f"⭐⭐⭐⭐\n“{words}” — {name}\n")
    assert quoted(write(testimonial=told, language=language, script=script.text)) == quoted(script)


def test_no_draft_is_bought_for_a_testimonial(tmp_path):
    writer, takes = writer_for(make_settings(tmp_path, script={"provider": "claude"})), MemoryTakes()
    assert quoted(writer.write(make_product(testimonial=read_testimonial("Lovely cup")[0]), takes)) == [
        "Lovely cup"
    ]
    assert not takes.quotes


@pytest.mark.parametrize(
    ("cells", "is_shown"),
    [
        ({}, True),
        ({"format": "รีวิว"}, True),
        ({"format": "A4"}, True),
        ({"format": "Reel"}, False),
        ({"testimonial": "สวยมาก - เมย์"}, False),
    ],
)
def test_a_row_quotes_its_testimonial_unless_it_asks_for_another_format_or_language(
    tmp_path, cells, is_shown
):
    (tmp_path / "brands/cups").mkdir(parents=True)
    (tmp_path / "brands/cups/brand.toml").write_text('[en]\nname = "Cups"\n')
    row = {"brand": "cups", "product": "Cup", "testimonial": "Lovely cup - Ann"} | cells
    assert bool(read_product(make_settings(tmp_path), "cup", row, tmp_path).testimonial) == is_shown
