"""Puts a price of any kind into words: the lines that a script says, and those of a post."""

import re

from rs_factory.catalogue.prices import Price, PriceRow, labelled
from rs_factory.errors import Language, Text
from rs_factory.text import clean, thai
from rs_factory.videos.script import wording
from rs_factory.videos.script.lines import as_sentence
from rs_factory.videos.script.phrasing import Phrasing, said_amount

# More options than this are said as a range. The price scene and the post still give each.
MOST_SAID = 4
_OR = Text(" or ", " หรือ ")
_SIZE = Text("Size {}", "ไซซ์ {}")


def said_price(phrasing: Phrasing) -> str:
    """Say the product's own price, with a line for each size or quantity."""
    price, language = phrasing.product.price, phrasing.product.language
    if price.kind == "ask":
        return phrasing.pick(wording.ASK_FOR_A_PRICE)
    if price.kind == "text":
        return as_sentence(clean(price.shown(language)))
    if price.kind in ("sizes", "tiers") and (lines := _option_lines(phrasing)):
        return "\n".join(lines)
    if price.kind == "from":
        facts = _facts(price.model_copy(update={"kind": "exact", "typed": ""}), language)
        said = phrasing.pick(wording.REDUCED_STARTING_PRICES, wording.STARTING_PRICES, **facts)
    else:
        said = phrasing.pick(wording.REDUCED_PRICES, wording.PRICES, **_facts(price.span(), language))
    return said or as_sentence(clean(_with_label(price.span(), language)))


def said_item(name: str, price: Price, phrasing: Phrasing) -> str:
    """Say the name and the price of one product of a collection."""
    language, price = phrasing.product.language, price.span()
    shown = clean(price.shown(language))
    if price.kind in ("text", "ask"):
        return f"{as_sentence(name)}\n{as_sentence(shown)}"
    if price.kind == "from":
        return phrasing.pick(wording.STARTING_ITEMS, name=name, price=shown)
    line = phrasing.pick(wording.REDUCED_ITEMS, wording.ITEMS, name=name, **_facts(price, language))
    return line or as_sentence(f"{name} {shown}".strip())


def posted_price(price: Price, language: Language, *, name: str = "") -> list[str]:
    """Write a price for a post, after an item's name or else after the word "Price"."""
    shown, table = price.shown(language), price.rows(language, in_full=True)
    if price.kind == "text":
        return [name, shown]
    if not any(row.label for row in table):
        lead = f"{name} {shown}" if name else _with_label(price, language)
        return [f"{lead} {_was(price.shown_old(language), language)}"]
    rows = (f"{labelled(row.label, row.amount)} {_was(row.was, language)}" for row in table)
    return [name or wording.PRICES_LABEL[language], *rows]


def _facts(price: Price, language: Language) -> dict[str, str]:
    return {"price": said_amount(price, language), "old_price": price.shown_old(language)}


def _option_lines(phrasing: Phrasing) -> list[str]:
    """Return none where the options are too many to listen to, or have labels that the voice cannot say."""
    price, language = phrasing.product.price, phrasing.product.language
    rows = price.rows(language)
    is_long = len(rows) > (2 if phrasing.terse and phrasing.product.video_seconds else MOST_SAID)
    if is_long and price.kind == "tiers":
        rows = [rows[0], rows[-1]]
    elif is_long or (language == "en" and any(thai.RUN.search(row.label) for row in rows)):
        return []
    if not rows[0].label:
        return [_listed(phrasing)]
    lines = [_option_line(row, phrasing) for row in rows]
    return lines if all(lines) else []


def _listed(phrasing: Phrasing) -> str:
    """Say sizes that have no names, as "350, 450 or 550 baht"."""
    price, language = phrasing.product.price, phrasing.product.language
    now, old = (
        _OR[language].join(shown.replace(" / ", ", ").rsplit(", ", 1))
        for shown in (price.shown(language), price.shown_old(language))
    )
    return phrasing.pick(wording.REDUCED_PRICES, wording.PRICES, price=now, old_price=old)


def _option_line(row: PriceRow, phrasing: Phrasing) -> str:
    product, label = phrasing.product, row.label
    if product.price.kind == "sizes" and re.fullmatch(r"(?i)\d?x*[sl]|m|[\d.]+", label):
        label = _SIZE[product.language].format(label)
    elif product.price.kind == "tiers" and product.language == "en":
        label = f"For {label}"
    facts = {"label": label, "price": row.amount, "old_price": row.was}
    plain = wording.NUMBERED_OPTIONS if label[-1].isdigit() else wording.OPTIONS
    return as_sentence(phrasing.pick(wording.REDUCED_OPTIONS, plain, **facts))


def _with_label(price: Price, language: Language) -> str:
    shown = price.shown(language)
    if not shown or re.search("(?i)price|ราคา", shown):
        return shown
    # ราคาเริ่มต้น is one phrase.
    return re.sub("^ราคา (?=[ก-ฮเ-ไ])", "ราคา", wording.PRICE_LABEL[language].format(price=shown))


def _was(old_price: str, language: Language) -> str:
    return old_price and wording.OLD_PRICE_LABEL[language].format(old_price=old_price)
