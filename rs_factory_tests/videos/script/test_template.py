from datetime import date

import pytest

from rs_factory.errors import RowError
from rs_factory.text import banned_claims, numbers, speaking_seconds
from rs_factory_tests.support import make_brand

OFFER = {
    "price": "200 baht",
    "old_price": "299 baht",
    "saving": "99 baht",
    "saving_percent": 33,
    "offer_ends": date(2027, 1, 22),
}


def test_the_script_is_the_rows_and_the_brands_facts_in_order(write):
    brand = make_brand(
        facts=("Engraving is free.",), call_to_action="Message us today!", knowledge="Our margin is 40%."
    )
    description = "A tall cup 🏆. Made by Mr. Lee\n- walnut base #cup"
    script = write(hook="Who won?", description=description, price="1,250 baht", brand=brand)
    assert [(cue.role, cue.headline) for cue in script.cues if cue.headline] == [
        ("hook", "Who won?"),
        ("feature", "Champion Cup"),
        ("feature", "Tall cup"),
        ("feature", "Made by Mr. Lee"),
        ("feature", "Walnut base"),
        ("feature", "Engraving is free"),
        ("offer", "Champion Cup"),
        ("call", "Message us"),
    ]
    assert "Champion Cup" in script.lines[1]
    assert "1,250 baht" in script.lines[-2]
    assert "🏆" in script.post_text


@pytest.mark.parametrize(
    ("language", "before", "whole"),
    [
        ("th", "ทำจากคริสตัลใสเจียระไน", "สลักชื่อให้ฟรีทุกชิ้น เมื่อสั่งตั้งแต่ 10 ชิ้นขึ้นไป"),
        ("en", "It shines.", "Free engraving. Only on orders of 10."),
    ],
)
def test_an_offer_keeps_its_condition_at_any_length(write, language, before, whole):
    for seconds in range(6, 31, 4):
        script = write(language=language, description=f"{before} {whole}", video_seconds=seconds)
        assert all(line == whole for line in script.lines if whole[:10] in line)
        assert not any(whole[:10] in cue.headline for cue in script.cues)
    assert whole in script.lines


def test_headings_small_print_and_what_is_not_included_are_not_said(write):
    description = (
        "Features:\nWalnut base\nFollow us for coupons\nThe best part?\nColor\n"
        "Please see www.example.com\n"
        "S 10 M 12 L 14 XL 16 XXL 18\nNot included:\nGift box"
    )
    assert write(description=description, hook="Hi").text.count("\n") == write(hook="Hi").text.count("\n") + 1
    assert "Walnut base." in write(description=description).lines


PAGES = {
    "en": (
        [
            "The Champion Cup stands on a solid walnut base.",
            "Polished by hand.",
            "Height 30 cm.",
            "100% Brass.",
        ],
        """Buttons are fussy. That's why we made it.
        {0} When you need a prize,
        Fit & Sizing
        .: {1}
        {2}
        Color Gold. {3}
        All orders are shipped the next business day.
        Engraving is free.
        For orders of ten.
        ASTM F2032 certified steel.
        SUPER PREMIUM quality.
        Choose a wooden base from our Bases section.
        Medium Fits US Mens 8-11
        N.W: 20g of brass
        Size 43cm = 6.75" of solid wood.
        It is not suitable for drinking.
        How to use
        A soft cloth keeps it bright.""",
    ),
    "th": (
        ["ถ้วยโลหะชุบทองบนฐานไม้", "เหมาะกับงานกีฬาสีของโรงเรียน"],
        """สินค้าพร้อมส่งทุกตัวเลยจ้า
        {0}
        กรณีสั่งสินค้าผิดรุ่นทางร้าน เปลี่ยนให้ได้อย่างสะดวกรวดเร็ว
        สำหรับรูปแบบอื่น ๆ
        วัสดุด้านบน:EVA
        ผิวนุ่มมากกกกกก
        {1}
        Size 3XL อก 42 ผ้านุ่ม""",
    ),
}


@pytest.mark.parametrize("language", PAGES)
def test_of_a_pasted_page_only_what_sells_and_stands_alone_is_said(write, language):
    wanted, page = PAGES[language]
    plain = write(language=language, hook="Look!", video_seconds=60).lines
    lines = write(language=language, hook="Look!", video_seconds=60, description=page.format(*wanted)).lines
    assert [line for line in lines if line not in plain] == wanted


