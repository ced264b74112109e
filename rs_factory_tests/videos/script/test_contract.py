"""What holds whoever writes the script."""

import pytest

from rs_factory.errors import RowError
from rs_factory.text import clean, detect
from rs_factory.values import Platform
from rs_factory.videos.script import writer_for
from rs_factory.videos.script.claims import public_facts
from rs_factory_tests.servers.anthropic import AnthropicServer
from rs_factory_tests.support import MemoryTakes, make_brand, make_item, make_product, make_settings
from rs_factory_tests.videos.script.test_template import OFFER

ROWS = [
    {"language": "en", "name": "King's Cup: 100% {gold}\\N", "description": "30 cm tall", "price": "1250"},
    {"language": "th", "name": "ถ้วยแชมป์ 🏆", "description": "**สูง** 30 ซม.", "price": "1,250.-"},
]


@pytest.fixture
def server():
    with AnthropicServer() as server:
        yield server


@pytest.fixture(params=["template", "claude"])
def writer(request, server, tmp_path):
    return writer_for(make_settings(tmp_path, script={"provider": request.param, "base_url": server.url}))


@pytest.mark.parametrize("row", ROWS, ids=["en", "th"])
def test_a_script_is_clean_true_and_in_the_rows_language(writer, row):
    product = make_product(brand=make_brand(hashtags=("#ours",)), **row)
    script = writer.write(product, MemoryTakes())
    assert clean(row["name"]) in script.text
    assert "1,250" in script.text
    assert script.text == clean(script.text)
    assert detect(script.text) == row["language"]
    assert public_facts(product).unfounded(f"{script.text}\n{script.post_text}") == ([], [])
    assert row["name"] in script.post_text
    assert "#ours" in script.post_text


@pytest.mark.parametrize("row", ROWS, ids=["en", "th"])
def test_a_script_read_back_from_the_sheet_is_the_same_and_buys_nothing(writer, server, row):
    script = writer.write(make_product(**row), MemoryTakes())
    server.requests.clear()
    again = writer.write(make_product(script=script.text, post_text=script.post_text, **row), MemoryTakes(2))
    assert (again.lines, again.post_text, again.notes) == (script.lines, script.post_text, ())
    assert server.requests == []


def test_what_a_script_is_not_made_from_changes_nothing(writer, server):
    takes = MemoryTakes()
    script = writer.write(make_product(), takes)
    server.requests.clear()
    brand = make_brand(voice_id="other", pronounce={"the": "thee " * 30}, accent_colour="#000000")
    changes = {"id": "other", "platforms": (Platform.REELS,), "music": "a.mp3", "voice": "a.wav"}
    assert writer.write(make_product(brand=brand, post_text="Mine", **changes), takes).lines == script.lines
    assert server.requests == []


def test_a_new_take_is_worded_differently(writer):
    first, second = (writer.write(make_product(), MemoryTakes(number)) for number in (1, 2))
    assert first.lines != second.lines


def test_a_banned_claim_in_the_name_fails_before_anything_is_bought(writer, server):
    with pytest.raises(RowError, match="champion"):
        writer.write(make_product(brand=make_brand(banned_claims=("champion",))), MemoryTakes())
    assert server.requests == []


def test_the_check_spends_nothing(writer, server):
    assert writer.check()
    assert server.charges == []


def test_an_offer_comes_first_or_straight_after_the_hook(writer):
    script = writer.write(make_product(hook="Who won?", description="It shines.", **OFFER), MemoryTakes())
    assert (script.lines[0], script.cues[1].role) == ("Who won?", "offer")
    assert "299" in script.lines[1]


def test_a_collection_has_a_scene_for_each_item_with_its_price(writer):
    items = tuple(
        make_item(id=name, name=name, price=f"{n}50 baht") for n, name in enumerate(("Mug", "Tray", "Pin"), 1)
    )
    script = writer.write(make_product(name="Gifts under 500", items=items), MemoryTakes())
    scenes = [(line, cue) for line, cue in zip(script.lines, script.cues, strict=True) if cue.role == "item"]
    assert [(cue.item, cue.headline) for _, cue in scenes] == [(0, "Mug"), (1, "Tray"), (2, "Pin")]
    assert all(item.price.typed in line for item, (line, _) in zip(items, scenes, strict=True))


def test_an_approved_script_keeps_the_cues_of_its_preview(writer):
    row = {"description": "It shines.", "brand": make_brand(tagline="Made to be won")} | OFFER
    preview = writer.write(make_product(**row), MemoryTakes())
    assert writer.write(make_product(script=preview.text, **row), MemoryTakes(), preview).cues == preview.cues
