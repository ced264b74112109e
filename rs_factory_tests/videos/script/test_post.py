from rs_factory.posting.channels import Channel
from rs_factory.videos.script.post import fit, for_channel


def test_hashtags_keep_their_thai_marks_and_lose_what_would_end_them():
    assert fit("แชมป์ 🏆", ["ถ้วยรางวัล", "#King's Cup", "#kingscup", "🏆️"]) == "แชมป์ 🏆\n\n#ถ้วยรางวัล #KingsCup"


def test_there_are_five_hashtags_at_most_counting_those_in_the_caption():
    assert fit("The #1 #gold cup #e #f\n#g", ["a", "b", "c"]) == "The #1 gold cup\n\n#a #b #c #gold #e"


def test_a_long_caption_is_cut_between_words_and_keeps_its_hashtags():
    text = fit("🏆 1,250 " * 400, ["#cup"])
    assert 2180 < len(text.encode("utf-16-le")) // 2 <= 2200
    assert text.endswith(("1,250…\n\n#cup", "🏆…\n\n#cup"))


def test_codes_stay_in_place_and_closing_hashtags_move():
    caption = "Lip Tint #N21\nSteel pin. Item #AB1234 #pins #Y2K\nสี#02Aสวยมาก #SALE2027"
    assert fit(caption, []) == "Lip Tint #N21\nSteel pin. Item #AB1234\nสี#02Aสวยมาก\n\n#pins #Y2K"
    assert fit("Blush #Peach02 #blush", []) == "Blush #Peach02\n\n#blush"
    assert fit("Tint #N21\n#PS5 #games #iPhone15", []) == "Tint #N21\n\n#PS5 #games #iPhone15"


def test_more_codes_than_instagram_takes_lose_only_their_sign():
    assert fit("Shades #N1 #N2 #N3 #N4 #N5 #N6", ["lips"]) == "Shades N1 N2 N3 N4 N5 N6\n\n#lips"


def test_a_text_for_a_short_network_loses_its_hashtags_and_description_before_its_price_and_contacts():
    lines = [
        "Gold cup",
        "It is 30 cm tall, and " + "very " * 60 + "bright.",
        "Price: 450 baht",
        "LINE: @cups",
    ]
    text = fit("\n".join(lines), ["cup"])
    assert for_channel(text, "Gold cup", Channel.THREADS) == text
    assert for_channel(text, "Gold cup", Channel.TWITTER).splitlines() == [lines[0], *lines[2:]]


def test_an_offer_is_dropped_with_its_condition_and_the_name_stays():
    text = f"Who won?\nGold cup\nFree engraving.\nOnly for {'very ' * 60}large orders.\nPrice: 450 baht"
    assert for_channel(text, "Gold cup", Channel.TWITTER) == "Who won?\nGold cup\nPrice: 450 baht"


def test_a_post_leaves_out_what_is_said_of_the_web_page_and_gives_the_name_once(write):
    description = "This is a demonstration store. Steel cup. See the chart below.\nColours may vary."
    text = write(name="Gold Cup", description=description, hook="Meet the Gold Cup", language="en").post_text
    assert text.splitlines()[:3] == ["Meet the Gold Cup", "Steel cup.", "Colours may vary."]


def test_google_business_gets_no_phone_number():
    text = "Gold cup\nPrice: 1,450 baht\nCall 02 123 4567\nLINE: @cups"
    assert for_channel(text, "Gold cup", Channel.GOOGLE_BUSINESS) == text.replace("Call 02 123 4567\n", "")
