"""Writes what a video says and what is posted with it: from the sheet, from a template, or by Claude."""

from dataclasses import dataclass
from typing import Protocol

from rs_factory.engine.takes import Takes
from rs_factory.errors import Text
from rs_factory.settings import Settings
from rs_factory.text.names import is_shortened, short_name
from rs_factory.videos.script import typed
from rs_factory.videos.script.claude import ClaudeWriter
from rs_factory.videos.script.cues import cues_for, with_offer_early
from rs_factory.videos.script.length import length_notes
from rs_factory.videos.script.template import TemplateWriter
from rs_factory.videos.values import Script, VideoProduct


class Writer(Protocol):
    def write(self, product: VideoProduct, takes: Takes, last: Script | None = None) -> Script:
        """Write the row's script. `last` is the script that was last stored for the row."""

    def check(self) -> str:
        """Describe the provider's state at no cost, or raise an error that names the remedy."""


def writer_for(settings: Settings) -> Writer:
    return _SheetFirst(ClaudeWriter(settings) if settings.script.provider == "claude" else TemplateWriter())


@dataclass(frozen=True)
class _SheetFirst:
    """A writer that prefers the text typed in the sheet to its provider's."""

    provider: Writer

    def write(self, product: VideoProduct, takes: Takes, last: Script | None = None) -> Script:
        is_typed = bool(product.script.strip())
        # A customer's words are the script, so no draft is bought.
        provider = TemplateWriter() if product.testimonial else self.provider
        script = typed.script(product, last) if is_typed else provider.write(product, takes, last)
        if product.hook:
            script = typed.with_hook(script, product)
        if not is_typed and not product.testimonial:
            script = with_offer_early(script, product)
        if product.post_text.strip():
            script = typed.with_post_text(script, product)
        notes = (*product.notes, *script.notes, *_name_notes(product), *length_notes(script.text, product))
        return script.model_copy(
            update={"cues": cues_for(script, product), "notes": tuple(dict.fromkeys(notes))}
        )

    def check(self) -> str:
        return self.provider.check()


def _name_notes(product: VideoProduct) -> list[Text]:
    names = [item.name for item in product.items] or [product.name]
    return [
        Text(
            f'"{name[:120]}" is shortened to "{short_name(name)}". If that is not what is sold, type a '
            "shorter name, then set the status to pending.",
            f'ระบบย่อชื่อ "{name[:120]}" เป็น "{short_name(name)}" หากไม่ตรงกับของที่ขาย กรุณาพิมพ์ชื่อให้สั้นลง '
            "แล้วตั้งสถานะเป็น รอทำ",
        )
        for name in names
        if is_shortened(name)
    ][:3]
