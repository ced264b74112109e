"""Trims and sizes the logo, and gives it an edge that shows on white and on black."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageStat

from rs_factory.design.colours import Colour, text_on
from rs_factory.errors import Text
from rs_factory.media.images import check_image, open_upright


def open_logo(file: Path) -> Image.Image:
    check_image(file, Text("The logo", "โลโก้"))
    logo = open_upright(file, longest_side=1000)
    if logo.mode == "RGBA":
        return logo.crop(logo.getchannel("A").getbbox())
    corners = Image.new("L", logo.size)
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *logo.size), min(logo.size) // 8, fill=255)
    logo.putalpha(corners)
    return logo


def with_halo(logo: Image.Image, width: float, height: float) -> Image.Image:
    """Resize the logo to fit `width` by `height`, halo included."""
    edge = max(round(min(width, height) / 40), 1)
    scale = min((width - 6 * edge) / logo.width, (height - 6 * edge) / logo.height)
    size = max(round(logo.width * scale), 1), max(round(logo.height * scale), 1)
    canvas = Image.new("RGBA", (size[0] + 6 * edge, size[1] + 6 * edge))
    canvas.paste(logo.resize(size, Image.Resampling.LANCZOS), (3 * edge, 3 * edge))
    glow = Image.new("RGBA", canvas.size, text_on(mean_colour(canvas)))
    spread = canvas.getchannel("A").filter(ImageFilter.GaussianBlur(edge * 0.9))
    glow.putalpha(spread.point(lambda alpha: min(alpha * 3, 215)))
    return Image.alpha_composite(glow, canvas)


def mean_colour(image: Image.Image) -> Colour:
    """Return the mean colour of the opaque pixels."""
    solid = image.getchannel("A").point(lambda alpha: 255 * (alpha > 64))
    if solid.getbbox() is None:
        return 128, 128, 128
    red, green, blue = map(round, ImageStat.Stat(image, solid).mean[:3])
    return red, green, blue
