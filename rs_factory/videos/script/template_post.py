"""Writes a free post text, made only of the row's and the brand's own facts."""

from rs_factory.text import banned_claims, without_markup
from rs_factory.videos.script import post, wording
from rs_factory.videos.script.lines import sentences
from rs_factory.videos.script.phrasing import Phrasing
from rs_factory.videos.script.price_lines import posted_price
from rs_factory.videos.values import VideoProduct

_DESCRIPTION_CHARACTERS = 1200


def post_text(product: VideoProduct, hook: str) -> str:
    """Write the post text, with its emoji. A line with a banned claim is left out, so no typed script fails for it."""
    brand, language = product.brand, product.language
    description, room = [], _DESCRIPTION_CHARACTERS // (2 if product.items else 1)
    for line in without_markup(product.description).splitlines():
        kept = [line] if len(line) <= room else sentences(line, product)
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
        product.name,
        *description,
        *(line for item in product.items for line in posted_price(item.price, language, name=item.name)),
        *posted_price(product.price, language),
        Phrasing(product, 0).offer_end(),
        brand.call_to_action,
        product.url,
        *contacts,
    ]
    return post.fit(
        "\n".join(line for line in lines if not banned_claims(line, brand)),
        [tag for tag in brand.hashtags or [brand.name] if not banned_claims(tag, brand)],
        product.platforms,
    )
