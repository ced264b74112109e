"""Sorts a script's lines into what slides show. Prices and contacts come from the row, not from these lines."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from rs_factory.catalogue.money import figure_of
from rs_factory.text.headlines import without_full_stop
from rs_factory.text.months import day_and_month
from rs_factory.text.names import short_name
from rs_factory.videos.on_screen import says_more
from rs_factory.videos.render.scenes.header import until
from rs_factory.videos.render.scenes.wording import listed_phrases
from rs_factory.videos.script import wording
from rs_factory.videos.script.cues import cues_for
from rs_factory.videos.values import Script, VideoProduct

# The template's sentences that only lead up to a name, a price or a contact.
_LEAD_INS = (
    *(*wording.STARTING_PRICES, *wording.REDUCED_STARTING_PRICES, *wording.ASK_FOR_A_PRICE),
    *(*wording.PRICE_ENDS, *wording.SELLERS, *wording.ORDER_BY.values(), *wording.CALLS_TO_ACTION),
)


class Line(NamedTuple):
    text: str
    # The few words of it to stress.
    key: str = ""


@dataclass(frozen=True)
class Words:
    hook: Line
    # The selling points of the product, under None, and of a collection's items, under their indexes.
    points: dict[int | None, list[Line]]
    # What goes with the price: an offer's end, and any conditions.
    terms: list[str]
    # The ticket's button, and the script's last line if it says more than the ticket does.
    button: str
    call: list[str]

    @classmethod
    def of(cls, script: Script, product: VideoProduct) -> Self:
        (hook, cue), *rest = zip(script.lines, cues_for(script, product), strict=True)
        points: dict[int | None, list[Line]] = {item: [] for item in (None, *range(len(product.items)))}
        terms, calls, shown = list(filter(None, [until(product)])), list[str](), _shown_anyway(product)
        for line, each in rest:
            if not says_more(line, shown):
                continue
            if each.role in ("offer", "call"):
                (terms if each.role == "offer" else calls).append(without_full_stop(line))
            else:
                # A Thai line runs its points together. A Latin phrase in it may be a condition of the rest.
                phrases = listed_phrases(line)
                listed = [] if any(map(str.isascii, phrases)) else list(map(Line, phrases))
                points[each.item] += listed or [Line(without_full_stop(line), each.headline)]
        button = next((each.headline for _, each in rest if each.role == "call"), "")
        return cls(Line(without_full_stop(hook), cue.headline), points, terms, button, calls)


def _shown_anyway(product: VideoProduct) -> list[str]:
    """List the names, prices and contacts that the slides give without the script, and the words that join them."""
    language, brand = product.language, product.brand
    shown = [brand.name, brand.tagline, brand.call_to_action, *dict(brand.contacts).values()]
    lead_ins = (text[language].replace("{brand}", brand.name) for text in _LEAD_INS)
    shown += (part.strip(" .,") for text in lead_ins for part in re.split(r"\{\w+\}", text))
    shown += [day_and_month(product.last_day, language)] if product.last_day else []
    for each in (product, *product.items):
        price = each.price
        shown += each.name, short_name(each.name), price.shown(language), price.shown_old(language)
        shown += *price.labels(language), price.per(language)
        for amount in (*price.amounts(), *price.old_amounts()):
            shown += figure_of(amount), price.money(amount, language)
    return shown
