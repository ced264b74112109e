"""Decides a carousel's slides: cover, selling points, photos, a customer's words, price, and how to order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from rs_factory.catalogue.links import qr_link
from rs_factory.catalogue.products import Product
from rs_factory.design import lineups, plates
from rs_factory.design.cards import split
from rs_factory.design.compositions import photo_alone, staged
from rs_factory.design.geometry import Side
from rs_factory.design.layout import Canvas, stacked
from rs_factory.design.parts import Element
from rs_factory.design.photos import Picture
from rs_factory.design.price_table import entries_of
from rs_factory.design.quotes import quote_card
from rs_factory.design.ticket import Call, ticket
from rs_factory.design.titles import breaks_well
from rs_factory.errors import Text
from rs_factory.posting.channels import channel_of
from rs_factory.text.headlines import width
from rs_factory.text.names import short_name
from rs_factory.values import Platform
from rs_factory.videos.pictures import blocks, layouts
from rs_factory.videos.pictures.deck import Deck, Draft
from rs_factory.videos.pictures.layouts import Layouts, View, beside
from rs_factory.videos.pictures.words import Line
from rs_factory.videos.render.scenes.header import under_header
from rs_factory.videos.render.scenes.price import bare_price

MOST_SLIDES = 10
_MOST_IN_A_LIST = 6
_BESIDE_EMS = 7.5
_LONGEST_SIGN_OFF = 36

_SWIPE = Text("Swipe", "เลื่อนดู")
_DETAILS = Text("The details", "จุดเด่น")
_ORDER = Text("How to order", "ช่องทางสั่งซื้อ")


def carousel(deck: Deck) -> list[Draft]:
    """Return the slides. Photos may be left out for lack of room, but never a point: it could be a condition."""
    ending = [*_quote(deck), *_price(deck), _order(deck)]
    room = MOST_SLIDES - 1 - len(ending)
    middle = list(_items(deck, room) if deck.product.items else _points(deck, room))
    middle = middle or [_spotlight(deck, Line(deck.name), deck.lead, 0)]
    series = (draft._replace(in_series=True) for draft in middle[:room])
    return [_cover(deck), *series, *ending]


def _cover(deck: Deck) -> Draft:
    canvas, lead, style = deck.on(deck.ground, deck.lead), deck.lead, deck.canvas.style.level()
    offer = None if "%" in deck.words.hook.text else deck.product
    block = under_header(deck.opening(190), canvas.logo, offer, centred=False)
    # Smaller words are better than a small photo.
    heights = (350, 430) if lead.box.height > lead.box.width and not lead.cutout else (430,)
    ways = chain(
        [lineups.mosaic(canvas, deck.item_photos, block)] if not deck.photos else (),
        layouts.over_its_photo(canvas, lead, block, 440),
        *(layouts.with_ribbon(beside(canvas, lead, block, one, "cutout", deck.sides), 0) for one in heights),
        beside(canvas, lead, block, 640, "cutout"),
    )
    safe, platforms = canvas.safe.box, deck.product.platforms
    cue = plates.label(style, _SWIPE[style.language], 400, 34, colour=style.palette.paper, kind="button")
    assert cue is not None
    corners = [
        cue.moved(x, safe.bottom - cue.box.bottom)
        for x in (safe.right - cue.box.right, safe.left - cue.box.left)
    ]
    # The cue takes a corner that the product leaves free. It is left out if any channel has no swiping.
    is_still = any(each == Platform.WEBSITE or channel_of(each).limits.pictures == 1 for each in platforms)
    cued = (
        replace(way, elements=[*way.elements, *added])
        for way in ways
        if way
        for added in ([[]] if is_still else [corners[:1], corners[1:], []])
        if not any(_is_astride(one, other) for one in added for other in way.elements)
    )
    return Draft(deck.words.hook.text, cued)


def _is_astride(cue: Element, other: Element) -> bool:
    """Return whether the cue is on or beside the edge of a photo."""
    return other.kind == "product" and other.box.grown(24).overlaps(cue.box) and not other.box.holds(cue.box)


def _points(deck: Deck, room: int) -> Iterator[Draft]:
    """List what is said of the product beside all of it, and give each further photo a slide.

    Nothing tells which photo shows which feature, so such a slide has no words.
    """
    others = [photo for photo in deck.photos if photo is not deck.lead]
    sign_off = _sign_off(deck)
    points = [point for point in deck.words.points[None] if point not in sign_off]
    if len(points) == 1:
        yield _spotlight(deck, points[0], deck.lead, 1)
    for number, part in enumerate(_in_lists(points, room) if len(points) > 1 else (), 1):
        spare = next((one for one in others if one.shows_all), deck.lead)
        others = [one for one in others if one is not spare]
        yield _list(deck, part, spare, number)
    while others:
        photo, *others = others
        says, named, *_ = _spotlight(deck, Line(deck.name), photo, len(others))
        alone = photo_alone(deck.canvas, photo)
        # A wide photo would leave half of its slide empty, so it shares it with the next or with the first.
        pair = None if alone else layouts.paired(deck.canvas, photo, (*others, deck.lead)[0])
        others = others[1:] if pair else others
        yield Draft(says, chain([alone or pair or layouts.on_a_mount(deck.canvas, photo)], named))


def _sign_off(deck: Deck) -> list[Line]:
    """Return a short line about the shop, to go on the last slide, if the product has points of its own."""
    points = deck.words.points[None]
    brands = [one for one in points if deck.product.is_the_brands(one.text)]
    has_room = len(brands) < len(points) and not (deck.words.call or deck.product.items)
    return [one for one in brands if width(one.text) <= _LONGEST_SIGN_OFF and has_room][:1]


def _in_lists(points: list[Line], most: int) -> list[list[Line]]:
    """Share the points evenly among as few lists as hold them, and no more than `most`."""
    count, lists = len(points), min(math.ceil(len(points) / _MOST_IN_A_LIST), most)
    return [points[number * count // lists : (number + 1) * count // lists] for number in range(lists)]


def _list(deck: Deck, points: Sequence[Line], picture: Picture, number: int) -> Draft:
    canvas = deck.on("paper" if number % 2 else deck.ground, picture)
    # Outlines clog small letters.
    theme = canvas.style.theme.replace(lettering="foil", particles="none")
    canvas = replace(canvas, style=replace(canvas.style, theme=theme))
    block = blocks.listed(_DETAILS[deck.product.language], points)
    sides: list[Side] = ["top" if picture.cutout or not number % 2 else "bottom", "left"]
    others = [one for one in deck.photos if one is not picture and not one.transparent]
    ways = chain(*(beside(canvas, picture, block, height, "cutout", sides, others) for height in (560, 900)))
    return Draft(". ".join(point.text for point in points), layouts.with_ribbon(ways, number))


def _spotlight(deck: Deck, point: Line, picture: Picture, number: int) -> Draft:
    """Show one line with a photo. The cover's photo is cut out when it comes back, if it can be."""
    canvas = deck.on("paper", picture) if number % 2 else deck.canvas.on("accent")
    view: View = "cutout" if picture is deck.lead and picture.cutout else "photo"
    block = blocks.title(point, size=170)
    ways = beside(canvas, picture, block, 240, view, ["top" if view == "cutout" else "bottom"])
    return Draft(point.text, chain(ways, beside(canvas, picture, block, 420, "cutout")))