@pytest.mark.parametrize("extra", ["Not included\n{}", "{}\n(sold separately)", "{} Sold separately."])
def test_what_a_page_says_is_not_included_is_not_claimed(write, extra):
    page = "Please see our size chart.\nPolished by hand.\n" + extra.format("A walnut gift box.")
    text = write(description=page).text
    assert ("Polished" in text, "walnut" in text) == (True, False)


def test_a_brief_description_is_said_as_it_was_typed(write):
    assert {"Loved by coaches.", "Seats four."} < set(
        write(description="Features:\nLoved by coaches\nSeats four").lines
    )


@pytest.mark.parametrize(
    "description", ["[SALE 7 DAYS]\nสินค้าพร้อมส่ง 1-3 วัน\nเน้นความพึงพอใจของลูกค้า", 'อก 44" / ยาว 30" / แขน 21"']
)
def test_a_brief_listing_loses_its_notices_and_its_size_chart(write, description):
    assert write(language="th", description=description).lines == write(language="th").lines


@pytest.mark.parametrize("language", ["th", "en"])
@pytest.mark.parametrize("offer", [{}, OFFER, {"offer_ends": OFFER["offer_ends"]}])
def test_no_opening_makes_the_price_or_the_date_be_said_twice(write, language, offer):
    rows = [{"take": take} for take in range(1, 13)] + [{"hook": "Only 200 baht!"}]
    for row in rows:
        script = write(language=language, **row, **{"price": "200 baht"} | offer)
        assert script.text.count("200") == 1
        assert script.text.count("299") == ("old_price" in offer)
        assert script.text.count("22") == ("offer_ends" in offer)
        assert "offer" in [cue.role for cue in script.cues]


def test_a_saving_that_equals_the_price_is_not_taken_for_it(write):
    half = {"price": "$20", "old_price": "$40", "saving": "$20", "saving_percent": 50}
    assert all("now $20" in write(take, **half).text.lower() for take in range(1, 6))


def test_a_name_that_is_a_phrase_is_said_by_itself(write):
    assert write(name="Meet Coco", hook="Look!").lines[1] == "Meet Coco."


@pytest.mark.parametrize("name", ["พร้อมส่ง Gold Cup", "[Ready Stock] Gold Cup | Free Shipping"])
def test_a_sellers_tags_are_no_part_of_the_name(write, name):
    assert write(name=name, hook="Look!").cues[1].headline == "Gold Cup"


def test_a_name_of_search_words_is_not_read_out_and_earns_a_note(write):
    script = write(
        name="Folder File Organizer Document Storage Waterproof Expanding Layer Test Paper Office School"
    )
    assert "Folder" not in script.text
    assert "shown but not said" in script.notes[0].en


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("ใหม่ล่าสุด!! ถ้วยรางวัลโลหะ", "ถ้วยรางวัลโลหะ"),
        ("㊣ โล่คริสตัล ของแท้", "โล่คริสตัล"),
        ("[ลูกค้าใหม่ 1 บาท] เหรียญรางวัลสีทอง เหรียญกีฬา เหรียญวิ่ง เหรียญที่ระลึก ราคาถูก", "เหรียญรางวัลสีทอง"),
        ("Galaxy Note Ultra เคสกันกระแทก เคสใส เคสมือถือ เคสโทรศัพท์ เคสนิ่ม", "Galaxy Note Ultra เคสกันกระแทก"),
        ("นาฬิกาตั้งโต๊ะ นาฬิกาไม้ นาฬิกาวินเทจ นาฬิกาแต่งบ้าน ของสะสม ของเก่า มือสอง", "นาฬิกาตั้งโต๊ะ มือสอง"),
        ("ถ้วยรางวัลพลาสติก #204 ทอง/เงิน/ทองแดง สูง 20-35+", "ถ้วยรางวัลพลาสติก"),
        ("ถ้วยทอง รุ่น A/B", "ถ้วยทอง รุ่น A/B"),
        ("STAR ซื้อวันนี้แถมฟรีริบบิ้น เหรียญรางวัล เหรียญกีฬา เหรียญวิ่ง เหรียญที่ระลึก", ""),
        ("ถ้วยรางวัลโลหะสีทองถ้วยกีฬาถ้วยแชมป์ถ้วยฟุตบอลของรางวัลงานโรงเรียนของที่ระลึก", ""),
        ("ลดล้างสต็อก ถ้วยรางวัลโลหะ ถ้วยกีฬา ถ้วยแชมป์ ถ้วยฟุตบอล ของรางวัล ของที่ระลึก", ""),
        ("Star Phone 8/128(5G)", "Star Phone"),
        ("Case Note 7 8 9 10 11", ""),
    ],
)
def test_of_a_thai_title_only_a_plain_name_is_said(write, title, said):
    script = write(language="th", name=title, hook="ดูนี่", video_seconds=60)
    if said:
        assert script.cues[1].headline == said
    assert any("shown but not said" in note.en for note in script.notes) == (not said)
    assert (title.split()[0] in script.text) == (title.split()[0] in said)


