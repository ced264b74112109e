"""Gives each line of any script its role and its headline, from the words alone."""

import re
from collections.abc import Iterable

from rs_factory.catalogue.money import money_in
from rs_factory.text import banned_claims, clean, numbers
from rs_factory.text.headlines import headline, is_warning, width, without_full_stop
from rs_factory.text.names import short_name
from rs_factory.upgrades import first_template
from rs_factory.upgrades.price_keys import spelling
from rs_factory.videos.script import wording
from rs_factory.videos.script.lines import script_lines
from rs_factory.videos.values import Cue, Script, VideoProduct

LONGEST_TITLE = 60
LONGEST_BUTTON = 22
# Beyond this a title needs a third row, so a shorter phrase of it is better.
GOOD_TITLE = 38

_GREETING = re.compile(
    r"(?:Meet|Say hello to|Take a look at|Introducing) (?:the |our )?|ขอแนะนำ ?|วันนี้พามาชม ?"
)
_MONEY = re.compile(r"(?i)[฿$€£]|\d\.-|บาท|ราคา|\b(?:baht|thb|usd|dollars?|euros?|price[ds]?|costs?)\b")

# Some text, and what it is for.
CuedText = tuple[str, Cue]


def cues_for(script: Script, product: VideoProduct) -> tuple[Cue, ...]:
    """Return a cue for each line. The first is the hook and, given two lines or more, the last is the call."""
    if len(script.cues) == len(script.lines):
        return script.cues
    first, *rest = script.lines
    cues = [hook_cue(first, product)]
    for line in rest[:-1]:
        cues.append(scene_cue(line, product, cues[-1].item))
    return (*cues, *(call_cue(line, product) for line in rest[-1:]))


def cued_lines(parts: Iterable[CuedText], product: VideoProduct) -> tuple[tuple[str, ...], tuple[Cue, ...]]:
    """Split texts into lines with cues. A long text gives its cue to its first line or, for the call, its last."""
    lines: list[str] = []
    cues: list[Cue] = []
    for text, cue in parts:
        if found := script_lines(text, product):
            role = cue.role if cue.role in ("offer", "quote") else "feature"
            others = [Cue(role=role, item=cue.item)] * (len(found) - 1)
            lines += found
            cues += [*others, cue] if cue.role == "call" else [cue, *others]
    return tuple(lines), tuple(cues)


def with_offer_early(script: Script, product: VideoProduct) -> Script:
    """Move the offer's lines straight after the hook, unless the hook tells of the offer."""
    # From the take key's spelling: a stored script must keep its order, or its voice is bought again.
    offer = spelling(product, product.language)
    terms = f"{offer.price} {offer.saving} {offer.percent}" if offer.old_price else ""
    terms = terms or (str(offer.ends.day) if offer.ends and not product.items else "")
    if not terms or numbers(terms) & numbers(script.lines[0]):
        return script
    hook, *rest = zip(script.lines, cues_for(script, product), strict=True)
    lines, cues = zip(hook, *sorted(rest, key=lambda part: part[1].role != "offer"), strict=True)
    return script.replace(lines=lines, cues=cues)


def hook_cue(line: str, product: VideoProduct) -> Cue:
    """Make the hook's cue. A hook is written to be read whole, so its title is shortened only when it must be."""
    whole = without_full_stop(line)
    if (greeting := _GREETING.match(whole)) and whole[greeting.end() :] in product.name:
        whole = short_name(product.name)
    titles = (
        whole if width(whole) <= GOOD_TITLE else headline(whole, GOOD_TITLE),
        whole if width(whole) <= LONGEST_TITLE else headline(whole, LONGEST_TITLE),
    )
    return Cue(role="hook", headline=next(filter(None, titles), short_name(product.name)))


def scene_cue(line: str, product: VideoProduct, item: int | None = None) -> Cue:
    """Make the cue of a middle line: a quote, an item, the offer or a feature. `item` is that of the line before."""
    if product.testimonial and product.testimonial.is_quoted_by(line, product.language):
        return Cue(role="quote")
    names = [short_name(each.name).casefold() for each in product.items]
    if named := [index for index, name in enumerate(names) if name in line.casefold()]:
        return item_cue(max(named, key=lambda index: len(names[index])), product)
    if says_the_price(line, product):
        return offer_cue(product)
    return feature_cue(line, product, item)


def feature_cue(line: str, product: VideoProduct, item: int | None = None) -> Cue:
    about_it = re.sub(rf"(?i)^(?:the|our) {re.escape(product.name)} (?=[a-z]+s )", "It ", line)
    return Cue(role="feature", headline=headline(about_it) if _is_a_feature(line, product) else "", item=item)


def item_cue(index: int, product: VideoProduct) -> Cue:
    return Cue(role="item", headline=short_name(product.items[index].name), item=index)


def offer_cue(product: VideoProduct) -> Cue:
    return Cue(role="offer", headline=short_name(product.name))


def call_cue(line: str, product: VideoProduct) -> Cue:
    """Make the call's cue, whose button names the first way to order that the line names."""
    ways = [
        (found.start(), label) for way, label in wording.BUTTONS.items() if (found := re.search(way, line))
    ]
    labels = [label for _, label in sorted(ways, key=lambda way: way[0])] + list(wording.PLAIN_BUTTONS)
    allowed = (
        label[product.language]
        for label in labels
        if not banned_claims(label[product.language], product.brand)
    )
    return Cue(role="call", headline=next(allowed, ""))


def says_the_price(line: str, product: VideoProduct) -> bool:
    price = product.price
    if price.kind in ("sizes", "tiers"):
        return any(mention.amount in price.amounts() for mention in money_in(line))
    shown = price.shown(product.language)
    if price.kind == "text" and clean(shown).casefold() in line.casefold():
        return True
    amounts = numbers(shown)
    return bool(amounts) and amounts <= numbers(line) and bool(_MONEY.search(line) or money_in(line))


def _is_a_feature(line: str, product: VideoProduct) -> bool:
    """Return whether a line is more than a question, a warning, a contact, or the product's or seller's name."""
    rest = line.casefold()
    if any(contact and contact.casefold() in rest for _, contact in product.brand.contacts):
        return False
    names = [
        name.casefold() for name in (product.name, product.brand.name) if name and name.casefold() in rest
    ]
    only_names = bool(names) and width(rest.replace(names[0], "")) <= len("brought to you by .")
    asks = re.search(r"\?$|(?:ไหม|มั้ย|หรือยัง|หรือเปล่า)$", line) and not line.endswith("ผ้าไหม")
    return not (only_names or asks or is_warning(line) or first_template.is_filler(line))
