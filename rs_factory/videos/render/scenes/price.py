"""Lays out the price scene, which every format shares: a rosette, giant digits, a table, or a price in words."""

from dataclasses import replace
from functools import partial

from rs_factory.catalogue.money import figure_of
from rs_factory.catalogue.prices import Price
from rs_factory.catalogue.products import Product
from rs_factory.design import motion, outlines, plates, showpieces
from rs_factory.design.cards import CENTRE, LEFT, Card, Line, amount, split, struck
from rs_factory.design.compositions import on_stage, over_photo
from rs_factory.design.geometry import Box
from rs_factory.design.headlines import headline
from rs_factory.design.layout import Block, Layout, stacked
from rs_factory.design.parts import Element, Figure, TextRun
from rs_factory.design.price_table import entries_of, price_boxes, price_rows
from rs_factory.design.regions import CARD_HEIGHTS
from rs_factory.design.rosette import rosette
from rs_factory.design.style import Style
from rs_factory.design.titles import breaks_well
from rs_factory.errors import Text
from rs_factory.text.months import day_and_month
from rs_factory.text.names import short_name
from rs_factory.values import Shape
from rs_factory.videos.on_screen import says_more
from rs_factory.videos.render.scenes.header import until
from rs_factory.videos.render.scenes.scene import Scene
from rs_factory.videos.render.scenes.timing import text_of

TABLE_GAP = 36
_SMALL_NAME, _BESIDE_EMS = 62, 6
_OR = Text(" or ", "หรือ")
_STARTING = "prices start at", "starts at", "from", "เริ่มต้น"


def table(scene: Scene) -> Layout | None:
    """Give each size or quantity a box or a row."""
    entries = entries_of(scene.product, scene.product.language) if scene.timed.cue.item is None else []
    timed = scene.timed
    # Through a long scene, the light steps from the first entry to the last.
    lit = (
        round(timed.part * (len(entries) - 1) / (timed.parts - 1))
        if timed.parts >= len(entries) > 1
        else None
    )

    def block(style: Style, region: Box) -> list[Element]:
        boxes = price_boxes(style, entries, region, lit) if scene.turn % 2 else []
        return boxes or price_rows(style, entries, region, lit)

    with_heading = stacked((heading(scene), 0.26), *deadline(scene), (block, 1), gap=TABLE_GAP)
    return scene.show_cards(with_heading) if entries else None


def framed_by_turns(scene: Scene, block: Block, turn: int) -> Layout | None:
    """Show the whole product with a table. At every other turn a photo is framed, so that the picture changes."""
    side, height = scene.card_sides[0], CARD_HEIGHTS[scene.canvas.safe.shape]
    framed = (
        on_stage(scene.canvas, scene.picture, block, side=side, pattern="rays", height=height)
        if turn % 2
        else None
    )
    return framed or scene.show_cards(block)


def sticker(scene: Scene) -> Layout | None:
    """Put the price on a rosette, beside the name or, in a column, under it."""
    price = offered(scene).price
    in_a_column = stacked((heading(scene), 0.34), *deadline(scene), (partial(rosette, price=price), 1))

    def block(style: Style, region: Box) -> list[Element]:
        if region.width < region.height * 1.2:
            return in_a_column(style, region)
        left, right = split(region, (1, 1.22), 16, across=True)
        words = stacked((heading(scene, centred=False), 0.74), *deadline(scene, centred=False))(style, left)
        if not (words and (badge := rosette(style, right, price))):
            return []
        # A long name is larger above the rosette than beside it.
        is_small = max(run.size for row in words for run in row.runs) < _SMALL_NAME
        if (
            is_small
            and region.height >= CARD_HEIGHTS[Shape.PORTRAIT]
            and (column := in_a_column(style, region))
        ):
            return column
        down = max(badge[0].box.centre[1] - Box.around(one.box for one in words).centre[1], 0)
        return [*(one.moved(0, down) for one in words), *badge]

    return scene.show_cards(block) if price.options else None


def giant_digits(scene: Scene) -> Layout | None:
    """Set the price very large, at every other turn."""
    # Beside a rosette, a long Thai name would break where it should not.
    if scene.turn % 2 and breaks_well(scene.style, short_name(offered(scene).name), _BESIDE_EMS):
        return None
    return under_giant_price(scene, (heading(scene, size=120), 0.36), *deadline(scene))


