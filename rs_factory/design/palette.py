"""Derives a theme's colours for one brand, on each of the grounds that a layout may have."""

from dataclasses import dataclass, replace
from typing import Literal

from rs_factory.design.colours import (
    INK,
    WHITE,
    Colour,
    contrast,
    from_hex,
    from_hls,
    luminance,
    mixed,
    readable,
    text_on,
    to_hls,
)
from rs_factory.design.theme import Theme
from rs_factory.values import Brand

# The theme's own ground, two of its tone in other hues, the brand's dark colour, near black, cream and the accent.
Ground = Literal["own", "second", "third", "deep", "ink", "paper", "accent"]

_YELLOW: Colour = (255, 214, 26)
_RED: Colour = (214, 16, 38)
# Wine, teal and navy, which go with most accents.
_COMPANION_HUES = (0.96, 0.5, 0.61)


@dataclass(frozen=True)
class Palette:
    # The backdrop runs from `glow`, behind the product, to `ground` at its edges.
    ground: Colour
    glow: Colour
    # The colours of words on the ground, and of the key words among them.
    text: Colour
    stress: Colour
    accent: Colour
    # The brand's colour, dark enough for outlines and shadows, and a cream that goes with the accent.
    deep: Colour
    paper: Colour
    # `plate` lies under a price or a button, `on_plate` is their text, and `badge` lies under a saving.
    plate: Colour
    on_plate: Colour
    badge: Colour = _RED

    @property
    def is_dark(self) -> bool:
        return text_on(self.ground) == WHITE

    @property
    def soft_glow(self) -> Colour:
        return mixed(self.ground, self.glow, 0.6)

    @property
    def ribbon(self) -> Colour:
        """The colour under a headline's key words: the accent, unless it would be lost on the ground."""
        return self.accent if contrast(self.accent, self.ground) > 1.25 else self.plate

    @property
    def on_ribbon(self) -> Colour:
        return readable(self.deep, on=self.ribbon, ratio=7) if self.ribbon == self.accent else self.on_plate

    def on_backdrop(self, colour: Colour) -> Colour:
        return readable(readable(colour, on=self.glow, ratio=5), on=self.ground, ratio=5)


def palette_for(theme: Theme, brand: Brand, ground: Ground = "own") -> Palette:
    pair = [brand.background_colour, brand.accent_colour]
    # Brightened, a dark and dull accent is mud. Beside a vivid background, it makes the better ground.
    is_backward = luminance(from_hex(pair[1])) < 0.05 and _chroma(from_hex(pair[0])) > 0.6
    named = dict(zip(("brand.background", "brand.accent"), pair[::-1] if is_backward else pair, strict=True))
    base, accent = (from_hex(named.get(key, key)) for key in (theme.background, theme.accent))
    if theme.accent in named:
        accent = _YELLOW if theme.tone == "vivid" else _brightened(accent)
    darker = min(map(from_hex, named.values()), key=luminance)
    deep, paper = readable(darker, on=WHITE, ratio=12), _toned(accent, "light")
    if theme.background in named:
        # Darkened, a cream is mud, so the brand's other colour gives the hue.
        own = _toned(darker if theme.tone == "dark" and luminance(base) > 0.8 else base, theme.tone)
    else:
        own = base, mixed(base, WHITE, 0.14 if theme.tone == "dark" else 0.45)
    hue = to_hls(own[0])[0]
    others = sorted(_COMPANION_HUES, key=lambda other: -min(abs(other - hue), 1 - abs(other - hue)))
    second, third = (_toned(from_hls(other, 0.4, 0.75), theme.tone) for other in others[:2])
    under, glow = {
        "own": own,
        "second": second,
        "third": third,
        "deep": own if theme.tone == "dark" else _toned(darker, "dark"),
        "ink": (mixed(INK, deep, 0.25), mixed(deep, WHITE, 0.08)),
        "paper": paper,
        "accent": (accent, mixed(accent, WHITE, 0.35)),
    }[ground]
    palette = Palette(
        under, glow, WHITE, accent, accent, deep, paper[0], accent, readable(deep, on=accent, ratio=7)
    )
    if not palette.is_dark and (theme.tone != "vivid" or ground in ("paper", "accent")):
        hue, _, saturation = to_hls(darker)
        text, stress = mixed(deep, INK, 0.5), from_hls(hue, 0.32, min(saturation * 1.4, 0.85))
        palette = replace(palette, text=text, stress=stress, plate=deep, on_plate=WHITE)
    return replace(
        palette, text=palette.on_backdrop(palette.text), stress=palette.on_backdrop(palette.stress)
    )


def _toned(colour: Colour, tone: str) -> tuple[Colour, Colour]:
    """Return the backdrop's ground and glow colours, in the colour's hue."""
    (hue, _, saturation), chroma = to_hls(colour), _chroma(colour)
    if tone == "dark":
        saturation = min(saturation * 1.25, 0.78, chroma * 5)
        glow = readable(from_hls(hue, 0.29, saturation), on=WHITE, ratio=9)
        return from_hls(hue, min(to_hls(glow)[1] * 0.55, 0.15), saturation), glow
    if tone == "light":
        return from_hls(hue, 0.91, min(saturation, 0.7)), from_hls(hue, 0.975, min(saturation, 0.8))
    # Grey has no hue to make loud, and dark yellow is mud, so both run from orange to red.
    if chroma < 0.12 or 0.03 < hue < 0.19:
        return from_hls(0.985, 0.44, 0.9), from_hls(0.03, 0.54, 0.96)
    # At full strength, green and cyan are neon.
    if 0.19 <= hue < 0.53:
        return from_hls(hue + 0.03, 0.22, 0.85), from_hls(hue - 0.03, 0.42, 0.7)
    return from_hls(hue, 0.4, 0.88), from_hls(hue + (-0.04 if 0.53 <= hue < 0.7 else 0.02), 0.56, 0.92)


def _chroma(colour: Colour) -> float:
    return (max(colour) - min(colour)) / 255


def _brightened(colour: Colour) -> Colour:
    """Brighten a colour for a dark backdrop, without making it pale as mixing in white would."""
    hue, lightness, saturation = to_hls(colour)
    # Light orange is salmon, so it turns toward amber.
    hue = max(hue, 0.085) if 0.025 < hue < 0.085 and lightness < 0.62 else hue
    return from_hls(hue, max(lightness, 0.62), min(saturation * 1.15, 0.68 if 0.2 < hue < 0.55 else 1))
