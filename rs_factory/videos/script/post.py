"""Writes a post's text, and shortens it for each network that takes less."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from rs_factory.catalogue.contacts import contacts_in
from rs_factory.errors import Text
from rs_factory.posting.channels import Channel
from rs_factory.sheet.cells import utf16_length
from rs_factory.text import banned_claims, without_markup
from rs_factory.text.hashtags import HASH_WORD, hashtags_in, without_hashtags
from rs_factory.text.headlines import is_qualified
from rs_factory.text.small_print import is_of_the_page
from rs_factory.values import Platform
from rs_factory.videos.script import wording
from rs_factory.videos.script.lines import sentences
from rs_factory.videos.script.phrasing import Phrasing
from rs_factory.videos.script.price_lines import posted_price
from rs_factory.videos.values import VideoProduct

MOST_CHARACTERS = 2200  # TikTok and Instagram
MOST_HASHTAGS = 5  # Instagram
_LONGEST_HASHTAG = 60
_DESCRIPTION_CHARACTERS = 1200
# For the line that gives the row's code.
_SPARE_CHARACTERS = 35


def post_text(product: VideoProduct, hook: str) -> str:
    """Write a post text from the facts. A line with a banned claim is left out, so no typed script fails for it."""
    brand, language = product.brand, product.language
    description, room = [], _DESCRIPTION_CHARACTERS // (2 if product.items else 1)
    for line in without_markup(product.description).splitlines():
        is_whole = len(line) <= room and not is_of_the_page(line)
        kept = [line] if is_whole else filterfalse(is_of_the_page, sentences(line, product))
        description.append(" ".join(part for part in kept if (room := room - len(part) - 1) >= -1))
    contacts = (
        wording.CONTACT_LABELS[kind][language].format(contact=contact)
        for kind, contact in brand.contacts
        if contact
    )
    # Without its hook, a variant's post would be its source's word for word.
    leads = (product.hook or product.variant_of) and hook.rstrip(".") != product.name
    lines = [
        hook if leads else "",
        product.testimonial.posted if product.testimonial else "",
        "" if leads and product.name in hook and not banned_claims(hook, brand) else product.name,
        *description,
        *(line for item in product.items for line in posted_price(item.price, language, name=item.name)),
        *posted_price(product.price, language),
        Phrasing(product, 0).offer_end(),
        brand.call_to_action,
        product.url,
        *contacts,
    ]
    return fit(
        "\n".join(line for line in lines if not banned_claims(line, brand)),
        [tag for tag in brand.hashtags or [brand.name] if not banned_claims(tag, brand)],
    )


def fit(caption: str, hashtags: Iterable[str]) -> str:
    """Put the hashtags last, those first in `hashtags` winning. Any inside the caption become plain words."""
    lines = without_markup(caption).splitlines()
    tags: dict[str, str] = {}
    for tag in map(_hashtag, (*hashtags, *(found[1] for line in lines for found in hashtags_in(line)))):
        if 1 < len(tag) <= _LONGEST_HASHTAG and not tag[1:].isdecimal():
            tags.setdefault(tag.casefold(), tag)
    body = "\n".join(filter(None, map(without_hashtags, lines)))
    # Instagram counts a code such as #N21 among the hashtags that it allows.
    if (codes := len(HASH_WORD.findall(body))) > MOST_HASHTAGS:
        body, codes = HASH_WORD.sub(r"\1", body), 0
    ending = " ".join(list(tags.values())[: MOST_HASHTAGS - codes])
    return f"{_shortened(body, MOST_CHARACTERS - utf16_length(ending) - 2)}\n\n{ending}".strip()


def for_channel(text: str, name: str, channel: Channel) -> str:
    """Drop whole lines until the text fits: hashtags, then the longest, and last those with a figure or a contact."""
    room = int(min(channel.limits.characters - _SPARE_CHARACTERS, utf16_length(text)))
    first, *rest = text.split("\n")
    if channel is Channel.GOOGLE_BUSINESS:  # it turns down a post that has a phone number
        rest = [line for line in rest if not any(map(str.isdecimal, contacts_in(line)))]

    def expendable(at: int) -> tuple[bool, ...]:
        line = rest[at]
        return line[:1] in "#", line != name, len(line) > room / 3 or not re.search(r"[\d@]|://", line)

    while rest and utf16_length("\n".join((first, *rest))) > room:
        dropped = rest.pop(at := max(range(len(rest)), key=lambda at: (expendable(at), len(rest[at]))))
        # "Free engraving" may not stay without the "Only on orders of ten" that followed it.
        while is_qualified(dropped) and at and rest[at - 1] != name:
            dropped = rest.pop(at := at - 1)
    return _shortened("\n".join((first, *rest)), room)


def limit_notes(text: str, platforms: Iterable[Platform]) -> Iterator[Text]:
    if utf16_length(text) > MOST_CHARACTERS:
        yield Text(
            f"The post text is over the {MOST_CHARACTERS:,} characters that TikTok and Instagram take.",
            f"แคปชั่นยาวเกิน {MOST_CHARACTERS:,} ตัวอักษรที่ TikTok และ Instagram รับได้",
        )
    if len(HASH_WORD.findall(text)) > MOST_HASHTAGS and {Platform.INSTAGRAM, Platform.REELS} & set(platforms):
        yield Text(
            f"The post text has more than the {MOST_HASHTAGS} hashtags that Instagram takes.",
            f"แคปชั่นมีแฮชแท็กเกิน {MOST_HASHTAGS} อันที่ Instagram รับได้",
        )


def _hashtag(typed: str) -> str:
    kept = (c for c in typed if c.isalnum() or c == "_" or (unicodedata.category(c) == "Mn" and c < "\ufe00"))
    return "#" + "".join(kept)


def _shortened(text: str, room: int) -> str:
    if utf16_length(text) <= room:
        return text
    text = text.encode("utf-16-le")[: 2 * (room - 1)].decode("utf-16-le", errors="ignore")
    # Back to a space, so that no word or price is left half there.
    return text.rsplit(maxsplit=1)[0] + "…"