def _items(deck: Deck, room: int) -> Iterator[Draft]:
    items, language = list(zip(deck.product.items, deck.item_photos, strict=True)), deck.product.language
    # What the brand says of every product is not worth a slide by itself.
    points = deck.words.points[None]
    lists = [] if all(deck.product.is_the_brands(one.text) for one in points) else _in_lists(points, 2)
    together = math.ceil(len(items) / (room - len(lists)))
    for start in range(0, len(items), together):
        (item, picture), *more = part = items[start : start + together]
        canvas = deck.on(("paper", deck.ground)[start // together % 2], picture)
        says = ". ".join(f"{each.name} {each.price.shown(language)}".strip() for each, _ in part)
        if more:
            yield Draft(says, layouts.grid(canvas, blocks.title(Line(deck.name), size=90), part, 130))
        else:
            details = [point.text for point in deck.words.points[start]]
            yield Draft(says, _with_price(canvas, picture, item, details, "cutout"), item)
    yield from (_list(deck, part, deck.lead, 1) for part in lists)


def _quote(deck: Deck) -> Iterator[Draft]:
    if quote := deck.product.quote:
        canvas, block = deck.canvas.on("paper"), partial(quote_card, testimonial=quote, words=quote.words)
        ways = (
            beside(canvas, (deck.lead, *deck.photos)[-1], block, high, "cutout", ["top"])
            for high in (480, 900)
        )
        yield Draft(f"“{quote.words}” {quote.name}", chain(*ways))


def _price(deck: Deck) -> Iterator[Draft]:
    product, terms = deck.product, deck.words.terms
    if product.price.kind not in ("none", "ask") or terms:
        says = ". ".join(filter(None, (product.price.shown(product.language), *terms)))
        yield Draft(says, _with_price(deck.on(deck.ground, deck.lead), deck.lead, product, terms, "staged"))


def _with_price(
    canvas: Canvas, picture: Picture, product: Product, below: Sequence[str], view: View
) -> Layouts:
    name = short_name(product.name)
    title = blocks.title(Line(name), size=110, below=below)
    block = blocks.priced(title, product)
    # Beside a rosette, a long Thai name would break where it should not.
    if product.price.kind == "exact" and not breaks_well(canvas.style, name, _BESIDE_EMS):
        yield from beside(
            canvas, picture, stacked((title, 0.42), (bare_price(product.price, 210), 1)), 440, view, ["top"]
        )
    entries = entries_of(product, canvas.style.language)
    if picture.cutout and 2 <= len(entries) <= 4 and entries[0].scale:
        yield lineups.to_scale(canvas, picture.cutout, block, [each.scale for each in entries], None)
    sides: list[Side] = ["top", "left"] if not entries or _is_slender(picture) else ["top"]
    for height in (min(200 + 112 * len(entries), 700) if entries else 370, 900):
        yield from beside(canvas, picture, block, height, view, sides)


def _is_slender(picture: Picture) -> bool:
    return not picture.cutout and picture.box.height > picture.box.width * 1.3


def _order(deck: Deck) -> Draft:
    product, contacts = deck.product, dict(deck.product.brand.contacts).values()
    below = [*deck.words.call, *(line.text for line in _sign_off(deck))]
    says = (_ORDER[product.language], *below, *contacts, product.post_code)
    return Draft(" ".join(filter(None, says)), _order_layouts(deck, below))


def _order_layouts(deck: Deck, below: Sequence[str]) -> Layouts:
    """Yield the ticket under its heading, over a last sight of what is sold."""
    canvas, product, words = deck.canvas.on("accent"), deck.product, deck.words
    safe, code = canvas.safe.box.grown(-18, 0), product.post_code
    call = Call(words.button, code, qr_link(product.brand.contacts, product.url, code))
    heading = blocks.title(Line(_ORDER[product.language]), below=below)
    block = stacked((heading, 0.18 + 0.16 * len(below)), (partial(ticket, call=call), 1))
    if top := block(canvas.style, replace(safe, bottom=safe.bottom - 250)):
        rest, photos = replace(safe, top=top[-1].box.bottom + 28), deck.item_photos[:4]
        shown = [] if photos else layouts.card(canvas.style, product, deck.lead, rest)
        for turn, photo in enumerate(photos):
            shown += lineups.panel(canvas, photo, split(rest, [1] * len(photos), 16, across=True)[turn], turn)
        yield staged(canvas, [*top, *shown], safe, "plain")
