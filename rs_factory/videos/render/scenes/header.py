"""Sets the brand's mark, and an offer's price opposite it, above a scene's words."""

import functools
from dataclasses import replace

from rs_factory.design import motion, plates, titles
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Block
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.style import Style
from rs_factory.errors import Text
from rs_factory.text.months import MONTHS
from rs_factory.videos.values import VideoProduct

_HEIGHT, _LEAST_HEIGHT, _GAP = 80, 68, 16


def under_header(block: Block, logo: Picture | None, offer: VideoProduct | None, *, centred: bool) -> Block:
    def with_header(style: Style, region: Box) -> list[Element]:
        tag = _tag(style, offer, region.width * 0.62) if offer and offer.price.on_sale() else None
        mark = _mark(style, logo, region.width - (tag.box.width + _GAP if tag else 0))
        if not (mark or tag):
            return block(style, region)
        height = max(one.box.height for one in (mark, tag) if one)
        y, header = region.top + height / 2, []
        if mark:
            x = region.middle if centred and not tag else region.left + mark.box.width / 2
            header.append(mark.centred(x, y).moving(motion.still))
        if tag:
            header.append(tag.centred(region.right - tag.box.width / 2, y).moving(motion.pop(beat_seconds=1)))
        words = block(style, replace(region, top=region.top + max(height + _GAP, _LEAST_HEIGHT)))
        return [*header, *words] if words else []

    return with_header


@functools.lru_cache(maxsize=16)
def _mark(style: Style, logo: Picture | None, width: float) -> Element | None:
    """Set the logo, with the brand's name beside it if the logo is only an emblem."""
    emblem = plates.logo(style, logo, min(width, 380), _HEIGHT) if logo else None
    if emblem and emblem.box.width > _HEIGHT * 2:
        return emblem
    left = emblem.box.width + _GAP if emblem else 0
    if not (name := titles.plain(style, style.brand.name, width - left, 46, strong=True)):
        return emblem
    parts = emblem.centred(emblem.box.width / 2, 0).parts if emblem else ()
    return Element.of("logo", (*parts, *name.centred(left + name.box.width / 2, 0).parts))


def _tag(style: Style, product: VideoProduct, width: float) -> Element | None:
    price = product.price
    percent = f"-{price.saving_percent()}%" if price.saving_percent() and price.saves_alike() else ""
    text = percent or price.span().shown(product.language)
    return plates.label(
        style, text, width, 56, colour=style.palette.badge if style.theme.tone != "vivid" else None
    )


def until(product: VideoProduct) -> str:
    if not (ends := product.last_day):
        return ""
    month = MONTHS[ends.month - 1]
    return Text(f"Until {ends.day} {month.en[:3]}", f"ถึง {ends.day} {month.abbreviation}")[product.language]
