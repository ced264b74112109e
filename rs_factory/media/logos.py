"""Turns a logo, as a designer hands it over, into a picture that the renderer can open."""

import io
import itertools
import re
from pathlib import Path
from xml.etree import ElementTree

import fontpkg_kanit

from rs_factory.errors import Text
from rs_factory.media.images import check_image, open_upright, unsupported_format

_LONGEST_SIDE = 1000
_MOST_FRAMES = 200

_MAX_BYTES = 5_000_000

_SVG = "{http://www.w3.org/2000/svg}"
# A part of the same drawing, or a picture that is written out in it.
_SELF_CONTAINED = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])")


def read_logo(file: Path, label: Text) -> tuple[Path | None, tuple[Text, ...]]:
    """Return a usable picture of the logo, if any, and notes for the row. Raise RowError for a damaged file."""
    label, png = Text(f"{label.en} ({file.name})", f"{label.th} ({file.name})"), file.with_name("drawn.png")
    kind = unsupported_format(file)
    if kind == "SVG":
        return _from_svg(file, png, label)
    if kind:
        return None, (_left_out(label, f"{kind} is not supported"),)
    check_image(file, label)
    return _unboxed(_fullest_frame(file, png), png), ()


def _unboxed(file: Path, png: Path) -> Path:
    from rs_factory.media.logo_box import without_box

    if not (clean := without_box(open_upright(file, longest_side=2 * _LONGEST_SIDE))):
        return file
    clean.save(png)
    return png


def _from_svg(file: Path, png: Path, label: Text) -> tuple[Path | None, tuple[Text, ...]]:
    from PIL import Image

    try:
        drawn, has_text = _draw_svg(file)
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        return None, (_left_out(label, str(error)[:100]),)
    if Image.open(io.BytesIO(drawn)).getbbox() is None:
        return None, (_left_out(label, "it is blank"),)
    png.write_bytes(drawn)
    retyped = Text(
        f"{label.en} has text that was drawn in another typeface. Save it as logo.png to keep its own.",
        f"{label.th} มีข้อความที่ถูกวาดด้วยฟอนต์อื่น หากต้องการฟอนต์เดิม กรุณาบันทึกเป็น logo.png",
    )
    return _unboxed(png, png), (retyped,) if has_text else ()


def _fullest_frame(file: Path, png: Path) -> Path:
    """Return an animated logo's most detailed frame, since its first is often empty. A still comes back as it is."""
    from PIL import Image, ImageSequence

    with Image.open(file) as image:
        if image.format not in ("GIF", "PNG", "WEBP") or not getattr(image, "is_animated", False):
            return file
        fullest = image.convert("RGBA")
        try:
            for frame in itertools.islice(ImageSequence.Iterator(image), _MOST_FRAMES):
                fullest = max(frame.convert("RGBA"), fullest, key=Image.Image.entropy)
        except (OSError, ValueError, IndexError):
            pass  # the frames before the damage will do
    fullest.save(png)
    return png


def _left_out(label: Text, why: str) -> Text:
    return Text(
        f"{label.en} was left out: {why}. Save it as logo.png in the brand's folder.",
        f"ไม่ได้ใส่{label.th} ในวิดีโอ เพราะระบบวาดไฟล์นี้ไม่ได้ กรุณาบันทึกเป็น logo.png ในโฟลเดอร์ของแบรนด์",
    )


def _draw_svg(file: Path) -> tuple[bytes, bool]:
    """Draw an SVG as a PNG, fetching nothing and reading no file, and tell whether it has text that is not outlines."""
    import resvg_py

    if file.stat().st_size > _MAX_BYTES:
        raise ValueError(f"it is over {_MAX_BYTES // 1_000_000} MB")
    root = ElementTree.fromstring(file.read_bytes().lstrip())
    _refuse_outside_links(root)
    png = resvg_py.svg_to_bytes(
        # What was checked is what is drawn, so the two parsers cannot read the file differently.
        svg_string=ElementTree.tostring(root, encoding="unicode"),
        width=_LONGEST_SIDE,
        height=_LONGEST_SIDE,
        dpi=96,
        skip_system_fonts=True,
        font_files=[str(fontpkg_kanit.ROOT / "files" / f"Kanit-{w}.ttf") for w in ("Regular", "Bold")],
        style_sheet="text, tspan { font-family: Kanit !important }",
    )
    return png, any("".join(text.itertext()).strip() for text in root.iter(f"{_SVG}text"))


def _refuse_outside_links(root: ElementTree.Element) -> None:
    for element in root.iter():
        if element.tag.rpartition("}")[2] == "a":
            continue  # followed only by a click
        for name, value in element.items():
            if name.rpartition("}")[2] == "href" and not _SELF_CONTAINED.match(value):
                raise ValueError("it links to a picture outside itself")
