"""A notice in a description reaches no part of a video."""

import re

from rs_factory.catalogue.notices import with_notices_left_out
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.videos.script import writer_for
from rs_factory.videos.snapshot import read_product
from rs_factory_tests.support import MemoryTakes, make_product, make_settings


def scripts(tmp_path, description):
    """Return the script that was stored while notices were kept, and the one that is used now."""
    writer, takes = writer_for(make_settings(tmp_path)), MemoryTakes()
    pasted = make_product(price="450", description=description)
    return writer.write(pasted, takes), writer.write(with_notices_left_out(pasted, pasted.brand), takes)


def test_a_stored_script_that_says_a_notice_is_written_anew(tmp_path):
    stored, script = scripts(tmp_path, "It stands on walnut.\nShop closed.\nEngraving 50 baht extra.")
    assert "closed" in stored.text
    assert "closed" not in script.model_dump_json(exclude={"notes"})
    assert "It stands on walnut.\nEngraving 50 baht extra." in script.post_text
    assert '"Shop closed."' in script.notes[0].en


def test_a_stored_script_that_never_said_the_notice_keeps_its_words_and_so_its_voice(tmp_path):
    stored, script = scripts(tmp_path, "It is made of walnut.\nGood for a desk.\nPlease call 089-999-0000.")
    assert script.lines == stored.lines
    assert ["089" in each.post_text for each in (stored, script)] == [True, False]


def test_a_row_and_a_collections_items_are_read_without_their_notices(quick_shop, tmp_path):
    rows = {
        "cup": {"product": "ถ้วยทอง", "price": "450", "description": "ฐานไม้แท้ โปรแรง เหลือ 299 บาท"},
        "mug": {"product": "แก้ว", "price": "299", "description": "จุ 300 มล.\nราคา 299 บาท"},
    }
    own = {"product": "ของขวัญ", "description": "ร้านหยุด 1-3 ม.ค."}
    product = read_product(quick_shop.settings, "gifts", own, tmp_path, Sources(rows=rows))
    script = writer_for(quick_shop.settings).write(product, MemoryTakes())
    assert [item.description for item in product.items] == ["ฐานไม้แท้", "จุ 300 มล.\nราคา 299 บาท"]
    assert not re.search("ร้านหยุด|โปรแรง", script.text + script.post_text)
    assert re.search("ร้านหยุด.*cup.*โปรแรง", " ".join(note.th for note in script.notes))