@pytest.mark.parametrize(
    ("language", "description"),
    [
        ("en", "Product Dimensions"),
        ("en", "Perfect for:\nLuxury award nights"),
        ("en", "Other sizes are in separate listings."),
        ("th", "นางแบบสูง 160 ใส่พอดี"),
        ("th", "ถ้วยทองขนาดใหญ่A10.22.3.450"),
        ("th", "ยี่ห้อที่ใช้ได้: Not Specified"),
        ("th", "สินค้าพร้อมส่ง\nวัสดุของฐานรอง"),
    ],
)
def test_labels_part_numbers_and_remarks_on_the_listing_are_not_said(write, language, description):
    script = write(language=language, description=description)
    assert script.lines == write(language=language).lines
    assert "a short sentence or two" in script.notes[0].en


def test_an_english_voice_is_not_given_a_thai_name(write):
    assert "ถ้วย" not in write(name="ถ้วยทอง Cup", language="en").text


def test_under_a_title_a_listing_gives_whole_lines_and_a_typed_sentence_is_said(write):
    row = {"language": "th", "name": "พร้อมส่ง ถ้วยทอง", "hook": "ดูนี่", "video_seconds": 60}
    plain = write(**row).lines

    def said(description):
        return [line for line in write(**row, description=description).lines if line not in plain]

    listing = "สภาพ : ใหม่\nทำจากโลหะแท้\n2 ช่วยให้งานดูดี\nเงางามยาวนาน3\nนำมาผสมให้มีน้ำหนักเบา"
    assert said(listing) == ["ทำจากโลหะแท้"]
    assert said("เด็กๆ ได้แล้วยิ้มทุกคน") == ["เด็กๆ ได้แล้วยิ้มทุกคน"]


def test_a_price_that_the_description_gives_is_said_once(write):
    for take in range(1, 13):
        script = write(take, description="Clear glass. Was 350 baht, now 250 baht.", price="250 baht")
        assert [line for line in script.lines if "250" in line] == ["Was 350 baht, now 250 baht."]


@pytest.mark.parametrize("language", ["th", "en"])
def test_an_offer_is_said_with_its_old_price_and_its_end_and_follows_a_typed_hook(write, language):
    script = write(language=language, hook="Look!", description="It shines.", **OFFER)
    assert [cue.role for cue in script.cues[:3]] == ["hook", "offer", "offer"]
    assert numbers(script.lines[1]) == {200, 299}
    assert {"en": "January 22nd", "th": "22 มกราคม"}[language] in script.lines[2]
    assert numbers(script.post_text) >= {200, 299, 22}


@pytest.mark.parametrize(
    ("language", "sentence"), [("en", "It shines in way {}."), ("th", "ผิวเงางามแบบที่ {}")]
)
@pytest.mark.parametrize(("asked", "shortest", "longest"), [(None, 20, 30), (14, 10, 14), (20, 16, 20)])
def test_a_script_fills_the_length_asked_for_and_keeps_the_price(
    write, language, sentence, asked, shortest, longest
):
    description = "\n".join(sentence.format(number) for number in range(250))
    script = write(language=language, description=description, price="99 baht", video_seconds=asked)
    assert shortest <= speaking_seconds(script.text, language, make_brand()) + 3 <= longest
    assert "99" in script.text
    assert "99" in script.post_text
    assert script.notes == ()


