"""What slides show, whatever the row holds."""

import re

import pytest
from PIL import Image, ImageDraw

from rs_factory.design.geometry import Box
from rs_factory.design.subject import Subject
from rs_factory.videos.pictures import drawing
from rs_factory.videos.script import writer_for
from rs_factory.videos.snapshot import read_product
from rs_factory.videos.values import Footage, Logo, Shot

NAMES = (
    "Cup",
    "ถ้วยรางวัลโลหะชุบเงินพร้อมริบบิ้นสำหรับงานกีฬาสีและฟุตบอลประเพณี",
    "Personalised Optical Crystal Flame Award for Long Service with Presentation Box",
    "เหรียญทอง",
)
PRICES = (
    "",
    "1,250",
    "from 350",
    "12,000-185,000",
    "ask",
    "2 for $15, or 5 for $30 with free engraving on orders over $100",
    "เล็ก 35 ซม. 350 / กลาง 42 ซม. 450 / ใหญ่ 50 ซม. 550",
    "1-99: 35, 100+: 29",
    "XS 100, S 200, M 300, L 400, XL 500, 2XL 600, 3XL 700, 4XL 800",
    "ชุดละ 1,200",
)
MORE = (
    {},
    {
        "theme": "studio",
        "description": "Cut by hand. It is not dishwasher safe, and should be wiped with a dry cloth.",
    },
    {
        "theme": "sale",
        "description": "ชุบทองเงา ไม่ลอก\nใส่โลโก้ได้\nฐานไม้จริง\nส่งภายใน 3 วัน",
        "offer_ends": "1 Jan 2099",
    },
    {
        "hook": "Is this the one that your whole team will still be talking about at next year's awards dinner?"
    },
    {"testimonial": "The children loved them, and so did their parents. " * 9 + "- Ann ★★★★★"},
    {
        "script": "\n".join(
            f"Point number {n} is a rather long one, which takes a while to say." for n in range(12)
        )
    },
    {"description": "A mirror finish."},
)
# The size of a photo, and where its product is. The last is cut out.
PHOTOS = (
    ((600, 800), Box(0.05, 0.02, 0.95, 0.98)),
    ((1600, 200), Box(0.02, 0.1, 0.98, 0.9)),
    ((900, 900), Box(0.6, 0.5, 0.8, 0.8)),
    ((300, 900), Box(0, 0, 1, 1)),
    ((700, 700), Box(0.3, 0.1, 0.7, 0.9)),
)


class Unstored:
    number = 1

    def reuse_or_make(self, _inputs, _kind, make):
        return make()


@pytest.fixture
def draw(quick_shop, tmp_path, monkeypatch):
    """Returns the pictures of a row, and the words that were drawn on each slide."""
    quick_shop.add_brand(
        "example", contacts={"phone": "02 123 4567", "line": "@shop", "website": "shop.example"}
    )
    settings, shots, layouts, check = quick_shop.settings, [], [], drawing.check_layouts
    monkeypatch.setattr(
        drawing, "check_layouts", lambda drawn, safe: layouts.append(drawn) or check(drawn, safe)
    )
    for number, (size, box) in enumerate(PHOTOS):
        photo = Image.new("RGBA", size, (90, 120, 70, 255 * (number < 4)))
        corners = [edge * size[axis % 2] for axis, edge in enumerate(box.edges)]
        ImageDraw.Draw(photo).ellipse(corners, "goldenrod")
        photo.save(file := tmp_path / f"{number}.png", compress_level=0)
        shots.append(Shot(file=file, kind="still", subject=Subject(box=box)))

    def draw(cells, photos=(0,), items=()):
        product = read_product(settings, cells["product"], cells, tmp_path)
        listed = tuple(read_product(settings, f"item{n}", item, tmp_path) for n, item in enumerate(items))
        product = product.model_copy(update={"post_code": "K7P2", "items": listed})
        shown = [shots[n % 5].model_copy(update={"item": n}) for n in range(len(items))] or [
            shots[n] for n in photos
        ]
        script = writer_for(settings).write(product, Unstored())
        made = drawing.draw_pictures(
            settings, product, script, Footage(shots=shown), Logo(file=None), 0, tmp_path
        )
        runs = ([run.text for one in layout.elements for run in one.runs] for layout in layouts[-1])
        return made, [squeezed("".join(texts)) for texts in runs]

    return draw


