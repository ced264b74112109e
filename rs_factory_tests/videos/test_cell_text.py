import pytest

from rs_factory.errors import RowError
from rs_factory.sheet.table import Row
from rs_factory.videos.footage.kling import shot_requests
from rs_factory.videos.snapshot import notes_on, read_product

PASTED = {
    "product": "Gold <sup>TM</sup>  Cup",
    "description": '<meta charset="utf-8"><p>A gold cup.</p><ul><li>✅ Engraving<li>❌ Dishwasher safe</ul>',
    "price": "<del>500</del> <ins>350</ins>",
}


@pytest.fixture
def read(quick_shop, tmp_path):
    return lambda **cells: read_product(quick_shop.settings, "cup", PASTED | cells, tmp_path / "scratch")


def test_a_row_is_cleaned_as_it_is_read_and_remembers_its_cells(read):
    product = read()
    assert (product.name, product.description) == ("Gold ™ Cup", "A gold cup.\n✅ Engraving")
    assert product.price.shown("en") == "350 baht"
    assert product.facts == PASTED


def test_markup_does_not_make_a_thai_row_english(read):
    assert (
        read(description='<p style="font-family: Helvetica, Arial, sans-serif">ถ้วยทอง</p>').language == "th"
    )


def test_a_name_that_is_only_markup_is_an_empty_name(read):
    with pytest.raises(RowError, match="product cell is empty"):
        read(product="<p></p>")


def test_a_footage_prompt_that_nothing_uses_earns_a_note(quick_shop):
    row = Row(0, {"product": "Cup", "footage_prompt": "On a beach"})
    assert "footage_prompt was not used" in notes_on(row, quick_shop.settings)[0].en
    quick_shop.configure(footage={"provider": "kling"})
    assert notes_on(row, quick_shop.settings) == ()


def test_footage_is_keyed_by_the_description_as_typed(read):
    (order,) = shot_requests(read(), 1)
    assert order.inputs == {
        "shot": 0,
        "photo": None,
        "footage_prompt": "",
        "description": PASTED["description"],
    }


def test_providers_are_sent_clean_text_and_what_was_bought_from_markup_is_kept(quick_shop, monkeypatch):
    shop = quick_shop
    shop.use_claude()
    shop.use_kling()
    shop.add("old", **PASTED, photos="", voice="voice.mp3")
    with monkeypatch.context() as uncleaned:
        for name in ("plain_name", "plain_text"):
            uncleaned.setattr(f"rs_factory.catalogue.products.{name}", lambda typed: " ".join(typed.split()))
        shop.works.run()
    assert "<meta" in shop.fal.submits[0].arguments["prompt"]

    shop.type("old", status="pending")
    shop.add("new", **PASTED | {"description": "<p>A <b>silver</b> cup.</p>"}, photos="", voice="voice.mp3")
    shop.works.run()

    assert [row["status"] for row in shop.rows()] == ["done", "done"]
    assert (len(shop.claude.charges), len(shop.fal.charges)) == (2, 2)
    assert shop.fal.submits[1].arguments["prompt"].endswith("The product: A silver cup.")
    assert shop.claude.briefs[1]["product"] == {
        "name": "Gold ™ Cup",
        "description": "A silver cup.",
        "price": "350 baht",
    }
    assert shop.row("old")["description"] == PASTED["description"]
