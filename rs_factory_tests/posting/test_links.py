from pathlib import Path
from urllib.parse import unquote

import pytest

from rs_factory.catalogue.contacts import contacts_in, unknown_contacts
from rs_factory.catalogue.links import RowLinks
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.senses import amounts_in
from rs_factory.posting.blocks import excerpt, media_page
from rs_factory.posting.channels import Channel
from rs_factory.posting.destinations.page_facts import facts_in, outdated
from rs_factory.posting.links import with_links
from rs_factory.posting.post import Post, PostPicture
from rs_factory.sheet.cells import utf16_length
from rs_factory.values import Contacts

CONTACTS = Contacts(phone="02 123 4567", line="@cups", website="cups.example")
CUP = Product(id="cup", name="Gold Cup", url="https://cups.example/?p=7")
CHAT = "https://line.me/R/oaMessage/%40cups/?Gold%20Cup%20K7P2"
TEXT = f"Gold Cup\n450 baht\n{CUP.url}\nLINE: @cups\n\n#cups #awards"


def tags(source):
    medium = "article" if source == "website" else "social"
    return f"utm_source={source}&utm_medium={medium}&utm_campaign=posts&utm_content=K7P2"


def sent(text, channel="facebook", products=(CUP,), contacts=CONTACTS, **post):
    return with_links(
        Post(title="Gold Cup", text=text, **post), Channel(channel), RowLinks("K7P2", contacts, products)
    )


def test_a_caption_links_to_the_product_and_to_a_chat_with_the_code_typed_in():
    post = sent(TEXT)
    assert post.url == f"{CUP.url}&{tags('facebook')}"
    assert post.text == f"Gold Cup\n450 baht\n{post.url}\nLINE: @cups {CHAT}\n\n#cups #awards"


def test_a_text_that_lacks_the_links_gets_them_above_its_hashtags():
    assert sent("Gold Cup\n450 baht\n\n#cups #awards").text == sent(TEXT).text


@pytest.mark.parametrize("channel", ["instagram", "tiktok"])
@pytest.mark.parametrize(
    ("language", "words"), [("en", "Quote K7P2 when you contact us."), ("th", "สอบถามหรือสั่งซื้อ แจ้งรหัส K7P2")]
)
def test_where_links_cannot_be_tapped_the_code_is_given_in_words(channel, language, words):
    assert sent(TEXT, channel, language=language).text == TEXT.replace("\n\n#", f"\n{words}\n\n#")


def test_a_shop_with_no_line_account_asks_for_the_code_unless_a_person_has():
    phone = Contacts(phone="02 123 4567", line="somchai")
    assert sent("Call us", products=(), contacts=phone).text == "Call us\nQuote K7P2 when you contact us."
    assert sent("แจ้งรหัสK7P2ได้เลย", products=(), contacts=phone).text == "แจ้งรหัสK7P2ได้เลย"


def test_only_the_shops_own_addresses_are_tagged_and_a_stop_stays_outside():
    theirs = "https://maps.example/cups, sales@cups.example, https://cups.example.net/ and @cups.fans"
    text = sent(
        f"See (cups.example/sale). {theirs}", products=(), contacts=Contacts(website="cups.example")
    ).text
    assert text.startswith(f"See (https://cups.example/sale?{tags('facebook')}). {theirs}\n")
    seller = Contacts(website="https://market.example/cups")
    assert "utm" not in sent("https://market.example/cupsy", products=(), contacts=seller).text


def test_a_thai_word_does_not_run_into_a_link():
    assert sent("ทัก @cupsได้เลย", products=()).text == f"ทัก @cups {CHAT.partition('?')[0]}?K7P2 ได้เลย"


def test_a_page_with_a_thai_address_is_linked_whole_and_once():
    cup = CUP.model_copy(update={"url": "https://cups.example/ถ้วย-ทอง/"})
    (link, _) = sent(cup.url, products=(cup,)).text.split("\n")
    assert (link.isascii(), unquote(link)) == (True, f"{cup.url}?{tags('facebook')}")
    assert f'href="{link.partition("?")[0]}?' in media_page([], sent(cup.url, "website", (cup,)))