def squeezed(text):
    return re.sub(r"[\s.]", "", text).casefold()


@pytest.mark.parametrize("number", range(len(PRICES)))
def test_any_row_passes_the_layout_gate_and_shows_its_price_and_contacts(draw, number):
    price = PRICES[number]
    cells = {"product": NAMES[number % len(NAMES)], "price": price} | MORE[number % len(MORE)]
    for kind, slides in (("carousel", range(3, 11)), ("poster", [1])):
        made, words = draw(cells | {"format": kind}, [number % 5, 0, 1][: 1 + 2 * (number % 3 == 2)])
        assert [check.measured for check in made.checks if not check.passed] == []
        assert len(words) in slides
        assert "line@shop" in words[-1]
        assert "k7p2" in words[-1]
        assert all(amount in "".join(words) for amount in re.findall(r"[\d,]*\d", price)[-1:])


def test_every_line_that_a_person_typed_is_shown_and_the_price_comes_from_the_row(draw):
    lines = [
        "A cup for winners",
        "Not for drinking from",
        "Hand polished",
        "350 baht if you collect it",
        "Order by Friday",
    ]
    _, words = draw({"format": "carousel", "product": "Cup", "price": "350", "script": "\n".join(lines)})
    assert [line for line in lines if squeezed(line) not in "".join(words)] == []


def test_the_templates_spoken_prices_are_not_written_out_beside_their_table(draw):
    cells = {"price": "S 120, M 150", "old_price": "S 150, M 190", "offer_ends": "1 Jan 2099"}
    for name in ("Cup", "ถ้วยทอง"):
        _, (*_, price, _) = draw({"format": "carousel", "product": name} | cells)
        assert (price.count("120"), price.count("190")) == (1, 1)


def test_a_long_script_loses_no_line_for_lack_of_slides(draw):
    lines = [f"Point {letter}{other}" for letter in "abcdefgh" for other in "abcde"]
    _, words = draw({"format": "carousel", "product": "Cup", "script": "\n".join(lines)}, [4] * 8)
    assert len(words) <= 10
    assert [line for line in lines if squeezed(line) not in "".join(words)] == []


def test_a_cover_that_is_posted_alone_does_not_say_swipe(draw):
    cells = {"format": "carousel", "product": "Cup"}
    covers = [draw(cells | {"platform": names}, [4])[1][0] for names in ("facebook", "facebook, pinterest")]
    assert ["swipe" in cover for cover in covers] == [True, False]


def test_a_testimonial_that_the_note_calls_left_out_is_left_out(draw):
    made, words = draw({"format": "carousel", "product": "Cup", "testimonial": "สวยมาก - คุณแอน"})
    assert ("was left out" in made.notes[0].en, "สวยมาก" in "".join(words)) == (True, False)


@pytest.mark.parametrize(("kind", "count"), [("carousel", 3), ("carousel", 20), ("poster", 6)])
def test_a_collection_gives_each_product_its_price(draw, kind, count):
    items = [{"product": NAMES[n % 4], "price": str(501 + n)} for n in range(count)]
    made, words = draw({"format": kind, "product": "Our picks"}, items=items)
    assert all(item["price"] in "".join(words) for item in items)
    assert all(check.passed for check in made.checks)
    assert len(words) <= 10


def test_a_tall_photo_stands_beside_the_list_and_the_price_table(draw, monkeypatch):
    drawn, best = [], drawing.best
    monkeypatch.setattr(drawing, "best", lambda *ways: drawn.append(best(*ways)) or drawn[-1])
    description = (
        "A glossy purple cup with tall curved handles. It rises from a gold stem on a round black base."
    )
    cells = {
        "format": "carousel",
        "product": "Cup",
        "description": description,
        "price": "S 350, M 450, L 550",
    }
    draw(cells | {"hook": "Who won?"}, [3])
    heights = [max(one.box.height for one in slide.elements if one.kind == "product") for slide in drawn[1:3]]
    assert min(heights) > 1000


def test_a_latin_condition_in_a_thai_list_stays_with_its_claim(draw):
    script = "ถ้วยนี้ของใคร\nสลักชื่อฟรี, ฐานไม้จริง, min order 10\nทักมาได้เลย"
    _, words = draw({"format": "carousel", "product": "ถ้วยแชมป์", "script": script})
    assert any(squeezed("สลักชื่อฟรี") in slide and "minorder10" in slide for slide in words)
