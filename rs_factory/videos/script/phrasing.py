"""Fills the template's wording with one product's facts."""

import re
from collections.abc import Sequence

from rs_factory.catalogue.prices import Price
from rs_factory.errors import Language, Text
from rs_factory.text import banned_claims, clean, detect
from rs_factory.text.headlines import is_an_offer
from rs_factory.text.months import day_and_month
from rs_factory.text.names import said_name
from rs_factory.videos.script import wording
from rs_factory.videos.values import VideoProduct

# A smaller cut is better told as an amount.
_LEAST_PERCENT = 5
_BLANK = re.compile(r"{(\w+)}")


class Phrasing:
    """One product's facts in the template's words. `turn` picks among the wordings; `terse` takes the shortest."""

    def __init__(self, product: VideoProduct, turn: int, *, terse: bool = False) -> None:
        self.product, self.turn, self.terse = product, turn, terse
        self.name = name = _name_to_say(product)
        price, language = product.price, product.language
        self.amount = amount = said_amount(price, language)
        self.saving = price.shown_saving(language)
        percent = str(price.saving_percent()) if price.saving_percent() >= _LEAST_PERCENT else ""
        self._facts = {
            "name": name,
            "the_name": _with_article(name),
            "brand": clean(product.brand.name),
            "price": amount,
            "old_price": price.shown_old(language),
            "saving": self.saving,
            "percent": percent if price.saves_alike() else "",
            "most_percent": "" if price.saves_alike() or price.kind == "from" else percent,
            "date": day_and_month(product.last_day, language) if product.last_day else "",
        }

    def fill(self, text: Text, **facts: str) -> str:
        """Fill a wording's blanks. Return blank if the row lacks one of its facts, or the brand bans its words."""
        pattern, facts = text[self.product.language], self._facts | facts
        if not all(facts[blank] for blank in _BLANK.findall(pattern)):
            return ""
        if banned_claims(_BLANK.sub("/", pattern), self.product.brand):
            return ""
        filled = _BLANK.sub(lambda blank: _spaced_for(facts[blank[1]], blank), pattern)
        return re.sub(r"(?<=[.!?])[.?]$", "", filled) if detect(filled) == "en" else filled

    def pick(self, *groups: Sequence[Text], **facts: str) -> str:
        """Fill one wording of the first group that has a usable one, or return blank if none has."""
        filled = ([line for choice in group if (line := self.fill(choice, **facts))] for group in groups)
        usable = next(filter(None, filled), list[str]())
        if self.terse:
            return min(usable, key=len, default="")
        return usable[self.turn % len(usable)] if usable else ""

    def offer_end(self) -> str:
        """Say when the offer ends or, with no offer to show, until when the prices hold."""
        if shows_an_offer(self.product):
            return self.pick(wording.OFFER_ENDS)
        holds = wording.PRICE_ENDS if self.product.price.kind in ("exact", "text") else wording.PRICES_END
        return self.pick(holds) if has_terms_that_end(self.product) else ""


def shows_an_offer(product: VideoProduct) -> bool:
    """Return whether an end date has an offer to belong to."""
    price = product.price
    if product.items:
        return False
    if price.options:
        return price.on_sale()
    return any(map(is_an_offer, (price.typed, *product.description.splitlines())))


def has_terms_that_end(product: VideoProduct) -> bool:
    """Return whether there is an offer or a price for an end date to be said of."""
    return bool(product.items) or product.price.kind not in ("none", "ask") or shows_an_offer(product)


def said_amount(price: Price, language: Language) -> str:
    """Return an amount or a range to set in a sentence, and blank for a price that fits in none of ours."""
    shown = clean(price.shown(language))
    fits = price.kind == "range" or (
        price.kind == "exact" and (not price.typed or re.match(r"[฿$€£]?\d", shown))
    )
    return re.sub(r"(?<=\d)\.00(?!\d)", "", shown) if fits else ""


def _name_to_say(product: VideoProduct) -> str:
    name = said_name(product.name)
    # An English voice cannot say Thai.
    return "" if product.language == "en" and any(map(_is_thai, name)) else name


def _with_article(name: str) -> str:
    """Put "the" before a name. Return blank for a name that is a phrase, and fits in no sentence."""
    if not name or re.match(
        r"(?i)(?:meet|introducing|i|i['’]m|you|we|let['’]s|how to|why|what|don['’]t) ", name
    ):
        return ""
    return name if re.match(r"(?i)(?:the|an?|our|my|your) ", name) else f"the {name}"


def _spaced_for(fact: str, blank: re.Match[str]) -> str:
    """Space a fact for its blank. Thai takes a space only beside digits and Latin letters, and after a phrase."""
    before, after = blank.string[: blank.start()][-1:], blank.string[blank.end() :][:1]
    left = " " if _is_thai(before) and not _is_thai(fact[0]) else ""
    right = " " if _is_thai(after) and re.search("[^ก-๎]|ๆ$", fact) else ""
    return f"{left}{fact}{right}"


def _is_thai(character: str) -> bool:
    return "ก" <= character <= "๎"
