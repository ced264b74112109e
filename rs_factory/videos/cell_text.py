"""Keeps a row's name and description as typed for the take keys, and notes what cleaning left out."""

from rs_factory.errors import Text
from rs_factory.settings import Settings
from rs_factory.sheet.cells import means_none
from rs_factory.sheet.table import Row
from rs_factory.text import cleaning_notes
from rs_factory.videos.values import VideoProduct

_UNUSED_PROMPT = Text(
    "footage_prompt was not used, because AI footage is switched off. Ask whoever set up the factory.",
    "ไม่ได้ใช้คำสั่งภาพ (footage_prompt) เพราะยังไม่ได้เปิดใช้คลิปจาก AI กรุณาแจ้งผู้ดูแลระบบ",
)


def notes_on(row: Row, settings: Settings) -> tuple[Text, ...]:
    """Say what cleaning left out of the cells, and that a `footage_prompt` will not be used."""
    notes = cleaning_notes(name=row["product"], description=row["description"], price=row["price"])
    prompt = row["footage_prompt"]
    is_unused = prompt and not means_none(prompt) and settings.footage.provider == "photos"
    return (*notes, _UNUSED_PROMPT) if is_unused else notes


def as_typed(product: VideoProduct) -> VideoProduct:
    """Return the product with its cells as typed, for take keys, so that a change to the cleaning buys nothing."""
    cells = product.inherited | product.facts
    typed = {"name": " ".join(cells.get("product", "").split()), "description": cells.get("description", "")}
    given = {field: text for field, text in typed.items() if text}
    return product.model_copy(update={**given, "brand": product.brand.for_take_key()})
