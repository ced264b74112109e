from urllib.parse import unquote

import pytest

from rs_factory.catalogue.links import line_link, qr_link, tracked_link
from rs_factory.values import Contacts

TAGS = "utm_source=facebook&utm_medium=social&utm_campaign=posts&utm_content=K7P2"


@pytest.mark.parametrize(
    ("url", "tracked"),
    [
        ("https://cups.example", f"https://cups.example/?{TAGS}"),
        (
            "https://cups.example/?p=7&a=b%26c&flag#size",
            f"https://cups.example/?p=7&a=b%26c&flag&{TAGS}#size",
        ),
        ("https://cups.example/ก(1)/%E0%B8%81", f"https://cups.example/%E0%B8%81%281%29/%E0%B8%81?{TAGS}"),
        ("https://cups.example/c?utm_source=facebook&UTM_content=old", f"https://cups.example/c?{TAGS}"),
        ("https://ร้าน.com/c", f"https://{'ร้าน.com'.encode('idna').decode()}/c?{TAGS}"),
        ("", ""),
    ],
)
def test_a_tracked_link_keeps_its_own_query_and_carries_one_code(url, tracked):
    assert tracked_link(url, "K7P2", "facebook") == tracked


@pytest.mark.parametrize(
    "line", ["@cups", "https://line.me/R/ti/p/%40cups", "line.me/ti/p/@cups?from=page", "page.line.me/cups"]
)
def test_a_line_link_types_the_product_and_code_however_the_account_is_written(line):
    link = line_link(Contacts(line=line), "Cup & lid #2", "K7P2")
    assert link == "https://line.me/R/oaMessage/%40cups/?Cup%20%26%20lid%20%232%20K7P2"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("ถ้วยรางวัลโลหะชุบทองพร้อมฐานไม้สักแท้", "ถ้วยรางวัล K7P2"),
        ("Cup " * 20, "Cup " * 15 + "K7P2"),
        ("é" * 50, "K7P2"),
    ],
)
def test_a_long_name_is_cut_between_words_and_keeps_the_code(name, typed):
    link = line_link(Contacts(line="@cups"), name, "K7P2")
    assert (unquote(link).partition("?")[2], len(link) < 140) == (typed, True)


@pytest.mark.parametrize(
    ("contacts", "url", "opens"),
    [
        (Contacts(line="@cups"), "https://cups.example/c", "https://line.me/R/oaMessage/%40cups/?K7P2"),
        (
            Contacts(line="somchai"),
            "https://cups.example/c",
            "https://cups.example/c?utm_source=qr&utm_content=K7P2",
        ),
        (Contacts(line="https://lin.ee/abc", website="cups.example"), "", "https://lin.ee/abc"),
        (Contacts(website="cups.example"), "https://a.example/" + "ก" * 16, "https://cups.example/?"),
        (Contacts(website="cups.example"), "", "https://cups.example/?utm_source=qr&"),
    ],
)
def test_a_qr_code_opens_line_or_else_the_products_page_or_else_a_contact(contacts, url, opens):
    assert qr_link(contacts, url, "K7P2").startswith(opens)


def test_with_nothing_to_open_there_is_no_qr_code():
    assert qr_link(Contacts(phone="02 123 4567"), "", "K7P2") == ""
