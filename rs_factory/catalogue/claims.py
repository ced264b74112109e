"""Finds the figures and promises in a model's text that the shop's public facts do not support.

A figure must mean the same in both: a fee does not support a price. A brand's private knowledge is not used.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from rs_factory.catalogue.claim_words import SERVICES, either, subject_words
from rs_factory.catalogue.contacts import ADDRESS, unknown_contacts
from rs_factory.catalogue.money import may_be_same_currency
from rs_factory.catalogue.parsed_facts import ParsedFacts
from rs_factory.catalogue.price_owners import PriceOwners
from rs_factory.catalogue.prices import Price
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.senses import Amount, clause_of
from rs_factory.catalogue.terms import terms_in
from rs_factory.settings.sample_brand import is_sample_name
from rs_factory.text import clean, numbers, typed_numbers
from rs_factory.text.forbidden import repeated_notes
from rs_factory.text.months import long_date
from rs_factory.text.sentences import sentences_of
from rs_factory.values import Brand

_NOW_ONLY = either("only|just|now|yours for", "เหลือ|เพียง|แค่|ตอนนี้", " ?$")
_OURS = either(r"our|ours|we (?:make|use|cast|craft)", "ของเรา|ของร้าน|ร้านเรา")


class Unfounded(NamedTuple):
    """The words of a text that the facts do not bear out."""

    figures: list[str]
    promises: list[str]


@dataclass(frozen=True)
class PublicFacts:
    """All that may be said in one video or article. `lines` are the row's other words, such as its facts."""

    brand: Brand
    goods: Sequence[Product]
    lines: Sequence[str] = ()
    _given: dict[int | None, ParsedFacts] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def text(self) -> str:
        return self._text(self.goods)

    def unfounded(self, text: str, *, about: int | None = None, is_advice: bool = False) -> Unfounded:
        """Find the unsupported claims. `about` indexes the product meant wherever the text names no other.

        Advice may name any material, unless it speaks of a product or of the shop's own.
        """
        text = ADDRESS.sub(" ", clean(text))
        wrong: list[str] = []
        promises: list[str] = []
        derived: set[Decimal] = set()
        for sentence in sentences_of(text):
            named = {index for _, index in self._owners.named(sentence)} - {about}
            given = self._parsed_for(None if named else about)
            # A sentence copied from the facts is trusted, unless it has no subject and so could mean anything.
            if sentence in given.sentences and subject_words(sentence):
                continue
            for words, is_true in (*self._amounts(sentence, about, given), *given.checked_terms(sentence)):
                wrong += [] if is_true else [words]
                derived |= numbers(words) if is_true else set()
            promises += given.promises(sentence, text)
            if not is_advice or about is not None or named or _OURS.search(sentence):
                only = self._parsed_for(*named) if len(named) == 1 and about is None else given
                promises += only.materials(sentence)
        if is_sample_name(text) and not is_sample_name(self.text):
            promises.append("the sample's name")
        known = self._parsed_for(None if self._owners.named(text) else about).numbers | derived
        unknown = {value: typed for value, typed in typed_numbers(text).items() if value not in known}
        figures = [*unknown.values(), *(words for words in wrong if not numbers(words) & unknown.keys())]
        return Unfounded(list(dict.fromkeys(figures)), list(dict.fromkeys(promises)))

    def unknown_numbers(self, text: str) -> list[str]:
        """Return the numbers of a text, as typed, that no fact has in any sense."""
        known = self._parsed_for(None).numbers
        return [typed for value, typed in typed_numbers(clean(text)).items() if value not in known]

    def contradicted(self, text: str) -> list[str]:
        """Return the sizes, periods and percentages in a person's text that differ from those in the facts.

        People know more than their cells do, so a figure that the facts are silent on is not among them.
        """
        given = self._parsed_for(None)
        units = {(each.unit, *each.topics[:1]) for each in given.terms}
        said = terms_in(sentences_of(clean(text)))
        found = (each.words for each in said if (each.unit, *each.topics[:1]) in units)
        return [words for words in dict.fromkeys(found) if not numbers(words) <= given.numbers]

    def unknown_contacts(self, text: str) -> list[str]:
        return unknown_contacts(text, self.text)

    def private_notes(self, text: str) -> list[str]:
        return repeated_notes(text, self.brand.knowledge, self.text)

    def _amounts(self, sentence: str, about: int | None, given: ParsedFacts) -> Iterator[tuple[str, bool]]:
        attributed = list(self._owners.attributed(sentence))
        for amount, lead, named in attributed:
            meant = {*named, *([] if about is None else [about])}
            goods = [each for index, each in enumerate(self.goods) if index in meant or not meant]
            beside = [other for other, _, _ in attributed if other is not amount]
            clause = self._owners.without_names(clause_of(amount, sentence))
            is_in_a_cell = any(_price_cell_gives(each.price, amount, lead, beside) for each in goods)
            is_true = is_in_a_cell or given.has_amount(amount, clause, names_a_product=bool(named))
            yield sentence[amount.start : amount.end], is_true

    @cached_property
    def _owners(self) -> PriceOwners:
        return PriceOwners(self.goods)

    def _parsed_for(self, about: int | None) -> ParsedFacts:
        if about not in self._given:
            goods = self.goods if about is None else [self.goods[about]]
            self._given[about] = ParsedFacts(self._text(goods), goods, self._owners)
        return self._given[about]

    def _text(self, goods: Iterable[Product]) -> str:
        brand = self.brand
        of_goods = (
            f"{each.name}\n{each.description}\n{each.price.typed if each.price.kind == 'text' else ''}"
            for each in goods
        )
        of_brand = (brand.name, brand.tagline, brand.call_to_action, *brand.facts, brand.public)
        ends = (
            long_date(day, language) for each in goods if (day := each.last_day) for language in ("en", "th")
        )
        links = (
            *dict(brand.contacts).values(),
            *brand.contacts.links().values(),
            *(each.url for each in goods),
        )
        return "\n".join((*of_goods, *ends, *self.lines, *of_brand, *brand.hashtags, *links))


def _price_cell_gives(price: Price, said: Amount, lead: str, beside: list[Amount]) -> bool:
    """Tell whether a product's price cell gives an amount in this sense. `lead` is the words before it."""
    if not may_be_same_currency(said.currency, price.currency):
        return False
    is_asked, is_old = said.amount in price.amounts(), said.amount in price.old_amounts()
    match said.sense:
        case "was":
            # In Thai, "from" and "down from" are one word.
            return is_old or (is_asked and not beside and not price.on_sale())
        case "saving":
            return said.amount in price.savings()
        case "ceiling":
            return any(amount <= said.amount for amount in price.amounts())
        case "minimum":
            return is_asked
        case "fee":
            # "Engraved and boxed for 450 baht" gives the price, and "delivery is 450 baht" does not.
            is_its_fee = said.what == "delivery" and SERVICES["delivery"].search(lead[-16:])
            return is_asked and not (is_its_fee and not re.search(r"(?i) for $", lead))
    if is_old and not is_asked:
        prices = (other for other in beside if other.sense == "price")
        return any(price.asks(other.amount, other.currency) for other in prices) and not _NOW_ONLY.search(
            lead
        )
    return is_asked and price.asks(said.amount, "", lead)