def test_a_collection_links_each_product_and_each_card():
    star = Product(id="star", name="Star", url="https://cups.example/star")
    slides = tuple(PostPicture(file=Path(), alt="", url=url) for url in ("", CUP.url, star.url))
    post = sent("Two awards", "line", (CUP, star), pictures=slides)
    cover, cup, star = (picture.url for picture in post.pictures)
    assert (cover, star) == ("", f"https://cups.example/star?{tags('line')}")
    assert post.text == f"Two awards\nGold Cup {cup}\nStar {star}\nLINE: @cups {CHAT.partition('?')[0]}?K7P2"


@pytest.mark.parametrize("letters", range(100, 281, 30))
def test_links_never_make_a_text_too_long_for_its_network(letters):
    text = sent("x" * letters, "twitter").text
    assert (utf16_length(text) <= 280, text.startswith("x" * letters)) == (True, True)
    assert (CUP.url in text, "K7P2" in text) == (letters <= 250, letters <= 220)


@pytest.mark.parametrize("channel", [Channel.YOUTUBE, Channel.THREADS, Channel.TELEGRAM])
def test_a_long_thai_collection_keeps_its_code_and_is_not_held_for_its_links(channel):
    cups = [
        Product(id=str(n), name="ถ้วยรางวัล" * 3, url=f"https://cups.example/ถ้วยรางวัลทอง-{n}")
        for n in range(20)
    ]
    post = sent("ถ้วยรางวัลยอดนิยม " * 9, channel, tuple(cups), Contacts(), language="th")
    assert list(channel.limits.objections(channel.label, post)) == []
    assert ("แจ้งรหัส K7P2" in post.text, "https://cups.example/" in post.text) == (True, True)


def test_a_web_page_shows_short_addresses_with_the_tagged_links_behind_them():
    post = sent(f"{TEXT}\ncups.example\nhttps://maps.example/{'%E0%B8%81' * 20}", "website").model_copy(
        update={"contacts": CONTACTS}
    )
    page = media_page([], post).replace("&amp;", "&")
    assert f'<a href="{CHAT}">@cups</a>' in page
    assert f'<a href="{CUP.url}&{tags("website")}">See it in the shop</a>' in page
    assert f'<a href="https://cups.example/?{tags("website")}">cups.example</a>' in page
    assert ">maps.example/%E0%B8%81%E0%B8%81%…</a>" in page
    assert excerpt(post) == "450 baht"


@pytest.mark.parametrize("code", ["K7P2", "R29X", "F5K9", "K22M"])
@pytest.mark.parametrize("channel", ["facebook", "instagram"])
def test_the_guard_takes_no_link_or_code_for_a_price_or_a_contact(code, channel):
    cup = Product(
        id="cup", name="ถ้วย 990 บาท", url="https://market.example/cup-250-baht/0812345678?usd=35&p=$40"
    )
    post = Post(title="", text="ถ้วยรางวัล ราคา 450 บาท", language="th")
    text = with_links(post, Channel(channel), RowLinks(code, CONTACTS, (cup,))).text
    assert code in text
    assert [each.amount for each in amounts_in(text)] == [450]
    assert not any(each.isdecimal() for each in contacts_in(text))
    assert unknown_contacts(text, f"@cups\n{cup.url}") == []


def test_a_page_from_before_there_were_tags_is_not_wrong_for_lacking_them():
    cup = CUP.model_copy(update={"url": "https://market.example/cup"})
    before = Post(title="", text=f"{cup.url}\nLINE: @cups", contacts=CONTACTS)
    now = with_links(before, Channel.WEBSITE, RowLinks("K7P2", CONTACTS, (cup,)))
    old, new = (facts_in(media_page([], post), "https://cups.example") for post in (before, now))
    assert outdated(old, old, new, ()) == []
