"""Plans a loop in one shape, and encodes it."""

from pathlib import Path

import av
from PIL.Image import Image

from rs_factory.design.geometry import Box
from rs_factory.design.palette import palette_for
from rs_factory.design.safe_area import safe_area
from rs_factory.design.theme import default_theme
from rs_factory.errors import Text
from rs_factory.settings import sections
from rs_factory.text import without_emoji
from rs_factory.values import Check, Shape
from rs_factory.videos.render.ffmpeg import Ffmpeg
from rs_factory.videos.render.loop.captions import FONT, Captions
from rs_factory.videos.render.loop.picture import Design, encode_picture
from rs_factory.videos.render.loop.timeline import Timeline
from rs_factory.videos.render.quality import Expected
from rs_factory.videos.values import VideoProduct, Voiceover


class LoopEdit:
    def __init__(
        self,
        timeline: Timeline,
        product: VideoProduct,
        voiceover: Voiceover,
        shape: Shape,
        logo: Path | None,
        settings: sections.Video,
    ) -> None:
        safe, brand = safe_area(shape, settings.safe_zone), product.brand
        unspoken = () if voiceover.audio else voiceover.words
        self._caption_text = "".join(word.text for word in unspoken)
        words = tuple(word for word in unspoken if FONT.shape(word.text).ink.width)
        captions = Captions(words, safe, palette_for(default_theme(), brand)) if words else None
        area, size = safe.box, shape.size(settings.short_side)
        corner = Box(0, 0, min(280, area.width * 0.36), min(160, area.height / 4)).moved(area.left, area.top)
        self.design = Design(timeline, size, shape, brand, captions, logo, corner, settings.quality)
        self.expected = Expected(size, timeline.seconds)

    def inputs(self) -> dict[str, object]:
        return self.design.inputs()

    def checks(self) -> tuple[Check, ...]:
        """Return no checks: a loop fills the frame, so it has no layout to check."""
        return ()

    def notes(self) -> tuple[Text, ...]:
        if not (letters := FONT.lacking(without_emoji(self._caption_text))[:20]):
            return ()
        return (
            Text(
                f"The captions cannot show {letters}, so they leave that out. Write it in Thai or English letters.",
                f"คำบรรยายแสดง {letters} ไม่ได้ จึงไม่มีตัวอักษรนี้ กรุณาเขียนเป็นอักษรไทยหรืออังกฤษ",
            ),
        )

    def encode(self, runner: Ffmpeg) -> Path:
        return encode_picture(self.design, runner)

    def cover(self, video: Path) -> Image:
        with av.open(str(video)) as container:
            picture: Image = next(container.decode(video=0)).to_image()  # type: ignore[no-untyped-call]
        return picture
