"""Draws a row's slides into JPEG files, and measures them with the layout gate."""

import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rs_factory.design.checks import check_layouts
from rs_factory.design.geometry import Box
from rs_factory.design.layout import Canvas
from rs_factory.design.photos import Picture
from rs_factory.design.safe_area import SafeArea
from rs_factory.design.style import Style
from rs_factory.design.theme import choose_theme
from rs_factory.errors import RowError
from rs_factory.posting.post import PostPicture
from rs_factory.settings import Settings
from rs_factory.sheet.cells import picture_format
from rs_factory.values import Shape
from rs_factory.videos.pictures.carousel import carousel
from rs_factory.videos.pictures.deck import Deck
from rs_factory.videos.pictures.layouts import best
from rs_factory.videos.pictures.poster import poster
from rs_factory.videos.pictures.words import Words
from rs_factory.videos.render.logo import open_logo
from rs_factory.videos.script.template import NAME_LEFT_OUT
from rs_factory.videos.values import Footage, Logo, Pictures, Script, VideoProduct

_FORMATS = {"carousel": (carousel, Shape.PORTRAIT), "poster": (poster, Shape.SQUARE)}


def draw_pictures(
    settings: Settings,
    product: VideoProduct,
    script: Script,
    photos: Footage,
    logo: Logo,
    turn: int,
    scratch: Path,
) -> Pictures:
    """Draw the row's format. A failed check is reported in the result, not raised. Each `turn` looks different."""
    name = picture_format(product.facts)
    drafts_of, shape = _FORMATS[name]
    theme, notes = choose_theme(
        settings.home / "brands" / product.brand.key, product.theme, on_offer=product.price.on_sale()
    )
    logo_file = None if set(product.platforms) & set(settings.video.no_logo_on) else logo.file
    canvas = Canvas(
        Style.of(theme, product.brand, product.language),
        _safe_area(shape),
        Picture(lambda: open_logo(logo_file)) if logo_file else None,
    )
    # Decoding the photos takes as long as drawing the slides.
    with ThreadPoolExecutor(2) as pool:
        opened = list(
            pool.map(lambda one: (one.item, Picture.open(one.file, one.subject, one.cutout)), photos.shots)
        )
    own = [picture for item, picture in opened if item is None]
    items = [picture for item, picture in opened if item is not None]
    seed = zlib.crc32(product.id.encode()) + turn
    deck = Deck(canvas, product, Words.of(script, product), own, items, seed)
    slides, layouts = [], []
    for number, draft in enumerate(drafts_of(deck), 1):
        if not (layout := best(draft.layouts, canvas)):
            raise RowError(
                f'These words do not fit on a slide: "{draft.says[:80]}". '
                "Shorten them, then set the status to pending.",
                f'ข้อความนี้ยาวเกินกว่าจะใส่ในภาพ: "{draft.says[:80]}" กรุณาย่อให้สั้นลง แล้วตั้งสถานะเป็น รอทำ',
            )
        file, about = scratch / f"slide-{number}.jpg", draft.item or product
        # Without subsampling, which would fray coloured type.
        layout.draw(shape.size(settings.video.short_side)).save(file, quality=90, subsampling=0)
        alt = draft.says if about.name in draft.says else f"{about.name}. {draft.says}".strip()
        price = about.price.span().shown(product.language)
        slide = PostPicture(file=file, alt=alt, name=about.name, price=price, url=about.url)
        slides.append(slide.replace(in_series=draft.in_series))
        layouts.append(layout)
    return Pictures(
        format=name,
        slides=tuple(slides),
        language=product.language,
        platforms=product.platforms,
        checks=check_layouts(layouts, canvas.safe),
        theme=theme.name,
        facts=product.facts | {"script": product.script or script.text},
        script="" if product.script else script.text,
        post_text="" if product.post_text else script.post_text,
        notes=tuple(
            note for note in (*script.notes, *photos.notes, *logo.notes, *notes) if note != NAME_LEFT_OUT
        ),
    )


def _safe_area(shape: Shape) -> SafeArea:
    """Keep words within what a profile's 3:4 grid shows of a slide. No player's bar covers a picture."""
    box = Box(0, 0, *shape.size()).grown(-72, -64 if shape is Shape.PORTRAIT else -30)
    return SafeArea(shape, box, box.bottom, box.right)
