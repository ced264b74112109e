"""Rows made from other rows, through the real reconciler, ledger and steps."""

import pytest

from rs_factory.engine.ledger.assignments import Order, Sources
from rs_factory.engine.takes import file_hash
from rs_factory.errors import RowError
from rs_factory.videos.snapshot import price_row, read_product
from rs_factory.videos.values import Footage, Script, VideoProduct
from rs_factory_tests.support import VirtualClock

CUP = {
    "product": "Gold Cup",
    "description": "Cast in solid brass.",
    "price": "450",
    "photos": "photos/cup.png",
}
MUG = {
    "product": "Mug",
    "price": "650",
    "old_price": "800",
    "offer_ends": "1/3/2027",
    "photos": "photos/cup.png",
}


@pytest.fixture
def shop(quick_shop):
    quick_shop.use_kling()
    return quick_shop


@pytest.fixture
def read(quick_shop, tmp_path):
    return lambda own, **rows: read_product(
        quick_shop.settings, "new", own, tmp_path, Sources(rows=rows), VirtualClock().now()
    )


def stored(shop, row_id, asset, kind):
    return shop.works.factory.store.load(row_id, asset, kind, shop.home)


def clips(shop, row_id):
    return [file_hash(shot.file) for shot in stored(shop, row_id, "footage", Footage).shots if shot.generated]


def test_a_variant_takes_only_its_blank_cells_from_its_source(read):
    product = read({"price": "600", "hook": "Who won?", "offer_ends": "none"}, mug=MUG | {"theme": "sale"})
    assert (product.name, product.theme, product.hook, product.offer_ends) == (
        "Mug",
        "sale",
        "Who won?",
        None,
    )
    assert (product.price.shown_old("en"), product.price.saving_percent(), product.variant_of) == (
        "800 baht",
        25,
        "mug",
    )
    assert product.facts.keys() == {"price", "hook", "offer_ends"}


def test_a_variant_has_its_sources_recording_only_while_it_says_the_same(read):
    own = (
        {"theme": "sale", "platform": "line"},
        {"price": "399"},
        {"voice": "none", "script": "Hello."},
        {"hook": "Who won?"},
    )
    assert [read(cells, cup=CUP | {"voice": "voice.mp3"}).voice for cells in own] == ["voice.mp3", "", "", ""]


def test_a_collection_has_its_sources_in_order_and_ends_with_their_first_offer(read):
    product = read({}, mug=MUG, cup=CUP)
    assert [(item.name, item.price.shown("en"), item.price.shown_old("en")) for item in product.items] == [
        ("Mug", "650 baht", "800 baht"),
        ("Gold Cup", "450 baht", ""),
    ]
    assert (product.name, product.price.typed, str(product.last_day), product.notes) == (
        "Our picks",
        "",
        "2027-03-01",
        (),
    )


def test_what_is_left_out_of_an_item_is_noted_with_its_row(read):
    (note,) = read({}, cup=CUP, mug=MUG | {"old_price": "ask"}).notes
    assert note.en.startswith('In the row mug: old_price "ask" was left out')


def test_an_item_that_cannot_be_bought_is_left_out_and_a_collection_of_none_stops(read):
    product = read({}, cup=CUP, mug=MUG | {"stock": "0"})
    assert ([item.id for item in product.items], product.offer_ends) == (["cup"], None)
    assert product.notes[0].en.startswith("In the row mug: the product is sold out")
    with pytest.raises(RowError, match="Every product in made_from is sold out"):
        read({}, cup=CUP | {"price": "หมด"}, mug=MUG | {"stock": "withdrawn"})


def test_an_item_whose_offer_has_ended_costs_its_old_price(read):
    product = read({}, cup=CUP, mug=MUG | {"offer_ends": "1/1/2021"})
    assert (product.items[1].price.shown("en"), product.offer_ends) == ("800 baht", None)


def test_an_items_bad_photo_is_blamed_on_its_row(read):
    with pytest.raises(RowError, match="In the row mug: Photo 1"):
        read({}, cup=CUP, mug=MUG | {"photos": "photos/none.png"})