@pytest.mark.parametrize("take", range(1, 6))
def test_in_a_short_video_linking_words_give_way_to_a_fact(write, take):
    script = write(take, description="A classic cup with a mirror gold finish.", video_seconds=17, **OFFER)
    assert "mirror gold finish" in script.text.lower()
    assert speaking_seconds(script.text, "en", make_brand()) + 3 <= 17


def test_too_little_to_say_for_the_length_asked_for_earns_a_note(write):
    assert "Add to the description" in write(video_seconds=60).notes[0].en


def test_a_thai_line_does_not_end_on_a_joining_word(write):
    description = "เหมาะกับงานของเทศบาล และ โรงเรียนทุกแห่งทั่วประเทศ"
    assert description in write(language="th", description=description).lines


@pytest.mark.parametrize(
    ("language", "price", "line"),
    [
        ("en", "from $20", "Prices start at $20."),
        ("en", "Price on request", "Ask us for a price."),
        ("th", "เริ่มต้น 350 บาท", "ราคาเริ่มต้น 350 บาท"),
        ("th", "สอบถามราคา", "สอบถามราคาได้เลย"),
    ],
)
def test_a_price_in_words_is_not_forced_into_a_sentence(write, language, price, line):
    assert line in write(language=language, price=price).lines


def test_of_a_marketplace_title_only_the_name_is_said(write):
    script = write(
        name="[Sale] Crystal Obelisk Award | Corporate Gift Trophy Plaque Engraved 2027 New", price="9"
    )
    assert "Crystal Obelisk Award" in script.text
    assert "Plaque" not in script.text


@pytest.mark.parametrize("description", ["and on " * 200, "ถ้วยสีทองเงางาม"])
def test_a_description_that_cannot_be_said_is_left_out_with_a_note(write, description):
    script = write(description=description)
    assert script.lines == write().lines
    assert "leaves out the description" in script.notes[0].en


def test_a_banned_claim_in_the_row_is_an_error_that_names_it(write):
    with pytest.raises(RowError, match='"solid gold"') as failure:
        write(description="A Solid-Gold cup.", brand=make_brand(banned_claims=("solid gold",)))
    assert "solid gold" in failure.value.text.th


def test_the_templates_own_wording_gives_way_to_a_ban(write):
    brand = make_brand(banned_claims=("prizes", "this", "order", "from", "look"))
    script = write(brand=brand)
    assert script.lines[-1] == "@example"
    assert banned_claims("\n".join((*script.lines, *(cue.headline for cue in script.cues))), brand) == []


def said_of(script, sentences):
    return [one for one in sentences if one in script.lines]


@pytest.mark.parametrize("take", range(1, 5))
def test_a_video_of_one_photo_says_less_unless_its_length_is_set(write, tmp_path, take):
    sentences = ["It shines like a mirror.", "It stands on walnut.", "It feels heavy."]
    row = {"description": " ".join(sentences), "price": "450 baht", "take": take}
    one, two = (tmp_path / "a.jpg",), (tmp_path / "a.jpg", tmp_path / "b.jpg")
    assert said_of(write(photos=one, **row), sentences) == sentences[:2]
    assert said_of(write(photos=two, **row), sentences) == sentences
    assert said_of(write(photos=one, video_seconds=30, **row), sentences) == sentences


@pytest.mark.parametrize(
    ("claim", "limit"),
    [
        ("It stands beside a lamp.", "The lamp is not included."),
        ("We engrave your name free.", "Order ten or more to qualify."),
        ("Free delivery nationwide.", "Applies to members of our club."),
        ("Comes in a wooden gift box.", "The box costs a little more."),
        ("Stands on a marble base.", "The marble is imitation, made of resin."),
    ],
)
def test_a_video_of_one_photo_keeps_a_third_sentence_that_may_limit_the_second(write, tmp_path, claim, limit):
    description = f"It shines like a mirror. {claim} {limit}"
    assert limit in write(description=description, photos=(tmp_path / "a.jpg",)).text
