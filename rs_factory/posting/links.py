"""Puts a row's code into its posts: in their links, and in words where a link cannot carry it."""

import re
from collections.abc import Iterator

from rs_factory.catalogue.contacts import ADDRESS, normal_contact
from rs_factory.catalogue.links import RowLinks
from rs_factory.engine.factory import Factory
from rs_factory.engine.freshness import FactChecker
from rs_factory.engine.ledger.assignments import Sources
from rs_factory.errors import Language, RowError, Text
from rs_factory.posting.channels import Channel
from rs_factory.posting.post import Post
from rs_factory.sheet.table import Row
from rs_factory.text import detect
from rs_factory.values import Contacts

# A caption's links cannot be tapped here.
_NO_LINKS = (Channel.INSTAGRAM, Channel.TIKTOK, Channel.SNAPCHAT)
# Nor under a Short, nor perhaps wherever a square goes.
_LINKS_IN_DOUBT = (Channel.YOUTUBE, Channel.SQUARE)
_QUOTE_IT = Text("Quote {} when you contact us.", "สอบถามหรือสั่งซื้อ แจ้งรหัส {}")
_HASHTAG_LINES = re.compile(r"(?:\n+#[^\n]*)?\Z")


def links_of(factory: Factory, row_id: str) -> RowLinks:
    """Gather a row's code, contacts and products' pages as they are now, from the ledger."""
    if not (record := factory.ledger.records.named([row_id]).get(row_id)):
        return RowLinks()
    checker, row = FactChecker(factory), Row(0, record.facts)
    sources = factory.source_rows().of(row_id, row["made_from"]) if row["made_from"] else Sources()
    facts, brand = checker.facts(record, sources), checker.brands.current(sources.brand_of(row), None)
    try:
        products = tuple(each for each in facts.products().values() if each.name and each.available)
    except RowError:
        products = ()  # the guard holds its posts
    return RowLinks(record.post_code, brand.contacts if brand else Contacts(), products)


def with_links(post: Post, channel: Channel, links: RowLinks) -> Post:
    """Return the post as it goes to one channel. Whatever would make its text too long there is left out."""
    if not links.code:
        return post
    language = detect(ADDRESS.sub("", post.text)) if post.video else post.language
    url = links.products[0].url if len(links.products) == 1 else post.url
    pictures = (each.replace(url=links.carried(each.url, channel)) for each in post.pictures)
    text = _caption(post.text, channel, links, language)
    shown = (*links.contacts.links().values(), *_address_pattern(links).findall(text))
    changes = {"text": text, "language": language, "code": links.code, "pictures": tuple(pictures)}
    hrefs = {address: links.carried(address, channel) for address in shown}
    return post.replace(**changes, url=links.carried(url, channel), hrefs=hrefs)


def _caption(text: str, channel: Channel, links: RowLinks, language: Language) -> str:
    """Add the links. Unless LINE types the code in, ask for it in words too, before links take up the room."""
    linked, asking = _linked(text, channel, links), _QUOTE_IT[language].format(links.code)
    is_typed_in = links.chat and (channel is Channel.WEBSITE or links.chat in linked)
    is_said = re.search(rf"(?<![\w=?]){links.code}\b", linked, re.ASCII)
    can_be_asked = any(contact for _, contact in links.contacts) or any(each.url for each in links.products)
    if (is_typed_in and channel not in _LINKS_IN_DOUBT) or is_said or not can_be_asked:
        return linked
    both = _with_line(_linked(text, channel, links, spare=f"\n{asking}"), asking)
    return both if channel.limits.length(both) <= channel.limits.characters else linked


def _linked(text: str, channel: Channel, links: RowLinks, spare: str = "") -> str:
    """Add the missing links and tag the shop's own, as far as that leaves room for `spare`."""
    if channel in _NO_LINKS:
        return text
    pattern = _address_pattern(links)

    def fitting(longer: str) -> str:
        return longer if channel.limits.length(longer + spare) <= channel.limits.characters else text

    for line in _missing_lines({normal_contact(each) for each in pattern.findall(text)}, links):
        text = fitting(_with_line(text, line))
    # A page keeps its short addresses, and has the tagged ones behind them.
    for found in () if channel is Channel.WEBSITE else list(pattern.finditer(text)):
        address, rest = found[0], found.string[found.end() :]
        if (link := links.carried(address, channel)) != address:
            # People search for an id too, so it stays beside its link. A Thai word must not run into one.
            link = f"{address} " * address.startswith("@") + link + " " * rest[:1].isalpha()
            text = fitting(text.removesuffix(address + rest) + link + rest)
    return text


def _address_pattern(links: RowLinks) -> re.Pattern[str]:
    """Match a product's page whole, Thai letters and all, or any other address without a stop that follows it."""
    pages = sorted((product.url for product in links.products if product.url), key=len, reverse=True)
    whole = (rf"{re.escape(url)}(?=[.,;:!?)]*(?:\s|$))" for url in pages)
    return re.compile(
        "|".join((*whole, rf"(?:{ADDRESS.pattern.removeprefix('(?i)')})(?<![.,;:!?)])")), re.IGNORECASE
    )


def _missing_lines(given: set[str], links: RowLinks) -> Iterator[str]:
    for product in links.products:
        if product.url and normal_contact(product.url) not in given:
            yield f"{product.name} {product.url}" if len(links.products) > 1 else product.url
    if links.chat and normal_contact(links.contacts.line) not in given:
        yield f"LINE: {links.contacts.line}"


def _with_line(text: str, line: str) -> str:
    """Add a line at the end, but above the hashtags."""
    return _HASHTAG_LINES.sub(lambda tags: f"\n{line}{tags[0]}", text, count=1).strip()
