from unittest import mock

from rs_factory.design import layout
from rs_factory.design.cover import draw_cover
from rs_factory.design.theme import choose_theme
from rs_factory_tests.support import make_brand


def test_a_thai_title_on_a_cover_is_whole_on_a_phone_and_breaks_in_no_word(quick_shop):
    title, brand = "วิธีเลือกรางวัลพนักงานดีเด่นให้ผู้รับภูมิใจ", make_brand(unbroken_words=("พนักงานดีเด่น",))
    theme, _ = choose_theme(quick_shop.home, "stage")
    with mock.patch.object(layout, "draw_over", wraps=layout.draw_over) as drawn:
        draw_cover(theme, brand, title, "th", (320, 180), [quick_shop.home / "photos/cup.png"])
    rows = [run.text for element in drawn.call_args.args[1] for run in element.runs][1:]
    assert ("".join(rows), any("พนักงานดีเด่น" in row for row in rows)) == (title, True)
    # Of the 1920 by 1080 frame, a crop to 6:5 keeps this much.
    boxes = [element.box for element in drawn.call_args.args[1] if element.runs]
    assert all(312 <= box.left < box.right <= 1608 for box in boxes)
