"""Flat artwork: the logo, and what is engraved on the trophies."""

import math

import fontpkg_kanit
from PIL import Image, ImageDraw, ImageFont

NAVY, GOLD = "#14213D", "#F2C14E"


def _kanit(weight: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(fontpkg_kanit.ROOT / "files" / f"Kanit-{weight}.ttf", size)


def _star(x: float, y: float, radius: float) -> list[tuple[float, float]]:
    corners = [(radius * (0.42 if k % 2 else 1), k * math.tau / 10) for k in range(10)]
    return [(x + reach * math.sin(angle), y - reach * math.cos(angle)) for reach, angle in corners]


def _leaf(x: float, y: float, heading: float, length: float) -> list[tuple[float, float]]:
    side = [(k / 12 * length, 0.17 * length * math.sin(math.pi * k / 12)) for k in range(13)]
    outline = side + [(along, -out) for along, out in reversed(side)]
    cos, sin = math.cos(heading), math.sin(heading)
    return [(x + along * cos - out * sin, y + along * sin + out * cos) for along, out in outline]


def wreath() -> Image.Image:
    """Laurel round a star, white on black."""
    art = Image.new("L", (900, 900))
    pen = ImageDraw.Draw(art)
    for k in range(9):
        angle = math.radians(84 - 15.5 * k)
        x, y = 450 + 320 * math.cos(angle), 450 + 320 * math.sin(angle)
        for splay in (-0.62, 0.42):
            leaf = _leaf(x, y, angle - math.pi / 2 + splay, 128 - 4 * k)
            pen.polygon(leaf, fill=255)
            pen.polygon([(900 - across, down) for across, down in leaf], fill=255)
    pen.polygon(_star(450, 450, 190), fill=255)
    return art


def plate(title: str, subtitle: str) -> Image.Image:
    """Two lines in a ruled border, white on black."""
    art = Image.new("L", (1400, 560))
    pen = ImageDraw.Draw(art)
    pen.rounded_rectangle((34, 34, 1366, 526), 14, outline=255, width=7)
    pen.text((700, 285), title, fill=255, font=_kanit("Medium", 190), anchor="ms")
    pen.text((700, 455), subtitle, fill=255, font=_kanit("Regular", 80), anchor="ms")
    pen.line((330, 345, 650, 345), fill=255, width=6)
    pen.line((750, 345, 1070, 345), fill=255, width=6)
    pen.polygon(_star(700, 346, 30), fill=255)
    return art


def logo() -> Image.Image:
    """A navy badge with a gold rim, so that it reads on any picture. Drawn large, then reduced."""
    art = Image.new("RGBA", (2160, 840), GOLD + "00")
    pen = ImageDraw.Draw(art)
    pen.rounded_rectangle((6, 6, 2153, 833), 200, fill=NAVY, outline=GOLD, width=26)
    for left in (130, 440):
        pen.ellipse((left, 230, left + 200, 440), outline=GOLD, width=32)
    pen.pieslice((225, -140, 545, 530), 0, 180, fill=GOLD)
    pen.rounded_rectangle((205, 165, 565, 205), 20, fill=GOLD)
    pen.polygon([(362, 510), (408, 510), (408, 580), (460, 630), (310, 630), (362, 580)], fill=GOLD)
    pen.rounded_rectangle((265, 625, 505, 685), 16, fill=GOLD)
    pen.polygon(_star(385, 335, 92), fill=NAVY)
    pen.text((1385, 425), "EXAMPLE", fill="white", font=_kanit("SemiBold", 290), anchor="ms")
    pen.text((1385, 640), "TROPHY HOUSE", fill=GOLD, font=_kanit("Medium", 177), anchor="ms")
    return art.resize((720, 280), Image.Resampling.LANCZOS)
