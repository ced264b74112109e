"""Reads what a shop's public facts give, and compares a sentence's amounts, terms and promises with that."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from rs_factory.catalogue.claim_words import DISCOUNT, PROMISES, either, is_denied, subject_words
from rs_factory.catalogue.free_things import free_things_in
from rs_factory.catalogue.materials import MATERIALS, material_words, materials_in
from rs_factory.catalogue.money import may_be_same_currency
from rs_factory.catalogue.price_owners import PriceOwners
from rs_factory.catalogue.products import Product
from rs_factory.catalogue.senses import INCLUDED, Amount, amounts_in, clause_of
from rs_factory.catalogue.terms import Term, dates_in, measures_in, percents_in, periods_in, terms_in
from rs_factory.text import clean, detect, numbers
from rs_factory.text.numerals import NUMBER, value_of
from rs_factory.text.sentences import sentences_of

_AT_THE_LEAST = either("from|as little as|at least", "เริ่ม|อย่างน้อย|เร็วสุด")
_LEAST_COUNT = re.compile(
    r"(?i)(?:orders? of|buy|order|สั่ง|ซื้อ)[a-z ก-๎]{,12}?(\d+)(?![\d,]| ?(?:baht|บาท|days?|วัน))"
)
_PLACES = (either("bangkok|bkk", "กรุงเทพ|กทม"), either("chiang mai", "เชียงใหม่"), either("phuket", "ภูเก็ต"))
_EVERYWHERE = either(r"nationwide|anywhere|(?:across|throughout|all over) \w+", "ทั่ว(?:ไทย|ประเทศ)")
# A bare "30 days" in the facts does not support a claim of 30 days on one of these topics.
_BINDING_TOPICS = {"guarantee", "returns", "experience"}


class ParsedFacts:
    """The amounts, terms and materials that the facts give, for one product or for all."""

    def __init__(self, text: str, goods: Sequence[Product], owners: PriceOwners) -> None:
        self.text, self.prices = clean(text), [each.price for each in goods]
        # The price cell outranks a sentence that gives its product another price.
        stale = {sentence for _, sentence in owners.other_prices(text, is_on_these=False)}
        self.sentences = [each for each in sentences_of(self.text) if each not in stale]
        self._described = sentences_of(clean("\n".join(each.description for each in goods)))
        self.savings = {Decimal(percent) for price in self.prices for percent in price.saving_percents()}
        names = (each.name for each in owners.goods)
        self.numbers = numbers("\n".join((self.text, *names, *(price.typed for price in self.prices))))
        self.numbers |= self.savings
        for price in self.prices:
            self.numbers |= (
                {option.amount for option in price.options} | price.old_amounts() | price.savings()
            )
            self.numbers |= numbers(" ".join(price.labels("en")))
            self.sentences += [*price.labels("en"), f"1 {price.unit}"]

    def has_amount(self, said: Amount, clause: str, *, names_a_product: bool) -> bool:
        """Tell whether the facts' own sentences give this amount for the same thing."""
        for amount, fact in self._amounts:
            if amount.amount != said.amount or not may_be_same_currency(amount.currency, said.currency):
                continue
            if said.what and amount.what and said.what != amount.what:
                continue
            if amount.sense == said.sense != "price":
                return True
            own = subject_words(clause_of(amount, fact)) or subject_words(fact)
            subject = subject_words(clause)
            if amount.sense != said.sense:
                is_same = own & subject and not (names_a_product or INCLUDED.search(clause))
            elif not any(price.amounts() for price in self.prices):
                is_same = own & subject or not own or fact in self._described
            else:
                # A translation shares no words, so it is enough that it too names something else.
                is_translated = own and subject and detect(fact) != detect(clause)
                is_same = not names_a_product and (own & subject or is_translated)
            if is_same:
                return True
        return False

    def checked_terms(self, sentence: str) -> Iterator[tuple[str, bool]]:
        """Yield each period, percentage, date and measure of a sentence, and whether the facts give it."""
        for period in periods_in(sentence):
            # "One day" and "in a minute" are figures of speech, unless they are the length of something.
            if period.topics or numbers(period.words) != {1}:
                yield period.words, any(_is_same_period(period, each, sentence) for each in self.terms)
        for percent in percents_in(sentence):
            is_a_saving = percent.high in self.savings and percent.topics in ((), ("off",))
            is_given = any(_is_same_percent(percent, each, sentence) for each in self.terms)
            yield percent.words, is_a_saving or is_given
        for day in dates_in(sentence):
            yield day.words, (day.high, day.unit) in self._measures
        for measure in measures_in(sentence):
            yield measure.words, bool({(measure.high, measure.unit), (measure.high, "")} & self._measures)

    def promises(self, sentence: str, whole: str) -> Iterator[str]:
        """Yield the promises that the facts do not make. "We give no refunds" allows only the denial."""
        for promise in PROMISES:
            for said in promise.said.finditer(sentence):
                given = {is_denied(each) for regex in promise if regex for each in regex.finditer(self.text)}
                if promise.said is DISCOUNT and self.savings:
                    given.add(False)
                if is_denied(said) not in given:
                    yield said[0]
        for kind, words in free_things_in(sentence):
            facts = (fact for *thing, fact in self._free if _is_same_gift(kind, words, *thing))
            if not any(self._states_conditions(fact, sentence, whole) for fact in facts):
                yield words

    def materials(self, sentence: str) -> list[str]:
        said = material_words(sentence, of_the_product=True)
        return [words for name, words in said if name not in self._materials]

    def _states_conditions(self, fact: str, sentence: str, whole: str) -> bool:
        """Tell whether a text repeats a free offer's conditions, such as a minimum order or a city."""
        lowest = min((low for price in self.prices if (low := price.lowest())), default=0)
        least = {each.amount for each in amounts_in(fact) if each.sense == "minimum" and each.amount > lowest}
        least |= {Decimal(count) for count in _LEAST_COUNT.findall(fact)} - {1}
        places = [] if _EVERYWHERE.search(fact) else [place for place in _PLACES if place.search(fact)]
        if not any(kind == "delivery" for kind, _ in free_things_in(sentence)):
            places = []
        return least <= numbers(whole) and (not places or any(place.search(whole) for place in places))

    @cached_property
    def _amounts(self) -> list[tuple[Amount, str]]:
        return [(amount, fact) for fact in self.sentences for amount in amounts_in(fact)]

    @cached_property
    def terms(self) -> list[Term]:
        return terms_in(self.sentences)

    @cached_property
    def _measures(self) -> set[tuple[Decimal, str]]:
        """Return each number with its unit. A number with none, as in 10 x 15 cm, may take any."""
        found = set()
        for fact in self.sentences:
            measures = [*measures_in(fact), *dates_in(fact)]
            found |= {(each.high, each.unit) for each in measures}
            taken = [each.words for each in (*measures, *periods_in(fact), *percents_in(fact))]
            bound = {value_of(re.findall(NUMBER, words)[-1]) for words in taken if re.search(r"\d", words)}
            bound |= {each.amount for each in amounts_in(fact)}
            found |= {(value, "") for value in numbers(fact) - bound}
        return found

    @cached_property
    def _free(self) -> list[tuple[str, str, str]]:
        return [(*thing, fact) for fact in self.sentences for thing in free_things_in(fact)]

    @cached_property
    def _materials(self) -> set[str]:
        names = {name for fact in self.sentences for name in materials_in(fact)}
        # In a name or a description, แก้ว may be the material or the tumbler.
        return names | {MATERIALS[name][1] for name in names} | ({"glass"} if "แก้ว" in self.text else set())


def _is_same_period(said: Term, given: Term, sentence: str) -> bool:
    """Tell whether two periods agree. Facts that say "4-6 days" do not promise 4 days."""
    is_its_start = said.high == given.low and _AT_THE_LEAST.search(sentence)
    if said.unit != given.unit or not (is_its_start or (said.high == given.high and said.low >= given.low)):
        return False
    if not said.topics or not given.topics:
        return not _BINDING_TOPICS.intersection(said.topics[:1])
    # What is delivered in three days is also ready in three days.
    return said.topics[0] in given.topics or (said.topics[0], given.topics[0]) == ("making", "delivery")


def _is_same_percent(said: Term, given: Term, sentence: str) -> bool:
    if given.unit != "%" or said.high != given.high or ("off" in said.topics) != ("off" in given.topics):
        return False
    return not given.topics or bool(set(given.topics) & set(said.topics or materials_in(sentence)))


def _is_same_gift(kind: str, words: str, given_kind: str, given_words: str) -> bool:
    if kind:
        return kind == given_kind
    subject = subject_words(words)
    is_translated = not given_kind and detect(words) != detect(given_words)
    return not subject or is_translated or bool(subject & subject_words(given_words))