def under_giant_price(scene: Scene, *above: tuple[Block, float]) -> Layout | None:
    """Show the product with a simple price set very large: behind its cut-out, or else over its photo."""
    price, scene = offered(scene).price, scene.level
    if price.kind != "exact" or price.unit or scene.together or (price.on_sale() and scene.cutout):
        return None
    block = stacked(*above, (bare_price(price, 390, CENTRE), 1), gap=34)
    if scene.cutout:
        giant = showpieces.giant_word(scene.canvas, scene.cutout, block, pattern="rays")
        return giant or scene.show_cards(block)
    side, height = scene.card_sides[0], CARD_HEIGHTS[scene.canvas.safe.shape]
    return over_photo(scene.canvas, scene.picture, block, side=side, height=height, others=scene.others)


def plain(scene: Scene) -> Layout | None:
    """Set the price under the name, for one such as "2 for $15" or one too long for a rosette."""
    price = offered(scene).price
    below = [(bare_price(price, 240, CENTRE), 1)] if price.kind != "none" else []
    return scene.show(stacked((heading(scene), 0.4 if below else 1), *deadline(scene), *below))


def offered(scene: Scene) -> Product:
    item = scene.timed.cue.item
    return scene.product if item is None or not scene.product.items else scene.product.items[item]


def heading(scene: Scene, title: str = "", *, centred: bool = True, size: float = 150) -> Block:
    """Return a block with the product's name, or a title. Words that say more than the price does take its place."""
    said = beyond_the_price(scene)
    text = said or title or short_name(offered(scene).name)

    def block(style: Style, region: Box) -> list[Element]:
        # Cut short, such words might lose their condition.
        rows = headline(
            style.level(), text, region, stress="colour", centred=centred, size=size, cut=not said
        )
        return [replace(row, kind="caption") if said else row for row in rows]

    return block


def beyond_the_price(scene: Scene) -> str:
    """Return the scene's lines that its name, its price and the offer's end do not already show."""
    product, language = offered(scene), scene.product.language
    price, last_day = product.price, scene.product.last_day
    facts = [product.name, short_name(product.name), _OR[language]]
    facts += [day_and_month(last_day, language)] if last_day else []
    facts += (form(language) for one in (price, price.span()) for form in (one.shown, one.shown_old))
    facts += (fact for row in price.rows(language) for fact in row)
    if price.kind == "from":
        facts += *_STARTING, price.money(price.amounts()[0], language)
    facts += map(figure_of, price.amounts() + price.before_sale().amounts())
    return " ".join(said for line in scene.timed.lines if says_more(said := text_of(line), facts))


def deadline(scene: Scene, *, centred: bool = True) -> list[tuple[Block, float]]:
    """Return the block that says when the offer ends, if it does, for `stacked`."""
    ends = until(scene.product)

    def block(style: Style, region: Box) -> list[Element]:
        if not (label := plates.label(style.level(), ends, region.width, 46, colour=Card.red(style).fill)):
            return []
        x = region.middle if centred else region.left + label.box.width / 2
        return [label.centred(x, region.top + label.box.height / 2).moving(motion.pop(0.3))]

    return [(block, 1)] if ends else []


def bare_price(price: Price, size: float, align: float = LEFT) -> Block:
    """Return a block with the price straight on the ground, under any old price."""

    def block(style: Style, region: Box) -> list[Element]:
        span, language = price.span(), style.language
        if not span.options:
            typed = span.shown(language)
            return headline(
                style.level(), typed, region, stress="labels", centred=align == CENTRE, size=size * 0.6
            )

        card = Card.paper(style)

        def in_a_row(line: Line, top: float, height: float) -> list[TextRun]:
            box = Box(region.left, top, region.right, min(top + height * 0.92, region.bottom))
            return card.set(line, box.grown(-6, 0).grown(-0.1 * height * style.outlined), height, align)

        def on_ground(runs: list[TextRun], *, stressed: bool) -> list[TextRun]:
            return [
                style.run(one.text, one.font, one.size, stressed=stressed).moved(one.x, one.y) for one in runs
            ]

        was = max(size * 0.27, 76)
        old = in_a_row(amount(span.shown_old(language)), region.top, was)
        now = on_ground(
            in_a_row(amount(span.shown(language)), region.top + (was + 2) * bool(old), size), stressed=True
        )
        before = struck(on_ground(old, stressed=False))
        if old and style.outlined:
            # An outline and a stroke together would hide the digits.
            plate = outlines.rounded(Box.around(one.ink for one in old).grown(12, 7), 12)
            before = [Figure(plate, (card.fill,)), *struck(old)]
        rows = before, now
        return [Element.of("text", row).moving(motion.slam(0.3)) for row in rows if row] if now else []

    return block


# The first that suits the price is used.
LAYOUTS = table, giant_digits, sticker, plain
