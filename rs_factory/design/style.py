"""Combines a theme with one brand's colours and one language."""

import functools
from dataclasses import dataclass, replace

from rs_factory import text as language_rules
from rs_factory.design.colours import WHITE, Colour, mixed, readable
from rs_factory.design.fonts import Font, font_at
from rs_factory.design.palette import Ground, Palette, palette_for
from rs_factory.design.parts import TextRun
from rs_factory.design.theme import Theme
from rs_factory.errors import Language
from rs_factory.values import Brand

# No type is smaller than this, in a frame whose short side is 1080.
SMALLEST = 30


@dataclass(frozen=True)
class Style:
    theme: Theme
    brand: Brand
    language: Language
    palette: Palette
    font: Font
    text_font: Font
    ground: Ground = "own"

    def __hash__(self) -> int:
        # A brand cannot be hashed, and the palette is made from it.
        return hash((self.theme.name, self.theme.tilt, self.palette))

    @classmethod
    def of(cls, theme: Theme, brand: Brand, language: Language) -> "Style":
        fonts = font_at(theme.font), font_at(theme.text_font)
        return cls(theme, brand, language, palette_for(theme, brand), *fonts)

    @property
    def outlined(self) -> bool:
        """Whether words are outlined. On a pale ground, dark ones are clearer."""
        return self.theme.lettering == "poster" and self.ground not in ("paper", "accent")

    @functools.cached_property
    def title_font(self) -> Font:
        """The font of headlines: in a theme that tilts them, the font's italic if it has one."""
        italic = self.theme.font.with_stem(f"{self.theme.font.stem}Italic")
        return font_at(italic) if self.theme.tilt and italic.is_file() else self.font

    @property
    def grounds(self) -> tuple[Ground, ...]:
        """The grounds that take turns from scene to scene. A theme that names its own keeps close to it."""
        if self.theme.backdrop_image:
            return ("own",)
        if self.theme.background.startswith("#"):
            return "own", "paper", "own", "accent"
        return "own", "accent", "second", "deep" if self.theme.tone != "dark" else "paper", "third"

    def on(self, ground: Ground) -> "Style":
        return replace(self, ground=ground, palette=palette_for(self.theme, self.brand, ground))

    def level(self) -> "Style":
        return replace(self, theme=self.theme.replace(tilt=0))

    def shown(self, text: str) -> str:
        return " ".join(self.text_font.drawable(language_rules.without_emoji(text)).split())

    def pieces(self, text: str) -> list[str]:
        return list(_pieces(self, text))

    def run(self, text: str, font: Font, size: float, *, stressed: bool = False) -> TextRun:
        """Style a piece of text that stands directly on the backdrop."""
        palette = self.palette
        if self.outlined:
            colour = readable(palette.accent, on=palette.deep) if stressed else WHITE
            colours = (mixed(colour, WHITE, 0.5), colour)
            depth = size * 0.07 * (font is not self.text_font)
            return TextRun(
                text, font, size, colours, behind=(palette.deep,), outline=2.5 + size * 0.07, depth=depth
            )
        return TextRun(text, font, size, self._stress if stressed else (palette.text,))

    @property
    def colours_on_backdrop(self) -> tuple[Colour, ...]:
        return () if self.outlined else (self.palette.text, *self._stress)

    @property
    def _stress(self) -> tuple[Colour, ...]:
        stress = self.palette.stress
        is_foil = self.theme.lettering == "foil" and self.palette.is_dark
        return (mixed(stress, WHITE, 0.45), stress, stress) if is_foil else (stress,)


# A scene tries many layouts, each of which sets the same words again.
@functools.lru_cache(maxsize=512)
def _pieces(style: Style, text: str) -> list[str]:
    return language_rules.words(style.shown(text), style.language, style.brand)