def test_variants_and_a_collection_use_the_latest_footage_of_their_sources_and_buy_none(shop, tmp_path):
    shop.use_google_voice()
    shop.add("cup", **CUP)
    shop.works.run()
    # A take that only this row has, which no search by its inputs would find.
    shop.type("cup", redo="footage", footage_prompt="Turning slowly.")
    shop.add("mug", **MUG | {"photos": shop.photo("mug.png", "blue"), "status": ""})
    for row_id in ("a", "b"):
        shop.append(id=row_id, made_from="cup", status="pending")
    shop.append(id="set", product="Two gifts", made_from="mug, cup", status="pending")
    shop.works.run()

    assert [row["status"] for row in shop.rows()] == ["done", "", "done", "done", "done"]
    assert len(shop.fal.charges) == 2
    assert clips(shop, "cup") == clips(shop, "a") == clips(shop, "set") != []
    assert len({shop.row(row_id)["script"].splitlines()[0] for row_id in ("cup", "a", "b")}) == 3
    assert len({shop.row(row_id)["post_text"] for row_id in ("cup", "a", "b")}) == 3
    assert [shot.item for shot in stored(shop, "set", "footage", Footage).shots] == [0, 1, 1]
    assert [cue.item for cue in stored(shop, "set", "script", Script).cues if cue.role == "item"] == [0, 1]
    order = Order(
        cells={"made_from": "cup"},
        sources=Sources(rows={"cup": stored(shop, "cup", "product", VideoProduct).facts}),
    )
    assert price_row(shop.works.factory, "a", order, tmp_path) == 0

    said = len(shop.google_voice.charges)
    shop.type("cup", price="470")
    shop.works.run()
    assert all("out of date" in shop.row(row_id)["note"] for row_id in ("a", "set"))
    shop.type("set", status="pending")
    shop.works.run()
    assert "470 baht" in shop.row("set")["script"]
    assert (len(shop.google_voice.charges) - said, len(shop.fal.charges)) == (1, 2)


def test_a_variant_with_a_typed_script_gets_a_new_caption_when_its_sources_price_changes(quick_shop):
    shop = quick_shop
    shop.add("cup", **CUP, status="")
    shop.append(id="a", made_from="cup", script="Who takes it home?", voice="voice.mp3", status="pending")
    shop.works.run()
    shop.type("cup", price="470")
    shop.type("a", status="pending")
    shop.works.run()
    assert "470 baht" in shop.row("a")["post_text"]


def test_approving_a_variant_keeps_its_sources_recording_and_buys_no_voice(quick_shop):
    shop = quick_shop
    shop.use_google_voice()
    shop.add_brand("example", review=True)
    shop.add("cup", **CUP, voice="voice.mp3", status="")
    shop.append(id="a", made_from="cup", theme="sale", status="pending")
    shop.works.run()
    assert shop.row("a")["status"] == "review"
    shop.type("a", status="approved")
    shop.works.run()
    assert (shop.row("a")["status"], shop.google_voice.charges) == ("done", [])


def test_a_missing_id_a_circle_or_an_item_with_no_picture_fails_before_any_purchase(shop):
    shop.use_claude()
    shop.add("bare", photos="", status="")
    shop.add("cup", status="")
    for row_id, made_from in {"lost": "nope", "loop": "loop", "set": "cup bare"}.items():
        shop.append(id=row_id, made_from=made_from, status="pending")
    shop.works.run()
    errors = [shop.row(row_id)["error_message"] for row_id in ("lost", "loop", "set")]
    assert [words in error for words, error in zip(('"nope"', "back", "row bare"), errors, strict=True)] == [
        True
    ] * 3
    assert shop.claude.charges == shop.fal.charges == []


def test_a_row_made_from_a_collection_is_told_to_name_its_items(shop):
    shop.add("cup", status="")
    shop.add("mug", status="")
    shop.append(id="set", made_from="cup, mug")
    shop.append(id="again", made_from="set", hook="Look!", status="pending")
    shop.works.run()
    assert '"set", which is itself made from several rows' in shop.row("again")["error_message"]


def test_a_shops_own_columns_and_an_ended_offer_only_earn_notes(quick_shop):
    own = {"made_from": "solid brass", "old_price": "ask", "hook": "yes", "video_seconds": "long"}
    quick_shop.add("cup", voice="voice.mp3", offer_ends="1/1/2027", **own)
    quick_shop.works.run()
    row = quick_shop.row("cup")
    assert row["status"] == "done"
    assert [words for words in (*own, "offer ended") if words not in row["note"]] == []


def test_a_rows_length_comes_before_its_brands(read, quick_shop):
    quick_shop.add_brand("example", video_seconds=15)
    assert [read(CUP | {"video_seconds": typed}).video_seconds for typed in ("", "40", "long")] == [
        15,
        40,
        15,
    ]
